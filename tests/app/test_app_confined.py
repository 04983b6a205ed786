"""In a browser, the app opens only what was named at launch, and writes nothing."""

import os
import shutil

import numpy as np
import pytest
from app_driver import EXAMPLES, driving, in_event_loop

from kexplore.explorer.app.file_dialogs import FilePicker, SaveAs
from kexplore.explorer.app.session import Launch, Session
from kexplore.registry import KexploreError, catalog, history


@pytest.fixture
def capture():
    os.makedirs(catalog.captures_folder())
    return shutil.copy(os.path.join(history.DATA, "mxnet-1.9.kxs"), catalog.capture_path("private"))


def test_targets_and_headers_are_only_those_named(capture):
    session = Session.start(Launch("2.22", confined=True))
    assert "private" not in session.target_names() and "private" in Session.start(Launch("2.22")).target_names()
    for name, header in (("private", None), (capture, None), ("tensorflow-2.22", __file__)):
        with pytest.raises(KexploreError, match="in a browser"):
            session.with_target(name, header)
    named = Session.start(Launch(capture, confined=True))
    assert named.with_target("tensorflow-2.22", None).with_target(capture, None).target.name == capture


@in_event_loop
async def test_no_key_reaches_a_file_or_a_program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("private.npy", [-123456.0])
    downloads, screens = [], []
    async with driving(confined=True, models=(str(EXAMPLES / "classifier.pb"),)) as d:
        monkeypatch.setattr(d.app, "deliver_binary", lambda data, save_filename, **_: downloads.append(save_filename))
        monkeypatch.setattr(d.app, "suspend", lambda: pytest.fail("an editor was started"))
        d.app.screen_change_signal.subscribe(d.app, screens.append, immediate=True)
        await d.press("s", "enter", "e", "f4", "o", "escape", "H", "escape", "T", "down", "enter", "3", "f", "t")
        assert [choice.title for choice in d.app.screen.rows.items if " " in choice.title] == []
        await d.press("escape", "ctrl+p")
        titles = " ".join(choice.title for choice in d.app.screen.rows.items if choice.aside != "op")
        assert "Switch the target" in titles and not any(word in titles for word in ("EDITOR", "log file"))
        await d.press("escape", "2", "enter", *"@private.npy", "enter")
        assert "files cannot be read" in d.screen and "123456" not in d.screen
        (await d.app.show("model")).open(str(EXAMPLES / "erf.tflite"))
        await d.settle()
        assert "named at launch" in d.notices[-1] and d.app.view.model.path.endswith("classifier.pb")
    assert screens and not any(isinstance(screen, FilePicker | SaveAs) for screen in screens)
    assert downloads == ["report.md"] and os.listdir() == ["private.npy"]
    assert not os.path.exists(catalog.captures_folder())
