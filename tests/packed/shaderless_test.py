"""A server's pack has no shader, and its materials have what their documents say."""

import json

from support.content import Game, address
from support.galley import ProjectTest, main
from support.samples import picture

SERVER = ("--variant", "server")
SEA = """
#pragma galley flags FOAM
#pragma galley enum LIGHTS 1 2 4
struct Wave { float2 direction; float height; };
cbuffer Material {
    float4 tint; float speed; int steps; bool calm; float4 ripples_uv[2]; Wave waves[2];
    float2x2 shear; float weights[3];
};
Texture2D ripples; SamplerState ripples_sampler;
float4 PSMain() : SV_Target { return tint; }
"""
WATER = """shader = "sea.hlsl"
state.blend = "alpha"
flags = { FOAM = true, LIGHTS = 2 }
textures.ripples = { texture = "chop.png", role = "normal", wrap = "mirror", scale = [2, 2] }
[parameters]
tint = "#2080ff80"
speed = { value = 1, min = 0, max = 2 }
steps = -3
calm = true
waves = [{ direction = [1, 0], height = 2 }, { direction = [0, 1], height = 3 }]
shear = [[1, 2], [3, 4]]
weights = [1, 2, 3]
"""
BAY = """parent = "water.mat"
flags.LIGHTS = 4
textures.ripples = { texture = "swell.png", offset = [0.5, 0] }
parameters = { tint = "#ff8000", speed = 0.5, "waves[1].height" = 7, "weights[1]" = 9 }
"""
GRAPH = {
    "version": 1,
    "parameters": {"Tint": [1, 0.5, 0.25], "Idle": 1},
    "nodes": {"tint": {"type": "parameter", "parameter": "Tint"},
              "out": {"type": "surface", "inputs": {"base_color": "tint"}}},
}
TREE = {
    "asset": {"version": "2.0"},
    "images": [{"uri": "chop.png"}],
    "textures": [{"source": 0}],
    "materials": [{"name": "Leaf", "doubleSided": True, "pbrMetallicRoughness": {
        "roughnessFactor": 0.25, "baseColorTexture": {"index": 0, "texCoord": 1}}}],
}


class Shaderless(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        self.server = self.project.root / "packed/desktop-server"
        self.project.write({"sea.hlsl": SEA, "water.mat": WATER, "bay.matinst": BAY,
                            "chop.png": picture(1), "swell.png": picture(2)})

    def test_instances_have_the_values_that_the_client_has(self) -> None:
        self.project.write({
            "paint.matgraph": json.dumps(GRAPH), "tree.gltf": json.dumps(TREE),
            "red.matinst": 'parent = "paint.matgraph"\nparameters = { Tint = [1, 0, 0], Idle = 2 }',
            "tree.gltf.metadata": 'model.material = "engine:/materials/standard.mat"'})
        warnings = self.project.cook()["diagnostics"]
        self.assertEqual(self.project.pack(*SERVER)["diagnostics"], warnings)
        shipped = self.project.assets("--from", self.server)
        self.assertNotIn("SHD", [each["type"] for each in shipped.values()])
        for folder in self.server, self.project.root / "cooked/desktop-server":
            Game(folder).hashes(list(shipped))
        for name in "water#instance", "bay", "paint#instance", "red", "tree#material/Leaf":
            client = self.project.run("inspect", address(name)).json
            server = self.project.run("inspect", address(name), "--from", self.server).json
            if "weights[0]" in client["parameters"]:  # nothing tells a short array from a vector
                weights = [client["parameters"].pop(f"weights[{i}]") for i in range(3)]
                client["parameters"]["weights"] = weights
            for key in "material", "state", "flags", "parameters", "textures":
                expected = client[key]
                if key == "flags":
                    expected.pop("ALPHA_MASK", None)
                self.assertEqual(server[key], expected, (name, key))

    def test_no_mistake_in_a_shader_stops_it(self) -> None:
        graph = GRAPH | {"parameters": {"Tint": [1, 1, 1]}}
        self.project.write({"sea.hlsl": '#include "absent"\n#if\n}{', "a.frag": "void main( {",
                            "paint.matgraph": json.dumps(graph),
                            "paint.matgraph.metadata": "shader.defines = ['float3=}']"})
        pack = self.project.pack(*SERVER)
        self.assertEqual(pack["diagnostics"], [])
        uncompiled = [each["address"] for each in pack["left_out"] if each["fate"] == "uncompiled"]
        self.assertEqual(uncompiled, [address(name) for name in ("a.frag", "paint#shader", "sea")])
        self.assertIn("shader.compile", self.project.text("why", "sea.hlsl", *SERVER).out)
        failed = {file for file, _ in self.project.cook(status=1).messages("error")}
        self.assertLessEqual({"sea.hlsl", "a.frag"}, failed)

    def test_the_report_tells_an_unreferenced_graph_from_a_shader(self) -> None:
        self.project.write({"galley.toml": "roots = 'game:/bay.matinst'",
                            "paint.matgraph": json.dumps(GRAPH)})
        self.project.cook(*SERVER)
        sources = [each["source"] for each in self.project.run("report", *SERVER)["unreferenced"]]
        self.assertEqual(sources, ["game:/paint.matgraph"])

    def test_what_is_wrong_without_a_shader_still_is(self) -> None:
        self.project.write({"a.mat": 'shader = "absent.hlsl"', "b.mat": 'shader = "chop.png"',
                            "c.matinst": 'parent = "water.mat"\nparameters.tint = "red"',
                            "d.matinst": 'parent = "water.mat"\ntextures.riples = "chop.png"',
                            "e.matinst": 'parent = "water.mat"\nflags.FOAM = 0.5'})
        errors = self.project.pack(*SERVER, status=1).messages("error")
        self.assertEqual(sorted(file[0] for file, _ in errors), list("abcde"))

    def test_a_server_that_needs_a_shader_must_compile_it(self) -> None:
        self.project.write({"waves.json": "1", "waves.json.metadata": "depends = 'sea.hlsl'"})
        ((file, message),) = self.project.pack(*SERVER, status=1).messages("error")
        self.assertEqual(file, "waves.json")
        self.assertIn(f"needs {address('sea')}, but that shader is not compiled", message)
        self.project.write({"sea.hlsl.metadata": "variant.server.shader.compile = true"})
        self.project.pack(*SERVER)
        self.assertIn("sea#pixel", self.project.assets("--from", self.server))
        self.assertIn("buffer", self.project.run("inspect", "water.mat", *SERVER).json)


if __name__ == "__main__":
    main()
