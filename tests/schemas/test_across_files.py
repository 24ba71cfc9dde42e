"""What depends on how a schema's files import and extend each other."""

from tests.support.descriptors import write_tree
from tests.support.packages import generate, run

EXTENDED = {
    "base.proto": 'edition = "2023"; message Base { extensions 10 to 20; }',
    "more.proto": """edition = "2023"; import "base.proto"; enum Op { ADD = 0; }
        extend Base { int32 rank = 10; Op op = 11; repeated Op ops = 12; }""",
}


def generated(tmp_path, files, *flags, out="out"):
    write_tree(tmp_path / "protos", files)
    generate(tmp_path / "protos", tmp_path / out, *flags)
    return tmp_path


def test_an_extension_whose_module_loads_after_the_parse_is_read_and_edited(tmp_path):
    code = """
        import out
        early = out.Base.parse_from(bytes([10 << 3, 5]))
        print(len(early.get_unknown_fields()), early.get_extension(out.rank))
        edited = early.to_builder().set_extension(out.rank, 9).build()
        print(out.Base.parse_from(bytes(edited)).get_extension(out.rank))
        print(bytes(early.to_builder().clear_extension(out.rank).build()))
        print(len(early.get_unknown_fields()))
    """
    assert run(generated(tmp_path, EXTENDED), code).split() == ["0", "5", "9", "b''", "0"]


def test_an_extension_of_an_open_enum_carries_unknown_numbers(tmp_path):
    code = """
        from out import Base, op, ops
        base = Base.new_builder().set_extension(op.as_number(), 9)
        base.add_extension(ops.as_number(), 8)
        print(base.get_extension(op), base.get_extension(op.as_number()))
        print(base.get_extension(ops), base.get_extension(ops.as_number()))
    """
    assert run(generated(tmp_path, EXTENDED), code) == "Op.UNRECOGNIZED 9\n[Op.UNRECOGNIZED] [8]"


def test_a_long_chain_of_imports_loads(tmp_path):
    files = {"f0.proto": 'syntax = "proto3"; message M0 {}'}
    for n in range(1, 101):
        files[f"f{n}.proto"] = f'syntax = "proto3"; import "f{n - 1}.proto"; message M{n} {{}}'
    assert run(generated(tmp_path, files), "from out import M100; print(repr(M100()))") == "M100()"


def test_a_changed_copy_of_a_well_known_file_is_warned_of(tmp_path, capsys):
    copy = """syntax = "proto3"; package google.protobuf;
        message Timestamp { int64 seconds = 1; int32 nanos = 2; string zone = 3; }"""
    generated(tmp_path, {"google/protobuf/timestamp.proto": copy, **EXTENDED})
    assert "warning: google.protobuf.Timestamp.zone is left out" in capsys.readouterr().err


def test_likely_mistakes_in_the_call_are_warned_of(tmp_path, capsys):
    generated(tmp_path, EXTENDED, "--extern", "shp/=app.shop", out="types")
    warnings = capsys.readouterr().err
    assert "no file's name starts with the extern prefix shp" in warnings
    assert "clashes with the installed module types" in warnings
