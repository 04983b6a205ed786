"""The app: time to a usable op list, and CPU time from a key press to the repaint.

Both drive the real command in a pseudo-terminal of 200x50. A key's cost is all the CPU time of the app's process, in
every thread, until the output of its first repaint ends. "Settled" adds what follows once typing pauses.
"""

import fcntl
import os
import pty
import select
import signal
import statistics
import struct
import subprocess
import tempfile
import termios
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness import KEXPLORE, TENSORFLOW_STARTS, against, duration, print_table, process

DOWN, UP, RIGHT, LEFT, PAGE_DOWN, ENTER, ERASE = "\x1b[B", "\x1b[A", "\x1b[C", "\x1b[D", "\x1b[6~", "\r", "\x7f"
ESCAPE, PALETTE = "\x1b", "\x10"
KEY_TARGET = 0.03


class Terminal:
    def __init__(self, *arguments: object) -> None:
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor", "COLUMNS": "", "LINES": ""}
        words = [KEXPLORE, *map(str, arguments)]
        self.process = subprocess.Popen(words, stdin=child, stdout=child, stderr=child, env=environment)
        os.close(child)

    def cpu(self) -> float:
        # Linux's clock for another process, as clock_getcpuclockid(3) gives it.
        return time.clock_gettime((~self.process.pid << 3) | 2)

    def read(self, timeout: float) -> bytes:
        return os.read(self.fd, 1 << 20) if select.select([self.fd], [], [], timeout)[0] else b""

    def wait_for(self, text: str) -> None:
        seen = b""
        while text.encode() not in seen:
            if not (chunk := self.read(120)):
                raise SystemExit(f"the app never showed {text!r}")
            seen += chunk

    def settle(self) -> None:
        """Until it neither paints nor computes."""
        before = -1.0
        while (now := self.cpu()) - before > 0.002:
            before = now
            while self.read(0.2):
                pass

    def press(self, key: str) -> tuple[float, float]:
        start = self.cpu()
        os.write(self.fd, key.encode())
        self.read(2)
        while self.read(0.02):
            pass
        painted = self.cpu()
        self.settle()
        return painted - start, self.cpu() - start


@contextmanager
def running(*arguments: object) -> Iterator[Terminal]:
    terminal = Terminal(*arguments)
    try:
        yield terminal
    finally:
        terminal.process.send_signal(signal.SIGKILL)
        terminal.process.wait()
        os.close(terminal.fd)


def start_up() -> float:
    """Until the list is on the screen and a key has been answered."""
    start = time.perf_counter()
    with running() as terminal:
        terminal.wait_for("AccumulateNV2")
        os.write(terminal.fd, b"/")
        terminal.wait_for("Done")
        return time.perf_counter() - start


def write_model(path: Path, nodes: int) -> None:
    from kexplore.registry.proto import pb

    graph = pb.GraphDef()
    graph.versions.producer = 1000
    graph.node.add(name="input", op="Placeholder").attr["dtype"].type = pb.DT_FLOAT
    last = "input"
    for number in range(nodes - 1):
        op = ("MatMul", "AddV2", "Relu", "Tanh", "Mul", "Softmax")[number % 6]
        inputs = [last] if op in ("Relu", "Tanh", "Softmax") else [last, "input"]
        last = f"block_{number // 600}/layer_{number // 6}/{op}"
        graph.node.add(name=last, op=op, input=inputs).attr["T"].type = pb.DT_FLOAT
    path.write_bytes(graph.SerializeToString())


def typing(*texts: str) -> list[str]:
    return [key for text in texts for key in (*text, *[ERASE] * len(text))]


def keys_row(title: str, terminal: Terminal, before: Sequence[str], keys: Sequence[str]) -> list[str]:
    for key in before:
        terminal.press(key)
    painted, settled = zip(*map(terminal.press, keys))
    worst, worst_settled = (statistics.quantiles(times, n=20, method="inclusive")[-1] for times in (painted, settled))
    verdict = f"{duration(worst)} ({'meets' if worst <= KEY_TARGET else 'MISSES'} {duration(KEY_TARGET)})"
    return [title, str(len(keys)), duration(statistics.median(painted)), verdict, duration(worst_settled)]


def key_rows() -> Iterator[list[str]]:
    moving = [*[DOWN] * 20, *[PAGE_DOWN] * 14, "G", *[UP] * 4, "g"]
    with running("-t", "2.22") as terminal:
        terminal.wait_for("AccumulateNV2")
        terminal.settle()
        yield keys_row("ops: moving", terminal, [], moving)
        yield keys_row("ops: typing a search", terminal, ["/"], typing("matmul", "sparsesegment", "cholseky"))
        yield keys_row("ops: typing filters", terminal, [], typing("conv device:GPU dtype:half"))
        yield keys_row("the palette: typing", terminal, [PALETTE], typing("switch target", "matmul"))
        cells = [DOWN, RIGHT, DOWN, RIGHT, DOWN, LEFT, DOWN, LEFT] * 3
        yield keys_row("ops: moving between cells", terminal, [ESCAPE, *"cast", ENTER, ENTER], cells)
    with tempfile.TemporaryDirectory() as folder:
        write_model(model := Path(folder, "large.pb"), 100_000)
        with running(model, "-t", "2.22") as terminal:
            terminal.wait_for("Softmax")
            terminal.settle()
            yield keys_row("100,000 nodes: typing a search", terminal, ["/"], typing("layer_123 relu", "op:matmul"))
            yield keys_row("100,000 nodes: moving", terminal, [ENTER], moving)


def main() -> None:
    ours, theirs = statistics.median(start_up() for _ in range(7)), process(TENSORFLOW_STARTS, runs=3).seconds
    row = ["a usable op list", duration(ours), duration(theirs), against(theirs / ours, 7)]
    print_table("App start", ["work", "kexplore", "TensorFlow's import", "speed-up"], [row])
    header = ["work", "keys", "median", "95th percentile", "95th percentile, settled"]
    print_table("Key press to repaint, CPU time", header, key_rows())


if __name__ == "__main__":
    main()
