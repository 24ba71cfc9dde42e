"""For the tests: a workflow whose sandbox imports the runtime, and restricts `datetime`."""

from datetime import UTC, datetime, timedelta

from temporalio import workflow

from generated.shop import Order
from orbuilder.runtime import from_python, to_python
from orbuilder.runtime.wkt import Any, Duration, Timestamp


@workflow.defn
class UseEverything:
    @workflow.run
    async def run(self, order: Order) -> Order:
        noon = datetime(2020, 1, 1, 12, tzinfo=UTC)
        assert Timestamp.from_datetime(noon) == Timestamp.from_datetime(workflow.now())
        assert Timestamp.from_datetime(noon).to_datetime() == noon
        assert Duration.from_timedelta(timedelta(seconds=3)).seconds == 3
        for time in (noon, Timestamp(seconds=1, nanos=1)):
            full = order.replace(created_at=time, details=Any.pack(order))
            assert Order.from_json(full.to_json()) == Order.from_text(full.to_text()) == full
            assert from_python(Order, to_python(full)) == full
            assert order.id in repr(full) and full in {full}
        return order
