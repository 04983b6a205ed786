"""Branches and loops.

TensorFlow 1 builds them from Switch, Merge and frames, where the executor does most of the work. TensorFlow 2 has
ops that call the functions of the graph's library.
"""

from collections.abc import Sequence
from typing import Any

from ...registry import Func, KexploreError
from ...registry.spelling import shorten
from ..checks import scalar
from ..definition import kernel
from ..tensors import Array, dtype_of
from . import _sample_graphs as graphs
from ._running import Dead, current_run

_CONDITIONS = ("bool", "int32", "int64", "float32", "float64", "uint8", "int8", "int16", "string")


@kernel("Switch", opaque=True, samples=[graphs.branches()])
def switch(data: Any, pred: Array, *, T: str) -> tuple[Any, Any]:
    """Sends `data` down one of two branches; the nodes of the other do not run."""
    return (Dead(T), data) if scalar(pred, "pred") else (data, Dead(T))


@kernel("_SwitchN", opaque=True, samples=[graphs.many_branches()])
def switch_n(data: Any, output_index: Array, *, T: str, num_outs: int) -> list[Any]:
    """Sends `data` down the branch with the given index, or the last. Freezing turns a Case into these."""
    index = scalar(output_index, "output_index")
    outputs: list[Any] = [Dead(T)] * num_outs
    outputs[index if 0 <= index < num_outs else -1] = data
    return outputs


@kernel("Merge", opaque=True, samples=[graphs.branches()])
def merge(inputs: list[Any]) -> tuple[Any, int]:
    """Joins branches: gives the input that has a value, and its number."""
    for number, value in enumerate(inputs):
        if type(value) is not Dead:
            return value, number
    raise KexploreError("none of the inputs has a value")


@kernel("Enter", summary="Brings a value into a loop.", opaque=True, samples=[graphs.doubling()])
@kernel("Exit", summary="Takes a value out of a loop that has ended.", opaque=True, samples=[graphs.doubling()])
@kernel("NextIteration", summary="Hands a value to a loop's next iteration.", opaque=True, samples=[graphs.doubling()])
@kernel("LoopCond", summary="Marks the condition that keeps a loop going.", samples=[graphs.doubling()])
def forward(data: Any) -> Any:
    return data


@kernel("PartitionedCall", opaque=True, samples=[graphs.call("PartitionedCall")])
@kernel("StatefulPartitionedCall", opaque=True, samples=[graphs.call("StatefulPartitionedCall")])
def call(args: list[Any], *, f: Func, Tout: Sequence[str]) -> list[Any]:
    """Calls a function of the graph's library."""
    results = current_run().call(f, args)
    if (dtypes := tuple(map(dtype_of, results))) != Tout:
        raise KexploreError(f"function `{shorten(f.name)}` returns ({', '.join(dtypes)}), not ({', '.join(Tout)})")
    return results


def _is_true(condition: Any) -> bool:
    """A scalar is true unless it is zero or an empty string; any other tensor, unless it has no elements."""
    if condition.shape:
        return 0 not in condition.shape
    if dtype_of(condition) not in _CONDITIONS:
        raise KexploreError(f"a {dtype_of(condition)} scalar cannot be a condition")
    return bool(condition.item())


@kernel("If", opaque=True, samples=[graphs.if_else("If")])
@kernel("StatelessIf", opaque=True, samples=[graphs.if_else("StatelessIf")])
def if_else(cond: Array, inputs: list[Any], *, then_branch: Func, else_branch: Func, Tout: Sequence[str]) -> list[Any]:
    """Calls one function if the condition is true, else another."""
    return call(inputs, f=then_branch if _is_true(cond) else else_branch, Tout=Tout)


@kernel("Case", opaque=True, samples=[graphs.case("Case")])
@kernel("StatelessCase", opaque=True, samples=[graphs.case("StatelessCase")])
def case(branch_index: Array, inputs: list[Any], *, branches: Sequence[Func], Tout: Sequence[str]) -> list[Any]:
    """Calls the function with the given index, or the last if there is no such function."""
    index = scalar(branch_index, "branch_index")
    return call(inputs, f=branches[index if 0 <= index < len(branches) else -1], Tout=Tout)


@kernel("While", opaque=True, samples=[graphs.while_loop("While")])
@kernel("StatelessWhile", opaque=True, samples=[graphs.while_loop("StatelessWhile")])
def while_loop(values: list[Any], *, cond: Func, body: Func, T: Sequence[str]) -> list[Any]:
    """Passes the values through `body` for as long as `cond` is true of them."""
    run = current_run()
    while True:
        answers = run.call(cond, values)
        if len(answers) != 1:
            raise KexploreError(f"function `{shorten(cond.name)}` must return one value, not {len(answers)}")
        if not _is_true(answers[0]):
            return values
        values = call(values, f=body, Tout=T)
