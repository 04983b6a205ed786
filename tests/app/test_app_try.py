"""The Try view, and how it draws tensors."""

import json
import threading
from contextlib import nullcontext

import click
import numpy as np
import pytest
from app_driver import driving, in_event_loop, run_copied

from kexplore import kernels
from kexplore.explorer.app import try_view
from kexplore.explorer.app.paint import as_text, width_of
from kexplore.explorer.app.tensor_pages import sketch, sketch_lines
from kexplore.kernels.trial import try_op


@in_event_loop
async def test_edit_run_copy_and_export(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with driving() as d:
        await d.press(*"/matmul", "enter", "r", "enter", *"[[1,2]]", "down", *"[[0.5],[1e-5]]", "enter")
        expected = np.float32([[1, 2]]) @ np.float32([[0.5], [1e-5]])
        assert "0.50002" in d.screen and "1e-05" in d.screen and "float32[1,1]" in d.screen
        assert "def matmul" in d.screen and "has a CPU kernel for T=float32" in d.screen
        await d.press("escape", "c", "s", "enter", "enter")
        np.testing.assert_array_equal(np.load("MatMul.product.npy"), expected)
        assert "0.50002" in run_copied(cli, d.app).stdout
        await d.press("n")
        assert "sample 1 of" in d.screen and "0.50002" not in d.screen
        await d.press("n", "c")
        assert "sample 2 of" in d.screen and d.app.clipboard.endswith("--sample 2")


@in_event_loop
async def test_a_mistake_shows_under_its_field_and_the_target_has_its_say():
    async with driving() as d:
        await d.press("2", *"/cholesky", "enter", "enter", "down", *"flaot16", "enter")
        rows = d.screen.splitlines()
        at = next(number for number, row in enumerate(rows) if "│ T " in row)
        assert "✗ unknown dtype `flaot16`" in rows[at + 1]
        await d.press("ctrl+u", *"float16", "enter")
        assert "flaot16" not in d.screen and "tensorflow-2.22 would fail" in d.screen
        await d.press("escape", "d", *"xla_cpu_jit", "enter")
        assert d.app.view.form.texts["T"] == "float16" and "would fail" not in d.screen
        await d.press("1", "ctrl+p", *"TensorSliceDataset", "enter", "r")
        assert "TensorSliceDataset has no NumPy kernel" in d.screen


@in_event_loop
async def test_a_slow_or_broken_kernel_leaves_the_app_alive(monkeypatch):
    release = threading.Event()

    def stuck(*arguments):
        release.wait(60)
        raise RuntimeError("[/broken]")

    async with driving() as d:
        await d.press("2")
        monkeypatch.setattr(try_view, "_attempt", stuck)
        for key in ("enter", "enter"):
            d.send(key)
        await d.until("Running…")
        d.send("f1")
        await d.until("Help: Try")
        await d.press("escape", "escape")
        assert "Stopped waiting" in d.screen
        release.set()
        await d.press("enter")
        assert "RuntimeError: [/broken]" in d.screen


@in_event_loop
async def test_fields_go_through_the_editor(monkeypatch):
    given = []
    monkeypatch.setattr(click, "edit", lambda text: given.append(text) or "x=[[-3.5],\n   [2]]\n")
    async with driving() as d:
        monkeypatch.setattr(d.app, "suspend", nullcontext)
        await d.press("2")
        await d.press("e")
        assert given[0].startswith("x=[")
        assert json.dumps(d.app.view.outcome.trial.outputs["y"].tolist()) == "[[3.5], [2.0]]"


@in_event_loop
async def test_no_editor_opens_before_the_kernels_load(monkeypatch):
    loaded, given, names = threading.Event(), [], try_view._runnable
    monkeypatch.setattr(try_view, "_runnable", lambda: loaded.wait(30) and names())
    monkeypatch.setattr(click, "edit", given.append)
    async with driving() as d:
        monkeypatch.setattr(d.app, "suspend", nullcontext)
        await d.pilot.press("2", "e")
        loaded.set()
        assert given == []
        await d.press()
        await d.press("e")
        assert given[0].startswith("x=[")


def drawn(array, width=60):
    lines = sketch_lines(sketch({"x": array})[0], width)
    assert all(width_of(spans) <= width for spans in lines if "▀" in as_text([spans]))
    return as_text(lines)


def test_tables_keep_small_numbers_and_say_what_they_leave_out():
    assert "1e-05" in drawn(np.float64([[1e-5, 1]])) and "▀" not in drawn(np.eye(3))
    large = drawn(np.arange(10**6).reshape(1000, 1000))
    assert "▀" in large and "988 more rows" in large and "max 999,999" in large
    assert "as an RGB image" in drawn(np.zeros((1, 8, 8, 3), np.uint8))
    assert "[0, :, :, 1]" in drawn(np.zeros((1, 8, 8, 2))) and "20 more slices" in drawn(np.zeros((4, 6, 2, 9)))


@pytest.mark.parametrize(
    "array",
    [
        np.float32([[np.nan, np.inf], [-np.inf, 0]]),
        np.float64([[-1.7e308, 1.7e308]]),
        np.full((40, 40), np.nan),
        np.uint64([[2**64 - 1, 0]]),
        np.array([[b"\x1b[31m", b"[/x]"]], object),
        np.complex64([[1 + 2j]]),
        np.zeros((0, 3)),
        np.zeros((1,) * 20, bool),
        np.zeros((10**5, 1)),
    ],
    ids=lambda array: f"{array.dtype}{array.shape}",
)
@pytest.mark.filterwarnings("error")
def test_odd_tensors_are_drawn(array):
    text = drawn(array)
    assert text.startswith("x  ") and "\x1b" not in text


def test_every_first_sample_is_drawn():
    for name in kernels.numpy_target().names:
        trial = try_op(name)
        for tensors in (trial.inputs, dict(trial.outputs)):
            assert all(sketch_lines(found, 50) for found in sketch(tensors)), name
