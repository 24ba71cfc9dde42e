"""`orbuilder generate`: its arguments."""

import argparse

from ..compiler.errors import UsageError
from .arguments import Commands, add_command
from .settings import read_all_settings, with_sources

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
For several outputs, write one [[tool.orbuilder]] for each. --out or SOURCE chooses among them.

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
    outputs = [with_sources(each, "generate") for each in read_all_settings(arguments)]
    if arguments.check and arguments.watch:
        raise UsageError("--check runs once and --watch never ends. Pass one of them.")

    from .regenerate import Job

    jobs = [Job.of(each, check=each.check and not arguments.watch) for each in outputs]
    watched = [job for job in jobs if job.settings.watch and not job.check]
    once = [job for job in jobs if job not in watched]
    # All are read first, so that a bad schema leaves every output as it was.
    loaded = [job.load() for job in once]
    status = max(map(Job.run, once, loaded), default=0)
    if status == 0:
        for job, schemas in zip(once, loaded, strict=True):
            job.check_externs(schemas, once)
    if not watched:
        return status

    from .watch import watch

    return max(status, watch(watched))
