"""Build a site as its users do, and read it as a browser would."""

import contextlib
import functools
import json
import posixpath
from collections.abc import Mapping
from html.parser import HTMLParser
from pathlib import Path

from orbuilder.cli.main import main

PHONE = {"width": 320, "height": 740}
TABLET = {"width": 800, "height": 900}
DESKTOP = {"width": 1280, "height": 720}

_VOID = {"br", "hr", "img", "input", "link", "meta", "wbr"}


class Element:
    def __init__(self, tag, attributes, parent=None):
        self.tag, self.attributes, self.parent, self.children = tag, attributes, parent, []

    @property
    def text(self):
        return "".join(c if isinstance(c, str) else c.text for c in self.children)

    def walk(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child.walk()

    def all(self, tag=None, style=None):
        return [
            element
            for element in self.walk()
            if tag in (None, element.tag)
            and (style is None or style in element.attributes.get("class", "").split())
        ]

    def texts(self, tag=None, style=None):
        return [element.text for element in self.all(tag, style)]

    def by_id(self, anchor):
        (found,) = (element for element in self.walk() if element.attributes.get("id") == anchor)
        return found


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.root = self.open = Element("", {})

    def handle_starttag(self, tag, attrs):
        element = Element(tag, dict(attrs), self.open)
        self.open.children.append(element)
        if tag not in _VOID:
            self.open = element

    def handle_endtag(self, tag):
        assert tag == self.open.tag, f"</{tag}> closes <{self.open.tag}> at {self.getpos()}"
        self.open = self.open.parent

    def handle_data(self, data):
        self.open.children.append(data)


def parse(html):
    parser = _Parser()
    parser.feed(html)
    parser.close()
    assert parser.open is parser.root, f"<{parser.open.tag}> is never closed"
    return parser.root


def run(folder, *words):
    """Run the command in `folder`, whose settings are the only ones that it sees."""
    with contextlib.chdir(folder):
        assert main([str(word) for word in words]) == 0


class _Pages(Mapping):
    """A site's pages by path. Each is parsed when it is first asked for."""

    def __init__(self, site):
        self._paths = dict.fromkeys(sorted(path for path in site.files if path.endswith(".html")))
        self._parsed = functools.lru_cache(maxsize=1000)(lambda path: parse(site.read(path)))

    def __getitem__(self, path):
        if path not in self._paths:
            raise KeyError(path)
        return self._parsed(path)

    def __iter__(self):
        return iter(self._paths)

    def __len__(self):
        return len(self._paths)


class Site:
    def __init__(self, parent, *arguments):
        run(parent, "docs", *arguments, "--out", "site")
        self.folder = Path(parent, "site")
        found = (path for path in self.folder.rglob("*") if path.is_file())
        self.files = {path.relative_to(self.folder).as_posix() for path in found}
        self.pages = _Pages(self)

    def read(self, path):
        return (self.folder / path).read_text(encoding="utf-8")

    def search_index(self):
        return json.loads(self.read("site-assets/index.js").partition(" = ")[2].rstrip(";\n"))

    def url(self, path):
        return (self.folder / path).as_uri()

    def follow(self, path, address):
        """The path and the anchor that an address on a page leads to."""
        target, _, anchor = address.partition("#")
        if target:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        return path, anchor

    def faults(self):
        """Dead links and anchors, anchors used twice, and pages that nothing leads to."""
        faults, anchors, linked = [], {}, set()
        for path, page in self.pages.items():
            ids = [e.attributes["id"] for e in page.walk() if "id" in e.attributes]
            anchors[path] = set(ids)
            if len(ids) != len(anchors[path]):
                faults.append(f"{path} repeats {[i for i in anchors[path] if ids.count(i) > 1]}")
        for path, page in self.pages.items():
            for element in page.walk():
                address = element.attributes.get("href", element.attributes.get("src"))
                is_link = element.tag == "a"
                if address is None or (is_link and address.startswith(("http", "mailto:"))):
                    continue
                target, anchor = self.follow(path, address)
                if target not in self.files or (anchor and anchor not in anchors[target]):
                    faults.append(f"{path} leads to {address}")
                if target != path:
                    linked.add(target)
        return faults + [f"nothing leads to {path}" for path in self.pages.keys() - linked]


def site_of(folder, schemas, *arguments):
    """The site of some schemas, given as their text after the `syntax` line."""
    for name, body in schemas.items():
        path = Path(folder, "protos", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'syntax = "proto3";\n{body}\n', encoding="utf-8")
    return Site(folder, "protos", *arguments)
