import signal
import subprocess
import sys

import pytest

from scripts.devenv.cache import CHECKOUT

# The child and its own child hold a pipe open, so the pipe's end shows that both are gone.
SCRIPT = """
import select
import sys
from pathlib import Path
from scripts.devenv.processes import SetupError, start, supervise, wait_until

def script(stack):
    command = ["sh", "-c", "exec 3<&0; sleep 600 & echo ready; wait"]
    child = start("server", command, Path(sys.argv[1]), stdin=sys.stdout.fileno())
    wait_until(lambda: "ready" in child.output(), child)
    print("ready", flush=True)
    # Python would handle a signal that comes just before a blocking read only after it.
    while not select.select([sys.stdin], [], [], 0.1)[0]:
        pass
    raise SetupError(input())

sys.exit(supervise(script))
"""


@pytest.fixture
def script(tmp_path):
    command = [sys.executable, "-c", SCRIPT, tmp_path / "log"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=CHECKOUT, text=True, **pipes) as process:
        assert process.stdout.readline() == "ready\n"
        yield process
        process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_children_and_grandchildren(script, number):
    script.send_signal(number)
    assert script.wait(60) == 128 + number
    assert script.communicate(timeout=60)[0] == ""


def test_a_failure_stops_them_and_shows_no_traceback(script):
    assert script.communicate("Disk full.\n", timeout=60) == ("", "\nDisk full.\n")
    assert script.returncode == 1
