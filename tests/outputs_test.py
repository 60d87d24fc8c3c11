"""Outputs that share a file, and sources that turn out to give none."""

from support.galley import ProjectTest, main

TWINS = "text hull\nemit port\ntext hull\nemit starboard\ntext deck"


class EqualOutputs(ProjectTest):
    def test_they_have_one_file(self):
        self.project.write({"boat.bed": TWINS, "yard.bed": "require boat.bed#starboard"})
        self.project.cook()
        assets = self.project.assets()
        self.assertEqual(assets["boat#starboard"]["file"], assets["boat#port"]["file"])
        self.assertFalse([name for name in self.project.tree() if "starboard" in name])
        self.assertEqual(self.project.payload("yard"), b"hull\n")
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 2})
        self.project.text("verify")

    def test_they_part_and_join_again(self):
        for script in (TWINS, TWINS.replace("hull", "keel", 1), TWINS, TWINS.replace("hull", "bow")):
            self.project.write({"boat.bed": script})
            self.project.cook()
            self.assert_equals_clean_cook(script)

    def test_those_that_refer_to_something_stay_apart(self):
        self.project.write({"boat.bed": TWINS.replace("text hull", "refer boat.bed")})
        self.project.cook()
        self.assertEqual(len({asset["file"] for asset in self.project.assets().values()}), 3)


class NoOutput(ProjectTest):
    def setUp(self):
        super().setUp()
        self.project.write({"part.bed": "nothing", "boat.bed": "text boat"})

    def test_the_source_is_no_asset(self):
        self.assertEqual(self.project.cook().counts(), {"cooked": 1})
        self.assertEqual(set(self.project.assets()), {"boat"})
        ignored = self.project.run("ls", "--ignored")["ignored"]
        self.assertIn({"file": "part.bed", "reason": "it says nothing"}, ignored)
        self.project.runs()
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 1})
        self.assertEqual(self.project.runs(), [])

    def test_it_can_become_one_and_stop_being_one(self):
        for script, assets in (("nothing", 1), ("text part", 2), ("nothing", 1)):
            self.project.write({"part.bed": script})
            self.project.cook()
            self.assertEqual(len(self.project.assets()), assets)
            self.assert_equals_clean_cook()

    def test_who_names_it_is_told_why(self):
        self.project.write({"a.bed": "refer part.bed", "b.bed": "require part.bed"})
        errors = self.project.cook(status=1).messages("error")
        self.assertEqual([file for file, _ in errors], ["a.bed", "b.bed"])
        for _, message in errors:
            self.assertIn("is not an asset: it says nothing", message)

    def test_commands_that_name_it_say_why(self):
        said = "is not an asset: it says nothing"
        self.assertEqual(self.project.cook("part.bed").messages("warning"),
                         [("part.bed", f"this {said}")])
        self.assertEqual(self.project.cook()["diagnostics"], [])
        self.assertIn(said, self.project.text("why", "part.bed", status=None).err)

    def test_a_pattern_passes_it_over(self):
        self.project.write({"boat.bed.metadata": "depends = ['p*.bed']"})
        self.assertEqual(self.project.cook()["diagnostics"], [])


if __name__ == "__main__":
    main()
