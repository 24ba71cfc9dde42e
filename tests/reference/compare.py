"""Compare what a site shows with the generated classes themselves.

Run in a process of its own, as the schemas go into protobuf's default pool. It reads a list of
pages on standard input, and prints how many members it compared and each difference.
"""

import collections.abc
import datetime
import importlib
import inspect
import json
import pkgutil
import re
import sys
import types
import typing

import grpc
from google.protobuf import descriptor, message

import orbuilder.runtime
from orbuilder.runtime import codegen, java, wkt

grpc.Future.__class_getitem__ = classmethod(types.GenericAlias)  # generic in its stubs only

for _module in pkgutil.walk_packages(orbuilder.runtime.__path__, "orbuilder.runtime."):
    if _module.name.startswith("orbuilder.runtime._"):  # some load only when they are used
        importlib.import_module(_module.name)

# What the runtime's modules define or import, and what they import for type checkers alone.
LATE = {
    **{name: getattr(wkt, name) for name in wkt.__all__ if name not in vars(typing)},
    **{
        name: value
        for module_name, module in sorted(sys.modules.items())
        if module_name.startswith(("orbuilder.runtime._", codegen.__name__))
        for name, value in vars(module).items()
    },
    **vars(orbuilder.runtime),
}
# The names that a signature shows without a link to a generated class.
NAMES = {
    **LATE,
    **vars(typing),
    **vars(collections.abc),
    **vars(datetime),
    **vars(descriptor),
    **vars(orbuilder.runtime),
    "grpc": grpc,
    "pb2": message,
}


def imported(line):
    names = {}
    exec(line, names)
    return names


def spelled(hint):
    """Type variables of one name count as one, and a base class as the same in both namings."""
    text = re.sub(r"[~+-](?=[A-Z])", "", repr(hint)).replace(java.__name__, "")
    return re.sub(r"orbuilder\.runtime\._classes\.(view|message|builder)_base\b", "", text)


def described(function, hints, skip):
    parameters = list(inspect.signature(function).parameters.values())[skip:]
    return [
        *(
            (
                p.name,
                p.kind,
                ... if repr(p.default).startswith("<") else p.default,
                spelled(hints[p.name]),
            )
            for p in parameters
        ),
        spelled(hints.get("return")),
    ]


def real(function, owner, fills_self):
    function = inspect.unwrap(getattr(function, "__func__", function))
    scope = {**LATE, **function.__globals__}
    if fills_self:
        scope["Self"] = owner
        function = _with_text_annotations(function)
    return described(function, typing.get_type_hints(function, scope, {}), 1)


def _with_text_annotations(function):
    source = "from __future__ import annotations\nif True:\n" + inspect.getsource(function)
    names = {**function.__globals__, "overload": lambda form: form, "property": lambda f: f}
    exec(source, names)
    copy = names[function.__name__]
    return getattr(copy, "__func__", copy)


def shown(form, names):
    scope = dict(names)
    exec(f"from __future__ import annotations\ndef shown{form}: ...", scope)
    return described(scope["shown"], typing.get_type_hints(scope["shown"]), 0)


def compare(owner, name, forms, tag, names):
    """What the site says of a member, and what is so."""
    if forms[0].startswith(" = "):
        value = getattr(owner, name)
        return int(forms[0][3:]), getattr(value, "value", value)
    fills_self = name not in vars(owner) and owner.__module__.startswith(
        ("generated", wkt.__name__)
    )
    if tag == "constant":
        shown_type = eval(forms[0][2:], names)
        return isinstance(getattr(owner, name), typing.get_origin(shown_type) or shown_type), True
    if tag == "property":
        getter = inspect.getattr_static(owner, name).fget
        return [shown(f"() ->{forms[0][1:]}", names)], [real(getter, owner, fills_self)]
    if forms[0].startswith(": "):
        return typing.get_origin(eval(forms[0][2:], names)), type(getattr(owner, name))
    if "->" not in forms[0]:
        constructor = vars(owner).get("__new__") or owner.__init__
        return shown(forms[0], names)[:-1], real(constructor, owner, False)[:-1]

    member = inspect.getattr_static(owner, name)
    is_async = inspect.iscoroutinefunction(member) or inspect.isasyncgenfunction(member)
    real_tag = "classmethod" if isinstance(member, classmethod) else "async" if is_async else ""
    overloads = typing.get_overloads(member) or [member]
    return (
        (tag, [shown(form, names) for form in forms]),
        (real_tag, [real(function, owner, fills_self) for function in overloads]),
    )


def main():
    request = json.load(sys.stdin)
    scopes = {path: imported(line) for path, line in request["imports"].items()}
    names = {**NAMES, "linked": lambda path, name: eval(name, scopes[path])}
    differences, seen = [], collections.defaultdict(set)
    for path, owner_name, name, forms, tag in request["members"]:
        if owner_name.startswith("generated."):
            owner = __import__(owner_name, fromlist=[name])
        else:
            owner = eval(owner_name, scopes[path])
            seen[owner].add(name)
        said, found = compare(owner, name, forms, tag, names)
        if said != found:
            differences.append(f"{owner_name}.{name}: shown as {said}, but is {found}")
    for path, owner_name, name in request["inherited"]:
        if inspect.getattr_static(eval(owner_name, scopes[path]), name, None) is None:
            differences.append(f"{owner_name} does not inherit {name}")
    for owner, own in seen.items():
        if owner.__module__.startswith("generated."):
            members = {
                name
                for name, value in vars(owner).items()
                if isinstance(value, classmethod | property) or inspect.isfunction(value)
                if name[0] != "_"
            }
            differences += [f"{owner.__qualname__}.{name} is not shown" for name in members - own]
    json.dump({"compared": len(request["members"]), "differences": differences}, sys.stdout)


if __name__ == "__main__":
    main()
