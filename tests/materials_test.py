"""Materials and instances, from documents and real shaders to cooked payloads."""

import json
import math
import struct
from base64 import b64encode

from support.galley import ProjectTest, main
from support.samples import picture

SEA = """
#pragma galley flags FOAM FOG ALPHA_MASK
#pragma galley enum QUALITY LOW HIGH
#pragma galley exclude FOAM QUALITY=LOW
#include "tone.hlsli"
struct Wave { float2 direction; float height; };
[[vk::binding(0, 0)]] cbuffer Frame { float time; };
[[vk::binding(0, 1)]] cbuffer Material {
    float4 tint;
    float speed;
    int steps;
    uint seed;
    bool calm;
    float4 ripples_uv[2];
    Wave waves[2];
    float2x2 shear;
    float _pad;
};
[[vk::binding(1, 1)]] Texture2D ripples_texture;
[[vk::binding(2, 1)]] SamplerState ripples_sampler;
[[vk::binding(3, 1)]] TextureCube sky;
[[vk::binding(4, 1)]] SamplerState SkySampler;
float4 PSMain() : SV_Target { return tone(tint); }
"""
TONE = "float4 tone(float4 color) { return color * 2; }\n"
MATERIAL = """# The open sea.
shader = "sea.hlsl"

[parameters]
tint = "#2080ff"
speed = { value = 0.25, min = 0, max = 2 }
steps = -3
seed = 4294967295
calm = true
waves = [{ direction = [1, 0], height = 2 }, { direction = [0, 1], height = 3 }]
shear = [[1, 2], [3, 4]]

[textures]
ripples = { texture = "chop.png", role = "normal", wrap = "mirror" }
sky = "sky.texture"
"""
SKY = "[cube]\n" + "".join(
    f'{sign}_{axis} = "chop.png"\n' for axis in "xyz" for sign in ("positive", "negative")
)
STANDARD = "engine:/materials/standard.mat"


def linear(byte: int) -> float:
    share = byte / 255
    return share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4


class MaterialTest(ProjectTest):
    program = "galley"

    def inspect(self, name: str) -> dict:
        return self.project.run("inspect", f"assets:/Game/{name}").json

    def buffer(self, name: str) -> bytes:
        payload = self.project.payload(name)
        offset, size = struct.unpack_from("<QQ", payload, payload.index(b"BUFF") + 8)
        return payload[offset : offset + size]

    def assert_errors(self, extension: str, cases: dict[str, str]) -> None:
        """Each document fails with its text, at the place that it marks with `^`."""
        names = {f"bad{i}.{extension}": text for i, text in enumerate(cases)}
        self.project.write({name: text.replace("^", "") for name, text in names.items()})
        found = self.project.cook(status=1)["diagnostics"]
        for name, text in names.items():
            with self.subTest(text):
                (error,) = [d for d in found if d["file"] == name and d["severity"] == "error"]
                self.assertIn(cases[text], " ".join([error["message"], *error.get("notes", [])]))
                before = text[: text.index("^")].split("\n")
                place = (len(before), len(before[-1]) + 1)
                self.assertEqual((error["line"], error["column"]), place)


class Sea(MaterialTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write({"sea.hlsl": SEA, "tone.hlsli": TONE, "water.mat": MATERIAL})
        self.project.write({"chop.png": picture(1), "swell.png": picture(2), "sky.texture": SKY})

    def test_values_lie_where_the_shader_reads_them_even_if_it_does_not(self):
        self.assertEqual(self.project.cook()["diagnostics"], [])
        material = self.inspect("water")
        self.assertEqual(material["shaders"], ["assets:/Game/sea"])
        self.assertEqual(material["buffer"], {"set": 1, "binding": 0, "size": 128})
        self.assertEqual(material["parameters"]["calm"], {"type": "bool", "offset": 28})
        self.assertNotIn("_pad", material["parameters"])
        sky = {"set": 1, "binding": 3, "dimension": "cube", "sampler": {"set": 1, "binding": 4}}
        self.assertEqual(material["textures"]["sky"], sky)
        expected = struct.pack("<4ffiII", linear(32), linear(128), 1, 1, 0.25, -3, 2**32 - 1, 1)
        expected += struct.pack("<8f", 1, 0, 0, 0, -0.0, 1, 0, 0)
        expected += struct.pack("<3f4x3f4x2f8x2f8x", 1, 0, 2, 0, 1, 3, 1, 2, 3, 4)
        self.assertEqual(self.buffer("water#instance"), expected)
        ripples = self.inspect("water#instance")["textures"]["ripples"]
        self.assertEqual(ripples["address"], "assets:/Game/chop#role/normal")

    def test_inspect_shows_whole_numbers_and_booleans_as_such(self):
        self.project.cook()
        values = self.inspect("water#instance")["parameters"]
        shown = json.dumps([values[key] for key in ("speed", "steps", "seed", "calm")])
        self.assertEqual(shown, "[0.25, -3, 4294967295, true]")

    def test_a_missing_texture_is_reported_where_it_is_named_and_not_at_the_heirs(self):
        self.project.write({"bay.matinst": 'parent = "water.mat"\ntextures.ripples = "swell.png"'})
        self.project.write({"cove.matinst": 'parent = "bay.matinst"'})
        self.project.write({"pool.matinst": 'parent = "cove.matinst"'})
        self.project.remove("swell.png")
        for selection in ([], [], ["pool.matinst"]):
            errors = self.project.cook(*selection, status=1).messages("error")
            self.assertEqual([file for file, _ in errors], ["bay.matinst"])
        self.project.write({"own.matinst": 'parent = "water.mat"\n'
                                           'textures.ripples = "assets:/Game/swell"'})
        errors = self.project.cook(status=1).messages("error")
        self.assertEqual([file for file, _ in errors], ["bay.matinst", "own.matinst"])

    def test_each_wrong_entry_is_reported_in_one_cook(self):
        wrong = {
            '"#2080ff"': '"#20"',
            "min = 0,": "min = 3,",
            "steps =": "stepz =",
            '"mirror"': '"mirrored"',
            '"sky.texture"': '"chop.png"\n[flags]\nFOG = 3\nFAOM = true\n[state]\ncull = "all"',
        }
        text = MATERIAL
        for old, new in wrong.items():
            text = text.replace(old, new)
        instance = """parent = "water.mat"
            state.blend = "add"
            flags.FOG = "yes"
            parameters.speed = 3
            parameters.calm = "very"
            textures.riples = "chop.png"
            textures.sky = "chop.png"
        """
        self.project.write({"bad.mat": text, "worse.matinst": instance})
        self.project.write({"keys.mat": 'shader = "sea.hlsl"\nblend = "mask"\nflags = 1'})
        lines = {}
        for each in self.project.cook(status=1)["diagnostics"]:
            if each["severity"] == "error":
                lines.setdefault(each["file"], []).append(each["line"])
        expected = {"bad.mat": [5, 6, 7, 14, 15, 17, 18, 20], "worse.matinst": [2, 3, 4, 5, 6, 7]}
        self.assertEqual(lines, expected | {"keys.mat": [2, 3]})
        self.assertFalse({"bad", "worse", "keys"} & set(self.project.assets()))

    def test_graph_shows_no_fragment_that_does_not_exist(self):
        self.project.cook()
        shown = self.project.text("graph", "water.mat").out
        self.assertRegex(shown, r"requires +assets:/Game/chop#role/normal\n")
        self.assertNotIn("shape", shown)

    def test_an_instance_holds_all_that_its_chain_says(self):
        bay = {
            "parent": "../water.mat",
            "state": {"blend": "mask", "cull": "none"},
            "flags": {"FOAM": True, "QUALITY": "HIGH"},
            "parameters": {"speed": 1, "waves[1].height": 9},
            "textures": {"ripples": {"texture": "../swell.png", "scale": [2, 3], "uv_set": 1}},
        }
        cove = """parent = "coast/bay.matinst"
                  state.blend = "additive"
                  parameters.tint = [0.5, 0.25, 0]
                  textures.ripples.rotation = 30"""
        self.project.write({"coast/bay.matinst": "// calm\n" + json.dumps(bay)})
        self.project.write({"cove.matinst": cove})
        self.assertEqual(self.project.cook()["diagnostics"], [])
        self.assertTrue(self.inspect("coast/bay")["flags"]["ALPHA_MASK"])
        found = self.inspect("cove")
        self.assertEqual(found["flags"], {"ALPHA_MASK": False, "FOAM": True, "QUALITY": "HIGH"})
        state = [found["state"][key] for key in ("blend", "cull", "depth_write")]
        self.assertEqual(state, ["additive", "none", False])
        values = [found["parameters"][key] for key in ("tint", "speed", "waves[1].height")]
        self.assertEqual(values, [[0.5, 0.25, 0, 1], 1, 9])
        self.assertEqual(found["textures"]["ripples"]["wrap"], ["mirror", "mirror"])
        seed, *rows = struct.unpack_from("<I4x8f", self.buffer("cove"), 24)
        self.assertEqual(seed, 2**32 - 1)
        for ours, exact in zip(rows, [math.sqrt(3), 1.5, 0, 1, -1, 1.5 * math.sqrt(3), 0, 0]):
            self.assertAlmostEqual(ours, exact, places=6)
        needed = {f"assets:/Game/{name}" for name in ("water", "swell#role/normal", "sky")}
        self.assertEqual(set(self.project.assets()["cove"]["dependencies"]), needed)

    def test_an_edit_to_shader_code_cooks_no_material(self):
        self.project.write({"bay.matinst": 'parent = "water.mat"\nflags.FOG = true'})
        self.project.cook()
        before = self.project.tree()
        self.project.write({"tone.hlsli": "// Brighter.\n\n" + TONE})
        self.assertEqual(self.project.cook()["cooked"], 1)
        self.assertEqual(self.project.tree(), before)
        self.project.write({"tone.hlsli": TONE.replace("2", "3")})
        self.assertEqual(self.project.cook()["cooked"], 1)
        self.assertNotEqual(self.project.tree(), before)

    def test_a_repainted_image_cooks_no_material_and_yet_its_shape_is_checked(self):
        self.project.write({"bay.matinst": 'parent = "water.mat"\ntextures.ripples = "calm.png"'})
        self.project.write({"calm.png": picture(3)})
        self.project.cook()
        self.project.write({"calm.png": picture(4, side=16)})
        self.assertEqual(self.project.cook()["cooked"], 1)
        self.project.write({"bay.matinst": 'parent = "water.mat"\ntextures.ripples = "sky.texture"'})
        [(file, message)] = self.project.cook(status=1).messages("error")
        self.assertEqual(file, "bay.matinst")
        self.assertIn("takes a flat texture, and 'sky.texture' is a cube map", message)

    def test_a_new_layout_or_default_reaches_every_instance(self):
        self.project.write({"bay.matinst": 'parent = "water.mat"'})
        self.project.write({"cove.matinst": 'parent = "bay.matinst"\nparameters.steps = 7'})
        self.project.cook()
        material = self.project.payload("water")
        self.project.write({"water.mat": MATERIAL.replace("0.25", "1.5")})
        self.assertEqual(self.project.cook()["cooked"], 3)
        self.assertEqual(self.project.payload("water"), material)
        swapped = SEA.replace("float speed;\n    int steps;", "int steps; float speed;")
        self.project.write({"sea.hlsl": swapped})
        self.assertEqual(self.project.cook()["cooked"], 4)
        self.assertEqual(struct.unpack_from("<if", self.buffer("cove"), 16), (7, 1.5))
        self.assert_equals_clean_cook()

    def test_mistakes_in_an_instance(self):
        cases = {
            "parameters.^sped = 1": "unknown parameter 'sped'; did you mean 'speed'?",
            "parameters.^ripples = 1": "belongs under [textures]",
            "parameters.speed = ^2.5": "'speed' must be from 0 to 2, not 2.5",
            "parameters.speed = ^nan": "takes a finite number",
            "parameters.speed = ^[1]": "not a list of 1",
            "parameters.speed = ^{ value = 1 }": "not a table",
            "parameters.steps = ^1.5": "is an int: it takes a whole number",
            "parameters.seed = ^-1": "from 0 to 4294967295, not -1",
            "parameters.calm = ^1": "takes true or false",
            "parameters.tint = ^[1, 2]": "a list of 4",
            "parameters.tint = ^#ff0000": "put a colour in quotes",
            'parameters.tint = ^"#12345g"': "'#rrggbb'",
            'parameters.tint = [1, ^"red", 1, 1]': "not 'red'",
            "parameters.waves = ^[{ height = 1 }]": "takes a list of 2, not a list of 1",
            "parameters.waves = [{ ^hight = 1 }, {}]": "did you mean 'waves[0].height'?",
            "flags.^FOAN = true": "unknown flag 'FOAN'; did you mean 'FOAM'?",
            "flags.FOG = ^1": "takes true or false",
            'flags.QUALITY = ^"ULTRA"': "the choices are LOW, HIGH",
            'flags = { FOAM = true, ^QUALITY = "LOW" }': "excludes every variant",
            'textures.^riples = "chop.png"': "did you mean 'ripples'?",
            'textures.^tint = "chop.png"': "belongs under [parameters]",
            'textures.sky = ^"chop.png"': "takes a cube map, and 'chop.png' is a flat texture",
            'textures.ripples = ^"sky.texture"': "takes a flat texture",
            'textures.ripples = ^""': "this path is empty",
            'textures.ripples = ^"chp.png"': "chp.png",
            'textures.ripples = ^"art\\tile.png"': "control character",
            'textures.ripples.wrap = ^"clmp"': "clamp",
            'state.blend = ^"add"': "additive",
            '^blend = "alpha"': "it belongs under [state]",
            '^shader = "sea.hlsl"': "an instance has its parent's",
        }
        cases = {f'parent = "water.mat"\n{text}': said for text, said in cases.items()}
        cases['parent = ^"chop.png"'] = "is neither a material nor an instance"
        cases['parent = ^"lake.mat"'] = "lake.mat"
        cases["^[parameters]"] = "needs a key 'parent'"
        self.assert_errors("matinst", cases)

    def test_mistakes_in_a_material(self):
        cases = {
            "parameters.^tnit = 1": "unknown parameter 'tnit'; did you mean 'tint'?",
            "parameters = { speed = 1, steps = 1, ^time = 0 }": "in the shader's buffer 'Frame'",
            'parameters.speed = { type = ^"float3", value = 1 }': "as float, not as float3",
            "parameters.speed = { value = ^3, max = 2 }": "must be at most 2, not 3",
            "parameters.speed = { value = 1, min = ^3, max = 2 }": "above its max",
            "parameters.speed = { ^vaule = 1 }": "did you mean 'value'?",
            "parameters.^speed = { min = 1 }": "needs a key 'value'",
            'buffer = ^"Materail"': "did you mean 'Material'?",
            'textures.^skye = "sky.texture"': "did you mean 'sky'?",
            "textures.^sky = {}": "takes a cube map",
            'textures.ripples.sampler = ^"linear"': "unknown shader sampler 'linear'",
            'textures = { ripples = {}, ^foam = { variable = "ripples" } }': "have one binding",
            'textures.^ripples = { role = "nromal" }': "nromal",
        }
        cases = {f'shader = "sea.hlsl"\n{text}': said for text, said in cases.items()}
        cases['shader = ^"chop.png"'] = "is no shader"
        cases['shader = ^"tone.hlsli"'] = "tone.hlsli"
        cases['shader = ^"sea.hlsl#pixel"'] = "is one stage"
        cases['shader = ["sea.hlsl", ^"sea.hlsl"]'] = "has a pixel stage too"
        cases['^parent = "water.mat"'] = "ends in .matinst"
        self.assert_errors("mat", cases)

    def test_what_is_left_out_is_named(self):
        self.project.write({"water.mat": MATERIAL.replace("sky =", "#").replace("waves =", "#")})
        warnings = [message for _, message in self.project.cook().messages("warning")]
        self.assertEqual([text.split(": ")[1] for text in warnings], ["waves", "sky"])

    def test_so_is_a_member_that_one_item_of_a_list_leaves_out(self):
        self.project.write({"sea.hlsl": SEA.replace("float height;", "float height, pad0;")})
        self.project.write({"water.mat": MATERIAL.replace(", height = 3", "")})
        warnings = [message for _, message in self.project.cook().messages("warning")]
        self.assertEqual([text.split(": ")[1] for text in warnings], ["waves[1].height"])

    def test_a_cycle_of_instances_is_shown(self):
        self.project.write({"a.matinst": 'parent = "b.matinst"'})
        self.project.write({"b.matinst": 'parent = "a.matinst"'})
        errors = dict(self.project.cook(status=1).messages("error"))
        self.assertRegex(errors["a.matinst"], r"require each other: .*a\.matinst.*b\.matinst")

    def test_a_graph_of_the_same_name_is_reported_with_both_files(self):
        self.project.write({"water.matgraph": "{}"})
        errors = self.project.text("cook", status=1).err
        self.assertRegex(errors, r"water\.mat\b.*water\.matgraph|water\.matgraph.*water\.mat\b")
        self.assertNotIn("water", self.project.assets())

    def test_moving_files_keeps_paths_right(self):
        bay = '{"parent": "water.mat#instance", "textures": {"ripples": "white"}}'
        self.project.write({"bay.matinst": bay})
        self.project.text("mv", "chop.png", "art/chop.png")
        self.project.text("mv", "water.mat", "looks/water.mat")
        moved = MATERIAL.replace('"sea', '"../sea').replace('"sky', '"../sky')
        moved = moved.replace('"chop', '"../art/chop')
        self.assertEqual((self.project.root / "looks/water.mat").read_text(), moved)
        bay = bay.replace("water", "looks/water")
        self.assertEqual((self.project.root / "bay.matinst").read_text(), bay)
        self.assertEqual(self.project.cook()["diagnostics"], [])


class OtherShaders(MaterialTest):
    def test_glsl_stages_in_two_files(self):
        block = "#version 450\nlayout(binding = 2) uniform Look { float size; %s } %s;\n"
        vertex = block % ("", "u") + "void main() { gl_Position = vec4(u.size); }"
        pixel = block % ("vec3 tint;", "look") + """
            layout(binding = 3) uniform sampler2D skin;
            layout(location = 0) out vec4 color;
            void main() { color = texture(skin, look.tint.xy); }"""
        material = """shader = ["a.vert", "a.frag"]
                      parameters = { size = 2, tint = [3, 4, 5] }
                      textures.skin = "black" """
        self.project.write({"a.vert": vertex, "a.frag": pixel, "look.mat": material})
        self.assertEqual(self.project.cook()["diagnostics"], [])
        self.assertEqual(self.buffer("look#instance"), struct.pack("<f12x3f4x", 2, 3, 4, 5))
        skin = self.inspect("look")["textures"]["skin"]
        self.assertEqual(skin["sampler"], {"set": 0, "binding": 3})

    def test_two_files_that_give_one_binding_to_different_things(self):
        vertex = "cbuffer Draw { float4 at; }; float4 VSMain() : SV_Position { return at; }"
        pixel = "Texture2D skin%s; float4 PSMain() : SV_Target { return skin.Load(0); }"
        material = 'shader = ["a.hlsl", "b.hlsl"]\ntextures.skin = "black"'
        self.project.write({"a.hlsl": vertex, "b.hlsl": pixel % "", "look.mat": material})
        said = "this shader has 'skin' at set 0, binding 0, where an earlier one has 'Draw'"
        self.assertEqual(self.project.cook().messages("warning"), [("look.mat", said)])
        self.project.write({"b.hlsl": pixel % " : register(t0)"})
        self.assertEqual(self.project.cook()["diagnostics"], [])

    def test_a_suffix_is_left_out_only_where_that_is_asked_for(self):
        shader = """cbuffer Look { float clip_value, size_value, fade_value, fade; };
                    float4 PSMain() : SV_Target { return 1; }"""
        values = "parameters = { clip = 1, size_value = 2, fade_value = 3, fade = 4 }"
        self.project.write({"a.hlsl": shader, "look.mat": f'shader = "a.hlsl"\n{values}'})
        self.assertEqual(self.project.cook()["diagnostics"], [])
        self.assertEqual(self.buffer("look#instance"), struct.pack("<4f", 1, 2, 3, 4))

    def test_what_a_material_cannot_bind(self):
        shader = """Texture2D grass, rock; Texture3D mist; Texture2D tiles[4]; SamplerState common;
                    [[vk::push_constant]] cbuffer Draw { float fade; };
                    cbuffer Look { float3 tint; };
                    float4 PSMain() : SV_Target { return 1; }"""
        self.project.write({"land.hlsl": shader})
        cases = {
            'textures = { ^grass = { wrap = "clamp" }, rock = {} }': "share a sampler",
            "textures.^mist = {}": "which is 3d",
            "textures.^tiles = {}": "array of descriptors",
            "parameters.^fade = 1": "is a push constant",
            "parameters.^grass = 1": "belongs under [textures]",
            "parameters.^tnt = 1": "did you mean 'tint'?",
        }
        self.assert_errors("mat", {f'shader = "land.hlsl"\n{k}': v for k, v in cases.items()})

    def test_init_passes_other_tools_files_through(self):
        foreign = {
            "unity.mat": "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!21 &21\nMaterial:\n",
            "matlab.mat": b"MATLAB 5.0 MAT-file, Platform: PCWIN64\0\1IM\xff",
            "godot.mat": b"RSRC\0\0\0\0shader=\xfe",
            "other.mat": '{"diffuse": [1, 1, 1]}',
        }
        self.project.write(foreign | {"broken.mat": 'shader = "a.hlsl\n'})
        self.project.remove("galley.toml")
        self.project.text("init")
        errors = self.project.cook(status=1).messages("error")
        self.assertEqual([file for file, _ in errors], ["broken.mat"])
        types = {name: asset["type"] for name, asset in self.project.assets().items()}
        self.assertEqual(types, dict.fromkeys(foreign, "RAW"))


class Models(MaterialTest):
    def write_model(self, parent: str, **material: object) -> None:
        model = {
            "asset": {"version": "2.0"},
            "images": [{"uri": "bark.png"}],
            "textures": [{"source": 0, "sampler": 0}],
            "samplers": [{"wrapS": 33071}],
            "materials": [{"name": "Leaf"} | material],
        }
        rule = f'[[rule]]\nmatch = "game:/*.gltf"\nmodel.material = "{parent}"'
        self.project.write({"tree.gltf": json.dumps(model), "bark.png": picture()})
        self.project.write({"galley.toml": rule})

    def test_a_plain_description_becomes_an_instance_of_the_standard_material(self):
        pbr = {"roughnessFactor": 0.25, "baseColorTexture": {"index": 0, "texCoord": 1}}
        self.write_model(STANDARD, alphaMode="MASK", doubleSided=True, pbrMetallicRoughness=pbr)
        self.project.cook()
        leaf = self.inspect("tree#material/Leaf")
        self.assertEqual(leaf["material"], "assets:/Engine/materials/standard")
        self.assertEqual((leaf["flags"], leaf["state"]["cull"]), ({"ALPHA_MASK": True}, "none"))
        self.assertEqual([leaf["parameters"][key] for key in ("metallic", "roughness")], [1, 0.25])
        color, normal = leaf["textures"]["base_color"], leaf["textures"]["normal"]
        self.assertEqual(color["address"], "assets:/Game/bark#role/color")
        self.assertEqual((color["uv_set"], color["wrap"]), (1, ["clamp", "repeat"]))
        self.assertEqual(normal["address"], "assets:/Engine/textures/flat_normal#role/normal")

    def test_a_slots_own_role_decides_for_files_and_embedded_images(self):
        shader = "Texture2D occlusion, emissive; float4 PSMain() : SV_Target { return 1; }"
        slots = 'occlusion = { role = "mask" }\nemissive = { role = "%s" }'
        self.write_model("game:/a.mat", occlusionTexture={"index": 0}, emissiveTexture={"index": 1})
        model = json.loads((self.project.root / "tree.gltf").read_text())
        image = b64encode(picture(side=64)).decode()
        model["images"].append({"uri": f"data:image/png;base64,{image}"})
        model["textures"].append({"source": 1})
        self.project.write({"toon.hlsl": shader, "tree.gltf": json.dumps(model)})
        for role, pixels in ("data", "bc7"), ("normal", "bc5"):
            self.project.write({"a.mat": 'shader = "toon.hlsl"\n[textures]\n' + slots % role})
            self.project.cook()
            textures = self.inspect("tree#material/Leaf")["textures"]
            self.assertEqual(textures["occlusion"]["address"], "assets:/Game/bark#role/mask")
            embedded = self.project.run("inspect", textures["emissive"]["address"])
            self.assertEqual(embedded["format"], pixels)

    def test_the_setting_may_have_a_fragment_and_follows_a_move(self):
        shader = "cbuffer Material { float glow; }; float4 PSMain() : SV_Target { return 1; }"
        material = 'shader = "toon.hlsl"\nparameters.glow = 1'
        self.project.write({"toon.hlsl": shader, "a.mat": material})
        ways = {
            "galley.toml": ("game:/%s.mat", "game:/%s.mat#instance", "assets:/Game/%s#instance"),
            "tree.gltf.metadata": ("%s.mat", "%s.mat#instance", "assets:/Game/%s"),
        }
        for file, spellings in ways.items():
            for spelling in spellings:
                with self.subTest(file=file, spelling=spelling):
                    self.write_model(spelling % "a")
                    if file != "galley.toml":
                        setting = f'model.material = "{spelling % "a"}"'
                        self.project.write({"galley.toml": "", file: setting})
                    self.project.text("mv", "a.mat", "looks/b.mat")
                    mended = (self.project.root / file).read_text()
                    self.assertIn(f'"{spelling % "looks/b"}"', mended)
                    self.project.cook()
                    leaf = self.inspect("tree#material/Leaf")
                    self.assertEqual(leaf["material"], "assets:/Game/looks/b")
                    self.project.text("mv", "looks/b.mat", "a.mat")

        self.project.write({"tree.gltf.metadata": 'model = { material = "a.mat", up = "y" }'})
        self.project.text("mv", "tree.gltf", "wood/tree.gltf")
        self.assertEqual((self.project.root / "wood/tree.gltf.metadata").read_text(),
                         'model = { material = "../a.mat", up = "y" }')

    def test_a_material_takes_what_it_has_a_place_for(self):
        shader = """cbuffer Material { float3 base_color; float roughness; float glow; };
                    float4 PSMain() : SV_Target { return 1; }"""
        material = """shader = "toon.hlsl"
                      state.blend = "additive"
                      [parameters]
                      base_color = [0, 0, 0]
                      roughness = { value = 0, max = 0.5 }
                      glow = 4"""
        self.project.write({"toon.hlsl": shader, "ghost.mat": material})
        pbr = {"baseColorFactor": [0.5, 0.25, 1, 0.75], "baseColorTexture": {"index": 0}}
        self.write_model("ghost.mat", pbrMetallicRoughness=pbr)
        warnings = "".join(message for _, message in self.project.cook().messages("warning"))
        self.assertIn("roughness is clamped", warnings)
        expected = struct.pack("<5f12x", 0.5, 0.25, 1, 0.5, 4)
        self.assertEqual(self.buffer("tree#material/Leaf"), expected)
        self.assertEqual(self.inspect("tree#material/Leaf")["state"]["blend"], "additive")
        needed = self.project.assets()["tree#material/Leaf"]["dependencies"]
        self.assertEqual(needed, ["assets:/Game/ghost"])


if __name__ == "__main__":
    main()
