"""Checking a message against the `buf.validate` rules in its schema, with protovalidate."""

from functools import cache

from ._extras import needs_extra
from .runtime import MessageOrBuilder
from .runtime._fields import checks
from .runtime._upb import upb

with needs_extra("validate"):
    import protovalidate

__all__ = ["validate"]


def validate(message: MessageOrBuilder, *, fail_fast: bool = False) -> None:
    """Raise `protovalidate.ValidationError` if a message or a builder breaks its schema's rules.

    The error's `violations` has them all, or with `fail_fast` only the first. A rule that is itself
    wrong raises protovalidate's `CompilationError` or `EvaluationError`.
    """
    raw = checks.any_raw(message, "validate")
    _validator(upb.descriptor_of(raw).file.pool).validate(raw, fail_fast=fail_fast)


@cache
def _validator(pool: object) -> protovalidate.Validator:
    """A validator keeps rules by the names of types, which two packages may both have."""
    return protovalidate.Validator()
