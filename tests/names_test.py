"""Files and names as other systems and tools leave them. inputs_test.py has what concerns time and
change, models_test.py the references that were written on Windows, and text_formats_test.py the
ways to save a text."""

import shutil

from support.galley import ProjectTest, main
from support.samples import picture, stamps

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 12345\n"


class Names(ProjectTest):
    program = "galley"

    def test_a_folder_copied_with_its_sidecars_works_unless_one_sets_an_address(self) -> None:
        self.project.write({"a/x.png": picture(), "a/x.png.metadata": "texture.max_size = 4"})
        self.project.cook()
        shutil.copytree(self.project.root / "a", self.project.root / "a copy")
        self.assertEqual(self.project.cook().counts(), {"restored": 1, "up_to_date": 1})
        self.assertEqual(self.project.run("inspect", "assets:/Game/a copy/x")["width"], 4)

        self.project.write({"a/x.png.metadata": 'address = "assets:/Game/Logo"'})
        shutil.copytree(self.project.root / "a", self.project.root / "b")
        errors = self.project.cook(status=1).messages("error")
        self.assertEqual([file for file, _ in errors], ["a/x.png", "b/x.png"])
        for _, message in errors:
            for part in "a/x.png", "b/x.png", "assets:/Game/Logo":
                self.assertIn(part, message)
        self.assertEqual(set(self.project.assets()), {"a copy/x"})
        self.assert_equals_clean_cook()

    def test_a_collision_prints_the_rule_that_resolves_it(self) -> None:
        for first, second in ("a.jpg", "a.png"), ("B.png", "b.png"), ("C.txt", "c.txt"):
            with self.subTest(first):
                self.project.write({first: picture(1), second: picture(2)})
                result = self.project.cook(status=1)
                self.assertEqual(result["failed"], 2)
                rule = result["diagnostics"][0]["help"].split("\n", 1)[1]
                with (self.project.root / "galley.toml").open("a") as file:
                    print(rule, file=file)
                self.project.cook()
                sources = {asset["source"] for asset in self.project.assets().values()}
                self.assertLessEqual({first, second}, sources)

    def test_rivals_agree_on_the_file_that_gives_way(self) -> None:
        self.project.write({"a.jpg": picture(1), "a.png": picture(2)})
        for sidecar in {}, {"a.png.metadata": 'address = "assets:/Game/a"'}:
            self.project.write(sidecar)
            one, other = (each["help"] for each in self.project.cook(status=1)["diagnostics"])
            self.assertEqual(one, other)
            self.assertIn('match = "game:/a.jpg"\nkeep_extension = true', one)

    def test_a_decomposed_name_is_the_composed_asset(self) -> None:
        composed, decomposed = "caf\u00e9/\u00e9t\u00e9", "cafe\u0301/e\u0301te\u0301"
        self.project.write({f"{decomposed}.png": picture()})
        self.project.write({f"{decomposed}.png.metadata": 'labels = ["summer"]'})
        self.project.cook()
        tree = self.project.tree()
        self.assertEqual(self.project.assets()[composed]["source"], f"{decomposed}.png")
        for name in composed, decomposed:
            for spelling in f"{name}.png", f"game:/{name}.png", f"assets:/Game/{name}":
                self.assertEqual(self.project.run("inspect", spelling)["labels"], ["summer"])
                self.assertEqual(self.project.cook(spelling).counts(), {"up_to_date": 1})
        for suffix in ".png", ".png.metadata":
            self.project.move(decomposed + suffix, composed + suffix)
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 1})
        self.assertEqual(self.project.tree(), tree)

    def test_any_name_can_be_cooked_and_asked_for_and_is_safe_on_windows(self) -> None:
        names = ["a b", "take #2", "100%", "[a,b]", "{c}", "why?", "a*", "it's", 'say "hi"', "-v"]
        names += ["aux", "con/nul", "dot./x", "c:d", "back\\slash", "x.cooked/y", "x", "n" * 251]
        self.project.write({f"{name}.png": picture(seed) for seed, name in enumerate(names)})
        self.assertEqual(self.project.cook("--strict").counts(), {"cooked": len(names)})
        for asset in self.project.assets().values():
            with self.subTest(asset["source"]):
                path = f"./{asset['source']}"
                self.assertEqual(self.project.run("inspect", path)["address"], asset["address"])
                self.assertIn(asset, self.project.run("ls", path)["assets"])
                self.assertEqual(self.project.cook(asset["address"]).counts(), {"up_to_date": 1})
                self.assertTrue((self.project.root / asset["file"]).is_file())
                self.assertNotRegex(asset["file"], r'[<>:"\\|?*]|[. ]/|/(aux|con|nul)[./]')

    def test_a_name_cannot_steer_the_terminal(self) -> None:
        self.project.write({"\033[31m.png": "", "two\nlines.txt": "text", "bell\a.odd": ""})
        for arguments in ["cook", "--explain"], ["ls"], ["ls", "--ignored"]:
            run = self.project.text(*arguments, status=None)
            self.assertNotRegex(run.out + run.err, "\033|\a|two\nlines")

    def test_a_name_that_is_not_unicode_fails_alone(self) -> None:
        self.project.write({"caf\udce9.txt": "from a zip file", "fine.txt": "fine"})
        result = self.project.cook(status=1)
        self.assertEqual(result.counts(), {"cooked": 1, "failed": 1})
        self.assertIn("UTF-8", result.messages("error")[0][1])

    def test_links_are_followed_and_bad_ones_reported_once(self) -> None:
        self.project.write({"../library/wood.png": picture(1), "art/stone.png": picture(2)})
        for link, target in [
            ("shared", "../library"),
            ("rock.png", "art/stone.png"),
            ("art/again", ".."),
            ("gone.png", "nowhere.png"),
            ("itself", "itself"),
        ]:
            (self.project.root / link).symlink_to(target)
        warnings = self.project.cook().messages("warning")
        self.assertEqual([file for file, _ in warnings], ["art/again", "gone.png", "itself"])
        self.assertEqual(set(self.project.assets()), {"shared/wood", "art/stone", "rock"})
        self.assertEqual(self.project.run("inspect", "shared/wood.png")["width"], 8)
        self.project.write({"../library/wood.png": picture(3)})
        self.assertEqual(self.project.cook().counts(), {"cooked": 1, "up_to_date": 2})

    def test_an_image_is_read_by_its_content(self) -> None:
        jpeg = picture(kind="JPEG")
        self.project.write({"a.jpg": jpeg, "b.png": jpeg, "c.png": picture(), "D.PNG": picture()})
        self.project.cook()
        self.assertEqual(self.project.payload("b"), self.project.payload("a"))
        self.assertEqual(self.project.payload("D"), self.project.payload("c"))

    def test_a_broken_file_is_named_with_its_cause_and_the_rest_is_cooked(self) -> None:
        broken = {
            "cut.png": (picture()[:100], "truncated"),
            "blank.glb": ("", "empty"),
            "empty.png": ("", "empty"),
            "gif.png": (picture(kind="GIF"), "GIF"),
            "lfs_model.gltf": (LFS_POINTER, "LFS.*git lfs pull"),
            "lfs.json": (LFS_POINTER, "LFS.*git lfs pull"),
            "lfs.png": (LFS_POINTER, "LFS.*git lfs pull"),
            "lfs_crlf.png": (LFS_POINTER.replace("\n", "\r\n"), "LFS.*git lfs pull"),
        }
        self.project.write({name: content for name, (content, _) in broken.items()})
        self.project.write({"fine.png": picture(), "empty.txt": ""})
        sources = stamps(self.project.root)
        errors = dict(self.project.cook(status=1).messages("error"))
        self.assertEqual(errors.keys(), broken.keys())
        for name, (_, cause) in broken.items():
            self.assertRegex(errors[name], cause)
        self.assertEqual(set(self.project.assets()), {"fine", "empty.txt"})
        self.assertEqual(stamps(self.project.root, "cooked", ".galley"), sources)

    def test_many_empty_files_are_assets_like_any_other(self) -> None:
        self.project.write({f"{n % 7}/{n}.txt": "" for n in range(1000)})
        self.assertEqual(self.project.cook().counts(), {"cooked": 1000})
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 1000})
        self.assertEqual([asset["size"] for asset in self.project.assets().values()], [0] * 1000)


if __name__ == "__main__":
    main()
