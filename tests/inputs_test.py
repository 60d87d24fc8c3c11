"""What makes an asset cook again, and what does not."""

import os
import shutil
import time

from support.galley import Project, ProjectTest, main


class InputTest(ProjectTest):
    def recook(self, **expected: int) -> list[str]:
        """Cooks, expects these counts and a clean cook's tree, and gives what really ran."""
        self.project.runs()
        result = self.project.cook(status=1 if "failed" in expected else 0)
        self.assertEqual(result.counts(), expected)
        self.assert_equals_clean_cook()
        return self.project.runs()


class Files(InputTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write({"a.bed": "text a\ninclude x.inc", "x.inc": "text 1", "b.txt": "b"})
        self.assertEqual(self.recook(cooked=2), ["bed", "raw"])

    def test_new_times_and_inodes_cook_nothing(self) -> None:
        before = {path: path.stat().st_ino for path in self.project.cooked.rglob("*")}
        for name in ("a.bed", "x.inc", "b.txt"):
            shutil.copyfile(self.project.root / name, self.project.outside / "copy")
            (self.project.outside / "copy").replace(self.project.root / name)
            os.utime(self.project.root / name, (2e9, 2e9))
        self.assertEqual(self.recook(up_to_date=2), [])
        self.assertEqual({path: path.stat().st_ino for path in before}, before)

    def test_new_content_of_the_same_size_and_time_cooks(self) -> None:
        time.sleep(0.1)  # or no stamp would be trusted anyway
        self.assertEqual(self.recook(up_to_date=2), [])
        path = self.project.root / "x.inc"
        old = path.stat()
        path.write_text("text 2")
        os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
        self.assertEqual(self.recook(cooked=1, up_to_date=1), ["bed"])
        self.assertEqual(self.project.payload("a"), b"a\n2\n")

    def test_saving_by_rename_or_by_deleting_cooks_once(self) -> None:
        self.project.write({"a.bed.tmp": "text renamed"})
        self.assertEqual(self.recook(up_to_date=2), [])
        self.project.move("a.bed.tmp", "a.bed")
        self.assertEqual(self.recook(cooked=1, up_to_date=1), ["bed"])
        self.project.remove("a.bed")
        self.project.write({"a.bed": "text written"})
        self.assertEqual(self.recook(cooked=1, up_to_date=1), ["bed"])
        self.assertEqual(self.project.payload("a"), b"written\n")

    def test_a_revert_is_restored(self) -> None:
        self.project.write({"x.inc": "text 2"})
        self.recook(cooked=1, up_to_date=1)
        self.project.write({"x.inc": "text 1"})
        self.assertEqual(self.recook(restored=1, up_to_date=1), [])

    def test_a_moved_file_is_restored_unless_its_name_was_used(self) -> None:
        self.project.write({"named.bed": "name"})
        self.recook(cooked=1, up_to_date=2)
        self.project.move("a.bed", "c.bed")
        self.project.move("named.bed", "far/named.bed")
        self.assertEqual(self.recook(restored=2, up_to_date=1), [])
        self.project.move("far/named.bed", "far/renamed.bed")
        self.assertEqual(self.recook(cooked=1, up_to_date=2), ["bed"])
        self.assertEqual(self.project.payload("far/renamed"), b"renamed.bed\n")

    def test_a_moved_project_has_nothing_to_do(self) -> None:
        self.project.root = self.project.root.rename(self.project.outside / "moved")
        self.project.cooked = self.project.root / "cooked" / "desktop"
        self.assertEqual(self.recook(up_to_date=2), [])

    def test_checkouts_can_share_a_cache(self) -> None:
        shared = {"GALLEY_CACHE_DIR": str(self.project.outside / "cache")}
        for expected in ({"cooked": 1}, {"restored": 1}):
            with Project() as checkout:
                checkout.env |= shared
                checkout.write({"s.bed": "pad 100000"})
                self.assertEqual(checkout.cook().counts(), expected)
                self.assertEqual(checkout.payload("s"), b"." * 100000 + b"\n")


class Includes(InputTest):
    def test_a_missing_include_is_created(self) -> None:
        self.project.write({"may.bed": "optional x.inc", "must.ibed": "include x.inc"})
        self.project.write({"other.bed": "text other"})
        self.recook(cooked=2, failed=1)
        self.project.write({"x.inc": "text x"})
        self.assertEqual(self.recook(cooked=2, up_to_date=1), ["bed", "isolated_bed"])
        self.assertEqual(self.project.payload("may"), b"x\n")
        self.project.remove("x.inc")
        self.recook(restored=1, failed=1, up_to_date=1)
        self.assertEqual(set(self.project.assets()), {"may", "other"})

    def test_a_new_file_shadows_one_later_on_the_search_path(self) -> None:
        self.project.write({"a.bed": "search x.inc near far last", "far/x.inc": "text far"})
        self.recook(cooked=1)
        self.project.write({"last/x.inc": "text last"})
        self.assertEqual(self.recook(up_to_date=1), [])
        self.project.write({"near/x.inc": "text near"})
        self.recook(cooked=1)
        self.assertEqual(self.project.payload("a"), b"near\n")

    def test_twins_get_the_includes_of_their_own_folders(self) -> None:
        for folder in "abc":
            self.project.write({f"{folder}/t.bed": "include x.inc"})
            self.project.write({f"{folder}/x.inc": f"text {folder}"})
            self.project.cook()
        self.project.remove("cooked")
        self.assertEqual(self.recook(restored=3), [])
        for folder in "abc":
            self.assertEqual(self.project.payload(f"{folder}/t"), f"{folder}\n".encode())

    def test_nothing_outside_the_mounts_is_read(self) -> None:
        (self.project.outside / "x.inc").write_text("text outside")
        self.project.write({"up.bed": "include ../x.inc"})
        self.project.write({"absolute.bed": f"include {self.project.outside}/x.inc"})
        self.recook(failed=2)


class SettingsAndTools(InputTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write({"a.bed": "settings\ncode", "b.ibed": "type Buoy", "c.txt": "c"})
        self.recook(cooked=3)

    def test_only_the_sidecar_changes(self) -> None:
        self.project.write({"a.bed.metadata": "bed.flavor = 7"})
        self.assertEqual(self.recook(cooked=1, up_to_date=2), ["bed"])
        self.assertEqual(self.project.payload("a"), b"plain 7\nfirst\n")

    def test_settings_that_mean_the_same_cook_nothing(self) -> None:
        self.project.write({"a.bed.metadata": '# as ever\n[bed]\nflavor = 0\nrole = "plain"'})
        self.project.write({"galley.toml": '[[rule]]\nmatch = "game:/**"\ntexture.mips = false'})
        self.assertEqual(self.recook(up_to_date=3), [])

    def test_labels_reach_the_catalog_without_a_cook(self) -> None:
        before = self.project.tree()
        self.project.write({"a.bed.metadata": 'labels = ["dock"]'})
        self.assertEqual(self.recook(up_to_date=3), [])
        self.assertNotEqual(self.project.tree(), before)

    def test_a_rebuilt_processor_cooks_its_assets(self) -> None:
        for change in ({"TESTBED_CODE": "second"}, {"TESTBED_VERSION": "2"}):
            self.project.env |= change
            self.assertEqual(self.recook(cooked=2, up_to_date=1), ["bed", "isolated_bed"])
        self.assertEqual(self.project.payload("a"), b"plain 0\nsecond\n")

    def test_a_type_that_changes_or_goes_cooks_who_asked_for_it(self) -> None:
        for fields in ("2", "0"):
            self.project.env["TESTBED_BUOY_FIELDS"] = fields
            self.assertEqual(self.recook(cooked=1, up_to_date=2), ["isolated_bed"])
        self.assertEqual(self.project.payload("b"), b"no such type\n")

    def test_targets_share_the_cache_and_keep_their_own_trees(self) -> None:
        self.project.write({"a.bed.metadata": "target.mobile.bed.flavor = 3"})
        counts = self.project.cook("--target", "mobile").counts()
        self.assertEqual(counts, {"cooked": 1, "restored": 2})
        self.assertEqual(self.recook(up_to_date=3), [])
        mobile = self.project.root / "cooked/mobile/Game/a.cooked"
        self.assertTrue(mobile.read_bytes().endswith(b"plain 3\nfirst\n"))


class OtherAssets(InputTest):
    def test_the_same_bytes_stop_a_change(self) -> None:
        self.project.write({"a.bed": "require b.ibed", "b.ibed": "require c.bed"})
        self.project.write({"c.bed": "text 1"})
        self.recook(cooked=3)
        self.project.write({"c.bed": "# a remark\ntext 1"})
        self.assertEqual(self.recook(cooked=1, up_to_date=2), ["bed"])
        self.project.write({"c.bed": "text 2"})
        self.assertEqual(self.recook(cooked=3), ["bed", "bed", "isolated_bed"])
        self.assertEqual(self.project.payload("a"), b"2\n")

    def test_a_change_in_another_fragment_or_in_a_referred_asset_cooks_nothing_else(self) -> None:
        self.project.write({"a.bed": "require b.bed#part\nrefer b.bed"})
        self.project.write({"b.bed": "emit part\ntext 1"})
        self.recook(cooked=2)
        self.project.write({"b.bed": "emit part\ntext 2"})
        self.assertEqual(self.recook(cooked=1, up_to_date=1), ["bed"])

    def test_a_failure_spreads_and_is_mended(self) -> None:
        self.project.write({"a.bed": "require b.bed", "b.bed": "text b", "c.bed": "refer b.bed"})
        self.recook(cooked=3)
        self.project.write({"b.bed": "error broken"})
        self.recook(failed=2, up_to_date=1)
        errors = self.project.cook(status=1).messages("error")
        self.assertEqual([file for file, _ in errors], ["a.bed", "b.bed", "c.bed"])
        self.assertEqual(set(self.project.assets()), {"c"})
        self.project.write({"b.bed": "text b"})
        self.assertEqual(self.recook(restored=2, up_to_date=1), [])

    def test_a_cycle_is_reported_as_its_chain(self) -> None:
        self.project.write({"a.bed": "require b.bed", "b.bed": "require c.ibed"})
        self.project.write({"c.ibed": "text c"})
        self.recook(cooked=3)
        self.project.write({"c.ibed": "require a.bed"})
        errors = dict(self.project.cook(status=1).messages("error"))
        self.assertIn("game:/a.bed -> game:/b.bed -> game:/c.ibed -> game:/a.bed", errors["a.bed"])
        self.recook(failed=3)

    def test_a_chain_that_turns_round_is_no_cycle(self) -> None:
        self.project.write({"a.bed": "require b.bed", "b.bed": "text b"})
        self.recook(cooked=2)
        self.project.write({"b.bed": "require a.bed", "a.bed": "text a"})
        self.recook(cooked=2)

    def test_a_role_exists_while_something_refers_to_it(self) -> None:
        self.project.write({"wood.bed": "settings", "a.bed": "refer wood.bed#role/bold"})
        self.project.write({"b.bed": "refer wood.bed#role/plain"})
        self.recook(cooked=3)
        assets = self.project.assets()
        self.assertEqual(self.project.payload("wood#role/bold"), b"bold 0\n")
        self.assertEqual(assets["wood#role/plain"]["file"], assets["wood"]["file"])
        self.project.remove("a.bed")
        self.project.remove("b.bed")
        self.recook(up_to_date=1)
        self.assertEqual(set(self.project.assets()), {"wood"})

    def test_a_dangling_or_mistyped_reference_is_an_error_at_a_referrer_that_stays(self) -> None:
        self.project.write({"a.bed": "\nrefer gone.bed\nrefer b.txt BED\nrefer b.txt#x"})
        self.project.write({"b.txt": ""})
        for _ in range(2):
            found = self.project.cook(status=1)["diagnostics"]
            places = [(each["file"], each["line"]) for each in found]
            self.assertEqual(places, [("a.bed", n) for n in (2, 3, 4)])
            self.assertIn("a", self.project.assets())

    def test_a_broken_reference_suggests_the_moved_file(self) -> None:
        self.project.write({"a.bed": "refer b.bed", "c.bed": "include b.bed", "b.bed": "text b"})
        self.project.cook()
        self.project.move("b.bed", "new/b.bed")
        for _ in range(2):
            helps = [each["help"] for each in self.project.cook(status=1)["diagnostics"]]
            self.assertEqual(helps, ["galley mv game:/b.bed game:/new/b.bed"] * 2)


class Remembered(InputTest):
    def test_a_step_runs_once_for_all_who_ask(self) -> None:
        self.project.write({"a.bed": "memoize dock!"})
        self.assertEqual(self.recook(cooked=1), ["bed", "step"])
        self.project.write({"a.bed": "text a\nmemoize dock!", "b.bed": "memoize dock!\ntext b"})
        self.assertEqual(self.recook(cooked=2), ["bed", "bed"])
        self.assertEqual(self.project.payload("b"), b"!kcod\nb\n")
        warnings = self.project.cook().messages("warning")
        self.assertEqual(warnings, [("a.bed", "the step frowns"), ("b.bed", "the step frowns")])
        self.project.env["TESTBED_CODE"] = "second"
        self.project.remove("b.bed")
        self.assertEqual(self.recook(cooked=1), ["bed", "step"])

    def test_a_worker_uses_the_cooks_steps(self) -> None:
        self.project.write({"a.ibed": "memoize dock"})
        self.assertEqual(self.recook(cooked=1), ["isolated_bed", "step"])
        self.project.write({"a.ibed": "memoize dock\ntext more"})
        self.assertEqual(self.recook(cooked=1), ["isolated_bed"])

    def test_warnings_come_again_with_every_kind_of_hit(self) -> None:
        self.project.write({"d/a.bed": "warning one\ninclude x.inc", "d/x.inc": "\nwarning two"})
        expected = "d/a.bed:1:1: warning: one\nd/x.inc:2:1: warning: two\n"
        self.assertEqual(self.project.cook().err, expected)
        self.project.runs()
        self.assertEqual(self.project.cook().err, expected)
        self.project.remove("cooked")
        self.assertEqual(self.project.cook().err, expected)
        self.project.move("d", "e")
        self.assertEqual(self.project.cook().err, expected.replace("d/", "e/"))
        self.assertEqual(self.project.runs(), [])


class TypesAndLimits(InputTest):
    def test_a_changed_default_cooks_who_asked_for_the_type(self) -> None:
        self.project.write({"a.bed": "type Buoy", "b.ibed": "type Buoy", "c.bed": "types"})
        self.recook(cooked=3)
        self.project.env["TESTBED_BUOY_FIELDS"] = "3"
        self.assertEqual(self.recook(cooked=2, up_to_date=1), ["bed", "isolated_bed"])

    def test_a_type_that_goes_cooks_who_asked_for_the_names(self) -> None:
        self.project.write({"a.bed": "types", "b.ibed": "types", "c.bed": "text c"})
        self.recook(cooked=3)
        names = self.project.payload("b").split()
        self.assertIn(b"Buoy", names)
        self.assertEqual(names, sorted(names))
        self.project.env["TESTBED_BUOY_FIELDS"] = "0"
        self.assertEqual(self.recook(cooked=2, up_to_date=1), ["bed", "isolated_bed"])
        self.assertNotIn(b"Buoy", self.project.payload("b").split())
        self.assertIn("a type was registered or removed", self.project.text("why", "a.bed").out)

    def test_a_changed_limit_cooks_only_who_asked(self) -> None:
        self.project.write({"a.bed": "limit", "b.ibed": "limit", "c.ibed": "text c", "d.txt": "d"})
        self.recook(cooked=4)
        self.project.write({"galley.toml": "limits.entities = 7"})
        change = "limits.entities changed from 10000000 to 7"
        self.assertIn(change, self.project.text("verify", status=1).err)
        self.assertEqual(self.recook(cooked=2, up_to_date=2), ["bed", "isolated_bed"])
        self.assertEqual(self.project.payload("b"), b"7\n")
        self.assertIn(change, self.project.text("why", "a.bed").out)


if __name__ == "__main__":
    main()
