"""Values that enter a graph, pass through it unchanged, or cross between its parts."""

from typing import Any

from ...registry import KexploreError
from ...registry.spelling import shorten
from ..checks import scalar
from ..definition import Sample, kernel
from ..tensors import Array, dtype_of
from . import _sample_graphs as graphs
from ._running import current_run, running


@kernel("Const", samples=[graphs.add_constant()])
def constant(*, value: Array, dtype: str) -> Array:
    """A tensor stored in the graph."""
    if dtype_of(value) != dtype:
        raise KexploreError(f"`value` is {dtype_of(value)}, but `dtype` is {dtype}")
    return value


@kernel("Placeholder", opaque=True, samples=[graphs.add_constant()])
def placeholder() -> Array:
    """A tensor that is fed when the graph runs."""
    run = running.machine
    if run is None or run.operation.node not in run.placeholders:
        raise KexploreError("a placeholder has no value unless it is fed")
    return run.placeholders[run.operation.node]


@kernel("Identity", opaque=True, samples=[Sample("nothing changes", input=[1.5, -2.0])])
@kernel("Snapshot", summary="A copy of the input.", samples=[Sample("nothing changes", input=[1.5, -2.0])])
@kernel(
    "StopGradient",
    summary="Gives its input, which gradients treat as a constant.",
    opaque=True,
    samples=[Sample("nothing changes on the way forward", input=[1.5, -2.0])],
)
@kernel(
    "PlaceholderWithDefault",
    summary="Gives its input, unless something else is fed.",
    opaque=True,
    samples=[Sample("not fed, so the default", input=[1.5, -2.0], shape=[2])],
)
@kernel(
    "IdentityN",
    summary="Gives its inputs, which may differ in dtype.",
    opaque=True,
    samples=[Sample("two dtypes", input=[[1.5, -2.0], [3, 4, 5]])],
)
def identity(value: Any) -> Any:
    """Gives its input."""
    return value


@kernel("NoOp", samples=[graphs.guarded()])
def no_op() -> None:
    """Does nothing; it is a place for control edges to meet."""


def _first_values(tensor: Any, count: int) -> str:
    if not hasattr(tensor, "flat"):
        return repr(tensor)
    items = tensor.flat[: count if count >= 0 else None]
    words = [item.decode("utf-8", "backslashreplace") if isinstance(item, bytes) else str(item) for item in items]
    return shorten(f"[{' '.join(words)}{'...' if len(words) < tensor.size else ''}]", 1000)


@kernel("Assert", opaque=True, samples=[graphs.guarded()])
def assert_true(condition: Array, data: list[Any], *, summarize: int) -> None:
    """Stops the run, showing `data`, unless the condition is true."""
    if not scalar(condition, "condition"):
        raise KexploreError(f"assertion failed: {' '.join(_first_values(tensor, summarize) for tensor in data)}")


@kernel("_HostSend", opaque=True, samples=[graphs.send_and_receive("_Host")])
@kernel("_Send", opaque=True, samples=[graphs.send_and_receive("_")])
def send(tensor: Any, *, tensor_name: str, send_device: str, recv_device: str) -> None:
    """Leaves a tensor for the _Recv with the same name and devices."""
    current_run().mailbox[tensor_name, send_device, recv_device] = tensor


@kernel("_HostRecv", opaque=True, samples=[graphs.send_and_receive("_Host")])
@kernel("_Recv", opaque=True, samples=[graphs.send_and_receive("_")])
def receive(*, tensor_type: str, tensor_name: str, send_device: str, recv_device: str) -> Any:
    """Takes the tensor that the _Send with the same name and devices has left."""
    tensor = current_run().mailbox.pop((tensor_name, send_device, recv_device), None)
    if tensor is None:
        raise KexploreError(f"no _Send in this graph has sent `{shorten(tensor_name)}`; feed this node instead")
    if dtype_of(tensor) != tensor_type:
        raise KexploreError(f"`{shorten(tensor_name)}` was sent as {dtype_of(tensor)}, not {tensor_type}")
    return tensor
