"""Reading an ops_to_register.h of any style.

Styles differ in how they compare and store names, but in all of them a macro keeps exactly the string literals
that it can reach through the file's own definitions. So the reader follows names and collects strings.
"""

import codecs
import os
import re
from collections.abc import Iterator

from ..errors import KexploreError
from ..files import StrPath, decode, read_bytes
from ..limits import HEADER_BYTES
from ..selection import Selection, class_key
from ..spelling import shorten
from .pairs import split_classes

_OP, _KERNEL, _GRADIENT = "SHOULD_REGISTER_OP", "SHOULD_REGISTER_OP_KERNEL", "SHOULD_REGISTER_OP_GRADIENT"
_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.){1,4}'"""
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_TOKEN = re.compile(rf"{_STRING}|\w+|[=!]=|&&|\|\||\S")
_DIRECTIVE = re.compile(r"\s*#\s*(\w*)\s*(.*)")
_MACRO = re.compile(r"(\w+)(?:\([^)]*\))?")
_CONSTANTS = {"true": True, "1": True, "false": False, "0": False}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class _Unreadable(Exception):
    """Says what is wrong, after the file's name."""


def _constant(tokens: list[str]) -> bool | None:
    """The value of `true`, `(0)` or `true || ...`; None for anything else."""
    words = [token for token in tokens if token not in ("(", ")", ";")]
    if words[:2] in (["true", "||"], ["1", "||"]) or words[-2:] in (["||", "true"], ["||", "1"]):
        return True
    return _CONSTANTS.get(words[0]) if len(words) == 1 else None


def _preprocess(text: str) -> tuple[dict[str, list[str]], list[str]]:
    """The macros, and the tokens of all other code."""
    text = _COMMENT.sub(lambda match: match[1] or " ", re.sub(r"\\\n", "", re.sub(r"\r\n?", "\n", text)))
    macros: dict[str, list[str]] = {}
    code: list[str] = []
    conditions: list[bool | None] = [True]  # at each depth of #if, whether it is compiled; None if the build decides
    branches: list[bool | None] = []
    for line in text.split("\n"):
        word, rest = match.groups() if (match := _DIRECTIVE.match(line)) else ("", line)
        if word in ("else", "elif", "endif"):
            if not branches:
                raise _Unreadable(f"has an #{word} without its #if")
            conditions.pop()
            taken = branches.pop()
            if word == "endif":
                continue
            branch = False if taken else True if taken is False and word == "else" else None
        elif word in ("if", "ifdef", "ifndef"):
            is_guard = not macros and not code and (word == "ifndef" or rest.startswith("!"))
            branch = True if is_guard else _constant(_TOKEN.findall(rest)) if word == "if" else None
        else:
            if conditions[-1] is None and word in ("", "define") and ('"' in rest or _OP in rest):
                raise _Unreadable("lists names under an #if that only the build can decide; keep one branch")
            if conditions[-1] is not False and not word:
                code += _TOKEN.findall(line)
            elif conditions[-1] is not False and word == "define" and (define := _MACRO.match(rest)):
                macros[define[1]] = _TOKEN.findall(rest, define.end())
            continue
        branches.append(branch)
        conditions.append(False if False in (branch, conditions[-1]) else conditions[-1] and branch)
    if branches and macros:
        raise _Unreadable("is cut short: an #if has no #endif")
    return macros, code


def _definitions(code: list[str]) -> dict[str, list[str]]:
    """The body of each `name(...) {...}` and the value of each `name[...] = ...;`."""
    ends, opened = {}, []
    for index, token in enumerate(code):
        if token in _CLOSERS:
            opened.append(index)
        elif token in (")", "]", "}"):
            if not opened or _CLOSERS[code[opened[-1]]] != token:
                raise _Unreadable(f"has a `{token}` that closes nothing")
            ends[opened.pop()] = index
    if opened:
        raise _Unreadable(f"has a `{code[opened[-1]]}` that is never closed")
    found: dict[str, list[str]] = {}
    code, index = [*code, ";"], 0
    while index < len(code) - 1:
        name, index = code[index], index + 1
        if not name.isidentifier() or code[index] not in ("(", "[", "="):
            continue
        start = ends.get(index, index - 1) + 1
        start += code[start] == "noexcept"
        if code[start] in ("{", "="):
            index = ends[start] if code[start] == "{" else code.index(";", start)
            found.setdefault(name, []).extend(code[start + 1 : index])
    return found


def _strings(tokens: list[str]) -> Iterator[str]:
    """The string literals, with neighbours joined as the compiler joins them."""
    run = []
    for token in (*tokens, ";"):
        if token.startswith('"'):
            if not re.fullmatch(r'"(?:[^"\\]|\\.)*+"', token):
                raise _Unreadable(f"has a string that is never closed: {shorten(token)}")
            run.append(re.sub(r"\\([0-3][0-7]{2}|.)", _unescape, token[1:-1]))
        elif run:
            yield decode("".join(run).encode("utf-8", "surrogateescape"))
            run = []


def _unescape(match: re.Match[str]) -> str:
    return codecs.decode(bytes([int(match[1], 8)]), "ascii", "surrogateescape") if match[1][1:] else match[1]


def _kept(macro: str, definitions: dict[str, list[str]]) -> list[str] | None:
    """The names that a macro is true for; None for all."""
    names, seen, pending = [], {macro}, [macro]
    while pending:
        tokens = definitions[pending.pop()]
        if len(seen) <= 2 and (value := _constant(tokens[1:] if tokens[:1] == ["return"] else tokens)) is not None:
            return None if value else []
        # A list of names to leave out would read as its opposite.
        shape = "".join('"' if token.startswith('"') else token for token in tokens)
        if re.search(r'"\)++(!=0|==false|&&)|(?:!(?!strcmp)\w++|&&\w++)\(\w++,"|^(return)?\(*+!', shape):
            raise _Unreadable(f"defines {macro} with `!` or `&&`; only a list of names to keep can be read")
        names += _strings(tokens)
        used = [token for token in dict.fromkeys(tokens) if token in definitions and token not in seen]
        seen.update(used)
        pending += used
    if len(seen) == 1 and not names:
        raise _Unreadable(f"defines {macro} in terms of something that is not in this file")
    return names


def parse_header(text: str, path: str) -> Selection:
    try:
        if "\0" in text[:100] and _OP in text.replace("\0", ""):
            raise _Unreadable("has NUL bytes in it, as UTF-16 text does; save it as UTF-8")
        macros, code = _preprocess(text) if _OP in text else ({}, [])
        if missing := [macro for macro in (_OP, _KERNEL) if macro not in macros]:
            raise _Unreadable(f"is not a selective-registration header: it does not define {missing[0]}")
        definitions = _definitions(code) | macros
        ops, classes = _kept(_OP, definitions), _kept(_KERNEL, definitions)
        gradient = _GRADIENT in macros and _kept(_GRADIENT, definitions) is None
    except _Unreadable as error:
        raise KexploreError(f"{path} {error}") from None
    # The oldest style holds every class in one string, between commas.
    spellings = [part for name in classes or () for part in (split_classes(name) if name.startswith(",") else [name])]
    return Selection(
        os.path.basename(path),
        None if ops is None else frozenset(filter(None, map(class_key, ops))),
        None if classes is None else frozenset(filter(None, map(class_key, spellings))),
        gradient,
    )


def read_header(path: StrPath) -> Selection:
    return parse_header(decode(read_bytes(path, HEADER_BYTES)), os.fspath(path))
