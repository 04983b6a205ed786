"""The Diagnose and Model views."""

import json
import shutil
import subprocess
import sys

from app_driver import EXAMPLES, SMALL, driving, in_event_loop, run_copied

from kexplore.explorer.app.diagnose_view import EXAMPLE
from kexplore.registry.proto import pb

NASTY = "[/x][T=DT_HALF][@click=app.quit]\x1b[2J\x07"
VISIBLE = "[/x][T=DT_HALF][@click=app.quit]\\x1b[2J\\x07"


@in_event_loop
async def test_an_error_pasted_into_a_search_box_is_explained_and_leads_to_its_op():
    async with driving() as d:
        await d.press("/")
        await d.paste("matmul")
        assert (d.app.view_name, d.app.op) == ("ops", "MatMul")
        await d.paste(f"{NASTY}\r\n{EXAMPLE}")
        assert d.app.view_name == "diagnose"
        assert VISIBLE in d.screen and "Cholesky[T=DT_HALF]" in d.screen and "\x1b" not in d.screen
        assert "`Cholesky` has no CPU kernel for T=float16" in d.screen
        await d.press("c")
        script = f'kexplore() {{ "{sys.executable}" -m kexplore.explorer "$@"; }}\n{d.app.clipboard}\n'
        assert "constraint_mismatch" in subprocess.run(["sh", "-c", script], capture_output=True, text=True).stdout
        await d.press("enter")
        assert (d.app.view_name, d.app.op, d.app.view.matrix.attrs) == ("ops", "Cholesky", {"T": "float16"})
        await d.press("escape")
        assert d.app.view_name == "diagnose"


@in_event_loop
async def test_typed_text_and_long_logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.log").write_text(EXAMPLE + "\nstep 1, loss 0.5" * 20_000)
    async with driving(SMALL) as d:
        await d.press("3", "i", *"hello")
        assert "cannot tell" in d.screen
        await d.press("escape", "f", *"train", "enter")
        assert "error[constraint_mismatch]" in d.screen and "the last 10,000 of" in d.screen
        await d.press("c")
        assert d.app.clipboard == "kexplore explain train.log -t tensorflow-2.22"


@in_event_loop
async def test_a_model_from_finding_to_node_to_op_and_back(cli):
    async with driving(models=(str(EXAMPLES / "gaussian_process"),)) as d:
        view = d.app.view
        assert "✗ Cholesky" in d.screen and "1 error" in d.screen
        await d.press("c")
        assert run_copied(cli, d.app).exit_code == 1
        await d.press("enter", "c")
        assert "1 of 54" in d.screen and "float16" in run_copied(cli, d.app).stdout
        await d.press("p")
        assert (d.app.op, d.app.view.matrix.attrs) == ("Cholesky", {"T": "float16"})
        await d.press("escape", "/", "ctrl+u", *"op:Const")
        counts = {use.name: use.count for use in view.report.ops}
        assert f"{counts['Const']} of 54" in d.screen
        await d.press("escape", "d", *"xla_cpu_jit", "enter")
        assert view.report.device == "XLA_CPU_JIT" and "✓ Cholesky" in d.screen


@in_event_loop
async def test_the_picker_and_the_saved_files(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my [models]").mkdir()
    model = shutil.copy(EXAMPLES / "classifier.pb", "my [models]/é.pb")
    (tmp_path / "notes.txt").write_text("not a model")
    async with driving() as d:
        await d.press("o", *"notes", "enter")
        assert "error: " in d.screen and d.app.view.model is None
        await d.press("o", *"my", "tab", "enter")
        assert "no errors on tensorflow-2.22" in d.screen
        for steps in ([], ["down"], ["down", "down"]):
            await d.press("s", *steps, "enter", "enter")
        assert "| Softmax | 1 | ok |" in (tmp_path / "report.md").read_text()
        checked = json.loads(cli("check", model, "-t", "2.22", "--json").stdout)
        assert json.loads((tmp_path / "report.json").read_text()) == checked
        assert (tmp_path / "ops_to_register.h").read_text() == cli("header", model, "-t", "2.22").stdout
        d.app.view.open(str(EXAMPLES / "mlp-symbol.json"))
        await d.settle()
        assert d.app.session.target.name == "mxnet-1.9" and "FullyConnected" in d.screen


@in_event_loop
async def test_names_from_a_model_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graph = pb.GraphDef()
    graph.node.add(name="input", op="Placeholder").attr["dtype"].type = pb.DT_FLOAT
    graph.node.add(name=NASTY, op="Custom", input=["input"]).attr["note"].s = NASTY.encode()
    (tmp_path / "[bold]x.pb").write_bytes(graph.SerializeToString())
    async with driving((200, 50), models=("[bold]x.pb",), notifications=True) as d:
        assert d.screen.count(VISIBLE) >= 3 and "─ [bold]x.pb" in d.screen
        await d.press("enter", "y")
        assert d.notices == [VISIBLE] and "\x1b" not in d.screen and "\x07" not in d.screen
        await d.press("s", "down", "down", "enter", "enter")
        assert "would not run" in d.notices[-1] and not (tmp_path / "ops_to_register.h").exists()
