"""The Ops and Compare views and the shell, driven by keys and the mouse."""

import json

from app_driver import EXAMPLES, SMALL, driving, in_event_loop, run_copied

from kexplore import registry
from kexplore.registry.diff import diff
from kexplore.registry.search import search


@in_event_loop
async def test_search_gives_the_librarys_ops_and_survives_a_bad_filter(newest):
    async with driving() as d:
        ops = d.app.view.list
        assert list(ops.items) == search(newest)
        await d.press("G")
        assert ops.current == search(newest)[-1]
        await d.press("g", "j", "j", "k")
        assert ops.current == search(newest)[1]
        # Typed without a pause: the `d` and `t` must not reach their bindings.
        await d.type("/conv device:GPU dtype:half")
        assert list(ops.items) == search(newest, "conv device:GPU dtype:half")
        await d.type("x")
        assert "unknown dtype" in d.screen
        await d.press("backspace", "enter", "j", "enter", "escape")
        assert ops.has_focus and ops.cursor == 1 and "dtype:half" in d.screen
        kept = ops.current
        await d.press("escape")
        assert len(ops.items) == len(search(newest)) and ops.current == kept


@in_event_loop
async def test_a_cell_is_explained_as_the_copied_command_explains_it(cli):
    async with driving() as d:
        await d.press(*"/cholesky", "enter", "enter", "g", "c")
        assert d.app.clipboard == "kexplore why Cholesky T=float16 -t tensorflow-2.22"
        printed = run_copied(cli, d.app).stdout.splitlines()
        assert sorted(d.app.view.why.text().splitlines()) == sorted(printed)
        assert "[✗]" in d.screen
        await d.press("l", "l", "c")
        assert "[✓]" in d.screen and d.app.clipboard.endswith("-d XLA_CPU_JIT")
        assert run_copied(cli, d.app).exit_code == 0


@in_event_loop
async def test_the_matrix_tells_host_kernels_and_partial_pairs():
    async with driving() as d:
        await d.app.open_op("AddV2", "GPU", {"T": "int32"})
        await d.settle()
        assert "[H]" in d.screen and "computed on the host" in d.app.view.why.text()
        await d.app.open_op("QuantizedMatMul", "CPU", {"T1": "qint8"})
        await d.settle()
        assert "[✗]" in d.screen
        await d.app.open_op("Real", "CPU", {"T": "complex64"})
        await d.settle()
        assert "[✓*]" in d.screen and "only with Tout in [float32]" in d.app.view.why.text()


@in_event_loop
async def test_switching_keeps_the_op_even_where_it_is_absent(cli, tmp_path):
    header = tmp_path / "ops to [register].h"
    cli("header", EXAMPLES / "classifier.pb", "-t", "2.22", "-o", header)
    async with driving() as d:
        await d.press("ctrl+p", *"batchmatmulv3", "enter", "t", *"tensorflow-2.4", "enter")
        assert d.app.session.target.name == "tensorflow-2.4"
        assert d.app.view.list.current == "BatchMatMulV3" and "error[unknown_op]" in d.screen
        await d.press("t", *"tensorflow-2.22", "enter")
        await d.press("d", *"gpu", "enter")
        assert d.app.view.matrix.device == "GPU" and "ok: `BatchMatMulV3` has a GPU" in d.screen
        await d.press("H")
        await d.paste(str(header))
        await d.press("enter")
        assert "error[not_in_header]" in d.screen
        assert "Softmax" in d.app.view.list.items and "Abs" not in d.app.view.list.items
        await d.press("c")
        assert "not_in_header" in run_copied(cli, d.app).stdout
        await d.press("t", *"mxnet-1.9", "enter")
        assert "a header trims a TensorFlow build" in d.notices[-1]
        await d.press("H", "up", "enter")
        assert d.app.session.header is None and d.app.view.list.current == "BatchMatMulV3"


@in_event_loop
async def test_an_mxnet_op_claims_no_kernels():
    async with driving(target="mxnet-1.9") as d:
        await d.press(*"/convolution", "enter", "enter", "j", "l", "y")
        assert "num_filter" in d.screen and "MXNet does not report" in d.screen and "✓" not in d.screen


@in_event_loop
async def test_a_small_terminal_reaches_every_pane():
    async with driving(SMALL) as d:
        seen = []
        for _ in range(6):
            await d.press("tab")
            assert d.app.focused.region.area > 200
            seen.append(d.app.focused.id)
        assert seen == ["op", "kernels", "history", "matrix", "why", None]
        await d.click("Kernels")
        assert "UnaryOp<" in d.screen and d.app.view.list.has_focus
        await d.press("ctrl+b")
        assert "AccumulateNV2" not in d.screen and d.app.focused.region.width == 80
        await d.press("ctrl+b", "escape", "z")
        assert d.app.focused.size.width == 78
        await d.press("escape")
        await d.pilot.resize_terminal(200, 50)
        await d.settle()
        assert all(title in d.screen for title in ("─ History", "─ Kernels", "─ Devices", "─ Why"))


@in_event_loop
async def test_the_mouse_picks_ops_cells_and_views():
    async with driving() as d:
        await d.click("AddV2")
        assert d.app.op == "AddV2"
        await d.click("complex64  ")
        assert d.app.view.matrix.attrs == {"T": "complex64"}
        await d.pilot.click(d.app.view.list, offset=(d.app.view.list.size.width - 1, d.app.view.list.size.height - 1))
        await d.settle()
        assert d.app.op == "AddV2" and d.app.view.list.items[-1][:8] in d.screen
        await d.click("Diagnose")
        await d.click("Example")
        assert "error[constraint_mismatch]" in d.screen


@in_event_loop
async def test_help_palette_and_themes():
    async with driving() as d:
        await d.press("?")
        assert "Run this op in Try" in d.screen and "Switch the target" in d.screen
        await d.press("escape", "/", "f1")
        assert "Help: Ops" in d.screen
        await d.press("escape", "ctrl+p", *"change theme", "enter", *"nord")
        assert d.app.theme == "nord"
        await d.press("escape")
        assert d.app.theme == "kexplore"
        await d.press("escape", "T", *"gruvbox", "enter")
    async with driving(SMALL) as d:
        assert d.app.theme == "gruvbox"
        for name in ("textual-light", *(name for name in d.app.available_themes if "ansi" in name)):
            d.app.theme = name
            await d.settle()
            assert "AccumulateNV2" in d.screen


@in_event_loop
async def test_saving_never_replaces_a_file_unasked(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Abs.json").write_text("mine")
    async with driving() as d:
        await d.press("s", "enter", "enter")
        assert (tmp_path / "Abs.json").read_text() == "mine"
        shown = json.loads(cli("show", "Abs", "-t", "2.22", "--json").stdout)
        assert json.loads((tmp_path / "Abs-2.json").read_text()) == shown
        await d.press("s", "enter", "down", "enter")
        assert json.loads((tmp_path / "Abs.json").read_text()) == shown
        await d.press("s", "enter", "home", *"missing/", "enter")
        assert d.notices[-1] == "cannot write missing/Abs.json: No such file or directory"


@in_event_loop
async def test_compare_shows_the_librarys_differences(cli):
    found = diff(registry.load("2.4"), registry.load("2.15"))
    async with driving(target="2.15") as d:
        await d.press("5", "b", *"tensorflow-2.4", "enter")
        view = d.app.view
        assert view.diff == found and f"+{len(found.select('op', 'gained'))} gained" in d.screen
        await d.press(*"/qr device:GPU", "enter", "tab", "c")
        assert view.list.current.op == "Qr"
        assert all(one.kernel.device == "GPU" for row in view.list.items for one in row.differences)
        assert "+ kernel GPU" in d.screen and "+ kernel GPU" in run_copied(cli, d.app).stdout
        await d.press("enter")
        assert (d.app.view_name, d.app.op) == ("ops", "Qr")
        await d.press("escape", "x")
        assert d.app.session.target.name == "tensorflow-2.4" and "- kernel GPU" in d.screen
        await d.press("escape", "escape", "f")
        assert {one.change for row in view.list.items for one in row.differences} == {"lost"}
