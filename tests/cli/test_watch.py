import contextlib
import queue
import shutil
import signal
import subprocess
import threading
from pathlib import Path

from tests.cli.harness import MONEY, ORBUILDER, schema, write
from tests.support.processes import after_running

# Only there to end a test that would otherwise hang.
PATIENCE_SECONDS = 60


@contextlib.contextmanager
def watching(*words, out="gen"):
    """Start a watcher, and give a function that waits for a run which prints some text."""
    words = (*words, "--out", out) if out else words
    # A test runner in the background passes on an ignored SIGINT.
    heed_interrupts = "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL)"
    with subprocess.Popen(
        after_running(heed_interrupts, *ORBUILDER, "generate", *words, "--watch"),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        lines = queue.Queue()
        reader = threading.Thread(target=lambda: list(map(lines.put, process.stdout)))
        reader.start()

        def wait_for(*texts):
            for text in texts:
                while text not in (line := lines.get(timeout=PATIENCE_SECONDS)):
                    assert "Traceback" not in line

        try:
            yield lambda text: wait_for(text, "Watching for changes")
            process.send_signal(signal.SIGINT)
            wait_for("Stopped watching.")
            assert process.wait(PATIENCE_SECONDS) == 0
        finally:
            process.kill()
            reader.join()


def test_a_folder_is_followed_through_errors_additions_and_removals(shop):
    write({"protos/bad.proto": "nonsense"})
    with watching("protos", "--clean") as wait_for:
        wait_for("bad.proto:1:1")
        Path("protos/bad.proto").unlink()
        wait_for("Compiled 2 .proto files")

        write({"incoming/tax.proto": schema("tax", "message Tax {}")})
        Path("incoming").rename("protos/tax")
        wait_for("Compiled 3 .proto files")
        assert Path("gen/tax/tax_proto.py").exists()

        Path("protos/tax").rename("outgoing")
        wait_for("3 removed")
        assert not Path("gen/tax").exists()


def test_an_import_is_followed_when_an_editor_replaces_it(shop):
    with watching("protos/shop/order.proto") as wait_for:
        wait_for("10 written")
        for name in ("First", "Second"):
            write({"protos/common/saving": f"{MONEY}message {name} {{}}"})
            Path("protos/common/saving").replace("protos/common/money.proto")
            wait_for("4 written")
            assert f"class {name}(" in Path("gen/common/money_proto.py").read_text("utf-8")


def test_folders_may_come_and_go(shop):
    with watching("protos") as wait_for:
        wait_for("Compiled 2 .proto files")
        for _ in range(300):
            Path("protos/passing/a/b").mkdir(parents=True)
            shutil.rmtree("protos/passing")
        write({"protos/tax.proto": schema("tax", "message Tax {}")})
        wait_for("Compiled 3 .proto files")


def test_an_edit_is_seen_through_a_link(shop):
    write({"far/tax.proto": schema("tax", "message Tax {}")})
    Path("protos/tax.proto").symlink_to("../far/tax.proto")
    with watching("protos") as wait_for:
        wait_for("Compiled 3 .proto files")
        write({"far/tax.proto": schema("tax", "message Toll {}")})
        wait_for("written")
        assert "class Toll(" in Path("gen/tax_proto.py").read_text("utf-8")


def test_new_settings_of_buf_above_the_source_are_followed(shop):
    with watching("protos") as wait_for:
        wait_for("Compiled 2 .proto files")
        write({"buf.yaml": "{version: v2, modules: [{path: protos, excludes: [protos/shop]}]}"})
        wait_for("Compiled 1 .proto file")
        assert not Path("gen/shop").exists()
