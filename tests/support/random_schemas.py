"""Seeded random schemas that are valid, and in which every name is an awkward one."""

import builtins
import itertools
import keyword
import random

from google.protobuf.empty_pb2 import Empty

from orbuilder.compiler.model import annotations as symbols
from orbuilder.runtime import namespaces

_SCALARS = ("int32", "sint64", "uint64", "double", "float", "bool", "string", "string", "bytes")
_KEYS = ("string", "int32", "bool")

_POOLS = (
    keyword.kwlist + keyword.softkwlist,
    [name for name in dir(builtins) if name.islower()],
    sorted(namespaces.MESSAGE | namespaces.ENUM | namespaces.MODULE),
    sorted(symbols.STANDARD),
    [name for name in dir(type(Empty())) if name[0].isupper()],
    ["self", "cls", "value", "values", "index", "key", "default", "prototype", "arguments"],
    ["call", "request", "context", "timeout", "channel", "server", "handlers"],
    ["replace", "replace", "__replace__", "function", "locals", "datetime", "timedelta"],
    ["_", "__", "___", "_1", "_x", "__x", "_x_", "__x__", "x_"],
    ["__init__", "__class__", "__slots__", "__all__", "__name__", "__new__"],
    ["Builder", "Message", "Enum", "UNRECOGNIZED", "D", "_any_proto", "_file_0_proto", "Entry"],
    *[["foo", "Foo", "FOO", "fooBar", "foo_bar", "foo2bar", "all", "field", "x"]] * 3,
)
_PREFIXES = ("_", "get_", "has_", "all_", "clear_", "add_", "edit_", "set_all_", "get", "x")
_SUFFIXES = (
    *("_", "__", "_1", "1", "_count", "_list", "_value", "_bytes", "_map", "_builder", "_or"),
    *("_case", "Case", "OrBuilder", "_VALUE", "_FIELD_NUMBER", "_NOT_SET", "Client", "Async"),
)
_FOLDERS = (
    "",
    "a/",
    "a/b/",
    "in/",
    "in_/",
    "a-b/",
    "a_b/",
    "_/",
    "3d/",
    "x_proto/",
    "é ü/",
    "Foo/",
)


class _Scope:
    """Hands out names that are new to one scope, many of them variations on earlier ones."""

    def __init__(self, rng, seen):
        self.rng, self.seen, self.own, self.taken = rng, seen, [], set()

    def name(self):
        rng = self.rng
        while True:
            pool = rng.choice([self.own, self.own, self.seen, [], []]) or rng.choice(_POOLS)
            name = rng.choice(pool)
            affixed = [rng.choice(_PREFIXES) + name, *(name + s for s in rng.sample(_SUFFIXES, 3))]
            name = rng.choice([*[name] * 3, name.upper(), name.title(), name.lower(), *affixed])
            # A map field also declares a type.
            entry = "".join(word[:1].upper() + word[1:] for word in name.split("_")) + "Entry"
            if self.taken.isdisjoint({name, entry}) and name not in ("option", "reserved"):
                self.taken |= {name, entry}
                self.own.append(name)
                self.seen.append(name)
                return name


def _enum_members(scope, enum):
    """protoc refuses two that differ only by case, underscores or the enum's name in front."""
    prefix, seen = enum.replace("_", "").lower(), set()
    while True:
        name = scope.name()
        bare = name.replace("_", "").lower()
        if seen.isdisjoint(forms := {bare, bare.removeprefix(prefix)}):
            seen |= forms
            yield name


class _File:
    def __init__(self, rng, package, imported):
        self.rng, self.package = rng, package
        self.is_edition = rng.random() < 0.5
        self.types = [name for file in imported for name in file.own_types]
        self.own_types, self.own_messages, self.seen = [], [], []
        self.extension_numbers = itertools.count(1000)

    def _plan(self, scope, path, depth):
        """Name the types first, so that any field can refer to any of them."""
        enums = [scope.name() for _ in range(self.rng.randint(0, 2))]
        messages = {}
        for _ in range(self.rng.randint(0, 2 - depth) if depth else 3):
            name, inner = scope.name(), _Scope(self.rng, self.seen)
            self.own_messages.append(f"{path}.{name}")
            messages[name] = self._plan(inner, f"{path}.{name}", depth + 1)
        self.own_types += [f"{path}.{name}" for name in (*enums, *messages)]
        return scope, enums, messages

    def _type(self):
        pools = [_SCALARS, _SCALARS, self.own_types, self.own_types, self.types or _SCALARS]
        return self.rng.choice(self.rng.choice([*pools, [".google.protobuf.Any"]]))

    def _field(self, scope, number, in_oneof=False):
        rng, kind = self.rng, self._type()
        options = [f'json_name = "j-{number}"']
        label = "" if self.is_edition or in_oneof else "optional "
        shape = "single" if in_oneof else rng.choice(["single", "single", "list", "map"])
        if shape == "list":
            label = "repeated "
        elif shape == "map":
            label, kind = "", f"map<{rng.choice(_KEYS)}, {kind}>"
        elif kind in _SCALARS and not in_oneof and rng.random() < 0.3:
            if self.is_edition:
                options.append("features.field_presence = IMPLICIT")
            else:
                label = "required "
        if rng.random() < 0.1:
            options.append("deprecated = true")
        tail = f" [{', '.join(options)}]" if options else ""
        return f"{label}{kind} {scope.name()} = {number}{tail};"

    def _declare(self, scope, enums, messages):
        rng, lines = self.rng, []
        for name in enums:
            numbers = [0, *rng.choices([0, 1, 2, -1], k=rng.randint(0, 4))]
            alias = "option allow_alias = true; " * (len(set(numbers)) < len(numbers))
            members = zip(numbers, _enum_members(scope, name), strict=False)
            values = " ".join(f"{member} = {number};" for number, member in members)
            lines.append(f"enum {name} {{ {alias}{values} }}")
        for name, plan in messages.items():
            inner, numbers = plan[0], itertools.count(1)
            lines += [f"message {name} {{", "extensions 1000 to 1999;"]
            lines += [self._field(inner, next(numbers)) for _ in range(rng.randint(0, 6))]
            for _ in range(rng.randint(0, 2)):
                fields = [self._field(inner, next(numbers), True) for _ in range(rng.randint(1, 3))]
                lines.append(f"oneof {inner.name()} {{ {' '.join(fields)} }}")
            lines += [*self._declare(*plan), "}"]
        if rng.random() < 0.3:
            kind = rng.choice(["", "repeated "]) or ("" if self.is_edition else "optional ")
            field = f"{kind}{rng.choice(_SCALARS)} {scope.name()} = {next(self.extension_numbers)};"
            lines.append(f"extend {rng.choice(self.own_messages)} {{ {field} }}")
        return lines

    def text(self, imports):
        rng, scope = self.rng, _Scope(self.rng, self.seen)
        lines = ['syntax = "proto2";']
        if self.is_edition:
            lines = ['edition = "2023";', "option features.json_format = LEGACY_BEST_EFFORT;"]
        lines.append(f"package {self.package};")
        lines += [f'import "{name}";' for name in ("google/protobuf/any.proto", *imports)]
        lines += self._declare(*self._plan(scope, f".{self.package}", 0))
        for _ in range(rng.randint(0, 2)):
            methods = _Scope(rng, self.seen)
            lines.append(f"service {scope.name()} {{")
            for _ in range(rng.randint(0, 4)):
                given, returned = (
                    rng.choice(["", "stream "]) + rng.choice(self.own_messages) for _ in range(2)
                )
                lines.append(f"rpc {methods.name()}({given}) returns ({returned});")
            lines.append("}")
        return "\n".join(lines) + "\n"


def write_schemas(root, seed, count):
    rng, files = random.Random(seed), {}
    for number in range(count):
        imports = rng.sample(sorted(files), min(len(files), 2))
        file = _File(rng, f"random{seed}.p{number}", [files[name] for name in imports])
        name = f"{rng.choice(_FOLDERS)}file{rng.choice('_-. ')}{number}.proto"
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(file.text(imports), encoding="utf-8")
        files[name] = file
