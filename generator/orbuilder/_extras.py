"""The error for an integration whose libraries are not installed."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of an extra's libraries."""
    try:
        yield
    except ModuleNotFoundError as error:
        if __package__ != "orbuilder":  # a standalone package's copy
            raise
        hint = f"Run: pip install 'orbuilder[{extra}]'"
        raise ImportError(f"{error}, which the extra {extra!r} installs. {hint}") from error
