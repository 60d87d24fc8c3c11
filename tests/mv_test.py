"""`galley mv` between cooks. Its cases one by one are in tools/cook/edits/move_test.cpp."""

import shlex

from support.galley import ProjectTest, main, wait_until
from support.samples import HARBOR, HarborTest, stamps

PIER = (HARBOR / "Props/Pier.gltf").read_text()


class Moving(HarborTest):
    """Only the pier uses the textures, and it is text."""

    def setUp(self) -> None:
        super().setUp()
        self.project.remove("Boats")
        self.project.remove("Props/Crate.glb")
        self.project.write({"Textures/planks.png.metadata": "texture.max_size = 64"})
        self.project.cook()

    def read(self, name: str) -> str:
        return (self.project.root / name).read_text()

    def test_a_folder_moves_with_its_settings_and_no_image_cooks(self) -> None:
        before = stamps(self.project.root)
        foretold = self.project.run("mv", "Textures", "Art/Maps", "-n").json
        self.assertEqual(stamps(self.project.root), before)
        done = self.project.run("mv", "Textures", "Art/Maps").json
        self.assertEqual(done, foretold | {"done": True})
        self.assertIn(
            {"from": "assets:/Game/Textures/sky", "to": "assets:/Game/Art/Maps/sky"},
            done["addresses"],
        )
        self.assertEqual(self.read("Props/Pier.gltf"), PIER.replace("../Textures", "../Art/Maps"))
        rules = (HARBOR / "galley.toml").read_text()
        self.assertEqual(self.read("galley.toml"), rules.replace(":/Textures", ":/Art/Maps"))
        self.assertEqual(
            self.project.cook("--strict").counts(), {"cooked": 1, "restored": 4, "up_to_date": 3}
        )
        self.assert_equals_clean_cook()

    def test_paths_start_at_the_current_folder(self) -> None:
        said = self.project.text("mv", "Pier.gltf", "Docks/", cwd=self.project.root / "Props").out
        self.assertIn("moved Props/Pier.gltf to Props/Docks/Pier.gltf\n", said)
        self.assertIn("mended 3 references\n", said)
        self.project.cook("--strict")

    def test_the_command_in_a_broken_references_error_mends_it(self) -> None:
        for old, new in (
            ("Textures/planks.png", "Bo's maps/oak (old).png"),
            ("Props/Pier.bin", "Data/p.bin"),
        ):
            with self.subTest(old):
                self.project.move(old, new)
                found = self.project.cook("--strict", status=1)["diagnostics"]
                [error] = [each for each in found if each["file"] == "Props/Pier.gltf"]
                self.assertIn(
                    old.split("/")[1], self.read(error["file"]).splitlines()[error["line"] - 1]
                )
                program, *arguments = shlex.split(error["help"])
                self.assertEqual(program, "galley")
                self.assertTrue(self.project.run(*arguments)["already_moved"])
                self.project.cook("--strict")
        self.assertEqual(self.project.run("inspect", "Bo's maps/oak (old).png")["width"], 64)

    def test_a_file_that_leaves_a_rule_that_ignored_it_gets_a_warning(self) -> None:
        said = self.project.text("mv", "Textures/planks_ao.png", "Other/").err
        self.assertIn("warning: as game:/Other/planks_ao.png, it is no longer ignored", said)
        self.assertEqual(self.project.text("mv", "UI", "Gui").err, "")

    def test_a_collision_is_refused_even_by_force(self) -> None:
        before = stamps(self.project.root, ".galley")
        said = self.project.text("mv", "UI/anchor.png", "Props/Pier.png", "--force", status=1).err
        self.assertIn("would both have the address assets:/Game/Props/Pier", said)
        self.assertNotIn("--force", said)
        self.assertEqual(stamps(self.project.root, ".galley"), before)


class ReferencesInBinaryFiles(HarborTest):
    def test_they_are_named_and_nothing_moves(self) -> None:
        before = stamps(self.project.root, ".galley")
        refused = self.project.run("mv", "Textures/planks.png", "oak.png", status=1)
        self.assertEqual(
            [file for file, _ in refused.messages("error")], ["Boats/Ferry.glb", "Props/Crate.glb"]
        )
        self.assertEqual(stamps(self.project.root, ".galley"), before)

    def test_after_a_move_by_hand_force_mends_the_others(self) -> None:
        self.project.move("Textures/planks.png", "oak.png")
        said = self.project.text("mv", "Textures/planks.png", "oak.png", status=1).err
        self.assertIn("with the path ../oak.png, or put game:/Textures/planks.png back", said)
        self.assertIn("--force mends the other references", said)
        self.project.run("mv", "Textures/planks.png", "oak.png", "--force")
        warnings = self.project.cook().messages("warning")
        self.assertEqual([file for file, _ in warnings], ["Boats/Ferry.glb", "Props/Crate.glb"])


class Settings(ProjectTest):
    program = "galley"

    def test_a_uri_in_a_setting_follows(self) -> None:
        rules = """[[rule]]
match = "game:/**"
model.material = "game:/{0}/tar.mat#instance"
target.mobile.shader.include_paths = ["game:/{0}/", "game:/{0}", "game:/looks2", "looks"]
"""
        sidecar = "model.material = 'game:/{0}/pitch #2.matinst'"
        self.project.write({"looks/tar.mat": "", "looks/pitch #2.matinst": "", "hull.obj": ""})
        self.project.write(
            {"galley.toml": rules.format("looks"), "hull.obj.metadata": sidecar.format("looks")}
        )
        self.project.run("mv", "looks", "art")
        for name, text in (("galley.toml", rules), ("hull.obj.metadata", sidecar)):
            self.assertEqual((self.project.root / name).read_text(), text.format("art"))


class DuringACook(ProjectTest):
    def test_it_waits_and_then_goes_by_the_new_project_file(self) -> None:
        gate, started = self.project.outside / "gate", self.project.outside / "started"
        self.project.write({"a.bed": f"write {started} yes\nawait {gate}", "b.txt": "b"})
        cook = self.project.start("cook")
        wait_until(started.exists)
        self.project.run("mv", "b.txt", "c.txt", "--dry-run")
        move = self.project.start("mv", "b.txt", "c.txt", "--json")
        self.assertIn("waiting for a cook for desktop", move.stderr.readline())
        self.assertTrue((self.project.root / "b.txt").exists())
        self.project.write({"galley.toml": '[mounts]\nart = "."'})
        gate.touch()
        self.project.finish(cook)
        self.assertEqual(self.project.finish(move)["to"], "art:/c.txt")


if __name__ == "__main__":
    main()
