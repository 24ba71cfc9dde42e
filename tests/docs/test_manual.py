"""Run and type-check the code in the README and the manual, and follow their links.

A page's `sh` blocks run first, beside copies of protos/ and generated/. Its `python` blocks are
then one program. tests/cli/test_recipes.py runs the two pages that bring their own schemas.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib

import pytest
from markdown_it import MarkdownIt

from tests.support.shared import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RECIPES = ("cli.md", "recipes.md")
HEAVY = ("data.md",)  # mypy reads the libraries that it imports


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page, language):
    return [token.content for token in tokens(page) if token.info == language]


def run(*command, cwd, **env):
    path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
    env = {**os.environ, "PATH": path, **env}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("cache"))


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.name in HEAVY))
        for page in PAGES
        if page.name not in RECIPES and (blocks(page, "sh") or blocks(page, "python"))
    ],
)
def test_the_code_runs_and_type_checks(page, tmp_path, cache):
    for folder in ("protos", "generated"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for script in blocks(page, "sh"):
        run("bash", "-ec", script, cwd=tmp_path, XDG_CACHE_HOME=cache)
    for settings in blocks(page, "toml"):
        assert tomllib.loads(settings)
    if program := "\n\n".join(blocks(page, "python")):
        (tmp_path / "page.py").write_text(program, encoding="utf-8")
        run(sys.executable, "page.py", cwd=tmp_path)
        run("mypy", "--strict", f"--cache-dir={cache}/mypy", "page.py", cwd=tmp_path)


def test_no_block_is_left_out():
    for page in PAGES:
        kinds = {token.info for token in tokens(page) if token.type in ("fence", "code_block")}
        if page.name not in RECIPES:
            own = {"console"} if page.name == "README.md" else set()
            assert kinds <= {"python", "sh", "toml", "text", *own}, page


def test_the_first_screen_has_the_commands_that_ci_runs():
    (block,) = blocks(ROOT / "README.md", "console")
    commands = re.findall(r"^\$ (make \w+)", block, re.MULTILINE)
    assert commands == ["make demo", "make test"]
    assert set(commands) <= set((ROOT / ".ci" / "run").read_text(encoding="utf-8").splitlines())


def test_the_demo():
    output = run(sys.executable, "docs/demo.py", cwd=ROOT, PYTHONPATH=str(ROOT))
    assert "Paid with: nothing yet and then card ending in 4242\n" in output
    assert "Survives the wire: True\n" in output


def anchors(page):
    found = tokens(page)
    titles = (found[i + 1].content for i, t in enumerate(found) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    listed = set()
    for page in (*PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"):
        inline = (child for token in tokens(page) for child in token.children or ())
        for link in filter(None, (t.attrs.get("href") or t.attrs.get("src") for t in inline)):
            if not link.startswith("https://"):
                path, _, anchor = link.partition("#")
                target = (page.parent / path).resolve() if path else page
                assert target.exists(), (page, link)
                assert not anchor or anchor in anchors(target), (page, link)
                if page.name == "README.md":
                    listed.add(target)
    assert listed >= set(PAGES[1:])
