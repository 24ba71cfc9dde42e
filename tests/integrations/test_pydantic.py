"""Messages as pydantic's types, through FastAPI and under the validators of their schemas."""

import json
import random
from datetime import UTC, datetime, timedelta
from typing import Annotated

import pytest
from fastapi import Body, FastAPI
from fastapi.testclient import TestClient
from google.protobuf import json_format
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate
from pydantic import BaseModel, ConfigDict, SerializeAsAny, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError

from generated.shop import Address, Card, Customer, Order, Status, Summary
from orbuilder.runtime.wkt import Any, Duration, Struct, Timestamp
from tests.support.random_messages import fill


def echoing(*classes):
    app = FastAPI()
    for index, cls in enumerate(classes):

        def echo(message: Annotated[cls, Body()]) -> cls:
            return message

        app.post(f"/{index}")(echo)
    return TestClient(app)


def random_pb2s(cls, count):
    rng = random.Random(1)
    return [fill(cls._orb_raw_class(), rng) for _ in range(count)]


@pytest.mark.parametrize("extras", ["plain"], indirect=True)
def test_every_kind_of_field_goes_through_fastapi(all_kinds, extras):
    client = echoing(all_kinds, extras.Known)
    for index, cls in enumerate((all_kinds, extras.Known)):
        for sent in random_pb2s(cls, 10):
            response = client.post(f"/{index}", json=json_format.MessageToDict(sent))
            assert json_format.Parse(response.text, type(sent)()) == sent
    validate(client.get("/openapi.json").json())


@pytest.mark.parametrize("extras", ["plain"], indirect=True)
def test_random_messages_fit_their_schema(all_kinds, extras):
    for cls in (all_kinds, extras.Known):
        schema = TypeAdapter(cls).json_schema()
        Draft202012Validator.check_schema(schema)
        validator = Draft202012Validator(schema)
        for message in random_pb2s(cls, 15):
            validator.validate(json_format.MessageToDict(message))


@pytest.mark.parametrize(
    ("body", "path"),
    [
        ({"customer": {"address": {"city": 3}}}, ["customer", "address", "city"]),
        ({"items": [{}, {"quantity": 2**31}]}, ["items", 1, "quantity"]),
        ({"returns": {"x": {}}}, ["returns", "x"]),
        ({"totalCents": "many"}, ["totalCents"]),
        ({"status": "LOST"}, ["status"]),
        ({"createdAt": 5}, ["createdAt"]),
        ([], []),
    ],
)
def test_bad_input_is_a_422_with_its_path_and_does_not_fit_the_schema(body, path):
    response = echoing(Order).post("/0", json=body)
    assert response.status_code == 422
    assert [error["loc"] for error in response.json()["detail"]] == [["body", *path]]
    assert not Draft202012Validator(TypeAdapter(Order).json_schema()).is_valid(body)


@pytest.mark.parametrize(
    "text", ['{"colour": 1}', '{"\\ud800": 1}', '{"id": "\\ud800"}', '{"id": NaN}', '{"{a}": 1}']
)
def test_odd_input_is_a_422(text):
    headers = {"content-type": "application/json"}
    assert echoing(Order).post("/0", content=text, headers=headers).status_code == 422


def test_missing_fields_are_spelled_as_in_the_input(extras):
    body = {
        "new_members": [{"fullName": "a"}, {}],
        "byRank": {"7": {}},
        "byRole": {'a"].b': {}},
        "[integrations.captain]": {},
    }
    with pytest.raises(ValidationError) as raised:
        TypeAdapter(extras.Crew).validate_python(body)
    assert [(error["type"], *error["loc"]) for error in raised.value.errors()] == [
        ("missing", "new_members", 1, "fullName"),
        ("missing", "byRank", "7", "fullName"),
        ("missing", "byRole", 'a"].b', "fullName"),
        ("missing", "[integrations.captain]", "fullName"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        {"pins": ["hunter2"]},
        {"tokens": {"hunter2": 1}},
        {"password": "hunter2", "tries": "x"},
        {"others": {"password": "hunter2"}},
        {"guests": {"hunter2": {}}},
        {"others": [{"hunter2": 1}]},
        '{"password": "hunter2"}',
    ],
)
def test_errors_keep_secrets(extras, body):
    response = echoing(extras.Login).post("/0", json=body)
    with pytest.raises(ValidationError) as raised:
        TypeAdapter(extras.Login).validate_python(body)
    for text in (response.text, str(raised.value)):
        assert "hunter2" not in text and "[REDACTED]" in text


class Invoice(BaseModel):
    orders: list[Order]
    total: Summary | str = ""
    due: Timestamp | None = None


def test_inside_a_model():
    data = {"orders": [{"totalCents": "5"}], "total": "none", "due": "1970-01-01T00:00:07Z"}
    invoice = Invoice(orders=[Order(total_cents=5)], total="none", due=Timestamp(seconds=7))
    assert Invoice.model_validate_json(json.dumps(data)) == invoice
    assert json.loads(invoice.model_dump_json()) == invoice.model_dump() == data
    Draft202012Validator(Invoice.model_json_schema()).validate(data)
    with pytest.raises(ValidationError) as raised:
        Invoice(orders=[{}, {"tags": [1]}, Customer()])
    assert [e["loc"] for e in raised.value.errors()] == [("orders", 1, "tags", 0), ("orders", 2)]


def test_schema_has_comments_and_references(extras):
    order = TypeAdapter(Order).json_schema()
    assert order["description"] == "What a customer bought, and how it was paid for."
    assert order["properties"]["id"] == {
        "anyOf": [{"type": "string"}, {"type": "null"}],
        "description": "Unique within the shop.",
    }
    assert order["properties"]["customer"]["anyOf"][0] == {"$ref": "#/$defs/Customer"}
    assert order["$defs"]["Customer"]["properties"]["fax"]["deprecated"] is True
    assert order["$defs"]["Status"]["description"] == "How far an order has come."

    crew = TypeAdapter(extras.Crew).json_schema()
    assert crew["description"] == "People who work together.\n\nIt ends in `code`"
    assert crew["properties"]["from"]["description"] == "Where they sailed from.\n  `indented`"
    assert "description" not in crew["properties"]["notes"]
    login = TypeAdapter(extras.Login).json_schema()["$defs"]["Login"]
    assert login["properties"]["others"]["anyOf"][0]["items"] == {"$ref": "#/$defs/Login"}
    assert TypeAdapter(Duration).json_schema()["type"] == "string"


@pytest.mark.parametrize("all_kinds", ["proto3"], indirect=True)
def test_types_of_one_name_get_a_definition_each(all_kinds):
    document = echoing(Order, all_kinds, Order).get("/openapi.json").json()
    validate(document)
    schemas = document["components"]["schemas"]
    assert "Order" in schemas and sum(each["title"] == "Item" for each in schemas.values()) == 2


def is_taken(adapter, body):
    try:
        adapter.validate_python(body)
    except ValidationError:
        return False
    return True


def assert_schema_agrees(adapter, bodies):
    validator = Draft202012Validator(adapter.json_schema())
    verdicts = [is_taken(adapter, body) for body in bodies]
    assert set(verdicts) == {True, False}
    assert [b for b, ok in zip(bodies, verdicts, strict=True) if validator.is_valid(b) != ok] == []


@pytest.mark.parametrize("extra", [None, "ignore", "forbid", "allow"])
def test_schema_and_validator_agree_on_keys(extra, extras):
    config = ConfigDict(extra=extra) if extra else None
    bodies = [
        {"colour": 1},
        {"customer": {"colour": 1}},
        {"total_cents": "5"},
        {"total_cents": "many"},
        {"total_cents": 5, "totalCents": 5},
        {"card": {}, "voucher": "a"},
        {"card": {}, "voucher": None},
        {"voucher": "a"},
        {"status": "LOST"},
    ]
    assert_schema_agrees(TypeAdapter(Order, config=config), bodies)
    keys = ["short_text", "shortText", "number", "anything"]
    bodies = [{a: "1", b: value} for a in keys for b in keys for value in ("1", None)]
    assert_schema_agrees(TypeAdapter(extras.Answer, config=config), bodies)
    members = [{}, {"full_name": "a"}, {"fullName": "a"}, {"fullName": None}]
    bodies = [{"[integrations.captain]": each} for each in members] + [{"[integrations.cook]": {}}]
    assert_schema_agrees(TypeAdapter(extras.Crew, config=config), bodies)


def test_schema_and_validator_agree_on_values(extras):
    values = [None, True, 1, -1, 1.5, 2**70, "1", "x", "1.5s", "OPEN", [], [None], {}, {"x": None}]
    for cls in (Order, extras.Readings):
        fields = cls.get_descriptor().fields
        assert_schema_agrees(TypeAdapter(cls), [{f.name: v} for f in fields for v in values])


def test_extra_keys_are_ignored_only_on_request():
    class Lenient(BaseModel, extra="ignore"):
        order: Order

    body = {"id": "a", "customer": {"colour": 1}}
    expected = Order(id="a", customer=Customer())
    assert Lenient(order=body).order == expected
    assert TypeAdapter(Order).validate_python(body, extra="ignore") == expected
    with pytest.raises(ValidationError, match="customer"):
        Invoice(orders=[body])
    with pytest.raises(ValidationError, match="customer"):
        Lenient.model_validate({"order": body}, extra="forbid")
    both = Draft202012Validator(TypeAdapter(tuple[Lenient, Order]).json_schema())
    assert both.is_valid([{"order": body}, {}]) and not both.is_valid([{"order": {}}, body])


FULL = Order(
    id="A",
    total_cents=5,
    customer=Customer(name="Kari", address=Address(city="Oslo")),
    items=[Order.Item(sku=sku, quantity=2) for sku in "abc"],
    tags=["x", "y"],
    labels={"k": "1", "other": "2"},
    details=Any.pack(Card(last_four="42")),
)
RULES = [
    set(),
    {"id", "absent"},
    {"customer": {"address": {"city"}}, "id": ...},
    {"customer": {}},
    {"items": {"__all__": {"sku"}}},
    {"items": {0, -1}, "tags": {1}},
    {"items": {"__all__": {"sku"}, 1: {"quantity"}, 2: True}},
    {"items": {"__all__": True, 1: {"quantity"}}},
    {"labels": {"k"}},
    {"labels": {"__all__"}},
    {"__all__": {"name", "k"}},
    {"details": {"lastFour"}},
]


@pytest.mark.parametrize("rule", RULES)
def test_include_and_exclude_select_what_pydantic_selects_of_a_dict(rule):
    ours, theirs = TypeAdapter(list[Order]), TypeAdapter(list[dict])
    for options in (
        {"include": {0: rule}},
        {"exclude": {"__all__": rule}},
        {"include": {0: rule}, "exclude": {0: {"items": {0: {"sku"}}}}},
    ):
        expected = theirs.dump_python([FULL.to_dict()], **options)
        assert ours.dump_python([FULL], **options) == expected
        assert json.loads(ours.dump_json([FULL], **options)) == expected


@pytest.mark.parametrize("by_alias", [None, True, False])
def test_a_field_is_excluded_by_any_of_its_names(extras, by_alias):
    def dump(message, exclude):
        return TypeAdapter(type(message)).dump_python(message, exclude=exclude, by_alias=by_alias)

    for name in ("total_cents", "totalCents"):
        assert dump(Order(total_cents=5), {name}) == {}
    assert list(dump(Order(total_cents=5), None)) == [
        "total_cents" if by_alias is False else "totalCents"
    ]
    assert dump(Order(card=Card()), {"payment"}) == {}
    assert list(dump(FULL, {"details": {"last_four"}})["details"]) == ["@type"]
    member = {"fullName": "a"}
    crew = {"from": "x", "byRank": {"7": member}, "[integrations.captain]": member}
    rule = {"from_": True, "by_rank": {7: {"full_name"}}, "[integrations.captain]": {"full_name"}}
    assert list(dump(extras.Crew.from_dict(crew), rule).values()) == [{"7": {}}, {}]


def test_fastapi_leaves_out_what_it_is_told_to(extras):
    app = FastAPI()

    @app.get("/", response_model_exclude={"password": True, "others": {"__all__": {"password"}}})
    def login() -> extras.Login:
        inner = extras.Login(user="b", password="hunter2")
        return extras.Login(user="a", password="hunter2", others=[inner])

    assert TestClient(app).get("/").json() == {"user": "a", "others": [{"user": "b"}]}


def test_other_arguments_are_obeyed_or_refused(extras):
    data = {"value": None, "struct": {"a": None, "b": [1, 2]}, "duration": "1s"}
    known, dump = extras.Known.from_dict(data), TypeAdapter(extras.Known).dump_python
    assert dump(known, exclude_unset=True, exclude_defaults=True) == data
    assert dump(known, exclude_none=True).keys() == {"struct", "duration"}
    assert dump(known, include={"struct": {"b": {0}}}) == {"struct": {"b": [1]}}
    with pytest.raises(PydanticSerializationError, match=r"Duration\.seconds"):
        dump(known, exclude={"duration": {"seconds"}})
    with pytest.raises(PydanticSerializationError, match="sets, dicts and True"):
        dump(known, exclude={"struct": "a"})
    assert "total_cents" in TypeAdapter(Order).json_schema(by_alias=False)["properties"]


def test_a_value_is_written_alike_where_pydantic_goes_by_its_class(extras):
    class Declared(BaseModel):
        logins: list[extras.Login]
        status: Status

    class Marked(BaseModel):
        logins: list[SerializeAsAny[extras.Login]]
        status: SerializeAsAny[Status]

    class Undeclared(BaseModel):
        logins: list
        status: object

    given = {"logins": [extras.Login(user="a", password="hunter2")], "status": Status.OPEN}
    expected = {"logins": [{"user": "a"}], "status": "OPEN"}
    for cls in (Declared, Marked, Undeclared):
        for as_any in (False, True):
            options = {"exclude": {"logins": {"__all__": {"password"}}}, "serialize_as_any": as_any}
            assert cls(**given).model_dump(**options) == expected
            assert json.loads(cls(**given).model_dump_json(**options)) == expected


def test_an_error_in_a_union_names_each_class_and_no_address():
    with pytest.raises(ValidationError) as raised:
        TypeAdapter(Order | Status).validate_python([])
    members = [error["loc"][0] for error in raised.value.errors()]
    assert members == ["function-wrap[Order()]", "function-plain[Status()]"]


def test_a_model_can_hide_the_input_around_a_message(extras):
    class Form(BaseModel, hide_input_in_errors=True):
        login: extras.Login | int
        count: int

    with pytest.raises(ValidationError) as raised:
        Form(login={"password": "hunter2", "user": 1})
    assert raised.value.error_count() == 3 and "hunter2" not in str(raised.value)


def test_well_known_types_take_python_values():
    class Job(BaseModel):
        start: Timestamp
        limit: Duration
        notes: Struct

    job = Job(start=datetime.fromtimestamp(7, UTC), limit=timedelta(seconds=2), notes={"a": [1]})
    assert job.model_dump() == {"start": "1970-01-01T00:00:07Z", "limit": "2s", "notes": {"a": [1]}}
    with pytest.raises(ValidationError) as raised:
        Job(start=datetime(2020, 1, 1), limit=datetime.now(UTC), notes=3)
    assert [error["loc"] for error in raised.value.errors()] == [("start",), ("limit",), ("notes",)]


def test_an_enum_reads_a_name_or_a_number_and_writes_the_name():
    adapter = TypeAdapter(Status)
    for given in ("OPEN", 1, "1", Status.OPEN):
        assert adapter.validate_python(given) is Status.OPEN
    assert adapter.validate_python(0) is Status.STATUS_UNSPECIFIED
    for given in ("UNRECOGNIZED", Status.UNRECOGNIZED, 2**31, 99, True, 1.5, None, "open", []):
        assert not is_taken(adapter, given)
    assert_schema_agrees(adapter, ["OPEN", 1, 99, "UNRECOGNIZED", 2**31, None])
    assert adapter.dump_python(Status.OPEN) == "OPEN"
    counts = TypeAdapter(dict[Status, Status | int])
    assert counts.dump_json({Status.OPEN: 7}) == b'{"OPEN":7}'
    with pytest.raises(PydanticSerializationError, match="UNRECOGNIZED"):
        adapter.dump_json(Status.UNRECOGNIZED)


def test_a_model_that_asks_for_enum_values_holds_numbers():
    class Row(BaseModel, use_enum_values=True):
        status: Status

    row = Row(status="OPEN")
    assert type(row.status) is int and row.model_dump() == {"status": "OPEN"}


def test_an_enum_is_a_parameter_of_a_query():
    app = FastAPI()

    @app.get("/")
    def find(status: Status = Status.STATUS_UNSPECIFIED) -> Order:
        return Order(status=status)

    client = TestClient(app)
    for given in ("OPEN", "1"):
        assert client.get("/", params={"status": given}).json() == {"status": "OPEN"}
    refusal = client.get("/", params={"status": "UNRECOGNIZED"})
    assert refusal.status_code == 422 and "'OPEN'" in refusal.json()["detail"][0]["msg"]
    document = client.get("/openapi.json")
    validate(document.json())
    assert (
        "UNRECOGNIZED" not in document.text and "Status" in document.json()["components"]["schemas"]
    )
    [parameter] = document.json()["paths"]["/"]["get"]["parameters"]
    assert parameter["schema"]["default"] == "STATUS_UNSPECIFIED"
