"""The shared cache in a folder, and all that does not depend on where it is."""

import ctypes
import json
import signal
import struct
import sys

from support.galley import main, read_tree, wait_until
from support.shared_cache import SCRIPTS, AnyStore, Checkouts


def sealed(body: bytes) -> bytes:
    """With the checksum that ends a record."""
    xxh3 = ctypes.CDLL(f"{sys.prefix}/lib/libxxhash.so").XXH3_64bits
    xxh3.restype = ctypes.c_uint64
    return body + struct.pack("<Q", xxh3(body, ctypes.c_size_t(len(body))))


class InAFolder(Checkouts):
    def setUp(self) -> None:
        super().setUp()
        self.share = self.project.outside / "the share"
        self.share.mkdir()
        self.project.env["GALLEY_CACHE"] = self.share.as_uri()

    def entries(self, shelf: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.share.glob(f"{shelf}/*/*")}

    def store(self, shelf: str, name: str, content: bytes | None) -> None:
        path = self.share / shelf / name[:2] / name
        path.unlink()
        if content is not None:
            path.write_bytes(content)


class Folder(InAFolder, AnyStore):
    def test_the_flag_beats_the_variable_which_beats_the_project(self) -> None:
        places = {name: self.project.outside / name for name in ("flag", "variable", "file")}
        self.project.write({"galley.toml": f'[cache]\nurl = "{places["file"].as_uri()}"'})
        self.project.env["GALLEY_CACHE"] = places["variable"].as_uri()
        self.project.cook("--cache-write", "--cache", places["flag"].as_uri())
        self.assertEqual([place.exists() for place in places.values()], [True, False, False])
        self.project.cook("--cache-write")
        self.assertEqual([place.exists() for place in places.values()], [True, True, False])
        del self.project.env["GALLEY_CACHE"]
        self.project.cook("--cache-write")
        self.assertTrue(places["file"].exists())
        self.assertNotIn("shared_cache", self.project.cook("--cache", "").json)

    def test_a_wrong_url_is_an_error_that_does_not_repeat_it(self) -> None:
        for url, words in {
            "ftp://cache.invalid": "must start with file://",
            "https://ci:sesame@cache.invalid": "set GALLEY_CACHE_USER",
            "https://cache.invalid/?key=sesame": "no user, password or query",
            "file://share": "a whole path",
            "s3://": "names no|s3://BUCKET",
            "": "no shared cache to write to",
        }.items():
            run = self.project.text("cook", "--cache-write", "--cache", url, status=None)
            self.assertNotEqual(run.status, 0)
            self.assertRegex(run.err, words)
            self.assertNotIn("sesame", run.out + run.err)

    def test_a_share_that_is_not_mounted_is_no_empty_cache(self) -> None:
        self.share.rmdir()
        self.assert_cooks(self.project, warning="cannot be used")

        deep = self.checkout(GALLEY_CACHE=(self.share / "galley").as_uri())
        self.assert_cooks(deep, "--cache-write", warning="cannot be used")

    def test_a_checkout_may_be_larger_than_its_own_cache(self) -> None:
        self.project.write({f"many/{n}.bed": f"text {n}\npad 500000" for n in range(40)})
        self.project.write({"galley.toml": '[cache]\nmax_size = "1 MiB"'})
        self.project.cook("--cache-write")
        self.assert_all_hit()

    def test_what_was_fetched_stays_in_the_checkouts_own_cache(self) -> None:
        self.project.cook("--cache-write")
        other = self.checkout()
        other.cook()
        other.remove("cooked")
        other.cook("--cache", "")
        self.assertEqual(set(other.runs()), {"raw"})

    def test_a_server_asks_when_many_files_change_and_not_for_one(self) -> None:
        pulled = {f"pulled/{n}.bed": f"text pulled {n}" for n in range(20)}
        colleague = self.checkout()
        colleague.write(pulled | {"plain.bed": "text saved"})
        colleague.cook("--cache-write")
        self.project.start("serve")
        wait_until(lambda: (self.project.cooked / "galley.catalog").exists())
        self.assertEqual(self.project.cook()["shared_cache"]["misses"], 0)
        self.project.runs()
        self.project.write({"plain.bed": "text saved"})
        self.project.cook()
        self.assertEqual(len(self.project.runs()), 1)
        (colleague.root / "pulled").rename(self.project.root / "pulled")
        self.project.cook()
        self.assertEqual(self.project.runs(), [])
        self.assert_equals_clean_cook()

    def test_only_what_an_edit_touches_is_a_miss(self) -> None:
        self.project.cook("--cache-write")
        self.project.write({"a/part.inc": "text edited", "moved/large.bed": "text edited too"})
        other = self.checkout()
        self.assertEqual(self.assert_cooks(other)["shared_cache"]["misses"], 2)
        self.assertEqual(len(other.runs()), 2 + 1)  # and the raw one

    def test_the_summary_and_a_dry_run_tell_of_it(self) -> None:
        self.assertRegex(self.project.text("cook", "--cache-write").out, r"KiB up in \d results")
        other = self.checkout()
        dry = other.cook("--dry-run")
        self.assertEqual(dry["restored"], SCRIPTS)
        self.assertLess(dry["shared_cache"]["downloaded_bytes"], 10_000)
        summary = r"shared cache: \d hits, 0 misses, .* KiB down; .* of cooking saved"
        self.assertRegex(other.text("cook").out, summary)

    def test_warnings_come_along_and_failures_do_not(self) -> None:
        self.project.write({"odd.bed": "warning mind the gap", "bad.bed": "error no good"})
        first = self.project.cook("--cache-write", status=1)
        other = self.checkout()
        self.assertEqual(other.cook(status=1)["diagnostics"], first["diagnostics"])
        self.assertEqual(len(other.runs()), 1 + 1)  # and the raw one

    def test_two_results_for_one_key_are_nondeterminism(self) -> None:
        self.project.write({"dice.bed": "random"})
        self.project.cook("--cache", "")
        self.checkout().cook("--cache-write")
        before = self.entries("ac")
        [(file, message)] = self.project.cook("--cache-write").messages("warning")
        self.assertEqual(file, "dice.bed")
        self.assertIn("nondeterminism", message)
        self.assertEqual(self.entries("ac"), before)

    def test_a_record_under_another_key_is_damaged(self) -> None:
        self.project.cook("--cache-write")
        records = self.entries("ac")
        for name, content in zip(records, [*records.values()][1:], strict=False):
            self.store("ac", name, content)
        self.assert_cooks(self.checkout(), warning="has a damaged entry")

    def test_no_record_writes_outside_the_cooked_tree(self) -> None:
        name = b"x" * 24
        self.project.write({"named.bed": b"text payload\nemit " + name})
        self.project.cook("--cache-write")
        [(key, record)] = [each for each in self.entries("ac").items() if name in each[1]]
        self.assertEqual(sealed(record[:-8]), record)
        for path in b"/../../../../", b"../../../", b"/tmp/", b"..\\..\\", b"a\0/../", b"\xff":
            self.store("ac", key, sealed(record[:-8].replace(name, path.ljust(len(name), b"y"))))
            other = self.checkout()
            before = read_tree(other.outside)
            other.cook()
            own = ("project/cooked", "project/.galley", "runs.log", "sockets")
            new = [path for path in read_tree(other.outside).keys() - before.keys()]
            self.assertEqual([path for path in new if not path.startswith(own)], [])
            self.assertEqual([*(other.root / "cooked").glob("*yyy*")], [])

        deep = b"a/" * 3000
        self.store("ac", key, sealed(record[:-8].replace(b"\x18" + name, b"\xf0\x2e" + deep)))
        self.assert_cooks(self.checkout(), warning="has a damaged entry")


class Shards(InAFolder):
    def shard(self, spec: str, *arguments: object) -> list[str]:
        """What ran for it, on a machine of its own."""
        node = self.checkout()
        node.cook("--shard", spec, *arguments)
        self.assertFalse(node.cooked.exists())
        return node.runs()

    def test_the_shares_leave_nothing_to_cook_and_none_is_done_twice(self) -> None:
        self.project.write({f"many/{n}.bed": f"text {n}" for n in range(40)})
        self.project.remove("needy.bed")
        self.project.remove("twin")
        shares = []
        for number in range(1, 5):
            apart = (self.project.outside / str(number)).as_uri()  # so no share gains from another
            shares.append(len(self.shard(f"{number}/4", "--cache", apart)))
            self.assertEqual(len(self.shard(f"{number}/4")), shares[-1])
        self.assertEqual(sum(shares), 40 + SCRIPTS - 2)
        self.assertNotIn(0, shares)
        self.assert_all_hit()

    def test_a_share_gets_what_it_needs_of_another_in_either_order(self) -> None:
        self.project.write({f"chain/{n}.bed": f"require {n + 1}.bed\ntext {n}" for n in range(6)})
        self.project.write({"chain/6.bed": "text last"})
        for number in 3, 1, 2:
            self.shard(f"{number}/3")
        self.assert_all_hit()

    def test_the_split_ignores_what_a_checkout_has_cooked(self) -> None:
        self.project.cook("--cache", "")
        before = self.project.tree()
        self.project.cook("--shard", "1/2")
        self.shard("2/2")
        self.assertEqual(self.project.tree(), before)
        self.assert_all_hit()

    def test_only_the_listed_sources_are_split(self) -> None:
        listed = self.project.outside / "only"
        ways = ("plain", "\n", "utf-8"), ("large", "\r\n", "utf-16"), ("padded", "\r", "utf-8-sig")
        for name, end, encoding in ways:
            names = ["game:/gone.bed", f"game:/{name}.bed"]
            listed.write_text(end.join(map(json.dumps, names)), encoding)
            self.assertEqual(len(self.shard("1/1", "--only", listed)), 1)

    def test_a_share_that_cannot_be_delivered_fails(self) -> None:
        self.share.rmdir()
        self.share.write_text("in the way")
        run = self.project.text("cook", "--shard", "1/2", status=1)
        self.assertIn("the shared cache", run.err)

    def test_an_interrupted_shard_leaves_nothing_on_its_machine(self) -> None:
        self.project.write({"stuck.bed": "hang"})
        scratch = self.project.outside / "scratch"
        scratch.mkdir()
        self.project.env["TMPDIR"] = str(scratch)
        shard = self.project.start("cook", "--shard", "1/1", "-j2")
        wait_until(lambda: self.entries("ac"))
        self.assertNotEqual([*scratch.iterdir()], [])
        shard.send_signal(signal.SIGINT)
        self.project.finish(shard, -signal.SIGINT)
        self.assertEqual([*scratch.iterdir()], [])

    def test_a_wrong_share_is_refused(self) -> None:
        for spec in "0/4", "5/4", "1", "1/", "a/b", "1/0":
            run = self.project.text("cook", "--shard", spec, status=2)
            self.assertIn("K from 1 to N", run.err)


if __name__ == "__main__":
    main()
