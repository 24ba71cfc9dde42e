"""Short seeded runs, each in a process of its own, so that a crash is a failure."""

from pathlib import Path

import pytest

from tests.support.packages import generate, run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzing")
    generate(Path(__file__).with_name("schemas"), folder / "fuzzed")
    return folder


def output(folder, module, *arguments):
    code = f"""
        import runpy, sys
        sys.argv[1:] = {list(arguments)!r}
        runpy.run_module("tests.fuzzing.{module}", run_name="__main__")
    """
    return run(folder, code)


def test_only_documented_errors_come_out(folder):
    accepted = int(output(folder, "target", "seeded", "600"))
    assert 100 < accepted < 500


def test_the_properties_of_json_and_python_values_hold(folder):
    assert len(output(folder, "properties", "200").splitlines()) == 6


def test_a_null_value_is_not_an_unset_field(folder):
    code = """
        from fuzzed import New
        from orbuilder.runtime import from_python, to_python
        for new in (New(), New.from_json('{"value": null}')):
            data = to_python(new)
            print(getattr(data["value"], "name", None), from_python(New, data) == new)
    """
    assert run(folder, code).splitlines() == ["None True", "NULL_VALUE True"]


def test_a_message_set_keeps_a_record_that_is_no_item(folder):
    code = """
        import pickle
        from fuzzed import Old
        stray = bytes([1 << 3, 7])
        old = Old.parse_from(bytes([12 << 3 | 2, 2]) + stray + bytes([15 << 3, 1]))
        print(bytes(old.bag.get_unknown_fields()) == stray)
        print(bytes(pickle.loads(pickle.dumps(old))) == bytes(old))
    """
    assert run(folder, code).splitlines() == ["True", "True"]
