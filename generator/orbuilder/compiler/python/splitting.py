"""Splitting a very large file into parts that load on first use.

Where a part starts, and what it is called, depend on the names of types and not on their
positions. So an edit to the schema changes a few parts, and not all that come after it.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..model.exports import type_names
from ..model.nodes import Enum, Extension, File, Message, Ref

# A size counts each field, message and enum, and every tenth enum value. Python compiles a part
# in about a tenth of a second, which matters where bytecode is not cached.
SPLIT_ABOVE = 1200
PART_SIZE = 180


@dataclass
class Part:
    """Top-level declarations that share a module."""

    enums: list[Enum] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    extensions: list[Extension] = field(default_factory=list)

    @property
    def exports(self) -> list[str]:
        """The names that the part defines."""
        return type_names(self.enums, self.messages, self.extensions)


def _size(unit: Message | Enum) -> int:
    if isinstance(unit, Enum):
        return 1 + len(unit.values) // 10
    return sum(1 + len(nested.fields) + sum(map(_size, nested.enums)) for nested in unit.walk())


def _used_first(file: File) -> Iterator[Message | Enum]:
    """Each type after the ones that it uses, so that mypy can finish one part at a time."""
    units: list[Message | Enum] = [*file.messages, *file.enums]
    waiting = {unit.ref.path[0]: unit for unit in units}

    def uses(unit: Message | Enum) -> Iterator[str]:
        for message in unit.walk() if isinstance(unit, Message) else ():
            for own in message.fields:
                if isinstance(used := own.value.type, Ref) and used.file == file.name:
                    yield used.path[0]

    for root in units:
        stack = [(root, uses(root))] if waiting.pop(root.ref.path[0], None) else []
        while stack:
            unit, names = stack[-1]
            if (name := next((name for name in names if name in waiting), None)) is None:
                yield stack.pop()[0]
            else:
                unit = waiting.pop(name)
                stack.append((unit, uses(unit)))


def split(file: File) -> list[Part]:
    """The file's parts. An ordinary file is one part, in the order of its declarations."""
    if sum(map(_size, file.messages)) + sum(map(_size, file.enums)) <= SPLIT_ABOVE:
        return [Part(list(file.enums), list(file.messages), list(file.extensions))]
    parts = [Part(extensions=list(file.extensions))] if file.extensions else []
    for units in _cut(list(_used_first(file))):
        enums = [unit for unit in units if isinstance(unit, Enum)]
        parts.append(Part(enums, [unit for unit in units if isinstance(unit, Message)]))
    return parts


def _name_hash(name: str) -> int:
    """A hash that, unlike Python's own, is the same in every process."""
    return int.from_bytes(hashlib.blake2s(name.encode(), digest_size=4).digest())


def _cut(units: list[Message | Enum]) -> Iterator[list[Message | Enum]]:
    """Cut each run of types that is too large in two, before the name with the lowest hash."""
    sizes, hashes = list(map(_size, units)), [_name_hash(unit.ref.path[0]) for unit in units]
    runs = [(0, len(units))]
    while runs:
        start, end = runs.pop()
        if end - start == 1 or sum(sizes[start:end]) <= PART_SIZE:
            yield units[start:end]
        else:
            cut = min(range(start + 1, end), key=hashes.__getitem__)
            runs += [(cut, end), (start, cut)]


def name_parts(parts: list[Part]) -> dict[str, Part]:
    """Each part under its module's name, in the order of those names."""
    numbered: dict[int, Part] = {}
    for part in parts:
        number = 0 if part.extensions else min(map(_name_hash, part.exports)) % 10_000
        while number in numbered:
            number += 1
        numbered[number] = part
    return {f"part_{number}": numbered[number] for number in sorted(numbered)}
