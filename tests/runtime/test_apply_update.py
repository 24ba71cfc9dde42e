"""`apply_update`, against the rules of AIP-134 and AIP-203."""

from datetime import UTC, datetime

import pytest

from generated.gallery import Parcel, Tree
from orbuilder.runtime import UninitializedMessageError, apply_update
from orbuilder.runtime.wkt import BoolValue, FieldMask, Timestamp

CREATED = datetime(2020, 1, 1, tzinfo=UTC)


def update(current, patch, *paths):
    return apply_update(current, patch, FieldMask(paths=paths))


@pytest.fixture
def wallet(bank):
    main = bank.Card(name="c/1", label="old", uses=3, limit=9)
    return bank.Wallet(name="w/1", title="old", created=CREATED, regions=["eu"], main=main)


def test_named_fields_are_replaced_and_the_rest_stay():
    current = Tree(small=1, name="n", rings=[1], counts={"a": 1}, graft=Tree(small=1, age=1))
    patch = Tree(name="ignored", rings=[2], counts={"b": 2}, graft=Tree(small=2))
    result = update(current, patch, "small", "rings", "counts", "graft")
    assert result == patch.replace(name="n")
    assert update(current, patch, "*") == patch
    assert current.rings == [1]


@pytest.mark.parametrize("mask", [None, FieldMask()])
def test_no_mask_means_the_fields_that_are_set(bank, mask):
    cls = bank.Settings
    inner = cls(active=BoolValue(value=True), scores=[1], seen=Timestamp(nanos=1))
    current = cls(fallback=inner, labels={"a": "1"}, data={"a": 1}, scores=[5])
    changes = {"active": BoolValue(), "seen": Timestamp(seconds=2)}
    patch = cls(fallback=cls(**changes, fallback=cls()), labels={"b": "2"}, data={})
    expected = patch.replace(fallback=patch.fallback.replace(scores=[1]), scores=[5])
    assert apply_update(current, patch, mask) == expected


@pytest.mark.parametrize("paths", [(), ("*",), ("name", "title", "created.seconds", "main")])
def test_the_servers_fields_keep_their_values(bank, wallet, paths):
    current = wallet.to_builder().set_extension(bank.audits, 1).build()
    forged = bank.Card(name="c/2", label="new", uses=0, limit=9)
    patch = wallet.replace(name="w/2", title="new", created=Timestamp(), main=forged)
    patch = patch.to_builder().set_extension(bank.audits, 2).build()
    expected = current.replace(title="new", main=wallet.main.replace(label="new"))
    assert update(current, patch, *paths) == expected


def test_a_client_cannot_set_them_in_what_it_adds(bank):
    card = bank.Card(name="c/9", label="new", uses=9)

    def holding(card):
        made = bank.Wallet(main=card, cards=[card], spares={"k": card}, gift=card)
        return made.to_builder().set_extension(bank.bonus, card).build()

    for paths in ((), ("*",)):
        assert update(bank.Wallet(), holding(card), *paths) == holding(bank.Card(label="new"))


def test_a_cleared_message_stays_only_for_the_servers_values(bank, wallet):
    assert update(wallet, bank.Wallet(), "main").main == bank.Card(name="c/1", uses=3)
    assert update(bank.Wallet(main=bank.Card(label="x")), bank.Wallet(), "main") == bank.Wallet()


def test_items_keep_their_own_values_when_a_list_is_edited(bank):
    a, b, c = (bank.Card(name=n, label=n, uses=i, network=n) for i, n in enumerate("abc"))
    current = bank.Wallet(cards=[a, b, c], spares={"a": a, "b": b})

    def cards(*given):
        return update(current, bank.Wallet(cards=given), "cards").cards

    assert cards(c.replace(label="z", uses=7), a) == [c.replace(label="z"), a]  # by identifier
    assert cards(*(each.replace(name=None, uses=None) for each in (c, b))) == [c, b]  # by content
    assert cards(bank.Card(label="z", network="a")) == [a.replace(label="z")]  # by place
    assert cards(a, b, c, bank.Card(network="d", uses=1))[3] == bank.Card(network="d")
    patch = bank.Wallet(spares={"b": bank.Card(network="b")})
    assert update(current, patch, "spares").spares == {"b": b.replace(label=None)}


def test_oneofs(bank):
    cls = bank.Wallet
    closed, open_ = cls(closed_by="server"), cls(motto="hi")
    assert update(closed, open_, "motto") == update(closed, open_, "*") == closed
    assert update(open_, closed, "closed_by") == update(open_, closed) == open_
    assert update(cls(gift=bank.Card(uses=1)), open_, "motto") == open_


def test_an_immutable_field_may_be_repeated_but_not_changed(bank, wallet):
    assert update(wallet, wallet.replace(title="new"), "*").title == "new"
    assert update(wallet, bank.Wallet(regions=["us"]), "title").regions == ["eu"]
    visa, amex = bank.Card(network="visa"), bank.Card(network="amex")
    for current, patch, paths in [
        (wallet, bank.Wallet(regions=["us"]), ()),
        (wallet, bank.Wallet(), ("*",)),
        (bank.Wallet(main=visa), bank.Wallet(main=amex), ("main.network",)),
        (bank.Wallet(main=visa), bank.Wallet(), ("main",)),
        (bank.Wallet(cards=[visa]), bank.Wallet(cards=[amex]), ()),
        (bank.Wallet(spares={"k": visa}), bank.Wallet(spares={"k": amex}), ("spares.k",)),
    ]:
        with pytest.raises(ValueError, match=r"bank\.(Wallet.regions|Card.network) is immutable"):
            update(current, patch, *paths)


def test_wrong_arguments():
    with pytest.raises(ValueError, match="no field 'nmae'"):
        update(Tree(), Tree(), "nmae")
    with pytest.raises(ValueError, match="ambiguous"):
        update(Tree(counts={"aB": 1}), Tree(), "counts.a_b")
    with pytest.raises(TypeError, match="expected Tree, got Parcel"):
        apply_update(Tree(), Parcel(id="p"))
    with pytest.raises(TypeError, match="expected FieldMask"):
        apply_update(Tree(), Tree(), ["name"])
    with pytest.raises(UninitializedMessageError):
        update(Parcel(id="p"), Parcel.new_builder().build_partial(), "id")
