"""Find the recursive messages, and those that contain required fields.

Only these need checks of depth and of initialization, so the others do not pay for them.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ..descriptors.load import Schema

Edges = Mapping[str, set[str]]


class Graph:
    """Which message types contain which others, directly or not."""

    def __init__(self, schema: Schema) -> None:
        holds: defaultdict[str, set[str]] = defaultdict(set)
        holders: defaultdict[str, set[str]] = defaultdict(set)
        required, extendable = set(), set()
        messages = [
            message
            for file in schema.files.values()
            for message in file.descriptor.message_types_by_name.values()
        ]
        for message in messages:
            messages += message.nested_types
            if message.extension_ranges:
                extendable.add(message.full_name)
            for field in message.fields:
                if field.is_required:
                    required.add(message.full_name)
                if field.message_type is not None:
                    holds[message.full_name].add(field.message_type.full_name)
                    holders[field.message_type.full_name].add(message.full_name)

        self._holds = holds
        self._reached: dict[str, set[str]] = {}
        self._above_cycles = _above_cycles(holds, holders)
        # An extension may be of any type.
        self.has_required = _reachable(required | extendable, holders)
        """The messages that can lack a required field, at any depth."""
        self.recursive = self._above_cycles | _reachable(extendable, holders)
        """The messages that can be of any depth."""

    def closes_cycle(self, holder: str, held: str) -> bool:
        """Whether a message of type `held` can in turn hold one of type `holder`."""
        if held not in self._above_cycles:
            return False
        if held not in self._reached:
            self._reached[held] = _reachable([held], self._holds)
        return holder in self._reached[held]


def _reachable(starts: Iterable[str], edges: Edges) -> set[str]:
    found = set(starts)
    pending = list(found)
    while pending:
        new = edges.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def _above_cycles(holds: Edges, holders: Edges) -> set[str]:
    """The messages that lead to a cycle: those left when leaves are removed until none remain."""
    left = {name: len(held) for name, held in holds.items()}
    gone = [name for name in holders if name not in left]
    for name in gone:
        for holder in holders.get(name, ()):
            left[holder] -= 1
            if not left[holder]:
                gone.append(holder)
    return {name for name, count in left.items() if count}
