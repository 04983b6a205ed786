"""Tiny graphs for the ops that mean nothing alone. Each is built only when it is tried."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..definition import GraphSample

if TYPE_CHECKING:
    from ..graph.builder import Builder

_DEVICE = "/job:localhost/replica:0/task:0/device:CPU:0"
_ROWS = [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]


def _sample(title: str, *fetches: str, **feeds: Any) -> Callable[[Callable[..., object]], Callable[..., GraphSample]]:
    """Turns a function that adds nodes into one that gives the sample."""

    def decorate(build: Callable[..., object]) -> Callable[..., GraphSample]:
        def graph(*arguments: str) -> Any:
            from ..graph.builder import Builder

            builder = Builder()
            build(builder, *arguments)
            return builder.graph

        return lambda *arguments: GraphSample(title, lambda: graph(*arguments), fetches, **feeds)

    return decorate


@_sample("a constant, added to a feed", "total:0", x=[1.0, 2.0])
def add_constant(g: "Builder") -> None:
    g("AddV2", g.placeholder("x"), g.constant([10.0, 20.0], "offset"), name="total")


@_sample("a check that must pass before `root` is taken; try x=-1", "root:0", x=9.0)
def guarded(g: "Builder") -> None:
    x = g.placeholder("x", shape=())
    check = g("Assert", g("GreaterEqual", x, 0.0), [b"x is negative:", x], name="check")
    g("Sqrt", x, name="root", after=[g("NoOp", name="checks", after=[check])])


@_sample("a tensor crosses from one part of a graph to another", "doubled:0", "send", x=[1.0, 2.0])
def send_and_receive(g: "Builder", prefix: str) -> None:
    ends = {"tensor_name": "x", "send_device": _DEVICE, "recv_device": _DEVICE, "send_device_incarnation": 1}
    g(f"{prefix}Send", g.placeholder("x"), name="send", **ends)
    g("Mul", g(f"{prefix}Recv", name="receive", tensor_type="float32", **ends), 2.0, name="doubled")


@_sample("squares x if `square` is true, else negates it", "result:0", "result:1", x=[2.0, 3.0], square=True)
def branches(g: "Builder") -> None:
    if_false, if_true = g("Switch", g.placeholder("x"), g.placeholder("square", "bool"), name="switch")
    g("Merge", [g("Neg", if_false), g("Square", if_true)], name="result")


@_sample("negate, square or root: an index out of range takes the last", "result:0", x=[4.0, 9.0], index=7)
def many_branches(g: "Builder") -> None:
    taken = g("_SwitchN", g.placeholder("x"), g.placeholder("index", "int32"), num_outs=3, name="switch")
    g("Merge", [g(op, x) for op, x in zip(("Neg", "Square", "Sqrt"), taken)], name="result")


@_sample("doubles x until it reaches the limit", "loop/exit_0:0", x=3.0, limit=20.0)
def doubling(g: "Builder") -> None:
    start, limit = g.placeholder("x"), g.placeholder("limit")
    g.loop("loop", lambda x, limit: g("Less", x, limit), lambda x, _: [g("AddV2", x, x)], [start], [limit])


def _unary(g: "Builder", op: str) -> str:
    return g.function(op.lower(), lambda f, x: f(op, x), x="float32")


@_sample("calls a function that squares", "result:0", x=[2.0, 3.0])
def call(g: "Builder", op: str) -> None:
    g(op, [g.placeholder("x")], name="result", f=_unary(g, "Square"), Tout=["float32"])


@_sample("squares x if `square` is true, else negates it", "result:0", x=[2.0, 3.0], square=True)
def if_else(g: "Builder", op: str) -> None:
    functions: dict[str, Any] = {"then_branch": _unary(g, "Square"), "else_branch": _unary(g, "Neg")}
    g(op, g.placeholder("square", "bool"), [g.placeholder("x")], name="result", Tout=["float32"], **functions)


@_sample("negate, square or root: an index out of range takes the last", "result:0", x=[4.0, 9.0], index=7)
def case(g: "Builder", op: str) -> None:
    functions = [_unary(g, name) for name in ("Neg", "Square", "Sqrt")]
    g(op, g.placeholder("index", "int32"), [g.placeholder("x")], name="result", Tout=["float32"], branches=functions)


@_sample("doubles x until it reaches the limit", "result:0", x=3.0, limit=20.0)
def while_loop(g: "Builder", op: str) -> None:
    cond = g.function("below", lambda f, x, limit: f("Less", x, limit), x="float32", limit="float32")
    body = g.function("double", lambda f, x, limit: [f("AddV2", x, x), limit], x="float32", limit="float32")
    g(op, [g.placeholder("x"), g.placeholder("limit")], name="result", cond=cond, body=body)


@_sample("a write past the end makes it grow; the gap reads as zeros", "written:0", "gap:0", "size:0", x=[1.0, 2.0])
def array_write(g: "Builder") -> None:
    handle, flow = g("TensorArrayV3", 0, dtype="float32", dynamic_size=True, element_shape=[2])
    flow = g("TensorArrayWriteV3", handle, 2, g.placeholder("x"), flow)
    reads = [
        g("TensorArrayReadV3", handle, n, flow, dtype="float32", name=name) for n, name in ((2, "written"), (0, "gap"))
    ]
    size = g("TensorArraySizeV3", handle, flow)
    g("Identity", size, name="size", after=[g("TensorArrayCloseV3", handle, after=[*reads, size])])


@_sample("rows go in at `indices` and come out in order", "rows:0", x=_ROWS, indices=[2, 0, 1])
def array_scatter(g: "Builder") -> None:
    handle, flow = g("TensorArrayV3", 3, dtype="float32")
    flow = g("TensorArrayScatterV3", handle, g.placeholder("indices", "int32"), g.placeholder("x"), flow)
    g("TensorArrayGatherV3", handle, [0, 1, 2], flow, dtype="float32", name="rows")


@_sample("splits into two pieces and joins them again", "joined:0", "joined:1", x=_ROWS, lengths=[1, 2])
def array_split(g: "Builder") -> None:
    handle, flow = g("TensorArrayV3", 2, dtype="float32")
    flow = g("TensorArraySplitV3", handle, g.placeholder("x"), g.placeholder("lengths", "int64"), flow)
    g("TensorArrayConcatV3", handle, flow, dtype="float32", name="joined")


@_sample("pushes x and then y, and pops one", "popped:1", "length:0", x=[1.0, 2.0], y=[3.0, 4.0])
def list_push(g: "Builder") -> None:
    items = g("EmptyTensorList", [2], -1, element_dtype="float32")
    for name in "xy":
        items = g("TensorListPushBack", items, g.placeholder(name))
    rest, _ = g("TensorListPopBack", items, -1, element_dtype="float32", name="popped")
    g("TensorListLength", rest, name="length")


@_sample("sets one of three items; the others stack as zeros", "stacked:0", x=[1.0, 2.0], index=1)
def list_set(g: "Builder") -> None:
    items = g("TensorListReserve", -1, 3, element_dtype="float32")
    items = g("TensorListSetItem", items, g.placeholder("index", "int32"), g.placeholder("x"))
    g("TensorListStack", items, -1, element_dtype="float32", name="stacked")


@_sample("makes a list of rows, takes one, and resizes it", "item:0", "resized:0", x=_ROWS, index=2, size=4)
def list_get(g: "Builder") -> None:
    items = g("TensorListFromTensor", g.placeholder("x"), -1)
    g("TensorListGetItem", items, g.placeholder("index", "int32"), -1, element_dtype="float32", name="item")
    resized = g("TensorListResize", items, g.placeholder("size", "int32"))
    g("TensorListStack", resized, -1, element_dtype="float32", name="resized")


@_sample("rows go in at `indices` and come out in order", "rows:0", x=_ROWS, indices=[2, 0, 1])
def list_scatter(g: "Builder") -> None:
    items = g("TensorListScatterV2", g.placeholder("x"), g.placeholder("indices", "int32"), -1, -1)
    g("TensorListGather", items, [0, 1, 2], -1, element_dtype="float32", name="rows")


@_sample("splits into two pieces and joins them again", "joined:0", "joined:1", x=_ROWS, lengths=[1, 2])
def list_split(g: "Builder") -> None:
    items = g("TensorListSplit", g.placeholder("x"), -1, g.placeholder("lengths", "int64"))
    g("TensorListConcatV2", items, -1, [], element_dtype="float32", name="joined")
