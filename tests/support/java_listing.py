"""Compare a generated package with a listing of the API that Java has for the same schemas."""

import functools
import importlib
import inspect
import json
import re
import typing
from pathlib import Path


def _find(package, entry, full_name):
    module = importlib.import_module(
        f"{package}.{entry['file'].removesuffix('.proto').replace('/', '.')}_proto"
    )
    path = full_name.removeprefix(f"{module.DESCRIPTOR.package}.").split(".")
    return functools.reduce(getattr, path[:-1], module), path[-1]


def _takes(method, count, is_bound):
    """Whether the method, or one of its overloads, can be called with that many arguments."""
    for form in typing.get_overloads(method) or [method]:
        try:
            inspect.signature(form).bind(*[None] * (count + (not is_bound)))
        except TypeError:
            continue
        return True
    return False


def _spellings(cls, name, naming):
    """Java's exact name, or any snake_case name with the same letters."""
    if naming == "java":
        return [name] if hasattr(cls, name) else []
    return [
        own
        for own in dir(cls)
        if own[0] != "_" and own.islower() and own.replace("_", "") == name.lower()
    ]


def _has_method(cls, entry, naming):
    name, count = entry.split("/")
    methods = (getattr(cls, own) for own in _spellings(cls, name, naming))
    return any(callable(m) and _takes(m, int(count), inspect.ismethod(m)) for m in methods)


def _message_entries(holder, name, entry, naming):
    cls, view = getattr(holder, name), getattr(holder, f"{name}OrBuilder")
    for owner, methods in ((view, entry["or_builder"]), (cls.Builder, entry["builder"])):
        for method in methods:
            yield method, _has_method(owner, method, naming)
    for constant in entry["constants"]:
        yield constant, isinstance(getattr(cls, constant, None), int)
    for case, values in entry["cases"].items():
        *members, not_set = (member.name for member in getattr(cls, case))
        if naming == "python":
            not_set = re.sub("_(?!NOT_SET$|SET$)", "", not_set)
        yield case, [*members, not_set] == values


def _enum_entries(cls, entry):
    yield "values", [member.name for member in cls.values()] == entry["values"]
    for alias in entry["aliases"]:
        yield alias, isinstance(getattr(cls, alias, None), cls)
    for constant in entry["constants"]:
        yield constant, getattr(cls, constant, None) == cls[constant.removesuffix("_VALUE")].value


def compare(listing, package, naming):
    """The number of entries that were checked, and those that have no counterpart."""
    api, results = json.loads(Path(listing).read_text(encoding="utf-8")), []
    common = {}
    for full_name, entry in api["messages"].items():
        holder, name = _find(package, entry, full_name)
        results += [(full_name, *own) for own in _message_entries(holder, name, entry, naming)]
        cls, view = getattr(holder, name), getattr(holder, f"{name}OrBuilder")
        common |= {"message": cls, "builder": cls.Builder, "or_builder": view}
    for full_name, entry in api["enums"].items():
        common["enum"] = cls = getattr(*_find(package, entry, full_name))
        results += [(full_name, *own) for own in _enum_entries(cls, entry)]
    if naming == "java":
        for kind, methods in api["common"].items():
            names = {method.split("/")[0] for method in methods}
            owner = next(iter(common[kind])) if kind == "enum" else common[kind]
            results += [(kind, name, hasattr(owner, name)) for name in names]
    return len(results), [f"{owner}: {name}" for owner, name, exists in results if not exists]
