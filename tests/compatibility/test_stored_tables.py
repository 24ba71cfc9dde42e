"""Parquet files that an earlier release wrote open whole with fresh output."""

from pathlib import Path

import pyarrow.parquet as pq
import pytest

from generated.gallery import Parcel
from orbuilder.arrow import from_table, to_table
from tests.compatibility.tables_0_2.samples import NEWER_PARCELS, SAMPLES

FOLDER = Path(__file__).parent / "tables_0_2"


def test_every_file_has_a_sample():
    assert {path.stem for path in FOLDER.glob("*.parquet")} == {*SAMPLES, "newer_parcels"}


@pytest.mark.parametrize("name", SAMPLES)
def test_stored_table_opens_whole(name):
    unit, messages = SAMPLES[name]
    table = pq.read_table(FOLDER / f"{name}.parquet")
    assert from_table(table, type(messages[0]), time_unit=unit) == messages
    assert from_table(table, type(messages[0])) == messages


def test_stored_number_that_a_closed_enum_lacks_opens_on_request():
    table = pq.read_table(FOLDER / "newer_parcels.parquet")
    assert table["grade"].to_pylist() == [99, None, 2]
    with pytest.raises(ValueError, match=r"row 0: the column Parcel\.grade .*ignore_unknown_f"):
        from_table(table, Parcel)
    assert from_table(table, Parcel, ignore_unknown_fields=True) == NEWER_PARCELS


@pytest.mark.parametrize("name", SAMPLES)
def test_stored_columns_keep_their_types(name, tmp_path):
    """So old and new files can be queried as one."""
    unit, messages = SAMPLES[name]
    pq.write_table(to_table([], type(messages[0]), time_unit=unit), tmp_path / "new.parquet")
    stored = pq.read_schema(FOLDER / f"{name}.parquet")
    assert list(pq.read_schema(tmp_path / "new.parquet"))[: len(stored)] == list(stored)
