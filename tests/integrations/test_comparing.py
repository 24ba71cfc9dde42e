"""`assert_equal`, and pytest's report of a failed `==`."""

import itertools
import math
import random
import subprocess
import sys

import pytest

from generated.gallery import Tree
from generated.shop import Address, Card, Customer, Order, Status
from orbuilder import _test_hooks
from orbuilder.runtime import wkt
from orbuilder.testing import _differences, assert_equal
from tests.support.random_messages import fill
from tests.support.shared import ROOT

Item = Order.Item


def lines(actual, expected, **options):
    try:
        assert_equal(actual, expected, **options)
    except AssertionError as error:
        return [line.strip() for line in str(error).splitlines()[1:]]
    return []


def living_in(city):
    return Order(customer=Customer(address=Address(city=city)))


@pytest.mark.parametrize(
    ("actual", "expected", "line"),
    [
        (living_in("Oslo"), living_in("Bergen"), "customer.address.city: 'Oslo' != 'Bergen'"),
        (Order(), Order(status=Status.OPEN), "status: STATUS_UNSPECIFIED != OPEN"),
        (Order(discount_percent=0), Order(), "discount_percent: 0 != (absent)"),
        (Order(), Order(card=Card(last_four="42")), 'card: (absent) != {last_four: "42"}'),
        (Order(tags=["a"]), Order(tags=["a", "b"]), "tags[1]: (absent) != 'b'"),
        (Order(items=[Item(sku="a")]), Order(items=[Item()]), "items[0].sku: 'a' != ''"),
        (Order(labels={"k": "a"}), Order(labels={"k": ""}), """labels["k"]: 'a' != ''"""),
        (Order.parse_from(b"\xf8\x07\x01"), Order(), "<unknown fields>: 127 (1 byte) != (absent)"),
        (
            Order(details=wkt.Any.pack(Card(last_four="1"))),
            Order(details=wkt.Any.pack(Card(last_four="2"))),
            "details.last_four: '1' != '2'",
        ),
        (Order(), Card(), "the type: actual: expected Card, got Order"),
    ],
)
def test_what_a_difference_looks_like(actual, expected, line):
    assert lines(actual, expected) == [line]
    assert lines(actual, actual.to_builder()) == []


def test_it_agrees_with_protobufs_equality(all_kinds):
    rng = random.Random(2)
    for field in all_kinds.get_descriptor().fields:
        a, b = (fill(all_kinds._orb_raw_class(), rng, only=[field.name]) for _ in range(2))
        for other in (f.name for f in type(a).DESCRIPTOR.fields if f.is_required and f != field):
            a.ClearField(other), b.ClearField(other)
        found = lines(all_kinds._orb_wrap(a), all_kinds._orb_wrap(b))
        assert bool(found) == (a != b)
        assert all(line.startswith(field.name) for line in found)


def test_ignoring():
    actual = living_in("Oslo").to_builder().set_id("1").put_labels("a", "1").put_labels("b", "1")
    mask = Order.mask_of("id", "customer.address", "labels.a")
    assert lines(actual, living_in("Bergen"), ignoring=mask) == ["""labels["b"]: '1' != (absent)"""]
    assert lines(actual, Order(), ignoring=["*"]) == []


def test_unordered():
    actual, mask = Order(tags=list("aab"), items=[Item(sku="a"), Item()]), ["tags", "items"]
    assert (
        lines(actual, Order(tags=list("baa"), items=[Item(), Item(sku="a")]), unordered=mask) == []
    )
    assert lines(actual, Order(tags=list("bba"), items=actual.items), unordered=mask) == [
        "tags[1]: 'a' != (absent)",
        "tags[1]: (absent) != 'b'",
    ]


def test_tolerance(extras):
    def near(a, b, **options):
        return not lines(extras.Readings(values=a), extras.Readings(values=b), **options)

    assert near([1, math.nan], [1, math.nan]) and not near([0.0], [-0.0])
    assert near([1, 0.0], [1.001, -0.0], rel_tol=0.01) and not near([1], [1.1], rel_tol=0.01)
    # The two that are equal must part for all to have a partner.
    assert near([100, 109], [109, 118], rel_tol=0.1, unordered=["values"])
    assert not near([100, 100], [109, 118], rel_tol=0.1, unordered=["values"])
    assert lines(extras.Readings(rough=0.1), extras.Readings(rough=0.2)) == ["rough: 0.1 != 0.2"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"ignoring": ["custmer"]}, "did you mean 'customer'"),
        ({"ignoring": "id"}, "put it in a list"),
        ({"unordered": ["labels"]}, "'labels' is not a list"),
        ({"rel_tol": -1}, "rel_tol must be 0 or more"),
    ],
)
def test_bad_options_are_refused_even_for_equal_messages(options, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        assert_equal(Order(), Order(), **options)


def test_well_known_type_read_from_any_kind_of_package(extras):
    [read] = extras.Known.from_text("times { seconds: 1 }").times
    timestamp = type(read)
    assert lines(read, timestamp(seconds=1)) == lines(timestamp(seconds=1), read) == []
    assert lines(read, timestamp(seconds=2), ignoring=["nanos"]) == ["seconds: 1 != 2"]
    report = _test_hooks.pytest_assertrepr_compare("==", timestamp(seconds=2), read)
    assert report == ["Timestamp messages differ:", "seconds: 2 != 1"]


def test_extensions(extras):
    actual = extras.Crew.from_text('[integrations.captain] { full_name: "a" }')
    assert lines(actual, extras.Crew()) == ['[integrations.captain]: {full_name: "a"} != (absent)']


def test_secrets_are_compared_and_not_shown(extras):
    secrets = 'password: "hunter2" pins: 4321 tokens { key: "hunter2" value: "hunter2" }'
    packed = "extra { [type.googleapis.com/integrations.Login] { %s } }"
    actual = extras.Login.from_text(f"{secrets} {packed % secrets} others {{ {secrets} }}")
    for expected in (extras.Login(), extras.Login.from_text(f"{packed % ''} others {{}}")):
        found = lines(actual, expected)
        assert "password: [REDACTED] != [REDACTED]" in found and len(found) >= 5
        assert "hunter2" not in str(found) and "4321" not in str(found)
    assert lines(actual, actual.to_builder().set_field("tries", 1)) == ["tries: (absent) != 1"]


def test_large_and_deep_messages_give_a_short_report(extras):
    found = lines(Order(tags=["a"] * 1000), Order(tags=["b"] * 1000))
    assert len(found) == 51 and found[-1] == "and more"
    [line] = lines(Order(id="x" * 9000 + "1" + "y" * 9000), Order(id="x" * 9000 + "2"))
    assert len(line) < 500 and "x1y" in line and "x2'" in line
    pair = [extras.Login(user="a"), extras.Login(user="b")]
    for _ in range(95):
        pair = [extras.Login(others=[each]) for each in pair]
    assert lines(*pair) == ["others[0]." * 95 + "user: 'a' != 'b'"]
    assert len(lines(pair[0], extras.Login())) == 1


FAILING = """
from generated.shop import Address, Customer, Order

def test_city():
    assert Customer(address=Address(city="Oslo")) == Customer(address=Address(city="Bergen"))

def test_bad_text():
    Order.from_text('id: "a"' + "hunter2"[::-1] + '"')
"""


def run_pytest(folder, source):
    (folder / "test_it.py").write_text(source)
    command = [sys.executable, "-m", "pytest", "-W", "error", "-o", f"pythonpath='{ROOT}'"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_pytest_lists_the_paths_with_no_set_up(tmp_path):
    report = run_pytest(tmp_path, FAILING).stdout
    assert "address.city: 'Oslo' != 'Bergen'" in report
    assert "FieldDecodeError" in report and "2retnuh" not in report


def test_plugins_load_nothing_until_they_meet_a_message(tmp_path):
    source = """
import sys, hypothesis, pytest

def test_modules():
    with pytest.raises(AssertionError):
        assert [1] == [2]
    hypothesis.find(hypothesis.strategies.from_type(int), bool)
    loaded = {name for name in sys.modules if name.startswith(("orbuilder", "google.protobuf"))}
    assert loaded == {"orbuilder", "orbuilder._test_hooks"}
"""
    done = run_pytest(tmp_path, source)
    assert done.returncode == 0, done.stdout


def test_plugin_leaves_alone_what_it_cannot_explain():
    class Impostor:
        pass

    Impostor._orb_message_class = Impostor
    for pair in (
        (Order(), 1),
        (Order(), Card()),
        (Order(), Order().to_builder()),
        [Impostor()] * 2,
    ):
        assert _test_hooks.pytest_assertrepr_compare("==", *pair) is None
    assert _test_hooks.pytest_assertrepr_compare("!=", Order(), Order(id="a")) is None


def test_paths_go_through_lists():
    left = Tree(branches=[Tree(small=1, rings=[1, 2]), Tree(small=2, rings=[3, 4])])
    right = Tree(branches=[Tree(small=8, rings=[4, 3]), Tree(small=9, rings=[2, 1])])
    assert_equal(left, right, ignoring=["branches.small"], unordered=["branches", "branches.rings"])
    assert_equal(left, right, ignoring=["branches.small", "branches.rings"])
    for unordered in (["branches"], ["branches.rings"]):
        with pytest.raises(AssertionError, match=r"branches\[0\]"):
            assert_equal(left, right, ignoring=["branches.small"], unordered=unordered)


def test_what_the_schema_does_not_know_is_never_shown(extras):
    def unknown(text):
        return extras.Login.parse_from(b"\xfa\x07\x07" + text.encode())

    def packed(url, text):
        return extras.Login.from_text(rf'extra {{ type_url: "{url}" value: "\x12\x07{text}" }}')

    def packed_unknown(text):
        value = rf"\xfa\x07\x07{text}"
        return extras.Login.from_text(
            f'extra {{ type_url: "a/integrations.Login" value: "{value}" }}'
        )

    assert lines(unknown("hunter2"), unknown("hunter3")) == [
        "<unknown fields>: 127 (7 bytes) != 127 (7 bytes), in their contents"
    ]
    samples = [
        make(text)
        for text in ("hunter2", "hunter3")
        for make in (
            unknown,
            packed_unknown,
            lambda text: extras.Login(others=[unknown(text)]),
            lambda text: packed("a/integrations.Login", text),
            lambda text: packed("a/newer.Login", text),
            lambda text: packed("a/integrations.Member", text + "broken"),
        )
    ]
    for actual, expected in itertools.permutations([*samples, extras.Login()], 2):
        report = _test_hooks.pytest_assertrepr_compare("==", actual, expected)
        assert report and "hunter" not in str(report)
        for options in ({"ignoring": ["extra.type_url"]}, {"unordered": ["others"]}):
            assert "hunter" not in str(lines(actual, expected, **options))


SIZE = 300


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (lambda n, side: Tree(small=side, rings=[n]), {"ignoring": ["branches.small"]}),
        (lambda n, side: Tree(small=side), {"ignoring": ["branches.small"]}),
        (lambda n, side: Tree(rings=[-1, n][::side]), {"unordered": ["branches.rings"]}),
        (lambda n, side: Tree(exact=(n + 1) * (1 + side * 1e-9)), {"rel_tol": 1e-6}),
        (lambda n, side: Tree(exact=1 + side * n * 1e-12), {"rel_tol": 1e-6}),
    ],
)
def test_unordered_items_are_not_compared_each_with_each(monkeypatch, make, options):
    left = [make(n, 1) for n in range(SIZE)]
    right = random.Random(1).sample([make(n, -1) for n in range(SIZE)], SIZE)
    options = options | {"unordered": ["branches", *options.get("unordered", ())]}
    compared, compare = [], _differences._Comparison.lines
    monkeypatch.setattr(
        _differences._Comparison, "lines", lambda *given: compared.append(1) or compare(*given)
    )
    assert lines(Tree(branches=left), Tree(branches=right), **options) == []
    right[0] = Tree(branches=[Tree()])
    assert len(lines(Tree(branches=left), Tree(branches=right), **options)) == 2
    assert len(compared) < 3 * SIZE


def test_unordered_lists_are_equal_when_some_order_of_them_is():
    rng, verdicts = random.Random(4), set()
    heights = [0.0, -0.0, math.nan, 100, 109, 118]
    for _ in range(400):
        options = {
            "rel_tol": rng.choice([0, 0.1, 1.5]),
            "ignoring": rng.choice([[], ["branches.small"]]),
        }
        some = rng.sample(heights, 3)
        left, right = (
            [Tree(small=int(rng.random() < 0.2), exact=rng.choice(some)) for _ in range(3)]
            for _ in range(2)
        )
        orders = (Tree(branches=order) for order in itertools.permutations(right))
        expected = any(not lines(Tree(branches=left), order, **options) for order in orders)
        found = lines(Tree(branches=left), Tree(branches=right), unordered=["branches"], **options)
        assert (not found) == expected, (left, right, options)
        verdicts.add(expected)
    assert verdicts == {True, False}
