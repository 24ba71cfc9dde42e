import errno
import os
import signal
import sys
from pathlib import Path

import pytest

from orbuilder.compiler.errors import OrbuilderError
from orbuilder.compiler.output.writer import apply_changes, generated_files, plan_changes
from orbuilder.compiler.python.templating import MARKER, NOTICE
from tests.cli.harness import contents, run, stamps, write

OUT = Path("out")
OLD = f"{MARKER}\nvalue = 1\n"
NEW = f"{MARKER}\nvalue = 2\n"


def sync(files, *, clean=False, **options):
    remove = generated_files(OUT) if clean else ()
    changes = plan_changes(OUT, files, remove=remove, **options)
    apply_changes(changes)
    return changes


def encoded(files):
    return {path: text.encode() for path, text in files.items()}


def test_planning_sorts_files_and_writes_nothing():
    write({"same.py": OLD, "a/changed.py": OLD, "gone.py": OLD}, OUT)
    before = stamps(OUT)
    files = {"same.py": OLD, "a/changed.py": NEW, "b/new.py": NEW}
    changes = plan_changes(OUT, files, remove=generated_files(OUT))
    assert list(changes.create) == ["b/new.py"]
    assert list(changes.update) == ["a/changed.py"]
    assert changes.remove == ("gone.py",)
    assert changes.unchanged == ("same.py",)
    assert stamps(OUT) == before
    apply_changes(changes)
    assert contents(OUT) == encoded(files)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_unchanged_file_is_not_touched(newline):
    write({"a/x.py": OLD.replace("\n", newline)}, OUT)
    before = stamps(OUT)
    assert len(sync({"a/x.py": OLD})) == 0
    assert stamps(OUT) == before


@pytest.mark.parametrize(
    "line", [MARKER, f"\ufeff{MARKER}", f"<!doctype html><!-- {NOTICE} -->", f"/* {NOTICE} */"]
)
def test_the_notice_is_recognised_in_any_comment(line):
    write({"x": f"{line}\r\nold\r\n"}, OUT)
    sync({"x": NEW})
    assert contents(OUT) == encoded({"x": NEW})


@pytest.mark.parametrize("mine", [b"", b"x = 1\n", f"\n{MARKER}\n".encode(), b"\xff\xfe\0"])
def test_a_users_file_is_neither_overwritten_nor_removed(mine):
    write({"x.py": mine, "y.py": mine}, OUT)
    with pytest.raises(OrbuilderError) as error:
        sync({"a.py": NEW, "x.py": NEW, "y.py": NEW})
    assert [line.split()[0] for line in str(error.value).splitlines()] == ["out/x.py", "out/y.py"]
    sync({}, clean=True)
    apply_changes(plan_changes(OUT, {}, remove=["x.py"]))
    assert contents(OUT) == {"x.py": mine, "y.py": mine}


def test_a_users_file_can_stand_in_for_a_generated_one():
    write({"a/__init__.py": "mine"}, OUT)
    changes = sync({"__init__.py": NEW, "a/__init__.py": NEW}, defer_to_user=["__init__.py"])
    assert changes.kept == ("a/__init__.py",)
    assert contents(OUT) == encoded({"__init__.py": NEW, "a/__init__.py": "mine"})


@pytest.mark.parametrize(
    ("mine", "culprit"), [("out", "out"), ("out/a", "out/a"), ("out/a/x.py/y", "out/a/x.py")]
)
def test_a_file_for_a_folder_or_the_reverse_is_in_the_way(mine, culprit):
    write({mine: "mine"})
    with pytest.raises(OrbuilderError, match=f"^{culprit} is in the way[^\n]*$"):
        sync({"a/x.py": NEW})
    assert contents(".") == {mine: b"mine"}


@pytest.mark.parametrize(
    "path", ["../x", "a/../../x", "{here}/x", "..\\x", "c:x", "a//x", "", "\0"]
)
def test_no_path_leaves_the_output(path, project):
    path = path.format(here=project)
    write({"x": OLD})
    for files, remove in ({path: NEW}, []), ({}, [path]):
        with pytest.raises(OrbuilderError, match="not a path inside the output folder"):
            plan_changes(OUT, files, remove=remove)


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("a", "elsewhere"),
        ("a", "missing"),
        ("a/x.py", "elsewhere/x.py"),
        ("a/x.py", "elsewhere/missing.py"),
    ],
)
def test_links_are_not_followed(link, target, project):
    write({"elsewhere/x.py": OLD})
    (OUT / link).parent.mkdir(parents=True)
    (OUT / link).symlink_to(project / target)
    before = stamps(".")
    with pytest.raises(OrbuilderError, match=f"out/{link} is in the way"):
        sync({"a/x.py": NEW})
    sync({}, clean=True)
    apply_changes(plan_changes(OUT, {}, remove=["a/x.py"]))
    assert stamps(".") == before


def test_a_hard_link_keeps_its_content():
    write({"out/x.py": OLD})
    os.link("out/x.py", "copy.py")
    sync({"x.py": NEW})
    assert contents(".") == encoded({"copy.py": OLD, "out/x.py": NEW})


def test_the_output_folder_may_itself_be_a_link():
    write({"real/gone.py": OLD})
    OUT.symlink_to("real")
    sync({"a/x.py": NEW}, clean=True)
    assert contents("real") == encoded({"a/x.py": NEW})


def test_hidden_folders_and_environments_are_not_searched():
    write({".git/x.py": OLD, "env/pyvenv.cfg": "", "env/lib/x.py": OLD, "a/x.py": OLD}, OUT)
    assert generated_files(OUT) == ["a/x.py"]


def test_removing_a_folders_last_module_removes_the_folder():
    write({"a/b/x.py": OLD, "a/b/__pycache__/x.cpython-311.pyc": ""}, OUT)
    write({"c/x.py": OLD, "c/notes.txt": "mine"}, OUT)
    sync({}, clean=True)
    assert sorted(OUT.rglob("*")) == [OUT / "c", OUT / "c/notes.txt"]


def test_bytecode_of_a_rewritten_module_goes_unless_it_is_elsewhere(project):
    write({"a/x.py": OLD, "b/x.py": OLD}, OUT)
    write({"out/a/__pycache__/x.t.pyc": "", "out/a/__pycache__/y.t.pyc": "", "far/x.t.pyc": ""})
    (OUT / "b/__pycache__").symlink_to(project / "far")
    sync({"a/x.py": NEW, "b/x.py": NEW})
    assert os.listdir("out/a/__pycache__") == ["y.t.pyc"]
    assert os.listdir("far") == ["x.t.pyc"]


def test_a_file_renamed_by_case_alone_is_written_after_the_removal():
    write({"X.py": OLD, "x.py": OLD}, OUT)
    changes = plan_changes(OUT, {"x.py": OLD}, remove=["X.py"])
    assert list(changes.update) == ["x.py"]


def test_new_files_get_ordinary_permissions():
    write({"ordinary": ""})
    sync({"x.py": NEW})
    assert (OUT / "x.py").stat().st_mode == Path("ordinary").stat().st_mode


def test_a_full_disk_leaves_everything_as_it_was(monkeypatch):
    write({"a.py": OLD, "gone.py": OLD}, OUT)
    write_bytes = Path.write_bytes

    def fill_up(path, data):
        write_bytes(path, data[:50])
        if len(data) > 50:
            raise OSError(errno.ENOSPC, "No space left on device", str(path))

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(OrbuilderError, match=r"^cannot write out/a\.py: No space left on device$"):
        sync({"a.py": NEW * 2, "b/c/d.py": NEW}, clean=True)
    assert contents(OUT) == encoded({"a.py": OLD, "gone.py": OLD})
    assert not (OUT / "b").exists()


KILLED = """
import os, signal, sys
from pathlib import Path
from orbuilder.compiler.output.writer import apply_changes, plan_changes

changes = plan_changes(Path("out"), {files!r}, remove=["gone.py"])
steps = iter(range({steps}))

def die(event, _):
    if event in ("open", "os.mkdir", "os.remove", "os.rename") and next(steps, None) is None:
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(die)
apply_changes(changes)
"""


@pytest.mark.parametrize("steps", range(6))
def test_a_kill_at_any_step_leaves_whole_files_and_is_repaired(steps):
    write({"a.py": OLD, "gone.py": OLD}, OUT)
    files = {"a.py": NEW, "b/c.py": NEW}
    run(sys.executable, "-c", KILLED.format(files=files, steps=steps), status=-signal.SIGKILL)
    assert (OUT / "a.py").read_text() in (OLD, NEW)
    assert {path.read_text() for path in OUT.rglob("*.py")} <= {OLD, NEW}
    sync(files, clean=True)
    assert contents(OUT) == encoded(files)
