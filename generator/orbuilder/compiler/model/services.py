"""The model of a file's services: class names, method names and signatures."""

from collections.abc import Mapping

from google.protobuf.descriptor_pb2 import FileDescriptorProto, MethodDescriptorProto

from ..descriptors.comments import Path, rpc_declaration
from ..options import Naming
from . import annotations as symbols
from . import naming, reserved
from .annotations import ASYNC_ITERATOR, ITERABLE, ITERATOR, generic, union
from .naming import Namespace
from .nodes import Parameter, Rpc, Service, Signature, Symbol, Type
from .type_names import Catalog, qualified

_CLASSES = ("Client", "AsyncClient", "Servicer", "AsyncServicer")

_CALL_OPTIONS = tuple(
    Parameter(name, union(option, "None"), "None")
    for name, option in {
        "timeout": symbols.FLOAT,
        "metadata": symbols.METADATA,
        "credentials": Symbol("grpc", "CallCredentials"),
        "wait_for_ready": symbols.BOOL,
        "compression": Symbol("grpc", "Compression"),
    }.items()
)

# A blocking call with one response returns only that, so its metadata needs another way out.
_CALLBACK = generic(
    Symbol("collections.abc", "Callable"),
    ("[", Symbol("grpc", "Call"), "]"),
    Symbol("builtins", "object"),
)
_ON_SUCCESS = Parameter("on_success", union(_CALLBACK, "None"), "None")


def build_services(
    file: FileDescriptorProto, catalog: Catalog, comments: Mapping[Path, str], style: Naming
) -> tuple[Service, ...]:
    classes = Namespace(reserved.MODULE).claim(
        {(service.name, cls): service.name + cls for service in file.service for cls in _CLASSES}
    )
    services = []
    for index, service in enumerate(file.service):
        path = (FileDescriptorProto.SERVICE_FIELD_NUMBER, index)
        methods = Namespace(reserved.SERVICE).claim(
            {method.name: naming.rpc_name(method.name, style) for method in service.method}
        )
        rpcs = tuple(
            _rpc(
                method,
                methods[method.name],
                rpc_declaration(method, file),
                comments.get((*path, service.METHOD_FIELD_NUMBER, position), ""),
                catalog,
            )
            for position, method in enumerate(service.method)
        )
        client, async_client, servicer, async_servicer = (
            classes[service.name, cls] for cls in _CLASSES
        )
        services.append(
            Service(
                full_name=qualified(file.package, service.name),
                comment=comments.get(path, ""),
                deprecated=service.options.deprecated,
                client=client,
                async_client=async_client,
                servicer=servicer,
                async_servicer=async_servicer,
                add_to_server=naming.ADD_TO_SERVER[style],
                rpcs=rpcs,
            )
        )
    return tuple(services)


def _rpc(
    method: MethodDescriptorProto, name: str, declaration: str, comment: str, catalog: Catalog
) -> Rpc:
    request, response = catalog.refs[method.input_type[1:]], catalog.refs[method.output_type[1:]]
    words = [
        "stream" if on else "unary" for on in (method.client_streaming, method.server_streaming)
    ]

    def takes(stream: Type, default: str | None = None) -> Parameter:
        if method.client_streaming:
            return Parameter("requests", stream, default)
        return Parameter("request", (request,))

    def gives(stream: Symbol) -> Type:
        return generic(stream, response) if method.server_streaming else (response,)

    blocking_options = _CALL_OPTIONS if method.server_streaming else (*_CALL_OPTIONS, _ON_SUCCESS)
    any_stream = union(generic(ITERABLE, request), generic(symbols.ASYNC_ITERABLE, request), "None")
    call = Symbol("grpc", f"aio.{words[0].title()}{words[1].title()}Call")
    context = Parameter("context", (Symbol("grpc", "ServicerContext"),))
    async_context = generic(Symbol("grpc", "aio.ServicerContext"), request, response)
    return Rpc(
        name=method.name,
        method=name,
        declaration=declaration,
        comment=comment,
        deprecated=method.options.deprecated,
        request=request,
        response=response,
        client_streams=method.client_streaming,
        server_streams=method.server_streaming,
        kind="_".join(words),
        client=Signature(
            (takes(generic(ITERABLE, request)), *blocking_options), gives(symbols.RESPONSE_STREAM)
        ),
        async_client=Signature(
            (takes(any_stream, "None"), *_CALL_OPTIONS), generic(call, request, response)
        ),
        servicer=Signature((takes(generic(ITERATOR, request)), context), gives(ITERATOR)),
        async_servicer=Signature(
            (takes(generic(ASYNC_ITERATOR, request)), Parameter("context", async_context)),
            gives(ASYNC_ITERATOR),
        ),
    )
