"""Sizes past which input is refused. Each lies above real use; docs/limits.md lists them."""

KIB, MIB, GIB = 2**10, 2**20, 2**30

MODEL_BYTES = 2 * GIB  # protobuf's own ceiling for one message
TEXT_MODEL_BYTES = 512 * MIB
HEADER_BYTES = 16 * MIB
LOG_BYTES = 256 * MIB
SNAPSHOT_BYTES = 256 * MIB  # unpacked
TENSOR_BYTES = 4 * GIB  # inputs, constants and results alike
VALUE_CHARS = MIB  # one attr or tensor typed as text
NESTING = 100  # messages, subgraphs, function calls and brackets
GRAPH_STEPS = 5_000_000  # nodes in one run, unless the caller says otherwise
LIST_ELEMENTS = 2**24  # in one TensorList or TensorArray


def size_text(count: float) -> str:
    for unit, size in (("TiB", 2**40), ("GiB", GIB), ("MiB", MIB), ("KiB", KIB)):
        if count >= size:
            return f"{count / size:.4g} {unit}"
    return f"{count:.0f} bytes"
