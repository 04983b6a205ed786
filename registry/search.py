"""Finding ops by a fuzzy name and by `device:` and `dtype:` filters."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from .devices import CPU, MAIN
from .dtypes import parse_dtype
from .errors import KexploreError
from .profile import no_kernels_note
from .spelling import nearest, unknown
from .support import reaches, type_attrs
from .target import Target


class Query(NamedTuple):
    words: tuple[str, ...] = ()
    devices: tuple[str, ...] = ()
    dtypes: tuple[str, ...] = ()


def parse_query(target: Target, text: str) -> Query:
    words, devices, dtypes = [], [], []
    for word in re.sub(r":\s+", ":", text).split():
        key, colon, value = word.partition(":")
        if not colon:
            words.append(target.framework.bare_name(word))
        elif key.lower() == "device":
            devices += [target.device(item) for item in value.split(",") if item]
        elif key.lower() == "dtype":
            dtypes += [parse_dtype(item) for item in value.split(",") if item]
        else:
            raise unknown("filter", key, ("device", "dtype"))
    if (devices or dtypes) and not target.framework.reports_kernels:
        raise KexploreError(f"{no_kernels_note(target)}, so its ops cannot be filtered by them")
    return Query(tuple(words), tuple(devices), tuple(dtypes))


def _has_letters(name: str, word: str) -> bool:
    letters = iter(name)
    return all(letter in letters for letter in word)


def match_names(words: Iterable[str], names: Iterable[str]) -> list[str]:
    """The names that match every word, best first: equal, starting with it, holding it, holding its letters."""
    ranks = dict.fromkeys(names, 0)
    for word in words:
        word = word.lower().replace("_", "")
        found = {}
        for name, rank in ranks.items():
            folded = name.lower().replace("_", "")
            if word in folded:
                found[name] = rank + (0 if word == folded else 2 if folded.startswith(word) else 4) + (name[0] == "_")
            elif folded[:1] == word[:1] and _has_letters(folded, word):
                found[name] = rank + 6
        ranks = found or {name: ranks[name] + 8 for name in nearest(word, ranks, 10)}
    return sorted(ranks, key=ranks.__getitem__)


def _runs(target: Target, name: str, device: str, dtype: str) -> bool:
    """Whether some kernel on `device` takes data of `dtype`, or any data if that is empty."""
    entry = target.entry(name)
    if entry is None or entry.op is None:
        return False
    kernels = reaches(entry, target.build, device)
    if not dtype or not kernels:
        return bool(kernels)
    attrs = [attr.name for attr in type_attrs(entry.op)]
    if not attrs:
        return any(arg.dtype == dtype for arg in (*entry.op.inputs, *entry.op.outputs))
    return any(dtype in reach[attr] for _, reach in kernels for attr in (["T"] if "T" in attrs else attrs))


def _passes(target: Target, name: str, query: Query) -> bool:
    if query.devices:
        return all(_runs(target, name, device, dtype) for device in query.devices for dtype in query.dtypes or [""])
    devices = [device for device in MAIN if device in target.build.devices] or [CPU]
    return all(any(_runs(target, name, device, dtype) for device in devices) for dtype in query.dtypes)


def search(target: Target, text: str = "", tests: bool = False) -> list[str]:
    """Op names for a query such as `conv device:GPU dtype:float16`.

    The framework's own test ops appear only with `tests`, or when asked for by their exact name.
    """
    query = parse_query(target, text)
    names = [name for name in target.names if tests or name not in target.test_ops or name in query.words]
    if query.words:
        matched = match_names(query.words, [*names, *target.aliases])
        names = list(dict.fromkeys(target.aliases.get(name, name) for name in matched))
    return [name for name in names if _passes(target, name, query)] if query.devices or query.dtypes else names
