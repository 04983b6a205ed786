"""Writing selective-registration headers, reading them back, and checking models against them."""

import json
import random
import shutil
import subprocess

import pytest
from graph_text import FED, FLOAT, GRAPHS, HALF, LOWERED, NEGATE, X, branch, const, node
from hypothesis import given, settings, strategies
from test_model_reading import mutate

from kexplore import registry
from kexplore.registry import KexploreError, models
from kexplore.registry.build import version_key
from kexplore.registry.headers import read_header
from kexplore.registry.headers.reader import parse_header
from kexplore.registry.headers.writer import header_text, literal
from kexplore.registry.selection import class_key

needs_compiler = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
NEG_CLASS = "UnaryOp<CPUDevice, functor::neg<float>>"
HAND_EDITED = """
#pragma once
/* "Commented" */
constexpr const char* kClasses = ","
  "BinaryOp< CPUDevice,functor::add<float> >,"  // "AlsoCommented,"
  "ConstantOp,"
  "ConstantOp,";
constexpr bool Keep(const char op[]) {
  return false || (strcmp(op, "Add") == 0)
#if 0
      || (strcmp(op, "Off") == 0)
#else
      || ((!strcmp(op,"Const")))
#endif
      ;
}
constexpr const char* kNotUsed[] = {"Stray"};
#define SHOULD_REGISTER_OP(op) \\
    Keep(op)
#define SHOULD_REGISTER_OP_KERNEL(clz) (strstr(kClasses, "," clz ",") != nullptr)
#  define SHOULD_REGISTER_OP_GRADIENT (true)
"""


def compile_with(tmp_path, text, assertions):
    (tmp_path / "ops_to_register.h").write_text(text)
    source = '#include "ops_to_register.h"\n' + "".join(f'static_assert({item}, "");\n' for item in assertions)
    command = ["g++", "-std=c++11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-I", tmp_path, "-x", "c++", "-"]
    result = subprocess.run(command, input=source, text=True, capture_output=True)
    assert result.returncode == 0, result.stderr[:2000]


@needs_compiler
def test_two_thousand_classes_compile(tmp_path, newest):
    known = {class_key(kernel.class_name): kernel.class_name for kernel in newest.kernels()}
    longest = sorted(known.values(), key=len, reverse=True)
    kept, left_out = longest[:2000], longest[2000:2003]
    assertions = [
        f"SHOULD_REGISTER_OP_KERNEL({literal(name)})" for name in (*kept[::400], kept[-1], class_key(kept[7]))
    ]
    assertions += [
        f"!SHOULD_REGISTER_OP_KERNEL({literal(name)})" for name in (*left_out, kept[0][:-1], kept[0] + "x", "")
    ]
    assertions += ['SHOULD_REGISTER_OP("Addons>Op")', '!SHOULD_REGISTER_OP("Add")', "!SHOULD_REGISTER_OP_GRADIENT"]
    compile_with(tmp_path, header_text((["AddN", "Addons>Op"], kept), False, "x"), assertions)


@needs_compiler
def test_keeping_all_or_nothing_compiles(tmp_path, cli):
    macros = ['SHOULD_REGISTER_OP("A")', 'SHOULD_REGISTER_OP_KERNEL("A")', "SHOULD_REGISTER_OP_GRADIENT"]
    compile_with(tmp_path, cli("header", "--default-ops", "all").stdout, macros)
    compile_with(tmp_path, header_text(([], []), False, "x"), [f"!{macro}" for macro in macros])


@needs_compiler
def test_names_cannot_inject_code(tmp_path):
    hostile = ['"};\n#error injected\n//', "ends in \\", "??/", "*/ é \r#error"]
    text = header_text((hostile, hostile), True, hostile[0] + hostile[1])
    compile_with(
        tmp_path, text, [f"SHOULD_REGISTER_OP({json.dumps(name, ensure_ascii=False)})" for name in hostile[:2]]
    )


NAMES = strategies.lists(strategies.text(strategies.characters(codec="utf-8")).filter(lambda name: name[:1] != ","))


@settings(max_examples=60)
@given(NAMES, NAMES, strategies.booleans())
def test_what_is_written_is_read_back(ops, classes, gradient):
    kept = parse_header(header_text((ops, classes), gradient, "x"), "h")
    assert kept[1:] == (set(map(class_key, ops)) - {""}, set(map(class_key, classes)) - {""}, gradient)


@pytest.mark.parametrize("dress", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_header_edited_by_hand(dress, write):
    kept = read_header(write(dress(HAND_EDITED)))
    assert kept[1:] == ({"Add", "Const"}, {"BinaryOp<CPUDevice,functor::add<float>>", "ConstantOp"}, True)


def test_a_macro_that_is_true_keeps_everything():
    assert parse_header(HAND_EDITED.replace("return false", "return true"), "h").ops is None
    assert parse_header(header_text(None, True, "x"), "h")[1:] == (None, None, True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not a selective-registration header"),
        (HAND_EDITED.partition("#define SHOULD_REGISTER_OP_KERNEL")[0], "does not define SHOULD_REGISTER_OP_KERNEL"),
        (HAND_EDITED.replace('"Add") == 0', '"Add") != 0'), "only a list of names to keep"),
        (HAND_EDITED.replace("#if 0", "#ifdef __ANDROID__"), "only the build can decide"),
        (HAND_EDITED.replace("    Keep(op)", "Elsewhere(op)"), "not in this file"),
        (HAND_EDITED.replace('"ConstantOp,";', '"ConstantOp,\n;'), "never closed"),
        (HAND_EDITED.encode("utf-16"), "UTF-16"),
    ],
    ids=range(7),
)
def test_a_header_that_cannot_be_understood_is_refused(text, words, write):
    with pytest.raises(KexploreError, match=words):
        read_header(write(text))


def test_mutated_headers_give_an_answer_or_a_message(rounds=600):
    rng, answers = random.Random(0), 0
    seeds = [HAND_EDITED.encode(), header_text((["A"], ["B<c, d>"]), False, "x").encode()]
    for _ in range(rounds):
        try:
            answers += parse_header(mutate(rng.choice(seeds), rng).decode(errors="replace"), "h").name == "h"
        except KexploreError as error:
            assert str(error).startswith("h ")
    assert 0 < answers < rounds


def test_real_headers(shared, cli):
    for path in (shared / "models").glob("*.h"):
        text, kept = path.read_text(), read_header(path)
        assert {"Const", "NoOp", "_Recv"} <= kept.ops and {
            "ConstantOp",
            "BinaryOp<CPUDevice,functor::mul<float>>",
        } <= kept.classes
        assert all(f'"{op}"' in text for op in kept.ops) and not kept.gradient
        result = cli("check", shared / "models" / "cifar_frozen.pb", "-t", "2.22", "--header", path, "--json")
        fit = json.loads(result.stdout)["header"]
        assert result.exit_code == 1 and version_key(fit["better_release"]) < (2, 6)
        assert any(name.startswith("MatMulOp<") for name in fit["unknown_classes"])


@pytest.mark.parametrize("name", [name for name, (_, cause) in GRAPHS.items() if cause is None])
def test_a_model_passes_against_its_own_header(name, write, check_text, newest, tmp_path):
    text, path = GRAPHS[name][0], tmp_path / "ops.h"
    models.header_for([models.read_model(write(text))], newest).write(path)
    report = check_text(text, header=path)
    assert report.ok and report.header[2:] == ((),) * 6


def test_check_names_the_missing_and_the_unused_lines(write, check_text):
    header = write(
        header_text((["Const", "NoOp", "Abs"], ["ConstantOp", "NoOp", "ShapeOp<int32_t>", "Gone<a, b>"]), False, "x"),
        "ops.h",
    )
    report = check_text(GRAPHS["plain"][0], header=header)
    assert [(finding.cause, finding.nodes) for finding in report.findings] == [("not_in_header", ("y",))]
    assert report.header[2:7] == (("Neg",), (NEG_CLASS,), ("Abs",), ("ShapeOp<int32_t>",), ("Gone<a, b>",))


def test_a_header_that_lacks_part_of_a_rewrite_fails(write, check_text):
    header = write(header_text((["Const", "NoOp", "AccumulateNV2"], ["ConstantOp", "NoOp"]), False, "x"), "ops.h")
    report = check_text(GRAPHS["rewritten sum"][0], header=header)
    assert not report.ok and "TemporaryVariable" in report.header.missing_ops


@pytest.mark.parametrize("device", ["/job:worker", "/gpu:0"])
def test_a_pin_does_not_lose_the_cpu_class(device, cli, write):
    result = cli("header", write(X + node("y", "Neg", "x", device=device, T=FLOAT)), "-t", "2.22", "--json")
    assert NEG_CLASS in json.loads(result.stdout)["kernel_classes"]


@pytest.mark.parametrize("name", ["unknown op", "no kernel in a function", "placeholder that fails"])
def test_a_node_without_a_class_fails_and_writes_nothing(name, cli, write):
    model, old = write(GRAPHS[name][0]), write("kept", "ops.h")
    result = cli("header", model, "-o", old)
    assert (result.exit_code, result.stdout, old.read_text()) == (1, "", "kept") and "error[" in result.stderr


def test_options(cli, write):
    def kept(*words):
        result = cli("header", *words, "--json")
        assert result.exit_code == 0
        return json.loads(result.stdout)

    answer = kept(write(GRAPHS["unknown op"][0]), "--default-ops", "Nope:a::Op<b, c>, Addons>X:Y")
    assert (answer["ops"], answer["kernel_classes"]) == (
        ["Addons>X", "Const", "Nope"],
        ["Y", "ConstantOp", "a::Op<b, c>"],
    )
    answer = kept("--ops-list", write('[["SymbolicGradient", null], ["A", ""], ["A", "B"]]'), "--default_ops", "")
    assert (answer["ops"], answer["kernel_classes"], answer["gradient"]) == (["A", "SymbolicGradient"], ["B"], True)
    assert cli("header", "--ops-list", write('{"A": "B"}')).exit_code == cli("header").exit_code == 2
    lowered = write(FED + branch("f", "f", **LOWERED) + NEGATE)
    assert (
        "--control-flow" in kept(lowered)["notes"][0]
        and "SwitchOp" in kept(lowered, "--control-flow")["kernel_classes"]
    )


def test_an_input_is_never_overwritten(cli, write):
    model = write(X)
    assert cli("header", model, "-o", model).exit_code == 2 and model.read_text() == X


def test_class_names_follow_the_release(write):
    model = models.read_model(write(const("x", "HALF") + node("y", "MatMul", "x", "x", T=HALF)))
    old, new = (models.header_for([model], registry.load(name)).kernel_classes[1] for name in ("1.15", "2.22"))
    assert old.startswith("MatMulOp<") and new.startswith("BatchMatMulOp<")


@pytest.mark.tensorflow
def test_headers_equal_those_of_tensorflows_tool(tf, shared, examples, write, newest):
    from tensorflow.python.tools import selective_registration_header_lib as tool

    names = ["cifar_frozen.pb", "if_op_functions.pbtxt", "direct_function_call.pbtxt", "ssd_hand_detector_tf114.meta"]
    for path in (examples / "classifier.pb", *(shared / "models" / name for name in (*names, "half_plus_two_tf214"))):
        model = models.read_model(path)
        graph = str(write(model.graph_def.SerializeToString()))
        theirs, ours = parse_header(tool.get_header([graph]), "h"), models.header_for([model], newest)
        pairs = tool.get_ops_and_kernels("rawproto", [graph], "NoOp:NoOp,_Recv:RecvOp,_Send:SendOp")
        assert {pair for pair in ours.pairs if pair.class_name} == set(pairs), path
        assert parse_header(ours.text, "h") == theirs


@pytest.mark.tensorflow
@pytest.mark.parametrize("name", ["rewritten sum", "rewritten concat", "lowered"])
def test_headers_cover_what_a_session_really_runs(name, tf, write, newest):
    from google.protobuf import text_format

    v1, text = tf.compat.v1, X + branch("f", "f", **LOWERED) + NEGATE if name == "lowered" else GRAPHS[name][0]
    config, metadata = v1.ConfigProto(), v1.RunMetadata()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0
    with tf.Graph().as_default(), v1.Session(config=config) as session:
        tf.import_graph_def(text_format.Merge(text, v1.GraphDef()), name="")
        session.run("y:0", options=v1.RunOptions(output_partition_graphs=True), run_metadata=metadata)
    ran = models.header_for([models.read_model(write(metadata.partition_graphs[0].SerializeToString()))], newest)
    ours = models.header_for([models.read_model(write(text))], newest, control_flow=True)
    assert {op for op, _ in set(ran.pairs) - set(ours.pairs)} == {"_Retval"}
