"""Whatever goes wrong in the child, the user gets one message and no file."""

import os
import signal
import subprocess
import sys
import time
import venv

import pytest

from kexplore import registry
from kexplore.registry import Build, KexploreError, Op
from kexplore.registry.capture import Captured, Destination

HANG = "import os, pathlib, time; pathlib.Path(__file__).with_name('pid').write_text(str(os.getpid())); time.sleep(600)"


@pytest.fixture(scope="module")
def bare_environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=True)
    return folder


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "build.kxs"


@pytest.fixture
def broken_tensorflow(tmp_path, monkeypatch):
    def install(source):
        (tmp_path / "tensorflow.py").write_text(source)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    return install


def refusal(result, out):
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Traceback" not in result.stderr
    assert os.listdir(out.parent) == []
    return result.stderr


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_an_interpreter_without_a_framework(cli, out, bare_environment):
    assert "neither TensorFlow nor MXNet" in refusal(cli("capture", "--python", bare_environment, "-o", out), out)


def test_the_default_interpreter_is_the_active_environments(cli, out, bare_environment, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(bare_environment))
    assert f"{bare_environment}/bin/python has neither" in refusal(cli("capture", "-o", out), out)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import os; print('about to fall', flush=True); os.abort()", "crashed (Abort"),
        ("import os; print('about to fall', flush=True); os._exit(3)", "about to fall"),
        ("import os; os._exit(0)", "exited with status 0 while importing tensorflow"),
        ("raise ImportError('libcublas.so.10.0: no such file')", "importing tensorflow failed: ImportError: libcublas"),
        ("import traceback\ntry: import _gone\nexcept ImportError: raise ImportError(traceback.format_exc())", "_gone"),
        ("raise SystemExit('no AVX')", "no AVX"),
        ("input()", "EOFError"),
        ("print('kexplore {}'); raise ValueError('after chatter')", "after chatter"),
    ],
)
def test_a_framework_that_fails(cli, out, bare_environment, broken_tensorflow, source, expected):
    broken_tensorflow(source)
    assert expected in refusal(cli("capture", "--python", bare_environment, "-o", out), out)


def test_a_hang_is_stopped(cli, out, bare_environment, broken_tensorflow, tmp_path):
    broken_tensorflow(HANG)
    message = refusal(cli("capture", "--python", bare_environment, "-o", out, "--timeout", 3), out)
    assert "no answer for 3 s while importing tensorflow" in message
    assert not is_running((tmp_path / "pid").read_text())


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_interrupt_leaves_no_child(out, bare_environment, broken_tensorflow, tmp_path, number, status):
    broken_tensorflow(HANG)
    # A shell's background job inherits an ignored SIGINT.
    start = "import runpy, signal; signal.signal(2, signal.default_int_handler)\n"
    start += "runpy.run_module('kexplore.explorer', run_name='__main__')"
    words = [sys.executable, "-c", start, "capture", "--python", bare_environment, "-o", out]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as parent:
        wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        parent.send_signal(number)
        assert "Traceback" not in parent.communicate()[1]
    assert parent.returncode == status
    wait_for(lambda: not is_running((tmp_path / "pid").read_text()))
    assert os.listdir(out.parent) == []


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--python", "no/such/python"], "no Python interpreter at no/such/python"),
        (["--python", __file__], "is not executable"),
        (["--python", "true"], "is it Python 3.7 or later?"),
        (["--library", "libnothing.so"], "no library file at libnothing.so"),
        (["--library", __file__], f"loading {__file__} failed"),
        (["--library", __file__, "--import", "json"], "--import needs the Python package"),
        (["--op-library", "libnothing.so"], "no library file at libnothing.so"),
        (["--name", "both"], "not both"),
    ],
)
def test_bad_arguments(cli, out, words, expected):
    assert expected in refusal(cli("capture", "-o", out, *words), out)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--name", "../escape"], "cannot name a capture"),
        (["--name", "2.22"], "already names a built-in target"),
        (["-o", "."], "is a folder"),
        (["-o", "no/such/folder/build.kxs"], "there is no folder"),
    ],
)
def test_a_bad_destination_is_refused_before_any_work(cli, out, words, expected):
    assert expected in refusal(cli("capture", "--python", "no/such/python", *words), out)


def test_nothing_is_overwritten_without_force():
    first, second = (Captured(Build("mine", "tensorflow"), (Op(name),)) for name in ("First", "Second"))
    late = Destination.named("mine")
    Destination.named("mine").save(first)
    for attempt in (lambda: Destination.named("mine"), lambda: Destination.file(late.path), lambda: late.save(second)):
        with pytest.raises(KexploreError, match="already exists; --force"):
            attempt()
    assert list(registry.load("mine").ops) == ["First"]
    Destination.named("mine", force=True).save(second)
    assert list(registry.load("mine").ops) == ["Second"]


def test_a_failed_capture_keeps_the_one_it_would_replace(cli, out, bare_environment):
    out.write_bytes(b"earlier")
    assert cli("capture", "--python", bare_environment, "-o", out, "--force").exit_code == 2
    assert out.read_bytes() == b"earlier"
