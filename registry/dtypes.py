"""Dtypes, held everywhere as their NumPy names."""

from .spelling import unknown

# A name's position is its number in the DataType enum.
_BY_NUMBER = """invalid float32 float64 int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 bfloat16
    qint16 quint16 uint16 complex128 float16 resource variant uint32 uint64 float8_e5m2 float8_e4m3fn float8_e4m3fnuz
    float8_e4m3b11fnuz float8_e5m2fnuz int4 uint4 int2 uint2 float4_e2m1fn""".split()  # noqa: SIM905
_REF_OFFSET = 100
_NAMES = dict(enumerate(_BY_NUMBER)) | {n + _REF_OFFSET: f"{name}_ref" for n, name in enumerate(_BY_NUMBER) if n}
_NUMBERS = {name: number for number, name in _NAMES.items()}

FLOATS = ("float16", "bfloat16", "float32", "float64")
COMPLEX = ("complex64", "complex128")
SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
QUANTIZED = ("qint8", "quint8", "qint16", "quint16", "qint32")
_COMMON = (*FLOATS, *COMPLEX, *SIGNED, *UNSIGNED, "bool", "string", *QUANTIZED, "resource", "variant")
ALL = (*_COMMON, *(name for name in _BY_NUMBER[1:] if name not in _COMMON))
"""Every dtype, in the order in which they are shown."""

_POSITION = {name: position for position, name in enumerate(ALL)}
_SPELLINGS = {
    "float": "float32", "double": "float64", "half": "float16", "int": "int32", "long": "int64",
    "fp16": "float16", "fp32": "float32", "fp64": "float64", "f16": "float16", "f32": "float32", "f64": "float64",
    "bf16": "bfloat16", "bool_": "bool", "str": "string", "bytes": "string", "object": "string",
}  # fmt: skip


def dtype_name(number: int) -> str:
    return _NAMES.get(number) or f"dtype{number}"


def dtype_number(name: str) -> int:
    if name in _NUMBERS:
        return _NUMBERS[name]
    if not name.removeprefix("dtype").lstrip("-").isdecimal():
        raise unknown("dtype", name, ALL)
    return int(name.removeprefix("dtype"))


def dtype_order(name: str) -> int:
    return _POSITION.get(name, len(ALL))


def find_dtype(spelling: object) -> str | None:
    """The NumPy name for `DT_HALF`, `half`, `tf.float16`, `np.float16`, a dtype object and so on."""
    if not isinstance(spelling, str):
        if getattr(spelling, "kind", None) in ("S", "U", "T"):
            return "string"
        spelling = getattr(spelling, "name", None) or getattr(spelling, "__name__", "")
    word = str(spelling).strip().strip("'\"").lower()
    if word.startswith(("tf.", "tensorflow.", "np.", "numpy.", "ml_dtypes.")):
        word = word.rpartition(".")[2]
    word = word.removeprefix("dt_")
    base = word.removesuffix("_ref")
    name = _SPELLINGS.get(base, base) + word[len(base) :]
    return name if name in _NUMBERS else None


def parse_dtype(spelling: object) -> str:
    if name := find_dtype(spelling):
        return name
    word = str(spelling).strip()
    bare = word[3:] if word.lower().startswith(("dt_", "tf.", "np.")) else word
    raise unknown("dtype", bare, [*ALL, "half", "float", "double"])
