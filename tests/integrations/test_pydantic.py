"""Messages as pydantic's types, through FastAPI and under the validators of their schemas."""

import json
import random
from typing import Annotated

import pytest
from fastapi import Body, FastAPI
from fastapi.testclient import TestClient
from google.protobuf import json_format
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate
from pydantic import BaseModel, TypeAdapter, ValidationError

from generated.shop import Customer, Order, Summary
from orbuilder.runtime.wkt import Duration, Timestamp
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


def test_every_kind_of_field_goes_through_fastapi(all_kinds, extras):
    client = echoing(all_kinds, extras.Known)
    for index, cls in enumerate((all_kinds, extras.Known)):
        for sent in random_pb2s(cls, 10):
            response = client.post(f"/{index}", json=json_format.MessageToDict(sent))
            assert json_format.Parse(response.text, type(sent)()) == sent
    validate(client.get("/openapi.json").json())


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
    assert order["properties"]["id"] == {"type": "string", "description": "Unique within the shop."}
    assert order["properties"]["customer"] == {"$ref": "#/$defs/Customer"}
    assert order["$defs"]["Customer"]["properties"]["fax"]["deprecated"] is True
    assert order["$defs"]["Status"]["description"] == "How far an order has come."

    crew = TypeAdapter(extras.Crew).json_schema()
    assert crew["description"] == "People who work together.\n\nIt ends in `code`"
    assert crew["properties"]["from"]["description"] == "Where they sailed from.\n  `indented`"
    assert crew["$defs"]["Member"]["required"] == ["fullName"]
    login = TypeAdapter(extras.Login).json_schema()["$defs"]["Login"]
    assert login["properties"]["others"]["items"] == {"$ref": "#/$defs/Login"}
    assert TypeAdapter(Duration).json_schema()["type"] == "string"


def test_types_of_one_name_get_a_definition_each(all_kinds):
    document = echoing(Order, all_kinds, Order).get("/openapi.json").json()
    validate(document)
    schemas = document["components"]["schemas"]
    assert "Order" in schemas and sum(each["title"] == "Item" for each in schemas.values()) == 2
