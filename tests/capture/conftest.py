"""Real TensorFlow in a child process, beside the snapshot that claims to describe it."""

import os
import runpy
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from kexplore import registry
from kexplore.registry.capture.child import Child


@pytest.fixture(scope="session")
def wheels():
    return runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "wheels.py"))


@pytest.fixture(scope="session")
def claimed():
    """KEXPLORE_ORACLE=1.15 tests that snapshot, against its own wheel in a throwaway environment."""
    return registry.load(os.environ.get("KEXPLORE_ORACLE", "tensorflow-2.22"))


@pytest.fixture(scope="session")
def oracle(claimed, wheels):
    installed = "KEXPLORE_ORACLE" not in os.environ
    environment = nullcontext(sys.executable) if installed else wheels["environment"](wheels["WHEELS"][claimed.name])
    with environment as python, Child(str(python)) as child:
        child.ask("open_package")
        child.ask("register_lazy_kernels")
        assert child.ask("facts")["version"] == claimed.build.version
        yield child
