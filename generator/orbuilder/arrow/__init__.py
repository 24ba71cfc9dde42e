"""Messages to Arrow tables and back, by way of ptars."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Final, Literal, Protocol, TypeAlias, TypeVar

from google.protobuf.descriptor import Descriptor

from .._extras import needs_extra
from ..runtime._fields import checks
from ..runtime._upb import upb
from ..testing._differences import differences
from ._layout import columns_of, mirror

with needs_extra("arrow"):
    import ptars
    import pyarrow as pa
    import pyarrow.compute as pc

__all__ = ["from_table", "to_table"]

M = TypeVar("M")
_TimeUnit: TypeAlias = Literal["s", "ms", "us", "ns"]

_BATCH_ROWS: Final = 8192
_BATCH_BYTES: Final = 64 * 2**20  # one Arrow array holds at most 2 GiB of text


class _Tabular(Protocol):
    """A table or record batch of pyarrow, a Polars data frame, and the like."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


@cache
def _handler(descriptor: Descriptor, time_unit: _TimeUnit, is_nullable: bool) -> Any:
    """Tables are read as nullable: columns may be missing, and -0.0 is then not left out."""
    if not columns_of(descriptor):
        raise ValueError(f"{descriptor.full_name} has no field that can be a column")
    config = ptars.PtarsConfig(
        timestamp_unit=time_unit,
        duration_unit=time_unit,
        list_nullable=is_nullable,
        map_nullable=is_nullable,
    )
    stand_in = mirror(descriptor, is_nullable=is_nullable)
    return ptars.HandlerPool([stand_in.file], config).get_for_message(stand_in)


def _payloads_of(batch: Any, handler: Any) -> list[bytes]:
    payloads: list[bytes] = handler.record_batch_to_array(batch).to_pylist()
    return payloads


def _in_batches(messages: Iterable[object], cls: Any) -> Iterator[list[bytes]]:
    payloads, size = [], 0
    for message in checks.items(messages, "to_table"):
        payloads.append(data := upb.serialize(checks.frozen_raw(message, "to_table", cls)))
        size += len(data)
        if len(payloads) == _BATCH_ROWS or size > _BATCH_BYTES:
            yield payloads
            payloads, size = [], 0
    if payloads:
        yield payloads


def to_table(
    messages: Iterable[M], message_class: type[M], *, time_unit: _TimeUnit = "ns"
) -> pa.Table:
    """A table with a row for each message and a column for each field.

    Each row is read back, and a `ValueError` names whatever would have been lost.
    """
    cls: Any = message_class
    checks.message_class(cls, "to_table")
    writer, reader = (_handler(cls._orb_descriptor, time_unit, each) for each in (False, True))
    batches, rows = [], 0
    for payloads in _in_batches(messages, cls):
        try:
            batch = writer.list_to_record_batch(payloads)
        except ValueError as error:  # a proto2 string that is not UTF-8
            where = f"one of messages {rows} to {rows + len(payloads) - 1}"
            raise ValueError(f"a table cannot hold {where}: {error}") from None
        if (quick := _payloads_of(batch, writer)) != payloads:
            exact = _payloads_of(batch, reader)
            for row, data in enumerate(payloads):
                if data != quick[row]:
                    _require_kept(cls, data, exact[row], rows + row)
        batches.append(batch)
        rows += len(payloads)
    return pa.Table.from_batches(batches, writer.schema())


def _require_kept(cls: Any, given: bytes, kept: bytes, row: int) -> None:
    before, after = upb.parse(cls._orb_raw_class, given), upb.parse(cls._orb_raw_class, kept)
    if before != after:
        raise ValueError(
            f"a table cannot hold message {row}, which would come back changed: "
            f"{'; '.join(differences(cls._orb_wrap(before), cls._orb_wrap(after))[:3])}. It has "
            "no place for unknown fields, extensions, groups, or times that do not fit time_unit."
        )


def from_table(table: _Tabular, message_class: type[M], *, time_unit: _TimeUnit = "ns") -> list[M]:
    """The reverse of `to_table`. Columns may be missing, or of any type that casts safely."""
    cls: Any = message_class
    checks.message_class(cls, "from_table")
    if not hasattr(table, "__arrow_c_stream__"):
        raise checks.wrong_type("from_table", "an Arrow table or a data frame", table)
    reader = _handler(cls._orb_descriptor, time_unit, True)
    row_type = pa.struct(reader.schema())
    messages: list[M] = []
    for batch in pa.table(table).to_batches(_BATCH_ROWS):
        rows: Any = batch.to_struct_array()
        _check_column(rows, cls._orb_descriptor, cls._orb_descriptor.name)
        try:
            conformed = pa.RecordBatch.from_struct_array(rows.cast(row_type))
        except pa.ArrowException as error:
            raise ValueError(f"the table does not fit {cls.__qualname__}: {error}") from None
        messages += map(cls.parse_from, _payloads_of(conformed, reader))
    return messages


def _check_column(column: Any, descriptor: Descriptor | None, path: str) -> None:
    """Refuse what the cast or ptars would drop."""
    if pa.types.is_map(column.type):
        column = column.cast(pa.list_(pa.struct([column.type.key_field, column.type.item_field])))
    if hasattr(column.type, "value_field"):
        column = column.flatten()
        is_map = descriptor and descriptor.GetOptions().map_entry
        if any(part.null_count for part in (column.flatten() if is_map else [column])):
            raise ValueError(f"the column {path} has a null in a list or map")
    if descriptor is None or not pa.types.is_struct(column.type):
        return
    fields = {field.name: field for field in columns_of(descriptor)}
    children = dict(zip(column.type.names, column.flatten(), strict=True))
    for name, child in children.items():
        if name not in fields:
            raise ValueError(f"the column {path}.{name} is no field of {descriptor.full_name}")
        _check_column(child, fields[name].message_type, f"{path}.{name}")
    for oneof in descriptor.oneofs:
        seen = pa.repeat(False, len(column))
        for child in (children[field.name] for field in oneof.fields if field.name in children):
            if pc.and_(seen, child.is_valid()).true_count:
                raise ValueError(f"a row sets two fields of the oneof {path}.{oneof.name}")
            seen = pc.or_(seen, child.is_valid())
