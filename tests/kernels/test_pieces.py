"""Sharing work between cores."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kexplore import kernels
from kexplore.kernels.ops import _pieces
from kexplore.kernels.ops._pieces import SHARE, on_all_cores

LARGE = f"""
import numpy as np
from kexplore import kernels
def run():
    print(set(kernels.run("Rsqrt", np.full({8 * SHARE}, 4, np.float32))[0].tolist()), flush=True)
run()
"""


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 6), max_size=4), st.sampled_from([0, 1, SHARE // 20, SHARE // 3, SHARE, 3 * SHARE]))
def test_each_position_is_worked_on_once(shape, cost):
    visits = np.zeros(shape, int)

    def work(piece):
        visits[piece] += 1

    on_all_cores(work, shape, cost)
    assert (visits == 1).all()


@pytest.mark.skipif(not _pieces._HELPERS, reason="one core")
def test_a_helpers_error_reaches_the_caller():
    caller, helped = threading.current_thread(), threading.Event()

    def work(piece):
        if threading.current_thread() is caller:
            assert helped.wait(30)
        else:
            helped.set()
            raise MemoryError

    with pytest.raises(MemoryError):
        on_all_cores(work, [2], SHARE)


def test_callers_on_many_threads_get_their_own_results():
    def root(value):
        return np.unique(kernels.run("Rsqrt", np.full(4 * SHARE, value, np.float32))[0]).tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(root, [0, 1, 4, 16] * 4)) == [[np.inf], [1], [0.5], [0.25]] * 4


@pytest.mark.parametrize(
    "again",
    ["import os\nos.wait() if os.fork() else run()", "import atexit\natexit.register(run)"],
    ids=["after a fork", "while Python exits"],
)
def test_large_calls_work(again):
    done = subprocess.run([sys.executable, "-c", LARGE + again], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, "{0.5}\n{0.5}\n"), done.stderr
