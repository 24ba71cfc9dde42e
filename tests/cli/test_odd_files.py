"""Links, pipes and full disks give a result or an error, and never a traceback or a hang."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.cli.harness import ORBUILDER, run, schema, write

GENERATE = (*ORBUILDER, "generate")


def test_a_linked_folder_is_searched(shop, generate):
    write({"far/tax.proto": schema("tax", "message Tax {}")})
    Path("protos/tax").symlink_to("../far")
    assert "Compiled 3" in generate("--clean").stdout
    assert Path("gen/tax/tax_proto.py").exists()


@pytest.mark.parametrize("target", [".", "..", "common", "again"])
def test_a_link_that_leads_back_adds_nothing(shop, generate, target):
    Path("protos/again").symlink_to(target)
    assert "Compiled 2" in generate().stdout


@pytest.mark.parametrize(
    "words",
    [
        ["protos", "--out", "gen"],
        ["protos/loop.proto", "--out", "gen"],
        ["protos/loop.proto/../shop", "--out", "gen"],
        ["protos/shop", "-I", "protos/loop.proto", "--out", "gen"],
        ["protos/common", "--out", "protos/loop.proto"],
        ["protos/loop.proto", "--out", "gen", "--watch"],
    ],
)
def test_a_loop_of_links_is_an_error_that_names_it(shop, words):
    Path("protos/loop.proto").symlink_to("loop.proto")
    errors = run(*GENERATE, *words, status=None, timeout=120).stderr
    assert "Traceback" not in errors
    assert "loop.proto" in errors or ".." in words[0]


@pytest.mark.parametrize("source", ["protos", "protos/pipe.proto"])
def test_a_pipe_is_refused(shop, source):
    os.mkfifo("protos/pipe.proto")
    result = run(*GENERATE, source, "--out", "gen", status=1, timeout=120)
    assert "pipe.proto: not a regular file" in result.stderr


def test_a_pipe_that_is_only_imported_is_refused(shop):
    write({"app/main.proto": schema("app", 'import "pipe.proto";')})
    os.mkfifo("protos/pipe.proto")
    result = run(*GENERATE, "app", "-Iapp", "-Iprotos", "--out", "gen", status=1, timeout=120)
    assert "pipe.proto: not a regular file" in result.stderr


def test_a_deleted_working_folder(project):
    Path("doomed").mkdir()
    script = 'cd doomed && rmdir ../doomed && exec "$@"'
    result = run("sh", "-c", script, "sh", *GENERATE, "protos", "--out", "gen", status=1)
    assert "working folder has been deleted" in result.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("words", [["generate", "protos", "--out", "gen"], ["--version"]])
def test_a_full_standard_output(shop, words):
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [*ORBUILDER, *words], stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert result.returncode == 1
    assert result.stderr == "orbuilder: error: cannot write to <stdout>: No space left on device\n"
