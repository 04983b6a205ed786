"""Device types, as users type them and as graphs store them."""

import re
from collections.abc import Iterable

from .spelling import unknown

CPU, GPU, XLA_CPU, XLA_GPU, DEFAULT = "CPU", "GPU", "XLA_CPU_JIT", "XLA_GPU_JIT", "DEFAULT"
MAIN = (CPU, GPU, XLA_CPU, XLA_GPU)
_KNOWN = (*MAIN, "XLA_CPU", "XLA_GPU", "TPU", "TPU_SYSTEM", "XLA_TPU_JIT", DEFAULT)
_SPELLINGS = {"XLA": XLA_CPU, "JIT": XLA_CPU, "CUDA": GPU}


def is_jit(device: str) -> bool:
    return device.endswith("_JIT")


def device_type(spec: str) -> str:
    """The type in a node's `device` field, such as `/job:a/device:GPU:0`; empty where it names none."""
    found = ""
    for part in spec.split("/"):
        if match := re.fullmatch(r"device:([A-Za-z]\w*)(?::(?:\d+|\*))?", part):
            found = match[1]
        elif match := re.fullmatch(r"(cpu|CPU|gpu|GPU):(?:\d+|\*)", part):
            found = match[1].upper()
    return found


def parse_device(text: str, extra: Iterable[str] = ()) -> str:
    """The device type that a user means by `gpu`, `/gpu:0`, `GPU:1` or `xla`. `extra` has a build's own types."""
    if text in _KNOWN:
        return text
    typed = str(text).strip()
    word = re.sub(r":(\d+|\*)$", "", device_type(typed) or typed.strip("/").removeprefix("device:")).upper()
    names = {name.upper(): name for name in (*_KNOWN, *extra)} | _SPELLINGS
    if word not in names:
        raise unknown("device", typed, [*dict.fromkeys((*_KNOWN, *extra)), "xla"])
    return names[word]
