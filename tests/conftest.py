"""Fixtures for all tests, and skips for those that need more than a bare clone."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from kexplore import registry

ROOT = Path(__file__).parent.parent
NEEDS = {
    "tensorflow": lambda: importlib.util.find_spec("tensorflow"),
    "mxnet": lambda: importlib.util.find_spec("mxnet"),
    "browser": lambda: importlib.util.find_spec("playwright") and shutil.which("chromium"),
}

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def lacking(what):
    """CI sets KEXPLORE_TEST_ALL, so that a missing oracle cannot pass as a skip."""
    (pytest.fail if os.environ.get("KEXPLORE_TEST_ALL") else pytest.skip)(f"needs {what}")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for name, present in NEEDS.items():
        if item.get_closest_marker(name) and not present():
            lacking(name)


@pytest.fixture(autouse=True)
def captures_home(tmp_path_factory, monkeypatch):
    """Keeps tests away from the user's own captures."""
    monkeypatch.setenv("KEXPLORE_HOME", str(tmp_path_factory.getbasetemp() / f"home-{os.urandom(4).hex()}"))


@pytest.fixture(scope="session")
def shared():
    """Other people's models and real error messages, kept beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "models").is_dir():
        lacking("../shared")
    return folder


@pytest.fixture(scope="session")
def tf():
    import tensorflow

    return tensorflow


@pytest.fixture(scope="session")
def newest():
    return registry.load("tensorflow-2.22")


@pytest.fixture
def cli():
    """Runs a command in this process: `cli("why", "MatMul")` has `.exit_code`, `.stdout` and `.stderr`."""
    from kexplore.explorer.cli import command_line

    def run(*words, stdin=None):
        return CliRunner().invoke(command_line, [str(word) for word in words], input=stdin, catch_exceptions=False)

    return run
