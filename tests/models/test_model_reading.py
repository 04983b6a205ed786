"""Telling formats apart, ordinary variations, and input that is no model."""

import csv
import json
import os
import random
import subprocess
import sys

import pytest
from google.protobuf import text_format
from graph_text import GRAPHS, HALF, Y, const, node

from kexplore import registry
from kexplore.registry import KexploreError, models
from kexplore.registry.models import graphs
from kexplore.registry.models.reader import parse_model
from kexplore.registry.proto import pb

BROKEN = GRAPHS["no kernel in a function"][0]
WRAPPERS = {
    "GraphDef": (pb.GraphDef, BROKEN),
    "MetaGraphDef": (pb.MetaGraphDef, f'meta_info_def {{ tags: "x" }} graph_def {{ {BROKEN} }}'),
    "SavedModel": (pb.SavedModel, f"saved_model_schema_version: 1 meta_graphs {{ graph_def {{ {BROKEN} }} }}"),
}
FORMS = {
    "binary": lambda message, text: text_format.Merge(text, message()).SerializeToString(),
    "text": lambda message, text: text,
    "windows": lambda message, text: "\ufeff# comment\r\n\r\n" + text.replace("\n", "\r\n"),
    "old mac": lambda message, text: "# comment\r" + text.replace("\n", "\r"),
    "newer fields": lambda message, text: text.replace(
        'op: "Cast"', 'op: "Cast" later { a: [1, 2] b { [type.googleapis.com/a.B] {} } }'
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", WRAPPERS)
def test_content_decides_the_format(kind, form, write, newest):
    model = models.read_model(write(FORMS[form](*WRAPPERS[kind]), "é [x] model.json"))
    assert (model.kind, len(model.nodes), len(model.graph_def.node)) == (kind, 5, 2)
    assert [finding.nodes for finding in models.check(model, newest).findings] == [("bad@f",)]


def test_weights_are_left_out_of_a_heavy_outline(examples, monkeypatch, newest):
    monkeypatch.setattr(graphs, "_LIGHT_BYTES", 0)
    monkeypatch.setattr(graphs, "_LIGHT_NODE_BYTES", 0)
    model = models.read_model(examples / "classifier.pb")
    assert models.check(model, newest).findings == ()
    assert models.inspect_node(model, model.find("hidden/weights"), newest).attrs[1].preview.startswith("[0.13, -0.13")


def test_long_strings_in_text_keep_their_bytes(write):
    graph = text_format.Merge(Y, pb.GraphDef())
    graph.node[0].attr["value"].tensor.tensor_content = random.Random(0).randbytes(100_000) + b"\\" * 9000
    assert models.read_model(write(text_format.MessageToString(graph, as_one_line=True))).graph_def == graph


def test_tags_pick_a_meta_graph(write, cli):
    def saved(*tag_sets):
        tags = (" ".join(f'tags: "{tag}"' for tag in tags) for tags in tag_sets)
        return write(
            " ".join(
                f"meta_graphs {{ meta_info_def {{ {t} }} graph_def {{ {g} }} }}" for t, g in zip(tags, (BROKEN, Y))
            )
        )

    path = saved(["serve", "gpu"], ["serve"])
    result = cli("check", path)
    assert result.exit_code == 0 and "--tags picks `serve,gpu`" in result.stdout
    assert cli("check", path, "--tags", "gpu, serve").exit_code == 1
    assert "has no meta graph tagged `train`" in cli("check", path, "--tags", "train").stderr
    assert "--tags 'train' or --tags 'eval'" in cli("check", saved(["train"], ["eval"])).stderr


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b" \r\n", "is empty"),
        (b"\x18\x01", "not a model"),
        (b"\x22\x02\x08\x1b", "not a model"),
        (b"\x08\x01", "not a model"),
        (b"\x0a\x03\x0a\x01a", "not a model"),
        (b"hello: 1", "not a model"),
        (b"versions { producer: 1 }", "no usable nodes"),
        (Y + 'node { name: "z" }', "a node with no op"),
        (Y + "node { name: 3 }", "line 2, column 14"),
        (Y + "x {" * 5000, "limit of 100"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "git lfs pull"),
        (b"\x89HDF\r\n\x1a\n", "Keras HDF5"),
        (b"\x08\x08\x12\x07pytorch\x1a\x032.1:\x08\x0a\x06\x22\x04Relu", "ONNX"),
        (b"\x83\xaf\x70\xd1\x0d\x88\x4a\x3f" + bytes(56), "chunked"),
        (Y.encode("utf-16"), "UTF-16"),
        (b"\x1c\0\0\0TFL3", "TFLite model, but truncated"),
        (b'{"nodes": [', "not valid JSON"),
        (b'{"nodes": [], "arg_nodes": [], "heads": []}', "no nodes"),
        (b'{"modelTopology": {}}', "TensorFlow.js"),
        (b'{"nodes": ' + b"[" * 100_000, "limit of 100"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_is_no_model_gets_one_message(content, words, write, cli):
    for command in (["check"], ["header"], ["attrs", "y"]):
        result = cli(command[0], write(content), *command[1:])
        assert (result.exit_code, result.stdout) == (2, "") and words in result.stderr


def test_folders_say_what_they_hold(tmp_path, examples, cli):
    assert "no saved_model.pb" in cli("check", tmp_path).stderr
    assert "did you mean" in cli("check", examples).stderr
    (tmp_path / "saved_model.cpb").touch()
    assert "chunked" in cli("check", tmp_path).stderr


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with open(tmp_path / "huge.pb", "wb") as file:
        file.truncate(3 << 30)
    with pytest.raises(KexploreError, match="past the limit of 2 GiB"):
        models.read_model(tmp_path / "huge.pb")


def test_frameworks_are_not_mixed(examples, cli):
    assert "try -t mxnet" in cli("check", examples / "mlp-symbol.json", "-t", "2.22").stderr
    assert "try -t tensorflow" in cli("check", examples / "classifier.pb", "-t", "mxnet").stderr
    assert cli("header", examples / "mlp-symbol.json").exit_code == 2


def test_nodes_are_found_as_people_name_them(write):
    model = models.read_model(write(BROKEN + const("h", "HALF") + node("z", "Neg", "h", T=HALF)))
    labels = {"h": "h", "h@f": "h@f", "f/h": "h@f", " bad ": "bad@f", "y:0": "y", "^z": "z", "bad:output:0": "bad@f"}
    assert {typed: model.find(typed).label for typed in labels} == labels
    assert [found.label for found in model.nodes[3:5]] == ["z", "h@f"] and model.nodes[-1].name == "back"
    with pytest.raises(KexploreError, match="did you mean back"):
        model.find("bakc")


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 6))):
        start, size = rng.randrange(len(data) or 1), rng.choice((1, 1, 4, 40))
        other = rng.randrange(len(data) or 1)
        pieces = (rng.randbytes(size), data[other : other + size], bytes([rng.choice((0, 1, 127, 255))]), b"")
        piece = rng.choice(pieces)
        data[start : start + rng.choice((len(piece), len(piece), size))] = piece
    return bytes(data[: rng.randrange(len(data) or 1)] if rng.random() < 0.05 else data)


@pytest.mark.parametrize(
    "name", ["classifier.pb", "gaussian_process/saved_model.pb", "erf.tflite", "mlp-symbol.json", "text"]
)
def test_mutations_give_an_answer_or_a_message(name, examples, rounds=100):
    seed = GRAPHS["placeholder through a call"][0].encode() if name == "text" else (examples / name).read_bytes()
    rng, answers = random.Random(name), 0
    for _ in range(rounds):
        try:
            model = parse_model(name, mutate(seed, rng))
            target = models.target_for(model, "mxnet" if model.framework == "mxnet" else "2.22")
            report = models.check(model, target, rng.choice(("CPU", "GPU", "xla")))
            json.dumps(report.to_json(), allow_nan=False)
            report.to_markdown()
            answers += 1
            for found in model.nodes[:12]:
                json.dumps(models.inspect_node(model, found, target).to_json(), allow_nan=False)
            assert models.header_for([model], target).text
        except KexploreError as error:
            assert str(error)
    assert 0 < answers < rounds


def test_damage_is_reported_by_the_pure_python_protobuf_too(examples, write):
    path = write((examples / "classifier.pb").read_bytes().replace(b"Softmax", b"Soft\xffax"), "model.pb")
    command = [sys.executable, "-m", "kexplore.explorer", "check", path]
    env = {**os.environ, "PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION": "python"}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 2 and "model.pb" in done.stderr and "Traceback" not in done.stderr


def test_real_models_give_their_recorded_answers(shared, newest):
    with open(shared / "models" / "INDEX.tsv") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["kind"] != "header"]
    for row in rows:
        model = models.read_model(shared / "models" / row["name"])
        report = models.check(model, models.target_for(model, None if row["kind"] == "mxnet" else "2.22"))
        unknown = set(row["unknown_to_tensorflow_2.22"].split(",")) - {"-"}
        unknown |= {"Double"} if row["name"] == "flex_custom_double.tflite" else set()
        errors = {(finding.cause, finding.op) for finding in report.findings if finding.severity == "error"}
        assert errors == {("unknown_op", op) for op in unknown}, row["name"]
        if row["nodes"] != "-":
            assert (report.node_count, len(report.ops)) == (int(row["nodes"]), int(row["distinct_ops"])), row["name"]


def test_real_models_name_their_add_ons(shared, newest):
    for folder, addon, release in (
        ("tftext_regression_tf22", "tensorflow-text", "2.22"),
        ("taxi_contrib_op_tf112", "tf.contrib", "1.15"),
    ):
        model = models.read_model(shared / "models" / folder)
        assert [(found.name, found.release) for found in models.check(model, newest).addons] == [(addon, release)]
        report = models.check(model, registry.load(f"{release}+{addon}"))
        assert report.ok and report.addons[0].loaded
