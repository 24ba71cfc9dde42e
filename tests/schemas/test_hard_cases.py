"""Small schemas that break other generators, each with its right result."""

import subprocess
import sys

import pytest

from orbuilder.cli.main import main
from tests.support.packages import assert_type_checks, generate, module_names, run
from tests.support.processes import ascii_locale
from tests.support.shared import shared_path


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Every valid case, each as a package inside one package of a user's own."""
    package = tmp_path_factory.mktemp("cases") / "cases"
    roots = {root.name.replace("-", "_"): root for root in shared_path("cases", "valid").iterdir()}
    for name, root in roots.items():
        generate(root, package / name, "--grpc")
    (package / "__init__.py").touch()
    assert len(roots) == 28
    return package, roots


def test_they_pass_mypy(cases):
    assert_type_checks(cases[0])


def test_they_share_a_process_and_every_field_round_trips(cases):
    package, roots = cases
    folders = {name: str(root) for name, root in roots.items()}
    messages = run(
        package.parent,
        f"""
        from tests.support import exercise, packages
        packages.import_all("cases")
        print(sum(exercise.exercise(root, "cases." + name) for name, root in {folders!r}.items()))
        """,
    )
    assert messages == "295"


def test_any_module_may_be_imported_first(cases):
    package, _ = cases
    names = [name for name in module_names(package) if "huge" not in name]
    failed = run(
        package.parent,
        f"""
        import importlib, os
        import orbuilder.runtime.codegen
        failed = []
        for name in {names!r}:
            if not (child := os.fork()):
                module = importlib.import_module(name)
                for exported in getattr(module, "__all__", ()):
                    getattr(module, exported)
                os._exit(0)
            if os.waitpid(child, 0)[1]:
                failed.append(name)
        print(failed)
        """,
        PYTHONDONTWRITEBYTECODE="",
    )
    assert failed == "[]"


RESULTS = {
    "accessor_clashes": """
        from cases.accessor_clashes.accessor_clashes import *
        clash = RepeatedClash(foo=["a", "b"], foo_count=7, bystander=True)
        assert (clash.get_foo_1_count(), clash.get_foo_count_2()) == (2, 7)
        assert (clash.foo_count, clash.get_bystander()) == (7, True)
        assert not hasattr(clash, "get_foo_count")
        assert NoClash(foo_count=3, foo_bytes=b"x").get_foo_count() == 3
        prefixed = Prefixed(foo="a", get_foo=1)
        assert (prefixed.get_foo, prefixed.get_get_foo(), prefixed.get_foo_()) == (1, 1, "a")
        assert OneofClash(text="").get_foo_case() is OneofClash.FooCase.TEXT
        assert OneofClash(foo_case=4).get_foo_case_3() == 4
    """,
    "builtin_names": """
        import typing
        from cases.builtin_names.builtin_names import Shadowing, User
        message = Shadowing(int=1, self=True, cls="c", list=["a"])
        assert (message.int, message.self, message.cls, message.list) == (1, True, "c", ["a"])
        assert typing.get_type_hints(Shadowing.get_later_int) == {"return": int}
        assert typing.get_type_hints(User.get_plain_str) == {"return": str}
    """,
    "case_conversion": """
        from cases.case_conversion.case_conversion import *
        for name in "foo_bar http_server foo2bar max_retry_count user_ids_list x".split():
            assert hasattr(HTTPServer, "get_" + name), name
        assert HttpServer is not HTTPServer and lower_snake.inner_kind.secondChoice.value == 1
        merged = Merging(fooBar=1, FOO_BAR="a", FooBar=True)
        found = merged.get_foo_bar_1(), merged.get_foo_bar_2(), merged.get_foo_bar_3()
        assert found == (1, "a", True)
        assert [case.name for case in Choice.TargetCase] == ["URL_", "URL", "TARGET_NOT_SET"]
    """,
    "comment_escapes": r"""
        from cases.comment_escapes.comment_escapes import *
        from cases.comment_escapes.comment_escapes import comments_proto
        assert not hasattr(comments_proto, "LEAKED") and "LEAKED = True" in Mood.__doc__
        assert Quotes.__doc__.startswith("Three quotes " + '"' * 3)
        for name, text in {
            "trailing_quote": 'a "quote"\n',
            "trailing_backslash": "backslash \\\n",
            "escapes": r"C:\Users\new\x1 and \N{NO SUCH NAME} and \u12 and \d+\_",
            "braces": "{{ 7 * 7 }} {% endfor %} {# open {0} %s",
            "ignore": "# type" + ": ignore",
            "directives": "# mypy: disallow-any-expr",
            "after": '"' * 4,
        }.items():
            assert text in getattr(Quotes, name).__doc__, name
            assert text in getattr(Quotes, "get_" + name).__doc__, name
        assert Defaults().get_backslash() == "end\\"
        assert Defaults().get_lines() == "\n# mypy: ignore-errors\r\n# coding: utf-16\n"
        assert Defaults(json="x").to_dict() == {'a"b\\c{{d}}': "x"}
    """,
    "custom_options": """
        from orbuilder.runtime import options_of
        from cases.custom_options.custom_options import annotated_proto as a, options_proto as o
        account, service = a.Account.get_descriptor(), a.DESCRIPTOR.services_by_name["Accounts"]
        for descriptor, extension, value in [
            (a.DESCRIPTOR, o.owner, "annotated"),
            (account, o.table, o.Rule(min=1, tags=["a", "b"], otherwise=o.Rule(min=2))),
            (account.fields[0], o.rule, o.Rule(min=3)),
            (account.fields[0], o.levels, [o.Level.LOW, o.Level.HIGH]),
            (account.fields[0], o.draft, ""),
            (account.oneofs[0], o.pick_one, True),
            (a.Tier.get_descriptor(), o.blob, bytes([0, 255])),
            (a.Tier.TIER_UNSPECIFIED.get_value_descriptor(), o.label, "none"),
            (service, o.weight, 0.5),
            (service.methods[0], o.route, "/accounts/{id}"),
        ]:
            assert options_of(descriptor).get_extension(extension) == value, extension
    """,
    "editions": """
        from orbuilder.runtime import options_of
        from cases.editions.editions import Closed, Features, Open, Outer, Shown
        assert hasattr(Features, "has_explicit") and not hasattr(Features, "has_implicit")
        assert hasattr(Outer.Inner, "has_explicit") and not hasattr(Outer.Inner, "has_implicit")
        assert hasattr(Open, "UNRECOGNIZED") and not hasattr(Closed, "UNRECOGNIZED")
        assert Features(needed=1).get_explicit() == 7
        assert bytes(Outer(delimited=Outer.Inner())) == bytes([1 << 3 | 3, 1 << 3 | 4])
        unchecked = Features.parse_from(bytes([3 << 3, 1, 10 << 3 | 2, 1, 255]))
        assert (unchecked.unchecked, unchecked.get_unchecked_bytes()) == (chr(0xFFFD), bytes([255]))
        width = Shown.get_descriptor().fields_by_name["width"]
        options_of(width)
        from cases.editions.editions import unit
        assert options_of(width).get_extension(unit) == "mm"
    """,
    "enum_member_names": """
        from cases.enum_member_names.enum_member_names import *
        assert Keywords.value_of("None") is Keywords.None_
        assert [m.name for m in EnumOwned.values()] == ["name_", "value_", "mro_", "UNRECOGNIZED"]
        assert HasUnrecognized.value_of("UNRECOGNIZED") is HasUnrecognized.UNRECOGNIZED_
        assert Underscored.value_of("_sunder_") is Underscored.x_sunder_
        assert Cases(kind_not_set="").get_kind_case() is not Cases.KindCase.KIND_NOT_SET
    """,
    "enum_numbers": """
        from cases.enum_numbers.enum_numbers import Aliased, NoZero, Signed, closed_proto
        assert Signed.for_number(-1) is Signed.SIGNED_MINUS_ONE is not Signed.UNRECOGNIZED
        assert Aliased.ALIASED_ENABLED.name == "ALIASED_ON"
        assert closed_proto.Uses().get_first() is NoZero.SEVEN
    """,
    "extensions_and_groups": """
        from cases.extensions_and_groups.extensions_groups import *
        builder = Base.new_builder().set_size(1).set_extension(size, "two")
        builder.set_extension(Scope.size, Scope(flag=True)).set_extension(from_, "here")
        builder.set_extension(extra, Extra(n=3)).add_extension(children, Base(size=4))
        builder.get_header_builder().add_line_item(Base.Header.LineItem(n=5))
        base = Base.parse_from(bytes(builder.build()))
        assert (base.size, base.get_extension(size), base.get_extension(extra).n) == (1, "two", 3)
        assert base.get_extension(colour) is Colour.BLUE and base.header.lineitem[0].n == 5
        assert base == Base.from_json(base.to_json()) == Base.from_text(base.to_text())
    """,
    "generated_type_clashes": """
        from cases.generated_type_clashes import generated_type_clashes as folder
        from cases.generated_type_clashes.generated_type_clashes import *
        assert FooOrBuilder(b="x").b == "x" and isinstance(Foo(), FooOrBuilder_)
        assert Job(runs_on=Job.Builder_(host="h")).to_builder().runs_on.host == "h"
        assert Shape(boxed=Shape.KindCase()).get_kind_case() is Shape.KindCase_.BOXED
        assert not hasattr(folder, "JobOrBuilder")
    """,
    "keyword_fields": """
        from cases.keyword_fields.keyword_fields import Every, Shapes
        every = Every(from_="a", None_="b", match="c")
        assert (every.from_, every.get_from(), every.None_, every.match) == ("a", "a", "b", "c")
        assert repr(every) == "Every(None_='b', from_='a', match='c')"
        assert Shapes(if_=True).or_ == ("if", True)
    """,
    "paths": """
        from cases.keyword_paths.keyword_paths.in_.class_.import_proto import Inside
        from cases.keyword_paths.lambda_ import Top
        from cases.odd_paths.odd__paths._3rd._2fa_proto import Digit
        from cases.odd_paths.odd__paths.my___space_folder import Space
        from cases.module_path_collisions.path_collisions import a__b_proto, a_b_proto, foo_proto_
        assert Top(inside=Inside(n=1)).inside.n == 1
        assert Space.get_descriptor().file.name == "odd-paths/my folder/my file.proto"
        assert a__b_proto.Dash and a_b_proto.Underscore and foo_proto_.FromFolder
    """,
    "keyword_types": """
        from cases.keyword_types.keyword_types import None_, None__, User, class_
        assert User(nothing=None__(n=1), escaped=None_(s="a")).nothing.n == 1
        assert class_.def_.if_.IF_UNSPECIFIED.value == 0
    """,
    "proto2_defaults": """
        import pytest
        from orbuilder.runtime import UninitializedMessageError
        from cases.proto2_defaults.proto2_defaults import Node, Scalars
        s = Scalars()
        found = s.get_neg_inf(), s.get_not_a_number(), s.get_neg_zero(), s.get_highest()
        assert repr(found) == "(-inf, nan, -0.0, 18446744073709551615)"
        assert s.get_with_nul() == "a" + chr(0) + "b" and s.get_octal() == 0o755
        builder = Node.new_builder().set_id("a")
        builder.add_children_builder().set_weight(1)
        with pytest.raises(UninitializedMessageError) as raised:
            builder.build()
        assert set(raised.value.missing_fields) == {"weight", "children[0].id"}
    """,
    "runtime_member_clashes": """
        from cases.runtime_member_clashes.runtime_clashes import Accessors, Members, Properties
        assert Properties(build_="b").to_builder().build().build_ == "b"
        message = Accessors(field="f")
        assert message.field == message.get_field_() == message.get_field("field") == "f"
        members = Members(DESCRIPTOR="d", Clear="c", _pb="p")
        assert members.to_dict() == {"Clear": "c", "DESCRIPTOR": "d", "Pb": "p"}
    """,
    "source_encoding": """
        from cases.source_encoding.source_encoding import Crlf, Latin, Orders, Tabs
        assert Crlf.__doc__.split() == ["First", "line.", "Second", "line."]
        assert chr(13) not in Crlf.__doc__ and chr(9) not in Tabs.__doc__
        assert chr(0xFFFD) in Latin.__doc__ and chr(0x1F4E6) in Orders.__doc__
        assert Orders().get_title() == chr(0x8BA2) + chr(0x5355)
    """,
    "underscore_names": """
        from cases.underscore_names.underscore_names import Dunder, Together
        message = Together(x=1, _x=2, x__x=3, x_=4, class_="b", class__="a")
        assert message.to_dict() == {"x": 1, "x2": 2, "x3": 3, "x4": 4, "class": "a", "class2": "b"}
        assert Dunder(x__eq__="a") == Dunder(x__eq__="a") and Dunder().__class__ is Dunder
    """,
}


@pytest.mark.parametrize("name", RESULTS)
def test_result(cases, name):
    assert run(cases[0].parent, RESULTS[name] + "    print('checked')") == "checked"


def test_a_clash_is_warned_of_at_its_field(tmp_path, capsys):
    generate(shared_path("cases", "valid", "accessor-clashes"), tmp_path / "out")
    warnings = capsys.readouterr().err
    assert "foo and foo_count both need get_foo_count()" in warnings
    assert "foo_count are named with its field number, as in get_foo_count_2()" in warnings
    assert "suffixes.proto:" in warnings
    assert "bystander" not in warnings


def test_output_is_the_same_under_any_locale_and_hash_seed(cases, tmp_path):
    package, roots = cases
    for name in ("source_encoding", "accessor_clashes", "underscore_names"):
        command = [sys.executable, "-m", "orbuilder", "generate", roots[name], "--grpc", "--check"]
        env = ascii_locale() | {"PYTHONHASHSEED": "7"}
        done = subprocess.run([*command, "--out", package / name], cwd=tmp_path, env=env)
        assert done.returncode == 0


@pytest.mark.parametrize(
    ("case", "place"),
    {
        "duplicate-field-number": "twice.proto:8:",
        "duplicate-json-name": "reading.proto:8:",
        "duplicate-symbol": ".proto:6:",
        "import-cycle": ".proto:6:",
        "json-name-is-field-name": "label.proto:8:",
        "missing-import": "user.proto:6:",
        "subnormal-default": "tiny.proto:7:",
        "syntax-error": "broken.proto:8:",
        "too-many-required": "form.proto:",
    }.items(),
)
def test_a_refused_schema_is_located_and_writes_nothing(case, place, tmp_path, capsys):
    out = tmp_path / "out"
    assert main(["generate", str(shared_path("cases", "refused", case)), "--out", str(out)]) == 1
    assert place in capsys.readouterr().err
    assert not out.exists()


def test_one_file_in_two_packages_can_share_a_process(tmp_path):
    """Some of its defaults print back differently, so that adding it twice would fail."""
    for package in ("one", "two"):
        generate(shared_path("cases", "valid", "proto2-defaults"), tmp_path / package)
    code = """
        from one.proto2_defaults import Scalars
        from two.proto2_defaults import Scalars as Other
        print(Scalars(octal=1) == Other(octal=1), Scalars is Other)
        assert Other.parse_from(bytes(Scalars(octal=1))) == Other(octal=1)
    """
    assert run(tmp_path, code) == "False False"
