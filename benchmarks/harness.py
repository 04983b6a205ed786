"""Timing whole processes and single calls, and printing the results as Markdown tables."""

import os
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

KEXPLORE = str(Path(sys.executable).with_name("kexplore"))
QUIET = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3"}
TENSORFLOW_STARTS = [sys.executable, "-c", "import tensorflow"]
TENSORFLOW_LISTS_KERNELS = [
    sys.executable,
    "-c",
    "from tensorflow.python.framework import kernels; print(kernels.get_registered_kernels_for_op('MatMul'))",
]

# A child's peak memory starts at its parent's, so a bare Python in between does the measuring.
_MEASURE = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.mib:,.0f} MiB"


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.3g} µs"


def process(command: Sequence[object], runs: int = 5, codes: Sequence[int] = (0, 1)) -> Cost:
    """The median wall time and peak memory of a command, which must exit with one of `codes`."""
    costs = []
    for _ in range(runs):
        words = [sys.executable, "-S", "-c", _MEASURE, *map(str, command)]
        seconds, mib, code = subprocess.check_output(words, env=QUIET, stdin=subprocess.DEVNULL).split()
        if int(code) not in codes:
            raise SystemExit(f"{command} exited with {int(code)}")
        costs.append(Cost(float(seconds), float(mib)))
    return Cost(*map(statistics.median, zip(*costs)))


def call(function: Callable[[], object], budget: float = 0.1) -> float:
    """Seconds for one warm call: the best of five batches that take about `budget` seconds together."""
    function()
    start = time.perf_counter()
    function()
    number = max(1, int(budget / 5 / (time.perf_counter() - start)))
    return min(timeit.repeat(function, number=number, repeat=5)) / number


def against(ratio: float, target: float) -> str:
    """A speed-up beside its target."""
    return f"{ratio:.3g}× ({'meets' if ratio >= target else 'MISSES'} {target:g}×)"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
