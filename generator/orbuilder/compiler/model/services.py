"""The model of a file's services: class names, method names and signatures."""

from collections.abc import Mapping

from google.protobuf.descriptor_pb2 import FileDescriptorProto, MethodDescriptorProto

from ...runtime import namespaces
from ...runtime.namespaces import Namespace
from ..descriptors.comments import Path, rpc_declaration
from ..options import Naming
from . import annotations, naming
from .annotations import ASYNC_ITERATOR, ITERABLE, ITERATOR, generic, union
from .nodes import Parameter, Ref, Rpc, Service, Signature, Symbol, Type
from .type_names import Catalog, qualified

_CLASSES = ("Client", "AsyncClient", "Servicer", "AsyncServicer")
_FUTURE_SUFFIX = {Naming.PYTHON: "_future", Naming.JAVA: "Future"}

_CALL_OPTIONS = tuple(
    Parameter(name, union(option, "None"), "None")
    for name, option in {
        "timeout": annotations.FLOAT,
        "metadata": annotations.METADATA,
        "credentials": Symbol("grpc", "CallCredentials"),
        "wait_for_ready": annotations.BOOL,
        "compression": Symbol("grpc", "Compression"),
    }.items()
)

# A blocking call with one response returns only that, so its metadata needs another way out.
_CALLBACK = generic(annotations.CALLABLE, ("[", Symbol("grpc", "Call"), "]"), annotations.OBJECT)
_ON_SUCCESS = Parameter("on_success", union(_CALLBACK, "None"), "None")


def build_services(
    file: FileDescriptorProto, catalog: Catalog, comments: Mapping[Path, str], style: Naming
) -> tuple[Service, ...]:
    """The file's services, each with the names of its four classes and of their members."""
    classes = Namespace(namespaces.MODULE).claim(
        {(service.name, cls): service.name + cls for service in file.service for cls in _CLASSES}
    )
    services = []
    for index, service in enumerate(file.service):
        path = (FileDescriptorProto.SERVICE_FIELD_NUMBER, index)
        members = Namespace(namespaces.SERVICE)
        methods = members.claim({m.name: naming.rpc_name(m.name, style) for m in service.method})
        # The RPCs' names are claimed first, so no other member can rename one.
        name_constant = members.claim_one("SERVICE_NAME")
        methods_constant = members.claim_one("METHODS")
        futures = members.claim(
            {
                method.name: naming.rpc_name(method.name, style) + _FUTURE_SUFFIX[style]
                for method in service.method
                if not method.server_streaming
            }
        )
        rpcs = tuple(
            _rpc(
                method,
                methods[method.name],
                futures.get(method.name),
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
                name_constant=name_constant,
                methods_constant=methods_constant,
                # No method can hide it: neither naming puts a capital after an underscore.
                methods_table=f"_METHODS_OF_{service.name}",
                name=service.name,
                file_descriptor=Ref(file.name, ("DESCRIPTOR",), file.package),
                rpcs=rpcs,
            )
        )
    return tuple(services)


def _rpc(
    method: MethodDescriptorProto,
    name: str,
    future_name: str | None,
    declaration: str,
    comment: str,
    catalog: Catalog,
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
    any_stream = union(
        generic(ITERABLE, request), generic(annotations.ASYNC_ITERABLE, request), "None"
    )
    call = Symbol("grpc", f"aio.{words[0].title()}{words[1].title()}Call")
    context = Parameter("context", (Symbol("grpc", "ServicerContext"),))
    async_context = generic(Symbol("grpc", "aio.ServicerContext"), request, response)
    # An asyncio handler may yield its responses, or write them to the context and return nothing.
    yields_or_writes = union(
        generic(ASYNC_ITERATOR, response), generic(annotations.AWAITABLE, "None")
    )
    return Rpc(
        name=method.name,
        method=name,
        future_method=future_name,
        declaration=declaration,
        comment=comment,
        deprecated=method.options.deprecated,
        request=request,
        response=response,
        client_streams=method.client_streaming,
        server_streams=method.server_streaming,
        kind="_".join(words),
        client=Signature(
            (takes(generic(ITERABLE, request)), *blocking_options),
            gives(annotations.RESPONSE_STREAM),
        ),
        future=Signature(
            (takes(generic(ITERABLE, request)), *_CALL_OPTIONS),
            generic(Symbol("grpc", "Future"), response),
        ),
        async_client=Signature(
            (takes(any_stream, "None"), *_CALL_OPTIONS), generic(call, request, response)
        ),
        servicer=Signature((takes(generic(ITERATOR, request)), context), gives(ITERATOR)),
        async_servicer=Signature(
            (takes(generic(ASYNC_ITERATOR, request)), Parameter("context", async_context)),
            yields_or_writes if method.server_streaming else (response,),
        ),
    )
