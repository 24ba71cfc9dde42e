"""Random valid schemas made of awkward names generate, import, type-check and round-trip.

For a long run, set ORBUILDER_SEEDS to the number of seeds to try.
"""

import os

import pytest

from tests.support.packages import assert_type_checks, generate, run
from tests.support.random_schemas import write_schemas

FILES = 12


@pytest.mark.parametrize("seed", range(int(os.environ.get("ORBUILDER_SEEDS", "2"))))
def test_awkward_names(seed, tmp_path):
    naming = ("python", "java")[seed % 2]
    write_schemas(tmp_path / "protos", seed, FILES)
    package = generate(tmp_path / "protos", tmp_path / "out", "--grpc", "--naming", naming)
    messages = run(
        tmp_path,
        f"""
        from tests.support import exercise, packages
        packages.import_all("out")
        print(exercise.exercise("protos", "out", {naming!r}))
        """,
    )
    assert int(messages) >= 3 * FILES
    assert_type_checks(package)
