"""Cooks of a part of the project, and rules that miss."""

import shutil

from support.galley import ProjectTest, main


class Partial(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write(
            {
                "wood.bed": "text oak\nsettings",
                "boat.bed": "refer wood.bed#role/bold",
                "other.bed": "text other",
            }
        )
        self.project.cook()

    def test_the_others_stay_as_they_are(self) -> None:
        self.project.write({"wood.bed": "text pine", "other.bed": "text new"})
        self.assertEqual(self.project.cook("other.bed").counts(), {"cooked": 1})
        self.assertIn(b"oak", self.project.payload("wood"))
        self.assertIn(b"oak", self.project.payload("wood#role/bold"))

    def test_an_asset_is_cooked_in_all_its_roles(self) -> None:
        self.project.write({"wood.bed": "text pine\nsettings"})
        self.project.cook("wood.bed")
        self.assert_equals_clean_cook()

    def test_a_copied_tree_is_kept(self) -> None:
        self.project.move("cooked", "../original")
        shutil.copytree(self.project.outside / "original", self.project.root / "cooked")
        self.assertEqual(self.project.cook("other.bed").counts(), {"restored": 3})
        self.assert_equals_clean_cook()

    def test_a_tree_without_its_ledger_is_kept(self) -> None:
        self.project.remove(".galley")
        self.project.cook("other.bed")
        self.assert_equals_clean_cook()

    def test_referrers_follow_a_new_address(self) -> None:
        self.project.write({"wood.bed.metadata": 'address = "assets:/Game/Timber"'})
        self.project.cook("wood.bed")
        self.assert_equals_clean_cook()

    def test_a_reference_that_it_breaks_is_an_error_at_the_referrer(self) -> None:
        self.project.write({"other.bed": "emit part", "user.bed": "refer other.bed#part"})
        self.project.cook()
        self.project.write({"other.bed": "text whole"})
        [(file, message)] = self.project.cook("other.bed", status=1).messages("error")
        self.assertEqual((file, message), ("user.bed", "game:/other.bed has no fragment 'part'"))


class Slips(ProjectTest):
    def test_a_pattern_that_nearly_matches_is_a_warning(self) -> None:
        self.project.write({"UI/Hook.txt": ""})
        for pattern, meant in [
            ("game:/ui/**", "game:/UI/**"),
            ("game:/UI", "game:/UI/**"),
            ("game:/ui/hook.txt", "game:/UI/Hook.txt"),
            ("game:/UI/*.png", None),
            ("game:/Later/**", None),
            ("game:/UI/Hook.txt", None),
        ]:
            self.project.write({"galley.toml": f'[[rule]]\nmatch = "{pattern}"\nlabels = ["a"]'})
            said = f"galley.toml:2:9: warning: '{pattern}' matches no file; did you mean '{meant}'?"
            self.assertEqual(self.project.cook().err.strip(), said if meant else "")

    def test_an_unresolved_merge_in_a_raw_file_is_an_error(self) -> None:
        conflict = "<<<<<<< HEAD\r\n1\r\n=======\r\n2\r\n>>>>>>> theirs\r\n"
        self.project.write(
            {
                "first.json": conflict,
                "third.json": "[\n0,\n" + conflict,
                "heading.txt": "Title\n=======\n>>>>>>> quoted\n",
                "meant.txt": conflict,
                "meant.txt.metadata": "raw.allow_conflicts = true",
            }
        )
        errors = self.project.cook(status=1)["diagnostics"]
        places = [(error["file"], error["line"]) for error in errors]
        self.assertEqual(places, [("first.json", 1), ("third.json", 3)])


if __name__ == "__main__":
    main()
