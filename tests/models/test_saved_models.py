"""SavedModels that TensorFlow wrote, broken on purpose, against what its loaders do with them."""

import shutil

import pytest

from kexplore.registry import models

pytestmark = pytest.mark.tensorflow


@pytest.fixture(scope="module")
def sound(tf, tmp_path_factory):
    class Model(tf.Module):
        def __init__(self):
            self.weight = tf.Variable(2.0)

        @tf.function(input_signature=[tf.TensorSpec([], tf.float32)])
        def first(self, x):
            return x * self.weight

        @tf.function(input_signature=[tf.TensorSpec([], tf.float32)])
        def second(self, x):
            return x + self.weight

    model, folder = Model(), tmp_path_factory.mktemp("sound")
    tf.saved_model.save(model, str(folder), signatures={"first": model.first, "second": model.second})
    return folder


def break_model(tf, folder, place, fault):
    from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

    saved = SavedModel.FromString((folder / "saved_model.pb").read_bytes())
    graph = saved.meta_graphs[0].graph_def
    if place == "top":
        nodes, source = graph.node, "half"
    else:
        if place == "uncalled":
            graph.library.function.add().signature.name = "__inference_uncalled_1"
        (function,) = [f for f in graph.library.function if f.signature.name.startswith(f"__inference_{place}_")]
        nodes, source = function.node_def, "half:output:0"
    half = nodes.add(name="half", op="Const")
    half.attr["dtype"].type = tf.float16.as_datatype_enum
    half.attr["value"].tensor.CopyFrom(tf.make_tensor_proto([[1.0]], tf.float16))
    bad = nodes.add(
        name="bad", op="Cholesky" if "kernel" in fault else "Nope" if "op" in fault else "Neg", input=[source]
    )
    bad.attr["T"].type = tf.float16.as_datatype_enum
    if fault == "no kernel for a side effect" and place != "top":
        function.control_ret["bad"] = "bad"
        function.signature.control_output.append("bad")
    if fault == "missing attr":
        del bad.attr["T"]
    if fault == "unknown attr":
        bad.attr["extra"].i = 1
    (folder / "saved_model.pb").write_bytes(saved.SerializeToString())


def runs(tf, folder):
    """Whether both of TensorFlow's loaders load it and run every signature."""
    try:
        loaded = tf.saved_model.load(str(folder))
        for signature in loaded.signatures.values():
            signature(x=tf.constant(1.0))
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            meta = tf.compat.v1.saved_model.load(session, ["serve"], str(folder))
            for signature in (meta.signature_def[name] for name in loaded.signatures):
                session.run(signature.outputs["output_0"].name, {signature.inputs["x"].name: 1.0})
    except (tf.errors.OpError, ValueError, RuntimeError, FileNotFoundError):
        return False
    return True


PLACES = {
    "first": ("signature `first`",),
    "_traced_save": ("saving only",),
    "_traced_restore": ("loading",),
    "uncalled": ("nothing",),
    "top": ("nothing",),
}


@pytest.mark.parametrize(
    "fault", ["no kernel", "no kernel for a side effect", "unknown op", "missing attr", "unknown attr"]
)
@pytest.mark.parametrize("place", PLACES)
def test_verdict_is_that_of_loading_and_running(place, fault, tf, sound, tmp_path, newest):
    folder = shutil.copytree(sound, tmp_path / "model")
    break_model(tf, folder, place, fault)
    report = models.check(models.read_model(folder), newest)
    assert report.ok == runs(tf, folder)
    (finding,) = report.findings
    assert finding.nodes[0].partition("@")[0] == "bad" and finding.reached_by == PLACES[place]


@pytest.mark.parametrize("device", ["CPU", "GPU", "xla"])
def test_a_sound_model_has_nothing_to_say_but_asides(device, tf, sound, newest):
    assert runs(tf, sound)
    assert models.check(models.read_model(sound), newest, device).main == ()


def traced_functions(tf):
    def loop(x):
        return tf.while_loop(lambda i, x: i < 3, lambda i, x: (i + 1, x * 2), (0, x), maximum_iterations=3)[1]

    def mapped(x):
        numbers = tf.data.Dataset.range(3).map(lambda n: tf.strings.length(tf.strings.as_string(n)))
        return x + tf.cast(numbers.reduce(0, lambda total, n: total + n), tf.float32)

    def checked(x):
        tf.debugging.assert_non_negative(x)
        return tf.map_fn(tf.sqrt, x)

    def gradient(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = tf.function(loop)(x)
        return tape.gradient(y, x)

    return {
        "loop": loop,
        "dataset": mapped,
        "assertion": checked,
        "gradient": gradient,
        "cases": lambda x: tf.switch_case(tf.cast(x[0, 0], tf.int32), [lambda: x, lambda: -x, lambda: x * x]),
        "ragged": lambda x: tf.ragged.boolean_mask(x, x > 0).to_tensor(),
        "strings": lambda x: tf.strings.to_number(tf.strings.as_string(x)),
        "half cholesky": lambda x: tf.linalg.cholesky(tf.cast(x, tf.float16)),
        "accumulate": lambda x: tf.raw_ops.AccumulateNV2(inputs=[x, x], shape=[2, 2]),
        "bad branch": lambda x: tf.cond(
            x[0, 0] > 0, lambda: x, lambda: tf.cast(tf.linalg.cholesky(tf.cast(x, "half")), x.dtype)
        ),
    }


@pytest.mark.parametrize("jit", [False, True])
def test_traced_functions(jit, tf, tmp_path, newest):
    ours, theirs = {}, {}
    for name, body in traced_functions(tf).items():
        module, folder = tf.Module(), tmp_path / name
        module.f = tf.function(body, input_signature=[tf.TensorSpec([2, 2])], jit_compile=jit)
        tf.saved_model.save(module, str(folder), signatures={} if name == "half cholesky" else None)
        ours[name] = models.check(models.read_model(folder), newest).ok
        try:
            tf.saved_model.load(str(folder)).f(tf.eye(2))
            theirs[name] = True
        except tf.errors.OpError:
            theirs[name] = False
    assert ours == theirs and set(ours.values()) == {True, False}


def test_keras(tf, tmp_path, newest, cli):
    import keras

    layers = keras.layers
    stack = [layers.Embedding(9, 4), layers.Conv1D(2, 2), layers.BatchNormalization(), layers.LSTM(2), layers.Dense(1)]
    model = keras.Sequential([keras.Input([3], dtype="int32"), *stack])
    model.export(str(tmp_path / "exported"), verbose=False)
    assert tf.saved_model.load(str(tmp_path / "exported")).serve(tf.ones([1, 3], tf.int32)).shape == (1, 1)
    assert models.check(models.read_model(tmp_path / "exported"), newest).findings == ()
    model.save(tmp_path / "model.keras")
    result = cli("check", tmp_path / "model.keras")
    assert result.exit_code == 2 and "Keras" in result.stderr and "model.export" in result.stderr


def test_checkpoints_are_named(tf, tmp_path, cli):
    prefix = tf.train.Checkpoint(v=tf.Variable(1.0)).save(str(tmp_path / "ckpt"))
    for path in (tmp_path, prefix, f"{prefix}.index", f"{prefix}.data-00000-of-00001", tmp_path / "checkpoint"):
        result = cli("check", path)
        assert result.exit_code == 2 and "a TensorFlow checkpoint" in result.stderr


def test_flex_nodes_in_subgraphs(tf, tmp_path, newest):
    module = tf.Module()

    def body(x):
        return tf.while_loop(lambda x: x[0] < 9, lambda x: [x + tf.math.erf(x)], [x])[0]

    module.f = tf.function(body, input_signature=[tf.TensorSpec([4])])
    converter = tf.lite.TFLiteConverter.from_concrete_functions([module.f.get_concrete_function()], module)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS, tf.lite.OpsSet.SELECT_TF_OPS]
    (tmp_path / "model").write_bytes(converter.convert())
    model = models.read_model(tmp_path / "model")
    statuses = {op.name: (op.kind, op.status) for op in models.check(model, newest).ops}
    assert statuses["Erf"] == ("Flex", "ok") and statuses["WHILE"] == ("builtin", "not checked")
    assert models.header_for([model], newest, default_ops="").ops == ["Erf"]
