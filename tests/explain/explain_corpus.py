"""Every message that the tests know, and the ways in which people paste one."""

import html
import json
import textwrap
from pathlib import Path

from explain_written import WRITTEN

HERE = Path(__file__).parent
ERRORS = {path.name: path.read_text() for path in sorted(HERE.glob("errors/*.txt"))}
RECORDED = {path.stem: json.loads(path.read_text()) for path in sorted(HERE.glob("recorded/*.json"))}
MESSAGES = {
    **ERRORS,
    **{f"{build}/{name}": text for build, texts in RECORDED.items() for name, text in texts.items()},
    **{name: text for name, (text, _) in WRITTEN.items()},
}


def prefixed(prefix):
    return lambda text: "".join(f"{prefix}{line}\n" for line in text.splitlines())


def folded(text, width):
    lines = text.splitlines()
    return "\n".join(line[start : start + width] for line in lines for start in range(0, len(line) or 1, width))


def word_wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.splitlines())


def docker_json(text):
    rows = ({"log": f"{line}\n", "stream": "stderr", "time": "2024-03-14T09:26:53.5Z"} for line in text.splitlines())
    return "\n".join(json.dumps(row, separators=(",", ":")).replace("<", "\\u003c") for row in rows)


# These may go around lines that are already wrapped.
PREFIXES = {
    "logcat threadtime": prefixed("03-14 09:26:53.589  8121  8163 E AndroidRuntime: "),
    "logcat brief": prefixed("E/native  ( 8121): "),
    "logcat time": prefixed("03-14 09:26:53.589 W/System.err( 8121): "),
    "logcat tag": prefixed("E/tflite  : "),
    "old Android Studio": prefixed("03-14 09:26:53.589 8121-8163/com.example.app E/AndroidRuntime: "),
    "new Android Studio": prefixed("2024-03-14 09:26:53.589  8121-8163  native          com.example.app        E  "),
    "Xcode": prefixed("2017-03-14 09:26:53.589123+0100 Camera[812:16344] "),
    "Markdown quote": prefixed("> "),
    "Markdown block": lambda text: f"I get this:\n\n```python\n{text}\n```\nAny ideas?",
    "indent": prefixed("    "),
    "Compose": prefixed("serving_1  | "),
    "Kubernetes": prefixed("2024-03-14T09:26:53.589123456Z stderr F "),
    "kubectl": prefixed("[pod/serving-7d9f/main] "),
    "syslog": prefixed("Mar 14 09:26:53 box python3[812]: "),
    "pytest": prefixed("E       "),
    "mpirun": prefixed("[1,0]<stderr>:"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM": lambda text: f"\ufeff{text}",
    "UTF-16 read as UTF-8": lambda text: text.encode("utf-16").decode("utf-8", "replace"),
    "ANSI": lambda text: "".join(f"\x1b[1;31m{line[:20]}\x1b[0m{line[20:]}\x1b[0m\n" for line in text.splitlines()),
    "JSON": lambda text: json.dumps({"error": text}),
    "JSON twice": lambda text: json.dumps({"body": json.dumps({"error": text})}),
    "Docker JSON": docker_json,
    "Python repr": lambda text: f"RpcError({text!r})",
    "HTML": html.escape,
    "Java": lambda text: (
        f"Caused by: java.lang.IllegalArgumentException: {text}\n\tat org.tensorflow.Session.run(Native)"
    ),
}
DRESSINGS = {
    **PREFIXES,
    "unknown prefix": prefixed("[trainer:worker-3] "),
    "one line": lambda text: " ".join(text.split()),
}
