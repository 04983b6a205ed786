"""Makes real TensorFlow fail in many ways.

To record a release's messages, run `python explain_failures.py recorded/tensorflow-X.Y.json` with its Python (3.7 or
later), from an activated environment.
"""

import json
import os
import socket
import sys
import tempfile

import numpy as np
import tensorflow as tf
from google.protobuf import text_format

v1, raw = tf.compat.v1, tf.raw_ops


def ones(dtype, *shape):
    return tf.cast(tf.ones(shape or (2, 2)), dtype)


def session(build, soft=False):
    with tf.Graph().as_default():
        fetch = build()
        v1.Session(config=v1.ConfigProto(allow_soft_placement=soft)).run(fetch)


def pinned(device, build):
    def inside():
        with tf.device(device):
            return build()

    return inside


def imported(op, attrs="", inputs=1, dtype="DT_FLOAT", producer=27, extra=""):
    edges, declared = 'input: "x" ' * inputs, attr("dtype", f"type: {dtype}")
    text = f'node {{name: "x" op: "Placeholder" {declared}}} node {{name: "net/y" op: "{op}" {edges} {attrs}}}'
    graph = text_format.Parse(f"{text} versions {{producer: {producer} {extra}}}", v1.GraphDef())
    with tf.Graph().as_default():
        tf.import_graph_def(graph, name="")
        v1.Session().run("net/y", {"x:0": np.ones((2, 2))})


def attr(name, value):
    return f'attr {{key: "{name}" value {{{value}}}}}'


def compiled(function, *args):
    if tf.__version__.startswith("1."):
        return session(lambda: tf.xla.experimental.compile(function, [tf.constant(a.numpy()) for a in args]))
    return tf.function(function, jit_compile=True)(*args)


def lite(function, flex=False, custom=False):
    concrete = tf.function(function).get_concrete_function(tf.TensorSpec([3, 3]))
    converter = tf.compat.v2.lite.TFLiteConverter.from_concrete_functions([concrete])
    converter.allow_custom_ops = custom
    if flex:
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS, tf.lite.OpsSet.SELECT_TF_OPS]
    interpreter = tf.lite.Interpreter(model_content=converter.convert())
    interpreter.allocate_tensors()
    interpreter.invoke()


def saved_with(op):
    module = tf.Module()
    module.f = tf.function(lambda x: tf.math.erf(x), input_signature=[tf.TensorSpec([2])])
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder)
        with open(os.path.join(folder, "saved_model.pb"), "r+b") as file:
            data = file.read().replace(b"Erf", op)
            file.seek(0)
            file.write(data)
        tf.compat.v2.saved_model.load(folder)


def meta_with(op):
    meta = v1.MetaGraphDef()
    meta.graph_def.node.add(name="n", op=op)
    with tf.Graph().as_default():
        v1.train.import_meta_graph(meta)


def logged(op, device, **types):
    node = v1.NodeDef(name="net/y", op=op, device=f"/device:{device}:0")
    for name, dtype in types.items():
        node.attr[name].type = dtype.as_datatype_enum
    try:
        from tensorflow.python.util._pywrap_kernel_registry import TryFindKernelClass
    except ImportError:
        from tensorflow.python.pywrap_tensorflow import TryFindKernelClass
    with tempfile.TemporaryFile() as log:
        kept = os.dup(2)
        os.dup2(log.fileno(), 2)
        TryFindKernelClass(node.SerializeToString())
        os.dup2(kept, 2)
        log.seek(0)
        text = log.read().decode()
        if text:
            raise RuntimeError(text)


def colocated():
    with tf.device("/gpu:0"):
        table = v1.get_variable("emb", [4, 2], use_resource=True)
    return [table.initializer, tf.gather(table, [0])]


def strict_eager():
    tf.config.set_soft_device_placement(False)
    try:
        with tf.device("/gpu:0"):
            tf.matmul(ones(tf.float32), ones(tf.float32))
    finally:
        tf.config.set_soft_device_placement(True)


T = attr("T", "type: DT_FLOAT")
POOL = {"ksize": [1, 1, 1, 1], "strides": [1, 1, 1, 1], "padding": "SAME"}
CASES = {
    "eager-det-half": lambda: tf.linalg.det(ones(tf.float16)),
    "eager-mod-half": lambda: raw.Mod(x=ones(tf.float16), y=ones(tf.float16)),
    "eager-sqrt-int": lambda: tf.sqrt(ones(tf.int32)),
    "eager-sum-bool": lambda: tf.reduce_sum(ones(tf.bool)),
    "eager-nccl": lambda: raw.NcclAllReduce(input=ones(tf.float32), reduction="sum", num_devices=1, shared_name="a b"),
    "eager-bad-min": lambda: raw.AvgPool(value=ones(tf.float32, 1, 2, 2, 1), **dict(POOL, ksize=[1, 1])),
    "eager-bad-int": lambda: raw.SpaceToDepth(input=ones(tf.float32, 1, 2, 2, 1), block_size=1),
    "eager-nchw-depth": lambda: raw.SpaceToDepth(input=ones(tf.float32, 1, 1, 2, 2), block_size=2, data_format="NCHW"),
    "eager-deprecated": lambda: raw.BatchCholesky(input=ones(tf.float32)),
    "eager-pin": strict_eager,
    "function-det-half": lambda: tf.function(lambda x: tf.linalg.det(x))(ones(tf.float16)),
    "function-sqrt-int": lambda: tf.function(lambda x: tf.sqrt(x))(ones(tf.int32)),
    "function-bad-padding": lambda: tf.function(lambda x: raw.AvgPool(value=x, **dict(POOL, padding="same")))(
        ones(tf.float32, 1, 2, 2, 1)
    ),
    "function-bad-min": lambda: tf.function(lambda x: raw.SpaceToDepth(input=x, block_size=1))(
        ones(tf.float32, 1, 2, 2, 1)
    ),
    "session-mod-bfloat16": lambda: session(lambda: raw.Mod(x=ones(tf.bfloat16), y=ones(tf.bfloat16))),
    "session-cudnn": lambda: session(
        lambda: raw.CudnnRNNParamsSize(num_layers=1, num_units=1, input_size=1, T=tf.float32, S=tf.int32)
    ),
    "session-pin-absent": lambda: session(pinned("/gpu:0", lambda: ones(tf.float32) @ ones(tf.float32))),
    "session-pin-second-cpu": lambda: session(pinned("/cpu:3", lambda: ones(tf.float32))),
    "session-pin-job": lambda: session(pinned("/job:worker/task:1", lambda: ones(tf.float32))),
    "session-pin-string": lambda: session(pinned("/gpu:0", lambda: tf.as_string(v1.placeholder_with_default(1, [])))),
    "session-pin-xla": lambda: session(pinned("/device:XLA_CPU:0", lambda: tf.unique([1, 2])[0])),
    "session-colocated": lambda: session(colocated),
    "import-unknown": lambda: imported("MyFancyOp"),
    "import-addons": lambda: imported("Addons>Resampler"),
    "import-forest": lambda: imported("SimpleMLCreateModelResource"),
    "import-horovod": lambda: imported("HorovodAllreduce"),
    "import-extra-attr": lambda: imported("Relu", T + attr("slope", "f: 1")),
    "import-missing-attr": lambda: imported("Relu"),
    "import-missing-attrs": lambda: imported("AvgPool", T),
    "import-bad-dtype": lambda: imported("Sqrt", attr("T", "type: DT_INT32"), dtype="DT_INT32"),
    "import-wrong-kind": lambda: imported("LeakyRelu", T + attr("alpha", "i: 1")),
    "import-deprecated": lambda: imported("BatchMatrixDeterminant", T),
    "import-min-consumer": lambda: imported("Relu", T, extra="min_consumer: 99999"),
    "import-label": lambda: imported("Relu", T + attr("_kernel", 's: "fast"')),
    "import-topk": lambda: imported("TopK", T + attr("k", "i: 1"), producer=1),
    "import-inputs": lambda: imported("Relu", T, inputs=2),
    "import-pyfunc": lambda: imported(
        "PyFunc",
        attr("token", 's: "pyfunc_7"') + attr("Tin", "list {type: DT_FLOAT}") + attr("Tout", "list {type: DT_FLOAT}"),
    ),
    "saved-unknown": lambda: saved_with(b"Zrf"),
    "meta-unknown": lambda: meta_with("MyFancyOp"),
    "log-gpu-dtype": lambda: logged("MatMul", "GPU", T=tf.int64),
    "log-gpu-none": lambda: logged("AsString", "GPU", T=tf.float32),
    "log-cpu-dtype": lambda: logged("Cholesky", "CPU", T=tf.float16),
    "log-no-attr": lambda: logged("Cholesky", "CPU"),
    "log-unknown": lambda: logged("Nope", "CPU"),
    "xla-one": lambda: compiled(lambda x: tf.strings.length(tf.as_string(x)), ones(tf.float32)),
    "xla-several": lambda: compiled(
        lambda x: [
            tf.unravel_index(tf.cast(x[0], tf.int32), [2, 2]),
            tf.linalg.det(x),
            tf.histogram_fixed_width(x, [0.0, 1.0]),
        ],
        ones(tf.float32),
    ),
    "xla-dtype": lambda: compiled(lambda x: tf.linalg.svd(x), ones(tf.complex64)),
    "xla-pyfunc": lambda: compiled(lambda x: tf.py_function(abs, [x], tf.float32), ones(tf.float32)),
    "xla-constant": lambda: compiled(
        lambda x: tf.reduce_sum(x, tf.random.uniform([], 0, 1, tf.int32)), ones(tf.float32)
    ),
    "lite-needs-flex": lambda: lite(lambda x: tf.linalg.inv(tf.math.erf(x))),
    "lite-needs-custom": lambda: lite(lambda x: tf.linalg.cross(x, x), flex=True),
    "lite-needs-both": lambda: lite(lambda x: tf.linalg.cross(x, tf.math.erf(x))),
    "lite-custom-unresolved": lambda: lite(lambda x: tf.linalg.cross(x, x), custom=True),
    "lite-flex-unlinked": lambda: lite(lambda x: tf.math.erf(x), flex=True),
    "alike-cast": lambda: tf.cast(tf.constant("a"), tf.float32),
    "alike-maxpool": lambda: raw.MaxPool(input=ones(tf.float64, 1, 1, 2, 2), data_format="NCHW", **POOL),
    "alike-avgpool": lambda: raw.AvgPool(value=ones(tf.float64, 1, 1, 2, 2), data_format="NCHW", **POOL),
    "alike-conv": lambda: tf.nn.conv2d(ones(tf.float64, 1, 1, 2, 2), ones(tf.float64, 1, 1, 1, 1), 1, "SAME", "NCHW"),
    "alike-strides": lambda: session(
        lambda: raw.Conv2DBackpropInput(
            input_sizes=[1, 4, 4, 1],
            filter=ones(tf.float64, 1, 1, 1, 1),
            out_backprop=ones(tf.float64, 1, 4, 4, 1),
            strides=[2, 1, 1, 1],
            padding="SAME",
        )
    ),
    "alike-mixed-eager": lambda: raw.Mul(x=ones(tf.float32), y=ones(tf.int32)),
    "alike-mixed-graph": lambda: session(lambda: raw.Mul(x=ones(tf.float32), y=ones(tf.int32))),
    "alike-gradient": lambda: session(
        lambda: tf.gradients(
            *(
                lambda x: (
                    raw.Dilation2DBackpropInput(
                        input=x, filter=x[0], out_backprop=x, strides=[1] * 4, rates=[1] * 4, padding="SAME"
                    ),
                    x,
                )
            )(ones(tf.float32, 1, 1, 1, 1))
        )
    ),
    "alike-library": lambda: tf.load_op_library("/opt/ops/zero_out.so"),
    "alike-shape": lambda: tf.matmul(ones(tf.float32, 2, 3), ones(tf.float32, 2, 3)),
}


def provoke(name):
    """The error as the last line of a traceback shows it; None if this release has no quarrel with the case."""
    try:
        CASES[name]()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None


def portable(text):
    """Without this machine's paths and name."""
    text = text.replace(os.path.dirname(os.path.dirname(np.__file__)), "/usr/lib/python3/site-packages")
    text = text.replace(sys.base_prefix, "/usr").replace(sys.prefix, "/usr")
    text = text.replace(os.path.dirname(os.path.abspath(__file__)), "/home/user/app")
    return text.replace(f"running on {socket.gethostname()}.", "running on host.")


if __name__ == "__main__":
    v1.enable_eager_execution()
    messages = {name: provoke(name) for name in CASES}
    with open(sys.argv[1], "w") as output:
        json.dump({name: portable(text) for name, text in messages.items() if text}, output, indent=0)
