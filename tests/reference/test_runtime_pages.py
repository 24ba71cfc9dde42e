"""The runtime is described by introspection, so what it gains shows with no further edit."""

import functools
import inspect
from typing import ClassVar, Self, overload

import pytest

from orbuilder import runtime
from orbuilder.compiler.model.nodes import Ref
from orbuilder.compiler.options import Naming
from orbuilder.reference import introspection
from orbuilder.runtime import wkt
from tests.reference.harness import site_of


def test_all_that_the_runtime_exports_is_described(examples):
    page = examples.pages["orbuilder-runtime/index.html"]
    classes = {row.texts("th")[0]: row.texts("td")[0] for row in page.all("table")[0].all("tr")}
    for name in {*runtime.__all__} - classes.keys():
        entry, value = page.by_id(name), getattr(runtime, name)
        if inspect.isfunction(value):
            shown = "".join(term.text for term in page.all("dt") if term.texts("b") == [name])
            assert all(parameter in shown for parameter in inspect.signature(value).parameters)
        else:
            assert entry.texts("td")[0], name
    assert all([*classes.values(), *page.texts("dd")])
    assert page.by_id("to_python").text == "to_python(message: MessageOrBuilder) -> dict[str, Any]"
    assert page.by_id("WrongTypeError").texts("code")[0] == "(DecodeError, ValueError)"
    for name in ("DecodeError", "EncodeError"):
        assert "Import it from google.protobuf.message." in page.by_id(name).text


@pytest.mark.parametrize("naming", Naming)
def test_every_method_of_the_runtime_is_described(naming):
    classes = introspection.runtime_classes(naming).values()
    methods = [(cls.name, method) for cls in classes for method in cls.methods]
    for name in ("Any", "Duration", "FieldMask", "ListValue", "Struct", "Timestamp", "Value"):
        descriptor = getattr(wkt, name).get_descriptor()
        ref = Ref(descriptor.file.name, (name,), descriptor.full_name)
        conversions = introspection.conversions_of(ref, naming)
        assert conversions
        methods += ((name, method) for method in conversions)
    assert [f"{owner}.{method.name}" for owner, method in methods if not method.doc] == []


@overload
def weigh(item: int, /) -> int: ...
@overload
def weigh(item: str, **units: float) -> "runtime.Message": ...
@functools.cache
def weigh(item, **units):
    """Weigh an item on
    the `Scale`.

    Raises:
        ValueError: if it is too heavy.
    """


class Scale:
    """Weighs."""

    LIMIT: ClassVar[int] = 100
    """The heaviest load."""

    @property
    def load(self) -> float:
        """What is on it."""

    @staticmethod
    def round(weight: float) -> int:
        """The nearest gram."""

    async def settle(self) -> Self:
        """Wait until it is still."""


@pytest.fixture
def with_more_exports(monkeypatch):
    monkeypatch.setattr(Scale, "__module__", runtime.__name__)
    # A class's source is looked for in its module, and this one is only lent to the runtime.
    monkeypatch.setattr(runtime, "__file__", __file__)
    for name, value in {"weigh": weigh, "Scale": Scale, "GRAM": 0.001}.items():
        monkeypatch.setattr(runtime, name, value, raising=False)
    monkeypatch.setattr(runtime, "__all__", [*runtime.__all__, "GRAM", "Scale", "weigh"])
    for name in ("runtime_classes", "runtime_exports"):
        uncached = getattr(introspection, name).__wrapped__
        monkeypatch.setattr(f"orbuilder.reference.site.{name}", uncached)
        monkeypatch.setattr(introspection, name, functools.cache(uncached))


@pytest.mark.usefixtures("with_more_exports")
def test_a_new_function_class_or_constant_appears_by_itself(tmp_path):
    site = site_of(tmp_path, {"a.proto": "message A {}"})
    page = site.pages["orbuilder-runtime/index.html"]
    assert [term for term in page.texts("dt") if term.startswith("weigh(")] == [
        "weigh(item: int, /) -> int",
        "weigh(item: str, **units: float) -> Message",
    ]
    assert [each.texts("p") for each in page.all("dd") if "Weigh an" in each.text] == [
        ["Weigh an item on the Scale.", "Raises:\n    ValueError: if it is too heavy."]
    ]
    assert page.by_id("GRAM").texts("td") == ["0.001"]
    scale = site.pages["orbuilder-runtime/Scale.html"]
    assert dict(zip(scale.texts("dt"), scale.texts("dd"), strict=True)) == {
        "LIMIT: int constant": "The heaviest load.",
        "load: float property": "What is on it.",
        "round(weight: float) -> int staticmethod": "The nearest gram.",
        "settle() -> Self async": "Wait until it is still.",
    }
    assert all(name in site.read("site-assets/index.js") for name in ("GRAM", "LIMIT", "weigh"))
    assert site.faults() == []
