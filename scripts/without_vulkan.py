"""without_vulkan.py LIBRARY COPY: a copy of a shared library that does not need Vulkan's loader.

Dear ImGui is packaged as one library with all its back ends, so it links the loader, OpenGL and GLFW,
although we use none of those back ends. The copy links none of the three: their functions are weak in
it, and stay null. This is for ELF64, little-endian.
"""

import re
import struct
import sys
from pathlib import Path
from typing import NamedTuple

SHT_DYNAMIC, SHT_DYNSYM = 6, 11
DT_NEEDED, DT_SONAME = 1, 14
STB_WEAK, SHN_UNDEF = 2, 0

UNUSED_LIBRARY = re.compile(rb"lib(vulkan|GL|glfw)\.so")
UNUSED_FUNCTION = re.compile(rb"(vk|gl|glfw)[A-Z]")


class Section(NamedTuple):
    type: int
    offset: int
    size: int
    link: int  # the section that has its names
    entry_size: int

    def entries(self) -> range:
        return range(self.offset, self.offset + self.size, self.entry_size)


def without_vulkan(image: bytearray) -> bytearray:
    start, size, count = struct.unpack_from("<Q10xHH", image, 0x28)
    sections = [
        Section(*struct.unpack_from("<4xI16xQQI12xQ", image, start + i * size))
        for i in range(count)
    ]
    (symbols,) = (each for each in sections if each.type == SHT_DYNSYM)
    (dynamic,) = (each for each in sections if each.type == SHT_DYNAMIC)
    names = sections[symbols.link].offset

    for at in symbols.entries():
        name, info, section = struct.unpack_from("<IBxH", image, at)
        if section == SHN_UNDEF and UNUSED_FUNCTION.match(image, names + name):
            image[at + 4] = STB_WEAK << 4 | info & 0xF

    # Under the original's name, the loader might find the original.
    kept = b""
    for at in dynamic.entries():
        tag, value = struct.unpack_from("<qQ", image, at)
        is_unused = tag == DT_NEEDED and UNUSED_LIBRARY.match(image, names + value)
        if not is_unused and tag != DT_SONAME:
            kept += image[at : at + dynamic.entry_size]
    image[dynamic.offset : dynamic.offset + dynamic.size] = kept.ljust(dynamic.size, b"\0")
    return image


if __name__ == "__main__":
    library, copy = map(Path, sys.argv[1:])
    made = without_vulkan(bytearray(library.read_bytes()))
    if not copy.exists() or copy.read_bytes() != made:  # or all would be linked again
        copy.write_bytes(made)
