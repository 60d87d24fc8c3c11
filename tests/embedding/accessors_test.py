"""Each built-in type through the shared library, against the sources that it was cooked from."""

import ctypes
import hashlib
import math
import shutil
import struct
import unittest
import wave

from binding import Api, Failure, Game, plain
from PIL import Image
from running import copy_example
from support.galley import Project, main, paths
from support.gltf_scene import Gltf, gltf_text, strays
from support.samples import copy_harbor

SHADER = """
#pragma galley flags FOG
struct Wave { float2 along; float height; };
[[vk::binding(3, 1)]] cbuffer Sea { float4x4 to_clip; Wave waves[2][3]; };
[[vk::push_constant]] cbuffer Push { float time; };
[[vk::constant_id(5)]] const uint steps = 9;
float4 VSMain(float3 at : POSITION, out float2 uv : TEXCOORD0) : SV_Position {
    uv = waves[1][2].along * steps;
    return mul(to_clip, float4(at, time));
}
"""
TRIANGLE = ("VEC3", "f", [0, 0, 0, 1, 0, 0, 0, 1, 0])
STAGE = gltf_text(
    scenes=[{"name": "Act", "nodes": [0, 1, 2]}],
    nodes=[{"mesh": 0}, {"camera": 0}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}],
    cameras=[{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}}],
    materials=[{"name": "Blue"}],
    meshes=[
        {
            "name": "Sail",
            "weights": [0.25],
            "primitives": [
                {
                    "attributes": {"POSITION": TRIANGLE},
                    "targets": [{"POSITION": ("VEC3", "f", [0, 0, 2] * 3)}],
                    "extensions": {
                        "KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}
                    },
                }
            ],
        }
    ],
    animations=[
        {
            "samplers": [{"input": ("SCALAR", "f", [0, 2]), "output": ("SCALAR", "f", [0, 1])}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}],
        }
    ],
    extensions={
        "KHR_lights_punctual": {
            "lights": [{"type": "spot", "intensity": 7, "spot": {"outerConeAngle": 0.5}}]
        },
        "KHR_materials_variants": {"variants": [{"name": "Night"}]},
    },
)


def floats(count: int) -> ctypes.Array:
    return (ctypes.c_float * count)()


class Accessors(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.api, cls.project = Api(), cls.enterClassContext(Project("galley"))
        copy_example("opengl", cls.project)
        copy_harbor(cls.project)
        cls.root = cls.project.root
        cls.project.write(
            {
                "galley.toml": 'modules = "bin/harbor_module"\n'
                '[[rule]]\nmatch = "game:/UI/**"\ntexture.role = "sprite"\n',
                "Koi.glb.metadata": "collision.enabled = true\nmesh.meshlets = true\n",
                "sea.hlsl": SHADER,
                "Stage.gltf": STAGE,
                "opus.wav": (cls.root / "Sounds/horn.wav").read_bytes(),
                "opus.wav.metadata": 'audio.format = "opus"\n',
                "Sounds/horn.wav.metadata": 'audio.format = "pcm16"\n',
                "paint.matinst": 'parent = "engine:/materials/standard.mat"\n[parameters]\nroughness = 0.75\n',
                "lamp.data": '{"type": "Light", "kind": "spot", "intensity": 2.5, "shadows": true}',
            }
        )
        if paths.corpus and (font := paths.corpus / "fonts/NotoSans-Regular.ttf").exists():
            shutil.copy(font, cls.root / "noto.ttf")
        cls.project.cook()
        cls.game = cls.enterClassContext(Game(cls.api))
        cls.game.open(cls.game.source(cls.project.cooked))
        cls.get, cls.all, cls.load = cls.api.get, cls.api.all, cls.game.load

    def value(self, handle):
        info = self.get("value_info", handle)
        items = [self.value(self.api.value_at(handle, i)) for i in range(info.count)]
        keys = [plain(self.api.value_key(handle, i)) for i in range(info.count)]
        return [
            None,
            bool(info.integer),
            info.integer,
            info.number,
            info.string,
            items,
            dict(zip(keys, items)),
        ][info.kind]

    def test_types_and_entries_are_the_catalogs(self):
        for asset in self.project.assets().values():
            entry = self.get("find", self.game.registry, asset["address"])
            self.assertEqual(struct.pack("<I", entry.type), asset["type"].encode() + b"\0")
            self.assertIn(
                entry.type,
                [value for name, value in vars(self.api).items() if name.startswith("TYPE_")],
            )
            payload = self.game.bytes(self.load(asset["address"], entry.type))
            self.assertEqual(
                (entry.size, bytes(entry.hash)), (len(payload), hashlib.sha256(payload).digest())
            )

    def test_textures(self):
        with Image.open(self.root / "UI/anchor.png") as source:
            (mip,) = self.all("texture_mip", self.load("UI/anchor"))
            self.assertEqual((mip.bytes[3::4], mip.row_size), (source.tobytes()[3::4], 128))
        info = self.get("texture_info", self.load("scales"))
        self.assertEqual(
            (info.format, info.srgb, info.vulkan_format, info.block_size),
            (self.api.PIXEL_BC7, 1, 146, 16),
        )
        sizes = [
            (each.width, len(each.bytes)) for each in self.all("texture_mip", self.load("scales"))
        ]
        self.assertEqual(sizes, [(256 >> i, max(256 >> i, 4) ** 2) for i in range(9)])

    def test_atlases(self):
        atlas = self.load("UI/icons")
        info, sprite = self.get("atlas_info", atlas), self.get(
            "atlas_find_sprite", atlas, "flag_papa"
        )
        self.assertIn(sprite, self.all("atlas_sprite", atlas))
        self.assertEqual(self.get("texture_info", self.load(info.texture)).width, info.width)
        with Image.open(self.root / "UI/flag_papa.png") as source:
            self.assertEqual((sprite.original_width, sprite.original_height), source.size)
        self.assertRaisesRegex(Failure, "NOT_FOUND", self.get, "atlas_find_sprite", atlas, "flag")
        self.assertRaisesRegex(Failure, "WRONG_TYPE", self.get, "texture_info", atlas)

    def decoded(self, mesh, semantic):
        count = self.get("mesh_info", mesh).vertex_count
        index = [each.semantic for each in self.all("mesh_attribute", mesh)].index(semantic)
        self.get("mesh_decode", mesh, index, values := floats(4 * count), len(values))
        return [values[4 * i : 4 * i + 4] for i in range(count)]

    def test_mesh_buffers_and_collision(self):
        source, mesh = Gltf(self.root / "Koi.glb").vertices(), self.load("Koi#mesh/Koi")
        info, position = self.get("mesh_info", mesh), self.get("mesh_attribute", mesh, 0)
        self.assertEqual(
            (position.semantic, position.format),
            (self.api.SEMANTIC_POSITION, self.api.VERTEX_UNORM16X4),
        )
        stored = (
            struct.unpack_from("<3H", info.vertices, position.offset + i * position.stride)
            for i in range(info.vertex_count)
        )
        points = {
            tuple(x / 65535 * a + b for x, a, b in zip(each, position.scale, position.bias))
            for each in stored
        }
        self.assertEqual(strays(source, points, 0.001), [])
        part, lod = self.get("mesh_part", mesh, 0, 0), self.get("mesh_lod", mesh, 0)
        self.assertEqual(
            (part.index_count, len(info.indices)), (3 * lod.triangle_count, 2 * info.index_count)
        )
        self.assertEqual(
            sum(each.triangle_count for each in info.meshlets[: part.meshlet_count]),
            lod.triangle_count,
        )
        self.assertRaisesRegex(
            Failure, "OUT_OF_RANGE", self.get, "mesh_part", mesh, 0, info.lod_count
        )

        solid = self.get("collision_info", self.load("Koi#collision/Koi"))
        corners = {
            tuple(solid.positions[3 * i : 3 * i + 3])
            for i in solid.indices[: 3 * solid.triangle_count]
        }
        self.assertEqual(strays(source, corners, 0.001), [])

    def test_a_skinned_pose_by_nodes_and_by_bones(self):
        api, model = self.api, self.load("Koi")
        mesh, skeleton, clip = (
            self.load(self.get(f"model_{kind}", model, 0).address)
            for kind in ("mesh", "skeleton", "animation")
        )
        self.assertEqual(
            [bone.parent for bone in self.all("skeleton_bone", skeleton)], [-1, 0, 1, 2, 3, 4]
        )
        self.assertEqual(
            [joint.bone for joint in self.all("skeleton_joint", skeleton)], [*range(6)]
        )
        self.assertEqual(
            self.get("skeleton_find_bone", skeleton, self.get("animation_target", clip, 4).name), 4
        )
        self.assertEqual(
            (
                self.get("skeleton_info", skeleton).joint_count,
                self.get("animation_info", clip).duration,
            ),
            (6, 1),
        )
        vertices = [
            self.decoded(mesh, each)
            for each in (api.SEMANTIC_POSITION, api.SEMANTIC_JOINTS, api.SEMANTIC_WEIGHTS)
        ]
        binding = (ctypes.c_int32 * 6)()
        self.get("animation_bind", clip, skeleton, binding, 6)
        for rig, count, by, bound in (model, 7, "nodes", []), (skeleton, 6, "bones", [binding, 6]):
            pose, matrices, palette = (
                (api.Transform * count)(),
                (api.Matrix * count)(),
                (api.Matrix * 6)(),
            )
            self.get("pose_rest", rig, pose, count)
            self.get(f"pose_{by}", clip, 2.3, api.PLAYBACK_LOOP, *bound, pose, count)
            self.get("pose_matrices", rig, pose, matrices, count)
            self.get(f"skin_from_{by}", skeleton, matrices, count, palette, 6)
            skinned = {
                tuple(
                    sum(
                        w * palette[int(j)].m[4 * k + axis] * point[k]
                        for j, w in zip(joints, weights)
                        for k in range(4)
                    )
                    for axis in range(3)
                )
                for point, joints, weights in zip(*vertices)
            }
            self.assertEqual(
                strays(Gltf(self.root / "Koi.glb").vertices(0, 0.3), skinned, 0.003), []
            )

    def test_cameras_lights_morphs_and_variants(self):
        api, model, mesh = self.api, self.load("Stage"), self.load("Stage#mesh/Sail")
        nodes, scene = self.all("model_node", model), self.get("model_scene", model, 0)
        self.assertEqual(
            [(node.mesh, node.camera, node.light) for node in nodes],
            [(0, -1, -1), (-1, 0, -1), (-1, -1, 0)],
        )
        self.assertEqual((scene.name, scene.roots[: scene.root_count]), ("Act", [0, 1, 2]))
        self.assertEqual(
            [*self.get("model_camera", model, 0).values()], [0, 0.5, 0, 0.25, math.inf]
        )
        self.assertEqual(
            [*self.get("model_light", model, 0).values()],
            [api.LIGHT_SPOT, [1, 1, 1], 7, math.inf, 0, 0.5],
        )
        self.assertEqual(self.all("model_variant", model), ["Night"])
        self.assertEqual(
            self.get("model_variant_material", model, 0, 0, 0), "assets:/Game/Stage#material/Blue"
        )
        target = self.get("mesh_target", mesh, 0)
        self.assertEqual(
            (target.weight, nodes[0].morph_weights[0], target.reach.max[2]), (0.25, 0.25, 2)
        )
        self.assertEqual(
            self.get("mesh_target_delta", mesh, 0, api.SEMANTIC_POSITION, 0).semantic, 0
        )
        self.assertRaisesRegex(
            Failure, "NOT_FOUND", self.get, "mesh_target_delta", mesh, 0, api.SEMANTIC_UV, 0
        )
        clip = self.load(self.get("model_animation", model, 0).address)
        self.get("pose_weights", clip, 1.5, api.PLAYBACK_CLAMP, 0, weights := floats(1), 1)
        self.assertAlmostEqual(weights[0], 0.75, places=2)

    def test_materials(self):
        plain_one = self.load("Koi#material/Scales")
        slot = self.get("instance_find_slot", plain_one, "base_color")
        self.assertEqual(
            (slot.texture, slot.u_row, slot.use_mips),
            ("assets:/Game/scales#role/color", [1, 0, 0], 1),
        )
        self.assertEqual(self.get("instance_info", plain_one).cull, self.api.CULL_NONE)

        instance = self.load("paint")
        info = self.get("instance_info", instance)
        material = self.load(info.material)
        layouts = {each.name: each for each in self.all("material_parameter", material)}
        self.assertEqual(
            struct.unpack_from("<f", info.buffer, layouts["roughness"].offset), (0.75,)
        )
        self.assertEqual(
            self.get("instance_find_parameter", instance, "roughness").value, [0.75, 0, 0, 0]
        )
        self.assertEqual(
            {each.name for each in self.all("instance_parameter", instance)}, layouts.keys()
        )
        self.assertEqual(
            *(
                [each.name for each in slots]
                for slots in (
                    self.all("instance_slot", instance),
                    self.all("material_slot", material),
                )
            )
        )
        self.assertEqual(self.get("material_info", material).buffer_size, len(info.buffer))
        shader = self.load(self.get("material_shader", material, 0))
        variant = self.get("instance_variant", instance, shader)
        self.assertIn(
            "#pixel", self.get("shader_code_address", shader, self.api.STAGE_PIXEL, variant)
        )

    def test_shaders(self):
        api, index = self.api, self.load("sea")
        fog, info = self.get("shader_choice", index, "FOG", ""), self.get("shader_info", index)
        self.assertEqual(
            (info.variants[: info.variant_count], info.stages), ([0, fog], 1 << api.STAGE_VERTEX)
        )
        code = self.load(self.get("shader_code_address", index, api.STAGE_VERTEX, fog))
        self.assertEqual(self.get("shader_info", code).code[:4], struct.pack("<I", 0x07230203))
        self.assertRaisesRegex(
            Failure, "NOT_FOUND", self.get, "shader_code_address", index, api.STAGE_PIXEL, 0
        )

        reflection = self.game.own("reflection", self.get("shader_reflect", code))
        (sea,), members = self.all("reflection_binding", reflection), self.all(
            "reflection_member", reflection
        )
        self.assertEqual(
            (sea.name, sea.kind, sea.set, sea.binding), ("Sea", api.BINDING_UNIFORM_BUFFER, 1, 3)
        )
        self.assertEqual(
            (members[0].name, self.get("reflection_info", reflection).push_constant_size),
            ("time", 4),
        )
        to_clip, waves = members[sea.first_member :][: sea.member_count]
        self.assertEqual(
            (to_clip.vectors, waves.offset, waves.array_counts[:2], waves.array_strides[:2]),
            (4, 64, [2, 3], [48, 16]),
        )
        inner = members[waves.first_member :][: waves.member_count]
        self.assertEqual(
            [(each.name, each.offset) for each in inner], [("along", 0), ("height", 8)]
        )
        ends = self.all("reflection_input", reflection) + self.all("reflection_output", reflection)
        self.assertEqual(
            [(each.semantic, each.components) for each in ends], [("POSITION", 3), ("TEXCOORD0", 2)]
        )
        self.assertEqual(
            [(each.id, each.default_bits) for each in self.all("reflection_constant", reflection)],
            [(5, 9)],
        )

    def test_sounds(self):
        with wave.open(str(self.root / "Sounds/horn.wav")) as source:
            rate, data = source.getframerate(), source.readframes(source.getnframes())
        horn = self.load("Sounds/horn")
        info = self.get("sound_info", horn)
        self.assertEqual((info.codec, info.rate, info.data), (self.api.CODEC_PCM16, rate, data))
        self.assertEqual(b"".join(chunk.bytes for chunk in self.all("sound_chunk", horn)), data)
        self.assertRaisesRegex(Failure, "WRONG_TYPE", self.get, "opus_open", horn)

        frames = self.get("sound_info", self.load("opus")).frames
        reader = self.game.own("opus", self.get("opus_open", self.load("opus")))
        self.assertEqual(
            self.get("opus_read", reader, samples := floats(frames + 9), len(samples)), frames
        )
        source = [each / 32768 for (each,) in struct.iter_unpack("<h", data)]
        self.assertAlmostEqual(
            *(math.hypot(*each) / math.sqrt(len(each)) for each in (source, samples)), delta=0.02
        )
        self.get("opus_seek", reader, frames - 5)
        self.assertEqual(self.get("opus_read", reader, samples, 9), 5)
        self.get("opus_set_looping", reader, 1)
        self.get("opus_seek", reader, frames - 5)
        self.assertEqual(self.get("opus_read", reader, samples, 9), 9)

    def pieces(self, name, kind):
        """The head, and the bytes of each mip or chunk."""
        api, registry, found = self.api, self.game.registry, []
        address = api.slice(f"assets:/Game/{name}")
        head = self.game.own("asset", api.load_head(registry, kind, address, 0))
        self.get("wait", registry, head)
        while piece := api.load_piece(registry, head, len(found), 0):
            self.get("wait", registry, self.game.own("asset", piece))
            found.append(self.game.bytes(piece))
        return head, found

    def test_streaming_gives_what_a_whole_load_does(self):
        head, mips = self.pieces("scales", self.api.TYPE_TEXTURE)
        whole = self.load("scales")
        self.assertEqual(self.get("texture_info", head), self.get("texture_info", whole))
        self.assertEqual(mips, [mip.bytes for mip in self.all("texture_mip", whole)])

        head, chunks = self.pieces("opus", self.api.TYPE_SOUND)

        @self.api.ChunkFinder
        def find(_, index, size):
            size[0] = len(chunks[index])
            return ctypes.cast(chunks[index], ctypes.c_void_p).value

        count = self.get("sound_info", head).frames
        streamed, held = (
            self.game.own("opus", self.get("opus_open", each)) for each in (head, self.load("opus"))
        )
        self.get("opus_read", held, expected := floats(count), count)
        self.get("opus_read_chunks", streamed, find, None, samples := floats(count), count)
        self.assertEqual(bytes(samples), bytes(expected))
        self.assertRaisesRegex(Failure, "ARGUMENT", self.get, "opus_read", streamed, samples, count)

    def test_no_reader_opens_on_a_sound_whose_bytes_were_let_go(self):
        for heads_only in (0, 1):
            with Game(self.api) as game:
                game.open(game.source(self.project.cooked))
                loader = self.api.Loader(
                    type=self.api.TYPE_SOUND, drop_bytes=1, heads_only=heads_only
                )
                self.get("add_loader", game.registry, loader)
                sound = game.load("opus")
                self.assertRaisesRegex(Failure, "UPLOADED", self.get, "opus_open", sound)

    def test_fonts(self):
        if not (self.root / "noto.ttf").exists():
            self.skipTest("no corpus")
        font = self.load("noto")
        info, letter = self.get("font_info", font), self.get("font_glyph", font, ord("A"))
        self.assertEqual(
            (info.family, self.get("texture_info", self.load(info.texture)).width),
            ("Noto Sans", info.texture_width),
        )
        self.assertAlmostEqual(letter.advance, 0.639, places=3)
        self.assertEqual((letter.missing, self.get("font_glyph", font, 0x1F41F).missing), (0, 1))
        self.assertIn(ord("A"), self.all("font_character", font))
        self.assertAlmostEqual(self.get("font_kerning", font, ord("A"), ord("V")), -0.04, places=3)

    def test_data(self):
        lamp = self.load("lamp")
        root = self.game.own("value", self.get("data_read", lamp))
        self.assertEqual(self.get("data_info", lamp).type, "Light")
        self.assertLessEqual(
            {"kind": "spot", "intensity": 2.5, "shadows": True}.items(), self.value(root).items()
        )
        self.assertEqual(self.value(self.api.value_find(root, self.api.slice("color"))), [1, 1, 1])
        self.assertIsNone(self.api.value_find(root, self.api.slice("colour")))

    def test_levels_and_prefabs(self):
        level, prefab = self.load("Scenes/dock"), self.load("Scenes/cargo")
        self.assertEqual(
            [(each.name, each.parent) for each in self.all("scene_entity", prefab)],
            [("cargo", -1), ("lantern", 0)],
        )
        self.assertEqual(
            (self.all("scene_tag", prefab, 0), self.get("scene_info", level).name),
            (["freight"], "dock"),
        )
        columns = self.all("scene_column", level)
        index = [column.type for column in columns].index("RigidBody")
        bodies = self.value(self.game.own("value", self.get("scene_read_column", level, index)))
        names = [
            self.get("scene_entity", level, owner).name
            for owner in columns[index].owners[: columns[index].count]
        ]
        self.assertLessEqual(
            {"tea": 40, "gunpowder": 40}.items(),
            {name: body["mass"] for name, body in zip(names, bodies, strict=True)}.items(),
        )
        settings = self.value(self.game.own("value", self.get("scene_read_settings", level)))
        self.assertEqual(settings["Environment"]["sky"], "assets:/Game/Textures/sky")


if __name__ == "__main__":
    main()
