"""The commands and library calls that ask about builds, beside TensorFlow listing one op's kernels."""

import sys
import tempfile
from pathlib import Path

from harness import KEXPLORE, TENSORFLOW_LISTS_KERNELS, against, call, duration, print_table, process

from kexplore import registry
from kexplore.registry.diff import diff
from kexplore.registry.profile import profile
from kexplore.registry.search import search

# Each with its speed-up target, if it has one. Cast has the most kernels, and Conv2D a long history.
COMMANDS = {
    "show MatMul": 25,
    "show Cast": 25,
    "show Conv2D -t 1.15": 25,
    "why Cholesky T=float16": 25,
    "why GatherV2 Tparams=qint16 Tindices=int16 -d gpu": 25,
    "why GatherTree -t 2.4": 25,
    "why MatMull": 25,
    "try MatMul": 12,
    "try Conv2D": 12,
    "ops conv": None,
    "ops device:GPU dtype:float16": None,
    "kernels": None,
    "targets": None,
    "diff 1.13 2.22": None,
}


def commands() -> None:
    peer = process(TENSORFLOW_LISTS_KERNELS)
    rows = [("TensorFlow lists one op's kernels", peer, "", "")]
    for words, target in COMMANDS.items():
        cost = process([KEXPLORE, *words.split()], runs=9)
        speed, memory = peer.seconds / cost.seconds, peer.mib / cost.mib
        rows.append(
            (
                f"`{words}`",
                cost,
                against(speed, target) if target else f"{speed:.3g}×",
                against(memory, 10) if target == 25 else f"{memory:.3g}×",
            )
        )
    with tempfile.TemporaryDirectory() as folder:
        capture = [KEXPLORE, "capture", "--python", sys.executable, "-o", Path(folder, "build.kxs")]
        rows.append(("`capture` of TensorFlow 2.22", process(capture, runs=1), "", ""))
    print_table("Commands", ("Whole process", "Time, peak memory", "Faster", "Smaller"), rows)


def library() -> None:
    target, old = registry.load("2.22"), registry.load("2.4")
    calls = {
        "`diagnose`, ok": lambda: target.diagnose("MatMul", attrs={"T": "float32"}),
        "`diagnose`, failing, with fixes": lambda: target.diagnose("Cholesky", attrs={"T": "float16"}).fixes,
        "`kernels()`, all 16,624": target.kernels,
        "`kernel_list()`, all": target.kernel_list,
        "`profile` of MatMul": lambda: profile(target, "MatMul"),
        "`search` by name": lambda: search(target, "conv"),
        "`search` by device and dtype": lambda: search(target, "device:GPU dtype:float16"),
        "`diff` of 2.4 and 2.22": lambda: diff(old, target),
    }
    print_table("Library", ("Warm call", "Time"), ((name, duration(call(work))) for name, work in calls.items()))


if __name__ == "__main__":
    commands()
    library()
