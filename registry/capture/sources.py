"""Opening the build that the user named, and loading their ops into it."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence

from .. import history
from ..build import Build
from ..errors import KexploreError
from ..files import StrPath
from ..spelling import listing, plural
from .captured import Captured
from .child import TIMEOUT, Child
from .mxnet import read_mxnet
from .tensorflow import read_tensorflow, registered


def find_interpreter(python: StrPath | None) -> str:
    """The interpreter at a path, on PATH or in an environment's folder; by default the active environment's."""
    typed = os.fspath(python or os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX") or sys.executable)
    typed = os.path.expanduser(typed)
    inside = [os.path.join(typed, path) for path in ("bin/python", "Scripts/python.exe", "python.exe")]
    for path in (typed, *inside):
        if found := shutil.which(path):
            return found
    if os.path.isfile(typed):
        raise KexploreError(f"{typed} is not executable; --python takes a Python interpreter")
    raise KexploreError(f"no Python interpreter at {typed}")


def _library(path: StrPath) -> str:
    """Absolute, or the loader would search the system's folders for it."""
    found = os.path.abspath(os.path.expanduser(path))
    if not os.path.isfile(found):
        raise KexploreError(f"no library file at {os.fspath(path)}")
    return found


def open_framework(child: Child, library: str | None = None) -> str:
    """Loads `library`, or else the interpreter's own framework, and returns the framework's name."""
    if library is None:
        if child.ask("has_module", "tensorflow"):
            child.step("importing tensorflow")
            return child.ask("open_package")
        library = child.ask("find_mxnet")
        if library is None:
            raise KexploreError(
                f"{child.python} has neither TensorFlow nor MXNet; name another with --python, or use --library"
            )
    child.step(f"loading {library}")
    return child.ask("open_library", library)


def _contents(child: Child, framework: str) -> tuple[set[str], int]:
    """The ops that are registered now, and the number of kernels."""
    if framework == "mxnet":
        return {info["name"] for info in child.ask("operators")}, 0
    ops, kernels = registered(child)
    return {op.name for op in ops}, len(kernels)


def _import(child: Child, framework: str, module: str, before: set[str]) -> None:
    child.step(f"importing {module}")
    child.ask("import_module", module)
    # Some add-ons register nothing until asked. The bundled ones record how.
    steps = {build.release: build.load for build in history.builds() if build.addon.replace("-", "_") == module}
    if steps and _contents(child, framework)[0] == before:
        release = Build("", framework, child.ask("facts")["version"]).release
        step = steps.get(release, list(steps.values())[-1])
        child.step(f"running `{step}`")
        child.ask("run", step)


def _load_extras(child: Child, framework: str, imports: Sequence[str], op_libraries: Sequence[str]) -> list[str]:
    """Returns a note on what each one registered."""
    notes = []
    before = _contents(child, framework)
    for number, extra in enumerate((*imports, *op_libraries)):
        if number < len(imports):
            _import(child, framework, extra, before[0])
        else:
            child.step(f"loading {extra}")
            child.ask("load_op_library", extra)
        after = _contents(child, framework)
        ops, kernels = sorted(after[0] - before[0]), after[1] - before[1]
        names = f": {listing(ops)}" if ops else ""
        notes.append(f"{extra} registered {plural(len(ops), 'op')} and {plural(kernels, 'kernel')}{names}")
        before = after
    return notes


def capture(
    name: str = "capture",
    *,
    python: StrPath | None = None,
    library: StrPath | None = None,
    imports: Sequence[str] = (),
    op_libraries: Sequence[StrPath] = (),
    timeout: int = TIMEOUT,
    progress: Callable[[str], None] | None = None,
) -> Captured:
    """The ops and kernels of an interpreter's framework, or of a libtensorflow or libmxnet `library`.

    `imports` and `op_libraries` are loaded first, in that order. `timeout` is in seconds, for each step.
    """
    if library is not None and imports:
        raise KexploreError("--import needs the Python package; with --library, load custom ops by --op-library")
    shared = None if library is None else _library(library)
    extras = [_library(path) for path in op_libraries]
    with Child(sys.executable if shared and not python else find_interpreter(python), timeout, progress) as child:
        framework = open_framework(child, shared)
        notes = _load_extras(child, framework, [module.strip() for module in imports], extras)
        captured = read_mxnet(child, name) if framework == "mxnet" else read_tensorflow(child, name)
    if captured.kernels and not any(kernel.class_name for kernel in captured.kernels):
        notes.append("the C API does not name kernel classes, so `kexplore header` cannot use this capture")
    return captured._replace(notes=tuple(notes))
