import contextlib
import io
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kernel_cases import SWEPT, Source

from kexplore.kernels.literals import literal_text, parse_tensor
from kexplore.kernels.npy import save_arrays
from kexplore.kernels.protos import from_proto, to_proto
from kexplore.kernels.tensors import type_text
from kexplore.registry import KexploreError, limits
from kexplore.registry.proto import pb

GOOD = [
    ("[[1,2],[3,4]]", "", "int32[2,2]", [[1, 2], [3, 4]]),
    (" [ [1 2]\r\n [3 4.] ] ", "", "float32[2,2]", [[1, 2], [3, 4]]),
    ("1,2,2,1", "", "int32[4]", [1, 2, 2, 1]),
    ("(3,)", "", "int32[1]", [3]),
    ("-1e3", "", "float32[]", -1000),
    ("[True, false]", "", "bool[2]", [True, False]),
    ("[-inf]", "float16", "float16[1]", [-np.inf]),
    ("[1+2j, (3-1j)]", "", "complex128[2]", [1 + 2j, 3 - 1j]),
    ("4294967296", "", "int64[]", 2**32),
    ("[0, 18446744073709551615]", "uint64", "uint64[2]", [0, 2**64 - 1]),
    ("[[],[]]", "int8", "int8[2,0]", [[], []]),
    ("tf.uint8([1, 255])", "", "uint8[2]", [1, 255]),
    ("""["a,]", b'\\xff\\n', ""]""", "", "string[3]", [b"a,]", b"\xff\n", b""]),
    ("[two words, 12, f(x)]", "string", "string[3]", [b"two words", b"12", b"f(x)"]),
    ("a, b", "string", "string[]", b"a, b"),
    ("string([a, é])", "", "string[2]", [b"a", "é".encode()]),
]


@pytest.mark.parametrize(("text", "dtype", "described", "values"), GOOD)
def test_forms(text, dtype, described, values):
    array = parse_tensor(text, dtype)
    assert (type_text(array), array.tolist()) == (described, values)


@pytest.mark.parametrize("dtype", SWEPT)
def test_random_tensors_repeat(dtype):
    first, again, other = (parse_tensor(f"{dtype}[4,5]", seed=seed) for seed in "aab")
    assert type_text(first) == f"{dtype}[4,5]" and first.tolist() == again.tolist() != other.tolist()
    assert type_text(parse_tensor(f"{dtype}[]")) == f"{dtype}[]"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no value"),
        ("[1,2", "not closed"),
        ("[1,2]]", "unexpected `]` at character 6"),
        ("[1,,2]", "unexpected"),
        ("[[1],[2,3]]", "same length"),
        ('[1,"a"]', "either numbers or strings"),
        ("__import__('os')", "cannot read"),
        ("flaot32[2]", "did you mean float32"),
        ("float32[1.5]", r"for values write float32\("),
        ("int8([1.5])", "does not fit in int8"),
        ("qint8[2]", "cannot hold"),
        ("float32[1000000,1000000]", "past the limit of 4 GiB"),
        ("[" * 10_000, "nest deeper"),
        ("1" * (limits.VALUE_CHARS + 1), "longer than the limit"),
        ("@missing.npy", "no .npy file"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(KexploreError, match=message):
        parse_tensor(text)


@given(st.lists(st.binary(max_size=6), max_size=4) | st.lists(st.integers(-(2**63), 2**63 - 1), max_size=4))
def test_literals_round_trip(values):
    assert parse_tensor(literal_text(values)).tolist() == values


def mutated(rng, data, alphabet):
    data = list(data)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(data) + 1)
        data[place : place + rng.randint(0, 2)] = rng.choices(alphabet, k=rng.randint(0, 2))
    return data


def test_mutated_text_is_read_or_refused():
    rng = random.Random(0)
    texts = [text for text, *_ in GOOD] + ["float32[2,3]", "[int8[2],int8([1,2])]", "[string[1],float16[1]]"]
    for _ in range(4000):
        text = "".join(mutated(rng, rng.choice(texts), "[](),\"'\\ @.-+ej019xé\0\udcff²"))
        with contextlib.suppress(KexploreError):
            assert type_text(parse_tensor(text, rng.choice(["", "string", "int8", "float32"]), files=False))


def test_files(tmp_path):
    path = tmp_path / "my [é] data.npy"
    for array in (np.asfortranarray([[1.5, 2], [3, 4]]), np.array(7, ">i2"), np.zeros((0, 3), bool)):
        np.save(path, array)
        assert parse_tensor(f"@{path}").tolist() == array.tolist()
    save_arrays(path, {"words": np.array([b"a", b"bc"], object)})
    assert parse_tensor(f"@{path}").tolist() == [b"a", b"bc"]
    for text in (f"@{path}", "[@x.npy]", "string(@x.npy)"):
        with pytest.raises(KexploreError, match="files cannot be read"):
            parse_tensor(text, files=False)
    np.save(path, np.array([{}], object))
    with pytest.raises(KexploreError, match="pickled"):
        parse_tensor(f"@{path}")
    save_arrays(tmp_path / "both.npz", {"file": parse_tensor("bfloat16([1.5])"), "a/b:0": np.array(2)})
    assert {name: a.tolist() for name, a in np.load(tmp_path / "both.npz").items()} == {"file": [1.5], "a/b:0": 2}
    with pytest.raises(KexploreError, match="npz archive"):
        parse_tensor(f"@{tmp_path / 'both.npz'}")


def test_mutated_files_are_read_or_refused(tmp_path):
    rng, buffer = random.Random(0), io.BytesIO()
    np.save(buffer, np.ones((2, 3), np.float32))
    for number in range(300):
        (path := tmp_path / f"{number}.npy").write_bytes(bytes(mutated(rng, buffer.getvalue(), b"(),'9-OVUS\0\xff")))
        with contextlib.suppress(KexploreError):
            assert type_text(parse_tensor(f"@{path}"))


def test_protos_that_cannot_be_tensors():
    def proto(*sizes, **fields):
        return pb.TensorProto(dtype=1, tensor_shape={"dim": [{"size": size} for size in sizes]}, **fields)

    assert from_proto(proto(4, float_val=[1, 2])).tolist() == [1, 2, 2, 2]
    for bad, message in [
        (proto(2**40), "limit"),
        (proto(-1), "negative"),
        (proto(2, tensor_content=b"abc"), "3 bytes"),
    ]:
        with pytest.raises(KexploreError, match=message):
            from_proto(bad)


@pytest.mark.tensorflow
@pytest.mark.parametrize("dtype", SWEPT)
def test_protos_mean_the_same_to_tensorflow(tf, dtype):
    source = Source("", dtype, 0)
    for array in (source.tensor(), source.tensor(1), source.tensor(0, 2), source.tensor(2, 3)):
        made = [
            tf.make_tensor_proto(array, dtype).SerializeToString(),
            tf.io.serialize_tensor(tf.constant(array, dtype)).numpy(),
        ]
        made.append(
            tf.make_tensor_proto(array.ravel()[:2], dtype, [5]).SerializeToString() if array.size == 1 else made[0]
        )
        for data in (*made, to_proto(array).SerializeToString()):
            ours, theirs = from_proto(pb.TensorProto.FromString(data)), tf.io.parse_tensor(data, dtype)
            assert (ours.shape, ours.tolist()) == (theirs.shape, np.asarray(theirs.numpy(), ours.dtype).tolist())
