"""`kexplore explain`."""

import json
import subprocess
import sys

from explain_corpus import ERRORS, HERE

from kexplore.explorer.commands import explain as command

CHOLESKY = HERE / "errors/cholesky-half.txt"


def test_a_file_and_standard_input_give_the_same_answer(cli):
    from_file = cli("explain", CHOLESKY)
    assert from_file.exit_code == 1
    assert from_file.stdout.startswith("error[constraint_mismatch]: `Cholesky` has no CPU kernel for T=float16\n")
    assert cli("explain", stdin=CHOLESKY.read_bytes()).stdout == from_file.stdout
    assert cli("explain", "-", stdin=CHOLESKY.read_text().encode("utf-16")).stdout == from_file.stdout


def test_json_has_the_public_keys(cli):
    answer = json.loads(cli("explain", CHOLESKY, "--json", "-t", "2.15", "-d", "/gpu:0").stdout)
    (finding,) = answer["findings"]
    assert answer["target"] == "tensorflow-2.15" and finding["device"] == "GPU"
    assert {"severity", "cause", "op", "device", "attrs", "nodes", "fixes"} <= finding.keys()


def test_exit_codes(cli):
    assert cli("explain", stdin=ERRORS["attr-ignored-log.txt"]).exit_code == 0
    unclear = cli("explain", stdin="Segmentation fault")
    assert unclear.exit_code == 1 and "cannot tell" in unclear.stdout
    for words, cause in [
        ((), "no text"),
        (("nowhere.log",), "cannot read"),
        ((CHOLESKY, "-d", "gup"), "unknown device"),
    ]:
        result = cli("explain", *words, stdin="")
        assert (result.exit_code, result.stdout) == (2, "") and cause in result.stderr


def test_text_past_the_limit_is_refused(cli, monkeypatch):
    monkeypatch.setattr(command, "LOG_BYTES", 100)
    for result in (cli("explain", CHOLESKY), cli("explain", stdin=CHOLESKY.read_bytes())):
        assert result.exit_code == 2 and "limit of 100 bytes" in result.stderr


def test_control_characters_in_a_message_stay_text(cli):
    text = ERRORS["padding-lowercase.txt"].replace('"same"', r'"\033c\007"')
    assert "\\u001b" in (output := cli("explain", stdin=text).stdout) and "\x1b" not in output


def test_nothing_heavy_is_imported():
    words = [sys.executable, "-X", "importtime", "-m", "kexplore.explorer", "explain", CHOLESKY]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(words, capture_output=True, text=True).stderr.splitlines()
    }
    assert "kexplore.registry.messages" in imported
    assert not imported & {"numpy", "rich", "textual", "google.protobuf", "tensorflow"}
