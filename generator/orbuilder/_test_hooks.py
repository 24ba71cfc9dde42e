"""The plugins of pytest and Hypothesis.

They load wherever orbuilder is installed, so they import nothing until they meet a message, and
they must never be the reason for a failure.
"""

from contextlib import suppress
from typing import Any


def _is_message_class(cls: object) -> bool:
    """A standalone package has base classes of its own, so `issubclass` would not do."""
    return isinstance(cls, type) and any(
        vars(b).get("_orb_message_class") is cls for b in cls.__mro__
    )


def pytest_assertrepr_compare(op: str, left: Any, right: Any) -> list[str] | None:
    """Explain a failed `assert left == right` by the paths that differ."""
    with suppress(Exception):
        if op == "==" and _is_message_class(type(left)) and _is_message_class(type(right)):
            from .testing._differences import differences, report

            if left._orb_descriptor is right._orb_descriptor and (
                found := differences(left, right)
            ):
                return report(left, found)
    return None


def _strategy_for(cls: Any) -> Any:
    if not _is_message_class(cls):
        return None
    from .testing import messages

    return messages(cls)


def register_with_hypothesis() -> None:
    """Have `from_type(Foo)` give `messages(Foo)`, unless the user registers another strategy.

    `register_type_strategy` takes one class at a time, and most are not loaded yet. So this uses
    the table by which Hypothesis finds NumPy's types, which is not public.
    """
    with suppress(ImportError, AttributeError):
        from hypothesis.strategies._internal.types import _global_extra_lookup

        _global_extra_lookup["google.protobuf.empty_pb2"] = _strategy_for  # any runtime loads it
