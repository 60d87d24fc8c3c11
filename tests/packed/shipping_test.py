"""What ships: roots, groups, variants, DLC, and `galley why`."""

import shutil

from support.content import Game, address, digest
from support.galley import ProjectTest, Run, main, read_tree
from support.samples import picture

SERVER = ("--variant", "server")


def left_out(pack: Run) -> dict[str, str]:
    return {each["address"].removeprefix(address("")): each["fate"] for each in pack["left_out"]}


class Roots(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write({
            "galley.toml": "roots = ['game:/levels/**']",
            "levels/dock.bed": "refer ../boat.bed\nrefer ../later.bed BED soft\nrefer ../map.json RAW",
            "boat.bed": "text c\nemit collision\ntext h\nemit shape RAW\nrefer wood.bed#role/bold",
            "wood.bed": "settings", "later.bed": "refer iron.bed#role/plain", "iron.bed": "text iron",
            "map.json": "1", "map.json.metadata": "depends = 'tiles/*'", "tiles/a.txt": "a",
            "spare.bed": "refer unused.txt RAW", "unused.txt": "u",
        })

    def test_only_what_they_reach_ships_and_the_rest_is_listed(self) -> None:
        self.assertEqual(left_out(self.project.pack()), {
            "spare": "unreached", "unused.txt": "unreached", "wood": "unreached"})
        shipped = list(self.project.assets("--from", self.project.packed))
        self.assertEqual(shipped, ["boat", "boat#collision", "boat#shape", "iron",
                                   "iron#role/plain", "later", "levels/dock", "map.json",
                                   "tiles/a.txt", "wood#role/bold"])
        Game(self.project.packed).hashes(shipped)
        self.assertIn("\n  assets:/Game/unused.txt\n", self.project.text("pack").out)

    def test_a_fragment_for_tools_ships_only_if_something_needs_it(self) -> None:
        self.project.write({
            "a.png": picture(), "pair.texture": "layers = ['a.png', 'a.png']",
            "levels/yard.bed": "refer ../pair.texture T2D\nrefer ../pair.texture#role/data T2D"})
        fates = left_out(self.project.pack())
        self.assertEqual([name for name, fate in fates.items() if fate == "for_tools"],
                         ["pair#role/data/shape", "pair#shape"])
        self.project.write({"levels/editor.bed": "refer ../pair.texture#shape RAW"})
        self.assertNotIn("pair#shape", left_out(self.project.pack()))

    def test_why_shows_the_chain(self) -> None:
        self.project.pack()
        for where in [], ["--from", self.project.packed]:
            chain = self.project.run("why", "tiles/a.txt", *where)["shipping"]["chain"]
            self.assertEqual([(each["address"], each["reach"], each["kind"]) for each in chain], [
                (address("levels/dock"), "root", None), (address("map.json"), "reference", "hard"),
                (address("tiles/a.txt"), "reference", "hard")])
        self.assertIn("dock is a root\n  which refers to assets:/Game/later (soft)\n",
                      self.project.text("why", "later.bed").out)
        self.assertIn("does not ship: no root reaches it", self.project.text("why", "spare.bed").out)
        self.assertIn("wood#role/bold ships", self.project.text("why", "wood.bed").out)

    def test_a_pattern_that_matches_nothing_is_told_of(self) -> None:
        self.project.write({"galley.toml": "roots = 'game:/levels'\ngroup.x.match = 'game:/X/**'"})
        pack = self.project.pack(status=1)
        self.assertEqual([(each["line"], each["severity"]) for each in pack["diagnostics"]],
                         [(2, "warning"), (1, "warning"), (1, "error")])
        self.assertIn("game:/levels/**", pack.err)
        self.assertFalse((self.project.root / "packed").exists())


class Dropping(ProjectTest):
    def test_only_a_server_does_without_and_only_where_that_is_declared(self) -> None:
        self.project.write({"art/wood.bed": "text wood"})
        for key in "ship = false", "exclude_from = ['server', 'client']":
            for kind in "hard", "soft", "client_only":
                for variant in "client", "server":
                    self.project.write({"galley.toml": f"[group.art]\nmatch = 'game:/art/**'\n{key}",
                                        "level.bed": f"\nrefer art/wood.bed BED {kind}"})
                    allowed = (kind, variant) == ("client_only", "server")
                    pack = self.project.pack("--variant", variant, status=0 if allowed else 1)
                    if allowed:
                        self.assertEqual(list(left_out(pack)), ["art/wood"])
                        self.assertEqual(Game(self.project.root / pack["folder"]).load("level")[1], "1")
                        continue
                    (error,) = pack["diagnostics"]
                    self.assertEqual((error["file"], error["line"]), ("level.bed", 2))
                    for name in address("level"), address("art/wood"), "'art'":
                        self.assertIn(name, error["message"])

    def test_what_does_not_ship_may_need_anything(self) -> None:
        self.project.write({
            "galley.toml": "roots = 'game:/a.bed'\ngroup.dev = {match = 'game:/dev.bed', ship = false}",
            "a.bed": "text a", "b.bed": "refer dev.bed", "dev.bed": "refer b.bed"})
        self.assertEqual(left_out(self.project.pack()), {"b": "unreached", "dev": "held_back"})

    def test_a_later_group_wins_and_may_take_fragments(self) -> None:
        self.project.write({
            "galley.toml": """
                group.z = {match = 'game:/art/**', exclude_from = 'server'}
                group.a = {match = ['game:/art/height.bed', 'game:/art/*.bed#collision/*']}""",
            "art/height.bed": "text 1", "art/boat.bed": "text 2\nemit collision/hull\ntext 3"})
        self.assertEqual(left_out(self.project.pack(*SERVER)), {"art/boat": "excluded"})
        self.assertEqual(left_out(self.project.pack()), {})
        self.assertIn("its group 'z' is excluded", self.project.text("why", "art/boat.bed", *SERVER).out)

    def test_a_variant_has_its_own_settings_and_its_own_tree(self) -> None:
        self.project.write({
            "galley.toml": "[[rule]]\nmatch = 'game:/*'\nbed.flavor = 1\nvariant.server.bed.flavor = 2\n"
                           "target.mobile.bed.flavor = 3",
            "a.bed": "settings", "b.bed": "settings", "b.bed.metadata": "variant.client.bed.flavor = 4"})
        for arguments, folder, flavors in [
            ((), "desktop", "14"), (SERVER, "desktop-server", "22"),
            (("--target", "mobile"), "mobile", "34"),
            (("--target", "mobile", *SERVER), "mobile-server", "22"),
        ]:
            self.project.cook(*arguments)
            files = [self.project.root / f"cooked/{folder}/Game/{name}.cooked" for name in "ab"]
            self.assertEqual("".join(file.read_bytes().decode("latin-1").strip()[-1] for file in files),
                             flavors, arguments)
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 2})
        self.assertIn("'server'", self.project.text("pack", "--variant", "sever", status=2).err)


class Sharing(ProjectTest):
    def files(self) -> dict[str, str]:
        return {name: each["file"].split("client/")[1]
                for name, each in self.project.assets("--from", self.project.packed).items()}

    def test_a_payload_is_stored_once_and_where_all_can_have_it(self) -> None:
        self.project.write({
            "galley.toml": """
                pack.compression = 'none'
                group.a = {match = 'game:/a/*', remote = true}
                group.b = {match = 'game:/b/*', remote = true}
                group.c = {match = 'game:/c/*', compression = 'lz4'}""",
            **{f"{group}/all.txt": "for all of them" for group in "abcd"},
            **{f"{group}/far.txt": "only for the remote" for group in "ab"},
            **{f"{group}/own.txt": f"only for {group}" for group in "abcd"}})
        self.assertEqual(self.project.pack()["shared"], 3 * 15 + 19)
        bundles = b"".join(file.read_bytes() for file in self.project.packed.rglob("*.bundle"))
        self.assertEqual((bundles.count(b"for all of them"), bundles.count(b"the remote")), (1, 1))
        files = self.files()
        self.assertEqual({files[f"{group}/all.txt"] for group in "abcd"}, {files["d/own.txt"]})
        self.assertEqual(files["a/far.txt"], files["b/far.txt"])
        self.assertEqual(len({files[n] for n in files if files[n].startswith("remote/")}), 3)

        tree = read_tree(self.project.packed)
        self.assertEqual(tree["remote/galley.catalog"], tree["galley.catalog"])
        shutil.rmtree(self.project.packed / "remote")
        Game(self.project.packed).hashes([name for name in files if name[0] in "cd"])
        ((_, message),) = self.project.run("verify", "--from", self.project.packed).messages("warning")
        self.assertIn("3 remote bundles went unchecked", message)

    def test_what_is_installed_does_not_silently_need_a_download(self) -> None:
        self.project.write({"galley.toml": "group.far = {match = 'game:/far.bed', remote = true}",
                            "far.bed": "text far", "a.bed": "refer far.bed",
                            "b.bed": "refer far.bed BED soft"})
        self.assertFalse(self.project.pack("--strict", status=1)["written"])
        ((file, message),) = self.project.pack().messages("warning")
        self.assertEqual(file, "a.bed")
        self.assertIn("the remote group 'far'", message)

    def test_assets_lie_together_apart_or_by_folder(self) -> None:
        self.project.write({"x/a.bed": "text 1\nemit part\ntext 2", "x/b.txt": "3", "x/y/c.txt": "4"})
        for bundling, expected in ("together", "0000"), ("by_folder", "0003"), ("apart", "0023"):
            self.project.write({"galley.toml": f"pack.bundling = '{bundling}'"})
            self.project.pack()
            files = list(self.files().values())
            self.assertEqual("".join(str(files.index(file)) for file in files), expected)
            self.assertEqual(len(list(self.project.packed.rglob("*.bundle"))), len(set(files)))


class Mounting(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write({
            "galley.toml": "roots = 'game:/dock.bed'\n"
                           "group.winter = {match = 'game:/winter/**', ship = false}",
            "dock.bed": "refer wood.txt RAW", "wood.txt": "wood", "rope.txt": "rope",
            "spare.txt": "spare", "winter/ice.bed": "refer ../wood.txt RAW\nrefer ../rope.txt RAW"})
        self.project.pack()
        self.over = ("--over", self.project.packed)

    def test_a_dlc_has_its_group_and_what_the_base_lacks(self) -> None:
        dlc = self.project.root / self.project.pack("--group", "winter", *self.over)["folder"]
        self.assertEqual(list(self.project.assets("--from", dlc)), ["rope.txt", "winter/ice"])
        self.assertEqual(Game(self.project.packed).load("winter/ice")[0], "error")
        self.assertEqual(Game(self.project.packed, dlc).load("winter/ice")[1], "3")
        self.project.run("verify", "--from", dlc, *self.over)
        self.assertIn("wood.txt", self.project.run("verify", "--from", dlc, status=1).err)

    def test_a_dlc_does_not_list_the_rest_of_the_game(self) -> None:
        self.assertNotIn("spare", self.project.text("pack", "--group", "winter", *self.over).out)

    def test_a_mod_has_what_differs(self) -> None:
        self.assertIn("empty", self.project.pack(*self.over, "-o", self.project.outside / "no").err)
        self.project.write({"wood.txt": "oak"})
        mod = self.project.outside / "mod"
        self.project.pack(*self.over, "-o", mod)
        self.assertEqual(list(self.project.assets("--from", mod)), ["wood.txt"])
        self.assertEqual(Game(self.project.packed, mod).hashes(["dock", "wood.txt"])["wood.txt"],
                         digest(b"oak"))

    def test_a_wrong_call_changes_nothing(self) -> None:
        before = read_tree(self.project.root / "packed"), self.project.tree()
        for arguments, complaint in [
            (self.over, "-o"), ((*self.over, "-o", self.project.packed), "its own base"),
            (("--group", "wintr"), "'winter'"), (("--over", "none", "-o", "x"), "no pack"),
            (("-o", self.project.cooked), "cooked tree"), (("-o", ""), "pack alone"),
            (("-o", self.project.root), "pack alone"),
            (("-o", self.project.root / "cooked/mobile"), "cooked tree"),
        ]:
            self.assertIn(complaint, self.project.text("pack", *arguments, status=2).err)
        self.assertEqual((read_tree(self.project.root / "packed"), self.project.tree()), before)


if __name__ == "__main__":
    main()
