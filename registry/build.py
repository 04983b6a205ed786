"""Facts about a build as a whole."""

import re
from typing import NamedTuple

from . import dtypes as dtype_names


def version_key(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version)[:3])


class Build(NamedTuple):
    name: str  # the target's name, such as tensorflow-2.22 or tensorflow-2.22+tensorflow-text
    framework: str  # tensorflow, mxnet or numpy
    version: str = ""  # of the framework, such as 2.22.1
    source: str = ""  # the wheel or library that was captured, such as tensorflow==2.22.1
    platform: str = ""
    graph_def_version: int = 0
    dtypes: tuple[str, ...] = dtype_names.ALL
    devices: tuple[str, ...] = ()  # the device types that have kernels
    cuda: bool = False
    rejects_unknown_attrs: bool = False
    environment: tuple[str, ...] = ()  # NAME=VALUE settings that changed which kernels registered
    # Only for an add-on, whose snapshot holds just what it adds to the build before the `+`:
    addon: str = ""  # tensorflow-text, tf.contrib
    requirement: str = ""  # what to install, such as tensorflow-text==2.22.0; empty if it ships with the build
    load: str = ""  # the Python statement that registers its ops

    @property
    def release(self) -> str:
        """The minor release: 2.22 for 2.22.1."""
        return ".".join(map(str, version_key(self.version)[:2]))

    @property
    def base_name(self) -> str:
        return self.name.partition("+")[0]
