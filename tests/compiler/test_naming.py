import itertools
import keyword
import random
import unicodedata

import pytest

from orbuilder.compiler.model import module_names
from orbuilder.runtime import namespaces
from orbuilder.runtime.spelling import camel, snake


@pytest.mark.parametrize(
    ("name", "in_python", "in_java"),
    [
        ("cpu_budget", "cpu_budget", "CpuBudget"),
        ("fooBar", "foo_bar", "FooBar"),
        ("foo2bar", "foo2bar", "Foo2Bar"),
        ("HTTPServer", "http_server", "HTTPServer"),
        ("userIDs", "user_ids", "UserIDs"),
        ("IPAddress", "ip_address", "IPAddress"),
        ("MAX_COUNT", "max_count", "MAXCOUNT"),
        ("_x", "_x", "X"),
    ],
)
def test_a_name_inside_a_method(name, in_python, in_java):
    assert (snake(name), camel(name)) == (in_python, in_java)


@pytest.mark.parametrize(
    ("file", "module"),
    {
        "a/b/foo.proto": "a.b.foo_proto",
        "my-api/_private.proto": "my__api._private_proto",
        "v1.2/my file.proto": "v1___dot_2.my___space_file_proto",
        "in/in_/import.proto": "in_.in__.import_proto",
        "3d/2fa.proto": "_3d._2fa_proto",
        "foo_proto/café.proto": "foo_proto_.café_proto",
        "../x.proto": "___2e2e_.x_proto",
    }.items(),
)
def test_module_paths(file, module):
    assert ".".join(module_names.module_path(file)) == module


def test_no_two_paths_share_a_module_or_hide_each_other():
    pieces = ["_", "-", ".", "a", "3", "in", "dot", "_proto", "\ufb01", "fi"]
    names = {"".join(p) for size in range(5) for p in itertools.product(pieces, repeat=size)}
    results = [module_names.module_path(f"{name}/x.proto")[0] for name in names]
    for file in {*names, *(f"{name}.proto" for name in names)}:
        (module,) = module_names.module_path(file)
        results += [module, module_names.grpc_module(module), module + module_names.PARTS_SUFFIX]
    assert len(set(results)) == len(results)
    for result in results:
        assert result.isidentifier()
        assert not keyword.iskeyword(result)
        assert unicodedata.is_normalized("NFKC", result)


@pytest.mark.parametrize("is_enum", [False, True])
def test_names_do_not_depend_on_order_and_stay_distinct(is_enum):
    names = ["class", "class_", "class__", "_", "__", "x_", "x__", "__a", "x__a", "build", "_b_"]
    results = []
    for seed in range(20):
        random.Random(seed).shuffle(names)
        namespace = namespaces.Namespace(namespaces.MESSAGE, is_enum=is_enum)
        results.append(namespace.claim_declared(names))
    assert all(result == results[0] for result in results)
    assert len(set(results[0].values())) == len(names)
    assert (results[0]["class"], results[0]["class_"]) == ("class___", "class_")
