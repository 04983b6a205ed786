"""Python source as styled lines."""

from pygments.lexers.python import PythonLexer
from pygments.token import Token

from ..text import Line, line

_STYLES = {
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Literal.String: "string",
    Token.Literal.Number: "number",
    Token.Comment: "dim",
    Token.Name.Function: "note",
    Token.Name.Builtin: "name",
}


def source_lines(source: str) -> list[Line]:
    lines: list[Line] = [[]]
    for token, text in PythonLexer().get_tokens(source):
        style = next((style for kind, style in _STYLES.items() if token in kind), "")
        first, *rest = text.split("\n")
        lines[-1] += line((first, style))
        lines += [line((row, style)) for row in rest]
    return lines[:-1]
