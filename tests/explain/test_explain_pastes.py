"""However a message is dressed, wrapped, repeated, cut or damaged."""

import random
from functools import cache

import pytest
from explain_corpus import DRESSINGS, ERRORS, MESSAGES, PREFIXES, folded, word_wrapped
from explain_written import HALF_CHOLESKY
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kexplore.registry import KexploreError
from kexplore.registry.messages import explain, undress
from kexplore.registry.messages.scan import MOST_REPORTS, scan

NOISE = "I0000 00:00:1.5 7 loop.cc:9] step 10: loss = 0.25 (3.2 sec) ━━━━\n"


def read(text):
    """All that is taken from a text. A wrap at a space loses it, even inside a string."""
    reports, clues, _ = scan(text)
    squeezed = [r._replace(attrs=[(k, v.replace(" ", "")) for k, v in r.attrs], wording=None) for r in reports]
    return squeezed, clues


@cache
def clean(name):
    return read(MESSAGES[name])


@pytest.mark.parametrize("dressing", DRESSINGS)
def test_dressing_changes_nothing(dressing):
    for name, text in MESSAGES.items():
        if text.isascii() or "UTF-16" not in dressing:
            assert read(DRESSINGS[dressing](text)) == clean(name), name


@settings(max_examples=500)
@given(
    name=st.sampled_from(sorted(MESSAGES)),
    wrap=st.sampled_from([folded, word_wrapped]),
    width=st.integers(8, 200),
    dressing=st.sampled_from(sorted(PREFIXES)),
    wrap_first=st.booleans(),
)
def test_wrapping_changes_nothing(name, wrap, width, dressing, wrap_first):
    dress, text = PREFIXES[dressing], MESSAGES[name]
    assume(text.isascii() or "UTF-16" not in dressing)
    # Lines that have a prefix of their own are wrapped by a terminal, and none is narrower than the prefix.
    if wrap_first and name not in ("det-half-logcat.txt", "qr-half-jupyter.txt"):
        assert read(dress(wrap(text, width))) == clean(name)
    else:
        assert read(wrap(dress(text), width + 80)) == clean(name)


def test_spaces_inside_a_string_attr_are_kept():
    text = HALF_CHOLESKY.replace("[T=DT_HALF]", r'[T=DT_HALF, note="a b, [c]", sep="\t", none=""]')
    attrs = explain(text).to_json()["findings"][0]["attrs"]
    assert attrs == {"T": "float16", "note": "a b, [c]", "sep": "\t", "none": ""}


def test_several_errors_in_one_log_each_get_their_own_answer():
    def answers(text):
        return {(finding.cause, finding.op, finding.device, finding.nodes) for finding in explain(text).findings}

    assert answers(NOISE.join(ERRORS.values())) == set().union(*map(answers, ERRORS.values()))


def test_repeats_are_one_finding_with_every_node():
    other = HALF_CHOLESKY.replace("gp/chol", "gp/chol_1")
    (finding,) = explain(HALF_CHOLESKY * 3 + other + HALF_CHOLESKY[:190]).findings
    assert finding.nodes == ("gp/chol", "gp/chol_1")


def test_a_message_is_found_wherever_a_long_log_is_split(monkeypatch):
    monkeypatch.setattr(undress, "_CHUNK", 100)
    monkeypatch.setattr(undress, "REACH", 1000)
    for lines in range(30):
        assert read(NOISE * lines + HALF_CHOLESKY + NOISE * lines) == read(HALF_CHOLESKY)


def test_too_many_different_messages_are_counted_as_an_error():
    findings = explain("".join(f"Encountered unresolved custom op: Op{n}.\n" for n in range(999))).findings
    assert len(findings) == MOST_REPORTS + 1 and "not explained" in findings[-1].message


@pytest.mark.parametrize(
    "name", ["cholesky-half", "gpu-matmul-int64", "kernel-label", "det-half-logcat", "onehot-float"]
)
def test_a_cut_paste_is_never_a_trimmed_binary_or_another_op(name):
    text = ERRORS[f"{name}.txt"]
    (whole,) = explain(text).findings
    for end in range(60, len(text), 7):
        (finding,) = explain(text[:end]).findings
        assert finding.severity == "error" and finding.fixes and finding.op in (None, whole.op)
        assert finding.attrs.items() <= whole.attrs.items()
        assert "trimmed" not in str(finding.to_json()), end
        assert finding.cause == whole.cause or "cannot tell" in str(finding.to_json()), end


def test_lines_left_out_of_a_list_are_not_missing_kernels():
    text = ERRORS["cholesky-half.txt"].replace("  device='CPU'; T in [DT_DOUBLE]\n", "  ...\n")
    (finding,) = explain(text).findings
    assert "cut short" in " ".join(finding.notes) and "float64" in finding.fixes[0]


def test_an_unreadable_dtype_of_an_unknown_op_gets_an_answer():
    text = ERRORS["cudnn-gru-no-gpu.txt"].replace("T=DT_FLOAT", "T=Junk").replace("CudnnRNN", "Mine")
    text = text.replace("Registered devices", "")
    assert explain(text, device="gpu").findings[0].fixes


def test_mutated_messages_get_an_answer():
    rng = random.Random(4)
    texts = [text[-1500:] for text in MESSAGES.values()]
    pieces = [*"[]{}<>()'\"\\,;=:.\n\0-9", "...", "DT_", "_kernel=", "DT_INVALID", "9" * 30, "\udc80", "device='GPU'"]
    for _ in range(500):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 4)):
            at, other = rng.randrange(len(text) + 1), rng.choice(texts)
            start = rng.randrange(len(other))
            insert = rng.choice(["", rng.choice(pieces), other[start : start + rng.randint(1, 200)]])
            text = text[:at] + insert + text[at + rng.choice([0, 1, 5, 40]) :]
        findings = explain(f"{text}.").findings
        assert findings and all(finding.fixes for finding in findings), text


@pytest.mark.parametrize("text", ["", " \r\n\t"])
def test_no_text_is_bad_input(text):
    with pytest.raises(KexploreError, match="no text"):
        explain(text)


@pytest.mark.parametrize(
    "text",
    [NOISE, "my model says no kernel", "No OpKernel was registered to support Op", "Op type not registered 'CaseFo"],
)
def test_text_that_says_too_little_is_no_all_clear(text):
    (finding,) = explain(text).findings
    assert (finding.severity, finding.cause, finding.op) == ("error", "other", None)
    assert finding.message.startswith("cannot tell") and "paste the whole" in finding.fixes[0]
