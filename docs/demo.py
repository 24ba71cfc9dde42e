"""A program that uses the generated package. `make demo` type-checks it and runs it."""

from typing import assert_never

from generated.ml import AutotuneOptions
from generated.shop import Card, Order, OrderOrBuilder, Status


def payment(order: OrderOrBuilder) -> str:
    """Takes a message or a builder. mypy proves that no way to pay is forgotten."""
    match order.payment:
        case ("card", card):
            return f"card ending in {card.last_four}"
        case ("voucher", code):
            return f"voucher {code}"
        case ("points", points):
            return f"{points} points"
        case None:
            return "nothing yet"
        case other:
            assert_never(other)


def main() -> None:
    builder = Order.new_builder().set_id("A-1").set_status(Status.OPEN)
    builder.add_items_builder().set_sku("tea").set_quantity(2)
    order = builder.build()
    paid = order.to_builder().set_card(Card(last_four="4242")).build()

    print(repr(order))
    print("Paid with:", payment(order), "and then", payment(paid))
    print("As JSON:", paid.to_json(indent=None))
    print("Survives the wire:", Order.parse_from(paid.to_bytes()) == paid)

    options = AutotuneOptions(cpu_budget=4)
    print("Set:", options.cpu_budget, "Unset:", options.ram_budget, options.get_ram_budget())


if __name__ == "__main__":
    main()
