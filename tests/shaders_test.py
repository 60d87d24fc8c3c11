"""Shaders: stages, variants, includes and reflection. spirv-val judges every module."""

import shutil
from pathlib import Path

from support.galley import ProjectTest, main
from support.shaders import spirv_in, tool, validate_all

PIXEL = "float4 PSMain() : SV_Target { return %s; }\n"
LIT = """#pragma galley flags SKINNED FOG
#include "lib/fog.hlsli"
cbuffer Object : register(b1) { float4x4 world; float4 tint; };
struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD; };
float3 bend(float3 p) {
#ifdef SKINNED
    p *= 2;
#endif
    return p;
}
Varyings VSMain(float3 position : POSITION, float2 uv : TEXCOORD0) {
    Varyings result = {mul(world, float4(bend(position), 1)), uv};
    return result;
}
float4 PSMain(Varyings input) : SV_Target { return fog(tint * input.uv.x); }
"""
FOG = """#pragma once
float4 fog(float4 color) {
#if FOG
    color *= 0.5;
#endif
    return color;
}
"""


class ShaderTest(ProjectTest):
    program = "galley"

    def cook(self, files, environment="vulkan1.2"):
        """Cooks without a word, and gives the addresses."""
        self.project.write(files)
        self.assertEqual(self.project.cook(status=None)["diagnostics"], [])
        validate_all(self.project, environment)
        return sorted(self.project.assets())

    def inspect(self, name):
        return self.project.run("inspect", f"assets:/Game/{name}")

    def code(self, name):
        return spirv_in(self.project.root / self.project.assets()[name]["file"])

    def listing(self, name):
        return tool("spirv-dis", "-", input=self.code(name)).stdout.decode()


class EntryPoints(ShaderTest):
    def test_each_way_to_name_one(self):
        main_pixel = PIXEL.replace("PSMain", "main") % 1
        names = self.cook(
            {
                "attribute.hlsl": '[shader("pixel")] float4 shade() : SV_Target { return 1; }\n'
                + PIXEL % 0,
                "custom.hlsl": "[numthreads(1, 1, 1)] void CSMain() {}\n"
                "float4 main_vs() : SV_Position { return 0; }",
                "ToneMapHDRPS_2.hlsl": main_pixel,
                "sky.frag": main_pixel,
                "threads.hlsl": "[numthreads(1, 1, 1)] void main() {}",
                "blur.comp.glsl": "#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}",
                "told.glsl": "#version 450\n#pragma shader_stage(vertex)\nvoid main() {}",
                "set.hlsl": PIXEL.replace("PSMain", "paint") % 1 + PIXEL % 0,
                "set.hlsl.metadata": 'shader.entry.pixel = "paint"',
                "borrowed.hlsl": '#define NAME(s) s##Main\n#include "body.hlsli"',
                "body.hlsli": PIXEL.replace("PSMain", "NAME(PS)") % 1,
            }
        )
        stages = "ToneMapHDRPS_2#pixel attribute#pixel blur.comp#compute borrowed#pixel"
        stages += " custom#compute custom#vertex set#pixel sky.frag#pixel"
        stages += " threads#compute told#vertex"
        self.assertEqual([name for name in names if "#" in name], stages.split())
        ones = ("attribute", "borrowed", "set", "sky.frag")
        self.assertEqual(len({self.code(f"{name}#pixel") for name in ones}), 1)

    def test_one_glsl_file_may_hold_several_stages(self):
        text = """#version 450
            #if defined(GALLEY_VERTEX) && defined(GL_EXT_multiview) && __VERSION__ == 450 && VULKAN
            void main() { gl_Position = vec4(1); }
            #elif defined(GALLEY_PIXEL) && !defined(GL_no_such_extension)
            layout(location = 0) out vec4 color;
            void paint() { color = vec4(dFdx(gl_FragCoord.x)); }
            #endif"""
        entries = 'shader.entry = { vertex = "main", pixel = "paint" }'
        names = self.cook({"both.glsl": text, "both.glsl.metadata": entries})
        self.assertEqual(names, ["both", "both#pixel", "both#vertex"])

    def test_a_helper_beside_main_is_none(self):
        text = "#version 450\nvec4 vert(int i) { return vec4(i); }\nvoid main() { vert(1); }"
        self.assertEqual(self.cook({"a.frag": text}), ["a.frag", "a.frag#pixel"])

    def test_glsl_task_and_mesh_shaders(self):
        head = "#version 460\n#extension GL_EXT_mesh_shader : require\n"
        head += "layout(local_size_x = 32) in;\n"
        names = self.cook(
            {
                "a.task": head + "void main() { EmitMeshTasksEXT(1, 1, 1); }",
                "a.mesh": head + "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n"
                "void main() { SetMeshOutputsEXT(3, 1); }",
                "ogre.mesh": b"\x00\x10[MeshSerializer_v1.8]\n\x00\x30",
            }
        )
        self.assertEqual(names, ["a.mesh", "a.mesh#mesh", "a.task", "a.task#task"])
        self.assertEqual(self.inspect("a.mesh#mesh")["workgroup"], [32, 1, 1])

    def test_a_file_without_one_is_an_include(self):
        guarded = "#ifndef TAPS\n#error define TAPS first\n#endif\nfloat taps() { return TAPS; }"
        self.assertEqual(self.cook({"a.hlsl": guarded, "b.glsl": "vec3 up;", "c.hlsl": ""}), [])

    def test_init_passes_other_engines_shaders_through(self):
        (self.project.root / "galley.toml").unlink()
        old = "#version 330\nuniform vec4 tint;\nout vec4 color;\nvoid main() { color = tint; }"
        self.project.write({"old.frag": old, "new.hlsl": "uniform float4 tint;\n" + PIXEL % "tint"})
        self.project.text("init")
        self.cook({})
        types = {name: asset["type"] for name, asset in self.project.assets().items()}
        self.assertEqual(types, {"old.frag": "RAW", "new": "SHD", "new#pixel": "SHD"})


class Variants(ShaderTest):
    def test_equal_code_is_stored_once(self):
        names = self.cook({"lit.hlsl": LIT, "lib/fog.hlsli": FOG})
        suffixes = ("", "+FOG", "+FOG+SKINNED", "+SKINNED")
        stages = [f"lit#{stage}{suffix}" for stage in ("pixel", "vertex") for suffix in suffixes]
        self.assertEqual(names, ["lit", *stages])
        self.assertEqual(validate_all(self.project), 4)
        self.assertEqual(self.code("lit#pixel+FOG"), self.code("lit#pixel+FOG+SKINNED"))
        self.assertNotEqual(self.code("lit#pixel+FOG"), self.code("lit#pixel"))

    def test_enumerations_and_exclusions(self):
        text = "#pragma galley enum QUALITY LOW MID HIGH\n"
        text += "#pragma galley exclude FOG QUALITY!=HIGH\n"
        text += "#if QUALITY == QUALITY_HIGH\n#define GAIN BEST\n"
        text += "#else\n#define GAIN QUALITY\n#endif\n"
        settings = 'shader.flags = ["FOG"]\nshader.exclude = ["!FOG QUALITY=MID"]\n'
        settings += 'shader.defines = ["BEST=7.5"]'
        names = self.cook({"a.hlsl": text + PIXEL % "GAIN", "a.hlsl.metadata": settings})
        stages = ["a#pixel", "a#pixel+FOG+QUALITY=HIGH", "a#pixel+QUALITY=HIGH"]
        self.assertEqual(names, ["a", *stages])
        self.assertIn("OpConstant %float 7.5", self.listing("a#pixel+QUALITY=HIGH"))
        index = self.inspect("a")
        self.assertEqual(index["enums"], {"QUALITY": ["LOW", "MID", "HIGH"]})
        self.assertEqual((index["flags"], index["variants"]), (["FOG"], 3))

    def test_exclusions_tame_a_vast_product(self):
        flags = [f"F{n}" for n in range(40)]
        text = f"#pragma galley flags {' '.join(flags)}\n"
        text += "".join(f"#pragma galley exclude {a} {b}\n" for a in flags for b in flags if a < b)
        self.assertEqual(len(self.cook({"a.hlsl": text + PIXEL % 1})), 1 + 41)

    def test_without_compilation_the_source_is_not_looked_at(self):
        files = {"lit.hlsl": '#include "absent"\n}{', "lit.hlsl.metadata": "shader.compile = false"}
        self.assertEqual(self.cook(files), ["lit"])
        self.assertIs(self.inspect("lit")["compiled"], False)

    def test_every_setting_gives_valid_code(self):
        with_halves = LIT.replace("float4 tint", "half4 tint")
        self.project.write({"lit.hlsl": with_halves, "lib/fog.hlsli": FOG})
        codes = set()
        for setting in ("", 'optimize = "none"', "half_types = true", 'environment = "vulkan1.0"'):
            self.cook({"lit.hlsl.metadata": f"[shader]\n{setting}"})
            codes.add(self.code("lit#pixel+FOG"))
        validate_all(self.project, "vulkan1.0")
        self.assertEqual(len(codes), 4)
        self.cook({"lit.hlsl.metadata": 'shader.optimize = "size"'})

    def test_the_number_of_threads_changes_nothing(self):
        shutil.copytree(Path(__file__).parent.parent / "bench/shaders", self.project.root / "pbr")
        source = self.project.root / "pbr/pbr.hlsl"
        source.write_text(source.read_text().replace("ALPHA_TEST CLEARCOAT EMISSIVE FOG IBL ", ""))
        self.project.cook("-j1")
        alone = self.project.tree()
        self.project.remove(".galley")
        self.project.remove("cooked")
        self.project.cook("-j4")
        self.assertEqual(self.project.tree(), alone)
        self.assertEqual(validate_all(self.project), 8)


class Includes(ShaderTest):
    def setUp(self):
        super().setUp()
        optional = '#pragma galley flags X\n#if X\n#include "lib/fog.hlsli"\n#endif\n' + PIXEL % 2
        users = {"lit.hlsl": LIT, "x.hlsl": optional}
        self.cook(users | {"lib/fog.hlsli": FOG, "other.hlsl": PIXEL % 1})

    def test_an_edit_cooks_exactly_the_users_and_leaves_the_index(self):
        before = self.project.assets()
        self.project.write({"lib/fog.hlsli": FOG.replace("0.5", "0.25")})
        self.assertEqual(self.project.cook().counts(), {"cooked": 2, "up_to_date": 1})
        after = self.project.assets()
        changed = [name for name in after if after[name]["hash"] != before[name]["hash"]]
        self.assertEqual(changed, ["lit#pixel+FOG", "lit#pixel+FOG+SKINNED"])
        self.assertEqual(self.project.tree(), self.project.clean_tree())

    def test_how_a_file_is_saved_changes_no_byte(self):
        before = self.project.tree()
        commented = "// Fog \u00a9\n\n/* and\nhaze */" + FOG.replace("color *=", "col\\\nor  *=")
        for encoding in ("utf-8-sig", "utf-16", "cp1252"):
            text = commented.replace("*=", "*=" if encoding == "cp1252" else "\u00a0*=")
            self.project.write({"lib/fog.hlsli": text.replace("\n", "\r\n").encode(encoding)})
            self.assertEqual(self.project.cook()["diagnostics"], [])
            self.assertEqual(self.project.tree(), before)

    def test_debug_information_has_the_real_files_and_lines(self):
        self.cook({"lit.hlsl.metadata": "shader.debug = true"})
        listing = self.listing("lit#pixel+FOG")
        file = listing.split(' = OpString "lib/fog.hlsli"')[0].split()[-1]
        self.assertRegex(listing, rf"OpLine {file} 4 \d+\n.* OpVectorTimesScalar")
        self.assertIn("color *= 0.5;", listing)

    def test_search_paths_come_after_the_including_files_folder(self):
        self.cook(
            {
                "s/a.hlsl": '#include <kit/top.h>\n#include "../shared/kit/top.h"\n'
                + PIXEL % "top()",
                "s/a.hlsl.metadata": 'shader.include_paths = ["game:/first", "game:/shared"]',
                "shared/kit/top.h": '#pragma once\n#include "./gain.h"\n'
                "float top() { return GAIN; }",
                "shared/gain.h": "#define GAIN 2",
            }
        )
        self.assertIn("OpConstant %float 2", self.listing("s/a#pixel"))
        for path, gain in (("first/gain.h", 3), ("shared/kit/gain.h", 4)):
            self.project.write({path: f"#define GAIN {gain}"})
            self.assertEqual(self.project.cook()["cooked"], 1)
            self.assertIn(f"OpConstant %float {gain}", self.listing("s/a#pixel"))

    def test_mv_keeps_an_include_true(self):
        self.project.text("mv", "lib/fog.hlsli", "haze.hlsli")
        self.assertIn('#include "haze.hlsli"', (self.project.root / "lit.hlsl").read_text())
        self.cook({})

    def test_mv_mends_includes_in_includes(self):
        self.cook({"lib/fog.hlsli": '#include "noise.inc"\n' + FOG, "lib/noise.inc": ""})
        self.project.text("mv", "lib/noise.inc", "math/")
        self.project.text("mv", "lib/fog.hlsli", "haze.hlsli")
        self.assertIn('#include "math/noise.inc"', (self.project.root / "haze.hlsli").read_text())
        self.cook({})

    def test_a_missing_include_may_come_and_equal_shaders_get_their_own(self):
        text = '#include "gain.hlsli"\n' + PIXEL % "GAIN"
        self.project.write({"a/s.hlsl": text, "b/s.hlsl": text, "a/gain.hlsli": "#define GAIN 3"})
        self.assertEqual(self.project.cook(status=1)["failed"], 1)
        self.cook({"b/gain.hlsli": "#define GAIN 4"})
        for folder, gain in (("a", 3), ("b", 4)):
            self.assertIn(f"OpConstant %float {gain}", self.listing(f"{folder}/s#pixel"))
        self.assert_equals_clean_cook()


class Reflection(ShaderTest):
    def bindings(self, name):
        found = self.inspect(name)["bindings"]
        return [(each["name"], each["kind"], each["set"], each["binding"]) for each in found]

    def test_registers_are_kept_apart_and_open_bindings_agree_across_variants(self):
        text = """#pragma galley flags DETAIL
            cbuffer Frame : register(b0) { float gain; };
            Texture2D albedo : register(t0);
            SamplerState linear_wrap : register(s0);
            RWBuffer<uint> marks : register(u0, space2);
            [[vk::binding(1)]] TextureCubeArray probes[];
            #if DETAIL
            Texture2D detail;
            #endif
            Texture3D volumes[2];
            float4 PSMain(float3 uv : TEXCOORD1) : SV_Target {
                return volumes[1].Sample(linear_wrap, uv) * gain;
            }"""
        self.cook({"a.hlsl": text})
        frame, volumes = ("Frame", "uniform_buffer", 0, 0), ("volumes", "texture", 0, 3)
        sampler = ("linear_wrap", "sampler", 0, 300)
        textures = [("probes", "texture", 0, 1), ("detail", "texture", 0, 2), volumes]
        rest = [("albedo", "texture", 0, 100), sampler, ("marks", "storage_texel_buffer", 2, 400)]
        self.assertEqual(self.bindings("a"), [frame, *textures, *rest])
        self.assertEqual(self.bindings("a#pixel"), [frame, volumes, sampler])
        self.assertRegex(self.listing("a#pixel"), r"(?s)Binding 3\n.*Binding 300\n.*Binding 0\n")
        images = self.inspect("a")["bindings"][1:4]
        shapes = [(each["dimension"], each["layered"], each["count"]) for each in images]
        self.assertEqual(shapes, [("cube", True, 0), ("2d", False, 1), ("3d", False, 2)])
        uv = {"name": "uv", "semantic": "TEXCOORD1", "location": 0, "type": "float32x3"}
        self.assertEqual(self.inspect("a#pixel")["inputs"], [uv])

    def test_each_way_to_give_a_binding(self):
        text = """layout(binding = 0) Texture2D a;
            layout(binding = 3, set = 1) Texture2D b;
            [[vk::binding(2 << 1, 1)]] Texture2D c;
            Texture2D d : register(space2);"""
        self.cook({"a.hlsl": text + PIXEL % 0})
        places = [(name, *place) for name, _, *place in self.bindings("a")]
        self.assertEqual(places, [("a", 0, 0), ("b", 1, 3), ("c", 1, 4), ("d", 2, 0)])

    def test_a_storage_image_has_the_format_that_it_names(self):
        text = '[[vk::image_format("rgba8")]] RWTexture2D<float4> a;\n'
        text += '[[vk::binding(1)]] [[vk::image_format("r11g11b10f")]] RWTexture2D<float3> b;\n'
        self.cook({"a.hlsl": text + PIXEL % "a[uint2(0, 0)] + b[uint2(0, 0)].x"})
        self.assertRegex(self.listing("a#pixel"), "(?s) Rgba8\n.* R11fG11fB10f\n")

    def test_a_layout_that_variants_contradict_is_marked(self):
        text = "#pragma galley flags X\ncbuffer Grows { float a;\n#if X\nfloat b;\n#endif\n};\n"
        text += "cbuffer Moves {\n#if X\nfloat c;\n#endif\nfloat d; };\n"
        self.cook({"a.hlsl": text + PIXEL % 0})
        grows, moves = self.inspect("a")["bindings"]
        self.assertEqual(([m["name"] for m in grows["members"]], grows["size"]), (["a", "b"], 8))
        self.assertEqual((grows.get("varies"), moves.get("varies")), (None, True))

    def test_system_values_that_glslang_lacks_are_built_in(self):
        text = "float4 PSMain(uint rate : SV_ShadingRate, float3 b : SV_Barycentrics) : SV_Target"
        self.cook({"a.hlsl": text + " { return b.x * rate; }"})
        self.assertNotIn("inputs", self.inspect("a#pixel").json)
        self.assertRegex(self.listing("a#pixel"), "(?s)BuiltIn ShadingRate.*BuiltIn BaryCoord")

    def test_every_stage_may_ask_for_its_lane(self):
        lanes = "WaveGetLaneIndex() + WaveGetLaneCount()"
        vertex = f"float4 VSMain() : SV_Position {{ return {lanes}; }}\n"
        self.cook({"a.hlsl": vertex + PIXEL % lanes})
        self.assertEqual(self.listing("a#pixel").count(" Flat\n"), 2)
        self.assertNotIn(" Flat\n", self.listing("a#vertex"))

    def test_an_array_without_a_size_stays_without(self):
        text = "Texture2D maps[] : register(t0);\nStructuredBuffer<float> gains[];\n"
        text += "namespace far { Texture2D a[], b[]; }\n"
        text += "float4 PSMain(uint i : I) : SV_Target {"
        text += "return maps[i].Load(0) + maps[9].Load(0); }"
        self.cook({"a.hlsl": text})
        self.assertEqual([each["count"] for each in self.inspect("a")["bindings"]], [0] * 4)
        self.assertIn("OpTypeRuntimeArray", self.listing("a#pixel"))

    def test_export_gives_the_module(self):
        self.cook({"a.hlsl": PIXEL % 1})
        file = self.project.outside / "a.spv"
        self.project.text("export", "assets:/Game/a#pixel", "-o", file)
        self.assertEqual(file.read_bytes(), self.code("a#pixel"))
        refusal = self.project.text("export", "assets:/Game/a", "-o", file, status=None)
        self.assertIn("such as #pixel", refusal.err)


if __name__ == "__main__":
    main()
