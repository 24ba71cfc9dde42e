"""The OpenAPI of a router, for our schema and for Google's."""

import json
import re
from importlib import import_module
from pathlib import Path
from unittest import mock

import grpc
import jsonschema_rs
import pytest
from fastapi import FastAPI
from openapi_spec_validator import validate
from openapi_spec_validator.schemas import schema_v31

from orbuilder.web import rest_router
from tests.support.packages import generate, run
from tests.support.shared import shared_path


@pytest.fixture(scope="module")
def document(served):
    return served[0].get("/openapi.json").json()


def parameters(operation):
    return {(each["in"], each["name"]): each for each in operation["parameters"]}


def test_it_is_valid(document):
    validate(document)
    check_quickly(document)
    types = {name.partition("-")[0] for name in document["components"]["schemas"]}
    assert types == {"Book", "Cover", "Query"}


def test_an_operation_has_its_comments_and_parameters(document):
    operation = document["paths"]["/v1/books/{name}"]["get"]
    assert operation["description"].startswith("Finds one book.")
    found = parameters(operation)
    assert found["path", "name"]["description"] == "The book's full name."
    size = found["query", "pageSize"]
    assert (size["description"], size["required"]) == ("How many to give.", True)
    assert size["schema"]["type"] == "integer"
    assert found["query", "tags"]["schema"] == {"type": "array", "items": {"type": "string"}}
    assert not found["query", "book.title"]["required"]  # as the book itself is not
    absent = ("name", "books", "labels", "book.createTime")
    assert found.keys().isdisjoint(("query", name) for name in absent)
    assert document["paths"]["/v1/books/newest"]["get"]["deprecated"]


def test_each_wildcard_is_a_parameter(document):
    operation = document["paths"]["/v1/shelves/{shelves_id}/books/{books_id}"]["get"]
    assert {("path", "shelves_id"), ("path", "books_id")} < parameters(operation).keys()


def test_field_behaviours(document):
    book = document["components"]["schemas"]["Book-Input"]  # as FastAPI names a recursive type
    assert (book["description"], book["required"]) == ("Something to read.", ["title"])
    assert book["properties"]["title"]["description"] == "As on its spine."
    read_only = [name for name, schema in book["properties"].items() if schema.get("readOnly")]
    assert read_only == ["createTime"]


def test_bodies(document):
    def body(path, http_method):
        return document["paths"][path][http_method]["requestBody"]["content"]

    def responses(path, http_method, status="200"):
        return document["paths"][path][http_method]["responses"][status]["content"]

    book = body("/v1/books/{name}", "patch")["application/json"]["schema"]
    assert book["$ref"] == "#/components/schemas/Book-Input"
    rest = body("/v1/numbered/{shelf}/{name}:move", "post")["application/json"]["schema"]
    assert rest["required"] == ["pageSize"] and "name" not in rest["properties"]
    assert responses("/v1/tags", "put")["application/json"]["schema"]["type"] == "array"
    assert list(body("/v1/books:talk", "post")) == ["application/jsonl"]
    assert list(responses("/v1/books:talk", "post")) == ["application/jsonl"]
    assert list(responses("/v1/books:talk", "post", "default")) == ["application/json"]
    assert (
        list(body("/v1/raw/{name}", "put")) == list(responses("/v1/raw/{name}", "put")) == ["*/*"]
    )


@pytest.mark.parametrize(
    ("path", "query"),
    [("/v1/age", ""), ("/v1/age", "age=1s"), ("/v1/books/{name}:watch", "pageSize=1")],
)
def test_real_answers_fit(document, http, path, query):
    [content] = document["paths"][path]["get"]["responses"]["200"]["content"].values()
    answer = json.loads(http.get(f"{path.format(name='a')}?{query}").text.splitlines()[0])
    jsonschema_rs.validate({**content["schema"], "components": document["components"]}, answer)


def check_quickly(document):
    """What `validate` checks, which takes it a quarter of a second for each operation."""
    jsonschema_rs.validate(dict(schema_v31), document)
    schemas = document["components"]["schemas"]
    operations = [
        (path, each) for path, item in document["paths"].items() for each in item.values()
    ]
    assert len({each["operationId"] for _, each in operations}) == len(operations)
    for path, operation in operations:
        found = parameters(operation)
        assert len(found) == len(operation["parameters"])
        assert {name for place, name in found if place == "path"} == set(
            re.findall("{(.*?)}", path)
        )
        holders = [operation.get("requestBody", {}), *operation["responses"].values()]
        contents = (content for each in holders for content in each.get("content", {}).values())
        for each in (*found.values(), *contents):
            jsonschema_rs.meta.validate(each["schema"])
    for schema in schemas.values():
        jsonschema_rs.meta.validate(schema)
    references = set(re.findall(r'"\$ref": "(.*?)"', json.dumps(document)))
    assert references <= {f"#/components/schemas/{name}" for name in schemas}


def check_every_service(package):
    """Prints how many have rules. It runs in a process of its own."""
    served = 0
    for path in sorted(Path(package).rglob("*_grpc.py")):
        module = import_module(".".join(path.with_suffix("").parts))
        for name in (name for name in module.__all__ if name.endswith("AsyncClient")):
            try:
                router = rest_router(getattr(module, name)(mock.Mock(spec=grpc.aio.Channel)))
            except ValueError as error:
                assert "no RPC of these clients has" in str(error), error
                continue
            app = FastAPI()
            app.include_router(router)
            check_quickly(app.openapi())
            if name == "FirestoreAsyncClient":  # which has the most kinds of rule
                validate(app.openapi())
            served += 1
    print(served)


@pytest.mark.slow
def test_every_service_of_googleapis(tmp_path):
    sources = shared_path("protos", "googleapis")
    generate(sources, tmp_path / "apis", "--grpc")
    services = (
        service
        for path in sources.rglob("*.proto")
        for service in path.read_text(encoding="utf-8").split("\nservice ")[1:]
    )
    with_rules = sum("\n    option (google.api.http)" in service for service in services)
    code = "from tests.web.test_openapi import check_every_service; check_every_service('apis')"
    assert int(run(tmp_path, code)) == with_rules > 150
