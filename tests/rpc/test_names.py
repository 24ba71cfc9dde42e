"""Services and methods whose names Python, or the generated code, already uses."""

from importlib import import_module

import pytest

from orbuilder.runtime.wkt import Empty, StringValue, Timestamp
from tests.rpc.peers import (
    PATIENCE,
    async_channel,
    asyncio_server,
    channel,
    generate,
    importable,
    run_module,
    threaded_server,
)
from tests.support.shared import ROOT, shared_path

NAMINGS = ("python", "java")

# From a method's name in the schema to its names in the two namings.
HOSTILE = {
    **{
        name: (name, name)
        for name in (
            *("request", "requests", "response", "call", "method", "self", "context", "server"),
            *("channel", "timeout", "metadata", "name", "handlers", "grpc", "annotations"),
            *("iter", "float", "bool", "object", "dict", "str", "tuple"),
        )
    },
    "_channel": ("_channel_", "Channel"),
    "_orb_bind": ("x_orb_bind", "OrbBind"),
    "_rt": ("_rt_", "Rt"),
    "_grpc": ("_grpc_", "Grpc"),
    "_builtins": ("_builtins_", "Builtins"),
    "_hostile_proto": ("_hostile_proto", "HostileProto"),
    "_Iterable": ("_iterable", "Iterable"),
    "_Callable": ("_callable", "Callable"),
    "_Any": ("_any", "Any"),
    "_None": ("_none", "None_"),
    "__init__": ("x__init__", "Init"),
    "AddToServer": ("add_to_server_", "addToServer_"),
    "await": ("await_", "await_"),
    "options": ("options", "options"),
    "_Awaitable": ("_awaitable", "Awaitable"),
    "SERVICE_NAME": ("service_name", "sERVICENAME"),
    "_METHODS": ("_methods", "METHODS"),
    "CallFuture": ("call_future", "callFuture"),
}
# Each service has every one of those methods, all of one kind.
SERVICES = {
    "request": ("", ""),
    "self": ("", "stream"),
    "iter": ("stream", ""),
    "_channel": ("stream", "stream"),
}


def hostile_schema():
    lines = [
        'syntax = "proto3";',
        "package rpc_names;",
        "message Text { string text = 1; }",
        "service call {}",
        "service float {}",
        "service floatAsync {}",
    ]
    for service, (takes, gives) in SERVICES.items():
        lines.append(f"service {service} {{")
        lines += (f"rpc {rpc}({takes} Text) returns ({gives} Text);" for rpc in HOSTILE)
        lines.append("}")
    return "\n".join(lines)


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    sources, folder = tmp_path_factory.mktemp("sources"), tmp_path_factory.mktemp("hostile")
    (sources / "hostile.proto").write_text(hostile_schema())
    for naming in NAMINGS:
        generate(sources, folder / f"hostile_{naming}", naming)
    with importable(folder):
        yield folder


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    for naming in NAMINGS:
        generate(shared_path("cases", "valid", "services"), folder / f"cases_{naming}", naming)
    with importable(folder):
        yield folder


def register(servicer, naming):
    return servicer.add_to_server if naming == "python" else servicer.addToServer


def signing(text, rpc, takes, gives, is_async):
    """A servicer's method that answers with its name in the schema and what it was sent."""

    def reply(self, request, context):
        return text(text=f"{rpc} {(next(request) if takes else request).text}")

    def replies(self, request, context):
        yield reply(self, request, context)

    async def async_reply(self, request, context):
        return text(text=f"{rpc} {(await anext(request) if takes else request).text}")

    async def async_replies(self, request, context):
        yield await async_reply(self, request, context)

    if is_async:
        return async_replies if gives else async_reply
    return replies if gives else reply


def answers(package, service, text, methods, naming, loop):
    """What each method answers over a channel. `methods` has (rpc, takes, gives) by name."""
    base = getattr(package, f"{service}{'Async' if loop else ''}Servicer")
    members = {name: signing(text, *shape, bool(loop)) for name, shape in methods.items()}
    registration = register(type("Implementation", (base,), members)(), naming)

    def start(client, name):
        request = text(text="hello")
        return getattr(client, name)([request] if methods[name][1] else request, timeout=PATIENCE)

    async def ask(address):
        async with async_channel(address) as opened:
            client, found = getattr(package, f"{service}AsyncClient")(opened), []
            for name, (_, _, gives) in methods.items():
                call = start(client, name)
                found += [each async for each in call] if gives else [await call]
            return found

    if loop:
        with asyncio_server(loop, registration) as address:
            return [each.text for each in loop.run(ask(address))]
    with threaded_server(registration) as address, channel(address) as opened:
        client, found = getattr(package, f"{service}Client")(opened), []
        for name, (_, _, gives) in methods.items():
            found += start(client, name) if gives else [start(client, name)]
        return [each.text for each in found]


@pytest.fixture(params=["sync", "async"])
def maybe_loop(request, loop):
    return loop if request.param == "async" else None


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize("service", SERVICES)
def test_hostile_names_over_a_channel(hostile, service, naming, maybe_loop):
    package = import_module(f"hostile_{naming}")
    methods = {
        names[NAMINGS.index(naming)]: (rpc, *SERVICES[service]) for rpc, names in HOSTILE.items()
    }
    found = answers(package, service, package.Text, methods, naming, maybe_loop)
    assert found == [f"{rpc} hello" for rpc in HOSTILE]


@pytest.mark.parametrize("naming", NAMINGS)
def test_service_without_methods(hostile, naming, maybe_loop):
    package = import_module(f"hostile_{naming}")
    assert answers(package, "call", package.Text, {}, naming, maybe_loop) == []


@pytest.mark.parametrize(("naming", "name"), [("python", "call_future"), ("java", "callFuture")])
def test_newer_members_give_way_to_rpcs(hostile, naming, name):
    package = import_module(f"hostile_{naming}")
    assert "rpc CallFuture(" in getattr(package.requestClient, name).__doc__
    assert "the call of `call`" in getattr(package.requestClient, name + "_").__doc__
    assert package.requestServicer.SERVICE_NAME == "rpc_names.request"
    table = package.requestClient.METHODS_ if naming == "java" else package.requestClient.METHODS
    assert table["CallFuture"].python_name == name


def test_services_that_want_the_same_class_name(hostile):
    package = import_module("hostile_python")
    assert "asyncio client of `rpc_names.float`" in package.floatAsyncClient.__doc__
    assert "blocking client of `rpc_names.floatAsync`" in package.floatAsyncClient_.__doc__


@pytest.mark.parametrize("output", ["hostile", "cases"])
def test_output_passes_mypy_with_no_suppression(request, output, tmp_path_factory):
    packages = sorted(request.getfixturevalue(output).glob(f"{output}_*"))
    texts = [path.read_text() for package in packages for path in package.rglob("*_grpc.py")]
    assert texts
    assert not any("type: ignore" in text or "# mypy:" in text for text in texts)
    cache = tmp_path_factory.getbasetemp() / "rpc-mypy-cache"
    assert run_module("mypy", "--strict", "--cache-dir", cache, *packages, cwd=ROOT).startswith(
        "Success"
    )


@pytest.mark.parametrize(
    ("naming", "urls"), [("python", ("get_url", "get_url_")), ("java", ("getURL", "getUrl"))]
)
def test_keywords_and_clashing_methods(cases, naming, urls, maybe_loop):
    package = import_module(f"cases_{naming}.services")
    names = ("import_", "continue_", "from_", "none", *urls)
    rpcs = ("Import", "Continue", "from", "None", "GetURL", "GetUrl")
    methods = {name: (rpc, False, rpc == "None") for name, rpc in zip(names, rpcs, strict=True)}
    found = answers(package, "Keywords", package.Note, methods, naming, maybe_loop)
    assert found == [f"{rpc} hello" for rpc in rpcs]


@pytest.mark.parametrize("naming", NAMINGS)
def test_renamed_method_keeps_its_name_on_the_wire(cases, naming):
    package = import_module(f"cases_{naming}.services")

    class Keywords(package.KeywordsServicer):
        def from_(self, request, context):
            return package.Note(text="reached")

    with threaded_server(register(Keywords(), naming)) as address, channel(address) as opened:
        data = opened.unary_unary("/cases.services.Keywords/from")(b"", timeout=PATIENCE)
    assert package.Note.parse_from(data).text == "reached"


@pytest.mark.parametrize("naming", NAMINGS)
def test_nested_well_known_and_imported_messages(cases, naming):
    package = import_module(f"cases_{naming}.services")
    words = []

    class Notes(package.NotesServicer):
        def now(self, request, context):
            return Timestamp(seconds=7)

        def words(self, requests, context):
            words.extend(word.value for word in requests)
            return Empty()

    class Relay(package.RelayServicer):
        def note(self, request, context):
            return package.Note.Ack(ok=request.text == "yes")

    server = threaded_server(register(Notes(), naming), register(Relay(), naming))
    with server as address, channel(address) as opened:
        notes = package.NotesClient(opened)
        assert notes.now(Empty()) == Timestamp(seconds=7)
        assert notes.words(StringValue(value=word) for word in "ab") == Empty()
        assert package.RelayClient(opened).note(package.Note(text="yes")).ok
    assert words == ["a", "b"]
