"""Keras models with random weights, frozen."""

import numpy as np
from graph_cases import GraphCase


def _frozen(title, model, x):
    """With If and While kept, and with them turned into frames."""
    import tensorflow as tf
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

    call = tf.function(lambda x: model(x, training=False), autograph=False)
    concrete, cases = call.get_concrete_function(tf.TensorSpec([None, *x.shape[1:]], x.dtype)), []
    for lower in (False, True) if len(concrete.graph.as_graph_def().library.function) else (False,):
        frozen = convert_variables_to_constants_v2(concrete, lower_control_flow=lower)
        graph = frozen.graph.as_graph_def().SerializeToString()
        cases.append(GraphCase(title, graph, [(frozen.inputs[0].name, x)], [output.name for output in frozen.outputs]))
    return cases


def mobilenet(side=224):
    import keras

    keras.utils.set_random_seed(0)
    rng = np.random.default_rng(0)
    model = keras.applications.MobileNetV2((side, side, 3), weights=None, classifier_activation=None)
    # With the initial weights the signal dies away, and any executor would give zeros.
    for weight in model.weights:
        if len(weight.shape) > 1:
            inputs = 9 if "depthwise" in weight.path else np.prod(weight.shape[:-1])
            weight.assign(rng.normal(0, inputs**-0.5, weight.shape))
        else:
            weight.assign(np.asarray(weight) + rng.uniform(-0.2, 0.2, weight.shape))
    return _frozen("MobileNetV2", model, rng.uniform(-1, 1, (1, side, side, 3)).astype(np.float32))


def lstm(steps=50):
    import keras

    keras.utils.set_random_seed(0)
    layers = [
        keras.Input([steps], dtype="int32"),
        keras.layers.Embedding(100, 32, mask_zero=True),
        keras.layers.Bidirectional(keras.layers.LSTM(32, return_sequences=True)),
        keras.layers.LSTM(64),
        keras.layers.Dense(10),
    ]
    words = np.random.default_rng(0).integers(1, 100, (4, steps), np.int32)
    words[0, steps // 2 :] = 0
    return _frozen("LSTM", keras.Sequential(layers), words)
