"""`orbuilder docs`: its arguments, and a run."""

import argparse
import keyword
import os
from pathlib import Path

from ..compiler.errors import UsageError
from . import console
from .arguments import Commands, add_command
from .settings import Settings, load_settings

_DEFAULT_PACKAGE = "generated"

_EPILOG = """\
examples:
  orbuilder docs protos --out site
  orbuilder docs protos --out site --naming java --package app.protos
  orbuilder docs --out site --clean --check

The settings of [tool.orbuilder] in pyproject.toml that choose schemas apply, and so do naming,
extern and standalone. Flags win over them. Its `out` names the package in import lines, and is
never written to.

exit status: 0 for success, 1 for a failure, 2 for a wrong call
"""


def register(commands: Commands) -> None:
    """Add the command `docs` to the command line."""
    parser = add_command(
        commands,
        "docs",
        _run,
        summary="write an HTML reference of the generated API",
        epilog=_EPILOG,
    )
    parser.add_argument("-o", "--out", metavar="DIR", help="the folder to write the site in")
    parser.add_argument(
        "--package",
        metavar="NAME",
        help="the generated package, as import lines should name it "
        f"(default: `out` of [tool.orbuilder], or else {_DEFAULT_PACKAGE})",
    )
    parser.add_argument(
        "--clean", action="store_true", help="also remove the pages that this run did not make"
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="write nothing; list what would change, and exit 1 if anything",
    )


def _run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments)  # Its `out` is where the code goes.
    if not arguments.out:
        raise UsageError("no folder for the site. Pass --out DIR.")
    out = Path(arguments.out)
    if _is_generated_package(out, settings):
        raise UsageError(f"{out} is the generated package. Give the site a folder of its own.")
    package = _package_of(settings) if arguments.package is None else arguments.package
    if not all(map(_is_name, package.split("."))):
        raise UsageError(
            f"Python cannot import a package named {package!r}. Pass --package NAME, with a name "
            "such as app.protos."
        )
    return _write_site(settings, out, package, clean=arguments.clean, check=arguments.check)


def _is_generated_package(folder: Path, settings: Settings) -> bool:
    """Whether the settings send code to this folder, or a run of `generate` has put code there."""
    from ..compiler.output.writer import is_generated, reporting

    if settings.out is not None and os.path.realpath(folder) == os.path.realpath(settings.out):
        return True
    with reporting("read", folder):
        # The user may have replaced each `__init__.py`, but the top folder also has `py.typed`.
        return any(map(is_generated, (*folder.glob("*.py"), folder / "py.typed")))


def _is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def _package_of(settings: Settings) -> str:
    """The output's folder, inside whichever packages hold it."""
    if settings.out is None:
        return _DEFAULT_PACKAGE
    folder = Path(os.path.abspath(settings.out))
    names = [folder.name]
    for parent in folder.parents:
        if not (_is_name(parent.name) and os.path.isfile(parent / "__init__.py")):
            break
        names.insert(0, parent.name)
    return ".".join(names)


def _write_site(settings: Settings, out: Path, package: str, *, clean: bool, check: bool) -> int:
    from ..compiler import pipeline
    from ..compiler.output.spool import Spool
    from ..compiler.output.writer import apply_changes, generated_files, plan_changes
    from ..reference.addresses import INDEX
    from ..reference.site import SUFFIXES, Site
    from .regenerate import count_changes, list_changes

    loaded = settings.load_sources()
    console.warn(loaded.notices)
    model = pipeline.model_of(loaded.schema, settings.options, console)
    code = settings.out if package == _package_of(settings) else None
    pages = Site(loaded.schema, model, settings.options, package, code).pages()
    files = Spool((p.path, p.render()) for p in console.progress(pages, "Documenting", "page"))

    changes = plan_changes(out, files, remove=generated_files(out, SUFFIXES) if clean else ())
    if check:
        console.say(list_changes(changes))
        return int(bool(changes))
    apply_changes(changes)
    schemas = console.count(len(model.files), ".proto file")
    console.say(f"Documented {schemas}: {count_changes(changes)}. Open {out / INDEX}")
    return 0
