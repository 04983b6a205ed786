"""A small two-stage object detector in TensorFlow 1's style, made of the ops of a phone's build."""

import numpy as np
from graph_cases import GraphCase

OUTPUTS = ("boxes", "scores", "classes", "counts", "histograms", "shared", "masks")
CLASSES, KEPT = 3, 4


def _build(tf, rng):
    raw = tf.raw_ops

    def weights(*shape):
        return tf.constant((rng.normal(size=shape) / np.sqrt(np.prod(shape[:-1]))).astype(np.float32))

    def add(a, b):
        return raw.Add(x=a, y=b)  # `+` makes an AddV2

    def convolve(x, size, channels):
        return tf.nn.bias_add(tf.nn.conv2d(x, weights(size, size, x.shape[-1], channels), 1, "SAME"), weights(channels))

    def each(function, tensors, dtypes):
        """`tf.map_fn`, with a loop that counts by Add."""
        count = tf.shape(tensors[0])[0]
        sources = [tf.TensorArray(t.dtype, count).unstack(t) for t in tensors]

        def body(i, arrays):
            results = function(*(source.read(i) for source in sources))
            return add(i, 1), [array.write(i, result) for array, result in zip(arrays, results)]

        arrays = [tf.TensorArray(dtype, count, infer_shape=False) for dtype in dtypes]
        _, arrays = tf.while_loop(lambda i, _: i < count, body, (0, arrays))
        return [
            array.gather(tf.range(raw.TensorArraySizeV3(handle=array.handle, flow_in=array.flow))) for array in arrays
        ]

    def backbone(images):
        x = convolve(tf.pad(images, [[0, 0], [1, 1], [1, 1], [0, 0]]), 3, 6)
        x = (x - weights(6)) * tf.math.rsqrt(tf.exp(weights(6)))
        fine = tf.nn.max_pool2d(tf.nn.relu(x), 3, 3, "VALID")
        coarse = convolve(tf.nn.max_pool2d(fine, 2, 2, "SAME"), 1, 6)
        return add(fine, raw.ResizeNearestNeighbor(images=coarse, size=[6, 6]))

    def decode(deltas):
        centres = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 6)] * 2), -1).reshape(36, 2).astype(np.float32)
        shift, growth = tf.split(deltas, 2, 1)
        centre, half = add(centres, shift / 10.0), tf.sqrt(tf.exp(growth / 4.0)) / 5.0
        return tf.maximum(tf.minimum(tf.concat([centre - half, add(centre, half)], 1), 1.0), 0.0)

    def padded(tensor, value):
        gaps = [[0, KEPT - tf.shape(tensor)[0]], *[[0, 0]] * (tensor.shape.rank - 1)]
        return raw.PadV2(input=tensor, paddings=gaps, constant_values=value)

    def one_image(features, deltas, logits):
        boxes = tf.stop_gradient(decode(tf.reshape(deltas, [36, 4])))

        def one_class(scores):
            passing = tf.where(scores > threshold)

            def suppress():
                found, sure = tf.gather_nd(boxes, passing), tf.gather_nd(scores, passing)
                kept = raw.NonMaxSuppressionV2(boxes=found, scores=sure, max_output_size=KEPT, iou_threshold=0.3)
                return padded(tf.gather(found, kept), 0.0), padded(tf.gather(sure, kept), -1.0)

            nothing = np.zeros((KEPT, 4), np.float32), np.full(KEPT, -1, np.float32)
            return tf.cond(tf.equal(tf.shape(passing)[0], 0), lambda: tuple(map(tf.constant, nothing)), suppress)

        by_class = tf.stack([tf.sigmoid(tf.reshape(logits, [36, CLASSES])[:, n]) for n in range(CLASSES)])
        found, scores = each(one_class, [by_class], [tf.float32] * 2)
        scores, best = tf.nn.top_k(tf.reshape(scores, [-1]), KEPT)
        found = tf.gather(tf.reshape(found, [-1, 4]), best)
        crops = tf.image.crop_and_resize(tf.expand_dims(features, 0), found, np.zeros(KEPT, np.int32), [2, 2])
        chances = tf.nn.softmax(tf.matmul(tf.reshape(crops, [KEPT, 24]), weights(24, 5)))
        classes = tf.argmax(chances, 1)
        count = tf.reduce_sum(tf.cast(scores > 0.0, tf.int32))

        def masks():
            grown = raw.Conv2DBackpropInput(
                input_sizes=[KEPT, 4, 4, 1],
                filter=weights(2, 2, 1, 6),
                out_backprop=crops,
                strides=[1, 2, 2, 1],
                padding="SAME",
            )
            soft = tf.squeeze(tf.sigmoid(grown), [3])
            return tf.cond(count > 2, lambda: tf.round(soft), lambda: soft)

        seen = tf.unique(classes)[0]
        histogram = raw.SparseToDense(
            sparse_indices=seen, output_shape=np.array([5]), sparse_values=1, default_value=0, validate_indices=False
        )
        indices, values, shape = raw.DenseToDenseSetOperation(
            set1=tf.expand_dims(seen, 0), set2=np.array([[0, 1, 4]]), set_operation="intersection"
        )
        shared = tf.reduce_sum(
            raw.SparseToDense(
                sparse_indices=indices, output_shape=shape, sparse_values=values, default_value=np.int64(0)
            )
        )
        sure = add(scores, tf.math.log(tf.reduce_max(chances, 1)))
        return (
            found,
            sure,
            classes,
            count,
            histogram,
            shared,
            tf.cond(count > 0, masks, lambda: tf.constant(np.zeros((KEPT, 4, 4), np.float32))),
        )

    threshold = tf.compat.v1.placeholder(tf.float32, [], "threshold")
    features = backbone(tf.cast(tf.compat.v1.placeholder(tf.uint8, [None, 16, 16, 3], "images"), tf.float32) / 255.0)
    heads = [features, convolve(features, 3, 4), convolve(features, 1, CLASSES)]
    results = each(one_image, heads, [tf.float32, tf.float32, tf.int64, tf.int32, tf.int32, tf.int64, tf.float32])
    with tf.control_dependencies([tf.group(results)]):
        return [tf.identity(result, name).name for name, result in zip(OUTPUTS, results)]


def detector_cases(seeds):
    """For each seed's weights, thresholds that many boxes pass, that few do, and that none does."""
    import tensorflow as tf

    tf.compat.v1.disable_control_flow_v2()
    cases = []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        with tf.Graph().as_default() as graph:
            fetches = _build(tf, rng)
        images = rng.integers(0, 256, (2, 16, 16, 3), np.uint8)
        for threshold in (0.3, 0.8, 1.0):
            feeds = [("images:0", images), ("threshold:0", np.array(threshold, np.float32))]
            cases.append(
                GraphCase(f"seed {seed}, {threshold}", graph.as_graph_def().SerializeToString(), feeds, fetches)
            )
    tf.compat.v1.enable_control_flow_v2()
    return cases
