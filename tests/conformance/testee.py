"""The program that Google's conformance runner drives, written on the generated API alone.

It imports the suite's schemas from a generated package named `suite`. Each request and response is
preceded by its length, in four little-endian bytes.
"""

import sys
from importlib import import_module

from google.protobuf.message import DecodeError, EncodeError
from suite.conformance import ConformanceRequest, ConformanceResponse, TestCategory, WireFormat

from orbuilder.runtime import Message

SCHEMAS = (
    "proto2",
    "proto3",
    "proto2_editions",
    "proto3_editions",
    "edition2023",
    "edition_unstable",
)


def message_types() -> dict[str, type[Message]]:
    modules = [
        import_module(f"suite.google.protobuf.test_messages_{name}_proto") for name in SCHEMAS
    ]
    return {
        member.get_descriptor().full_name: member
        for module in modules
        for name, member in vars(module).items()
        if name.startswith("TestAll") and issubclass(member, Message)
    }


def read(message_type: type[Message], request: ConformanceRequest) -> Message:
    match request.payload:
        case ("protobuf_payload", data):
            return message_type.parse_from(data)
        case ("json_payload", text):
            lenient = request.test_category is TestCategory.JSON_IGNORE_UNKNOWN_PARSING_TEST
            return message_type.from_json(text, ignore_unknown_fields=lenient)
        case ("text_payload", text):
            return message_type.from_text(text)
    raise NotImplementedError(request.get_payload_case())


def write(message: Message, request: ConformanceRequest) -> ConformanceResponse:
    match request.requested_output_format:
        case WireFormat.PROTOBUF:
            return ConformanceResponse(protobuf_payload=message.to_bytes())
        case WireFormat.JSON:
            return ConformanceResponse(json_payload=message.to_json())
        case WireFormat.TEXT_FORMAT:
            text = message.to_text(print_unknown_fields=request.print_unknown_fields)
            return ConformanceResponse(text_payload=text)
    raise NotImplementedError(request.requested_output_format)


def answer(message_type: type[Message], request: ConformanceRequest) -> ConformanceResponse:
    try:
        message = read(message_type, request)
    except DecodeError as error:
        return ConformanceResponse(parse_error=str(error))
    try:
        return write(message, request)
    except EncodeError as error:
        return ConformanceResponse(serialize_error=str(error))


def main() -> None:
    types = message_types()
    source, sink = sys.stdin.buffer, sys.stdout.buffer
    while header := source.read(4):
        request = ConformanceRequest.parse_from(source.read(int.from_bytes(header, "little")))
        try:
            response = answer(types[request.message_type], request)
        except Exception as error:
            response = ConformanceResponse(runtime_error=repr(error))
        data = response.to_bytes()
        sink.write(len(data).to_bytes(4, "little") + data)
        sink.flush()


if __name__ == "__main__":
    main()
