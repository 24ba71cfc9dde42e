"""`--extern`: fields, extensions and options work across the pools of two packages."""

import pytest

from tests.libraries.conftest import Project

SHARED = {
    "base/id.proto": """
        syntax = "proto2"; package base;
        import "google/protobuf/descriptor.proto"; import "vendor/unit.proto";
        enum Tone { LOW = 1; HIGH = 2; }
        enum Secrecy { OPEN = 0; SECRET = 1 [debug_redact = true]; }
        message Id {
          optional string text = 1; optional Tone tone = 2; optional Id parent = 3;
          optional vendor.Unit unit = 4; extensions 9 to 99;
        }
        extend google.protobuf.FieldOptions { optional Secrecy secrecy = 50000; }
    """,
    "base/more.proto": """
        syntax = "proto2"; package base; import "base/id.proto";
        extend Id { optional string origin = 20; }
    """,
    "vendor/unit.proto": "package vendor; message Unit { string name = 1; }",
}
APP = {
    "base/id.proto": SHARED["base/id.proto"],
    "vendor/unit.proto": "package vendor; message Unit { string name = 1; int32 scale = 2; }",
    "user.proto": """
        syntax = "proto2"; import "base/id.proto";
        message Badge { map<string, int32> points = 1; }
        extend base.Id { optional int32 rank = 9; repeated Badge badges = 10; }
        message User {
          optional base.Id id = 1; optional base.Tone tone = 2;
          optional string pin = 3 [(base.secrecy) = SECRET];
        }
    """,
}
OTHER = {
    **SHARED,
    "zone.proto": """
        syntax = "proto2"; import "base/id.proto";
        extend base.Id { optional int32 zone = 11; }
    """,
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("extern"))
    project.generate("common", SHARED)
    project.generate("app", APP, "--extern", "base=common")
    project.generate("other", OTHER, "--extern", "base=common")
    return project


def test_fields(project):
    project.run("""
        import pickle
        from app import User
        from app.vendor import Unit as OwnUnit
        from common.base import Id, Tone
        from common.vendor import Unit

        given = Id(text="a", unit=Unit(name="kg"))
        user = User(id=given, tone=Tone.HIGH)
        assert user.id == given and type(user.id) is Id and user.tone is Tone.HIGH
        assert hash(user.id) == hash(given) and pickle.dumps(user.id) == pickle.dumps(given)
        assert type(user.id.unit) is Unit and OwnUnit(scale=3).scale == 3
        assert user.id.replace(tone=Tone.LOW, parent=given).parent == given
        assert user.id.to_builder().set_field("tone", Tone.LOW.get_value_descriptor()).has_tone()
        assert list(user.id.get_all_fields()) == list(given.get_all_fields())
        assert User.from_json(user.to_json()) == user
    """)


def test_extensions(project):
    project.run("""
        import pickle
        from common.base import Id

        early = Id.parse_from(bytes([9 << 3, 3]))
        held = {early}
        from app import Badge, User, badges, rank
        from common.base import origin
        from other import zone

        assert early.get_extension(rank) == 3 and early.to_dict() == {"[rank]": 3}
        assert Id.new_builder().set_extension(rank, 3).build() in held

        builder = Id.new_builder()
        parent = builder.get_parent_builder()
        badge = Badge(points=dict.fromkeys("abcdef", 1))
        for each in (builder, parent):
            each.set_extension(rank, 1).set_extension(zone, 2).set_extension(origin, "o")
            each.add_extension(badges, Badge()).set_extension(badges, 0, badge)
            each.set_extension(rank, 3)
        parent.clear_extension(zone).set_text("still attached")
        given = builder.build()
        own = {"[rank]": 3, "[badges]": [badge.to_dict()], "[base.origin]": "o"}
        data = own | {"[zone]": 2, "parent": own | {"text": "still attached"}}

        for each in (given, User(id=given).id, Id.from_dict(data), Id.from_text(given.to_text())):
            assert (each, hash(each), each.to_dict()) == (given, hash(given), data)
            assert [each.get_extension(e) for e in (rank, zone, origin)] == [3, 2, "o"]
            assert each.get_extension(badges) == [badge] and not each.parent.has_extension(zone)
            assert each.get_all_fields()[zone.get_descriptor()] == 2 and "[zone]=2" in repr(each)
        assert User.from_json(User(id=given).to_json()).to_dict() == {"id": data}
        assert pickle.loads(pickle.dumps([rank, badges])) == [rank, badges]
    """)


def test_options(project):
    project.run("""
        from app import User
        from common.base import Secrecy, secrecy
        from orbuilder.runtime import options_of

        pin = User.get_descriptor().fields_by_name["pin"]
        assert options_of(pin).get_extension(secrecy) is Secrecy.SECRET
        assert repr(User(pin="1234")) == "User(pin=[REDACTED])"
    """)


def service(number):
    """Both services have a file of one name, an option of one number, and the extension 50."""
    return {
        **SHARED,
        "service.proto": f"""
            syntax = "proto2"; package s{number};
            import "base/id.proto"; import "google/protobuf/descriptor.proto";
            enum Mark {{ PLAIN = 0; MARKED = {number} [debug_redact = true]; }}
            extend google.protobuf.FieldOptions {{ optional Mark mark = 50001; }}
            message Tag {{
              optional string text = 1; optional string pin = 2 [(mark) = MARKED];
              extensions 9;
              extend base.Id {{ optional int32 same = 50; }}
            }}
            message Holder {{ optional base.Id id = 1; }}
            extend base.Id {{ optional Tag tag = 3{number}; }}
        """,
        "note.proto": f"""
            syntax = "proto2"; package s{number}; import "service.proto";
            extend Tag {{ optional string note = 9; }}
        """,
    }


@pytest.fixture(scope="module")
def services(project):
    for number in (1, 2):
        project.generate(f"s{number}", service(number), "--extern", "base=common")
    return project


@pytest.mark.parametrize("order", ["s1, s2", "s2, s1"])
def test_a_clash_between_two_services_costs_them_no_other_extension(services, order):
    services.run(f"""
        import {order}
        from common.base import Id
        from orbuilder.runtime import discard_unknown_fields, find_all

        builder = Id.new_builder()
        for each in ({order}):
            tag = each.Tag(text="t", pin="1234").to_builder().set_extension(each.note, "n")
            builder.set_extension(each.tag, tag.build())
        given = builder.build()
        for message in (given, s1.Holder(id=given), s2.Holder(id=given)):
            assert message.from_json(message.to_json()) == message
            assert message.from_text(message.to_text()) == message
            assert discard_unknown_fields(message) == message
            assert [len(list(find_all(message, each.Tag))) for each in (s1, s2)] == [1, 1]
            assert "1234" not in repr(message) + str(message)
        own = Id.new_builder().set_extension(s2.Tag.same, 5)
        assert s2.Holder(id=own.build()).to_dict()["id"]["[s2.Tag.same]"] == 5
    """)
