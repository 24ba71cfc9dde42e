"""A method that came after 0.1 gives way to any name that 0.1 gave."""

import pytest

from tests.support.descriptors import write_tree
from tests.support.packages import assert_type_checks, generate, run

SCHEMA = """
syntax = "proto3";
package later;
import "google/protobuf/duration.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
message Crowded {
  string replace = 1;
  Crowded foo = 2;
  string edit_foo = 3;
  repeated int32 bar = 4;
  string set_all_bar = 5;
  repeated google.protobuf.Timestamp datetime = 7;
  map<string, google.protobuf.Duration> timedelta = 8;
  repeated google.protobuf.Struct locals = 9;
}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("later")
    generate(write_tree(folder / "protos", {"crowded.proto": SCHEMA}), folder / "out")
    return folder


def test_fields_keep_their_names(folder):
    code = """
        from out import Crowded
        message = Crowded(replace="a", edit_foo="b", set_all_bar="e").replace_(replace="c")
        builder = message.to_builder().edit_foo_(lambda foo: foo.set_replace("d"))
        print(builder.replace, builder.edit_foo, builder.foo.replace, builder.set_all_bar)
        print(*builder.set_all_bar_([1]).bar)
        """
    assert run(folder, code).split() == ["c", "b", "d", "e", "1"]
    assert_type_checks(folder / "out")


def test_lists_and_maps_take_native_values(folder):
    code = """
        from datetime import UTC, datetime, timedelta
        from out import Crowded
        from orbuilder.runtime import to_python
        now, day = datetime.now(UTC), timedelta(1)
        values = {"datetime": [now] * 3, "timedelta": {"a": day, "b": day}, "locals": [{"k": 1}]}
        builder = Crowded.new_builder().set_all_datetime([now]).add_datetime(now)
        builder.add_all_datetime([now]).set_datetime(0, now).add_locals({"k": 1})
        builder.put_timedelta("a", day).put_all_timedelta({"b": day})
        assert builder.build() == Crowded(**values) == Crowded().replace_(**values)
        print({name: to_python(builder)[name] for name in values} == values)
        """
    assert run(folder, code) == "True"
