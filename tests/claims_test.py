"""Files that a handler claims by their content. The testbed's are `.cfg` files."""

import mmap
import time

from support.galley import ProjectTest, main

SCRIPT = "# script\ntext hello"
VALUES = "# values\ntext hello"  # of the same size


def let_stamps_settle() -> None:
    time.sleep(0.05)  # past the tick within which no stamp is trusted


class Claims(ProjectTest):
    def types(self) -> dict[str, str]:
        self.project.cook()
        self.assert_equals_clean_cook()
        return {name: asset["type"] for name, asset in self.project.assets().items()}

    def test_the_content_decides_unless_a_rule_does(self) -> None:
        self.project.write({"a.cfg": SCRIPT, "b.cfg": VALUES, "C.CFG": SCRIPT, "empty.cfg": ""})
        self.project.write({"d.cfg": SCRIPT, "d.cfg.metadata": 'processor = "raw"'})
        self.project.write({"e.cfg": SCRIPT, "e.cfg.metadata": "ignore = true", ".f.cfg": SCRIPT})
        raw = dict.fromkeys(["b.cfg", "d.cfg", "empty.cfg"], "RAW")
        self.assertEqual(self.types(), {"a": "BED", "C": "BED"} | raw)
        ignored = [each["file"] for each in self.project.run("ls", "--ignored", "*.cfg")["ignored"]]
        self.assertEqual(ignored, ["e.cfg"])

    def test_a_file_that_changes_sides_takes_its_referrers_along(self) -> None:
        self.project.write({"user.bed": "refer a.cfg"})
        script, values = (SCRIPT, "a", "BED"), (VALUES, "a.cfg", "RAW")
        for text, name, kind in script, values, script:
            self.project.write({"a.cfg": text})
            let_stamps_settle()
            self.assertEqual(self.types(), {"user": "BED", name: kind})
            needs = self.project.assets()["user"]["dependencies"]
            self.assertEqual(needs, [f"assets:/Game/{name}"])
        self.assertIn('from "raw" to "bed"', self.project.text("why", "a.cfg").out)

    def test_the_answers_are_kept_and_their_damage_is_noticed(self) -> None:
        self.project.write({"a.cfg": SCRIPT, "b.cfg": VALUES})
        let_stamps_settle()
        kept = self.project.root / ".galley/claims"
        self.project.cook("--dry-run")
        self.assertFalse(kept.exists())
        expected = self.types()
        sound, inode = kept.read_bytes(), kept.stat().st_ino
        self.project.cook()
        self.assertEqual(kept.stat().st_ino, inode)
        swapped = sound[:8] + sound[16:17] + sound[9:16] + sound[8:9] + sound[17:]
        for damaged in swapped, sound[:-3], b"":
            kept.write_bytes(damaged)
            self.assertEqual(self.types(), expected)
            self.assertEqual(kept.read_bytes(), sound)

    def test_verify_sees_a_file_that_changed_sides_behind_its_stamp(self) -> None:
        self.project.write({"a.cfg": SCRIPT})
        with open(self.project.root / "a.cfg", "r+b") as file, mmap.mmap(file.fileno(), 0) as view:
            view[:] = VALUES.encode()  # only the first write to a page moves the file's times
            let_stamps_settle()
            self.project.cook()
            view[:] = SCRIPT.encode()
        self.project.run("verify", status=1)
        self.assertEqual(self.types(), {"a": "BED"})

    def test_init_resolves_its_collisions(self) -> None:
        self.project.write({"a.cfg": SCRIPT, "a.bed": "text a", "b.cfg": VALUES, "b.bed": "text b"})
        failed = [file for file, _ in self.project.cook(status=1).messages("error")]
        self.assertEqual(failed, ["a.bed", "a.cfg"])
        self.project.remove("galley.toml")
        self.project.run("init")
        self.assertEqual(self.types(), {"a": "BED", "a.cfg": "BED", "b": "BED", "b.cfg": "RAW"})

    def test_mv_knows_its_address_and_its_kind(self) -> None:
        self.project.write({"a.cfg": SCRIPT, "b.bed": "text b"})
        self.assertIn("would both have", self.project.text("mv", "a.cfg", "b.cfg", status=1).err)
        moved = self.project.run("mv", "a.cfg", "c.cfg")["addresses"]
        self.assertEqual(moved, [{"from": "assets:/Game/a", "to": "assets:/Game/c"}])
        self.project.move("c.cfg", "c.bed")
        self.assertEqual(self.project.run("mv", "c.cfg", "c.bed")["addresses"], [])


if __name__ == "__main__":
    main()
