"""The wheels behind the bundled snapshots, and a throwaway environment for each."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from kexplore.registry.build import version_key

ADDONS = ("tensorflow-text", "tensorflow-decision-forests", "tensorflow-addons", "tensorflow-io")
# The last patch of each release, then the newest release of each add-on that loads into it.
_RELEASES = """
1.13.2  -       -       -       -
1.14.0  -       -       -       -
1.15.5  1.15.1  -       -       0.8.1
2.0.4   -       -       -       -
2.1.4   -       -       -       -
2.2.3   -       -       -       -
2.3.4   -       -       -       -
2.4.4   2.4.3   -       0.12.1  -
2.5.3   -       -       -       -
2.6.5   -       -       -       -
2.7.4   -       -       -       -
2.8.4   -       -       -       -
2.9.3   -       -       -       -
2.10.1  -       -       -       -
2.11.1  -       -       -       -
2.12.1  -       -       -       -
2.13.1  -       -       -       -
2.14.1  -       -       -       -
2.15.1  2.15.0  1.8.1   0.23.0  0.36.0
2.16.2  -       -       -       -
2.17.1  -       -       -       -
2.18.1  -       -       -       -
2.19.1  -       -       -       -
2.20.0  -       -       -       -
2.21.0  -       -       -       -
2.22.1  2.22.0  -       -       -
"""
CPU_WHEELS = {"1.15": "tensorflow==1.15.5", "2.15": "tensorflow-cpu==2.15.1", "2.22": "tensorflow-cpu==2.22.1"}


class Wheel(NamedTuple):
    name: str  # of the snapshot
    requirement: str
    addons: dict[str, str] = {}  # noqa: RUF012 (package: version)

    @property
    def version(self) -> tuple[int, ...]:
        return version_key(self.requirement)


def _release(version: str, *addons: str) -> Wheel:
    package = "tensorflow" if version_key(version) >= (2, 1) else "tensorflow-gpu"
    pins = {addon: pin for addon, pin in zip(ADDONS, addons) if pin != "-"}
    return Wheel(f"tensorflow-{version.rpartition('.')[0]}", f"{package}=={version}", pins)


_ALL = [
    *(_release(*line.split()) for line in _RELEASES.strip().splitlines()),
    *(Wheel(f"tensorflow-cpu-{release}", requirement) for release, requirement in CPU_WHEELS.items()),
    Wheel("mxnet-1.9", "mxnet==1.9.1"),
]
WHEELS = {wheel.name: wheel for wheel in _ALL}


def load_step(addon: str, version: str) -> str:
    """The Python statement that registers an add-on's ops. For some, importing is not enough."""
    if addon == "tensorflow-addons" and version_key(version) >= (0, 9):
        return "import tensorflow_addons as tfa; tfa.register_all()"
    if addon == "tensorflow-io" and version_key(version) >= (0, 18):
        module = "python.ops" if version_key(version) >= (0, 19) else "core.python.ops"
        return f"from tensorflow_io.{module} import core_ops; dir(core_ops)"
    return f"import {addon.replace('-', '_')}"


def install(python: Path, wheel: Wheel, *more: str) -> None:
    """Installs `wheel` and `more`, with companions of the same age."""
    if wheel.name.startswith("mxnet"):
        words = ["--no-deps"]
    else:
        major, minor, _ = wheel.version
        limits = (
            ["protobuf<3.21", "numpy<1.20" if wheel.version < (2, 4) else "numpy<1.24"]
            if wheel.version < (2, 12)
            else []
        )
        limits += ["typeguard<3", f"tf-keras<={major}.{max(minor, 14)}.99", "setuptools<80"]
        # An add-on asks for `tensorflow`, which must not replace the wheel that is being captured.
        same = wheel.requirement if wheel.requirement.startswith("tensorflow==") else "tensorflow; python_version<'3'"
        words = []
        for option, lines in (("constraints", limits), ("overrides", [same])):
            file = python.parent.parent / f"{option}.txt"
            file.write_text("\n".join(lines))
            words += [f"--{option}", str(file)]
    _uv("pip", "install", "--python", str(python), *words, wheel.requirement, *more)


def _uv(*words: str) -> None:
    subprocess.run(["uv", "--quiet", "--no-cache", *words], check=True)


@contextmanager
def environment(wheel: Wheel) -> Iterator[Path]:
    """An interpreter that has `wheel`, deleted afterwards."""
    old = wheel.name.startswith("tensorflow") and wheel.version < (2, 12)
    python_version = ("3.7" if wheel.version < (2, 4) else "3.8") if old else "3.11"
    with tempfile.TemporaryDirectory(prefix="kexplore-") as folder:
        _uv("venv", "--no-project", "--python", python_version, os.path.join(folder, "env"))
        python = Path(folder, "env", "bin", "python")
        install(python, wheel)
        yield python
