"""The base of generated servicers."""

import inspect
from collections.abc import AsyncIterator, Iterable, Iterator
from functools import wraps
from importlib import import_module
from typing import Any

from .methods import Methods, RpcMethod, serializer, tables_of

# By name, so that a standalone copy of the runtime type-checks where grpcio is not installed.
_grpc = import_module("grpc")


class Servicer:
    """Refuses a subclass whose method for an RPC would never be called."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        tables = tables_of(cls)
        if Servicer in cls.__bases__:  # a generated class
            _add_schema_names(cls, tables[0])
        else:
            _refuse_misspelled_methods(cls, tables)


class _Alias:
    """Another name for a method, which follows a subclass's override of it."""

    def __init__(self, method: str) -> None:
        self._method = method

    def __get__(self, servicer: object, cls: type) -> Any:
        return getattr(cls if servicer is None else servicer, self._method)


def _add_schema_names(cls: type, methods: Methods) -> None:
    """grpcio-testing looks a servicer's methods up by their names in the schema."""
    for name, python_name in methods.python_names.items():
        if not name.startswith("_") and name not in vars(cls):
            setattr(cls, name, _Alias(python_name))


def _letters(name: str) -> str:
    """What `GetOrder`, `getOrder` and `get_order` have in common."""
    return name.replace("_", "").lower()


def _refuse_misspelled_methods(cls: type, tables: list[Methods]) -> None:
    python_names = {name for methods in tables for name in methods.python_names.values()}
    missing = set(python_names)
    for base in cls.__mro__:
        if Servicer in base.__bases__:
            continue
        missing -= vars(base).keys()
        wanted = {_letters(name): name for name in sorted(missing)}
        for name, member in vars(base).items():
            is_method = callable(member) or isinstance(member, classmethod)
            is_other = name.startswith("_") or name in python_names or isinstance(member, type)
            if is_method and not is_other and _letters(name) in wanted:
                raise TypeError(
                    f"{base.__qualname__}.{name} would never be called: "
                    f"name the method {wanted[_letters(name)]}"
                )


def _until_complete(requests: Iterable[Any]) -> Iterator[Any]:
    """grpcio ends a cancelled stream like a complete one, and cancels its handler a moment later.

    One more read waits for that, so that the handler does not act on a part of the requests.
    """
    yield from (rest := iter(requests))
    next(rest, None)


async def _until_complete_async(requests: AsyncIterator[Any], context: Any) -> AsyncIterator[Any]:
    async for request in requests:
        yield request
    await context.read()


def _handler(servicer: Servicer, method: RpcMethod) -> Any:
    """The servicer's method. grpcio looks at its kind of function, so a wrapper keeps that."""
    handle = getattr(servicer, method.python_name)

    def block(requests: Any, *context: Any) -> Any:
        return handle(_until_complete(requests), *context)

    async def answer(requests: Any, context: Any) -> Any:
        return await handle(_until_complete_async(requests, context), context)

    async def stream(requests: Any, context: Any) -> AsyncIterator[Any]:
        async for response in handle(_until_complete_async(requests, context), context):
            yield response

    if not method.descriptor.client_streaming:
        return handle
    if inspect.iscoroutinefunction(handle):
        return wraps(handle)(answer)
    return wraps(handle)(stream if inspect.isasyncgenfunction(handle) else block)


def add_to_server(servicer: Servicer, methods: Methods, server: Any) -> None:
    """Have a threaded or asyncio server answer a service's calls with the servicer."""
    handlers = {
        name: getattr(_grpc, f"{method.kind}_rpc_method_handler")(
            _handler(servicer, method),
            method.request_class.parse_from,
            serializer(method.response_class),
        )
        for name, method in methods.items()
    }
    service = methods.service.full_name
    server.add_generic_rpc_handlers([_grpc.method_handlers_generic_handler(service, handlers)])
    server.add_registered_method_handlers(service, handlers)
