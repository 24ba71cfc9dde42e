from pathlib import Path

import pytest

from orbuilder.runtime._version import __version__
from tests.cli.harness import PROTOC, contents, python, run, schema, write

pytestmark = pytest.mark.usefixtures("shop")

BOTH = ("shop/order.proto", "common/money.proto")


def protoc(*words, status=0):
    Path("plugin").mkdir(exist_ok=True)
    return run(*PROTOC, "-Iprotos", "--orbuilder_out=plugin", *words, status=status)


def test_options_mean_what_the_commands_flags_do(generate):
    till = schema("shop", "message Sale {}\nservice Till { rpc Ring(Sale) returns (Sale); }")
    write({"protos/shop/till.proto": till})
    generate("--grpc", "--naming", "java", "--standalone", "--extern", "common/=base.protos")
    options = ["--orbuilder_opt=grpc,naming=java", "--orbuilder_opt=standalone=true"]
    protoc(*options, "--orbuilder_opt=extern=common/=base.protos", BOTH[0], "shop/till.proto")
    assert "shop/till_grpc.py" in contents("plugin")
    assert contents("plugin") == contents("gen")


@pytest.mark.parametrize("edition", ["2023", "2024"])
def test_editions_are_declared(edition):
    write({"protos/e.proto": f'edition = "{edition}";\nmessage E {{ int32 n = 1; }}\n'})
    protoc("e.proto")
    assert python("from plugin import E; print(E(n=0).has_n())") == "True"


def test_edition_2026_through_buf():
    source = """edition = "2026";
        package later;
        import option "google/protobuf/json_enumvalue_options.proto";
        enum Tone { TONE_UNSPECIFIED = 0; TONE_LOW = 1 [(pb.enumvalue.json).string = "low"]; }
        message Note { int32 n = 1; Tone tone = 2; }
    """
    template = "{version: v2, plugins: [{local: protoc-gen-orbuilder, out: gen, strategy: all}]}"
    write({"later/note.proto": source, "buf.gen.yaml": template})
    assert run("buf", "generate", "later").stderr == ""
    code = "from gen import Note, Tone; print(Note(n=0, tone=Tone.TONE_LOW).to_dict())"
    assert python(code) == "{'n': 0, 'tone': 'low'}"
    python("import gen.note_proto, google.protobuf.json_enumvalue_options_pb2")


def test_an_import_for_options_need_not_be_named(orbuilder):
    start = 'edition = "2024";\nimport '
    extend = "extend google.protobuf.FieldOptions { int32 rank = 50001; }"
    write({"protos/opts.proto": f'{start}"google/protobuf/descriptor.proto"; {extend}'})
    write({"protos/e.proto": start + 'option "opts.proto"; message E { int32 n = 1 [(rank)=1]; }'})
    protoc("e.proto")
    assert python("from plugin import E; print(E(n=2).get_n())") == "2"
    orbuilder("generate", "protos/e.proto", "--out", "gen")
    assert contents("plugin") == contents("gen")


def test_an_import_that_is_left_out_says_what_to_pass():
    message = protoc("shop/order.proto", status=1).stderr
    assert "\n  common/money.proto\n" in message
    assert "include_imports: true" in message
    assert "extern=common/=PACKAGE" in message
    assert "timestamp" not in message
    assert contents("plugin") == {}


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("grcp", "`grcp` is not an option. Did you mean `grpc`?"),
        ("grpc=no", "option `grpc` must be true or false, not 'no'."),
        ("naming", """option `naming` must be "python" or "java", not ''."""),
        ("extern=common/", "option `extern` must be PREFIX=PACKAGE"),
        ("isolated", "`isolated` is not an option. Drop it"),
        ("clean", "`clean` needs the output folder"),
    ],
)
def test_errors_travel_through_the_protocol(option, message):
    result = protoc(f"--orbuilder_opt={option}", *BOTH, status=1)
    assert result.stderr.startswith(f"--orbuilder_out: {message}")


def test_run_by_hand_it_explains_itself():
    plugin = "protoc-gen-orbuilder"
    assert run(plugin, "--version").stdout == f"{plugin} {__version__}\n"
    assert "--orbuilder_out=" in run(plugin, "--help").stdout
    assert "orbuilder generate" in run(plugin, "order.proto", status=2).stderr
    assert "not a CodeGeneratorRequest" in run(plugin, input="hello\n", status=2).stderr


def test_buf_may_run_it_once_for_each_folder():
    for name in "xy":
        start = f'syntax = "proto2"; package {name};'
        extend = f'import "{name}/m.proto"; extend M {{ optional int32 e = 1; }}'
        write({f"p/{name}/m.proto": start + "message M { extensions 1; }"})
        write({f"p/{name}/e.proto": start + extend})
    write({"buf.gen.yaml": "{version: v2, plugins: [{local: protoc-gen-orbuilder, out: gen}]}"})
    run("buf", "generate", "p")
    code = "from gen import x, y; print([p.M.parse_from(bytes([8, 1])).to_dict() for p in (x, y)])"
    assert python(code) == "[{'[x.e]': 1}, {'[y.e]': 1}]"
    code = "from gen.__any_types__ import MODULES; print(sorted(MODULES))"
    assert python(code) == "['x.M', 'y.M']"


def test_the_command_takes_over_its_output(orbuilder):
    write({"protos/old.proto": ""})
    protoc(*BOTH, "old.proto")
    Path("protos/old.proto").unlink()
    assert '"old.proto"' in orbuilder("generate", "protos", "--out", "plugin").stderr
    orbuilder("generate", "protos", "--out", "fresh")
    assert contents("plugin") == contents("fresh")
