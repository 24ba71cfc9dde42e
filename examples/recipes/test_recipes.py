"""The recipes, on a mock registry, a workflow's history and SQLite. None needs a server."""

import asyncio
from datetime import UTC, datetime
from typing import Any

import pytest
from busy_workflow import UseEverything
from confluent_kafka.schema_registry import SchemaRegistryClient
from kafka_values import OrderValues
from order_workflow import ShipOrder
from sqlalchemy import create_engine, select
from sqlalchemy.exc import StatementError
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
from sqlalchemy_column import MessageType
from temporal_payloads import CONVERTER, Messages
from temporalio.api.common.v1 import Payload
from temporalio.api.history.v1 import HistoryEvent
from temporalio.client import WorkflowHistory
from temporalio.worker import Replayer

from generated.shop import Card, Order, Status

NOON = datetime(2020, 1, 1, 12, tzinfo=UTC)
ORDER = Order(id="A-1", labels={"till": "3", "clerk": "Bo"}, card=Card(last_four="4242"))


def test_kafka() -> None:
    registry = SchemaRegistryClient.new_client({"url": "mock://"})
    values, order = OrderValues(registry, "orders"), ORDER.replace(created_at=NOON)
    written = values.write(order)
    assert written is not None and values.read(written) == order
    assert list(registry.get_subjects()) == ["orders-value"]


def test_temporal_payloads() -> None:
    converter = CONVERTER.payload_converter
    payloads = converter.to_payloads([ORDER, {"plain": 1}])
    assert payloads[0].metadata["encoding"] == b"binary/protobuf"
    assert converter.from_payloads(payloads, [Order, dict]) == [ORDER, {"plain": 1}]
    with pytest.raises(RuntimeError) as raised:
        converter.from_payloads(payloads[:1], [Card])
    assert str(raised.value.__cause__) == "expected examples.shop.Card, got examples.shop.Order"


@pytest.mark.parametrize(
    ("workflow", "expected"),
    [(ShipOrder, ORDER.replace(status=Status.SHIPPED, created_at=NOON)), (UseEverything, ORDER)],
)
def test_workflow_in_temporals_sandbox(
    workflow: type, expected: Order, monkeypatch: pytest.MonkeyPatch
) -> None:
    started = {
        "workflow_type": {"name": workflow.__name__},
        "input": {"payloads": CONVERTER.payload_converter.to_payloads([ORDER])},
        "task_queue": {"name": "orders"},
        "original_execution_run_id": "run",
    }
    attributes: dict[str, Any] = {
        "workflow_execution_started": started,
        "workflow_task_scheduled": {},
        "workflow_task_started": {"scheduled_event_id": 2},
        "workflow_task_completed": {"scheduled_event_id": 2, "started_event_id": 3},
        "workflow_execution_completed": {"workflow_task_completed_event_id": 4},
    }
    events = []
    for number, (kind, values) in enumerate(attributes.items(), 1):
        fields = {"event_type": f"EVENT_TYPE_{kind.upper()}", f"{kind}_event_attributes": values}
        events.append(HistoryEvent(event_id=number, **fields))
        events[-1].event_time.FromDatetime(NOON)

    results, to_payload = [], Messages.to_payload

    def record(self: Messages, value: Any) -> Payload | None:
        results.append(value)
        return to_payload(self, value)

    monkeypatch.setattr(Messages, "to_payload", record)
    replayer = Replayer(workflows=[workflow], data_converter=CONVERTER)
    asyncio.run(asyncio.wait_for(replayer.replay_workflow(WorkflowHistory("id", events)), 100))
    [result] = results
    assert (type(result) is Order) == (workflow is ShipOrder)  # the other has its own import
    assert Order.parse_from(result.to_bytes()) == expected


class Base(DeclarativeBase):
    pass


class Sale(Base):
    __tablename__ = "sales"

    id: Mapped[int] = mapped_column(primary_key=True)
    order: Mapped[Order | None] = mapped_column(MessageType(Order))


def test_sqlalchemy() -> None:
    engine = create_engine("sqlite://")
    Base.metadata.create_all(engine)
    with Session(engine) as session:
        session.add_all([Sale(order=ORDER), Sale(order=Order()), Sale(order=None)])
        session.commit()
        session.scalars(select(Sale).where(Sale.order == ORDER)).one().order = Order(id="B-2")
        session.commit()
        assert session.scalars(select(Sale.order)).all() == [Order(id="B-2"), Order(), None]
        session.add(Sale(order=Card()))
        with pytest.raises(StatementError, match="expected Order, got Card"):
            session.commit()
