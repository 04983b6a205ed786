"""What `check` found out about one model."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..findings import ERROR, Finding
from ..headers.fit import HeaderFit
from ..spelling import listing, plural
from ..target import Target
from .model import TFLITE, Model, Node

OK, NOT_CHECKED = "ok", "not checked"


class OpUse(NamedTuple):
    name: str
    count: int  # pyright: ignore[reportIncompatibleMethodOverride]
    status: str  # ok, warning, error or `not checked`
    kind: str = ""  # in a TFLite model: Flex, builtin or custom


class Floor(NamedTuple):
    release: str | None  # the oldest bundled release that runs the model, given its add-ons; None if none does
    ops: tuple[str, ...]  # what the release before lacks, or what every release lacks
    is_oldest_bundled: bool = False

    def __str__(self) -> str:
        ops = listing(self.ops, most=6)
        if self.release is None:
            return f"no bundled release runs it, because of {ops}" if ops else "no bundled release runs all of it"
        if self.is_oldest_bundled:
            return f"TensorFlow {self.release}, the oldest that is bundled"
        return f"TensorFlow {self.release}, set by {ops or 'the GraphDef version that the graph asks for'}"


class Addon(NamedTuple):
    name: str
    ops: tuple[str, ...]
    release: str  # the TensorFlow that `requirement` goes with
    requirement: str
    load: str
    loaded: bool  # the target has it

    def __str__(self) -> str:
        state = "loaded" if self.loaded else f"{self.requirement or 'ships'} with TensorFlow {self.release}"
        return f"{self.name} ({state}), for {listing(self.ops, most=3)}"


@dataclass(frozen=True)
class Report:
    model: Model
    target: Target
    device: str
    main: tuple[Finding, ...]  # errors first
    asides: tuple[Finding, ...]  # warnings about nodes that compute nothing for the user, such as the saver's
    ops: tuple[OpUse, ...]
    notes: tuple[str, ...] = ()
    made_by: str = ""
    floor: Floor | None = None
    addons: tuple[Addon, ...] = ()
    header: HeaderFit | None = None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.main + self.asides

    @property
    def ok(self) -> bool:
        return all(finding.severity != ERROR for finding in self.main)

    @property
    def node_count(self) -> int:
        return len(self.model.nodes)

    @property
    def status(self) -> str:
        """error, ok, or `not checked` where no op could be judged."""
        return ERROR if not self.ok else NOT_CHECKED if all(op.status == NOT_CHECKED for op in self.ops) else OK

    @property
    def summary(self) -> str:
        counts = Counter(finding.severity for finding in self.findings)
        where = f"{self.target.name} ({self.device})" if self.target.framework.reports_kernels else self.target.name
        unchecked = sum(op.status == NOT_CHECKED for op in self.ops)
        if self.status == NOT_CHECKED:
            return f"the model has no op that {self.target.name} could judge"
        parts = [plural(counts["error"], "error") if counts["error"] else "no errors"]
        parts += [plural(counts["warning"], "warning")] if counts["warning"] else []
        return f"{' and '.join(parts)} on {where}" + (f"; {plural(unchecked, 'op')} not checked" if unchecked else "")

    @property
    def facts(self) -> list[tuple[str, str]]:
        """The model at a glance, as titles and texts."""
        model = self.model
        size = [model.kind, plural(self.node_count, "node"), plural(len(self.ops), "op")]
        if inner := len(model.scopes) - 1:
            size.append(plural(inner, "function" if model.functions else "subgraph"))
        facts = [
            ("model", ", ".join(size)),
            ("tags", ", ".join(model.tags)),
            ("signatures", listing(model.signatures, most=6)),
            ("made by", self.made_by),
            ("Flex ops need" if model.kind == TFLITE else "oldest release", str(self.floor or "")),
            *(("add-on", str(addon)) for addon in self.addons),
        ]
        return [fact for fact in facts if fact[1]]

    @cached_property
    def _by_node(self) -> dict[str, list[Finding]]:
        found: dict[str, list[Finding]] = {}
        for finding in self.findings:
            for label in finding.nodes:
                found.setdefault(label, []).append(finding)
        return found

    def findings_for(self, node: Node) -> tuple[Finding, ...]:
        return tuple(self._by_node.get(node.label, ()))

    def to_json(self) -> dict[str, Any]:
        model = self.model
        return {
            "target": self.target.name,
            "device": self.device,
            "model": model.path,
            "format": model.kind,
            "ok": self.ok,
            "findings": [finding.to_json() for finding in self.findings],
            "nodes": self.node_count,
            "ops": _counts(self.ops),
            "op_status": {op.name: op.status for op in self.ops},
            "not_checked": {op.name: op.kind for op in self.ops if op.status == NOT_CHECKED},
            "tags": list(model.tags),
            "signatures": list(model.signatures),
            "producer": {"version": model.version or None, "graph_def_version": model.producer, "text": self.made_by},
            "oldest_release": self.floor and {"release": self.floor.release, "ops": list(self.floor.ops)},
            "addons": [{**addon._asdict(), "ops": list(addon.ops)} for addon in self.addons],
            "header": self.header and self.header.to_json(),
            "notes": list(self.notes),
        }

    def to_markdown(self) -> str:
        lines = [f"# {_escape(self.model.path)}", "", f"**{self.status}**: {_prose(self.summary)}", ""]
        lines += [f"- {title}: {_prose(text)}" for title, text in (*self.facts, *(("note", n) for n in self.notes))]
        for finding in self.findings:
            lines += ["", f"## {finding.severity} `{finding.cause}`: {_prose(finding.message)}", ""]
            remarks = [("nodes", listing(finding.nodes, most=10)), ("reached by", listing(finding.reached_by))]
            remarks += [*(("note", note) for note in finding.notes), *(("help", fix) for fix in finding.fixes)]
            lines += [f"- {title}: {_prose(text)}" for title, text in remarks if text]
        for title, entries in self.header.sections if self.header else ():
            lines += ["", f"## {_escape(title)}", "", *(f"- {_prose(f'`{entry}`')}" for entry in entries)]
        lines += ["", "## Ops", "", "| op | nodes | status |", "|---|--:|---|"]
        return "\n".join([*lines, *(f"| {_escape(op.name)} | {op.count} | {op.status} |" for op in self.ops), ""])


def _escape(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", text))


def _prose(text: str) -> str:
    """Markdown in which only our own `code spans` are markup."""
    parts = re.split(r"((?<!`)`[^`\x00-\x1f\x7f-\x9f]+`(?!`))", text)
    return "".join(part if number % 2 else _escape(part) for number, part in enumerate(parts))


def _counts(ops: Sequence[OpUse]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for op in ops:
        counts[op.name] += op.count
    return dict(counts)


def reports_json(reports: Sequence[Report]) -> dict[str, Any]:
    """One report's JSON. For several, the same main keys over them all, and each one's under `models`."""
    each = [report.to_json() for report in reports]
    if len(each) == 1:
        return each[0]
    return {
        "target": ", ".join(dict.fromkeys(report.target.name for report in reports)),
        "ok": all(report.ok for report in reports),
        "findings": [{**finding, "model": report["model"]} for report in each for finding in report["findings"]],
        "nodes": sum(report.node_count for report in reports),
        "ops": _counts([op for report in reports for op in report.ops]),
        "models": each,
    }
