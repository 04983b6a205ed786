import click

from ... import registry
from ...registry.parse import split_assignments
from ..options import complete_op, device_option, json_option, target_options
from ..output import echo, echo_json, progress
from ..render.findings import findings_lines
from ..wrapper_flags import wrapped, wrapper_options


@click.command("try")
@click.argument("op", shell_complete=complete_op)
@click.argument("values", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--sample", type=int, default=1, metavar="N", help="Start from the op's Nth sample.")
@click.option("-o", "--output", metavar="FILE", help="Save the outputs in an .npz file, or the only one in a .npy.")
@click.option(
    "--against", "python", metavar="PYTHON", help="Also run the call in this Python's TensorFlow, on its CPU."
)
@wrapper_options
@target_options
@device_option()
@json_option
def command(
    op: str,
    values: tuple[str, ...],
    sample: int,
    output: str | None,
    python: str | None,
    trace: bool,
    timing: bool,
    check_finite: bool,
    target_name: str | None,
    header: str | None,
    device: str,
    as_json: bool,
) -> None:
    """Run an op's NumPy kernel, if the target has a kernel for the call too.

    NAME is an input or an attr; those left out come from the op's sample. An input is [[1,2],[3,4]], uint8([1,2]),
    float32[2,3] for seeded random values, or @file.npy.

    \b
    Examples:
      kexplore try MatMul
      kexplore try FloorMod x=[7,-7] y=3
      kexplore try Softmax logits=float16[2,5] --against python
    """
    from ...kernels import NotFinite, Operation, numpy_target
    from ...kernels.npy import save_arrays
    from ...kernels.target import REFERENCE
    from ...kernels.trial import try_op
    from ..render.tensors import call_lines, comparison_lines, outcome_lines

    target = registry.load(target_name, header)
    name = op if op in numpy_target().ops else registry.load(REFERENCE).resolve(op)
    texts = split_assignments(values)
    with wrapped(Operation(target=target, device=device), trace, timing, check_finite, as_json) as (operation, report):
        trial = try_op(name, texts, sample=sample - 1, target=target, device=device, operation=operation)
        if isinstance(trial.error, NotFinite):
            raise trial.error
        lacking = trial.verdict is not None and not trial.verdict.ok
        if trial.error and not (lacking or python):
            raise trial.error
        comparison = None
        if python:
            from ...kernels.against import against

            with progress() as show:
                comparison = against(trial, python, show)
        if output and not trial.error:
            save_arrays(output, trial.outputs)
        if not as_json:
            lines = call_lines(trial)
            if trial.verdict and trial.verdict.findings:
                lines += [[], *findings_lines(trial.verdict.findings, target.name)]
            if comparison:
                lines += comparison_lines(trial, comparison)
            elif not trial.error:
                lines += outcome_lines("Outputs", trial.outputs)
            echo(lines)
    if as_json:
        echo_json(trial.to_json() | report | ({"against": comparison.to_json()} if comparison else {}))
    if trial.error or (comparison and comparison.agrees is False):
        click.get_current_context().exit(1)
