"""The ABI that the C headers declare, as the lines of abi.txt. To add to that file:

    ./dev run python tests/embedding/abi.py > tests/embedding/abi.txt

Sizes and offsets are the C compiler's. A declaration that this cannot read is an error, which keeps
the headers as plain as the generators of bindings need them.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
DECLARATION = re.compile(r"(?:[^;{]|\{[^}]*\})+;")
FUNCTION = re.compile(r"(.+?) ?(\(\*\w+\)|\w+)\((.*)\)")
VARIABLE = re.compile(r"((?:const )?\w+\**) (\w+)(\[\d+\])?")


def declarations() -> list[str]:
    found = []
    for header in sorted((INCLUDE / "galley/c").glob("*.h")):
        text = re.sub(
            r"//.*|#ifdef __cplusplus\n.*\n#endif|#include .*|#pragma once", "", header.read_text()
        )
        assert "#" not in text, f"{header} has a macro"
        found += [
            " ".join(each[:-1].split()).replace("( ", "(") for each in DECLARATION.findall(text)
        ]
    return found


def typed(declaration: str) -> tuple[str, str]:
    """The name and the type, which for a function is `(arguments) -> result`."""
    if function := FUNCTION.fullmatch(declaration):
        result, name, arguments = function.groups()
        types = [] if arguments == "void" else [typed(each)[1] for each in arguments.split(", ")]
        return name.strip("(*)"), f"({', '.join(types)}) -> {result}"
    kind, name, length = VARIABLE.fullmatch(declaration).groups("")
    return name, kind + length


def outline() -> list[tuple[str, list[str]]]:
    """Each line as a format for printf, with the C expressions that it needs."""
    lines = []
    for each in declarations():
        if match := re.fullmatch(r"typedef struct (\w+) \{ (.*); \} \1", each):
            fields = [typed(field) for field in match[2].split("; ")]
            listed = "; ".join(f"%ld {name}: {kind}" for name, kind in fields)
            numbers = [
                f"sizeof({match[1]})",
                *(f"offsetof({match[1]}, {name})" for name, _ in fields),
            ]
            lines.append((f"struct {match[1]} %ld = {listed}", numbers))
        elif match := re.fullmatch(r"typedef struct (\w+) \1", each):
            lines.append((f"handle {match[1]}", []))
        elif each.startswith("enum {"):
            names = re.findall(r"(\w+) =", each)
            lines.append(("enum " + "; ".join(f"{name} %ld" for name in names), names))
        elif each.startswith("typedef "):
            lines.append(("type {} = {}".format(*typed(each.removeprefix("typedef "))), []))
        else:
            lines.append(("function {} = {}".format(*typed(each)), []))
    return lines


def describe() -> list[str]:
    prints = (
        f'printf("{text}\\n"{"".join(f", (long){x}" for x in numbers)});\n'
        for text, numbers in outline()
    )
    source = "#include <galley/c/galley.h>\n#include <stddef.h>\n#include <stdio.h>\n"
    source += f"int main(void) {{\n{''.join(prints)}}}\n"
    flags = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wpadded", "-Werror", f"-I{INCLUDE}"]
    with tempfile.TemporaryDirectory() as folder:
        command = [os.environ.get("CC", "cc"), *flags, "-x", "c", "-", "-o", f"{folder}/probe"]
        subprocess.run(command, input=source, text=True, check=True)
        return subprocess.check_output([f"{folder}/probe"], text=True).splitlines()


if __name__ == "__main__":
    print("\n".join(describe()))
