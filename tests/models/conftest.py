from pathlib import Path

import pytest

from kexplore import registry
from kexplore.registry import models


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture
def write(tmp_path):
    def write(content, name="model.pb"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def check_text(write):
    """The report on a model given as text."""

    def check_text(text, device="CPU", target="2.22", header=None):
        return models.check(models.read_model(write(text)), registry.load(target, header), device)

    return check_text
