"""Orders as Kafka values, with Confluent's schema registry."""

from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

from generated.shop import Order
from orbuilder.runtime import pb2_class


class OrderValues:
    def __init__(self, registry: SchemaRegistryClient, topic: str) -> None:
        self._context = SerializationContext(topic, MessageField.VALUE)
        self._serialize = ProtobufSerializer(pb2_class(Order), registry)
        self._deserialize = ProtobufDeserializer(pb2_class(Order))

    def write(self, order: Order) -> bytes | None:
        return self._serialize(order.to_pb2(), self._context)

    def read(self, value: bytes) -> Order:
        return Order.from_pb2(self._deserialize(value, self._context))
