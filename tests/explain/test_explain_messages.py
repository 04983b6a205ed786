"""Each kind of message gets its recorded answer."""

import json

import pytest
from explain_corpus import ERRORS, HERE, MESSAGES, RECORDED
from explain_written import WRITTEN

from kexplore import registry
from kexplore.registry.messages import explain

EXPECTED = json.loads((HERE / "errors/expected.json").read_text())
UNNAMED = ("gpu-pin-cpu-wheel.txt", "conv-uint8-typeerror.txt")
# Words of each file's remedy, which was tried on the build that printed the message.
REMEDIES = {
    "cudnn-lstm-cpu-wheel": ["LSTM", "CUDA wheel"],
    "cudnn-gru-no-gpu": ["GRU", "make the GPU visible"],
    "tpu-op-off-tpu": ["TPU"],
    "det-half-logcat": ["float32"],
    "qr-half-jupyter": ["float32", "upgrade"],
    "cholesky-half": ["float32", "jit_compile=True"],
    "sqrt-int-no-attrs": ["float32"],
    "kernel-label": ["remove the `_kernel` label"],
    "gpu-matmul-int64": ["float32", "CPU"],
    "gpu-pin-cpu-wheel": ["allow_soft_placement"],
    "colocation-group": ["use_resource=True"],
    "text-casefold": ["import tensorflow_text"],
    "contrib-lazy": ["tf.contrib.seq2seq"],
    "contrib-gone": ["Addons>GatherTree", "register_all"],
    "newer-op-wrapped": ["upgrade"],
    "attr-explicit-paddings": ["strip_default_attrs"],
    "attr-ignored-log": ["strip_default_attrs"],
    "missing-strides": ["set `strides`"],
    "onehot-float": ["int32"],
    "conv-uint8-typeerror": ["float32"],
    "padding-lowercase": ['"SAME"'],
    "old-batch-inverse": ["tf.linalg.inv"],
    "xla-ragged": ["jit_compile=False"],
    "xla-keras3": ["jit_compile=False"],
    "flex-new-wheel": ["Flex delegate"],
    "flex-converter": ["SELECT_TF_OPS"],
    "mx-fork-op": ["symbol JSON"],
    "mx-gpu-on-cpu-wheel": ["mx.cpu()"],
    "mx-legacy-registry": ["operator sources"],
}
# The cause and op of each case in explain_failures.py, which breaks that op on purpose.
MISMATCH, NO_DEVICE, FORBIDDEN = "constraint_mismatch", "no_kernel_for_device", "attr_not_allowed"
PROVOKED = {
    "eager-det-half": (MISMATCH, "MatrixDeterminant"),
    "eager-mod-half": (MISMATCH, "Mod"),
    "eager-sqrt-int": (FORBIDDEN, "Sqrt"),
    "eager-sum-bool": (FORBIDDEN, "Sum"),
    "eager-nccl": (NO_DEVICE, "NcclAllReduce"),
    "eager-bad-min": (FORBIDDEN, "AvgPool"),
    "eager-bad-int": (FORBIDDEN, "SpaceToDepth"),
    "eager-nchw-depth": (MISMATCH, "SpaceToDepth"),
    "eager-deprecated": ("deprecated_op", "BatchCholesky"),
    "function-det-half": (MISMATCH, "MatrixDeterminant"),
    "function-sqrt-int": (FORBIDDEN, None),
    "function-bad-padding": (FORBIDDEN, "AvgPool"),
    "function-bad-min": (FORBIDDEN, "SpaceToDepth"),
    "session-mod-bfloat16": (MISMATCH, "Mod"),
    "session-cudnn": (NO_DEVICE, "CudnnRNNParamsSize"),
    "session-colocated": ("other", "RandomUniform"),
    "import-unknown": ("unknown_op", "MyFancyOp"),
    "import-addons": ("unknown_op", "Addons>Resampler"),
    "import-forest": ("unknown_op", "SimpleMLCreateModelResource"),
    "import-horovod": ("unknown_op", "HorovodAllreduce"),
    "import-extra-attr": ("unknown_attr", "Relu"),
    "import-missing-attr": ("missing_attr", "Relu"),
    "import-missing-attrs": ("missing_attr", "AvgPool"),
    "import-bad-dtype": (FORBIDDEN, "Sqrt"),
    "import-wrong-kind": (FORBIDDEN, "LeakyRelu"),
    "import-deprecated": ("deprecated_op", "BatchMatrixDeterminant"),
    "import-label": (MISMATCH, "Relu"),
    "import-topk": (MISMATCH, "TopK"),
    "import-inputs": ("other", "Relu"),
    "saved-unknown": ("unknown_op", "Zrf"),
    "meta-unknown": ("unknown_op", "MyFancyOp"),
    "log-gpu-dtype": (MISMATCH, "MatMul"),
    "log-gpu-none": (NO_DEVICE, "AsString"),
    "log-cpu-dtype": (MISMATCH, "Cholesky"),
    "log-no-attr": ("missing_attr", "Cholesky"),
    "log-unknown": ("unknown_op", "Nope"),
    "xla-one": (NO_DEVICE, "AsString"),
    "xla-several": (NO_DEVICE, "UnravelIndex", "HistogramFixedWidth", "MatrixDeterminant"),
    "xla-dtype": (MISMATCH, "Svd"),
    "xla-pyfunc": (NO_DEVICE, "EagerPyFunc"),
    "xla-constant": ("other", "Sum"),
    "lite-needs-flex": ("unknown_op", "Erf", "MatrixInverse"),
    "lite-needs-custom": ("unknown_op", "Cross"),
    "lite-needs-both": ("unknown_op", "Erf", "Cross"),
    "lite-custom-unresolved": ("unknown_op", "Cross"),
    "lite-flex-unlinked": ("unknown_op", "Erf"),
    "alike-cast": ("other", "Cast"),
    "alike-maxpool": ("other", "MaxPool"),
    "alike-avgpool": ("other", "AvgPool"),
    "alike-conv": ("other", "Conv2D"),
    "alike-mixed-eager": ("other", "Mul"),
    "alike-mixed-graph": ("other", "Mul"),
    "alike-gradient": ("other", "Dilation2DBackpropInput"),
    "mx-unknown": ("unknown_op", "Convolutoin"),
    "mx-enum": (FORBIDDEN, "Activation"),
    "mx-nd-enum": (FORBIDDEN, "Activation"),
    "mx-fmt": (FORBIDDEN, None),
    "mx-missing": ("missing_attr", "Activation"),
    "mx-nd-missing": ("missing_attr", "Convolution"),
    "mx-extra": ("unknown_attr", "Activation"),
    "mx-nd-extra": ("unknown_attr", None),
    "mx-custom": ("unknown_op", "Custom"),
    "mx-gpu": (NO_DEVICE, "_ones"),
    "mx-bind": (NO_DEVICE, None),
    "mx-cpu": (NO_DEVICE, "fft"),
}
# Where the CPU wheel of 1.15 fails in another way, or says less.
IN_1_15 = {
    "eager-sum-bool": (MISMATCH, "Sum"),
    "eager-nccl": ("no_kernels", "NcclAllReduce"),
    "eager-nchw-depth": ("other", "SpaceToDepth"),
    "function-sqrt-int": (FORBIDDEN, "Sqrt"),
    "session-cudnn": ("no_kernels", "CudnnRNNParamsSize"),
    "session-pin-absent": (NO_DEVICE, None),
    "session-pin-string": (NO_DEVICE, None),
    "session-pin-xla": (NO_DEVICE, "Unique"),
}


def check_provoked(build, name, text):
    cause, *ops = (PROVOKED | IN_1_15 if "1.15" in build else PROVOKED).get(name, ("other", None))
    findings = explain(text).findings
    assert [finding.cause for finding in findings] == [cause] * (len(ops) if name.startswith("lite") else 1), name
    assert all(finding.op in ops and finding.fixes for finding in findings), name
    assert findings[0].message.startswith("cannot tell") == (name == "alike-shape"), name
    # Said to come from the build that printed it, a message must not be taken for another's.
    notes = " ".join(note for finding in explain(text, build).findings for note in finding.notes)
    assert "another build" not in notes.replace("another build without CUDA", "") and "is trimmed" not in notes, name


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["file"])
def test_real_message_gets_its_recorded_answer(expected):
    (found,) = explain(ERRORS[expected["file"]]).to_json()["findings"]
    assert found["op"] == (None if expected["file"] in UNNAMED else expected["op"])
    assert [found[key] for key in ("cause", "device", "attrs")] == [
        expected[key] for key in ("cause", "device", "attrs")
    ]
    assert found["severity"] == ("warning" if expected["file"] == "attr-ignored-log.txt" else "error")
    for words in REMEDIES[expected["file"].removesuffix(".txt")]:
        assert words in " ".join(found["fixes"])


@pytest.mark.parametrize(
    ("name", "words"),
    [("addons-abi-mismatch", "another release"), ("cast-string", "string"), ("gpu-absent-cuda-wheel", "not there")],
)
def test_lookalike_is_named_for_what_it_is(name, words):
    (finding,) = explain(ERRORS[f"lookalike-{name}.txt"]).findings
    assert finding.cause == "other" and finding.fixes
    assert finding.message.startswith("not a missing kernel") and words in finding.message


@pytest.mark.parametrize("build", RECORDED)
def test_recorded_failures(build):
    for name, text in RECORDED[build].items():
        check_provoked(build, name, text)


@pytest.mark.parametrize("name", WRITTEN)
def test_wordings_of_other_builds(name):
    text, expected = WRITTEN[name]
    findings = explain(text).findings
    assert [(finding.cause, finding.op, finding.device) for finding in findings] == expected
    assert all(finding.fixes and not finding.message.startswith("cannot tell") for finding in findings)
    warns = name in ("android-start-up", "soft-group", "deprecation-log")
    assert {finding.severity for finding in findings} == {"warning" if warns else "error"}


def test_every_fix_that_names_a_change_works_there():
    checked = 0
    for name, text in MESSAGES.items():
        result = explain(text)
        for finding in result.findings:
            for fix in filter(lambda fix: fix.change, finding.fixes):
                target = registry.load(fix.change["target"]) if "target" in fix.change else result.target
                op = fix.change.get("op", finding.op)
                if name != "custom-op":
                    device = fix.change.get("device", finding.device or "CPU")
                    assert target.diagnose(op, device, fix.change.get("attrs", finding.attrs)).ok, (name, fix)
                    checked += 1
    assert checked > 100


@pytest.mark.tensorflow
def test_failures_of_the_installed_tensorflow():
    import explain_failures

    # The other tests silence the log that these cases read; they have their own test.
    texts = {name: explain_failures.provoke(name) for name in explain_failures.CASES if not name.startswith("log")}
    assert sum(map(bool, texts.values())) > 50
    for name, text in texts.items():
        if text:
            check_provoked(registry.default_target(), name, text)
