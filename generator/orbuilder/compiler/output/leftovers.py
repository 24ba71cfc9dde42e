"""Warnings about the modules that a run keeps from earlier runs, where they no longer fit."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..model.module_names import PARTS_SUFFIX, STANDALONE_RUNTIME, holds_parts
from ..model.nodes import Model, Ref
from ..options import Naming, Options
from .writer import reporting

_DEFINITION = re.compile(rb'^@_FILE\.(?:message|enum)\("([\w.]+)"', re.MULTILINE)
_JAVA = re.compile(rb"^from \S+ import java as _java", re.MULTILINE)
_STANDALONE = re.compile(rb"^from \.+%s import door" % STANDALONE_RUNTIME.encode(), re.MULTILINE)


def misfits(out: Path, kept: Iterable[str], model: Model, options: Options) -> Iterator[str]:
    refs = [enum.ref for file in model.files for enum in file.enums]
    refs += [message.ref for file in model.files for message in file.messages]
    declared = {ref.full_name.encode(): ref for ref in refs}
    clashes: dict[Path, Ref] = {}
    other_options: set[Path] = set()
    for path in sorted(kept):
        if path.startswith(f"{STANDALONE_RUNTIME}/"):
            continue
        with reporting("read", out / path):
            text = (out / path).read_bytes()
        names = _DEFINITION.findall(text)
        folder = path.rpartition("/")[0]
        module = out / (f"{folder.removesuffix(PARTS_SUFFIX)}.py" if holds_parts(folder) else path)
        if twice := next((declared[name] for name in names if name in declared), None):
            clashes.setdefault(module, twice)
        made_with = bool(_JAVA.search(text)), bool(_STANDALONE.search(text))
        if names and made_with != (options.naming is Naming.JAVA, options.standalone):
            other_options.add(module)
    for module, ref in clashes.items():
        yield (
            f"warning: {module} is left from an earlier run, and defines {ref.full_name} as "
            f"{ref.file} does. They cannot load together. If the file has moved, pass --clean; "
            "if not, pass the -I that the earlier run had."
        )
    if other_options:
        others = f" and {len(other_options) - 1} more" if len(other_options) > 1 else ""
        yield (
            f"warning: {min(other_options)}{others} came from a run with another --naming or "
            "--standalone. Generate the whole package with the same options."
        )
