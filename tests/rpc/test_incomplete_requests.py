"""A server answers a request that lacks required fields with an error, and lives.

upb's own search for the missing fields crashes on a message that has a map before a list of
incomplete messages. So each server has a process of its own.
"""

import os
import subprocess
import sys

import grpc
import pytest

from tests.rpc.peers import PATIENCE, channel, generate
from tests.support.shared import ROOT

SCHEMA = """
syntax = "proto2";
package ships;
message Member { required string name = 1; }
message Crew { map<string, string> notes = 1; repeated Member members = 2; }
service Crews { rpc Hire(Crew) returns (Member); }
"""

SERVER = """
import logging, sys
from ships import CrewsAsyncServicer, CrewsServicer
from tests.rpc.peers import Loop, asyncio_server, threaded_server

class Hiring(CrewsServicer):
    def hire(self, request, context):
        return request.members[0]

class AsyncHiring(CrewsAsyncServicer):
    async def hire(self, request, context):
        return request.members[0]

logging.basicConfig()
if sys.argv[1] == "blocking":
    server = threaded_server(Hiring().add_to_server)
else:
    server = asyncio_server(Loop(), AsyncHiring().add_to_server)
with server as address:
    print(address, flush=True)
    sys.stdin.read()
"""

NOTE, NAMELESS, ADA = b"\x0a\x00", b"\x12\x00", b"\x0a\x03Ada"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("incomplete")
    (folder / "crews.proto").write_text(SCHEMA, encoding="utf-8")
    generate(folder / "crews.proto", folder / "ships")
    return folder


@pytest.mark.parametrize(
    ("kind", "code"),
    [("blocking", grpc.StatusCode.INTERNAL), ("asyncio", grpc.StatusCode.UNKNOWN)],
)
def test_server_answers_with_an_error_and_lives(folder, kind, code):
    log = folder / f"{kind}.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            [sys.executable, "-c", SERVER, kind],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            stdin=subprocess.PIPE,  # closed on leaving the block, which stops the server
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        ) as server,
    ):
        address = server.stdout.readline().strip()
        assert address.startswith("127.0.0.1:"), log.read_text()
        with channel(address) as opened:
            hire = opened.unary_unary("/ships.Crews/Hire")
            for count in (1, 1000, 2):
                with pytest.raises(grpc.RpcError) as raised:
                    hire(NOTE + NAMELESS * count, timeout=PATIENCE)
                assert raised.value.code() is code
                assert hire(NOTE + b"\x12\x05" + ADA, timeout=PATIENCE) == ADA
    assert server.returncode == 0, log.read_text()
    assert "members[0].name, members[1].name" in raised.value.details() + log.read_text()
