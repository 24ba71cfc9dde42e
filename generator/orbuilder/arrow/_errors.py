"""Errors about a table's contents. They name places and quote no cell, which may be a secret."""

from bisect import bisect_left
from collections.abc import Callable


def bad_column(path: str, problem: str) -> ValueError:
    return ValueError(f"the column {path} {problem}")


def first_failure(rows: int, convert: Callable[[int], object]) -> tuple[int, ValueError]:
    """The first row at fault and its error, in a batch that failed.

    `convert` is given a count, and converts that many rows from the start of the batch.
    """
    errors = {}

    def fails(row: int) -> bool:
        try:
            convert(row + 1)
        except ValueError as error:
            errors[row] = error
        return row in errors

    row = bisect_left(range(rows), True, key=fails)
    return row, errors[row]
