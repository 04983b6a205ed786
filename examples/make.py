"""Makes the example models that the manual and the tests use. Needs TensorFlow: `python examples/make.py`."""

import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf

HERE = Path(__file__).parent


def classifier() -> None:
    """A frozen two-layer network: feed `features`, fetch `probabilities`."""
    random = np.random.default_rng(0)

    def dense(inputs: tf.Tensor, units: int, name: str) -> tf.Tensor:
        with tf.name_scope(name):
            weights = tf.constant(random.normal(size=(inputs.shape[1], units)).round(2), tf.float32, name="weights")
            bias = tf.constant(random.normal(size=units).round(2), tf.float32, name="bias")
            return tf.nn.bias_add(tf.matmul(inputs, weights), bias)

    with tf.Graph().as_default() as graph:
        features = tf.compat.v1.placeholder(tf.float32, [None, 4], name="features")
        hidden = tf.nn.relu(dense(features, 8, "hidden"), name="hidden/Relu")
        tf.nn.softmax(dense(hidden, 3, "logits"), name="probabilities")
    (HERE / "classifier.pb").write_bytes(graph.as_graph_def().SerializeToString(deterministic=True))


def gaussian_process() -> None:
    """A SavedModel that exports without complaint and fails when called: the CPU has no float16 Cholesky."""

    class GaussianProcess(tf.Module):
        def __init__(self) -> None:
            self.noise = tf.Variable(0.1, dtype=tf.float16, name="noise")

        @tf.function(input_signature=[tf.TensorSpec([3, 3], tf.float16)])
        def factor(self, covariance: tf.Tensor) -> tf.Tensor:
            return tf.linalg.cholesky(covariance + self.noise * tf.eye(3, dtype=tf.float16), name="factor")

    model, folder = GaussianProcess(), HERE / "gaussian_process"
    shutil.rmtree(folder, ignore_errors=True)
    tf.saved_model.save(model, str(folder), signatures=model.factor)
    (folder / "assets").rmdir()
    (folder / "fingerprint.pb").unlink()


def erf() -> None:
    """A TFLite model with a builtin op and a Flex op."""
    module = tf.Module()
    module.f = tf.function(lambda x: tf.math.erf(tf.tanh(x)), input_signature=[tf.TensorSpec([4], tf.float32)])
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS, tf.lite.OpsSet.SELECT_TF_OPS]
        (HERE / "erf.tflite").write_bytes(converter.convert())


def mlp_symbol() -> None:
    """An MXNet symbol, which is plain JSON."""
    nodes = [{"op": "null", "name": name, "inputs": []} for name in ("data", "dense_weight", "dense_bias")]
    nodes += [
        {
            "op": "FullyConnected",
            "name": "dense",
            "attrs": {"num_hidden": "8"},
            "inputs": [[n, 0, 0] for n in range(3)],
        },
        {"op": "Activation", "name": "relu", "attrs": {"act_type": "relu"}, "inputs": [[3, 0, 0]]},
    ]
    symbol = {"nodes": nodes, "arg_nodes": [0, 1, 2], "heads": [[4, 0, 0]], "attrs": {"mxnet_version": ["int", 10901]}}
    (HERE / "mlp-symbol.json").write_text(json.dumps(symbol) + "\n")


if __name__ == "__main__":
    for make in (classifier, gaussian_process, erf, mlp_symbol):
        make()
