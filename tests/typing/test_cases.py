"""What type checkers find in code that uses generated classes. checkers.py has the format."""

import asyncio
import inspect
import re
import shutil
from importlib import import_module

import pytest

from tests.rpc.peers import importable
from tests.support.shared import ROOT, unavailable
from tests.typing import checkers

MISTAKES = checkers.functions("mistake_")
TWINS = checkers.functions("twin_")
EXPECTED = checkers.expected_errors()
ONLY_AT_RUN_TIME = "mistake_29_two_members_of_one_oneof"

every_mistake = pytest.mark.parametrize("mistake", MISTAKES, ids=str)
every_twin = pytest.mark.parametrize("twin", TWINS, ids=str)
both_namings = pytest.mark.parametrize("module", ["cases_thirty", "cases_thirty_java"])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typing")
    checkers.lay_out(folder)
    return folder


@pytest.fixture(scope="module")
def mypy(project):
    return checkers.mypy_errors(project)


@pytest.fixture(scope="module")
def pyright(project):
    if not shutil.which("node"):
        unavailable("pyright needs node")
    return checkers.pyright_errors(project)


@pytest.fixture(scope="module")
def ty(project):
    return checkers.ty_errors(project)


@pytest.fixture(scope="module")
def pyrefly(project):
    return checkers.pyrefly_errors(project)


@pytest.fixture(scope="module")
def load(project):
    import_module("generated")  # the checkout's own, which other tests hold on to
    with importable(project, keep={"generated"}):
        yield lambda module, name: getattr(import_module(module), name)


def outside_cases(errors):
    return set(errors).difference(*(function.among(errors) for function in MISTAKES + TWINS))


def missed(errors, module):
    """The numbers of the mistakes that are not flagged, or whose twin is."""
    pairs = [pair for pair in zip(MISTAKES, TWINS, strict=True) if pair[0].module == module]
    return [
        number
        for number, (mistake, twin) in enumerate(pairs, 1)
        if not mistake.among(errors) or twin.among(errors)
    ]


def test_every_mistake_is_followed_by_its_twin():
    assert [str(twin) for twin in TWINS] == [
        str(m).replace(".mistake_", ".twin_") for m in MISTAKES
    ]


def test_the_thirty_are_all_there():
    numbers = [int(m.name.split("_")[1]) for m in MISTAKES if m.module == "cases_thirty"]
    assert numbers == list(range(1, 31))


@every_mistake
def test_mypy_says_exactly_what_is_expected(mypy, mistake):
    assert mistake.among(mypy) == mistake.among(EXPECTED)
    assert mistake.among(EXPECTED) or mistake.name == ONLY_AT_RUN_TIME


@pytest.mark.parametrize(
    "mistake", [m for m in MISTAKES if re.search("editing|whole", m.module)], ids=str
)
def test_pyright_rejects_a_wrong_edit(pyright, mistake):
    assert mistake.among(pyright)


@every_twin
def test_mypy_accepts(mypy, twin):
    assert twin.among(mypy) == []


@every_twin
def test_pyright_accepts(pyright, twin):
    assert twin.among(pyright) == []


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_nothing_else_is_flagged(request, checker):
    assert outside_cases(request.getfixturevalue(checker)) == set()


@pytest.mark.parametrize("checker", ["ty", "pyrefly"])
def test_generated_code_is_clean_under_other_checkers(request, checker):
    errors = request.getfixturevalue(checker)
    assert errors
    assert [error for error in errors if not error.module.startswith("cases_")] == []


@every_twin
def test_twin_runs(load, twin):
    """Each twin holds its own assertions."""
    result = load(twin.module, twin.name)()
    assert (asyncio.run(result) if inspect.iscoroutine(result) else result) is None


@both_namings
def test_two_members_of_one_oneof_fail_at_run_time(load, module):
    with pytest.raises(ValueError, match="payment") as raised:
        load(module, ONLY_AT_RUN_TIME)()
    assert "voucher" in str(raised.value)
    assert "points" in str(raised.value)


@both_namings
@pytest.mark.parametrize("checker", ["mypy", "pyright", "ty", "pyrefly"])
def test_the_manual_has_the_score(request, checker, module):
    page = (ROOT / "docs" / "type-checking.md").read_text(encoding="utf-8")
    [(caught, numbers)] = re.findall(rf"^\| {checker} [\d.]+ \|.*\| (\d+) \| (.*) \|$", page, re.M)
    found = missed(request.getfixturevalue(checker), module)
    assert (int(caught), numbers) == (30 - len(found), ", ".join(map(str, found)))
