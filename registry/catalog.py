"""Target names: which exist, which is the default, and loading one."""

import os
import re
import sys
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from .build import Build, version_key
from .errors import KexploreError
from .files import StrPath
from .history import DATA
from .snapshot import SUFFIX, Snapshot
from .spelling import listing, unknown
from .target import Target, WithAddon

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_PROVIDERS = "kexplore.targets"  # the entry-point group through which `numpy` arrives
_WHEEL = re.compile(r"(tensorflow|tf_nightly)(_cpu|_gpu|_macos|_intel|_rocm|_aarch64|_cpu_aws)?-(\d+\.\d+).*-info")


class TargetInfo(NamedTuple):
    name: str
    kind: str  # release, add-on, capture or built-in
    build: Build | None = None
    ops: int | None = None  # for an add-on, what it adds
    kernels: int | None = None
    problem: str = ""  # why a capture cannot be read

    def to_json(self) -> dict[str, Any]:
        facts = self.build._asdict() if self.build else {}
        return {
            **facts,
            "name": self.name,
            "kind": self.kind,
            "ops": self.ops,
            "kernels": self.kernels,
            "problem": self.problem,
        }


def captures_folder() -> str:
    """Where named captures live."""
    import platformdirs

    return os.environ.get("KEXPLORE_HOME") or platformdirs.user_data_dir("kexplore", appauthor=False)


def _snapshots_in(folder: str) -> dict[str, str]:
    files = os.listdir(folder) if os.path.isdir(folder) else []
    names = [file.removesuffix(SUFFIX) for file in files if file.endswith(SUFFIX)]
    names.sort(key=lambda name: (name.partition("-")[0], version_key(name.partition("+")[0]), "+" in name, name))
    return {name: os.path.join(folder, name + SUFFIX) for name in names}


@cache
def _bundled() -> dict[str, str]:
    return _snapshots_in(DATA)


def _provided() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=_PROVIDERS)}


def capture_path(name: str) -> str:
    """The file for a capture called `name`, which must not hide another target."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise KexploreError(f"`{name}` cannot name a capture; use letters, digits, `_`, `.` and `-`")
    if _bundled_name(name) in _bundled() or name.lower() in _provided():
        raise KexploreError(f"`{name}` already names a built-in target; choose another name")
    return os.path.join(captures_folder(), name + SUFFIX)


def target_names() -> list[str]:
    return [*_bundled(), *_provided(), *_snapshots_in(captures_folder())]


def targets() -> list[TargetInfo]:
    """Every target that has a name."""
    found = []
    for kind, files in (("release", _bundled()), ("capture", _snapshots_in(captures_folder()))):
        for name, path in files.items():
            try:
                snapshot = Snapshot(path, name)
            except KexploreError as error:
                found.append(TargetInfo(name, kind, problem=str(error)))
                continue
            kernels = snapshot.kernel_count if snapshot.framework.reports_kernels else None
            found.append(
                TargetInfo(name, "add-on" if "+" in name else kind, snapshot.build, snapshot.op_count, kernels)
            )
    for name in _provided():
        target = _load(name)
        found.append(TargetInfo(name, "built-in", target.build, len(target.ops), len(target.kernels())))
    return found


def _site_folders() -> list[str]:
    """The active environment first: it is not ours when kexplore was installed as a tool."""
    prefix = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    if not prefix or os.path.realpath(prefix) == os.path.realpath(sys.prefix):
        return sys.path
    import glob

    patterns = ("lib/python*/site-packages", "Lib/site-packages")
    return [
        os.path.join(prefix, found) for pattern in patterns for found in glob.glob(pattern, root_dir=prefix)
    ] + sys.path


def default_target() -> str:
    """The bundled match for the installed TensorFlow, else the newest release."""
    # Reading the metadata folders' names saves importing importlib.metadata, a third of a short command.
    for folder in filter(os.path.isdir, _site_folders()):
        files = os.listdir(folder) if os.access(folder, os.R_OK) else []
        wheels = [match for file in files if (match := _WHEEL.fullmatch(file))]
        for wheel in sorted(wheels, key=lambda wheel: wheel[2] != "_gpu"):
            # Before 2.1 the plain wheel had no CUDA.
            cuda = wheel[2] == "_gpu" or (not wheel[2] and version_key(wheel[3]) >= (2, 1))
            for name in (f"tensorflow{'' if cuda else '-cpu'}-{wheel[3]}", f"tensorflow-{wheel[3]}"):
                if name in _bundled():
                    return name
    return [name for name in _bundled() if re.fullmatch(r"tensorflow-[\d.]+", name)][-1]


def _bundled_name(typed: str) -> str:
    """`2.22`, `TF 2.22.1` and `tensorflow==2.22` all mean tensorflow-2.22."""
    word = typed.strip().lower()
    pattern = r"(?:(tensorflow|tf|mxnet)[-_ =]*)?(?:(cpu|gpu)[-_ =]*)?v?(\d+\.\d+)(?:\.\d+)?"
    if match := re.fullmatch(pattern, word):
        return f"{'mxnet' if match[1] == 'mxnet' else 'tensorflow'}{'-cpu' if match[2] == 'cpu' else ''}-{match[3]}"
    family = [name for name in _bundled() if re.fullmatch(rf"{re.escape(word)}-[\d.]+", name)]
    return family[-1] if family else word


@cache
def _load_bundled(name: str) -> Target:
    return Snapshot(_bundled()[name])


def _addon_key(name: str) -> str:
    return re.sub(r"^(tensorflow|tf)[-.]", "", name.strip().lower().replace("_", "-"))


def _with_addon(base: Target, typed: str) -> Target:
    addons = [name.split("+") for name in _bundled() if "+" in name]
    fitting = {release: addon for release, addon in addons if _addon_key(addon) == _addon_key(typed)}
    if not fitting:
        raise unknown("add-on", typed, dict.fromkeys(addon for _, addon in addons))
    release = f"{base.build.framework}-{base.build.release}"
    if release not in fitting:
        known = listing((name.removeprefix("tensorflow-") for name in fitting), most=40)
        raise KexploreError(f"no release of {typed.strip()} goes with {base.name}; it exists for TensorFlow {known}")
    addon = f"{release}+{fitting[release]}"
    return base if fitting[release] in base.name.split("+") else WithAddon(base, _load_bundled(addon))


def _load(typed: str) -> Target:
    if (name := _bundled_name(typed)) in _bundled() and "+" not in name:
        return _load_bundled(name)
    if os.path.isfile(typed) and typed.endswith(SUFFIX):
        return Snapshot(typed, typed)
    if name in _provided():
        return _provided()[name].load()()
    if typed in (captures := _snapshots_in(captures_folder())):
        return Snapshot(captures[typed], typed)
    if os.path.isfile(typed):
        return Snapshot(typed, typed)
    if "+" in typed:
        base, _, addon = typed.rpartition("+")
        return _with_addon(_load(base), addon)
    if os.sep in typed or typed.endswith(SUFFIX):
        raise KexploreError(f"no snapshot file at {typed}")
    plain = [name for name in target_names() if "+" not in name]
    family, _, release = name.rpartition("-")
    if re.fullmatch(r"\d+\.\d+", release) and (kin := [other for other in plain if other.rpartition("-")[0] == family]):
        older = [other for other in kin if version_key(other) < version_key(release)]
        closest = listing([*older[-1:], *kin[len(older) :][:1]], "or")
        raise KexploreError(f"unknown target `{name}`; did you mean {closest}? `kexplore capture` adds your own build")
    raise unknown("target", name if name.startswith("tensorflow") else typed, plain, "`kexplore targets` lists them")


def load(name: StrPath | None = None, header: StrPath | None = None) -> Target:
    """The target with this name or in this file (by default `default_target()`), trimmed by `header` if given."""
    target = _load(default_target() if name is None else os.fspath(name))
    if header is None:
        return target
    from .headers import read_header

    return target.trimmed(read_header(header))
