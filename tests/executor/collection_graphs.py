"""Seeded random programs over one TensorArray or TensorList. Many go wrong, in all the ways that they can."""

import numpy as np
from graph_cases import GraphCase
from kernel_cases import SWEPT, Source

from kexplore.kernels.graph.builder import Builder


class Script:
    """A graph being written. Everything is fed, so that TensorFlow's kernels judge it, not its shape inference."""

    def __init__(self, seed):
        self.random = Source("collection", SWEPT[seed % len(SWEPT)], seed)
        self.dtype, self.shape = self.random.dtype, self.random.choice((), (2,), (2,), (1, 3), (2, 2), (0,), (2, 0))
        self.builder, self.feeds, self.fetches, self.words, self.last = Builder(), [], [], [f"seed {seed}"], []

    def rarely(self, chance=0.06):
        return self.random.rng.random() < chance

    def __call__(self, op, *inputs, **attrs):
        """Adds a node that runs after the one before."""
        shown = [item.tolist() if item.dtype.kind == "i" and item.size < 5 else f"{item.dtype}{item.shape}"
                 for item in inputs if isinstance(item, np.ndarray)]  # fmt: skip
        self.words.append(f"{op.removeprefix('TensorArray').removeprefix('TensorList')}{shown}{attrs or ''}")
        inputs = [self._fed(item) if isinstance(item, np.ndarray) else item for item in inputs]
        result = self.builder(op, *inputs, after=self.last, **attrs)
        self.last = result[:1] if isinstance(result, list) else [result]
        return result

    def _fed(self, array):
        dtype = "string" if array.dtype == object else array.dtype.name
        placeholder = self.builder.placeholder(f"feed_{len(self.feeds)}", dtype)
        self.feeds.append((placeholder.name, array))
        return placeholder

    def fetch(self, result):
        self.fetches += [output.name for output in (result if isinstance(result, list) else [result])]

    def some_dtype(self):
        return "int32" if self.rarely(0.015) else self.dtype

    def some_shape(self):
        return self.random.choice((), (3,), (2, 3), (1, 2)) if self.rarely() else self.shape

    def declared(self, shape=None):
        """A shape that is unknown, partly known or known."""
        shape = self.some_shape() if shape is None else shape
        return self.random.choice(None, shape, shape, tuple(self.random.choice(-1, size) for size in shape))

    def shape_input(self, shape=None):
        shape = self.declared(shape)
        return np.array(-1 if shape is None else shape, np.int32)

    def value(self, *lead):
        return self.random.tensor(*lead, *self.some_shape(), dtype=self.some_dtype())

    def index(self, size):
        return np.array(
            self.random.choice(-1, size, size + 2) if self.rarely() else self.random.integer(0, max(size - 1, 0)),
            np.int32,
        )

    def indices(self, size):
        if self.rarely(0.15):
            return np.array([self.index(size) for _ in range(2)])
        return self.random.rng.permutation(max(size, 0))[: self.random.integer(0, 4)].astype(np.int32)

    def pieces(self, count):
        """A tensor and the lengths to cut it into."""
        lengths = np.array([self.random.choice(0, 1, 2, 2) for _ in range(count)], np.int64)
        tensor = self.random.tensor(lengths.sum() + self.rarely(), *self.some_shape()[1:], dtype=self.some_dtype())
        return tensor, lengths

    def case(self):
        graph = self.builder.graph.SerializeToString()
        return GraphCase(f"{self.dtype} {' '.join(self.words)}", graph, self.feeds, self.fetches)


def _array_graph(seed):
    s = Script(seed)
    size = -1 if s.rarely(0.02) else s.random.choice(0, 1, 2, 3, 3, 4)
    flags = {name: s.rarely(0.5) for name in ("dynamic_size", "clear_after_read", "identical_element_shapes")}
    handle, flow = s("TensorArrayV3", np.array(size, np.int32), dtype=s.dtype, element_shape=s.declared(), **flags)
    size += 2 * flags["dynamic_size"] * s.rarely(0.5)
    writes = [s.random.choice("write", "scatter", "fill", "split") for _ in range(s.random.choice(0, 1, 1, 1, 2))]
    reads = [s.random.choice("read", "gather", "concat") for _ in range(s.random.choice(1, 1, 2))]
    for action in (*writes, *reads, *["write"] * s.rarely(0.15), *["close"] * s.rarely(0.03)):
        if action == "write":
            flow = s("TensorArrayWriteV3", handle, s.index(size), s.value(), flow)
        elif action in ("scatter", "fill"):
            indices = s.indices(size) if action == "scatter" else np.arange(size, dtype=np.int32)
            flow = s("TensorArrayScatterV3", handle, indices, s.value(len(indices) + s.rarely()), flow)
        elif action == "split":
            flow = s("TensorArraySplitV3", handle, *s.pieces(size - s.rarely()), flow)
        elif action == "read":
            s.fetch(s("TensorArrayReadV3", handle, s.index(size), flow, dtype=s.some_dtype()))
        elif action == "gather":
            attrs = {"dtype": s.some_dtype(), "element_shape": s.declared()}
            s.fetch(s("TensorArrayGatherV3", handle, s.indices(size), flow, **attrs))
        elif action == "concat":
            attrs = {"dtype": s.some_dtype(), "element_shape_except0": s.declared(s.some_shape()[1:])}
            s.fetch(s("TensorArrayConcatV3", handle, flow, **attrs))
        else:
            s("TensorArrayCloseV3", handle)
    s.fetch(s("TensorArraySizeV3", handle, flow))
    return s.case()


def _new_list(s):
    size, dtype = s.random.choice(0, 1, 2, 3, 4), {"element_dtype": s.dtype}
    match s.random.choice("empty", "reserve", "rows", "scatter", "split"):
        case "empty":
            return s("EmptyTensorList", s.shape_input(), np.array(s.random.choice(-1, -1, 0, 1), np.int32), **dtype), 0
        case "reserve":
            return s("TensorListReserve", s.shape_input(), np.array(size - s.rarely(), np.int32), **dtype), size
        case "rows":
            return s("TensorListFromTensor", s.value(size), s.shape_input()), size
        case "scatter":
            # TensorFlow does not compare these rows with the element shape, and later reads past their ends.
            indices, count = s.indices(size), np.array(s.random.choice(-1, size), np.int32)
            rows = s.random.tensor(len(indices) + s.rarely(), *s.shape)
            size = size if count >= 0 else int(indices.max(initial=-1)) + 1
            return s("TensorListScatterV2", rows, indices, s.shape_input(s.shape), count), size
    tensor, lengths = s.pieces(size)
    return s("TensorListSplit", tensor, s.shape_input((-1, *s.some_shape()[1:])), lengths), size


def _read_list(s, items, size):
    dtype = {"element_dtype": s.some_dtype()}
    match s.random.choice("get", "stack", "gather", "concat"):
        case "get":
            return s("TensorListGetItem", items, s.index(size), s.shape_input(), **dtype)
        case "stack":
            return s(
                "TensorListStack", items, s.shape_input(), num_elements=s.random.choice(-1, size + s.rarely()), **dtype
            )
        case "gather":
            return s("TensorListGather", items, s.indices(size), s.shape_input(), **dtype)
    leading = np.array([s.random.integer(0, 2) for _ in range(s.random.choice(0, size))], np.int64)
    return s("TensorListConcatV2", items, s.shape_input(), leading, **dtype)


def _list_graph(seed):
    s = Script(seed)
    items, size = first = _new_list(s)
    for _ in range(s.random.integer(0, 3)):
        match s.random.choice("push", "push", "pop", "set", "set", "resize"):
            case "push":
                items, size = s("TensorListPushBack", items, s.value()), size + 1
            case "pop" if size or s.rarely(0.2):
                items, item = s("TensorListPopBack", items, s.shape_input(), element_dtype=s.some_dtype())
                size = max(size - 1, 0)
                s.fetch(item)
            case "set" if size or s.rarely(0.2):
                grows = s.rarely(0.3)
                index = abs(s.index(size + 2 * grows)) if grows else s.index(size)  # growing to -1 aborts TensorFlow
                items = s("TensorListSetItem", items, np.asarray(index), s.value(), resize_if_index_out_of_bounds=grows)
                size = max(size, int(index) + 1)
            case "resize":
                size = s.random.integer(0, 5)
                items = s("TensorListResize", items, np.array(size - 6 * s.rarely(), np.int32))
    s.fetch(_read_list(s, items, size))
    s.fetch(s("TensorListLength", items))
    if s.rarely(0.3):
        s.fetch(_read_list(s, *first))  # a list is a value: the changes must not show here
    return s.case()


def array_graphs(seeds):
    return [_array_graph(seed) for seed in seeds]


def list_graphs(seeds):
    return [_list_graph(seed) for seed in seeds]
