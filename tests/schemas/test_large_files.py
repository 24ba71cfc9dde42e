"""A very large file is split into parts that load on first use, with the same types."""

import pytest

from tests.support.descriptors import write_tree
from tests.support.packages import assert_type_checks, generate, run

MESSAGES = 130
FIELDS = " ".join(f"optional int32 f{n} = {n};" for n in range(5, 12))


def schema(count):
    """A ring of messages, so that every part refers to another."""
    lines = ['syntax = "proto2";', "package large;", "enum Kind { ONE = 1; }"]
    lines += ["message None { optional int32 n = 1; extensions 2 to 999; }"]
    lines += ["extend M0 { optional M70 far = 100; }"]
    for number in range(count):
        lines.append(
            f"message M{number} {{ message In {{}} optional M{(number + 1) % count} next = 1; "
            f"optional Kind kind = 2; map<string, None> none = 3; repeated M0.In first = 4; "
            f"{FIELDS} extensions 100; extend None {{ optional M{number} own = {2 + number}; }} }}"
        )
    return "\n".join(lines)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    files = {
        "large.proto": schema(MESSAGES),
        "user.proto": 'syntax = "proto3"; import "large.proto"; message User { large.M5 m = 1; }',
    }
    generate(write_tree(folder / "protos", files), folder / "out")
    return folder


def test_only_the_parts_that_are_used_load(folder):
    parts = len(list((folder / "out" / "large_proto_parts").glob("part_*.py")))
    loaded = run(
        folder,
        """
        import sys
        from out.large_proto import M60
        assert M60(f5=1).f5 == 1
        print(sum(".part_" in name for name in sys.modules))
        """,
    )
    assert parts > 10
    assert loaded == "1"


def test_the_types_work_and_pass_mypy(folder):
    code = "from tests.support import exercise; print(exercise.exercise('protos', 'out'))"
    assert run(folder, code) == str(2 * MESSAGES + 2)
    assert_type_checks(folder / "out")


def test_reflection_loads_the_part_that_it_needs(folder):
    code = """
        from out import large_proto
        from out.large_proto import M0, far
        print(type(M0().get_extension(far)) is large_proto.M70)
        print(type(M0().to_builder().get_field("next")) is large_proto.M1)
    """
    assert run(folder, code) == "True\nTrue"


def test_reflection_types_an_extension_whose_part_has_not_loaded(folder):
    code = """
        from out import large_proto
        (value,) = large_proto.None_.parse_from(bytes([10 << 3 | 2, 0])).get_all_fields().values()
        print(type(value) is large_proto.M8)
    """
    assert run(folder, code) == "True"


def parts_of(text, folder):
    write_tree(folder, {"large.proto": text})
    parts = generate(folder / "large.proto", folder / "out") / "large_proto_parts"
    return {(path.name, path.read_text("utf-8")) for path in parts.glob("part_*.py")}


UNLINKED = 'syntax = "proto2";' + "".join(f"message M{n} {{ {FIELDS} }}" for n in range(300))


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return parts_of(UNLINKED, tmp_path_factory.mktemp("before"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("message M3 {", "message M3 { optional M200 link = 50;"),
        ("message M3 {", "message New { " + FIELDS + " } message M3 {"),
        ("message M3 { " + FIELDS + " }", ""),
    ],
    ids=["a new link", "a new message", "a removed message"],
)
def test_an_edit_leaves_most_parts_as_they_were(tmp_path, before, old, new):
    after = parts_of(UNLINKED.replace(old, new), tmp_path)
    assert len(before) > 15
    assert 1 <= len(before - after) <= 4


@pytest.mark.slow
def test_a_renamed_file_is_warned_of_once(tmp_path, capsys):
    for name in ("large.proto", "renamed.proto"):
        (tmp_path / name).write_text(schema(MESSAGES))
        generate(tmp_path / name, tmp_path / "out")
    (warning,) = (line for line in capsys.readouterr().err.splitlines() if "earlier run" in line)
    assert "large_proto.py is left from an earlier run" in warning


def test_a_pickle_outlives_the_split(folder, tmp_path):
    stored = run(
        folder,
        """
        import pickle
        from out.large_proto import M3, Kind
        print(pickle.dumps([M3(f5=9), M3.In(), Kind.ONE]))
        """,
    )
    (tmp_path / "large.proto").write_text(schema(71))
    generate(tmp_path / "large.proto", tmp_path / "out")
    assert not (tmp_path / "out" / "large_proto_parts").exists()
    loaded = run(tmp_path, f"import pickle; print(pickle.loads({stored}))")
    assert loaded == "[M3(f5=9), M3.In(), Kind.ONE]"
