"""`orbuilder generate`: its arguments."""

import argparse

from ..compiler.errors import UsageError
from .arguments import Commands, add_command
from .settings import load_settings

_EPILOG = """\
examples:
  orbuilder generate protos --out generated --mypy
  orbuilder generate api/shop/order.proto -I api -I vendor --out src/app/protos
  orbuilder generate image.binpb --out sdk --grpc --standalone
  orbuilder generate protos --out generated --extern google/api/=common.protos
  orbuilder generate . -I example.com/api=. --exclude testdata --out generated
  orbuilder generate --module opentelemetry.proto --out generated
  orbuilder generate protos --out generated --clean --check

[tool.orbuilder] in pyproject.toml takes the same settings, and flags win over it:
  sources = ["protos"]
  out = "generated"

exit status: 0 for success, 1 for a failure, 2 for a wrong call
"""


def register(commands: Commands) -> None:
    """Add the command to the parser."""
    add_command(
        commands,
        "generate",
        _run,
        summary="generate a Python package from .proto schemas",
        epilog=_EPILOG,
    )


def _run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments)
    if settings.out is None:
        raise UsageError(
            "no output folder. Pass --out DIR, or set `out` under [tool.orbuilder] in "
            "pyproject.toml."
        )
    if arguments.check and arguments.watch:
        raise UsageError("--check runs once and --watch never ends. Pass one of them.")

    from .regenerate import Job

    job = Job(settings, settings.out, check=settings.check and not arguments.watch)
    if job.check or not settings.watch:
        return job.run(job.load())

    from .watch import watch

    return watch(job)
