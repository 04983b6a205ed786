import json
import os
import random
import zipfile
from pathlib import Path

import pytest
from synthetic import TOY, toy_kernel, toy_target

from kexplore import registry
from kexplore.registry import KexploreError, archive, history
from kexplore.registry.files import atomic_writer


def rewrite(path, change):
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(path, "w") as new:
        for name, data in members.items():
            new.writestr(name, change(name, data))


def test_the_newest_release_is_whole(newest):
    assert (len(newest.ops), len(newest.kernels())) == (1911, 16624)
    assert all(kernel.class_name for kernel in newest.kernels())
    assert newest.kernels("NoSuchOp") == ()
    assert "NoSuchOp" not in newest.ops


def test_the_history_index_agrees_with_every_snapshot():
    names = [info.name for info in registry.targets() if info.name.startswith("tensorflow")]
    assert sorted(names) == sorted(build.name for build in history.builds())
    chosen = random.Random(0).sample(sorted(history.op_names()), 40)
    for name in names:
        target, view = registry.load(name), history.view(name)
        assert view.build == target.build
        for op in chosen:
            if name.startswith("tensorflow-1.") and op in registry.load(f"{target.build.release}+tf.contrib").ops:
                continue  # the index credits these to tf.contrib alone
            assert (view.ops.get(op), view.kernels(op)) == (target.ops.get(op), target.kernels(op))


def test_format_1_stays_readable():
    """The file was written when format 1 was released, and must never be written again."""
    target = registry.load(Path(__file__).with_name("format-1.kxs"))
    assert target.ops["Toy"] == TOY
    assert target.kernels() == (toy_kernel("float32", "int32", label="fast", priority=2, host_memory=("x",)),)


def test_a_newer_format_says_so(tmp_path):
    toy_target(tmp_path, [])
    newer = json.dumps({"format": archive.FORMAT + 1}).encode()
    rewrite(tmp_path / "toy.kxs", lambda name, data: newer if name == "manifest.json" else data)
    with pytest.raises(KexploreError, match="newer than"):
        registry.load(tmp_path / "toy.kxs")


def test_a_truncated_snapshot_says_so(tmp_path):
    toy_target(tmp_path, [toy_kernel("int32")])
    data = (tmp_path / "toy.kxs").read_bytes()
    for size in range(0, len(data), 7):
        (tmp_path / "cut.kxs").write_bytes(data[:size])
        with pytest.raises(KexploreError, match="truncated"):
            registry.load(tmp_path / "cut.kxs")


def test_damage_is_reported_or_harmless(tmp_path):
    kernels = toy_target(tmp_path, [toy_kernel("int32")]).kernels()
    data, rng = (tmp_path / "toy.kxs").read_bytes(), random.Random(0)
    for _ in range(500):
        damaged = bytearray(data)
        damaged[rng.randrange(len(data))] = rng.randrange(256)
        (tmp_path / "bad.kxs").write_bytes(damaged)
        try:
            assert registry.load(tmp_path / "bad.kxs").kernels() == kernels
        except KexploreError as error:
            assert "snapshot" in str(error)


def leaves(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))


@pytest.mark.parametrize("member", ["manifest.json", "ops/0.jsonl"])
def test_edited_records_give_an_answer_or_a_message(tmp_path, cli, newest, member):
    rng, path = random.Random(1), tmp_path / "toy.kxs"
    for _ in range(150):
        toy_target(tmp_path, newest.kernels("DepthToSpace")[:2], [newest.ops["DepthToSpace"]])

        def edit(name, data):
            if name != member:
                return data
            record = parent = json.loads(data)
            *keys, last = rng.choice(list(leaves(record))[1:])
            for key in keys:
                parent = parent[key]
            parent[last] = rng.choice([None, 7, "x", [], [1], {}, True, [[]]])
            return json.dumps(record)

        rewrite(path, edit)
        for words in (
            ["show", "DepthToSpace"],
            ["why", "DepthToSpace", "T=qint32"],
            ["kernels", "--proto", os.devnull],
        ):
            assert cli(*words, "-t", path).exit_code in (0, 1, 2)


def test_a_snapshot_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    toy_target(tmp_path, [toy_kernel(name="x" * 100_000)])
    monkeypatch.setattr(archive, "SNAPSHOT_BYTES", 50_000)
    with pytest.raises(KexploreError, match="limit"):
        registry.load(tmp_path / "toy.kxs")


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_writer(tmp_path / "file") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "old")]
