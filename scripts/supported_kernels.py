"""Writes docs/supported-kernels.md from the kernels that are registered."""

from itertools import groupby
from pathlib import Path

from kexplore.kernels import numpy_target
from kexplore.kernels.definition import definitions
from kexplore.kernels.tensors import HELD
from kexplore.registry import Kernel, dtypes

PAGE = Path(__file__).parent.parent / "docs" / "supported-kernels.md"
GROUPS = {
    "any": HELD,
    "floats": dtypes.FLOATS,
    "complex": dtypes.COMPLEX,
    "integers": dtypes.SIGNED + dtypes.UNSIGNED,
    "signed": dtypes.SIGNED,
    "unsigned": dtypes.UNSIGNED,
}
INTRODUCTION = """# Supported kernels

These {count} ops run on NumPy. `kexplore try OP` runs an op's sample, and [Kernels](kernels.md) says how to call them.
`scripts/supported_kernels.py` writes this page.

In the tables, *floats* are float16, bfloat16, float32 and float64; *complex* is complex64 and complex128; *integers*
are the *signed* and *unsigned* ones of 8 to 64 bits; and *any* is every dtype but the quantized ones, resource and
variant.
"""


def dtypes_text(names: tuple[str, ...]) -> str:
    left, words = list(names), []
    for word, members in GROUPS.items():
        if set(members) <= set(left):
            words.append(word)
            left = [name for name in left if name not in members]
    return ", ".join(words + left)


def kernel_text(kernel: Kernel) -> str:
    return "; ".join(f"`{constraint.attr}`: {dtypes_text(constraint.values)}" for constraint in kernel.constraints)


def page() -> str:
    ours = [found for found in definitions().values() if found.function.__module__.startswith("kexplore.")]
    lines = [INTRODUCTION.format(count=len(ours))]
    for family, members in groupby(
        sorted(ours, key=lambda found: (found.family, found.op)), lambda found: found.family
    ):
        title = "FFT" if family == "fft" else family.replace("_", " ").capitalize()
        lines += [f"## {title}", "", "| Op | What it does | Dtypes |", "|---|---|---|"]
        for found in members:
            summary = found.summary.replace("|", "\\|").replace("<", "&lt;")
            lines.append(
                f"| `{found.op}` | {summary} | {'<br>'.join(map(kernel_text, numpy_target().kernels(found.op)))} |"
            )
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
