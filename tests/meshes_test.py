"""The settings `mesh.*`, from a project's rules to what `inspect` shows."""

from support.galley import ProjectTest, main

# A square, and a triangle that has two corners at one place.
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
SQUARE += "o Square\nf 1/1 2/2 3/3 4/4\nf 1/1 2/2 2/3\n"

ONE_VERTEX_STRUCT = """
[[rule]]
match = "game:/**"
[rule.mesh.layout]
streams = "interleaved"
position = "float3"
normal = "snorm8x4"
tangent = "snorm8x4"
uv = "half2"
uv_sets = 1
color = "none"
joints = "none"
"""


class Meshes(ProjectTest):
    program = "galley"

    def cooked_square(self, files: dict[str, str]):
        self.project.write({"sail.obj": SQUARE, **files})
        self.assertEqual(self.project.cook().counts(), {"cooked": 1})
        return self.project.run("inspect", "assets:/Game/sail#mesh/Square")

    def test_a_mesh_is_compact_and_counts_what_it_dropped(self):
        mesh = self.cooked_square({})
        self.assertEqual((mesh["triangles"], mesh["dropped_triangles"], mesh["vertices"]), (2, 1, 4))
        formats = {"position": "unorm16x4", "normal": "snorm8x4", "uv0": "unorm16x2"}
        self.assertEqual(mesh["attributes"], formats)

    def test_a_sidecar_changes_one_key_of_a_rules_layout(self):
        sidecar = 'mesh.layout.normal = "float3"\n'
        mesh = self.cooked_square({"galley.toml": ONE_VERTEX_STRUCT, "sail.obj.metadata": sidecar})
        formats = {"position": "float3", "normal": "float3", "tangent": "snorm8x4", "uv0": "half2"}
        self.assertEqual(mesh["attributes"], formats)

    def test_a_format_that_cannot_hold_its_attribute_is_refused_at_its_line(self):
        self.project.write({"sail.obj": SQUARE, "sail.obj.metadata": '\nmesh.layout.uv = "float3"\n'})
        errors = self.project.text("cook", status=1).err
        self.assertRegex(errors, r"sail\.obj\.metadata:2:\d+: error: .*float3")
        self.assertIn("float2", errors)


if __name__ == "__main__":
    main()
