"""Everything that `protoc --java_out` generates has a counterpart, in both namings."""

import json

import pytest

from tests.support.packages import assert_type_checks, generate, run
from tests.support.shared import shared_path


@pytest.mark.parametrize("naming", ["python", "java"])
@pytest.mark.parametrize("corpus", [pytest.param("tensorflow", marks=pytest.mark.slow), "kinds"])
def test_every_entry_of_the_listing_exists(corpus, naming, tmp_path):
    listing = shared_path("java-api", f"{corpus}.json")
    package = generate(shared_path("protos", corpus), tmp_path / "out", "--naming", naming)
    found = run(
        tmp_path,
        f"""
        import json
        from tests.support.java_listing import compare
        print(json.dumps(compare({str(listing)!r}, "out", {naming!r})))
        """,
    )
    checked, missing = json.loads(found)
    assert missing == []
    assert checked > 1000
    if naming == "java":
        assert_type_checks(package)
