"""Sources for galley-testbed whose addresses Windows, or a disk that ignores case, would refuse or
confuse as they are."""

DEVICES = [
    "con",
    "PRN",
    "Aux",
    "nul",
    "com1",
    "LPT9",
    "com\u00b2",
    "conin$",
    "CONOUT$",
    "aux.tar.gz",
]
ENDINGS = ["dot.", "dots...", "x.cooked", "galley.catalog", "TEXTUR~1", "TEXTUR~%31"]
SIGNS = [*'<>:"\\|?*%\x01', "%3F", "%3f-"]
LONG = ["n" * 240, "?" * 200, "?" * 199 + "*", "\u6e2f" * 80, "\U0001f6a2" * 60]
WORDS = DEVICES + ENDINGS + SIGNS + LONG

FRAGMENTS = [*WORDS, *(f"{word}/a" for word in WORDS), "X.COOKED/b", "../../a", "a//b", "a/", "x"]
FRAGMENTS += ["\u00c4/a", "\u00e4/b", "f" * 300]

FILES = [*WORDS, *(f"{word}/a" for word in WORDS), "space /a", "nul .txt", "X.COOKED/b", "x"]
FILES += ["Art/a", "art/b", "\u03a3/a", "\u03c3/b", "parts#x", "parts#con/a", "/".join(LONG)]

# The text of each asset, by its address less `assets:/Game/`.
TEXTS = {name.replace("#", "%23"): f"file {n}\n" for n, name in enumerate(FILES)}
TEXTS |= {f"parts#{name}": f"part {n}\n" for n, name in enumerate(FRAGMENTS)}

SOURCES = {f"{name}.bed": f"text file {n}" for n, name in enumerate(FILES)}
SOURCES["parts.bed"] = "".join(f"text part {n}\nemit {name}\n" for n, name in enumerate(FRAGMENTS))
SOURCES["parts.bed"] += "text whole"
TEXTS["parts"] = "whole\n"
