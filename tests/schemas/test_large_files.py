"""A very large file is split into parts that load on first use, with the same types."""

import pytest

from tests.support.packages import assert_type_checks, generate, run

MESSAGES = 130


def schema(count):
    """A ring of messages, so that every part refers to another."""
    lines = ['syntax = "proto2";', "package large;", "enum Kind { ONE = 1; }"]
    lines += ["message None { optional int32 n = 1; }", "extend M0 { optional M70 far = 100; }"]
    for number in range(count):
        fields = " ".join(f"optional int32 f{n} = {n};" for n in range(5, 12))
        lines.append(
            f"message M{number} {{ message In {{}} optional M{(number + 1) % count} next = 1; "
            f"optional Kind kind = 2; map<string, None> none = 3; repeated M0.In first = 4; "
            f"{fields} extensions 100; }}"
        )
    return "\n".join(lines)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    (folder / "protos").mkdir()
    (folder / "protos" / "large.proto").write_text(schema(MESSAGES))
    (folder / "protos" / "user.proto").write_text(
        'syntax = "proto3"; import "large.proto"; message User { large.M5 m = 1; }'
    )
    generate(folder / "protos", folder / "out")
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
    assert loaded == "2"  # M60's, and the extension's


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
