"""`messages(Foo)`: valid by protobuf's own judgement, varied, and small once shrunk."""

import dataclasses

import pytest
from google.protobuf import json_format
from hypothesis import HealthCheck, Phase, find, given, settings
from hypothesis import strategies as st

from generated.shop import Address, Customer, Order
from orbuilder.testing import messages
from tests.support.packages import generate, run
from tests.support.shared import shared_path

SEEDED = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)


def drawn(strategy, count):
    found = []

    @settings(SEEDED, max_examples=count)
    @given(strategy)
    def collect(message):
        found.append(message)

    collect()
    return found


def assert_valid(message):
    pb2 = message.to_pb2()
    assert pb2.IsInitialized()
    text = json_format.MessageToJson(pb2)
    assert type(message).from_json(text) == message
    if "3.4028235e+38" not in text:  # the largest float, which `json_format` writes but refuses
        assert json_format.Parse(text, type(pb2)()) == pb2


def assert_valid_and_varied(cls, count):
    found = drawn(messages(cls), count)
    for message in found:
        assert type(message) is cls
        assert_valid(message)
    fields = cls.get_descriptor().fields
    seen = {field for message in found for field in message.get_all_fields()}
    assert len(seen) > 0.9 * len(fields)
    # Most examples are mutations of a few, so a short run can miss a member of a wide oneof.
    longer = settings(SEEDED, max_examples=1000, phases=[Phase.generate])
    for field in set(fields) - seen:
        find(messages(cls), lambda message, field=field: message.has_field(field), settings=longer)
    assert len(set(found)) > 0.7 * count


@pytest.mark.slow
def test_every_kind_of_field(all_kinds):
    assert_valid_and_varied(all_kinds, 100)


def test_well_known_types_and_required_fields(extras):
    assert_valid_and_varied(extras.Known, 100)
    assert_valid_and_varied(extras.Crew, 50)


def test_required_fields_in_a_cycle(extras):
    with pytest.raises(ValueError, match=r"no integrations\.Endless is valid"):
        messages(extras.Endless)
    assert all(message.endless is None for message in drawn(messages(extras.Avoidable), 20))


def smallest(cls, condition):
    quick = settings(SEEDED, max_examples=2000, phases=[Phase.generate, Phase.shrink])
    return find(messages(cls), condition, settings=quick)


def test_shrinking():
    assert smallest(Order, lambda order: order.total_cents > 99) == Order(total_cents=100)
    assert smallest(Order, lambda order: len(order.items) > 3) == Order(items=[Order.Item()] * 4)
    assert smallest(Order, lambda o: o.get_customer().get_address().city) == Order(
        customer=Customer(address=Address(city="0"))
    )


@pytest.mark.parametrize("extras", ["plain"], indirect=True)
def test_shrinking_of_a_recursive_type(extras):
    def has_grandchild(login):
        return any(inner.tries for other in login.others for inner in other.others)

    expected = extras.Login.from_text("others { others { tries: 1 } }")
    assert smallest(extras.Login, has_grandchild) == expected


@dataclasses.dataclass
class Parcel:
    order: Order


def test_from_type(extras):
    assert len({parcel.order for parcel in drawn(st.from_type(Parcel), 30)}) > 15
    assert len(set(drawn(st.from_type(extras.Crew), 30))) > 15


def test_a_strategy_that_the_user_registers_wins(tmp_path):
    code = """
        from generated.shop import Card
        from hypothesis import find, strategies as st
        st.register_type_strategy(Card, st.just(Card(last_four="4242")))
        print(find(st.from_type(Card), lambda card: True).last_four)
    """
    assert run(tmp_path, code) == "4242"


@pytest.mark.slow
@pytest.mark.parametrize(("corpus", "least"), [("kinds", 13), ("tensorflow", 283)])
def test_every_type_of_real_schemas(tmp_path, corpus, least):
    generate(shared_path("protos", corpus), tmp_path / "real")
    code = """
        from pathlib import Path
        from orbuilder.runtime import Message
        from orbuilder.testing import messages
        from tests.integrations.test_strategies import assert_valid, drawn
        from tests.support.packages import import_all

        import_all(Path("real"))
        classes = [cls for cls in Message.__subclasses__() if cls.__module__.startswith("real.")]
        for cls in classes:
            found = drawn(messages(cls), 10)
            for message in found:
                assert_valid(message)
            assert len(set(found)) > 1 or not cls.get_descriptor().fields, cls
        print(len(classes))
    """
    assert int(run(tmp_path, code)) >= least
