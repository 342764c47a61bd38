"""The tests run on the device that YOKE_BACKEND and YOKE_DEVICE choose, with a cache and a store of their own."""

import os
import re
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import hypothesis
import numpy as np
import pytest

import yoke

# Nearly every example compiles a kernel, so there are few. `--hypothesis-profile thorough` tries more.
hypothesis.settings.register_profile(
    "quick",
    max_examples=8,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
    phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate],
)
hypothesis.settings.register_profile("thorough", hypothesis.settings.get_profile("quick"), max_examples=200)
hypothesis.settings.load_profile("quick")

# Its time is in proportion to `rounds`: about 2 ns each on a CPU, and 10 on a GPU.
SPIN = """KERNEL void spin(GLOBAL uint* out, long rounds) {
    uint x = out[0];
    for (long i = 0; i < rounds; ++i) x = (x ^ (x >> 7)) * 1664525u + 1u;
    out[0] = x;
}"""


def pytest_report_header():
    return repr(yoke.default_device())


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["YOKE_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session", autouse=True)
def ctrl_c():
    """A shell's background job ignores Ctrl-C, and would pass that on to the programs that the tests start."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_store(tmp_path, monkeypatch):
    monkeypatch.setenv("YOKE_TUNE_DB", str(tmp_path / "tuning.db"))


@pytest.fixture(scope="session")
def context(own_cache):
    return yoke.Context(yoke.default_device())


@pytest.fixture(scope="session")
def queue(context):
    return yoke.CommandQueue(context)


@pytest.fixture
def rng():
    return np.random.default_rng(20240229)


@pytest.fixture(scope="session")
def keep_busy(context):
    """Enqueues some tenths of a second of work."""
    kernel = context.compile(SPIN).kernel("spin")
    rounds = 30_000_000 if context.device.info.kind == yoke.DeviceKind.gpu else 150_000_000
    state = yoke.Array(context, 1, np.uint32)
    return lambda queue: queue.launch(kernel, yoke.Grid(1, 1), state, rounds)


@pytest.fixture
def run_page():
    """Runs the Python blocks of a page of the manual, and returns the names that they define."""

    def run(name):
        names = {}
        text = (Path(__file__).parents[2] / "docs" / name).read_text()
        exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
        return names

    return run


@pytest.fixture
def run_program():
    """Runs a program that has a `queue` and `spin(rounds)`, and returns what it printed."""
    start = f"""
import os, signal, sys, threading, time
import numpy as np
import yoke
queue = yoke.CommandQueue(yoke.Context(yoke.default_device()))
state = yoke.Array(queue.context, 1, np.uint32)
kernel = queue.context.compile({SPIN!r}).kernel("spin")
def spin(rounds):
    queue.launch(kernel, yoke.Grid(1, 1), state, rounds)
"""

    def run(program):
        ended = subprocess.run(
            [sys.executable, "-c", start + textwrap.dedent(program)], capture_output=True, text=True, timeout=300
        )
        assert ended.returncode == 0, ended.stderr
        assert "Traceback" not in ended.stderr
        return ended.stdout

    return run
