"""A Temporal workflow on messages."""

from temporalio import workflow

# It works without this too, but the sandbox then imports the code again for each run.
with workflow.unsafe.imports_passed_through():
    from generated.shop import Order, Status


@workflow.defn
class ShipOrder:
    @workflow.run
    async def run(self, order: Order) -> Order:
        return order.replace(status=Status.SHIPPED, created_at=workflow.now())
