"""`kexplore explain` on single messages against TensorFlow's start, and on long logs."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import KEXPLORE, TENSORFLOW_LISTS_KERNELS, against, call, duration, print_table, process

from kexplore.registry.messages import explain

ERRORS = Path(__file__).parent.parent / "tests/explain/errors"
MESSAGES = (
    "cholesky-half",
    "cudnn-lstm-cpu-wheel",
    "text-casefold",
    "attr-explicit-paddings",
    "xla-keras3",
    "mx-fork-op",
)
ERROR = (ERRORS / "det-half-logcat.txt").read_text()
# Each gives the next piece of a log from its number.
LOGS = {
    "training log, one error": lambda n: f"2024-03-14 09:26:53.{n:06}: I train.cc:91] step {n}: loss = {1 / (n + 1)}\n",
    "logcat, one error": lambda n: f"03-14 09:26:53.589  8121  8163 I Camera  : frame {n} took {n % 37} ms\n",
    "one error over and over": lambda n: ERROR.replace("area_scale", f"scale_{n % 5000}") + f"request {n} failed\n",
    "one line of unfinished messages": lambda n: f"No OpKernel was registered to support Op 'Qr' used by {n} [[{{",
}


def message_rows() -> Iterator[list[object]]:
    tensorflow = process(TENSORFLOW_LISTS_KERNELS, runs=3)
    yield ["TensorFlow lists one op's kernels", tensorflow, "", "", ""]
    for name in MESSAGES:
        path = ERRORS / f"{name}.txt"
        cost, text = process([KEXPLORE, "explain", path], runs=9), path.read_text()
        speed, memory = against(tensorflow.seconds / cost.seconds, 25), against(tensorflow.mib / cost.mib, 10)
        yield [name, cost, speed, memory, duration(call(lambda text=text: explain(text)))]


def log_rows(path: Path) -> Iterator[list[object]]:
    for name, piece in LOGS.items():
        costs = []
        for size in (5_000_000, 50_000_000):
            path.write_text("".join(map(piece, range(size // len(piece(100_000))))) + ERROR)
            costs.append(process([KEXPLORE, "explain", path], runs=1))
        yield [name, *costs]


def main() -> None:
    print_table("explain", ["Message", "Whole process", "Faster", "Less memory", "Warm call"], message_rows())
    with tempfile.TemporaryDirectory() as folder:
        print_table("explain, long logs", ["Log", "5 MB", "50 MB"], log_rows(Path(folder, "long.log")))


if __name__ == "__main__":
    main()
