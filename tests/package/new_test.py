"""What `galley new` writes and refuses. games_test.py builds it."""

import shlex

from support.galley import ProjectTest, main, paths, read_tree


class New(ProjectTest):
    program = "galley"

    def test_a_project_is_named_after_its_folder_as_far_as_cmake_allows(self) -> None:
        for folder, name in [
            ("Night's Ferry", "night_s_ferry"),
            ("deep/er/", "er"),
            ("2048", "game_2048"),
            ("test", "game_test"),
            ("galley", "game_galley"),
        ]:
            made = self.project.run("new", "project", folder)
            files = read_tree(self.project.root / folder)
            self.assertEqual(sorted(name for name in files if files[name]), made["files"])
            self.assertIn(f"add_executable({name} ".encode(), files["CMakeLists.txt"])
            self.assertNotIn(b"@", b"".join(filter(None, files.values())))
            place = folder.rstrip("/")
            sdk = f"-DGalley_ROOT={paths.bin.parent}"
            configure = ["cmake", "-S", place, "-B", f"{place}/build", sdk]
            self.assertEqual(shlex.split(made["next"][0]), configure)

    def test_a_project_may_go_into_an_empty_clone(self) -> None:
        self.project.write({"tug/.git/HEAD": ""})
        self.project.run("new", "project", ".", cwd=self.project.root / "tug")
        self.assertIn("project(tug ", (self.project.root / "tug/CMakeLists.txt").read_text())
        early = self.project.cook(cwd=self.project.root / "tug")
        self.assertIn("'tug_types' is not built yet", early.err)

    def test_a_plugin_goes_to_the_top_of_the_project(self) -> None:
        self.project.write({"maps/a.dlg": "hello"})
        below = self.project.root / "maps"
        made = self.project.run("new", "plugin", "talk", "--extension", ".DLG", cwd=below)
        self.assertEqual(made["folder"], "../Plugins/talk")
        self.assertRegex(self.project.cook().err, r"(?s)plugin 'talk' could not be loaded.*a\.dlg")

    def test_a_refusal_writes_nothing(self) -> None:
        self.project.write({"used/a.txt": "", "clone/.gitignore": "mine", "Plugins/old/a.c": ""})
        before = read_tree(self.project.outside)
        for call, said in [
            ("", "KIND is required"),
            ("plugn a", "did you mean 'plugin'"),
            ("project", "NAME is required"),
            ("project ''", "NAME is empty"),
            ("project used", "used is not empty: it has a.txt"),
            ("project clone", "it has .gitignore"),
            ("project galley.toml", "is a file"),
            ("project a --extension b", "is for a plugin"),
            ("plugin old", "Plugins/old is not empty"),
            ("plugin ../up", "a-z, 0-9 and _"),
            ("plugin Talk", "a-z, 0-9 and _"),
            ("plugin texture", "is called 'texture' already"),
            ("plugin match", "is called 'match' already"),
            ("plugin png", "go to the processor 'texture' already"),
            ("plugin metadata", ".metadata files are skipped (Galley's own)"),
            ("plugin a --extension bak", ".bak files are skipped"),
            ("plugin a --extension tar.gz", "is no extension"),
            ("plugin a --extension 'a\"b'", "a-z, 0-9 and _"),
            ("plugin a -C ..", "galley.toml"),
        ]:
            with self.subTest(call):
                self.assertIn(said, self.project.text("new", *shlex.split(call), status=2).err)
        self.assertEqual(read_tree(self.project.outside), before)


if __name__ == "__main__":
    main()
