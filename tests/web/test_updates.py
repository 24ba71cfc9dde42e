"""The mask that a PATCH implies, and bodies that are one field of a message."""

import httpx2
import pytest

from orbuilder.runtime import apply_update
from orbuilder.web import rest_router
from tests.web.servers import Echo, gateway

SCHEMA = """
edition = "2023";
package updates;
option features.field_presence = IMPLICIT;
import "google/api/annotations.proto";
import "google/api/httpbody.proto";
import "google/protobuf/field_mask.proto";
import "google/protobuf/struct.proto";
enum State { STATE_UNSPECIFIED = 0; OPEN = 1; }
message Task {
  string name = 1; bool done = 2; int32 line_2 = 3; State state = 4; Task parent = 5;
  repeated string tags = 6; map<string, string> labels = 7; google.protobuf.Struct extra = 8;
}
message Open { bool done = 10; extensions 1 to 9; }
message Update {
  Task task = 1; google.protobuf.FieldMask update_mask = 2; Open open = 3;
  repeated google.api.HttpBody files = 4;
}
service Tasks {
  rpc Change(Update) returns (Update) {
    option (google.api.http) = {
      patch: "/{task.name=tasks/*}" body: "task" response_body: "task"
      additional_bindings { put: "/{task.name=tasks/*}" body: "task" }
      additional_bindings { patch: "/whole" body: "*" }
      additional_bindings { patch: "/open" body: "open" }
      additional_bindings { patch: "/files" body: "files" response_body: "files" }
    };
  }
}
"""
STORED = {"name": "tasks/1", "done": True, "line2": 2, "state": "OPEN", "tags": ["a"]}
STORED |= {"labels": {"a": "b"}, "parent": {"done": True, "line2": 3}, "extra": {"a": 1.0}}


@pytest.fixture(scope="module")
def tasks(load):
    return load("web_updates", SCHEMA)


@pytest.fixture(scope="module")
def served(loop, tasks):
    echo = Echo()

    def configure(app, channel):
        app.include_router(rest_router(tasks.TasksAsyncClient(channel), ignore_unknown_fields=True))

    with (
        gateway(loop, [echo.servicer(tasks.TasksAsyncServicer)], configure) as url,
        httpx2.Client(base_url=url, trust_env=False) as client,
    ):
        yield client, echo


@pytest.mark.parametrize(
    ("body", "paths"),
    [
        ({"done": False, "line2": 0, "tags": []}, ["done", "line_2", "tags"]),
        ({"line_2": 5, "state": "STATE_UNSPECIFIED", "labels": {}}, ["line_2", "state", "labels"]),
        ({"parent": None, "extra": {"b": 0}}, ["parent", "extra"]),
        ({"parent": {}}, ["parent"]),
        ({}, []),
    ],
)
def test_the_resource_gets_what_the_body_says(http, echo, tasks, body, paths):
    http.patch("/tasks/1", json=body).raise_for_status()
    [request] = echo.calls[0].requests
    assert request.get_update_mask().paths == paths
    updated = apply_update(tasks.Task.from_dict(STORED), request.get_task(), request.update_mask)
    given = {key.replace("_", ""): value for key, value in body.items()}
    assert updated == tasks.Task.from_dict(STORED | given)


@pytest.mark.parametrize(
    ("line", "body", "paths"),
    [
        ("PATCH /tasks/1", {"parent": {"done": False}}, ["parent.done"]),
        ("PATCH /tasks/1", {"name": "x", "colour": 1, "state": "NEWER", "done": True}, ["done"]),
        ("PATCH /tasks/1?updateMask=tags", {"done": False}, ["tags"]),
        ("PATCH /tasks/1?updateMask=", {"done": False}, ["done"]),
        ("PUT /tasks/1", {"done": False}, None),
        ("PATCH /whole", {"task": {"done": False}}, None),
        ("PATCH /open", {"done": True}, None),
    ],
)
def test_what_the_mask_names(http, echo, line, body, paths):
    http.request(*line.split(), json=body).raise_for_status()
    mask = echo.calls[0].requests[0].update_mask
    assert paths == (None if mask is None else mask.paths)


def test_a_response_body_does_not_need_the_other_fields(http):
    """The mask in this answer has no JSON."""
    assert http.patch("/tasks/1", json={"line2": 1}).json() == {"name": "tasks/1", "line2": 1}


def test_a_list_of_http_bodies_is_json(http):
    files = [{"contentType": "a/b", "data": "AA=="}]
    assert http.patch("/files", json=files).json() == files
