"""Verdicts on graphs, first against the recorded outcomes and then those against TensorFlow."""

import json

import pytest
from graph_text import FED, FLOAT, GRAPHS, HALF, NEGATE, NO_KERNEL, STRING, X, Y, call, const, func, function, node
from hypothesis import given, settings, strategies

from kexplore import registry
from kexplore.registry import KexploreError, models
from kexplore.registry.models.reach import spread


def causes(report, severity):
    return {finding.cause for finding in report.findings if finding.severity == severity}


@pytest.mark.parametrize("name", GRAPHS)
def test_recorded_outcome(name, check_text):
    text, cause = GRAPHS[name]
    report = check_text(text)
    assert causes(report, "error") == ({cause} if cause else set())
    assert all(finding.fixes for finding in report.findings if finding.severity == "error")


@pytest.mark.tensorflow
@pytest.mark.parametrize("name", GRAPHS)
def test_tensorflow_has_the_recorded_outcome(name, tf):
    from google.protobuf import text_format
    from tensorflow.python.client import pywrap_tf_session as api
    from tensorflow.python.framework import c_api_util

    text, cause = GRAPHS[name]
    graph_def = text_format.Merge(text, tf.compat.v1.GraphDef())

    def run():
        with tf.Graph().as_default() as graph:
            if "placeholder:" in text:  # which only the C API imports
                options = c_api_util.ScopedTFImportGraphDefOptions()
                with c_api_util.tf_buffer(graph_def.SerializeToString()) as data, graph._c_graph.get() as c_graph:
                    api.TF_GraphImportGraphDefWithResults(c_graph, data, options.options)
                graph._add_new_tf_operations(compute_devices=False)
            else:
                tf.import_graph_def(graph_def, name="")
            with tf.compat.v1.Session() as session:
                session.run("y:0", {"x:0": [[1.0]]} if FED in text else {})

    if cause:
        with pytest.raises((ValueError, tf.errors.OpError)):
            run()
    else:
        run()


def test_one_finding_stands_for_all_nodes_with_its_cause(check_text):
    nodes = "".join(node(f"n{number}", "Cholesky", "h", T=HALF, _note=f"i: {number}") for number in range(50))
    (finding,) = check_text(const("h", "HALF") + nodes + function("f", NO_KERNEL)).findings
    assert finding.nodes == (*(f"n{number}" for number in range(50)), "bad@f")
    assert finding.reached_by == ("the graph",)


def test_faults_that_cannot_strike_are_warnings(check_text):
    (finding,) = check_text(Y + function("f", NO_KERNEL)).asides
    assert (finding.severity, finding.nodes, finding.reached_by) == ("warning", ("bad@f",), ("nothing",))


@pytest.mark.parametrize(
    ("pin", "device", "errors", "warnings"),
    [
        ("", "CPU", set(), set()),
        ("", "gpu", set(), {"no_kernel_for_device"}),
        ("/cpu:0", "gpu", set(), set()),
        ("/task:0/device:GPU:0", "gpu", {"no_kernel_for_device"}, set()),
        ("/gpu:0", "CPU", set(), {"other"}),
        ("/job:ps/cpu:0", "CPU", set(), {"other"}),
        ("/job:localhost/cpu:0", "CPU", set(), set()),
        ("", "xla", {"no_kernel_for_device"}, set()),
    ],
)
def test_devices(pin, device, errors, warnings, check_text):
    report = check_text(FED + node("y", "AsString", "x", device=pin, T=FLOAT), device)
    assert (causes(report, "error"), causes(report, "warning")) == (errors, warnings)


def test_a_cpu_wheel_asked_about_the_gpu_says_so_once(check_text):
    (finding,) = check_text(X + node("y", "Neg", "x", T=FLOAT), "gpu", "tensorflow-cpu-2.15").findings
    assert finding.severity == "warning" and "without CUDA" in finding.message


def test_python_functions_say_where_they_are_fatal(check_text):
    text = node("y", "PyFunc", token='s: "pyfunc_0"', Tin="list {}", Tout=f"list {{ {STRING} }}")
    (finding,) = check_text(text).findings
    assert finding.severity == "warning" and "Serving" in finding.notes[0]


def test_an_unknown_attr_is_fatal_only_in_old_releases(check_text):
    text, _ = GRAPHS["unknown attr"]
    assert causes(check_text(text, target="2.4"), "error") == causes(check_text(text), "warning") == {"unknown_attr"}


def test_the_oldest_release_is_the_first_without_errors(check_text):
    text = node("v", "VarHandleOp", dtype=FLOAT, shape="shape {}") + node("y", "DisableCopyOnRead", "v")
    floor = check_text(text).floor
    names = [build.release for build in registry.history.releases()]
    assert floor.ops == ("DisableCopyOnRead",)
    assert check_text(text, target=floor.release).ok
    assert not check_text(text, target=names[names.index(floor.release) - 1]).ok


def test_recursive_functions_end(check_text):
    pair = function("f", node("n", "g", "a"), "n:r:0") + function("g", node("n", "f", "a") + NO_KERNEL, "back:y:0")
    assert check_text(X + node("y", "f", "x") + pair).findings[0].nodes == ("bad@g",)


def test_attrs_that_grow_with_each_call_are_refused(check_text):
    doubled = func("f", one='placeholder: "F"', two='placeholder: "F"')
    text = X + node("y", "f", "x", F=func("f")) + function("f", node("n", "f", "a", F=doubled), "n:r:0")
    with pytest.raises(KexploreError, match="without end"):
        check_text(text)


def test_a_long_chain_of_calls_is_followed(check_text):
    chain = "".join(function(f"f{n}", node("n", f"f{n + 1}", "a"), "n:r:0") for n in range(1200))
    assert not check_text(X + node("y", "f0", "x") + chain + function("f1200", NO_KERNEL, "back:y:0")).ok


def test_a_huge_count_costs_nothing(check_text):
    text = X + node("u", "Unpack", "x", T=FLOAT, num=f"i: {2**62}") + node("y", "AddN", "u:7", T=FLOAT, N=f"i: {2**62}")
    (finding,) = check_text(text).findings
    assert finding.nodes == ("y",) and finding.message.endswith("is given 1")


@settings(max_examples=60)
@given(
    strategies.lists(
        strategies.tuples(strategies.integers(0, 7), strategies.lists(strategies.integers(0, 11))),
        min_size=12,
        max_size=12,
    )
)
def test_roots_reach_exactly_what_they_need(items):
    roots, expected = [own for own, _ in items], [own for own, _ in items]
    spread(roots, lambda item: items[item][1])
    for _ in items:
        for item, (_, needs) in enumerate(items):
            for needed in needs:
                expected[needed] |= expected[item]
    assert roots == expected


def test_json_and_exit_codes(cli, write):
    good = write(X + call("y", func("f"), "x") + NEGATE, "good.pb")
    bad = write(GRAPHS["no kernel in a function"][0], "bad.pb")
    result = cli("check", good, "-t", "2.22", "--json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["target"], answer["findings"]) == (0, "tensorflow-2.22", [])
    assert (answer["nodes"], answer["ops"]) == (3, {"Const": 1, "Neg": 1, "PartitionedCall": 1})
    result = cli("check", good, bad, "--json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["nodes"], answer["ops"]["PartitionedCall"]) == (1, 8, 2)
    (finding,) = answer["findings"]
    assert (finding["model"], finding["op"], finding["attrs"]) == (str(bad), "Cholesky", {"T": "float16"})


def test_strict_fails_on_warnings(cli, write):
    path = write(GRAPHS["unknown attr"][0])
    assert [cli("check", path, "-t", "2.22", *flag).exit_code for flag in ([], ["--strict"])] == [0, 1]


def test_names_stay_text(cli, write):
    path = write(X + node("y", "NoOp") + node("[red]<b>\x7f|", "<script>`x"))
    assert "[red]<b>\\x7f|" in cli("check", path).stdout
    markdown = cli("check", path, "--markdown").stdout
    assert "\\[red\\]\\<b\\>" in markdown and "| \\<script\\>\\`x | 1 | error |" in markdown


def test_progress_is_reported(write, newest):
    steps = []
    models.check(models.read_model(write(Y), progress=steps.append), newest, progress=steps.append)
    assert steps[0].startswith("reading") and any("looking up" in step for step in steps)
