"""A few of TensorFlow's answers for each op, kept in recorded/ so that the plain tests need no TensorFlow.

Record again with `python tests/kernels/kernel_records.py [FAMILY...]`.
"""

import base64
import gzip
import json
import sys
from pathlib import Path

import numpy as np
from kernel_cases import Case, Refusal, generators

from kexplore.kernels.tensors import dtype_of, numpy_dtype

FOLDER = Path(__file__).with_name("recorded")
RESULTS, REFUSALS, MOST_CHARACTERS = 8, 2, 6000


def _plain(value):
    if isinstance(value, np.ndarray | np.generic):
        data = value.ravel().tolist() if value.dtype == object else value.tobytes()
        return {"array": [dtype_of(value), value.shape, _plain(data)]}
    if isinstance(value, Case):
        return {"case": [_plain(value.inputs), [[name, _plain(item)] for name, item in value.attrs.items()]]}
    if isinstance(value, Refusal):
        return {"refusal": str(value)}
    if isinstance(value, bytes):
        return {"bytes": base64.b64encode(value).decode()}
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _array(dtype, shape, data):
    return (np.array(data, object) if dtype == "string" else np.frombuffer(data, numpy_dtype(dtype))).reshape(shape)


def _restored(record):
    ((kind, value),) = record.items()
    match kind:
        case "array":
            return _array(*value)
        case "case":
            return Case(*value[0], **dict(value[1]))
        case "complex":
            return complex(*value)
    return Refusal(value) if kind == "refusal" else base64.b64decode(value)


def dumps(value):
    return json.dumps(_plain(value), separators=(",", ":"))


def loads(text):
    return json.loads(text, object_hook=_restored)


def recorded(family):
    """Generator name to (case, answer) pairs."""
    return dict(loads(gzip.decompress((FOLDER / f"{family}.json.gz").read_bytes())))


def _chosen(pairs):
    pairs = [pairs[number] for number in np.random.default_rng(0).permutation(len(pairs))]
    pairs.sort(key=lambda pair: max(len(dumps(pair)), MOST_CHARACTERS))
    small = [pair for pair in pairs if len(dumps(pair)) <= MOST_CHARACTERS] or pairs[:1]
    refused = [(case, Refusal("refused")) for case, answer in small if isinstance(answer, Refusal)]
    return [pair for pair in small if not isinstance(pair[1], Refusal)][:RESULTS] + refused[:REFUSALS]


def record(family):
    from kernel_oracle import answers

    records = []
    for generator in generators():
        if generator.family == family:
            calls = generator.cases()
            records.append([generator.name, _chosen(list(zip(calls, answers(generator.op, calls))))])
    (FOLDER / f"{family}.json.gz").write_bytes(gzip.compress(dumps(records).encode(), mtime=0))


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted({generator.family for generator in generators()}):
        record(name)
