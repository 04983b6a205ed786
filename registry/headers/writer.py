"""The text of an ops_to_register.h."""

import re
from collections.abc import Sequence

# C++11, which the oldest releases build with, allows a constexpr function only a single return statement.
_SEARCH = """\
namespace kexplore_selection {

constexpr const char* AfterSpaces(const char* text) {
  return *text == ' ' ? AfterSpaces(text + 1) : text;
}

// Both names start at a character that is not a space.
constexpr bool SameName(const char* left, const char* right) {
  return *left == *right && (*left == 0 || SameName(AfterSpaces(left + 1), AfterSpaces(right + 1)));
}

// Halving keeps the recursion shallow however long the list is. The order of its lines does not matter.
constexpr bool Among(const char* name, const char* const* list, unsigned long size) {
  return size > 1 ? Among(name, list, size / 2) || Among(name, list + size / 2, size - size / 2)
                  : *list != nullptr && SameName(AfterSpaces(name), AfterSpaces(*list));
}

template <unsigned long Size>
constexpr bool Listed(const char* name, const char* const (&list)[Size]) {
  return Among(name, list, Size);
}
"""


def literal(text: str) -> str:
    """A C++ string literal. Octal escapes leave no way to close it, and no `??` trigraph."""
    data = text.encode("utf-8", "replace")
    return '"' + re.sub(rb'[^ -~]|["\\?]', lambda match: b"\\%03o" % match[0][0], data).decode() + '"'


def _array(name: str, items: Sequence[str]) -> str:
    lines = "".join(f"    {literal(item)},\n" for item in items)
    return f"constexpr const char* {name}[] = {{\n{lines}    nullptr,\n}};\n"


def header_text(kept: tuple[Sequence[str], Sequence[str]] | None, gradient: bool, target_name: str) -> str:
    """`kept` is the ops and the kernel classes, or None to keep everything."""
    blocks = [
        f"// Written by kexplore for {literal(target_name)}. Class names differ between releases.\n"
        "#ifndef OPS_TO_REGISTER\n#define OPS_TO_REGISTER\n"
    ]
    op_test = class_test = "true"
    if kept is not None:
        blocks += [_SEARCH, _array("kNecessaryOps", kept[0]), _array("kNecessaryOpKernelClasses", kept[1])]
        blocks.append("}  // namespace kexplore_selection\n")
        op_test = "(::kexplore_selection::Listed(op, ::kexplore_selection::kNecessaryOps))"
        class_test = "(::kexplore_selection::Listed(clz, ::kexplore_selection::kNecessaryOpKernelClasses))"
    blocks.append(
        f"#define SHOULD_REGISTER_OP(op) {op_test}\n"
        f"#define SHOULD_REGISTER_OP_KERNEL(clz) {class_test}\n"
        f"#define SHOULD_REGISTER_OP_GRADIENT {'true' if gradient else 'false'}\n"
    )
    return "\n".join([*blocks, "#endif  // OPS_TO_REGISTER\n"])
