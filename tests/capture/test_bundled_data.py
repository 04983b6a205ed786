"""The bundled snapshots are the ones that the rebuild script names, and the docs credit them."""

from pathlib import Path

import pytest

from kexplore import registry
from kexplore.registry import history
from kexplore.registry.snapshot import Snapshot

DATA = Path(history.DATA)


@pytest.fixture(scope="module")
def snapshots():
    return {path.stem: Snapshot(path) for path in DATA.glob("*.kxs")}


def test_size():
    assert sum(path.stat().st_size for path in DATA.glob("*.kx?")) < 6_000_000


def test_each_snapshot_comes_from_a_listed_wheel(snapshots, wheels):
    expected = {}
    for name, wheel in wheels["WHEELS"].items():
        expected[name] = wheel.requirement
        expected |= {f"{name}+{addon}": f"{addon}=={version}" for addon, version in wheel.addons.items()}
        if name.startswith("tensorflow-1."):
            expected[f"{name}+tf.contrib"] = wheel.requirement
    assert {name: snapshot.build.source for name, snapshot in snapshots.items()} == expected
    for name, snapshot in snapshots.items():
        build = snapshot.build
        assert build.name == name
        assert (build.platform, build.environment) == ("linux-x86_64", ())
        assert build.version == wheels["WHEELS"][build.base_name].requirement.partition("==")[2]
        assert build.cuda == (not name.startswith(("tensorflow-cpu", "mxnet")))
        assert bool(build.load) == ("+" in name)


def test_the_docs_credit_every_wheel(wheels):
    page = (Path(__file__).parents[2] / "docs" / "capture.md").read_text()
    rows = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in page.splitlines() if "==" in line]
    assert [row for row in rows if row] == [
        [name, wheel.requirement, *(wheel.addons.get(addon, "") for addon in wheels["ADDONS"])]
        for name, wheel in wheels["WHEELS"].items()
    ]


def test_releases_are_complete_and_in_order():
    releases = history.releases()
    assert [build.release for build in releases] == ["1.13", "1.14", "1.15", *(f"2.{minor}" for minor in range(23))]
    versions = {build.release: build.graph_def_version for build in releases}
    assert [versions[release] for release in ("1.15", "2.4", "2.15", "2.22")] == [134, 561, 1645, 2474]


@pytest.mark.parametrize("name", ["tensorflow-2.22", "tensorflow-1.15+tf.contrib", "mxnet-1.9"])
def test_no_documentation_is_bundled(snapshots, name):
    for op in snapshots[name].ops.values():
        assert not op.summary
        assert not any(item.description for item in (op, *op.inputs, *op.outputs, *op.attr_list))


def test_the_newest_release(newest):
    assert (len(newest.ops), len(newest.kernels())) == (1911, 16624)
    assert all(kernel.class_name for kernel in newest.kernels())
    assert {"A", "KernelLabel", "Namespace>TestStringOutput"} <= newest.test_ops
    assert "MatMul" not in newest.test_ops


@pytest.mark.parametrize(
    ("op", "api"),
    [
        ("Qr", ["tf.linalg.qr"]),
        ("Where", ["tf.where"]),
        ("MatMul", ["tf.linalg.matmul"]),
        ("Sum", ["tf.math.reduce_sum"]),
        ("Pack", ["tf.stack"]),
        ("Transpose", ["tf.transpose"]),
        ("ReluGrad", []),
    ],
)
def test_python_api_names(newest, op, api):
    assert list(newest.ops[op].api) == api


def test_contrib_ops_name_the_module_that_registers_them():
    ops = registry.load("1.15+tf.contrib").ops
    assert ops["GatherTree"].loader == "tf.contrib.seq2seq"
    assert ops["BucketizeWithInputBoundaries"].loader.startswith("tensorflow.contrib.boosted_trees.")


@pytest.mark.parametrize(
    ("model", "target"), [("taxi_contrib_op_tf112", "1.15+tf.contrib"), ("tftext_regression_tf22", "2.2+text")]
)
def test_real_models_pass_with_their_add_on(cli, shared, model, target):
    assert cli("check", shared / "models" / model, "-t", target.partition("+")[0]).exit_code == 1
    assert cli("check", shared / "models" / model, "-t", target).exit_code == 0
