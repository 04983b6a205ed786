"""The wheels behind the bundled snapshots, and a throwaway environment for each."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from kexplore.registry.build import version_key

ADDONS = ("tensorflow-text", "tensorflow-decision-forests", "tensorflow-addons", "tensorflow-io")
# The last patch of each release, then the release of each add-on that was made for it or still loads into it.
_RELEASES = """
1.13.2  -       -       -       0.6.0
1.14.0  0.1.0   -       -       0.7.2
1.15.5  1.15.1  -       -       0.8.1
2.0.4   2.0.1   -       -       0.10.0
2.1.4   2.1.1   -       0.9.1   0.12.0
2.2.3   2.2.1   -       0.10.0  0.14.0
2.3.4   2.3.0   -       0.11.2  0.16.0
2.4.4   2.4.3   -       0.12.1  0.17.1
2.5.3   2.5.0   0.1.8   0.13.0  0.19.1
2.6.5   2.6.0   0.2.0   0.14.0  0.21.0
2.7.4   2.7.3   0.2.3   0.15.0  0.23.1
2.8.4   2.8.2   0.2.4   0.16.1  0.25.0
2.9.3   2.9.0   0.2.7   0.17.1  0.26.0
2.10.1  2.10.0  1.0.1   0.18.0  0.27.0
2.11.1  2.11.0  1.2.0   0.19.0  0.31.0
2.12.1  2.12.1  1.4.0   0.20.0  0.32.0
2.13.1  2.13.0  1.5.0   0.21.0  0.34.0
2.14.1  2.14.0  1.6.0   0.22.0  0.35.0
2.15.1  2.15.0  1.8.1   0.23.0  0.36.0
2.16.2  2.16.1  1.9.2   -       0.37.1
2.17.1  2.17.0  1.10.1  -       0.37.1
2.18.1  2.18.1  1.11.0  -       -
2.19.1  2.19.0  1.12.0  -       -
2.20.0  2.20.1  -       -       -
2.21.0  2.21.1  -       -       -
2.22.1  2.22.0  -       -       -
"""
# These leave a dependency open whose newer releases no longer load beside their TensorFlow.
COMPANIONS = {
    "tensorflow-decision-forests==1.11.0": ["ydf==0.9.0"],
    "tensorflow-decision-forests==1.12.0": ["ydf==0.11.0"],
}
CPU_WHEELS = {"1.15": "tensorflow==1.15.5", "2.15": "tensorflow-cpu==2.15.1", "2.22": "tensorflow-cpu==2.22.1"}


class Wheel(NamedTuple):
    name: str  # of the snapshot
    requirement: str
    addons: dict[str, str] = {}  # package: version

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
    if addon == "tensorflow-io" and version_key(version) >= (0, 17):
        module = "python.ops" if version_key(version) >= (0, 19) else "core.python.ops"
        return f"from tensorflow_io.{module} import core_ops; dir(core_ops)"
    return f"import {addon.replace('-', '_')}"


def _resolver_options(folder: Path, wheel: Wheel) -> list[str]:
    major, minor, _ = wheel.version
    limits = ["typeguard<3", f"tf-keras<={major}.{max(minor, 14)}.99", "setuptools<80"]
    if wheel.version < (2, 12):
        limits += ["protobuf<3.21", "numpy<1.20" if wheel.version < (2, 4) else "numpy<1.24"]
    # An add-on may ask for another patch or flavour, which must not replace the wheel that is being captured.
    overrides = [wheel.requirement, "tensorflow; python_version<'3'"]
    (folder / "limits.txt").write_text("\n".join(limits))
    (folder / "overrides.txt").write_text("\n".join(overrides))
    return ["--constraints", str(folder / "limits.txt"), "--overrides", str(folder / "overrides.txt")]


def install(python: Path, wheel: Wheel, *addon: str) -> None:
    """Installs `wheel`, and an add-on if given, with companions of the same age."""
    if wheel.name.startswith("mxnet"):
        words = ["--no-deps", wheel.requirement]
    elif addon == ("tensorflow-io==0.7.2",):
        # Its wheels stop at Python 3.6, but hold op libraries and no extension modules.
        words = ["--no-deps", "--python-version", "3.6", *addon]
    else:
        words = [*_resolver_options(python.parents[2], wheel), wheel.requirement, *addon]
    _uv("pip", "install", "--python", str(python), *words)


def _uv(*words: str) -> None:
    subprocess.run(["uv", "--quiet", "--no-cache", *words], check=True)


def stand_in_for_cuda(site: Path) -> None:
    """1.13 links against CUDA 10.0, and cannot be imported without it. Registering kernels calls none of it, so
    libraries in which every function fails will do."""
    libraries = list(map(str, (site / "tensorflow").rglob("*.so")))
    command = ["readelf", "--wide", "--dynamic", "--dyn-syms", *libraries]
    needs = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    functions = sorted(set(re.findall(r" UND (_*cu\w+)", needs)))
    (site / "cuda.c").write_text("".join(f"long {name}(void) {{ return 100; }}\n" for name in functions))
    for name in set(re.findall(r"Shared library: \[(libcu[^]]+)\]", needs)):
        options = f"-Wl,-soname,{name},--default-symver"
        subprocess.run(["gcc", "-shared", "-fPIC", options, "cuda.c", "-o", name], cwd=site, check=True)
        (site / f"{name}.pth").write_text(f"import ctypes; ctypes.CDLL({str(site / name)!r})\n")


@contextmanager
def environment(wheel: Wheel) -> Iterator[Path]:
    """An interpreter that has `wheel`, deleted afterwards."""
    old = wheel.name.startswith("tensorflow") and wheel.version < (2, 14)
    python_version = ("3.7" if wheel.version < (2, 4) else "3.8") if old else "3.11"
    with tempfile.TemporaryDirectory(prefix="kexplore-") as folder:
        _uv("venv", "--no-project", "--python", python_version, os.path.join(folder, "env"))
        python = Path(folder, "env", "bin", "python")
        install(python, wheel)
        if wheel.name == "tensorflow-1.13":
            stand_in_for_cuda(python.parents[1] / "lib" / f"python{python_version}" / "site-packages")
        yield python
