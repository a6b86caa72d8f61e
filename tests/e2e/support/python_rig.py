"""For the Python client's tests: the installed package, real servers, a gateway, and TAP output."""
import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import traceback
from contextlib import asynccontextmanager, suppress
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[3]
BINARY = Path(os.environ.get("LIVELINK_BINARY", REPOSITORY / "build/livelink")).resolve()
DEADLINE_SECONDS = 60

_scratch = tempfile.TemporaryDirectory(prefix="livelink-test-")


def new_folder():
    return Path(tempfile.mkdtemp(dir=_scratch.name))


def install_client():
    """Installs it as a user would, but offline, and from a copy since pip builds in place."""
    source = shutil.copytree(REPOSITORY / "protocol/clients/python", new_folder() / "source")
    home = new_folder()
    flags = "--quiet --no-index --no-deps --no-build-isolation --no-compile --no-cache-dir".split()
    command = [sys.executable, "-m", "pip", "install", *flags, "--target", home, source]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    sys.path.insert(0, str(home))
    return home


def make_project(objects, types=None):
    folder = new_folder()
    scene = {"livelink": 1, "types": types or {}, "objects": objects}
    (folder / "main.scene.json").write_text(json.dumps(scene))
    return folder


@asynccontextmanager
async def serve(folder, *flags, lines=1):
    """Gives the last word of each of a server's first lines, and expects a clean exit."""
    own = {"LIVELINK_TOKEN": "", "LIVELINK_READ_TOKEN": "", "XDG_STATE_HOME": _scratch.name}
    command = [BINARY, "serve", "main.scene.json", "--port", "0", *flags]
    server = await asyncio.create_subprocess_exec(
        *command, cwd=folder, env=os.environ | own, stdout=subprocess.PIPE
    )
    try:
        words = [(await server.stdout.readline()).decode().split()[-1] for _ in range(lines)]
        yield words if lines > 1 else words[0]
    finally:
        server.terminate()
        assert await server.wait() == 0


class Gateway:
    """Forwards to the server at `target`, or to none."""

    def __init__(self, target):
        self.target = target
        self._writers = []

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._forward, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}/"
        return self

    async def __aexit__(self, *_):
        self.cut()
        self._listener.close()

    def cut(self):
        self.target = None
        while self._writers:
            transport = self._writers.pop().transport
            if not transport.is_closing():
                transport.abort()

    async def _forward(self, reader, writer):
        with suppress(OSError, EOFError, asyncio.CancelledError):
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            if self.target:
                host = self.target.split("/")[2]
                far_reader, far_writer = await asyncio.open_connection(*host.split(":"))
                self._writers += [writer, far_writer]
                far_writer.write(re.sub(r"Host: [^\r]*", f"Host: {host}", head).encode())
                await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))
        writer.close()


async def _pipe(reader, writer):
    while data := await reader.read(1 << 16):
        writer.write(data)
    writer.close()


def run_tests(namespace):
    """Runs each test_ coroutine, and reports as the other test programs do."""
    tests = [test for name, test in namespace.items() if name.startswith("test_")]
    print(f"1..{len(tests)}")
    failed = False
    for number, test in enumerate(tests, 1):
        try:
            asyncio.run(asyncio.wait_for(test(), DEADLINE_SECONDS))
            print(f"ok {number} - {test.__name__}", flush=True)
        except Exception:
            failed = True
            print(f"not ok {number} - {test.__name__}\n{traceback.format_exc()}", flush=True)
    sys.exit(failed)
