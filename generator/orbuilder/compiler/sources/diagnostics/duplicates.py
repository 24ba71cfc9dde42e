"""Explain files that define the same names, and find which to leave out."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from ..disk.files import shown
from ..disk.outline import outline
from ..disk.roots import Layout, follow_imports
from ..disk.selection import Selection


def advice_on_duplicates(selection: Selection, layout: Layout) -> str:
    """What to do about all the files that define the same names, or "" if nothing is known."""
    found = follow_imports(layout.root_of, layout.roots, lambda _: False).found
    imported = {name: file for name, (_, file) in found.items()}
    name_of: dict[Path, str] = {}
    for name, file in sorted(imported.items()):
        if name_of.setdefault(file, name) != name:
            return (
                f'{shown(file)} is imported both as "{name_of[file]}" and as "{name}". Spell every '
                "import of it in one way."
            )

    definers: dict[str, set[Path]] = defaultdict(set)
    for file in {*layout.root_of, *name_of}:
        for symbol in outline(file).defined:
            definers[symbol].add(file)
    rivals: dict[Path, set[Path]] = defaultdict(set)
    for files in {frozenset(files) for files in definers.values() if len(files) > 1}:
        for file in files:
            rivals[file] |= files - {file}

    dropped = layout.root_of.keys() - _compatible_files(layout.root_of, imported, rivals)
    if not dropped or dropped == layout.root_of.keys():
        return ""
    flags = " ".join(selection.without(dropped).exclude_flags())
    subject = "The two files" if len(rivals) == 2 else f"{len(rivals):,} files"
    what = "one" if len(dropped) == 1 else f"{len(dropped):,} files"
    return (
        f"{subject} define the same types, and a process can load each only once. Rename the "
        f"types, or leave {what} out with {flags}"
    )


def _compatible_files(
    sources: Collection[Path], imported: Mapping[str, Path], rivals: Mapping[Path, set[Path]]
) -> set[Path]:
    """Files that can load together, with all that they import.

    Those that others import are kept first, then those with the fewest rivals, then the fullest.
    """
    needed = set(imported.values())

    def rank(file: Path) -> tuple[bool, int, int, int, Path]:
        size = len(outline(file).defined)
        return file not in needed, len(rivals.get(file, ())), -size, len(file.parts), file

    kept: set[Path] = set()
    for source in sorted(sources, key=rank):
        pending, group = [source], {source}
        for file in pending:
            targets = (imported.get(name) for name in outline(file).imports)
            pending += (fresh := {each for each in targets if each and each not in kept} - group)
            group |= fresh
        if not any(each in kept or each in group for f in group for each in rivals.get(f, ())):
            kept |= group
    return kept
