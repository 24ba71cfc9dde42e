"""Repositories as they are really laid out: inferred roots, buf's settings, excludes and hints."""

import re
import shlex
from pathlib import Path

import pytest

from orbuilder.cli.settings import Settings
from orbuilder.compiler.errors import SchemaError
from orbuilder.compiler.sources.disk.roots import Root
from tests.cli.harness import run, write
from tests.cli.test_settings import settings
from tests.cli.test_watch import watching
from tests.support.descriptors import read_set
from tests.support.shared import shared_path

BROKEN = "message {"


def proto(package, message, *uses):
    """A file with one message. Each use is an import, with the type that a field takes from it."""
    lines = ['syntax = "proto3";', f"package {package};" if package else ""]
    pairs = [use.partition(" ")[::2] for use in uses]
    lines += [f'import "{name}";' for name, _ in pairs]
    fields = " ".join(f"{kind} f{n} = {n};" for n, (_, kind) in enumerate(pairs, 1) if kind)
    return "\n".join([*lines, f"message {message} {{ {fields} }}"])


def load(command):
    return settings(*shlex.split(command)).load_sources()


def names(command):
    return " ".join(sorted(load(command).schema.files))


def error(orbuilder, command, status=1):
    return orbuilder("generate", *shlex.split(command), "--out", "gen", status=status).stderr


def hints(text):
    """The flags that end each line."""
    return re.findall(
        r" ((?:-I|--exclude)[ =].*)$", re.sub("-I( folder|,)", "", text), re.MULTILINE
    )


@pytest.mark.parametrize(
    ("folder", "source", "expected"),
    [
        ("subfolder", "acme", "acme/v1/post.proto acme/v1/tag.proto"),
        ("two-roots", "proto", "app/job.proto app/step.proto base/id.proto"),
        ("prefixed", ".", "corp.example/api/a/meta.proto corp.example/api/b/pod.proto"),
        ("buf-workspace", ".", "acme/crate.proto units/mass.proto"),
        ("alternatives", ". --exclude lite.proto", "full.proto"),
    ],
)
def test_shared_layouts(monkeypatch, folder, source, expected):
    monkeypatch.chdir(shared_path("faults", "layouts", folder))
    assert names(source) == expected


LAYOUTS = {
    "two folders above, with a neighbour": (
        {
            "api/zoo/pets/cat.proto": proto("zoo.pets", "Cat", "zoo/food/fish.proto zoo.food.Fish"),
            "api/zoo/food/fish.proto": proto("zoo.food", "Fish", "zoo/sea.proto zoo.Sea"),
            "api/zoo/sea.proto": proto("zoo", "Sea"),
        },
        "api/zoo/pets",
        "zoo/food/fish.proto zoo/pets/cat.proto zoo/sea.proto",
    ),
    "its own root, and one above for an import": (
        {
            "protos/zoo/cat.proto": proto("zoo", "Cat", "lib/id.proto lib.Id"),
            "lib/id.proto": proto("lib", "Id"),
        },
        "protos",
        "lib/id.proto zoo/cat.proto",
    ),
    "roots below, of which imports name only one": (
        {
            "a b/src/zoo/cat.proto": proto("zoo", "Cat", "lib/id.proto lib.Id"),
            "a b/src/loose.proto": proto("", "Loose"),
            "é/lib/id.proto": proto("lib", "Id"),
            "é/other/spare.proto": proto("", "Spare"),
        },
        ".",
        "lib/id.proto loose.proto other/spare.proto zoo/cat.proto",
    ),
    "a vendored root inside the source's own": (
        {
            "p/cat.proto": proto("", "Cat", "fur.proto Fur", "google/type/date.proto"),
            "p/fur.proto": proto("", "Fur"),
            "p/third_party/google/type/date.proto": proto("google.type", "Date"),
            "p/third_party/google/type/old.proto": proto("google.type", "Old"),
        },
        "p",
        "cat.proto fur.proto google/type/date.proto google/type/old.proto",
    ),
    "an excluded root": (
        {
            "zoo/cat.proto": proto("zoo", "Cat", "lib/id.proto lib.Id"),
            "vendor/lib/id.proto": proto("lib", "Id"),
            "vendor/lib/broken.proto": BROKEN,
        },
        ". --exclude vendor",
        "lib/id.proto zoo/cat.proto",
    ),
    "a prefix, where every file has one name": (
        {
            "apps/v1/gen.proto": proto("k.apps.v1", "A", "k.io/api/core/v1/gen.proto k.core.v1.C"),
            "core/v1/gen.proto": proto("k.core.v1", "C"),
            "rbac/v1/gen.proto": proto("k.rbac.v1", "R"),
        },
        ".",
        "k.io/api/apps/v1/gen.proto k.io/api/core/v1/gen.proto k.io/api/rbac/v1/gen.proto",
    ),
    "a prefix, from a subfolder": (
        {
            "api/rpc/rpc.proto": proto("rpc", "Call", "store/api/kv/kv.proto kv.Pair"),
            "api/kv/kv.proto": proto("kv", "Pair"),
        },
        "api/rpc",
        "store/api/kv/kv.proto store/api/rpc/rpc.proto",
    ),
    "two prefixes": (
        {
            "x/a.proto": proto("a", "A", "one.org/a/b.proto a.B", "two.org/lib/c.proto c.C"),
            "x/b.proto": proto("a", "B"),
            "y/c.proto": proto("c", "C"),
        },
        ".",
        "one.org/a/a.proto one.org/a/b.proto two.org/lib/c.proto",
    ),
    "a prefix, for files": (
        {"a.proto": proto("", "A", "é.org/b.proto B"), "b.proto": proto("", "B")},
        "a.proto",
        "é.org/a.proto é.org/b.proto",
    ),
    "one name in two places, told apart by its types": (
        {
            "app/a.proto": proto("app", "A", "v1/id.proto new.Id"),
            "x/v1/id.proto": proto("new", "Id"),
            "y/v1/id.proto": proto("old", "Id"),
        },
        ".",
        "app/a.proto v1/id.proto y/v1/id.proto",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_roots_are_inferred_and_printed(layout):
    files, command, expected = LAYOUTS[layout]
    write(files)
    loaded = load(command)
    assert " ".join(sorted(loaded.schema.files)) == expected
    [notice] = loaded.notices
    assert notice.startswith("Inferred the include root")


CAT = proto("zoo", "Cat", "lib/id.proto lib.Id")
ID = proto("lib", "Id")
WORKSPACES = {
    "v2": {"buf.yaml": "version: v2\nmodules:\n- {path: a, excludes: [a/old]}\n- path: 2024\n"},
    "v2 includes": {
        "buf.yaml": "version: v2\nmodules:\n- {path: ./a/, includes: [a/zoo]}\n- path: '2024'\n"
    },
    "v1 workspace": {
        "buf.work.yaml": "version: v1\ndirectories: [a, '2024']\n",
        "a/buf.yaml": "version: v1\nbuild:\n  excludes: [old]\n",
    },
    "v1beta1": {"buf.yaml": "version: v1beta1\nbuild: {roots: [a, '2024'], excludes: [a/old]}\n"},
}
IN_WORKSPACE = {"a/zoo/cat.proto": CAT, "a/old/x.proto": BROKEN, "2024/lib/id.proto": ID}


@pytest.mark.parametrize("kind", WORKSPACES)
def test_buf_settings_give_the_files_that_buf_builds(kind, tmp_path):
    write(IN_WORKSPACE | WORKSPACES[kind] | {"examples/x.proto": BROKEN})
    run("buf", "build", "-o", tmp_path / "image.binpb")
    built = " ".join(sorted(file.name for file in read_set(tmp_path / "image.binpb")))
    assert built == "lib/id.proto zoo/cat.proto"
    assert [names(source) for source in (".", "a", "a/zoo/cat.proto")] == [built] * 3


def test_buf_settings_below_the_source_however_they_were_saved():
    text = "\ufeffversion: v1\r\nbuild:\r\n  excludes:\r\n    - é b\r\ndeps:\r\n"
    write({"p/buf.yaml": text, "p/é b/x.proto": BROKEN, "p/deep/zoo/id.proto": ID})
    assert names(".") == "deep/zoo/id.proto"


def test_buf_settings_win_over_the_sources_own_folder_but_not_over_a_flag(orbuilder):
    write({"buf.yaml": "version: v2\nmodules: [{path: p, excludes: [p/old]}]"})
    write({"p/lib/id.proto": ID, "p/old/x.proto": proto("", "X")})
    assert names(".") == names("p") == "lib/id.proto"
    assert load(".").notices == ("Took the include roots from buf.yaml: p",)
    assert names(". -I .") == "p/lib/id.proto p/old/x.proto"
    write({"buf.yaml": "version: v2\nmodules: [{path: p, excludes: [p/old, p/lib]}]"})
    assert "buf.yaml leaves out every file" in error(orbuilder, ".", status=2)


def test_a_file_that_buf_excludes_is_never_imported(orbuilder):
    write({"buf.yaml": "version: v2\nmodules: [{path: a, excludes: [a/lib]}, {path: b}]"})
    write({"a/zoo/cat.proto": CAT, "a/lib/id.proto": ID, "b/lib/id.proto": ID + "message New {}"})
    assert "New" in load(".").schema.files["lib/id.proto"].descriptor.message_types_by_name
    Path("b/lib/id.proto").unlink()
    assert error(orbuilder, ".").startswith('a/zoo/cat.proto:3:1: Import "lib/id.proto" was not')


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("version: v2\nmodules:\n\t- path: a", "not valid YAML at line 3"),
        ("- a", "the file must have keys and values"),
        ("version: v3", "`version` must be"),
        ("version: v2\nmodules: a", "`modules` must be a list"),
        ("version: v2\nmodules: [a]", "each of `modules` must have keys"),
        ("version: v2\nmodules: [{path: b}]", "`path` names b, which is not a folder"),
        ("version: v1\nbuild: {excludes: [[a]]}", "`excludes` has a value that is not a path"),
        ("version: v2\nmodule: [{path: a}]", "a v2 file cannot have `module`"),
        ("version: v2\nmodules: [{exclude: [a]}]", "each of `modules` cannot have `exclude`"),
        ("version: v1\nmodules: [{path: a}]", "a v1 file cannot have `modules`"),
        ("version: v1\nexcludes: [a]", "a v1 file cannot have `excludes`"),
        (b"version: \xe9", "not UTF-8"),
    ],
)
def test_wrong_buf_settings(orbuilder, text, expected):
    write(IN_WORKSPACE | {"buf.yaml": text})
    assert f"buf.yaml: {expected}" in error(orbuilder, ".")


def test_buf_deps_give_a_command(orbuilder):
    config = "version: v2\nmodules:\n- path: a\n{}deps: [buf.build/acme/lib]\n"
    write({"w s/buf.yaml": config.format(""), "w s/a/zoo/cat.proto": CAT})
    [command] = re.findall("`(buf build .*)`", error(orbuilder, "'w s'"))
    # A module of the dependency's name stands in for the registry.
    write({"w s/buf.yaml": config.format("- {path: b, name: buf.build/acme/lib}\n")})
    write({"w s/b/lib/id.proto": ID})
    run(*shlex.split(command))
    assert names("image.binpb") == "lib/id.proto zoo/cat.proto"


TAG = proto("acme.v1", "Tag")
POST = proto("acme.v1", "Post", "acme/v1/tag.proto Tag", "lib/id.proto lib.Id")
ACME = {
    "protos/acme/v1/tag.proto": TAG,
    "protos/acme/v1/post.proto": POST,
    "third/lib/id.proto": ID,
}
ACME_NAMES = "acme/v1/post.proto acme/v1/tag.proto lib/id.proto"
GRAPH = proto("m", "Graph") + "\nenum Kind { NONE = 0; }\nmessage Node { Graph g = 1; }"

HINTS = {
    "outside every -I": (ACME, "protos", "-I third", [ACME_NAMES]),
    "a subfolder outside every -I": (ACME, "protos/acme", "-I third", [ACME_NAMES]),
    "no imports, and outside every -I": (
        {"protos/acme/v1/tag.proto": TAG, "third/lib/id.proto": ID},
        "protos",
        "-I third",
        ["acme/v1/tag.proto"],
    ),
    "a root beside the source": (ACME, "protos", "", [ACME_NAMES]),
    "one root above and one beside": (ACME, "protos/acme", "", [ACME_NAMES]),
    "an -I that is too low": (ACME, "protos/acme", "-I protos/acme -I third", [ACME_NAMES]),
    "an -I that is too high": (ACME, "protos", "-I .", [ACME_NAMES]),
    "an -I without its prefix": (
        {"-a b/a.proto": proto("", "A", "x.org/b.proto B"), "-a b/b.proto": proto("", "B")},
        "'./-a b'",
        "-I './-a b'",
        ["x.org/a.proto x.org/b.proto"],
    ),
    "a vendored file of Google's under another name": (
        {
            "a.proto": proto("", "A", "google/type/date.proto google.type.Date"),
            "third/google/type/date.proto": proto("google.type", "Date"),
        },
        ".",
        "-I .",
        ["a.proto google/type/date.proto"],
    ),
    "buf's excludes and a root beside": (
        {
            "w/buf.yaml": "version: v2\nmodules: [{path: a, excludes: [a/old]}]",
            "w/a/zoo/cat.proto": CAT,
            "w/a/old/x.proto": BROKEN,
            "third/lib/id.proto": ID,
        },
        "w",
        "",
        ["lib/id.proto zoo/cat.proto"],
    ),
    "two files for an import": (
        {
            "zoo/cat.proto": CAT,
            "new/lib/id.proto": ID + "message New {}",
            "new/lib/more.proto": proto("lib", "More"),
            "old/lib/id.proto": ID,
        },
        ".",
        "",
        ["lib/id.proto lib/more.proto zoo/cat.proto"] * 2,
    ),
    "two versions of a tree": (
        {
            "v1/zoo/cat.proto": CAT,
            "v1/lib/id.proto": ID,
            "v2/zoo/cat.proto": CAT + "message Lion {}",
            "v2/lib/id.proto": ID + "message New {}",
        },
        ".",
        "",
        ["lib/id.proto zoo/cat.proto"] * 2,
    ),
    "two roots to infer, outside the -I of a dependency": (
        {
            "p/app/zoo/cat.proto": CAT,
            "p/app/zoo/dog.proto": proto("zoo", "Dog", "zoo/cat.proto", "dep/d.proto"),
            "p/core/lib/id.proto": ID,
            ".deps/dep/d.proto": "",
        },
        "p",
        "-I .deps",
        ["dep/d.proto lib/id.proto zoo/cat.proto zoo/dog.proto"],
    ),
    "two names for a file": (
        {"svc/cat.proto": CAT, "lib/id.proto": ID},
        "svc",
        "",
        ["lib/id.proto svc/cat.proto", "cat.proto lib/id.proto"],
    ),
    "alternatives, each with an importer": (
        {
            "m.proto": GRAPH + "message Extra {}",
            "m[lite].proto": GRAPH,
            "m.in.proto": GRAPH,
            "ops.proto": proto("m", "Op", "m.proto Graph"),
            "ops-lite.proto": proto("m", "Op", "m[lite].proto Graph"),
        },
        ".",
        "",
        ["m.proto ops.proto"],
    ),
    "one file that repeats all the others": (
        {"all.proto": ID + "message B {}", "id.proto": ID, "b.proto": proto("lib", "B")},
        ".",
        "",
        ["b.proto id.proto"],
    ),
    "a copy of the tree": (
        {f"{top}lib/{n}.proto": proto("lib", n) for top in ("", "build/out/") for n in "AB"},
        ".",
        "",
        ["lib/A.proto lib/B.proto"],
    ),
}


@pytest.mark.parametrize("case", HINTS)
def test_following_a_hint_gives_the_right_names(orbuilder, case):
    files, source, flags, expected = HINTS[case]
    write(files)
    text = error(orbuilder, f"{source} {flags}", status=2 if "outside" in case else 1)
    assert len(re.findall(r"^\S", text, re.MULTILINE)) == 1, text
    assert [names(f"{source} {hint}") for hint in hints(text)] == expected, text


def test_a_hint_repeats_the_settings_that_its_flags_replace(orbuilder):
    write({"pyproject.toml": "[tool.orbuilder]\nsources = ['p']\nexclude = ['old']"})
    write({"p/a.proto": GRAPH, "p/b.proto": GRAPH, "p/old/x.proto": BROKEN})
    [flags] = hints(error(orbuilder, ""))
    assert names(flags) == "a.proto"


@pytest.mark.parametrize("spelling", ["id.proto", "lib/idd.proto"])
def test_a_misspelt_import_is_not_taken_for_a_root(orbuilder, spelling):
    files = {"p/zoo/cat.proto": CAT, "p/lib/id.proto": ID}
    write(files | {"p/zoo/dog.proto": proto("zoo", "Dog", f"{spelling} lib.Id")})
    assert f'"{spelling}" was not found under p. Check its spelling' in error(orbuilder, "p")


def test_an_import_from_afar_gives_the_flags_to_add_its_root_to(orbuilder):
    files, source, dependency, [expected] = HINTS[
        "two roots to infer, outside the -I of a dependency"
    ]
    write(files)
    flags = error(orbuilder, source).partition("to these flags: ")[2]
    assert names(f"{source} {flags} {dependency}") == expected


def test_readings_that_would_not_compile_get_no_flags(orbuilder):
    write({"v1/zoo/cat.proto": CAT, "v2/zoo/lion.proto": CAT})
    write({"v1/lib/id.proto": ID, "v2/lib/id.proto": ID + "message New {}"})
    text = error(orbuilder, ".")
    assert "v1/lib/id.proto or v2/lib/id.proto" in text
    assert hints(text) == []


@pytest.mark.parametrize(
    ("folder", "kept"), [("hints/too-wide", 5), ("layouts/alternatives", 1)], ids=str
)
def test_the_hint_on_duplicates_leaves_out_one_file(orbuilder, monkeypatch, folder, kept):
    monkeypatch.chdir(shared_path("faults", folder))
    [flags] = hints(error(orbuilder, "."))
    assert len([name for name in names(f". {flags}").split() if "google" not in name]) == kept


def test_a_missing_import_is_not_matched_with_an_unrelated_file(orbuilder, monkeypatch):
    monkeypatch.chdir(shared_path("faults", "hints", "unrelated"))
    [line] = error(orbuilder, "api").splitlines()
    assert 'meta/v1/generated.proto" was not found under corp.example/api=api. Check' in line
    assert "core" not in line


@pytest.mark.parametrize("spelling", ["top/d{}/gen.proto", "site{0}.org/d{0}/gen.proto"])
def test_inferring_roots_takes_linear_work(monkeypatch, spelling):
    calls = []
    for name in ("find", "path_of", "__hash__"):
        method = getattr(Root, name)
        monkeypatch.setattr(Root, name, lambda *a, method=method: calls.append(1) or method(*a))

    def work(size):
        for n in range(size):
            text = proto(f"d{n}", "M", f"{spelling.format(n - 1)} d{n - 1}.M" if n else "")
            write({f"{size}/r{n}/top/d{n}/gen.proto": text.replace('import "";', "")})
        calls.clear()
        assert len(load(str(size)).schema.files) == size
        return len(calls)

    assert work(80) < 4.5 * work(20)


def test_an_unrelated_file_is_not_taken_for_a_missing_one(orbuilder):
    write({"p/v1/id.proto": proto("mine.v1", "Id"), "p/a.proto": proto("", "A", "x/v1/id.proto")})
    assert 'Import "x/v1/id.proto" was not found under p.' in error(orbuilder, "p")


def test_one_file_keeps_the_name_that_the_project_gives_it():
    write({"pyproject.toml": "[tool.orbuilder]\nsources = ['.']"} | ACME)
    assert names("") == ACME_NAMES
    assert names("protos/acme/v1/tag.proto") == "acme/v1/tag.proto"


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("old", "a.proto a_test.proto b/old/y.proto"),
        ("p/old/", "a.proto a_test.proto b/old/y.proto"),
        ("**/old", "a.proto a_test.proto"),
        ("*_test.proto", "a.proto b/old/y.proto old/x.proto"),
        ("a.proto", "a.proto a_test.proto b/old/y.proto old/x.proto old/x_test.proto"),
    ],
)
def test_exclude(pattern, left):
    write({f"p/{name}.proto": "" for name in ("a", "old/x", "old/x_test", "b/old/y")})
    write({"p/a_test.proto": 'import "a.proto";'})
    assert names(f"p --exclude {pattern}") == left


def test_an_exclude_that_matches_nothing_or_everything(orbuilder):
    write({"p/lib/id.proto": ID})
    assert "--exclude id.proto matches no file" in load("p --exclude id.proto").notices[0]
    assert "leaves out every file" in error(orbuilder, "p --exclude lib", status=2)


def test_a_folder_may_have_an_equals_sign_in_its_name():
    write({"a=b/x.proto": ""})
    assert names("a=b -I a=b") == "x.proto"
    assert names("a=b -I c/d=a=b") == "c/d/x.proto"


def test_errors_come_once_for_each_cause(orbuilder):
    write({f"a{n}.proto": proto("", f"A{n}", "absent.proto X") for n in range(30)})
    write({f"b{n}.proto": "}" for n in range(24)})
    lines = error(orbuilder, ".").splitlines()
    assert lines[0].startswith('a0.proto:3:1: (30 places in 30 files) Import "absent.proto"')
    assert len(lines) == 21
    every = error(orbuilder, ". --verbose").splitlines()
    assert lines[20] == f"... and {len(every) - 20} more. Pass --verbose to see every cause."
    assert len({line.partition(":")[0] for line in every}) == 25


def test_a_file_imported_under_two_names():
    write({"p/lib/id.proto": ID, "p/cat.proto": CAT, "p/dog.proto": 'import "p/lib/id.proto";'})
    with pytest.raises(SchemaError, match=r'both as "lib/id\.proto" and as "p/lib/id\.proto"'):
        Settings(sources=(Path("p"),), include=(Path("p"), Path())).load_sources()


def test_docs_takes_the_flags(orbuilder):
    write({"p/id.proto": ID, "p/old.proto": BROKEN})
    flags = "p -I lib=p --exclude old.proto --module google.type.date_pb2 --verbose --out site"
    assert "Documented 2 .proto files" in orbuilder("docs", *flags.split()).stdout


def test_watching_follows_buf_settings_and_another_module():
    write(IN_WORKSPACE | {"buf.yaml": "version: v2\nmodules: [{path: a}]"})
    with watching("a") as wait_for:
        wait_for("x.proto:1:")
        write(WORKSPACES["v2"])
        wait_for("Compiled 2 .proto files")
        write({"2024/lib/id.proto": ID + "message Later {}"})
        wait_for("written")
        assert "class Later(" in Path("gen/lib/id_proto.py").read_text("utf-8")


def test_watching_with_a_prefix_and_an_exclude():
    write({"p/id.proto": ID, "p/old.proto": BROKEN})
    with watching("p", "-I", "lib=p", "--exclude", "old.proto") as wait_for:
        wait_for("Compiled 1 .proto file")
        write({"p/cat.proto": CAT})
        wait_for("Compiled 2 .proto files")


def test_a_file_given_alone_is_named_by_its_package(orbuilder):
    write(
        {
            "proto/core/base/id.proto": proto("base", "Id"),
            "proto/svc/shop/o.proto": proto("shop", "O", "base/id.proto base.Id"),
        },
    )
    (flags,) = hints(error(orbuilder, "proto/svc/shop/o.proto"))
    assert names(f"proto/svc/shop/o.proto {flags}") == "base/id.proto shop/o.proto"


@pytest.mark.parametrize("spelling", ["commons/money.proto", "money.proto"])
def test_an_import_that_renames_a_file_gets_a_warning_and_whole_flags(spelling, orbuilder):
    write(
        {
            "protos/common/money.proto": proto("common", "M"),
            "protos/shop/o.proto": proto("shop", "O", f"{spelling} common.M"),
        },
    )
    inferred, warning = load("protos").notices
    assert warning.endswith('If that import is misspelt, write "common/money.proto".')
    flags = inferred.partition(" with ")[2].removesuffix(")")
    assert names(f"protos {flags}") == names("protos")
