"""An op that the build does not have, or no longer lets a graph use."""

from collections.abc import Iterator
from dataclasses import replace

from .. import history
from ..catalog import load
from ..devices import CPU
from ..findings import Fix
from ..fixes import advice
from ..spelling import listing
from ..target import Target
from ..validation import Fault
from ..verdict import Verdict, judge
from .missing_kernel import REBUILD
from .report import NAME_THE_MODEL, Answer, Context, Reader, Report, cut_short, named
from .suspects import Suspects, header_finding
from .syntax import NODE, OP, Cursor

PYTHON_OPS = ("PyFunc", "PyFuncStateless", "EagerPyFunc")
NO_PYTHON = "export the model again with TensorFlow ops in place of tf.py_function and tf.numpy_function"
_FORCE_LOAD = "if you link TensorFlow statically, keep its registrations with -force_load or --whole-archive"


def _verdict(target: Target, op: str, own: Target | None) -> Verdict:
    # Near spellings need every name, which a snapshot lists at once and the history does not.
    return judge(target if target is own else load(target.name), op, CPU, {}, stored=False, producer=None)


def _is_slip(op: str, other: str) -> bool:
    from rapidfuzz.distance import OSA

    return OSA.distance(op.lower(), other.lower()) <= 1


def plausible_fixes(verdict: Verdict) -> list[Fix]:
    """An op in a graph was hardly typed by hand, so another spelling counts only if it is a slip away."""
    return [fix for fix in verdict.fixes if fix.kind != "spelling" or _is_slip(verdict.op, fix.change["op"])]


def _addon_of(fix: Fix) -> str:
    return history.view(fix.change["target"]).build.addon if "target" in fix.change else ""


def _by_release(fixes: list[Fix], suspects: Suspects, op: str) -> list[Fix]:
    """The user's release is not known, so each add-on's step is given for the likeliest release that it exists for."""
    builds = [build for build in history.builds() if build.addon]
    defining = [build.addon for build in builds if build.name in history.entries(op)]
    steps = []
    for addon in dict.fromkeys(filter(None, [*defining, *map(_addon_of, fixes)])):
        releases = {build.release for build in builds if build.addon == addon}
        if there := suspects.where(lambda target, releases=releases: target.build.release in releases):
            release = there.best.build.release
            found = fixes if there.best is suspects.best else _verdict(there.best, op, None).fixes
            found = [fix for fix in found if fix.change.get("target") == f"tensorflow-{release}+{addon}"]
            steps += [Fix(f"on TensorFlow {release}: {fix}", fix.kind, **fix.change) for fix in found]
    return [*steps, *(fix for fix in fixes if not _addon_of(fix))] if steps else fixes


def _everywhere(report: Report) -> Answer:
    """Every bundled build has the op."""
    message = f"`{report.op}` is not a registered op in your build"
    if report.op in PYTHON_OPS:
        note = "it calls back into Python, so Serving, Java, C and mobile builds cannot run it"
        return Answer(report.finding("unknown_op", message, [note], [NO_PYTHON]))
    oldest, newest = history.releases()[0], history.releases()[-1]
    note = f"every standard build since {oldest.release} has it, so your binary is trimmed or older than that"
    standard = Fix(f"use a standard build, such as {newest.source}", "release", target=newest.name)
    return Answer(report.finding("unknown_op", message, [note], [REBUILD, _FORCE_LOAD, standard]))


def unknown_op(report: Report, context: Context) -> Answer:
    if trimmed := header_finding(report, context, CPU):
        return Answer(replace(trimmed, device=None, nodes=report.nodes), context.target)
    everyone = Suspects.of(report, context, has_op=False)
    suspects = everyone.where(lambda target: report.op not in target.ops).worded(report)
    if not suspects or report.op in PYTHON_OPS:
        return _everywhere(report)
    verdict = _verdict(suspects.best, report.op, suspects.own)
    notes, fixes = list(verdict.findings[0].notes), plausible_fixes(verdict)
    if everyone.where(lambda target: target is not everyone.own and report.op in target.ops):
        notes.append(f"the message fits {suspects.releases}, or a binary trimmed by selective registration")
    if suspects.best is not suspects.own:
        fixes = _by_release(fixes, suspects, report.op)
        if any(map(_addon_of, fixes)):
            notes.append("an add-on must match your TensorFlow release; -t RELEASE gives the step for yours")
    if all(fix.kind == "spelling" for fix in fixes):
        fixes.append(advice.last_resort(verdict, Fault("unknown_op", "")))
    message = f"`{report.op}` is not a registered op in your build"
    return Answer(report.finding("unknown_op", message, [*notes, suspects.mismatch], fixes), suspects.best)


def _not_registered(text: Cursor) -> Iterator[Report]:
    op = text.word(r"['\"] ([\w>.<-]{1,200}+) ['\"]")
    node = text.word(rf".{{0,600}}? while building NodeDef '({NODE})'")
    if op.startswith("__inference"):
        yield Report(_lost_function, detail=(op,))
    else:
        yield Report(unknown_op, op, nodes=named(node)) if op else Report(cut_short)


def _lost_function(report: Report, context: Context) -> Answer:
    message = f"not a missing op: `{report.detail[0]}` is a tf.function that the graph's library lacks"
    return Answer(report.finding("other", message, fixes=["copy the GraphDef's `library` along with its nodes"]))


def _not_defined(text: Cursor) -> Iterator[Report]:
    if op := text.word(r"([\w>]{1,120}?) in defined operations"):
        yield Report(unknown_op, op)


def _key_error(text: Cursor) -> Iterator[Report]:
    if op := text.word(rf"~ KeyError: u?'({OP})'"):
        yield Report(unknown_op, op)


def _deprecated(report: Report, context: Context) -> Answer:
    removed, graph = report.detail
    suspects = Suspects.of(report, context).where(lambda t: report.op in t.ops and t.ops[report.op].deprecation)
    notes, fixes, best = [], [], None
    if suspects:
        # A graph that was built, not loaded, has the version of the build that runs it.
        best = (
            suspects.worded(report).prefer(lambda t: t is suspects.own or str(t.build.graph_def_version) == graph).best
        )
        finding = judge(best, report.op, CPU, {}, stored=False, producer=2**31).findings[0]
        notes, fixes = list(finding.notes), list(finding.fixes)
    if graph and (makers := history.releases_with_producer(int(graph))):
        notes.append(f"the graph has GraphDef version {graph}, which is that of TensorFlow {listing(makers)}")
    message = f"`{report.op}` was removed in GraphDef version {removed}"
    if not report.fatal:
        message = f"`{report.op}` is deprecated, and loads only because the graph is older than version {removed}"
    fixes = fixes or ["export the model again with the op that the message recommends"]
    return Answer(report.finding("deprecated_op", message, notes, fixes), best)


def _deprecated_op(text: Cursor) -> str:
    """`Op Name` comes before the opening words, with nothing to mark where the name starts."""
    word = text.behind(r"Op ([A-Z_][\w>]{0,200}+)\Z")
    names = [word, *(word[start + 2 :] for start in range(len(word)) if word.startswith("Op", start))]
    return next((name for name in names if name in history.op_names()), word)


def _removed(text: Cursor) -> Iterator[Report]:
    op, versions = _deprecated_op(text), text.take(r"(\d{1,9})\. It has been removed in version (\d{1,9})\.")
    if op and versions:
        yield Report(_deprecated, op, detail=(versions[2], versions[1]), nodes=named(text.trailer()[0]))
    else:
        yield Report(cut_short)


def _doomed(text: Cursor) -> Iterator[Report]:
    if (op := _deprecated_op(text)) and (version := text.word(r"(\d{1,9})\.")):
        yield Report(_deprecated, op, detail=(version, ""), fatal=False)


def _too_new(report: Report, context: Context) -> Answer:
    (needed,) = report.detail
    message = f"not a missing kernel: the graph asks for GraphDef version {needed}, which is newer than your build"
    build = history.release_of_producer(int(needed))
    fix = build and Fix(f"upgrade to TensorFlow {build.release} or later", "release", target=build.name)
    fixes = [fix or "load it with the TensorFlow that saved it", NAME_THE_MODEL]
    return Answer(report.finding("other", message, fixes=fixes))


def _min_consumer(text: Cursor) -> Iterator[Report]:
    if version := text.word(r"(\d{1,9}) above current version"):
        yield Report(_too_new, detail=(version,))


READERS: dict[str, Reader] = {
    "Op type not registered": _not_registered,
    "No op named": _not_defined,
    "op_dict[node.op]": _key_error,
    "is not available in GraphDef version": _removed,
    "is deprecated. It will cease to work in GraphDef version": _doomed,
    "GraphDef min consumer version": _min_consumer,
}
