"""Enums, open and closed, and the case enums of oneofs."""

import enum
import pickle
from copy import deepcopy

import pytest

from generated.gallery import Grade, Parcel, Season, Tree, wrapping
from generated.ml import AutoShardPolicy, AutotuneOptions
from generated.shop import Status
from orbuilder.runtime import Enum, OneofCase, wkt
from tests.support.samples import record


def test_a_member_is_not_a_number():
    assert issubclass(Season, Enum) and issubclass(Enum, enum.Enum)
    assert not isinstance(Season.SPRING, int)
    assert Season.SPRING not in (1, Grade.POOR)
    assert repr(Season.SPRING) == "Season.SPRING"


def test_numbers():
    assert (Season.MONSOON.get_number(), Season.MONSOON_VALUE, Season.FALL_VALUE) == (-1, -1, 3)
    assert type(Season.SPRING_VALUE) is int
    assert AutoShardPolicy.OFF is not AutoShardPolicy.UNRECOGNIZED


def test_values():
    assert Season.FALL is Season.AUTUMN
    names = [member.name for member in Season.values()]
    assert names == ["WINTER", "SPRING", "AUTUMN", "MONSOON", "UNRECOGNIZED"]
    assert list(Grade.values()) == [Grade.GOOD, Grade.POOR]


def test_for_number():
    assert [Season.for_number(n) for n in (-1, 0, 3)] == [
        Season.MONSOON,
        Season.WINTER,
        Season.FALL,
    ]
    for number in (2, -2, 2**31, 2**70):
        assert Season.for_number(number) is None


def test_value_of():
    values = Season.get_descriptor().values_by_name
    for key in ("AUTUMN", "FALL", 3, values["AUTUMN"], values["FALL"]):
        assert Season.value_of(key) is Season.AUTUMN
    foreign = Grade.POOR.get_value_descriptor()
    for key in ("autumn", "", "AUTUMN_VALUE", "values", 2, 2**31, foreign):
        with pytest.raises(ValueError, match="Season"):
            Season.value_of(key)
    with pytest.raises(TypeError):
        Season.value_of(None)


def test_the_value_map():
    members = Season.internal_get_value_map()
    assert members == {0: Season.WINTER, 1: Season.SPRING, 3: Season.AUTUMN, -1: Season.MONSOON}
    with pytest.raises(KeyError):
        members[2]
    with pytest.raises(TypeError):
        members[2] = Season.SPRING


def test_descriptors():
    descriptor = Season.get_descriptor()
    assert descriptor.full_name == "examples.gallery.Season"
    assert Season.FALL.get_descriptor_for_type() is descriptor
    assert Season.FALL.get_value_descriptor() is descriptor.values_by_name["AUTUMN"]


@pytest.mark.parametrize("method", ["get_number", "get_value_descriptor"])
def test_unrecognized_has_no_number(method):
    with pytest.raises(ValueError, match="UNRECOGNIZED"):
        getattr(Season.UNRECOGNIZED, method)()


def test_an_unrecognized_number_survives(view):
    tree = view(Tree.parse_from(record(10, 77) + record(29, -5)))
    assert tree.season is tree.get_season() is tree.get_field("season") is Season.UNRECOGNIZED
    assert tree.crown == ("bloom", Season.UNRECOGNIZED)
    edited = Tree.new_builder().merge_from(tree).set_small(1).build()
    for copy in (
        Tree.parse_from(edited.to_bytes()),
        Tree.from_json(edited.to_json()),
        Tree.from_text(edited.to_text()),
    ):
        assert (copy.get_season_value(), copy.get_bloom_value()) == (77, -5)


def test_a_closed_enum_has_no_forms_for_unknown_numbers():
    assert not hasattr(Grade, "UNRECOGNIZED")
    assert not [name for name in dir(Parcel.Builder) if "_value" in name]


def test_a_closed_enum_defaults_to_its_first_value(view):
    parcel = view(Parcel(id="p"))
    assert (parcel.grade, parcel.get_grade()) == (None, Grade.GOOD)
    assert parcel.get_extension(wrapping) is Grade.GOOD


def test_a_closed_enums_unknown_number_is_an_unknown_field(view):
    unknown = record(4, 9) + record(9, 8) + record(104, 7)
    parcel = view(Parcel.parse_from(record(1, b"p") + record(9, 1) + unknown))
    assert not parcel.has_grade() and not parcel.has_extension(wrapping)
    assert parcel.checks == [Grade.POOR]
    assert bytes(parcel.get_unknown_fields()) == unknown


def test_a_case_enum():
    cases = Tree.CrownCase
    assert issubclass(cases, OneofCase)
    assert [(case.name, case.get_number()) for case in cases.values()] == [
        ("WIDTH", 25),
        ("SHAPE", 26),
        ("TOP", 27),
        ("LAST_LEAF", 28),
        ("BLOOM", 29),
        ("CROWN_NOT_SET", 0),
    ]
    assert cases.for_number(27) is cases.value_of("TOP") is cases.value_of(27) is cases.TOP
    assert (cases.for_number(0), cases.for_number(1)) == (cases.CROWN_NOT_SET, None)
    with pytest.raises(ValueError, match="top"):
        cases.value_of("top")


def test_the_cases_of_two_oneofs_differ():
    options = AutotuneOptions()
    assert options.get_optional_cpu_budget_case() != options.get_optional_ram_budget_case()


def test_only_the_member_numbered_zero_is_false():
    assert not Tree().season and Tree(season=Season.MONSOON).season
    assert [member for member in Season.values() if not member] == [Season.WINTER]
    assert all(Grade) and Season.UNRECOGNIZED
    assert not Tree().get_crown_case() and Tree(width=0).get_crown_case() is Tree.CrownCase.WIDTH
    assert not wkt.Syntax.SYNTAX_PROTO2 and not wkt.Value().getKindCase()
    assert repr(Tree(bloom=Season.WINTER)) == "Tree(bloom=Season.WINTER)"


def test_loops_leave_out_unrecognized():
    declared = Season.values()[:-1]
    assert Season.values()[-1] is Season.UNRECOGNIZED and Season.UNRECOGNIZED in Season
    assert (list(Season), len(Season)) == (declared, len(declared))
    assert list(reversed(Season)) == declared[::-1]
    assert [member.value for member in Season] == [member.get_number() for member in declared]


def test_unrecognized_has_no_value():
    with pytest.raises(ValueError, match="UNRECOGNIZED has no number"):
        _ = Season.UNRECOGNIZED.value
    assert pickle.loads(pickle.dumps(Season.UNRECOGNIZED)) is Season.UNRECOGNIZED
    assert deepcopy(Season.UNRECOGNIZED) is Season.UNRECOGNIZED


def test_a_short_name_is_the_same_member_under_the_schemas_name():
    assert Status.UNSPECIFIED is Status.STATUS_UNSPECIFIED
    assert wkt.Syntax.PROTO3.name == "SYNTAX_PROTO3"
    assert wkt.Api(syntax=wkt.Syntax.PROTO3).to_dict() == {"syntax": "SYNTAX_PROTO3"}
    assert "PROTO3" not in wkt.Syntax.__members__
