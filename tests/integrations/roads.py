"""The ways that a table takes through other libraries before it is read back."""

import io

import duckdb
import pandas
import polars
import pyarrow as pa
import pyarrow.parquet as pq


def through_parquet(table):
    pq.write_table(table, file := io.BytesIO())
    return pq.read_table(file)


def through_duckdb(table):
    with duckdb.connect() as connection:
        return pa.table(connection.from_arrow(table))


ROADS = {
    "arrow": lambda table: table,
    "parquet": through_parquet,
    "slices": lambda table: pa.concat_tables([table.slice(0, 3), table.slice(3)]),
    "polars": polars.from_arrow,
    "pandas": lambda table: table.to_pandas(types_mapper=pandas.ArrowDtype),
    "duckdb": through_duckdb,
}
