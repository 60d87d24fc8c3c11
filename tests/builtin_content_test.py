"""`engine:/` is cooked into a project only while the project asks for it."""

from support.galley import ProjectTest, main

CONTENT = {
    "rope.bed": "text rope\nrefer knots/bowline.bed",
    "knots/bowline.bed": "text bowline",
    "anchor.bed": "text anchor",
    "splice.inc": "text splice",
    "notes.unknown": "claimed by nobody",
}
ROPE = {"assets:/Engine/rope", "assets:/Engine/knots/bowline"}


class BuiltinContent(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write_content(CONTENT)
        self.project.env["TESTBED_CONTENT"] = str(self.project.outside / "content")

    def write_content(self, files):
        self.project.write({f"../content/{name}": text for name, text in files.items()})

    def builtin_assets(self):
        return {address for address in self.project.assets() if address.startswith("assets:/")}

    def test_a_project_that_asks_for_none_has_none(self):
        self.project.write({"boat.bed": "include engine:/splice.inc"})
        run = self.project.text("cook")
        self.assertNotIn("unknown", run.out + run.err)
        self.assertEqual(set(self.project.assets()), {"boat"})
        self.assertEqual(self.project.payload("boat"), b"splice\n")
        self.assertNotIn("content", self.project.text("ls", "--ignored").out)

    def test_it_comes_and_goes_with_each_way_of_asking(self):
        ways = [
            {"boat.bed": "refer engine:/rope.bed"},
            {"boat.bed": "refer assets:/Engine/rope"},
            {"boat.bed": "require engine:/rope.bed"},
            {"boat.bed": "text boat", "boat.bed.metadata": "depends = ['engine:/r*.bed']"},
        ]
        for files in ways:
            self.project.write(files)
            self.assertEqual(self.project.cook()["diagnostics"], [])
            self.assertEqual(self.builtin_assets(), ROPE, files)
            self.assertEqual(self.project.cook().counts(), {"up_to_date": 3})
            self.assert_equals_clean_cook()

            self.project.write({"boat.bed": "text boat", "boat.bed.metadata": ""})
            self.project.cook()
            self.assertEqual(self.builtin_assets(), set())
            self.assert_equals_clean_cook()

    def test_a_role_is_cooked_without_the_asset_itself(self):
        self.project.write({"boat.bed": "refer engine:/anchor.bed#role/bold"})
        self.project.cook()
        self.assertEqual(self.builtin_assets(), {"assets:/Engine/anchor#role/bold"})
        told = self.project.text("why", "engine:/anchor.bed", status=None).err
        self.assertIn("only in the roles that are asked for", told)

    def test_new_content_and_rules_cook_it_again(self):
        self.project.write({"boat.bed": "require engine:/anchor.bed"})
        self.project.cook()
        self.write_content({"anchor.bed": "settings"})
        self.assertEqual(self.project.cook().counts(), {"cooked": 2})
        self.project.write({"galley.toml": "[[rule]]\nmatch = 'engine:/**'\nbed.flavor = 7"})
        self.project.cook()
        self.assertIn(b"7", self.project.payload("boat"))

    def test_a_partial_cook_keeps_what_the_rest_needs(self):
        self.project.write({"boat.bed": "refer engine:/rope.bed", "raft.bed": "text raft"})
        self.project.cook()
        self.project.write({"raft.bed": "refer engine:/anchor.bed"})
        self.assertEqual(self.project.cook("raft.bed").counts(), {"cooked": 2})
        self.assertEqual(self.builtin_assets(), ROPE | {"assets:/Engine/anchor"})
        self.assert_equals_clean_cook()

    def test_a_partial_cook_restores_a_role_without_the_asset_itself(self):
        self.project.write({"boat.bed": "refer engine:/anchor.bed#role/bold", "raft.bed": "text"})
        self.project.cook()
        self.project.remove(self.project.assets()["assets:/Engine/anchor#role/bold"]["file"])
        self.assertEqual(self.project.cook("raft.bed").counts(), {"restored": 1, "up_to_date": 1})
        self.assert_equals_clean_cook()

    def test_a_slip_gets_a_suggestion(self):
        self.project.write({"boat.bed": "refer engine:/ropes.bed"})
        [(_, message)] = self.project.cook(status=1).messages("error")
        self.assertIn("did you mean engine:/rope.bed?", message)

    def test_a_program_without_its_content_says_so(self):
        self.project.env["TESTBED_CONTENT"] = ""
        self.project.write({"boat.bed": "refer engine:/rope.bed"})
        [(_, message)] = self.project.cook(status=1).messages("error")
        self.assertIn("share/galley/content was not installed", message)

    def test_init_and_mv_leave_it_alone(self):
        self.project.remove("galley.toml")
        self.project.write({"boat.bed": "refer engine:/rope.bed"})
        self.project.text("init")
        self.assertNotIn("unknown", (self.project.root / "galley.toml").read_text())
        for ends in (("engine:/rope.bed", "rope.bed"), ("boat.bed", "engine:/boat.bed")):
            self.assertIn("Galley's own", self.project.text("mv", *ends, status=2).err)


if __name__ == "__main__":
    main()
