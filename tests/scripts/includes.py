"""The layering rules, and a scan of every #include against them.

The rules list what is allowed, so a new folder, library or system header fails until it is given
its place here.
"""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

# What each folder may include besides itself, and through those what they may. `*` stands for one
# folder with all below it; two such folders are separate layers. include/galley/x and
# include/galley_internal/x count as src/x.
SHIPPED = {
    "src/core": [],
    "src/jobs": ["src/core"],
    "src/data": ["src/core"],
    "src/formats": ["src/data"],
    "src/runtime": ["src/formats", "src/jobs"],
    "src/scene": ["src/runtime"],
    "src/render/graph": ["src/core"],
    "src/render/rhi": ["src/core"],
    "src/render/passes": ["src/scene", "src/render/graph", "src/render/rhi"],
    "src/platform": ["src/core"],
    "src/tracy": ["src/jobs"],
    "src/opus": ["src/formats"],
    "src/extension": ["src/formats", "src/c"],  # for the C API's plain types
    "src/c": ["src/runtime", "src/opus", "src/http"],
    "src/http": ["src/runtime"],
}
LAYERS = SHIPPED | {
    "tools/os": [*SHIPPED],
    "tools/documents": [*SHIPPED],
    "tools/cook/interface": [*SHIPPED],
    "tools/cook": ["tools/cook/interface", "tools/documents", "tools/os"],
    "tools/processors/*": ["tools/cook/interface", "tools/documents"],
    "tools/processors/texture": ["tools/cook/interface", "tools/documents"],
    "tools/processors/geometry": [*SHIPPED],
    "tools/processors/mesh": ["tools/processors/geometry", "tools/cook/interface"],
    "tools/processors/animation": ["tools/processors/geometry", "tools/cook/interface"],
    "tools/processors/derived": ["tools/processors/geometry", "tools/cook/interface"],
    "tools/processors/model": [
        "tools/processors/animation",
        "tools/processors/derived",
        "tools/processors/material",
        "tools/processors/mesh",
        "tools/processors/texture",  # for embedded images
    ],
    "tools/processors/model_export": ["tools/processors/geometry", "tools/processors/texture"],
    "tools/processors/shader": ["tools/cook/interface", "tools/documents"],
    "tools/processors/material": [
        "tools/processors/data",
        "tools/processors/shader",
        "tools/processors/texture",
    ],
    "tools/processors/material_graph": ["tools/processors/material"],
    "tools/processors/font": ["tools/processors/texture_documents"],  # for the atlas
    "tools/processors/texture_documents": ["tools/processors/texture"],
    "tools/processors/data": ["tools/cook/interface", "tools/documents"],
    "tools/processors/scene": ["tools/processors/data"],  # for references
    "tools/processors/frame": ["tools/processors/data"],
    "tools/processors/builtin": [
        "tools/processors/*",
        "tools/processors/font",
        "tools/processors/frame",
        "tools/processors/material_graph",
        "tools/processors/model",
        "tools/processors/model_export",
        "tools/processors/scene",
    ],
    "tools/processors/hosted": ["tools/processors/builtin"],
    "tools/worker": ["tools/cook", "tools/processors/hosted"],
    "tools/serve": ["tools/cook"],
    "tools/pack": ["tools/cook"],
    "tools/farm": ["tools/cook"],
    "tools/view": ["tools/cook"],
    "tools/viewer": ["tools/view", "tools/cli"],
    "tools/editor/core": ["tools/serve", "tools/processors/builtin"],
    "tools/editor/level": ["tools/editor/core"],
    "tools/editor/level/panels": ["tools/editor/level", "tools/editor/ui", "tools/view"],
    "tools/editor/ui": ["tools/os", "tools/documents"],
    "tools/editor/content": ["tools/editor/core"],
    "tools/editor/materials": ["tools/editor/core"],
    "tools/editor/app/panels": ["tools/editor/core", "tools/editor/ui"],
    "tools/editor/app": [
        "tools/editor/app/panels",
        "tools/editor/level/panels",
        "tools/editor/materials/panels",
        "tools/view",
        "tools/cli",
    ],
    "tools/editor/content/panels": ["tools/editor/content", "tools/editor/ui", "tools/view"],
    "tools/editor/materials/panels": ["tools/editor/materials", "tools/editor/content/panels"],
    "tools/cli": ["tools/farm", "tools/pack", "tools/serve", "tools/processors/builtin"],
}

# Third-party headers, by how their names start, with the folders that may see them.
LIBRARIES = {
    "xxhash.h": ("src/core/", "tools/"),
    "cpuid.h": ("src/core/",),
    "intrin.h": ("src/", "tools/"),
    "immintrin.h": ("src/", "tools/"),
    "hwy/": ("src/data/xml_scanner", "tools/"),
    "entt/": ("src/scene/component_pool.cpp",),
    "toml++/": ("tools/documents/",),
    "utf8proc.h": ("tools/documents/",),
    "yaml-cpp/": ("tools/documents/",),
    "sqlite3.h": ("tools/cook/",),
    "CLI/": ("tools/cli/",),
    "Imf": ("tools/processors/texture/images/isolated/",),
    "tiffio.h": ("tools/processors/texture/images/isolated/",),
    "glslang/": ("tools/processors/shader/compiler/",),
    "spirv-tools/": ("tools/processors/shader/compiler/",),
    "assimp/": ("tools/processors/model/assimp/",),
    "draco/": ("tools/processors/model/draco/",),
    "sndfile.h": ("tools/processors/audio/isolated/",),
    "opus": ("src/opus/", "tools/processors/audio/isolated/"),
    "ft2build.h": ("tools/processors/font/isolated/",),
    "freetype/": ("tools/processors/font/isolated/",),
    "meshoptimizer.h": ("tools/processors/",),
    "jerror.h": ("tools/processors/",),
    "jpeglib.h": ("tools/processors/",),
    "libdeflate.h": ("tools/processors/",),
    "png.h": ("tools/processors/",),
    "simdjson.h": ("tools/processors/",),
    "turbojpeg.h": ("tools/processors/",),
    "webp/": ("tools/processors/",),
    "zlib.h": ("tools/processors/", "examples/harbor/Plugins/tiled/"),
    "zstd": (
        "src/formats/",
        "tools/cook/store/",
        "tools/pack/",
        "tools/processors/",
        "examples/harbor/Plugins/tiled/",
    ),
    "lz4": ("src/formats/", "tools/pack/"),
    "tracy/": ("src/tracy/",),
    "common/Tracy": ("src/tracy/",),
    "vulkan/": ("src/render/rhi/vulkan/",),
    "curl/": ("src/http/", "tools/cook/shared/"),
    "SDL": ("src/platform/",),
    "imgui": (
        "tools/editor/ui/",
        "tools/editor/app/",
        *(f"tools/editor/{part}/panels/" for part in ("content", "level", "materials")),
    ),
    "GL": ("examples/opengl/",),
}

PLATFORM_FILE = re.compile(r"(src/core|tools/os)/.*_(posix|windows)\.(cpp|h)")
STANDARD_HEADER = re.compile(r"[a-z_]+")
C_HEADERS = {"inttypes.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h", "string.h", "time.h"}
LOSE_WAKE_UPS = {"barrier", "latch", "semaphore"}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')


def layer_of(path: str) -> tuple[str, str] | None:
    """The rule that covers the file `path`, and the folder that the rule stands for there."""
    parts = re.sub("^include/galley(_internal)?/", "src/", path).split("/")[:-1]
    for size in range(len(parts), 0, -1):
        folder = "/".join(parts[:size])
        for rule in (folder, f"{posixpath.dirname(folder)}/*"):
            if rule in LAYERS:
                return rule, folder
    return None


def reach_of(rule: str) -> set[str]:
    return {below for used in LAYERS[rule] for below in {used} | reach_of(used)}


def resolve(root: Path, file: str, name: str, quoted: bool) -> str | None:
    """The file of ours that `name` means in `file`."""
    beside = [posixpath.dirname(file)] if quoted else []
    for folder in (*beside, "include", "src", "tools", "tests", "bench"):
        path = posixpath.normpath(f"{folder}/{name}")
        if (root / path).is_file():
            return path
    return None


def fault_of_own(file: str, header: str) -> str | None:
    if file.startswith("include/galley_internal/") and not header.startswith("include/"):
        return f"{header} is private to its layer"
    public = header.startswith("include/galley/")
    if file.startswith(("include/galley/", "examples/")) and not public:
        neighbours = file.startswith("examples/") and header.startswith("examples/")
        return None if neighbours else f"{header} is not public"
    if file.startswith("examples/"):
        return None
    rule, folder = layer_of(file)
    header_rule, header_folder = layer_of(header) or (None, posixpath.dirname(header))
    if header_folder == folder:
        return None
    if header_rule not in reach_of(rule):
        return f"{folder} may not use {header_folder}"
    if header.startswith("src/"):
        return f"{header} is private to {header_folder}"
    return None


def fault_of_foreign(file: str, name: str) -> str | None:
    if STANDARD_HEADER.fullmatch(name):
        return None
    if name in C_HEADERS and (file.endswith(".c") or file.startswith("include/galley/c/")):
        return None
    if file.startswith("include/"):
        return f"a public header may not include {name}"
    for start, folders in LIBRARIES.items():
        if name.startswith(start):
            return None if file.startswith(folders) else f"{name} is for {' and '.join(folders)}"
    if PLATFORM_FILE.fullmatch(file):
        return None
    return f"{name} is no known library, and system headers are for platform files"


def faults_in(root: Path, file: str) -> Iterator[str]:
    if not file.startswith("examples/") and not layer_of(file):
        yield f"{file}: its folder is in no layer"
        return
    for number, line in enumerate((root / file).read_text("utf-8").splitlines(), 1):
        if not (match := INCLUDE.match(line)):
            continue
        header = resolve(root, file, match[2], quoted=match[1] == '"')
        if file.startswith(("src/", "include/")) and match[2] in LOSE_WAKE_UPS:
            fault = f"<{match[2]}> can hang with MinGW's GCC 12; see tests/support/latch.h"
        elif not file.endswith(("_test.cpp", "_test.h")):
            fault = fault_of_own(file, header) if header else fault_of_foreign(file, match[2])
        elif header and file.startswith("src/") and header.startswith("tools/"):
            fault = "the tests of src/ must build without the tools"
        else:
            fault = None
        if fault:
            yield f"{file}:{number}: {fault}"


def code_files(root: Path) -> list[str]:
    return sorted(
        path.relative_to(root).as_posix()
        for folder in ("include", "src", "tools", "examples")
        for path in (root / folder).rglob("*")
        if path.suffix in (".h", ".hpp", ".inl", ".c", ".cpp")
    )


def scan(root: Path) -> list[str]:
    """A line for each #include under `root` that breaks a rule."""
    return [fault for file in code_files(root) for fault in faults_in(root, file)]
