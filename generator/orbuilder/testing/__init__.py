"""For tests of code that uses messages: comparing them, and making random ones."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from .._extras import needs_extra
from ..runtime._fields import checks
from ._differences import differences, report

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = ["assert_equal", "messages"]

M = TypeVar("M")


class _Mask(Protocol):
    """The `FieldMask` of this runtime, or of a standalone package."""

    @property
    def paths(self) -> Iterable[str]: ...


def _paths_of(mask: _Mask | Iterable[str], label: str) -> list[str]:
    given: Any = getattr(mask, "paths", mask)
    paths = checks.items(given, label, is_text=True)
    return [checks.string(path, label) for path in paths]


def assert_equal(
    actual: M,
    expected: M,
    *,
    ignoring: _Mask | Iterable[str] = (),
    unordered: _Mask | Iterable[str] = (),
    rel_tol: float = 0.0,
) -> None:
    """Raise an `AssertionError` that lists the paths at which two messages or builders differ.

    The fields in `ignoring` do not count, nor does the order of the lists in `unordered`.
    Floats may differ by `rel_tol`, as in `math.isclose`.
    """
    __tracebackhide__ = True  # pytest would show the arguments
    if not checks.real(rel_tol, "rel_tol") >= 0:
        raise ValueError(f"rel_tol must be 0 or more, not {rel_tol}")
    masks = _paths_of(ignoring, "ignoring"), _paths_of(unordered, "unordered")
    if found := differences(actual, expected, *masks, rel_tol):
        raise AssertionError("\n  ".join(report(actual, found)))


def messages(message_class: type[M]) -> SearchStrategy[M]:
    """A Hypothesis strategy for messages that have their required fields and a form in JSON."""
    checks.message_class(message_class, "messages")
    with needs_extra("testing"):
        from ._strategies import strategy_for

    return strategy_for(message_class)
