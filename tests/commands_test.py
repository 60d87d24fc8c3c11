"""What scripts may rely on in the command line, and what it says to people."""

import hashlib
import itertools
import json
import os
import pty
import re
import select
import shlex
import termios

from support.galley import PATIENCE, PAYLOAD_OFFSET, ProjectTest, main
from support.samples import HarborTest, picture, stamps

ASSETS = 10  # the sample game's sources


class Calls(HarborTest):
    def test_a_wrong_call_is_explained_and_ends_with_2(self) -> None:
        self.project.cook()
        self.project.write({"new.png": picture(), "hero.psd": "layers"})
        before = stamps(self.project.root, ".galley")
        for call, said in [
            ("", "name a command"),
            ("cok", "did you mean 'cook'"),
            ("cook --dryrun", "did you mean '--dry-run'"),
            ("cook -j0", "-j takes 1 to"),
            ("cook -j two", "whole number, not 'two'"),
            ("--target mobile cook", "--target must come after 'cook'"),
            ("cook --target mobil", "did you mean 'mobile'"),
            ("cook UI/ancor.png", r"did you mean game:/UI/anchor\.png"),
            ("cook anchor.png", r"did you mean game:/UI/anchor\.png"),
            ("cook UI/zebra.png", r"no asset at game:/UI/zebra\.png$"),
            ("cook hero.psd", "not an asset: an authoring file"),
            ("cook ..", "outside the project's mounts"),
            ("cook --trace Boats/Ferry.glb", "would replace Boats/Ferry.glb"),
            ("cook --trace Data/timetable.json", "would replace Data/timetable.json"),
            ("-C nowhere cook", "nowhere"),
            ("-C .. cook", "galley init"),
            ("ls --target mobile", "galley cook --target mobile"),
            ("inspect", "ADDRESS is required"),
            ("inspect a b", "'b' is one argument too many"),
            ("inspect assets:/Game/UI/anchor.png", r"did you mean assets:/Game/UI/anchor\?"),
            ("inspect assets:/Game/UI/zebra", "has no assets:/Game/UI/zebra$"),
            ("inspect new.png", "galley cook"),
            ("inspect Boats", "is a folder"),
            ("export UI/anchor.png", "-o"),
            ("export UI/anchor.png -o ../a", r"\.png, \.exr, \.ktx2 or \.dds$"),
            ("export UI/anchor.png -o ../a.png --mip 1", "there is no mip 1"),
            ("export UI/anchor.png -o Textures/planks.png", "is a file of the project"),
            ("export UI/anchor.png -o new.png", "is a file of the project"),
            ("export Data/timetable.json -o Props/Pier.bin", "is a file of the project"),
            ("export Data/timetable.json -o galley.toml", "is a file of the project"),
            ("mv Props/gone.bin UI/anchor.png", "is another kind of file"),
            ("mv assets:/Game/UI/anchor hook.png", "is an address"),
            ("mv UI/anchor.png new.png", "would be overwritten"),
        ]:
            with self.subTest(call):
                run = self.project.run(*call.split(), status=2)
                [(_, message)] = run.messages("error")
                self.assertRegex(message, said)
                self.assertEqual(run.err, f"error: {message}\n")
        self.assertEqual(stamps(self.project.root, ".galley"), before)
        self.assertEqual(os.listdir(self.project.outside), ["project"])

    def test_a_path_that_starts_at_a_mount_gets_its_uri(self) -> None:
        self.project.write({"galley.toml": 'mounts.game = "UI"'})
        outside = "lies outside the project's mounts"
        said = self.project.text("cook", "anchor.png", status=2).err
        self.assertEqual(said, f"error: anchor.png {outside}; did you mean game:/anchor.png?\n")
        for path in "zebra.png", "../galley.toml":
            said = self.project.text("cook", path, status=2).err
            self.assertEqual(said, f"error: {path} {outside}\n")

    def test_a_wrong_project_file_ends_with_2_and_a_wrong_sidecar_with_1(self) -> None:
        said = "error: unknown key 'texture.mip'; did you mean 'texture.mips'?\n"
        self.project.write({"UI/anchor.png.metadata": "texture.mip = false"})
        run = self.project.cook(status=1)
        self.assertEqual(run.counts(), {"cooked": ASSETS - 1, "failed": 1})
        self.assertEqual(run.err, f"UI/anchor.png.metadata:1:9: {said}")
        self.project.write({"galley.toml": '[[rule]]\nmatch = "game:/**"\ntexture.mip = false'})
        for command in "cook", "ls":
            run = self.project.run(command, status=2)
            self.assertEqual(run.err, f"galley.toml:3:9: {said}")
            [found] = run["diagnostics"]
            self.assertEqual((found["file"], found["line"], found["column"]), ("galley.toml", 3, 9))

    def test_each_command_has_help_with_examples_that_parse(self) -> None:
        listing = self.project.text("--help").out
        commands = re.findall(r"^  (\w+)  ", listing.split("SUBCOMMANDS:")[1], re.MULTILINE)
        self.assertLessEqual({"init", "cook", "ls", "inspect", "export", "mv"}, set(commands))
        for command in commands:
            text = self.project.text(command, "--help").out
            self.assertEqual(self.project.text("help", command).out, text)
            examples = re.findall(r"galley (.*?)(?:  | [&|>]|\n)", text.split("Examples:")[1])
            self.assertTrue(examples, command)
            # In a project, `serve` would listen and never end.
            place = self.project.outside if command == "serve" else self.project.root
            for example in examples:
                with self.subTest(example):
                    run = self.project.text(*shlex.split(example), status=None, cwd=place)
                    self.assertNotIn("--help", run.err)

    def test_the_project_is_found_from_below_and_by_its_folder(self) -> None:
        props, outside = self.project.root / "Props", self.project.outside
        self.assertEqual(self.project.cook("../UI/anchor.png", cwd=props).counts(), {"cooked": 1})
        for call in ["-C", "project", "cook", "UI/*.png"], ["cook", "-C", props, "../UI/*.png"]:
            self.assertEqual(self.project.run(*call, cwd=outside).counts(), {"up_to_date": 1})
        self.project.run("-C", "project", "export", "UI/anchor.png", "-o", "out.png", cwd=outside)
        self.assertTrue((outside / "out.png").exists())
        [asset] = self.project.run("ls", cwd=props)["assets"]
        self.assertEqual(asset["source"], "UI/anchor.png")

    def test_it_needs_no_environment(self) -> None:
        self.assertEqual(self.project.cook("--isolate", env={}).counts(), {"cooked": ASSETS})

    def test_output_that_is_lost_is_a_failure(self) -> None:
        with open("/dev/full", "w") as full:
            self.assertIn("standard output", self.project.cook(stdout=full, status=1).err)


class Reading(HarborTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.cook()

    def test_ls_describes_the_files(self) -> None:
        assets = self.project.run("ls")["assets"]
        addresses = [asset["address"] for asset in assets]
        for asset in assets:
            file = (self.project.root / asset["file"]).read_bytes()
            payload = file[PAYLOAD_OFFSET:]
            digest = hashlib.sha256(payload).hexdigest()
            self.assertEqual((asset["size"], asset["hash"]), (len(payload), digest))
            self.assertEqual((file[:3].decode(), file[39:71].hex()), (asset["type"], digest))
            self.assertEqual(file[71:PAYLOAD_OFFSET], bytes(57))
            self.assertTrue((self.project.root / asset["source"]).is_file())
            self.assertLessEqual(set(asset["dependencies"]), set(addresses))
        lines = self.project.text("ls").out.splitlines()
        self.assertEqual([line[line.index("assets:/") :] for line in lines], addresses)

    def test_ls_takes_folders_and_wildcards(self) -> None:
        folders = "UI", "UI/", "game:/UI", "game:/UI/", "assets:/Game/UI/"
        for name in *folders, "assets:/Game/UI/*", "**/{a*.png,*.atlas}":
            sources = {asset["source"] for asset in self.project.run("ls", name)["assets"]}
            self.assertEqual(sources, {"UI/anchor.png", "UI/icons.atlas"}, name)
        own = [name for name in self.project.assets() if not name.startswith("assets:/Engine/")]
        self.assertEqual(list(self.project.assets(".")), own)
        self.assertIn("galley.toml", self.project.text("ls", "--ignored", ".").out)
        for name in "U", "{" * 65:
            nothing = self.project.run("ls", name)
            self.assertEqual(nothing["assets"], [])
            self.assertIn("no cooked asset matches", nothing.err)

    def test_inspect_shows_a_texture_and_a_model(self) -> None:
        facts = self.project.run("inspect", "assets:/Game/Textures/planks_normal").json
        expected = {"type": "T2D", "width": 256, "height": 256, "format": "bc5", "mips": 9}
        self.assertEqual(facts, facts | expected | {"role": "normal", "srgb": False})
        self.assertIn("'normal'", facts["role_reason"])
        self.assertRegex(
            self.project.text("inspect", "Textures/sky.jpg").out, "texture.mips: false\n"
        )

        gltf = json.loads((self.project.root / "Props/Pier.gltf").read_text())
        parts = [part for mesh in gltf["meshes"] for part in mesh["primitives"]]
        triangles = sum(gltf["accessors"][part["indices"]]["count"] for part in parts) // 3
        facts = self.project.run("inspect", "game:/Props/Pier.gltf").json
        expected = {"type": "MDL", "triangles": triangles, "skins": 0, "animations": 0}
        self.assertEqual(facts, facts | expected)

    def test_export_says_what_might_surprise(self) -> None:
        self.assertEqual(
            self.project.run("export", "Data/timetable.json", "-o", "../a.json").err, ""
        )
        self.assertIn(
            "nothing was converted",
            self.project.run("export", "Data/timetable.json", "-o", "../a.png").err,
        )
        source = self.project.root / "Data/timetable.json"
        self.assertEqual((self.project.outside / "a.json").read_bytes(), source.read_bytes())
        self.assertEqual(self.project.run("export", "UI/anchor.png", "-o", "../a.dds").err, "")
        self.assertIn(
            "assets:/Game/a", self.project.run("export", "UI/anchor.png", "-o", "a.png").err
        )


class Cooking(HarborTest):
    def test_a_pipe_gets_a_plain_line_for_each_asset_and_one_summary(self) -> None:
        self.project.write({"notes.md": "", "plan.MD": "", "LICENSE": ""})
        run = self.project.text("cook")
        self.assertEqual(run.err, "")
        self.assertNotRegex(run.out, "\033")
        lines = run.out.splitlines()
        named = {
            re.fullmatch(r"cooked game:/(.*) \([\d.]+ m?s\)", line)[1] for line in lines[:ASSETS]
        }
        self.assertEqual(named, {asset["source"] for asset in self.project.assets().values()})
        self.assertRegex(lines[ASSETS], f"^{ASSETS} cooked, 0 restored, 0 up to date, 0 failed in ")
        self.assertIn("1 without extension, 2 .md", lines[-1])

    def test_a_dry_run_writes_nothing_and_foretells_the_cook(self) -> None:
        def check(expected: dict[str, tuple[str, str]]) -> None:
            before = stamps(self.project.root), sorted(self.project.root.rglob("*"))
            foretold = self.project.cook("--dry-run")
            self.assertEqual(
                (stamps(self.project.root), sorted(self.project.root.rglob("*"))), before
            )
            real = self.project.cook("--explain")
            self.assertEqual(foretold.counts(), real.counts())
            for run in foretold, real:
                said = {
                    each["source"]: (each["outcome"], *each["causes"]) for each in run["actions"]
                }
                self.assertEqual(said, said | expected)

        check({"game:/UI/anchor.png": ("cooked", "it is new")})
        self.project.write(
            {"Textures/sky.jpg": picture(), "UI/anchor.png.metadata": "texture.max_size = 8"}
        )
        self.project.remove("cooked/desktop/Game/Boats/Ferry.cooked")
        self.project.remove("Data")
        check(
            {
                "game:/Textures/sky.jpg": ("cooked", "game:/Textures/sky.jpg changed"),
                "game:/UI/anchor.png": ("cooked", "texture.max_size changed from 0 to 8"),
                "game:/Boats/Ferry.glb": (
                    "restored",
                    "the cooked file Game/Boats/Ferry.cooked is missing",
                ),
            }
        )
        self.project.write({"Textures/sky.jpg": picture(1)})
        cause = r"game:/Textures/sky.jpg.*\n  because game:/Textures/sky.jpg changed\n"
        self.assertRegex(self.project.text("cook", "-n").out, f"^would cook {cause}1 to cook")
        self.assertRegex(self.project.text("cook", "--explain").out, f"^cooked {cause}1 cooked")

    def test_strict_fails_on_a_warning_even_from_the_cache(self) -> None:
        self.project.cook("--strict")
        self.project.write({"a_mask.png": picture()})  # which loses its colour
        self.assertEqual(self.project.cook("--strict", status=1)["cooked"], 1)
        self.assertEqual(self.project.cook("--strict", status=1)["up_to_date"], ASSETS + 1)
        self.assertEqual(
            [file for file, _ in self.project.cook().messages("warning")], ["a_mask.png"]
        )

    def test_a_selection_cooks_what_it_needs_and_leaves_the_rest(self) -> None:
        self.project.write({"broken.png": "no image"})
        self.assertEqual(self.project.cook("Props/Pier.gltf").counts(), {"cooked": 3})
        self.assertEqual(
            {asset["source"] for asset in self.project.assets().values()},
            {"Props/Pier.gltf", "Textures/planks.png", "Textures/planks_normal.png"},
        )
        counts = self.project.cook("assets:/Game/UI/anchor", "game:/Textures/*").counts()
        self.assertEqual(counts, {"cooked": 3, "up_to_date": 2})
        self.assertEqual(
            self.project.cook(status=1).counts(), {"cooked": 4, "up_to_date": 6, "failed": 1}
        )
        self.assert_equals_clean_cook()

    def test_a_project_may_name_a_target_of_its_own(self) -> None:
        rule = '[[rule]]\nmatch = "game:/**/*.png"\ntarget.handheld.texture.max_size = 16'
        self.project.write({"galley.toml": rule})
        for target, width in ("handheld", 16), ("desktop", 256):
            self.project.cook("--target", target)
            facts = self.project.run("inspect", "Textures/planks.png", "--target", target)
            self.assertEqual(facts["width"], width)
            self.assertEqual(facts["file"], f"cooked/{target}/Game/Textures/planks.cooked")


class Watching(ProjectTest):
    def test_a_trace_is_in_the_trace_event_format(self) -> None:
        """Its complete events have times in microseconds, and those of one thread may not cross."""
        self.project.write({f"{n}.bed": f"sleep 20\nrequire {n + 1}.bed" for n in range(3)})
        self.project.write({"3.bed": "text end", '"é".bed': "sleep 30", "bad.bed": "error no"})
        self.project.write({"twin.png": picture(), "twin.jpg": picture()})
        result = self.project.cook("-j2", "--trace", "../trace.json", status=1)
        events = json.loads((self.project.outside / "trace.json").read_bytes())["traceEvents"]
        threads = {e["tid"] for e in events if (e["ph"], e["name"]) == ("M", "thread_name")}
        slices = sorted(
            (e for e in events if e["ph"] != "M"), key=lambda e: (e["tid"], e["ts"], e["dur"])
        )
        for event in slices:
            self.assertEqual((event["ph"], event["pid"]), ("X", 1))
            self.assertIn(event["tid"], threads)
            self.assertTrue(
                0 <= event["ts"] <= event["ts"] + event["dur"] <= result["seconds"] * 1e6, event
            )
        for first, second in itertools.pairwise(slices):
            if first["tid"] == second["tid"]:
                self.assertLessEqual(first["ts"] + first["dur"], second["ts"])
        assets = {event["name"]: event for event in slices if event["cat"] != "phase"}
        self.assertEqual(len(assets), 8)
        self.assertGreaterEqual(assets['game:/"é".bed']["dur"], 29_999)
        self.assertEqual(assets["game:/bad.bed"]["cat"], "failed")

    def test_a_trace_may_replace_a_trace(self) -> None:
        for _ in range(2):
            self.assertIn("among the sources", self.project.cook("--trace", "trace.json").err)

    def test_the_summary_names_the_slowest(self) -> None:
        self.project.write({"slow.bed": "sleep 20"})
        self.assertIn("slowest: game:/slow.bed", self.project.text("cook").out)

    def test_a_terminal_gets_a_bar_with_the_time_left(self) -> None:
        columns, gate = 60, self.project.outside / "gate"
        self.project.write({"first.bed": "text " + "the larger file starts first " * 100})
        self.project.write({f"{'long ' * 20}name.bed": f"await {gate}\ntext done"})
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        termios.tcsetwinsize(theirs, (24, columns))
        env = self.project.env | {"TERM": "xterm"}
        cook = self.project.start("cook", "-j1", stdout=theirs, stderr=theirs, env=env)
        self.addCleanup(os.close, theirs)

        def read_until(pattern: str, screen: str = "") -> str:
            while not re.search(pattern, screen):
                self.assertTrue(select.select([ours], [], [], PATIENCE)[0], screen)
                screen += os.read(ours, 4096).decode()
            return screen

        screen = read_until(r"\r\[#+\.+\] 1/2, \d+ s left .*name\.bed\033\[K")
        gate.touch()
        screen = read_until("failed in .*\n", screen)
        self.project.finish(cook)
        *bars, erased, summary = screen.split("\033[K")
        self.assertEqual(erased, "\r")
        self.assertRegex(summary, "^2 cooked, ")
        for bar in bars:
            self.assertRegex(bar, r"^\r\[[#.]{20}\][^\n]*$")
            self.assertLess(len(bar.lstrip("\r") + "^C"), columns)


if __name__ == "__main__":
    main()
