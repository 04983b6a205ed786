"""What no snapshot shows: what some families of ops are for, and the next step when nothing else is known."""

import re
from collections.abc import Iterator

from ..findings import Fix
from ..validation import Fault
from ..verdict import Verdict

_MISSING_KERNEL = (
    (r"CudnnRNN", "use keras.layers.LSTM or GRU in place of the CuDNN layers: they use cuDNN only when a GPU is there"),
    (
        r"_?Nccl",
        "NCCL needs NVIDIA GPUs on Linux; elsewhere pass cross_device_ops=tf.distribute.ReductionToOneDevice()",
    ),
    (
        r".*TPU|CrossReplicaSum|AllToAll|CollectivePermute$|Infeed|Outfeed",
        "this op belongs to a TPU program: off a TPU, build or export the model without TPUStrategy and tf.tpu calls",
    ),
    (r"AccumulateNV2|ParallelConcat", "call it inside a tf.function or a graph, where TensorFlow rewrites it"),
    (r"(Variable|VariableV2|Assign|AssignAdd|AssignSub)$", "use resource variables (use_resource=True), not ref ones"),
    (r"BoostedTrees", "TensorFlow dropped its boosted trees; TensorFlow Decision Forests took their place"),
)
_MISSING_OP = (
    (r"Horovod", "this is a Horovod op: import horovod.tensorflow before loading, or export without its optimizer"),
    (r"TRT|(Create|Initialize|Serialize)TRT", "this is a TensorRT op: load the model in a build made with TensorRT"),
    (r"TFRA>", "this op is from tensorflow-recommenders-addons: install and import it before loading"),
    (r"Scann>", "this op is from scann: install it with its TensorFlow ops and import it before loading"),
    (r"Tfq", "this op is from tensorflow-quantum: install and import it before loading"),
    (r"edgetpu-custom-op", "this op needs the Edge TPU delegate (libedgetpu)"),
)
_ADDON_HOSTS = {
    "tensorflow-text": "TensorFlow Serving links these ops; ",
    "tensorflow-decision-forests": "TensorFlow Serving links its inference ops; ",
    "tensorflow-addons": "TensorFlow Serving does not link these ops; ",
}


def by_name(verdict: Verdict, fault: Fault) -> Iterator[Fix]:
    if verdict.target.build.framework == "tensorflow":
        table = _MISSING_OP if fault.cause == "unknown_op" else _MISSING_KERNEL
        yield from (Fix(text) for pattern, text in table if re.match(pattern, verdict.op))


def outside_python(addon: str) -> str:
    return f"{_ADDON_HOSTS.get(addon, '')}from C or Java, load the op's .so file from {addon} with TF_LoadLibrary"


def last_resort(verdict: Verdict, fault: Fault) -> Fix:
    op, framework = verdict.definition, verdict.target.build.framework
    match fault.cause:
        case "unknown_op" | "no_kernels" | "constraint_mismatch" if framework == "numpy":
            return Fix("`kexplore ops -t numpy` lists the NumPy kernels, and `@kernels.kernel` adds one")
        case "unknown_op" if framework == "mxnet":
            return Fix("if the op comes from a fork or a custom build of MXNet, load the model with that build")
        case "unknown_op":
            return Fix(
                "no bundled release or add-on runs it; if it is a custom op, load its library with "
                "tf.load_op_library before the model (`kexplore capture --op-library FILE` records such a build)"
            )
        case "unknown_attr" if op:
            return Fix(f"remove it; the op's attrs are {', '.join(op.attrs)}" if op.attrs else "remove it")
        case "attr_not_allowed":
            return Fix(f"give `{fault.attr}` a value that the op allows; `kexplore show {verdict.op}` lists them")
        case "ambiguous_kernel":
            return Fix("load only one of the libraries that register these kernels, or give one a higher priority")
        case "deprecated_op":
            return Fix("export the model again from code that does not use this op")
    return Fix("replace the op with others that compute the same, or register a kernel for it in a custom op library")
