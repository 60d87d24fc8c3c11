"""Reads random XML, whole and damaged, with Galley and with Expat, and compares the verdicts, the
content and the places of the elements."""

import argparse
import collections
import random
import re
import subprocess
import sys
from xml.parsers import expat

# Expat has the names of XML's fourth edition. On these characters the fifth agrees with it.
BEYOND_ASCII = "é灯·×\x85\u2028\U000f0000"
NAMES = ["a", "b", "ab", "aab", "abb", "Component", "_x.1-2", "x:y", ":", "é灯·", "n" * 60, "m" * 300]
PLAIN = ["0,0.5,0", "a b", " ", "  ", ">", "/>", "=", "x" * 50, "\n", "\t", "]", "-", "?"]
SPECIAL = ["&amp;", "&lt;", "&quot;", "&#10;", "&#13;", "&#x20;", "&#xF0000;", "\r\n", "\r"]
SPACES = [" ", " ", " ", "\n  ", "\r\n\t", "\r", " " * 70]
SUBSET = [
    "<!ELEMENT a (b, (ab | x:y)*, b?)+>",
    "<!ELEMENT b (#PCDATA | a)*>",
    "<!ELEMENT ab EMPTY>",
    "<!ATTLIST a b NMTOKENS #IMPLIED ab CDATA #REQUIRED>",
    "<!ATTLIST b a (x | 1) 'x' b NOTATION (n) #FIXED \"n\">",
    "<!ENTITY e 'a&#38;&f;]>'>",
    "<!ENTITY % p SYSTEM 'p'>",
    "<!ENTITY u PUBLIC 'u' 'u' NDATA n>",
    "<!NOTATION n PUBLIC '-//n'>",
    "<!-- ]> -->",
    "<?p ]>?>",
]
DAMAGE = [c.encode() for c in "<>&;\"'=/!?-[]#%|,() \r\n\0\x01\x7f1a\uffff" + BEYOND_ASCII]
DAMAGE += [b"]]>", b"--", b"&e;", b"&#0;", b"&#xD800;", b"\xff", b"\x80", b"\xed\xa0\x80", b"</a>"]


class Maker(random.Random):
    """`fancy` is the chance of each thing that the SIMD scanner leaves to the parser."""

    fancy = 0.0

    def rarely(self):
        return self.random() < self.fancy

    def name(self):
        return self.choice(NAMES if self.rarely() else NAMES[:8])

    def text(self):
        unusual = SPECIAL + list(BEYOND_ASCII)
        return "".join(
            self.choice(unusual if self.rarely() else PLAIN[: 13 if self.rarely() else 8])
            for _ in range(self.randrange(4))
        )

    def remark(self):
        return self.choice(["<!--{} -->", "<?p {}?>", "<?p?>", " "]).format(self.text())

    def element(self, depth):
        name = self.name()
        out = f"<{name}"
        for key in dict.fromkeys(self.name() for _ in range(self.randrange(5))):
            quote = "'" if self.rarely() else '"'
            equals = self.choice([" =", "=\n"]) if self.rarely() else "="
            out += f"{self.choice(SPACES)}{key}{equals}{quote}{self.text()}{quote}"
        out += self.choice(["", "", " "])
        if depth == 0 or self.random() < 0.2:
            return out + "/>"
        out += ">"
        for _ in range(self.randrange(8)):
            if self.rarely():
                out += self.choice([self.remark(), f"<![CDATA[{self.text()}]]>"])
            else:
                out += self.choice([self.text(), self.choice(SPACES), ""]) + self.element(depth - 1)
        return f"{out}{self.text()}</{name}{' ' if self.rarely() else ''}>"

    def damaged(self, data):
        for _ in range(self.choice([0, 1, 1, 2])):
            at, source = self.randrange(len(data) + 1), self.randrange(len(data) + 1)
            piece = self.choice([b"", self.choice(DAMAGE), data[source : source + 12]])
            data = data[:at] + piece + data[at + self.choice([0, 0, 1, 1, 5, len(data)]) :]
        return data

    def document(self):
        self.fancy = self.choice([0, 0.02, 0.3])
        prolog = self.remark()
        if self.rarely():
            prolog += f"<!DOCTYPE a SYSTEM 'a' [{''.join(self.sample(SUBSET, 4))}]>"
        body = self.damaged((prolog + self.element(self.randrange(4)) + self.remark()).encode())
        text = body.decode(errors="ignore")
        if re.search(f"[^\0-\x7f\uffff{BEYOND_ASCII}]", text):
            return self.document()
        encoding = self.choice(["utf-8"] * 8 + ["utf-16le", "utf-16be", "iso-8859-1"])
        if encoding != "utf-8":
            body = text.encode(encoding, errors="ignore")
        return f"<?xml version='1.0' encoding='{encoding}'?>".encode(encoding) + body


class Oracle:
    """Expat's reading of a document, in the form that xml_events prints."""

    def __init__(self, data, keep_markup):
        self.data, self.keep_markup = data, keep_markup
        self.out, self.text, self.has_content, self.mode = [], "", False, "text"
        self.parser = parser = expat.ParserCreate()
        parser.ordered_attributes = True
        parser.StartElementHandler = self.start
        parser.EndElementHandler = lambda name: self.add(">")
        parser.CharacterDataHandler = self.characters
        parser.CommentHandler = lambda text: self.markup("m", "", text)
        parser.ProcessingInstructionHandler = lambda target, text: self.markup("i", target, text)
        parser.StartCdataSectionHandler = self.start_cdata
        parser.EndCdataSectionHandler = self.end_cdata
        parser.StartDoctypeDeclHandler = lambda *_: setattr(self, "mode", "doctype")
        parser.EndDoctypeDeclHandler = lambda: setattr(self, "mode", "text")

    def events(self):
        try:
            self.parser.Parse(self.data, True)
        except expat.ExpatError:
            return "invalid"
        return "".join(f"{event} " for event in self.out)

    def add(self, *events):
        if self.text and (self.keep_markup or self.has_content):
            self.out.append(f"t:{self.text.encode().hex()}")
        self.text, self.has_content = "", False
        self.out += events

    def start(self, name, attributes):
        line, column = self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber + 1
        parts = [part.encode().hex() for part in attributes]
        pairs = map("=".join, zip(parts[::2], parts[1::2], strict=True))
        self.add(f"<{name.encode().hex()}@{line}:{column}", *pairs)

    def characters(self, text):
        is_reference = self.data.startswith((b"&", b"\0&"), self.parser.CurrentByteIndex)
        self.has_content |= is_reference or self.mode == "cdata" or bool(text.strip(" \t\n"))
        self.text += text

    def markup(self, kind, name, text):
        if self.keep_markup and self.mode != "doctype":
            self.add(f"{kind}{name.encode().hex()}:{text.encode().hex()}")

    def start_cdata(self):
        if self.keep_markup:
            self.add()
        self.mode = "cdata"

    def end_cdata(self):
        self.mode = "text"
        if self.keep_markup:
            text, self.text = self.text, ""
            self.markup("c", "", text)


def agree(ours, theirs, data):
    if ours == "unsupported":
        return theirs == "invalid" or b"<!DOCTYPE" in data.replace(b"\0", b"")
    return ours == theirs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built xml_events")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--thousands", type=int, default=3, help="how many documents to make")
    arguments = parser.parse_args()
    maker = Maker(arguments.seed)
    tally = collections.Counter()
    for _ in range(arguments.thousands):
        documents = [maker.document() for _ in range(1000)]
        request = "".join(f"{data.hex()}\n" for data in documents)
        answers = iter(
            subprocess.check_output([arguments.program], input=request, text=True).splitlines()
        )
        for data in documents:
            for keep_markup in (False, True):
                ours, theirs = next(answers), Oracle(data, keep_markup).events()
                if not agree(ours, theirs, data):
                    sys.exit(f"{data!r}\n{keep_markup=}\nGalley: {ours}\nExpat:  {theirs}")
            tally[ours if ours in ("invalid", "unsupported") else "read"] += 1
    print(dict(tally))
    if min(tally["read"], tally["invalid"]) < tally.total() / 4:
        sys.exit("too few documents of one kind for the comparison to mean much")


if __name__ == "__main__":
    main()
