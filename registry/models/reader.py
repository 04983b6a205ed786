"""Opening a model by its content, whatever the file is called."""

import os
import re
from collections.abc import Iterable

from ..catalog import load
from ..errors import KexploreError
from ..files import StrPath, read_bytes
from ..limits import MODEL_BYTES
from ..target import Target
from .graphs import read_graph
from .model import Model, Progress, quiet

_JSON_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\{\s*+\"")


def _model_file(path: str) -> str:
    if os.path.isdir(path):
        try:
            names = sorted(os.listdir(path))
        except OSError as error:
            raise KexploreError(f"cannot read {path}: {error.strerror}") from None
        for name in ("saved_model.pb", "saved_model.pbtxt"):
            if name in names:
                return os.path.join(path, name)
        from .foreign import no_model_in

        raise no_model_in(path, names)
    if not os.path.exists(path):
        from .foreign import no_file

        if error := no_file(path):
            raise error
    return path


def parse_model(path: str, data: bytes, tags: frozenset[str] | None = None, progress: Progress = quiet) -> Model:
    """The model in `data`. `path` names it in messages."""
    model = None
    if data[4:8] == b"TFL3":
        from .tflite import read_tflite

        model = read_tflite(path, data)
    elif _JSON_OBJECT.match(data):
        from .mxnet import read_symbol

        model = read_symbol(path, data)
    if model := model or read_graph(path, data, tags, progress):
        if not model.nodes:
            raise KexploreError(f"{path} holds no nodes, so there is nothing to check")
        return model
    from .foreign import not_a_model

    raise not_a_model(path, data)


def read_model(path: StrPath, tags: str | Iterable[str] | None = None, progress: Progress | None = None) -> Model:
    """Reads a SavedModel, GraphDef, MetaGraphDef, TFLite model or MXNet symbol.

    `tags`, such as "serve,gpu", picks among a SavedModel's meta graphs. The default is the only one, or else `serve`.
    """
    path, progress = os.fspath(path), progress or quiet
    if isinstance(tags, str):
        tags = tags.replace(",", " ").split()
    progress(f"reading {path}")
    wanted = None if tags is None else frozenset(tags)
    return parse_model(path, read_bytes(_model_file(path), MODEL_BYTES), wanted, progress)


def target_for(model: Model, name: StrPath | None = None, header: StrPath | None = None) -> Target:
    """Like `registry.load`, but the default is a build of the model's own framework."""
    return load("mxnet" if name is None and model.framework == "mxnet" else name, header)


def require_match(model: Model, target: Target) -> None:
    if (model.framework == "mxnet") != (target.build.framework == "mxnet"):
        raise KexploreError(
            f"{model.path} is for {model.framework}, and {target.name} is not; try -t {model.framework}"
        )
