"""A real feed of New York's subway, which has extensions, from Parquet to a query and back."""

from collections import Counter
from importlib import import_module

import duckdb
import pyarrow.parquet as pq
import pytest

from orbuilder.arrow import from_table, to_table
from tests.integrations.roads import ROADS
from tests.rpc.peers import importable
from tests.support.packages import generate
from tests.support.shared import shared_path

QUERY = """
    select stop."[nyct_stop_time_update]".scheduled_track, count(*)
    from (select unnest(trip_update.stop_time_update) as stop from entities)
    group by all
"""


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """The feed's classes with the subway's extensions, and without: then they are unknown."""
    folder, schemas = tmp_path_factory.mktemp("feed"), shared_path("data", "gtfs")
    standard = schemas / "gtfs-realtime.proto"
    generate(standard, folder / "subway_feed", schemas / "nyct-subway.proto")
    generate(standard, folder / "standard_feed")
    with importable(folder):
        yield {name: import_module(f"{name}_feed") for name in ("subway", "standard")}


def feed_of(package):
    data = shared_path("data", "gtfs", "a_division.binpb").read_bytes()
    return package.FeedMessage.parse_from(data)


@pytest.mark.parametrize("road", [*ROADS, "plain pandas"])
@pytest.mark.parametrize("schema", ["subway", "standard"])
def test_feed_comes_back_equal(packages, schema, road):
    feed = feed_of(packages[schema])
    table = to_table([feed], type(feed))
    assert ("<unknown>" in table.column_names) == (schema == "standard")
    there = table.to_pandas() if road == "plain pandas" else ROADS[road](table)
    assert from_table(there, type(feed)) == [feed]


def test_duckdb_queries_an_extension(packages, tmp_path):
    package = packages["subway"]
    entities = list(feed_of(package).entity)
    pq.write_table(to_table(entities, package.FeedEntity), path := tmp_path / "entities.parquet")
    stops = [stop for e in entities if e.trip_update for stop in e.trip_update.stop_time_update]
    expected = Counter(
        s.get_extension(package.nyct_stop_time_update).scheduled_track for s in stops
    )
    with duckdb.connect() as connection:
        connection.read_parquet(str(path)).create_view("entities")
        assert dict(connection.sql(QUERY).fetchall()) == expected
        assert from_table(connection.sql("from entities"), package.FeedEntity) == entities
    assert len(expected) > 2
