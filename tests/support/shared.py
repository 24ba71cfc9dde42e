"""What the tests need from outside the working tree: `../shared`, and git's history."""

import io
import os
import subprocess
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def unavailable(reason):
    """Skip for want of something outside the project. CI must have it all, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared_path(*parts):
    path = SHARED.joinpath(*parts)
    if not path.exists():
        unavailable(f"../shared/{'/'.join(parts)} is absent")
    return path


def extract_release_0_1(target, folder=""):
    """Write the files of release 0.1, or those of one of its folders, into `target`."""
    command = ["git", "archive", f"e08928a:{folder}"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        unavailable("the git history does not reach release 0.1")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(target, filter="data")
