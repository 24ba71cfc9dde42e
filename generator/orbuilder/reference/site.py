"""The whole site: each page's path and text."""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from ..compiler.descriptors.load import Schema
from ..compiler.model.nodes import Enum, Message, Model, Service
from ..compiler.options import Options
from ..compiler.python.templating import NOTICE, environment
from . import addresses, links
from .addresses import ASSETS, DEPRECATED, INDEX, Addresses, runtime_page
from .contents import Package, Topic, collect_packages
from .deprecations import deprecated_declarations
from .files import package_comments, source_files
from .import_lines import ImportLines
from .introspection import RuntimeClass, runtime_classes, runtime_exports
from .links import Linker, comma_separated, href, link
from .members import Members
from .notes import Notes
from .prose import Prose
from .reexports import classes_of, find_reexports
from .search import as_json, package_entries, runtime_entries
from .uses import Uses

SUFFIXES = (".html", ".css", ".js")
"""The endings of the files that a site has."""


class Page(NamedTuple):
    """A file of the site: its path, and the function that gives its text."""

    path: str
    render: Callable[[], str]


class Site:
    """The reference of a schema's generated API."""

    def __init__(
        self, schema: Schema, model: Model, options: Options, package: str, code: Path | None = None
    ) -> None:
        """Programs import the generated code as `package`. `code` is its folder, if known."""
        packages = collect_packages(schema, model, options)
        notes = Notes(schema.files[file.name] for package in packages for file in package.files)
        self.packages = [
            p for p in packages if p.counts or any(notes.in_file[file.name] for file in p.files)
        ]
        self._runtime = runtime_classes(options.naming)
        self._exports = runtime_exports(options.naming)
        self._addresses = Addresses(self.packages)
        self._linker = Linker(self.packages, self._addresses, self._runtime, self._exports.names)
        self._imports = ImportLines(package, options, find_reexports(model.files, code))
        self._files = {
            p.name: source_files(p, schema, notes, self._imports, self._addresses)
            for p in self.packages
        }
        self._uses = Uses(self.packages, self._linker, options.naming)
        self._inherited = functools.cache(self._inherited_by)
        prose = Prose(self._linker.declaration, notes.directives)
        self._shared = {
            "notice": NOTICE,
            "site": package,
            "root": "../",
            "paths": addresses,
            "addresses": self._addresses,
            "links": links,
            "linker": self._linker,
            "imports": self._imports,
            "prose": prose,
            "notes": notes,
            "members": Members(self._linker, prose, options.naming),
        }

    def pages(self) -> Sequence[Page]:
        """Every file of the site. None is rendered until it is asked for."""
        pages = [
            self._page(
                INDEX,
                "index.html.j2",
                root="",
                generated=[package for package in self.packages if package.is_generated],
                imported=[package for package in self.packages if not package.is_generated],
            ),
            self._deprecated(),
            self._page(f"{ASSETS}/style.css", "style.css.j2"),
            self._page(f"{ASSETS}/search.js", "search.js.j2"),
            self._search_index(),
            self._page(
                runtime_page(),
                "runtime.html.j2",
                classes=self._runtime.values(),
                exports=self._exports,
            ),
            *map(self._runtime_class, self._runtime.values()),
        ]
        for package in self.packages:
            pages += self._package(package)
        return pages

    def _page(self, path: str, template: str, **values: object) -> Page:
        source = environment().get_template(f"reference/{template}")
        return Page(path, lambda: source.render(self._shared | values))

    def _search_index(self) -> Page:
        entries = list(runtime_entries(self._runtime, self._exports, self._imports.runtime))
        for package in self.packages:
            entries += package_entries(package, self._files[package.name], self._addresses)
        return self._page(f"{ASSETS}/index.js", "index.js.j2", index=as_json(entries))

    def _deprecated(self) -> Page:
        packages = []
        for package in self.packages:
            files = [file for file in self._files[package.name] if file.deprecated]
            declarations = deprecated_declarations(package)
            if files or declarations:
                packages.append((package, files, declarations))
        return self._page(DEPRECATED, "deprecated.html.j2", packages=packages)

    def _runtime_class(self, cls: RuntimeClass) -> Page:
        return self._page(
            runtime_page(cls.name),
            "runtime_class.html.j2",
            cls=cls,
            import_line=self._imports.of_runtime(cls.module, cls.name),
            inherited=self._inherited((cls.base,) if cls.base else (), frozenset()),
        )

    def _package(self, package: Package) -> Iterator[Page]:
        yield self._page(
            self._addresses.package(package.name),
            "package.html.j2",
            package=package,
            files=self._files[package.name],
            comments=package_comments(self._files[package.name]),
            extensions=[topic for topic in package.extensions if topic.parent is None],
        )
        for file in self._files[package.name]:
            yield self._page(file.path, "file.html.j2", package=package, file=file)
        for message in package.messages:
            yield self._message(package, message)
            yield self._uses_of(package, message, "message")
        for enum in package.enums:
            yield self._topic(
                package, enum, "enum", self._imports.of_types(enum.file, enum.item.ref.path[0])
            )
            yield self._uses_of(package, enum, "enum")
        for topic in package.services:
            line = self._imports.of_services(topic.file, *classes_of(topic.item))
            yield self._topic(package, topic, "service", line)

    def _message(self, package: Package, topic: Topic[Message]) -> Page:
        message = topic.item
        overridden = frozenset(method.name for method in message.factories)
        return self._topic(
            package,
            topic,
            "message",
            self._imports.of_types(topic.file, message.ref.path[0], message.view.path[0]),
            nested=[
                *(("message", nested) for nested in message.messages),
                *(("enum", nested) for nested in message.enums),
            ],
            inherited=self._inherited(
                ("MessageOrBuilder", "Message", "MessageBuilder"), overridden
            ),
        )

    def _topic(
        self,
        package: Package,
        topic: Topic[Message] | Topic[Enum] | Topic[Service],
        kind: str,
        import_line: str,
        **values: object,
    ) -> Page:
        values.update(package=package, topic=topic, kind=kind, import_line=import_line)
        return self._page(self._addresses.page(topic.full_name), f"{kind}.html.j2", **values)

    def _uses_of(self, package: Package, topic: Topic[Message] | Topic[Enum], kind: str) -> Page:
        return self._page(
            self._addresses.uses(topic.full_name),
            "uses.html.j2",
            package=package,
            topic=topic,
            kind=kind,
            uses=self._uses.of(topic.full_name),
        )

    def _inherited_by(
        self, bases: tuple[str, ...], overridden: frozenset[str]
    ) -> list[tuple[Markup, Markup]]:
        """Each base, with links to its methods."""
        return [
            (
                self._linker.runtime(base),
                comma_separated(
                    link(method.name, href(runtime_page(base), method.name))
                    for method in self._runtime[base].methods
                    if method.name not in overridden
                ),
            )
            for base in bases
        ]
