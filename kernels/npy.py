"""Arrays in .npy and .npz files. Pickles are neither read nor written."""

import io
import os
import warnings
import zipfile
from collections.abc import Mapping

import numpy as np

from ..registry import KexploreError
from ..registry.files import StrPath, atomic_writer
from .checks import check_size
from .tensors import Array, dtype_of, is_inexact, to_tensor


def load_array(path: str) -> Array:
    path = os.path.expanduser(path)
    if not os.path.isfile(path):
        raise KexploreError(f"no .npy file at {path}")
    try:
        with warnings.catch_warnings(action="ignore"):
            # Mapped, so that the size is known before anything is read.
            mapped = np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise KexploreError(f"cannot read {path}: {error.strerror}") from None
    except Exception as error:  # NumPy's header parser raises many kinds
        if zipfile.is_zipfile(path):
            raise KexploreError(f"{path} is an .npz archive; save the one array with numpy.save") from None
        if "Python objects" in str(error):
            raise KexploreError(f"{path} holds pickled objects; save strings as an array of dtype S or U") from None
        raise KexploreError(f"{path} is not a .npy file, or is truncated") from None
    check_size(mapped.shape, np.dtype(object) if mapped.dtype.kind in "SU" else mapped.dtype)
    array = to_tensor(np.array(mapped))
    dtype_of(array)
    return array


def _storable(array: Array) -> Array:
    """The format has no bfloat16, and would pickle an object array."""
    if not isinstance(array, np.ndarray):
        raise KexploreError(f"only arrays can be saved, and one output is {array!r}")
    if array.dtype.kind == "V" or dtype_of(array).startswith("float8"):
        return array.astype(np.float32 if is_inexact(array) else np.int8)
    return array.astype(bytes) if array.dtype == object else array


def npy_bytes(array: Array) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, _storable(array), allow_pickle=False)
    return buffer.getvalue()


def save_arrays(path: StrPath, arrays: Mapping[str, Array]) -> None:
    """An .npz archive, or for a path that ends in .npy, the only array."""
    single = os.fspath(path).lower().endswith(".npy")
    if single and len(arrays) != 1:
        raise KexploreError(f"a .npy file holds one array, and there are {len(arrays)}; name an .npz file")
    with atomic_writer(path) as file:
        if single:
            np.save(file, _storable(*arrays.values()), allow_pickle=False)
            return
        # np.savez takes names as keywords, so it cannot store one called `file`.
        with zipfile.ZipFile(file, "w") as archive:
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, _storable(array), allow_pickle=False)
