"""`kexplore [MODEL]` as a real process."""

import os
import pty
import select
import subprocess
import sys

import pytest
from app_driver import EXAMPLES


@pytest.mark.parametrize(
    "words, message",
    [
        ([], "the app needs a terminal"),
        ([EXAMPLES / "classifier.pb"], "`kexplore check MODEL` prints a report"),
        (["missing.pb"], "cannot read missing.pb"),
        ([__file__], "test_app_command.py"),
        (["-t", "2.999"], "unknown target"),
        (["-d", "gppu"], "did you mean GPU"),
        (["serve", "missing.pb"], "cannot read missing.pb"),
    ],
)
def test_a_bad_launch_gets_one_message(cli, words, message):
    result = cli("app", *words) if words[:1] != ["serve"] else cli(*words)
    assert result.exit_code == 2 and message in result.stderr and not result.stdout


def test_it_starts_in_a_terminal_without_the_heavy_imports_and_quits():
    terminal, child = pty.openpty()
    script = (
        "import atexit, runpy, sys; "
        "atexit.register(lambda: print('loaded:', sorted({'numpy', 'google.protobuf', 'aiohttp'} & {*sys.modules}))); "
        "runpy.run_module('kexplore.explorer', run_name='__main__')"
    )
    environment = {**os.environ, "COLUMNS": "100", "LINES": "30", "TERM": "xterm-256color"}
    process = subprocess.Popen([sys.executable, "-c", script], stdin=child, stdout=child, stderr=child, env=environment)
    seen = b""

    def wait_for(text):
        nonlocal seen
        while text not in seen:
            assert select.select([terminal], [], [], 60)[0], seen.decode()
            seen += os.read(terminal, 1 << 16)

    try:
        wait_for(b"AccumulateNV2")
        os.write(terminal, b"/matrixdeterminant\r")
        wait_for(b"complex128")
        os.write(terminal, b"qqjj")
        wait_for(b"loaded: []")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(terminal)
        os.close(child)
