"""Files that people take for a model, and what to do with each."""

import os
import re

from ..errors import KexploreError

_EXPORT = "load it with Keras, call `model.export('saved_model')` and pass that folder"
_CHECKPOINT = "a TensorFlow checkpoint, which holds weights and no graph; pass its .meta file or export a SavedModel"
_CHUNKED = "a chunked SavedModel, which is not supported; save it again without `experimental_image_format`"
_ONNX = "an ONNX model, which TensorFlow does not run; pass the SavedModel that it was converted from or to"
_UNPACK = "unpack it and pass the model inside"
_TABLE_END = bytes.fromhex("57fb808b247547db")  # closes the table in a checkpoint's index
_HEAD = 1 << 16

_BY_CONTENT = (
    (rb"version https://git-lfs", "a Git LFS pointer, not the file itself; run `git lfs pull` to fetch it"),
    (rb"\x89HDF\r\n", f"a Keras HDF5 (.h5) file, which holds layers and no TensorFlow graph; {_EXPORT}"),
    (
        rb"PK\x03\x04.*?(keras_version|model\.weights\.)|PK\x03\x04.{26}(metadata|config)\.json",
        f"a Keras (.keras) archive, which holds layers and no TensorFlow graph; {_EXPORT}",
    ),
    (rb"PK\x03\x04.*?data\.pkl|\x80\x02\x8a\x0a", "a PyTorch file; only TensorFlow and MXNet models are read"),
    (rb"PK\x03\x04", f"a ZIP archive; {_UNPACK}"),
    (rb"\x1f\x8b|.{257}ustar", f"a gzip or tar archive; {_UNPACK}"),
    (rb"\x83\xaf\x70\xd1\x0d\x88\x4a\x3f", _CHUNKED),
    (rb"\s*model_checkpoint_path:", _CHECKPOINT),
    (rb"\x12\x01\0\0\0\0\0\0", "an MXNet .params file, which holds only weights; pass the -symbol.json beside it"),
    (rb"\xff\xfe|\xfe\xff", "UTF-16 text; save it as UTF-8"),
    (rb"(?i)\s*<(!doctype|html)", "a web page, not a model; download the raw file"),
    (rb"\s*\{.*?\"(modelTopology|weightsManifest)\"", "a TensorFlow.js model; pass the SavedModel that it came from"),
    (rb"\s*\{.*?\"class_name\"", f"a Keras configuration, which holds layers and no TensorFlow graph; {_EXPORT}"),
    (rb"(\xef\xbb\xbf)?\s*\[\s*\[\s*\"", "a list of ops; pass it to `kexplore header` with --ops-list"),
    (rb".*?SHOULD_REGISTER_OP", "a selective-registration header; pass it with --header"),
    # ONNX opens with its IR version, then a producer's name or version, a domain, a model version, a note or a graph.
    (rb"\x08[\x02-\x20][\x12\x1a\x22\x28\x32\x3a]", _ONNX),
)
_BY_NAME = (
    (r".*\.data-\d+-of-\d+", _CHECKPOINT),
    (r".*\.cpb", _CHUNKED),
    (r"(fingerprint|keras_metadata)\.pb", "a side file of a SavedModel; pass the folder that holds it"),
)


def not_a_model(path: str, data: bytes) -> KexploreError:
    """The error for a file that no reader took."""
    name = os.path.basename(path).lower()
    kinds = [_CHECKPOINT] if data.endswith(_TABLE_END) else []
    kinds += [kind for pattern, kind in _BY_NAME if re.fullmatch(pattern, name)]
    kinds += [kind for pattern, kind in _BY_CONTENT if re.match(pattern, data[:_HEAD], re.DOTALL)]
    if kinds:
        return KexploreError(f"{path} is {kinds[0]}")
    if not data or data.isspace():
        return KexploreError(f"{path} is empty")
    return KexploreError(
        f"{path} is not a model, or is truncated or damaged: it holds no nodes that read as a SavedModel, GraphDef, "
        "MetaGraphDef, TFLite model or MXNet symbol"
    )


def no_model_in(folder: str, names: list[str]) -> KexploreError:
    """The error for a folder that is not a SavedModel."""
    if "saved_model.cpb" in names:
        return KexploreError(f"{folder} is {_CHUNKED}")
    inside = [name for name in names if re.search(r"\.(pb|pbtxt|meta|tflite|h5|keras|onnx)$|-symbol\.json$", name)]
    inside += [name for name in names if os.path.isfile(os.path.join(folder, name, "saved_model.pb"))]
    if inside:
        return KexploreError(f"{folder} has no saved_model.pb; did you mean {os.path.join(folder, inside[-1])}?")
    if any(name == "checkpoint" or name.endswith(".index") for name in names):
        return KexploreError(f"{folder} is {_CHECKPOINT}")
    if "config.json" in names and "metadata.json" in names:
        return KexploreError(f"{folder} is an unpacked Keras model, which holds no TensorFlow graph; {_EXPORT}")
    return KexploreError(f"{folder} is a folder with no saved_model.pb or saved_model.pbtxt in it")


def no_file(path: str) -> KexploreError | None:
    """A checkpoint goes by a prefix that is not itself a file."""
    return KexploreError(f"{path} is the prefix of {_CHECKPOINT}") if os.path.exists(f"{path}.index") else None
