"""What the reference covers: the generated types, and the imported types that they refer to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from ..compiler.descriptors.load import Schema
from ..compiler.model.build import build_files
from ..compiler.model.nodes import Enum, Extension, File, Message, Model, Ref, Service
from ..compiler.options import Options

T = TypeVar("T", Message, Enum, Service, Extension)


@dataclass(frozen=True)
class Topic(Generic[T]):
    """A declaration that the reference describes, with its names and its file."""

    item: T
    full_name: str
    name: str
    """In Python, from its module down: `Order.Item`."""
    file: File
    deprecated: bool
    """True also if its file is, or a message around it."""
    parent: Message | None = None


@dataclass(frozen=True)
class Package:
    """A protobuf package. Nested declarations are listed with the rest, all sorted by name."""

    name: str
    is_generated: bool
    """False if all of it is well-known or extern."""
    files: tuple[File, ...]
    messages: tuple[Topic[Message], ...]
    enums: tuple[Topic[Enum], ...]
    services: tuple[Topic[Service], ...]
    extensions: tuple[Topic[Extension], ...]

    @property
    def title(self) -> str:
        """Its name, as a heading shows it."""
        return self.name or "(no package)"

    @property
    def counts(self) -> str:
        """How much it declares: `2 messages, 1 enum`."""
        counts = {
            "service": len(self.services),
            "message": len(self.messages),
            "enum": len(self.enums),
            "extension": len(self.extensions),
        }
        return ", ".join(f"{n:,} {noun}{'s' * (n > 1)}" for noun, n in counts.items() if n)

    @property
    def pages(self) -> Sequence[Topic[Message] | Topic[Enum] | Topic[Service]]:
        """The declarations that have a page each."""
        return (*self.services, *self.messages, *self.enums)


@dataclass(frozen=True)
class _Selection:
    """The top-level declarations that are taken from one file."""

    file: File
    messages: Sequence[Message]
    enums: Sequence[Enum]
    services: Sequence[Service] = ()
    extensions: Sequence[Extension] = ()


def collect_packages(schema: Schema, model: Model, options: Options) -> tuple[Package, ...]:
    """The packages to document, sorted by name."""
    generated = {file.name for file in model.files}
    rest = build_files(schema, [n for n in schema.files if n not in generated], (options.naming,))
    selections = [_Selection(f, f.messages, f.enums, f.services, f.extensions) for f in model.files]
    selections += _referenced(selections, rest.files)

    by_package: defaultdict[str, list[_Selection]] = defaultdict(list)
    for selection in sorted(selections, key=lambda selection: selection.file.name):
        by_package[selection.file.package].append(selection)
    return tuple(
        _package(name, parts, schema, any(part.file.name in generated for part in parts))
        for name, parts in sorted(by_package.items())
    )


def _referenced(start: Iterable[_Selection], files: Sequence[File]) -> Iterator[_Selection]:
    """The types of `files` that `start` mentions, those that these mention, and so on."""
    tops = {(file.name, m.ref.path[0]): m for file in files for m in file.messages}
    pending = [ref for s in start for ref in _mentions(s.messages, s.extensions, s.services)]
    wanted = set()
    while pending:
        ref = pending.pop()
        top = ref.file, ref.path[0]
        if top not in wanted:
            wanted.add(top)
            pending += _mentions([tops[top]]) if top in tops else ()
    for file in files:
        messages = [m for m in file.messages if (file.name, m.ref.path[0]) in wanted]
        enums = [e for e in file.enums if (file.name, e.ref.path[0]) in wanted]
        if messages or enums:
            yield _Selection(file, messages, enums)


def _mentions(
    messages: Iterable[Message],
    extensions: Iterable[Extension] = (),
    services: Iterable[Service] = (),
) -> Iterator[Ref]:
    walked = [message for top in messages for message in top.walk()]
    extensions = [*extensions, *(extension for m in walked for extension in m.extensions)]
    values = [*(f.value for m in walked for f in m.fields), *(e.value for e in extensions)]
    yield from (value.type for value in values if isinstance(value.type, Ref))
    yield from (extension.extended for extension in extensions)
    yield from (ref for s in services for rpc in s.rpcs for ref in (rpc.request, rpc.response))


def _package(name: str, parts: Sequence[_Selection], schema: Schema, is_generated: bool) -> Package:
    messages: list[Topic[Message]] = []
    enums: list[Topic[Enum]] = []
    services: list[Topic[Service]] = []
    extensions: list[Topic[Extension]] = []

    def add(file: File, scope: _Selection | Message, parent: Message | None, is_old: bool) -> None:
        def topic(item: T, full_name: str, path: Iterable[str]) -> Topic[T]:
            return Topic(item, full_name, ".".join(path), file, is_old or item.deprecated, parent)

        around = parent.ref.path if parent else ()
        enums.extend(topic(e, e.ref.full_name, e.ref.path) for e in scope.enums)
        extensions.extend(topic(x, x.full_name, (*around, x.attribute)) for x in scope.extensions)
        for m in scope.messages:
            messages.append(topic(m, m.ref.full_name, m.ref.path))
            add(file, m, m, is_old or m.deprecated)
        if isinstance(scope, _Selection):
            services.extend(
                topic(s, s.full_name, s.full_name.split(".")[-1:]) for s in scope.services
            )

    for part in parts:
        add(part.file, part, None, schema.files[part.file.name].proto.options.deprecated)
    files = tuple(part.file for part in parts)
    return Package(
        name,
        is_generated,
        files,
        _sorted(messages),
        _sorted(enums),
        _sorted(services),
        _sorted(extensions),
    )


def _sorted(topics: Iterable[Topic[T]]) -> tuple[Topic[T], ...]:
    return tuple(sorted(topics, key=lambda topic: (topic.name.lower(), topic.full_name)))
