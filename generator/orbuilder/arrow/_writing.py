"""From raw messages to record batches."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeAlias

import pyarrow as pa

from ..runtime._upb import upb
from ..runtime._upb.upb import Raw
from ..testing._differences import differences
from . import _cells
from ._errors import first_failure
from ._layout import Column, layout_of
from ._mirror import BATCH_BYTES, BATCH_ROWS, TimeUnit, mirror_name, to_mirror, writer_of
from ._reading import Reader

Enums: TypeAlias = Literal["number", "name"]
Unknown: TypeAlias = Literal["auto", "keep", "drop"]


@dataclass(frozen=True)
class Writer:
    """Writes the messages of one class, with the options of `to_table`."""

    cls: Any
    raw_class: Any
    time_unit: TimeUnit
    enums: Enums
    unknown: Unknown
    depth: int

    def table(self, raws: Iterable[Raw]) -> pa.Table:
        """The table of the messages. Raises `ValueError` for one it cannot hold."""
        tables, start = [], 0
        for payloads in _in_batches(raws):
            tables.append(pa.Table.from_batches([self._batch_of_any(payloads, start)]))
            start += len(payloads)
        # If only some batches have columns of unknown fields, the others get them as nulls.
        return pa.concat_tables(tables, promote_options="default")

    def _layout(self, *, with_unknown: bool) -> Column:
        return layout_of(self.raw_class.DESCRIPTOR, self.depth, with_unknown)

    def _batch_of_any(self, payloads: list[bytes], start: int) -> pa.RecordBatch:
        """Most batches need no rewriting for the mirror. Reading one back shows whether it does."""
        layout = self._layout(with_unknown=self.unknown == "keep")
        if not layout.has_groups:
            with suppress(ValueError):
                return self._checked_batch(payloads, payloads, layout, start)
        raws = [upb.parse(self.raw_class, data) for data in payloads]
        if any(map(_has_unknown, raws)):
            layout = self._layout(with_unknown=True)
        return self._checked_batch(
            payloads, [to_mirror(raw, layout) for raw in raws], layout, start
        )

    def _checked_batch(
        self, payloads: list[bytes], mirrored: list[bytes], layout: Column, start: int
    ) -> pa.RecordBatch:
        """The batch of the mirror's bytes, once it is known to read back as the payloads."""

        def there_and_back(rows: int) -> tuple[pa.RecordBatch, list[bytes]]:
            batch = self._batch(mirrored[:rows], layout)
            return batch, Reader(self.raw_class.DESCRIPTOR).payloads(batch)

        try:
            batch, read_back = there_and_back(len(mirrored))
        except ValueError:  # a proto2 string that is not UTF-8, or a time out of its type's range
            index, error = first_failure(len(mirrored), there_and_back)
            raise ValueError(f"a table cannot hold message {start + index}: {error}") from None
        if read_back != payloads:
            parse = partial(upb.parse, self.raw_class)
            for index, (data, kept) in enumerate(zip(payloads, read_back, strict=True)):
                if kept != data and parse(kept) != parse(data):
                    raise self._changed(start + index, data, kept)
        return batch

    def _batch(self, payloads: list[bytes], layout: Column) -> pa.RecordBatch:
        batch = writer_of(layout, self.time_unit).list_to_record_batch(payloads)
        return pa.RecordBatch.from_struct_array(self._named(batch.to_struct_array(), layout))

    def _changed(self, index: int, data: bytes, kept: bytes) -> ValueError:
        cls = self.cls
        before, after = (cls._orb_wrap(upb.parse(cls._orb_raw_class, x)) for x in (data, kept))
        return ValueError(
            f"a table cannot hold message {index}, which would come back changed: "
            f"{'; '.join(differences(before, after)[:3])}. It has no place for a time that does "
            "not fit time_unit, or for unknown fields inside a time or a wrapper."
        )

    def _named(self, array: Any, column: Column) -> Any:
        """An array from ptars, with the real names of its columns and, if asked, of its enums."""
        kind = array.type
        if pa.types.is_map(kind):
            items = self._named(array.items, column.children[1])
            kind = pa.map_(kind.key_field, pa.field("value", items.type, nullable=False))
            return array.from_arrays(array.offsets, array.keys, items, type=kind)
        if pa.types.is_list(kind):
            items = self._named(array.values, column)
            kind = pa.list_(kind.value_field.with_type(items.type))
            return array.from_arrays(array.offsets, items, type=kind)
        if pa.types.is_struct(kind):
            by_name = {mirror_name(child): child for child in column.children}
            columns = [by_name[name] for name in kind.names]  # ptars sorts them by number
            children = [self._named(array.field(i), child) for i, child in enumerate(columns)]
            fields = [
                pa.field(child.name, values.type, field.nullable)
                for field, child, values in zip(kind, columns, children, strict=True)
            ]
            mask = array.is_null() if array.null_count else None
            return pa.StructArray.from_arrays(children, fields=fields, mask=mask)
        if self.enums == "name" and column.field and column.field.enum_type:
            return _cells.enum_names(array, column.field.enum_type)
        return array


def _in_batches(raws: Iterable[Raw]) -> Iterator[list[bytes]]:
    """At least one batch, which gives a table of no messages its columns."""
    payloads: list[bytes] = []
    size = 0
    for raw in raws:
        if len(payloads) == BATCH_ROWS or size > BATCH_BYTES:
            yield payloads
            payloads, size = [], 0
        payloads.append(data := upb.serialize(raw, deterministic=True))
        size += len(data)
    yield payloads


def _has_unknown(raw: Raw) -> bool:
    known = upb.deep_copy(raw, None)
    upb.discard_unknown(known)
    return bool(known != raw)
