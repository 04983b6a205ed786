"""What only a real process shows: its imports, and how it treats terminals and pipes."""

import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

KEXPLORE = str(Path(sys.executable).with_name("kexplore"))


def loaded_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return set(done.stderr.split())


def everything_in(package):
    return (
        f"import importlib, pkgutil, {package}\n"
        f"for module in pkgutil.walk_packages({package}.__path__, '{package}.'): importlib.import_module(module.name)"
    )


def test_registry_loads_no_numpy_rich_or_textual():
    loaded = loaded_by(everything_in("kexplore.registry"))
    assert "kexplore.registry.verdict" in loaded
    assert not loaded & {"numpy", "rich", "textual", "click", "tensorflow", "kexplore.kernels", "kexplore.explorer"}


def test_kernels_load_no_textual():
    loaded = loaded_by(everything_in("kexplore.kernels"))
    assert "numpy" in loaded
    assert not loaded & {"textual", "rich", "tensorflow", "scipy", "ml_dtypes", "kexplore.explorer"}


@pytest.mark.parametrize("words", [["show", "MatMul"], ["why", "Cholesky", "T=half"]])
def test_short_commands_load_nothing_heavy(words):
    loaded = loaded_by(f"from kexplore.explorer.cli import command_line\ncommand_line({words}, standalone_mode=False)")
    assert not loaded & {"numpy", "rich", "textual", "google.protobuf", "importlib.metadata", "tensorflow"}


@pytest.mark.tensorflow
@pytest.mark.parametrize("order", ["tensorflow, kexplore.registry.convert", "kexplore.registry.convert, tensorflow"])
def test_imports_beside_tensorflow(order):
    assert {"tensorflow", "kexplore.registry.proto"} <= loaded_by(f"import {order}")


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured):
    ours, theirs = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([KEXPLORE, "why", "NoOp"], stdout=theirs, env=environment, check=True)
    assert (b"\x1b[" in os.read(ours, 4096)) == coloured


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen([KEXPLORE, "kernels"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"\x1b" not in process.stdout.read(1000)
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("words", [["why", "NoOp"], ["--help"], ["kernels", "NoOp", "--proto", "/dev/full"]])
def test_a_full_disk_gets_a_message(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([KEXPLORE, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


def test_ctrl_c_leaves_no_traceback():
    process = subprocess.Popen(
        [KEXPLORE, "explain"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with process:
        process.stdin.write(b"x" * 500_000)  # more than a pipe holds, so this returns once kexplore is reading
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1] == b"error: interrupted\n"
    assert process.returncode == 130


def test_a_terminal_that_is_not_utf8():
    done = subprocess.run(
        [KEXPLORE, "show", "MatMul"], env=os.environ | {"PYTHONIOENCODING": "latin-1"}, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("typed", "offer"), [("wh", "why"), ("show Chole", "Cholesky"), ("ops -t mx", "mxnet-1.9")])
def test_shell_completion(typed, offer):
    asked = {
        "_KEXPLORE_COMPLETE": "bash_complete",
        "COMP_WORDS": f"kexplore {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert f"plain,{offer}" in subprocess.check_output([KEXPLORE], env=os.environ | asked, text=True).split()


def test_version():
    assert subprocess.check_output([KEXPLORE, "--version"], text=True).startswith("kexplore 0.")
