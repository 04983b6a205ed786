"""One op: signature, attrs, device and dtype matrix, kernels and history."""

from collections.abc import Iterable
from itertools import groupby

from ...registry import Attr, Kernel, Op
from ...registry.dtypes import dtype_order
from ...registry.profile import Profile
from ...registry.spelling import listing, plural
from ...registry.support import FORBIDDEN, HOST, KERNEL, NO_KERNEL, Cell, Matrix
from ...registry.timeline import Timeline, release_text
from ...registry.values import element_text
from ..text import Line, Part, Span, heading, line, table

# Each state has its own sign, so colour is never needed.
SIGNS = {KERNEL: ("✓", "ok"), HOST: ("H", "warning"), NO_KERNEL: ("✗", "error"), FORBIDDEN: ("·", "dim")}
MEANINGS = {KERNEL: "kernel", HOST: "computed on the host", NO_KERNEL: "allowed, no kernel", FORBIDDEN: "forbidden"}


def cell_sign(cell: Cell) -> Span:
    sign, style = SIGNS[cell.state]
    return sign + ("*" if cell.only_with else ""), style


def legend(starred: bool = True) -> Line:
    parts = [part for state, sign in SIGNS.items() for part in (sign, (f" {MEANINGS[state]}   ", "dim"))]
    return line(*parts, ("* only with some dtypes of another attr" if starred else "", "dim"))


def signature_line(op: Op) -> Line:
    return line((op.name, "bold"), op.signature.removeprefix(op.name))


def fact_lines(profile: Profile) -> list[Line]:
    op = profile.op
    removed = op.deprecation and f"removed in GraphDef version {op.deprecation.version}: {op.deprecation.explanation}"
    facts = {
        "target": profile.target.name,
        "aliases": ", ".join(op.aliases),
        "python": ", ".join(op.api),
        "flags": ", ".join(op.flags),
        "deprecated": removed,
        "devices": ", ".join(profile.devices),
        "docs": profile.docs_url,
    }
    return table((), [((label, "dim"), text) for label, text in facts.items() if text], "  ")


def doc_lines(op: Op) -> list[Line]:
    """The documentation that a user's own capture keeps."""
    described = [
        f"{item.name}: {item.description}" for item in (*op.inputs, *op.outputs, *op.attr_list) if item.description
    ]
    text = "\n\n".join(filter(None, (op.summary, op.description.strip(), "\n".join(described))))
    return [line("  ", row.expandtabs()) for row in text.splitlines()]


def allowed_text(attr: Attr) -> str:
    values = attr.allowed.elements if attr.allowed else ()
    parts = [element_text(attr.kind, value) for value in (sorted(values, key=dtype_order))]
    if attr.minimum is not None:
        parts.append(f"{'length ' if attr.is_list else ''}≥ {attr.minimum}")
    return ", ".join(parts)


def attr_lines(op: Op) -> list[Line]:
    rows = []
    for attr in op.attr_list:
        sizes = [str(size) if size >= 0 else "-" for size in (attr.metadata.list_size, attr.metadata.total_size)]
        default: Part = ("required", "dim") if attr.default is None else str(attr.default)
        rows.append(((attr.name, "name"), attr.type, default, *sizes, allowed_text(attr)))
    return table(("name", "type", "default", "list size", "total size", "allowed"), rows, "  ")


def matrix_lines(matrix: Matrix) -> list[Line]:
    """Dtypes whose rows are the same share one."""
    rows: dict[tuple[Span, ...], list[str]] = {}
    for dtype in matrix.dtypes:
        rows.setdefault(tuple(cell_sign(matrix.cells[device, dtype]) for device in matrix.devices), []).append(dtype)
    return table((*matrix.devices, matrix.attr), [(*signs, ", ".join(dtypes)) for signs, dtypes in rows.items()], "  ")


def kernel_remark(kernel: Kernel, op: Op) -> str:
    remarks = [f'label "{kernel.label}"'] if kernel.label else []
    remarks += [f"priority {kernel.priority}"] if kernel.priority else []
    return ", ".join(remarks + (["computed on the host"] if kernel.on_host(op) else []))


def sorted_kernels(kernels: Iterable[Kernel]) -> list[Kernel]:
    """In the order for reading, which is not the order of registration."""
    return sorted(
        kernels, key=lambda k: (k.device, k.label, [dtype_order(v) for c in k.constraints for v in c.values[:1]])
    )


def kernel_lines(kernels: Iterable[Kernel], op: Op) -> list[Line]:
    kernels = sorted_kernels(kernels)
    # XLA kernels list dozens of dtypes, and would push every class name far to the right.
    width = max((size for kernel in kernels if (size := len(kernel.constraint_text)) <= 48), default=0)
    device_width = max((len(kernel.device) for kernel in kernels), default=0)
    return [
        line(
            (f"  {kernel.device:{device_width}}  ", "name"),
            f"{kernel.constraint_text:{width}}  ",
            (kernel.class_name, "dim"),
            (f"  {remark}" if (remark := kernel_remark(kernel, op)) else "", "warning"),
        )
        for kernel in kernels
    ]


def history_lines(timeline: Timeline) -> list[Line]:
    rows = []
    for release, changes in groupby(timeline.changes, key=lambda change: change.release):
        label = release_text(release)
        for gained, moves in groupby(changes, key=lambda change: change.gained):
            # Attrs share a row, and so do devices that moved together.
            texts: dict[tuple[object, ...], list[str]] = {}
            for change in moves:
                if change.subject == "attr":
                    texts.setdefault(("attr ", ""), []).append(change.attr)
                else:
                    texts.setdefault(("", str(change).removeprefix(change.device)), []).append(change.device)
            for (before, after), names in texts.items():
                rows.append(
                    (
                        (label, "name"),
                        ("+", "ok") if gained else ("-", "error"),
                        f"{before}{listing(names, most=99)}{after}",
                    )
                )
                label = ""
    return table((), rows, "  ")


def profile_lines(profile: Profile) -> list[Line]:
    op = profile.op
    lines = [signature_line(op), *fact_lines(profile)]
    if docs := doc_lines(op):
        lines += [*heading("Documentation"), *docs]
    if op.attr_list:
        lines += [*heading("Attrs"), *attr_lines(op)]
    if profile.matrices:
        lines += heading("Devices and dtypes")
        for matrix in profile.matrices:
            lines += [*matrix_lines(matrix), []]
        starred = any(cell.only_with for matrix in profile.matrices for cell in matrix.cells.values())
        lines.append([("  ", ""), *legend(starred)])
    lines += heading("Kernels", profile.kernels_note or plural(len(profile.kernels), "kernel"))
    lines += kernel_lines(profile.kernels, op)
    if profile.timeline:
        lines += [*heading("History", profile.timeline.summary), *history_lines(profile.timeline)]
    return lines
