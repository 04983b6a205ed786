"""Which dtype to try in place of another."""

from ..dtypes import COMPLEX, FLOATS, QUANTIZED, SIGNED, UNSIGNED

_REAL = ("float32", "float64", "float16", "bfloat16")
_WHOLE = ("int32", "int64", "int16", "uint8", "int8")


def _bits(dtype: str) -> int:
    return int("".join(filter(str.isdigit, dtype.partition("_")[0])) or 1)


def is_exact(source: str, result: str) -> bool:
    """Whether every value of `source` survives a cast to `result`."""
    if source == "bool":
        return True
    if result in COMPLEX:
        part = "float32" if result == "complex64" else "float64"
        return _bits(source) < _bits(result) if source in COMPLEX else source == part or is_exact(source, part)
    if source in COMPLEX or (source.startswith(("float", "bfloat")) and result not in FLOATS):
        return False
    if result in UNSIGNED and not source.startswith("u"):
        return False
    if result == "bfloat16" and source.startswith("float8"):
        return True
    return _bits(source) < _bits(result)


def substitutes(dtype: str) -> list[str]:
    """The dtypes that `dtype` can be cast to, nearest first. Strings and handles have none."""
    if dtype in COMPLEX:
        order = (*COMPLEX, *_REAL)
    elif dtype.startswith(("float", "bfloat")) or dtype in QUANTIZED:
        order = (*_REAL, *COMPLEX, *_WHOLE)
    elif dtype.startswith(("int", "uint", "bool")):
        wider = [other for other in (*_WHOLE, *SIGNED, *UNSIGNED) if is_exact(dtype, other)]
        order = (*wider, "int64", "int32", *_REAL, *_WHOLE, *COMPLEX)
    else:
        order = ()
    return [other for other in dict.fromkeys(order) if other != dtype]
