import json

import pytest

from kexplore.explorer.cli import command_line
from kexplore.registry.proto import pb

NEWEST = ("-t", "2.22")


@pytest.mark.parametrize("name", command_line.list_commands(None))
def test_help_has_an_example(cli, name):
    result = cli(name, "--help")
    assert result.exit_code == 0
    assert "kexplore " in result.stdout.partition("Example")[2]


def test_a_failing_why_reads_like_a_compiler(cli):
    result = cli("why", "Cholesky", "T=float16", *NEWEST)
    assert result.exit_code == 1
    assert result.stdout.splitlines()[:3] == [
        "error[constraint_mismatch]: `Cholesky` has no CPU kernel for T=float16",
        "  --> tensorflow-2.22",
        "  note: the op definition allows float16, but CPU kernels cover only "
        "float32, float64, complex64 and complex128",
    ]


def test_why_json(cli):
    answer = json.loads(cli("why", "tf.raw_ops.MatMul", "t=DT_INT64", "-d", "/gpu:0", "--json", *NEWEST).stdout)
    (finding,) = answer["findings"]
    assert answer["target"] == "tensorflow-2.22"
    expected = {"severity": "error", "cause": "constraint_mismatch", "op": "MatMul", "device": "GPU", "nodes": []}
    assert finding.items() >= (expected | {"attrs": {"T": "int64"}}).items()
    assert all(isinstance(fix, str) for fix in finding["fixes"])


def test_a_passing_why_names_the_kernel(cli):
    result = cli(*NEWEST, "why", "AddV2", "T=int32", "-d", "gpu")
    assert result.exit_code == 0
    assert "BinaryOp<CPUDevice" in result.stdout
    assert "computed on the host" in result.stdout


def test_show_json(cli):
    shown = json.loads(cli("show", "matmul", "--json", *NEWEST).stdout)
    assert len(shown["kernels"]) == 17
    assert shown["matrices"][0]["devices"]["GPU"]["int64"]["state"] == "no_kernel"
    assert shown["history"]["changes"][0]["since"] == "1.13 or earlier"


def test_mxnet_never_says_no_kernel(cli):
    for words in (["show", "Convolution"], ["why", "Convolution"], ["kernels"], ["kernels", "concat"]):
        result = cli(*words, "-t", "mxnet-1.9")
        assert result.exit_code == 0
        assert "does not report kernels" in result.stdout
        assert "no kernel" not in result.stdout


def test_kernels_proto(cli, tmp_path):
    assert cli("kernels", "Cholesky", "--proto", tmp_path / "k.pb", *NEWEST).exit_code == 0
    assert len(pb.KernelList.FromString((tmp_path / "k.pb").read_bytes()).kernel) == 10


def test_ops_targets_and_diff(cli):
    assert json.loads(cli("ops", "cholesky", "-d", "gpu", "--json", *NEWEST).stdout)["ops"][0]["name"] == "Cholesky"
    names = [target["name"] for target in json.loads(cli("targets", "--json").stdout)["targets"]]
    assert {"tensorflow-1.13", "tensorflow-cpu-2.15", "mxnet-1.9", "numpy"} <= set(names)
    changes = json.loads(cli("diff", "2.4", "2.15", "--op", "qr", "-d", "cpu", "--json").stdout)
    assert [kernel["constraints"] for kernel in changes["kernels"]["gained"]] == [{"T": ["float16"]}]


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        (["show", "MatMull"], "MatMul"),
        (["kernels", "Colesky"], "Cholesky"),
        (["why", "MatMul", "T=flot32"], "float32"),
        (["why", "MatMul", "-d", "gpus"], "GPU"),
        (["why", "MatMul", "transpose_a=maybe"], "true"),
        (["ops", "-t", "tensorflow2.222"], "tensorflow-2.22"),
        (["diff", "2.4", "2.5", "--op", "MatMull"], "MatMul"),
        (["shwo"], "show"),
        (["kernels", "--proto", "no/such/folder/k.pb"], "cannot write"),
    ],
)
def test_bad_input_gets_one_message(cli, words, hint):
    result = cli(*words)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert hint in result.stderr


def test_control_characters_are_shown_and_not_obeyed(cli):
    output = cli("why", "Evil\x1b[2J[/x]\n.", *NEWEST).stdout
    assert "\x1b" not in output
    assert r"Evil\x1b[2J[/x]\n." in output
