"""An op's pages, fitted to a pane's width."""

from itertools import groupby

from ...registry import AttrMetadata, Op
from ...registry.profile import Profile
from ...registry.support import HOST, KERNEL
from ...registry.timeline import Timeline
from ..render import op as render
from ..text import Line, heading, line, table
from .paint import width_of


def _signature(op: Op) -> list[Line]:
    rows = [
        ((word if number == 0 else "", "dim"), (arg.name, "name"), arg.type_text)
        for word, args in (("in", op.inputs), ("out", op.outputs))
        for number, arg in enumerate(args)
    ]
    return table((), rows, "  ")


def sizes_text(metadata: AttrMetadata) -> str:
    sizes = {"list size": metadata.list_size, "total size": metadata.total_size}
    return ", ".join(f"{title} {size}" for title, size in sizes.items() if size >= 0)


def _attrs(op: Op, width: int) -> list[Line]:
    lines = render.attr_lines(op)
    if width_of(lines[0]) + 15 <= width:
        return lines
    lines = []
    for attr in op.attr_list:
        default = [("  required", "dim")] if attr.default is None else [(" = ", "dim"), str(attr.default)]
        aside = sizes_text(attr.metadata)
        lines.append(
            line("  ", (attr.name, "name"), (": ", "dim"), attr.type, *default, (aside and f"  {aside}", "dim"))
        )
        if allowed := render.allowed_text(attr):
            lines.append(line("    ", (allowed if attr.allowed is None else f"one of {allowed}", "dim")))
    return lines


def _runs_on(profile: Profile) -> list[Line]:
    """The first matrix in a few lines, for when it is on another tab."""
    matrix, rows = profile.matrices[0], []
    for device in matrix.devices:
        cells = {dtype: matrix.cells[device, dtype] for dtype in matrix.dtypes}
        dtypes = [
            dtype + "*" * bool(cell.only_with) + " (host)" * (cell.state == HOST)
            for dtype, cell in cells.items()
            if cell.state in (KERNEL, HOST)
        ]
        rows.append(((device, "name"), ", ".join(dtypes) or ("no kernel", "error")))
    return [*heading("Kernels", f"by {matrix.attr}"), *table((), rows, "  ")]


def overview(profile: Profile, with_matrix: bool, width: int) -> list[Line]:
    op = profile.op
    signature = render.signature_line(op)
    lines = [signature] if width_of(signature) <= width else [line((op.name, "bold")), *_signature(op)]
    if op.attr_list:
        lines += [*heading("Attrs"), *_attrs(op, width)]
    if with_matrix and profile.matrices:
        lines += _runs_on(profile)
    lines += [*heading("About"), *render.fact_lines(profile)]
    if docs := render.doc_lines(op):
        lines += [*heading("Documentation"), *docs]
    return lines


def kernels(profile: Profile, width: int) -> list[Line]:
    lines = []
    for device, group in groupby(render.sorted_kernels(profile.kernels), key=lambda kernel: kernel.device):
        found = list(group)
        lines.append(line((device, "name"), (f"  {len(found)}", "dim")))
        column = max((size for kernel in found if (size := len(kernel.constraint_text)) <= width // 2), default=0)
        for kernel in found:
            constraints = kernel.constraint_text.ljust(column)
            remark = render.kernel_remark(kernel, profile.op)
            rest = line((remark and f"{remark}  ", "warning"), (kernel.class_name, "dim"))
            if len(constraints) + 4 + min(width_of(rest), 40) <= width:
                lines.append(line(f"  {constraints}  ") + rest)
            else:
                lines += [line("  ", constraints.rstrip()), line("    ") + rest]
    return lines or [line((f"{profile.kernels_note}.", "dim"))]


def _release_strip(timeline: Timeline, current: str, width: int) -> list[Line]:
    """A cell for each release, marked where the op gained or lost something."""
    releases = list(timeline.present)
    size = max(1, min(4, width // len(releases)))
    moves: dict[str, set[bool]] = {}
    for change in timeline.changes:
        moves.setdefault(change.release, set()).add(change.gained)
    bar, marks = [], []
    for release, present in timeline.present.items():
        style = "key" if release == current else "string" if present else "faint"
        bar.append(((("▆" if present else "·") * max(size - 1, 1)).ljust(size), style))
        moved = moves.get(release, set()) if release != releases[0] else set()
        sign = ("±", "warning") if len(moved) > 1 else ("+", "ok") if True in moved else ("-" * len(moved), "error")
        marks.append((sign[0].center(max(size - 1, 1)).ljust(size), sign[1]))
    # The target's release is always named, then the two ends, then whichever fit between.
    names: dict[int, str] = {}
    for release in dict.fromkeys([current, releases[0], releases[-1], *releases]):
        if release in timeline.present:
            start = max(0, min(releases.index(release) * size, width - len(release)))
            if all(start > at + len(name) + 1 or at > start + len(release) + 1 for at, name in names.items()):
                names[start] = release
    axis: Line = []
    for start, name in sorted(names.items()):
        axis.append((name.rjust(start + len(name) - width_of(axis)), "key" if name == current else "dim"))
    return [marks, bar, axis]


def history(timeline: Timeline | None, current: str, width: int) -> list[Line]:
    if timeline is None:
        return [line(("Only TensorFlow's ops have a history here.", "dim"))]
    newest_first = timeline._replace(
        changes=tuple(sorted(timeline.changes, key=lambda change: -list(timeline.present).index(change.release)))
    )
    return [
        *_release_strip(timeline, current, width),
        line((timeline.summary, "bold")),
        *render.history_lines(newest_first),
    ]
