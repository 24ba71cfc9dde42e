"""Random workspaces, whose files must get the names that `buf ls-files` gives."""

import json
import random
from pathlib import Path

import pytest

from orbuilder.compiler.sources.disk.selection import select
from orbuilder.compiler.sources.layout.planning import Planner
from tests.cli.harness import run, write

MODULES = ["api", "2024", ".hidden", "a b/on", "linked"]
FOLDERS = ["a", "a/old", "ab", ".b", "é/v1"]


def workspace(rng):
    """Write one, and return the folders that buf takes as its input."""
    version = rng.choice(["v2", "v2", "v2", "work", "work", "v1", "v1beta1"])
    modules = ["."] if version == "v1" else rng.sample(MODULES, rng.randint(1, 3))
    write({"stray/s.proto": "", "stray/a/s.proto": ""})
    if "linked" in modules:
        Path(".real").mkdir()
        Path("linked").symlink_to(".real")
    entries = []
    for n, module in enumerate(modules):
        files = [f"{folder}/{rng.choice(['f', '.f'])}{n}.proto" for folder in FOLDERS]
        write(dict.fromkeys([*files, f"top{n}.proto", "NOT.PROTO"], ""), module)
        if rng.random() < 0.3:
            write({f"../far{n}/l{n}.proto": ""})
            Path(module, "link").symlink_to(Path(f"../far{n}").resolve())
        excludes = rng.sample([rng.choice(FOLDERS[:2]), *FOLDERS[2:]], rng.randint(0, 2))
        if excludes:  # an excluded file with the name of another module's
            write({f"{excludes[0]}/f{n + 1}.proto": "stale"}, module)
        entry = {"path": module, "excludes": [f"{module}/{each}" for each in excludes]}
        own = {"version": "v1", "build": {"excludes": excludes}}
        if version == "v2" and rng.random() < 0.3:
            entry |= {"includes": [f"{module}/a"], "excludes": [f"{module}/a/old"]}
        if version != "v1beta1" and (version == "v1" or rng.random() < 0.6):
            write({"buf.yaml": json.dumps(own)}, module)  # v2 must ignore it
        elif version == "work" and excludes:
            Path(module, excludes[0], f"f{n + 1}.proto").unlink()
        entries.append(entry)

    if version == "v2":
        lines = [
            f"- <<: {json.dumps(each)}" if rng.random() < 0.3 else f"- {json.dumps(each)}"
            for each in entries
        ]
        write({"buf.yaml": "\n".join(["version: v2", "modules:", *lines])})
    elif version == "work":
        write({"buf.work.yaml": f"version: v1\ndirectories: [{', '.join(modules)}]"})
    elif version == "v1beta1":
        build = {"roots": modules, "excludes": [p for each in entries for p in each["excludes"]]}
        write({"buf.yaml": json.dumps({"version": version, "build": build})})
        return ["."]
    return [".", rng.choice(modules)]


@pytest.mark.parametrize("seed", range(30))
def test_a_random_workspace(seed):
    planner = Planner(lambda _: False, lambda _: False, lambda _: False)
    for source in workspace(random.Random(seed)):
        listed = run("buf", "ls-files", f"./{source}", "--format", "json").stdout.splitlines()
        expected = {Path(f["path"]).resolve(): f["import_path"] for f in map(json.loads, listed)}
        names = planner.inferred(select([Path(source)], (), ())).layout.names
        assert {file.resolve(): name for file, name in names.items()} == expected != {}
