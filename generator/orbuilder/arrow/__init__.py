"""Messages to Arrow tables and back, by way of ptars."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Final, Protocol, TypeVar, get_args

from google.protobuf.message import DecodeError

from .._extras import needs_extra
from ..runtime import discard_unknown_fields
from ..runtime._errors import MissingFieldsError, UninitializedMessageError
from ..runtime._fields import checks
from ..runtime._registry.extension_pools import widest_class

with needs_extra("arrow"):
    import pyarrow as pa

    from . import _pandas, _polars
    from ._errors import first_failure
    from ._mirror import BATCH_ROWS, TimeUnit
    from ._reading import Reader
    from ._writing import Enums, Unknown, Writer

__all__ = ["from_table", "to_table"]

M = TypeVar("M")

_PANDAS_INDEX: Final = re.compile(r"__index_level_\d+__")  # the row labels of a filtered frame


class _Tabular(Protocol):
    """A table or record batch of pyarrow, a data frame, a result of DuckDB, and the like."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


def to_table(
    messages: Iterable[M],
    message_class: type[M],
    *,
    time_unit: TimeUnit = "ns",
    enums: Enums = "number",
    unknown: Unknown = "auto",
    depth: int = 0,
) -> pa.Table:
    """A table with a row for each message, and a column for each field and extension.

    `time_unit` is that of timestamps and durations, and `enums="name"` writes names for numbers.
    Unknown fields go in columns named `<unknown>`: with `"auto"` if any message has some, with
    `"keep"` always, and with `"drop"` never. A recursive field is a struct for `depth` levels, and
    then bytes.

    Each row is read back. Raises `ValueError` for a message that would come back changed or a
    type that needs too many columns, and `TypeError` for a message of another class.
    """
    cls: Any = message_class
    checks.message_class(cls, "to_table")
    _require_choice("time_unit", time_unit, TimeUnit)
    _require_choice("enums", enums, Enums)
    _require_choice("unknown", unknown, Unknown)
    if checks.int32(depth, "depth") < 0:
        raise ValueError(f"depth: expected 0 or more, got {depth}")
    raws = (checks.frozen_raw(each, "to_table", cls) for each in checks.items(messages, "to_table"))
    if unknown == "drop":
        raws = (discard_unknown_fields(cls._orb_wrap(raw))._orb_raw for raw in raws)
    return Writer(cls, widest_class(cls._orb_raw_class), time_unit, enums, unknown, depth).table(
        raws
    )


def from_table(
    table: _Tabular,
    message_class: type[M],
    *,
    time_unit: TimeUnit | None = None,
    ignore_unknown_fields: bool = False,
) -> list[M]:
    """A message for each row of an Arrow table, a data frame or a query's result.

    Columns may be missing, or of another type that holds the same values. Arrow's times have a
    unit of their own, and `time_unit` says what a column of plain integers counts.
    `ignore_unknown_fields` skips the columns that are no fields, and lets a number that a closed
    enum lacks become an unknown field, as it does in the wire format.

    Raises `ValueError`, which names the row and the column, for a cell that its field cannot hold
    or a required field that is missing.
    """
    cls: Any = message_class
    checks.message_class(cls, "from_table")
    if time_unit is not None:
        _require_choice("time_unit", time_unit, TimeUnit)
    reader = Reader(widest_class(cls._orb_raw_class).DESCRIPTOR, time_unit, ignore_unknown_fields)
    messages: list[M] = []
    for batch in _batches(table, reader):
        for data in _payloads(batch, reader, len(messages)):
            messages.append(_message(cls, data, len(messages)))
    return messages


def _require_choice(name: str, value: object, choices: Any) -> None:
    if value not in get_args(choices):
        listed = ", ".join(map(repr, get_args(choices)))
        raise ValueError(f"{name}: expected one of {listed}, got {value!r}")


def _batches(table: Any, reader: Reader) -> Iterator[pa.RecordBatch]:
    for library in (_pandas, _polars):
        if library.is_frame(table):
            table = library.table_of(table, reader.descriptor)
    if not hasattr(table, "__arrow_c_stream__"):
        raise checks.wrong_type("from_table", "an Arrow table or a data frame", table)
    stream = pa.RecordBatchReader.from_stream(table)
    wanted = [i for i, name in enumerate(stream.schema.names) if not _PANDAS_INDEX.fullmatch(name)]
    for batch in stream:
        for start in range(0, len(batch), BATCH_ROWS):
            yield batch.select(wanted).slice(start, BATCH_ROWS)


def _payloads(batch: pa.RecordBatch, reader: Reader, start: int) -> list[bytes]:
    try:
        return reader.payloads(batch)
    except ValueError:
        index, error = first_failure(len(batch), lambda n: reader.payloads(batch.slice(0, n)))
        raise ValueError(f"row {start + index}: {error}") from None


def _message(cls: Any, data: bytes, row: int) -> Any:
    try:
        return cls.parse_from(data)
    except UninitializedMessageError as error:
        name = f"row {row}: {error.type_name}"
        raise MissingFieldsError(name, error.missing_fields, error.has_more) from None
    except DecodeError as error:  # its columns of bytes are nested too deep for where they stand
        raise ValueError(f"row {row}: {error}") from None
