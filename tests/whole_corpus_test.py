"""`galley init`, `cook` and `pack` on all of the corpus at once."""

from support.content import assert_same_bytes
from support.galley import ProjectTest, main
from support.samples import copy_sources

BROKEN = "images/png/pngsuite-malformed"
LAMP = "models/gltf/pbr/AnisotropyBarnLamp/glTF-KTX2-Basisu/AnisotropyBarnLamp"
LAMP_MAPS = ("anisotropy", "basecolor", "normalbump", "occlusionroughnessmetal")

# What docs/development.md lists, with the name that each is refused by.
REFUSED = {
    "images/ktx2/color_grid_basis.ktx2": "Basis Universal",
    "images/ktx2/color_grid_uastc_zstd.ktx2": "Basis Universal",
    **{f"{LAMP}_{name}.ktx2": "Basis Universal" for name in LAMP_MAPS},
    "models/fbx/ufbx/maya_cube_6100_ascii.fbx": "FBX 6100",
    "models/fbx/ufbx/maya_cube_6100_binary.fbx": "FBX 6100",
}


class WholeCorpus(ProjectTest):
    program = "galley"

    def test_only_the_broken_and_the_refused_fail(self) -> None:
        broken = {f"{BROKEN}/{file.name}" for file in self.corpus(BROKEN).iterdir()}
        self.project.remove("galley.toml")
        copy_sources(self.corpus("."), self.project.root)
        self.project.run("init")
        cook = self.project.cook(status=1)
        errors = dict(cook.messages("error"))
        self.assertEqual(set(errors), broken | set(REFUSED))
        self.assertEqual(cook["failed"], len(errors))
        for file, name in REFUSED.items():
            self.assertIn(name, errors[file])

        again = self.project.cook(status=1)
        self.assertEqual(again.counts(), {"up_to_date": cook["cooked"], "failed": len(errors)})
        self.assertEqual(self.project.run("verify", "-j1", status=None)["differences"], [])

        self.project.write({f"{file}.metadata": "ignore = true" for file in errors})
        self.project.pack()
        self.assertGreater(len(assert_same_bytes(self, self.project)), cook["cooked"])


if __name__ == "__main__":
    main()
