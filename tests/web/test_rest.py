"""From HTTP to requests and back, by `google.api.http` rules, through real servers."""

import gzip
import json

import httpx2
import pytest

from orbuilder.web import rest_router
from tests.web.servers import Echo, gateway


def violation(response):
    assert response.status_code == 400, response.text
    error = response.json()["error"]
    assert error["status"] == "INVALID_ARGUMENT"
    [detail] = error["details"]
    assert detail["@type"] == "type.googleapis.com/google.rpc.BadRequest"
    field = detail["fieldViolations"][0].get("field", "")
    assert error["message"].startswith(field)
    return field


@pytest.mark.parametrize(
    ("path", "rpc", "request_"),
    [
        ("/v1/shelves/1/books/2", "Get", {"name": "shelves/1/books/2"}),
        ("/v1/books/caf%C3%A9%20%3F%23+", "Get", {"name": "café ?#+"}),
        ("/v1/books/a%2Fb%2fc", "Get", {"name": "a/b/c"}),
        ("/v1/books/%2541%252F%0A", "Get", {"name": "%41%2F\n"}),
        ("/v1/shelves/a%2Fb/books/c%2f%20d", "Get", {"name": "shelves/a%2Fb/books/c%2f d"}),
        ("/v1/numbered/-7/anything", "Get", {"shelf": -7}),
        ("/v1/files", "Get", {"name": "files"}),
        ("/v1/files/a/b%0A/c", "Get", {"name": "files/a/b\n/c"}),
        ("/v1/files/a/b:peek", "Peek", {"name": "files/a/b"}),
        ("/v1/files:peek", "Peek", {"name": "files"}),
        ("/v1/books/newest", "Newest", {}),
        ("/v1/books/%6Eewest", "Newest", {}),
        ("/v1/books/a:peek", "Peek", {"name": "a"}),
        ("/v1/books/a%3Apeek", "Get", {"name": "a:peek"}),
        ("/v1/books/12:30", "Get", {"name": "12:30"}),
        ("/v1/books/12:30:peek", "Peek", {"name": "12:30"}),
        ("/v1/books/a:lend", "Lend", {"name": "a"}),
        ("/for/t%2F1/v1/books/a%2Fb", "Get", {"name": "a/b"}),
    ],
)
def test_paths(http, echo, path, rpc, request_):
    assert http.get(path).json() == request_
    assert [call.rpc for call in echo.calls] == [rpc]


@pytest.mark.parametrize(
    "path", ["/v1/books", "/v1/books/a/b", "/v1/shelves//books/2", "/v1/files/a//b", "/v1/files//a"]
)
def test_paths_that_match_no_rule(http, echo, path):
    assert http.get(path).status_code == 404
    assert echo.calls == []


def test_another_http_method(http):
    assert http.delete("/v1/books/a").status_code == 405
    assert http.request("PURGE", "/v1/cache?name=a").json() == {"name": "a"}
    assert {http.request(each, "/v1/anything").status_code for each in ("GET", "DELETE")} == {200}


@pytest.mark.parametrize("path", ["/for/other/v1/books/a", "/for/t%2F1/v1/books/a%3Asecret"])
def test_dependencies_run_and_see_decoded_parameters(http, echo, path):
    assert http.get(path).status_code == 403
    assert echo.calls == []


@pytest.mark.parametrize(
    ("query", "fields"),
    [
        (
            "page_size=3&inStock=true&signed=false",
            {"pageSize": 3, "inStock": True, "signed": False},
        ),
        ("tags=a,b&tags=&tags=c+d%2B", {"tags": ["a,b", "", "c d+"]}),
        ("covers=COVER_HARD&covers=1", {"covers": ["COVER_HARD"] * 2}),
        ("age=1.5s&weight=-Infinity", {"age": "1.500s", "weight": "-Infinity"}),
        ("token=-_8", {"token": "+/8="}),
        ("mask=page_size,book.pageCount", {"mask": "pageSize,book.pageCount"}),
        ("mask=*", {"mask": "*"}),
        (
            "book.sequel.page_count=9007199254740993&book.createTime=2020-01-01T00:00:00Z",
            {
                "book": {
                    "sequel": {"pageCount": "9007199254740993"},
                    "createTime": "2020-01-01T00:00:00Z",
                }
            },
        ),
    ],
)
def test_query(http, query, fields):
    assert http.get(f"/v1/books/a?{query}").json() == {"name": "a", **fields}


@pytest.mark.parametrize(
    ("url", "field"),
    [
        ("/v1/numbered/seven/x", "shelf"),
        ("/v1/books/%FF", "name"),
        ("/v1/books/a?pageSize=many", "pageSize"),
        ("/v1/books/a?pageSize=2147483648", "pageSize"),
        ("/v1/books/a?pageSize=1&page_size=2", "page_size"),
        ("/v1/books/a?inStock=maybe", "inStock"),
        ("/v1/books/a?covers=1&covers=SOFT", "covers[1]"),
        ("/v1/books/a?tags=%FF", "tags[0]"),
        ("/v1/books/a?book.pageCount=x", "book.pageCount"),
        ("/v1/books/a?colour=red", "colour"),
        ("/v1/books/a?%FF=red", "\\udcff"),
        ("/v1/books/a?book=x", "book"),
        ("/v1/books/a?books.title=x", "books.title"),
        ("/v1/books/a?labels.key=x", "labels.key"),
        ("/v1/books/a?age.seconds=1", "age.seconds"),
    ],
)
def test_bad_url_names_the_field(http, echo, url, field):
    assert violation(http.get(url)) == field
    assert echo.calls == []


def test_query_that_is_nested_too_deep(http):
    assert violation(http.get(f"/v1/books/a?book.{'sequel.' * 2000}title=x")).startswith("book")


def test_body_of_one_field_beside_path_and_query(http):
    response = http.patch("/v1/books/a?mask=title", content=b'\xef\xbb\xbf{"title": "T"}\r\n')
    assert response.json() == {"book": {"name": "a", "title": "T"}, "mask": "title"}
    assert http.patch("/v1/books/a").json() == {"book": {"name": "a"}}


def test_the_path_cannot_be_overridden(http):
    response = http.patch("/v1/books/mine?book.name=theirs", json={"name": "theirs"})
    assert response.json() == {"book": {"name": "mine"}}
    response = http.post("/v1/numbered/0/mine:move?shelf=8", json={"shelf": 9, "name": "theirs"})
    assert response.json() == {"name": "mine"}
    assert http.get("/v1/books/mine?name=theirs").json() == {"name": "mine"}
    assert http.post("/v1/like/mine", json={"isbn": "theirs"}).json() == {"like": {"isbn": "mine"}}


@pytest.mark.parametrize("name", ["a%252Fb", "a%3Apeek", "%2541"])
def test_a_last_slash_does_not_redirect_to_another_resource(http, name):
    assert http.get(f"/v1/books/{name}/").status_code == 404


@pytest.mark.parametrize(
    ("request_", "body", "field"),
    [
        ("PATCH /v1/books/a", '{"sequel": {"pageCount": true}}', "book.sequel.pageCount"),
        ("PATCH /v1/books/a", '{"colour": 1}', "book.colour"),
        ("PATCH /v1/books/a", '{"title": "a", "title": "b"}', "book.title"),
        ("PATCH /v1/books/a", '{}, "shelf": 1', "book"),
        ("PATCH /v1/books/a", "[" * 100_000, "book"),
        ("PATCH /v1/books/a", '{"pageCount": 1e99999999999999999999}', "book.pageCount"),
        ("PATCH /v1/books/a?book.title=x", "{}", "book.title"),
        ("POST /v1/numbered/1/a:move?pageSize=1", "{}", "pageSize"),
        ("POST /v1/numbered/1/a:move", "{", ""),
        ("POST /v1/numbered/1/a:move", b"\xff", ""),
        ("POST /v1/books:add", '{}\n{"shelf": "x"}', "shelf"),
        ("GET /v1/books/a", '{"shelf": 1}', ""),
        ("POST /v1/isbns/1", '{"like": {"shelf": 1}}', "isbn"),
        ("POST /v1/like?isbn=1", '{"shelf": 1}', "isbn"),
        ("POST /v1/like/1", '{"like": {}}', "like.isbn"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_body_names_the_field(http, echo, request_, body, field):
    assert violation(http.request(*request_.split(), content=body)) == field
    assert echo.calls == []


def test_an_error_says_which_request_of_a_stream(http):
    error = http.post("/v1/books:add", content="{}\n{}\n{x}").json()["error"]
    assert error["message"].endswith("in request 3 of the stream")


def test_a_body_of_one_field_keeps_every_digit(http):
    response = http.patch("/v1/books/a", content='{"pageCount": 9007199254740993.0}')
    assert response.json()["book"]["pageCount"] == "9007199254740993"


def test_error_quotes_no_secret(http):
    response = http.post("/v1/numbered/1/a:move", json={"password": ["hunter2"]})
    assert violation(response) == "password" and "hunter2" not in response.text


def test_unknown_fields_may_be_ignored(http):
    response = http.patch("/set/v1/books/a?colour=red", json={"colour": "red"})
    assert response.json() == {"book": {"name": "a"}}


def test_a_form_is_not_taken_for_json(http):
    response = http.patch("/v1/books/a", content="{}", headers={"content-type": "text/plain"})
    assert response.status_code == 415


@pytest.mark.parametrize("request_", ["PATCH /v1/books/a", "PUT /v1/raw/a"])
def test_a_compressed_body_is_not_taken_for_its_content(http, echo, request_):
    headers = {"content-encoding": "gzip"}
    response = http.request(*request_.split(), content=gzip.compress(b"{}"), headers=headers)
    assert response.status_code == 415 and echo.calls == []


def test_response_body(http):
    assert http.put("/v1/tags", json=["a", "b"]).json() == ["a", "b"]
    assert http.put("/v1/tags", json=[]).json() == []
    assert http.get("/v1/open?book.title=T").json() == {"title": "T"}
    assert http.get("/v1/open").json() == {}


def test_http_body_is_raw_both_ways(http):
    response = http.put("/v1/raw/a", content=b"\x89PNG", headers={"content-type": "image/png"})
    assert (response.content, response.headers["content-type"]) == (b"\x89PNG", "image/png")


def lines(response):
    assert response.headers["content-type"] == "application/jsonl"
    return [json.loads(line) for line in response.text.splitlines()]


def test_streams_are_json_lines(http, echo):
    assert lines(http.get("/v1/books/a%0Ab:watch")) == [{"name": "a\nb"}] * 2
    body = '{"shelf": 1}\r\n\n{"shelf": 2}'
    assert lines(http.post("/v1/books:talk", content=body)) == [{"shelf": 1}, {"shelf": 2}]
    assert lines(http.post("/v1/books:talk")) == []
    assert http.post("/v1/books:add", content=body).json() == {"shelf": 2}
    assert len(echo.calls[-1].requests) == 2


# The examples in the comments of google/api/http.proto, as rule, URL, body and request.
EXAMPLES = [
    ('get: "/v1/{name=messages/*}"', "GET /v1/messages/123456", None, 'name: "messages/123456"'),
    (
        'get: "/v1/messages/{message_id}"',
        "GET /v1/messages/123456?revision=2&sub.subfield=foo",
        None,
        'message_id: "123456" revision: 2 sub { subfield: "foo" }',
    ),
    (
        'get: "/v1/messages"',
        "GET /v1/messages?param=A&param=B&foo.a=A&foo.b=B&foo.c=C",
        None,
        'param: ["A", "B"] foo { a: "A" b: "B" c: "C" }',
    ),
    (
        'patch: "/v1/messages/{message_id}" body: "message"',
        "PATCH /v1/messages/123456",
        {"text": "Hi!"},
        'message_id: "123456" message { text: "Hi!" }',
    ),
    (
        'patch: "/v1/messages/{message_id}" body: "*"',
        "PATCH /v1/messages/123456",
        {"text": "Hi!"},
        'message_id: "123456" text: "Hi!"',
    ),
    *(
        (
            'get: "/v1/messages/{message_id}" '
            'additional_bindings { get: "/v1/users/{user_id}/messages/{message_id}" }',
            url,
            None,
            expected,
        )
        for url, expected in [
            ("GET /v1/messages/123456", 'message_id: "123456"'),
            ("GET /v1/users/me/messages/123456", 'user_id: "me" message_id: "123456"'),
        ]
    ),
    (
        'get: "/v1/messages/{message_id}/{sub.subfield}"',
        "GET /v1/messages/123456/foo",
        None,
        'message_id: "123456" sub { subfield: "foo" }',
    ),
]
BAD_RULES = {
    'get: "v1/a"': "is not a path template",
    'get: "/v1/a/"': "is not a path template",
    'get: "/v1/{name=/a}"': "is not a path template",
    'get: "/v1/{name={text}}"': "is not a path template",
    'get: "/v1/a{name}"': "is not a path template",
    'get: "/v1/{name}/{name}"': "has the variable name twice",
    'get: "/v1/**/{name=**}"': r"has \*\* twice",
    'get: "/v1/{absent}"': "the variable absent: rules.Request has no such field",
    'get: "/v1/{param}"': "the variable param is a repeated field",
    'get: "/v1/{sub}"': "the variable sub: a message",
    'get: "/v1/{age}"': "the variable age is a repeated field or a message",
    'post: "/v1" body: "sub.subfield"': "body: rules.Request has no field",
    'get: "/v1" response_body: "absent"': "response_body: rules.Request has no field",
    'body: "*"': "no HTTP method",
    'custom { path: "/v1" }': "is not an HTTP method",
    'get: "/a" additional_bindings { get: "/b" additional_bindings { get: "/c" } }': "an addition",
}


@pytest.fixture(scope="module")
def rules(load):
    """In Java's naming, and in proto2."""

    def rpc(name, rule, request="Request"):
        return (
            f"rpc {name}({request}) returns (Request) {{ option (google.api.http) = {{{rule}}}; }}"
        )

    services = {f"Example{n}": rpc("GetIt", each[0]) for n, each in enumerate(EXAMPLES)}
    services |= {f"Bad{n}": rpc("GetIt", rule) for n, rule in enumerate(BAD_RULES)}
    services["Clash"] = rpc("A", 'get: "/v1/a/{name}"') + rpc("B", 'get: "/v1/{text=a/*}"')
    services["Strict"] = rpc("GetIt", 'post: "/strict/{id}" body: "*"', "Needy")
    services["Plain"] = "rpc GetIt(Request) returns (Request);"
    schema = """
        syntax = "proto2";
        package rules;
        import "google/api/annotations.proto";
        import "google/protobuf/duration.proto";
        message Part {
          optional string subfield = 1; optional string text = 2;
          optional string a = 3; optional string b = 4; optional string c = 5;
        }
        message Request {
          optional string name = 1; optional string message_id = 2; optional int64 revision = 3;
          optional Part sub = 4; optional Part message = 5; optional string text = 6;
          optional string user_id = 7; repeated string param = 8; optional Part foo = 9;
          optional google.protobuf.Duration age = 10;
        }
        message Needy { required string id = 1; required string text = 2; }
    """
    schema += "\n".join(f"service {name} {{ {body} }}" for name, body in services.items())
    return load("web_rules", schema, "--naming=java")


def test_the_examples_of_http_proto(rules, loop):
    names, echo = [*(f"Example{n}" for n in range(len(EXAMPLES))), "Strict"], Echo()

    def configure(app, channel):
        for name in names:
            client = getattr(rules, f"{name}AsyncClient")(channel)
            app.include_router(rest_router(client), prefix=f"/{name}")

    servicers = [echo.servicer(getattr(rules, f"{name}AsyncServicer")) for name in names]
    with gateway(loop, servicers, configure) as url, httpx2.Client(trust_env=False) as http:
        for name, (_, line, body, expected) in zip(names, EXAMPLES, strict=False):
            http_method, path = line.split()
            assert http.request(http_method, f"{url}/{name}{path}", json=body).status_code == 200
            assert echo.calls.pop().requests == [rules.Request.from_text(expected)]
        assert http.post(f"{url}/Strict/strict/1", json={"text": ""}).status_code == 200
        assert violation(http.post(f"{url}/Strict/strict/1", json={})) == "text"


@pytest.mark.parametrize(("number", "complaint"), list(enumerate(BAD_RULES.values())))
def test_rule_that_cannot_be_served(rules, unopened, number, complaint):
    with pytest.raises(
        ValueError, match=rf"the HTTP rule of rules.Bad{number}.GetIt: .*{complaint}"
    ):
        rest_router(getattr(rules, f"Bad{number}AsyncClient")(unopened))


def test_what_makes_no_router(rules, unopened):
    with pytest.raises(ValueError, match=r"Clash.A and rules.Clash.B both have .* GET /v1/a/\*"):
        rest_router(rules.ClashAsyncClient(unopened))
    with pytest.raises(ValueError, match=r"no RPC of these clients has a google\.api\.http rule"):
        rest_router(rules.PlainAsyncClient(unopened))
    with pytest.raises(TypeError, match="expected a generated asyncio client, got StrictClient"):
        rest_router(rules.StrictClient(unopened))
    with pytest.raises(TypeError, match="headers: expected a collection"):
        rest_router(rules.StrictAsyncClient(unopened), headers="x-till")
