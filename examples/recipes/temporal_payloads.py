"""Messages as the arguments and results of Temporal's workflows and activities.

Pass `data_converter=CONVERTER` to `Client.connect`. Temporal's other SDKs can read the payloads.
"""

from typing import Any

from temporalio.api.common.v1 import Payload
from temporalio.converter import (
    BinaryProtoPayloadConverter,
    CompositePayloadConverter,
    DataConverter,
    DefaultPayloadConverter,
)


class Messages(BinaryProtoPayloadConverter):
    """It does not use `isinstance`, as the workflow sandbox may import the classes again."""

    def to_payload(self, value: Any) -> Payload | None:
        return super().to_payload(value.to_pb2() if hasattr(value, "to_pb2") else value)

    def from_payload(self, payload: Payload, type_hint: Any = None) -> Any:
        if not hasattr(type_hint, "from_pb2"):
            return super().from_payload(payload, type_hint)
        expected, found = type_hint.get_descriptor().full_name, payload.metadata["messageType"]
        if found.decode() != expected:
            raise RuntimeError(f"expected {expected}, got {found.decode()}")
        return type_hint.parse_from(payload.data)


class Payloads(CompositePayloadConverter):
    def __init__(self) -> None:
        # `Messages` takes the place of the default converter that has the same encoding.
        super().__init__(*DefaultPayloadConverter.default_encoding_payload_converters, Messages())


CONVERTER = DataConverter(payload_converter_class=Payloads)
