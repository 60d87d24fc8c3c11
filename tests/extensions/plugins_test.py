"""Plugins: what they can do, and what happens when they are broken."""

import subprocess
import sys
from pathlib import Path

from libraries import add_plugin, put_library

from support.galley import Project, ProjectTest, main, wait_until

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "reload"))

from served import Game, Server

SHOUT = "Plugins/shout/shout.so"


class ShoutTest(ProjectTest):
    program = "galley"

    def setUp(self):
        super().setUp()
        add_plugin(self.project, "shout", "shout_none", "say")
        self.project.write({"a.say": "ahoy", "notes.txt": "plain"})


class InC(ShoutTest):
    def test_it_needs_no_flag(self):
        self.assertEqual(self.project.cook("--strict").counts(), {"cooked": 2})
        self.assertEqual(self.project.payload("a"), b"AHOY!")
        self.assertEqual(self.file_of("a")[:7], b"LOU\3\0\7\0")
        self.assertEqual(self.project.pack()["assets"], 2)
        self.project.text("verify")

    def file_of(self, name):
        return (self.project.root / self.project.assets()[name]["file"]).read_bytes()

    def test_its_settings_are_checked_like_any_others(self):
        self.project.write({"a.say.metadata": "shout.marks = 3"})
        self.project.cook()
        self.assertEqual(self.project.payload("a"), b"AHOY!!!")
        self.project.write({"a.say.metadata": "shout.marks = 6"})
        self.assertIn("a.say.metadata:1:15: error: ", self.project.text("cook", status=1).err)
        self.project.write({"galley.toml": '[[rule]]\nmatch = "game:/*"\nshout.mark = 1'})
        self.assertIn("did you mean 'shout.marks'", self.project.text("cook", status=2).err)

    def test_a_rebuild_cooks_its_assets_and_no_others(self):
        self.project.cook()
        put_library(self.project, "shout_none", SHOUT)
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 2})
        put_library(self.project, "shout_second_edition", SHOUT)
        self.assertEqual(self.project.cook().counts(), {"cooked": 1, "up_to_date": 1})
        self.assertEqual(self.project.payload("a"), b"AHOY?")
        self.assertIn("the processor's code changed", self.project.text("why", "a.say").out)
        self.assert_equals_clean_cook()
        put_library(self.project, "shout_none", SHOUT)
        self.assertEqual(self.project.cook().counts(), {"restored": 1, "up_to_date": 1})

    def test_another_checkout_shares_the_cache(self):
        other = self.enterContext(Project(self.program))
        add_plugin(other, "shout", "shout_none", "say")
        other.write({"b.say": "ahoy"})
        for project in (self.project, other):
            project.env["GALLEY_CACHE_DIR"] = str(self.project.outside / "cache")
        self.project.cook()
        self.assertEqual(other.cook().counts(), {"restored": 1})

    def test_what_is_known_of_a_library_may_be_damaged(self):
        self.project.cook()
        (kept,) = (self.project.root / ".galley/libraries").iterdir()
        whole, stamp = kept.read_bytes(), kept.stat().st_mtime_ns
        self.project.cook()
        self.assertEqual(kept.stat().st_mtime_ns, stamp)
        for damaged in (b"", whole[:-1], whole.replace(b"say", b"sax")):
            kept.write_bytes(damaged)
            self.assertEqual(self.project.cook("--strict").counts(), {"up_to_date": 2})

    def test_a_processor_that_goes_wrong_fails_one_asset(self):
        flaws = ("crash", "hang", "mute", "stray")
        self.project.write({f"{word}.say": word for word in flaws} | {"long.say": "x" * 99})
        self.project.write({"galley.toml": "limits.action_seconds = 3"})
        cook = self.project.cook(status=1)
        self.assertEqual(cook.counts(), {"cooked": 2, "failed": 5})
        said = dict(cook.messages("error"))
        self.assertIn("crashed with SIGABRT", said["crash.say"])
        self.assertIn("stopped after 3 s", said["hang.say"])
        for each in cook["diagnostics"][:2]:
            self.assertEqual(each["notes"], ["the processor 'shout' is of the plugin 'shout'"])
        self.assertEqual(said["mute.say"], "the processor 'shout' failed with the status 6")
        self.assertIn("has the type XYZ, which nobody has registered", said["stray.say"])
        text = self.project.text("cook", "long.say", status=1).err
        self.assertIn("long.say:1:2: error: this is too long to shout", text)

    def test_it_can_be_switched_off(self):
        self.project.cook()
        text = 'library = "gone"\nextensions = "say"\nenabled = false'
        self.project.write({"Plugins/shout/plugin.toml": text})
        self.assertEqual(self.project.cook("--strict")["skipped"], {"say": 1})
        self.assertEqual(list(self.project.assets()), ["notes.txt"])

    def test_its_file_may_be_written_in_any_way(self):
        text = "\ufefflibrary = '.\\shout.so'\r\nextensions = ['.SAY', 'yell']\r\n"
        self.project.write({"Plugins/shout/plugin.toml": text, "b.Yell": "oi"})
        self.assertEqual(self.project.cook("--strict").counts(), {"cooked": 3})

    def test_a_mistake_in_its_file_has_a_place(self):
        for text, said in {
            "libary = 'shout'": "1:1: error: unknown key 'libary'; did you mean 'library'?",
            "library = 'shout'\nextensions = '*.say'": "2:14: error: '*.say' is no extension",
            "extensions = 'say'": "error: a plugin needs a 'library'",
        }.items():
            self.project.write({"Plugins/shout/plugin.toml": text})
            run = self.project.text("cook", status=1)
            self.assertRegex(run.err, "^Plugins/shout/plugin.toml:")
            self.assertIn(said, run.err)
            self.assertIn("notes.txt", self.project.assets())

    def test_two_claims_need_a_rule(self):
        add_plugin(self.project, "errands", "errands", "say txt")
        cook = self.project.cook(status=1)
        self.assertEqual(cook.counts(), {"failed": 2})
        first, second = cook["diagnostics"]
        self.assertEqual(first["message"], "several processors claim .say files")
        self.assertEqual(second["notes"], ["'raw' is Galley's own", "'errand' is of the plugin 'errands'"])
        rules = [each["help"].split("\n", 1)[1] for each in (first, second)]
        self.project.write({"galley.toml": "\n".join(rules), "notes.txt": "greet you"})
        self.project.cook("--strict")
        self.assertEqual(self.project.payload("a"), b"AHOY!")
        self.assertEqual(self.project.payload("notes"), b"hello\n")

    def test_its_claim_beats_a_skip_by_extension(self):
        add_plugin(self.project, "shout", "shout_none", "say ase py")
        self.project.write({name: "x" for name in ("b.ase", "c.py", ".d.ase", "~$e.ase", "build/f.ase", "g.kra")})
        self.project.cook("--strict")
        self.assertEqual(set(self.project.assets()), {"a", "b", "c", "notes.txt"})
        self.project.remove(SHOUT)
        self.project.cook()
        self.assertEqual(self.project.payload("b"), b"x")

    def link_against_helper(self, folder, version, *flags):
        here, plugin = Path(__file__).resolve().parent, self.project.root / "Plugins" / folder
        self.project.write({f"Plugins/{folder}/helper.c": f"int version = {version};"})
        build = [self.project.env["CC"], "-shared", "-fPIC", "-o"]
        subprocess.run([*build, "libhelper.so", "helper.c"], cwd=plugin, check=True)
        flags += (f"-I{here.parents[1]}/include", "-L.", "-Wl,--no-as-needed,-rpath,$ORIGIN", "-lhelper")
        if not (plugin / "linked.so").exists():
            subprocess.run([*build, "linked.so", here / "shout.c", *flags], cwd=plugin, check=True)

    def test_what_it_links_is_in_the_key_and_has_one_version(self):
        self.project.write({"Plugins/shout/plugin.toml": "library = 'linked'\nextensions = 'say'"})
        self.project.write({"Plugins/twin/plugin.toml": "library = 'linked'"})
        self.link_against_helper("shout", 1)
        self.link_against_helper("twin", 1, "-DFLAW_NO_PROCESSOR")
        self.project.cook("--strict")
        self.link_against_helper("shout", 2)
        cook = self.project.cook()
        self.assertEqual(cook.counts(), {"cooked": 1, "up_to_date": 1})
        ((_, said),) = cook.messages("warning")
        self.assertIn("it needs Plugins/twin/libhelper.so, and the plugin 'shout' needs another", said)

    def test_the_server_picks_up_a_rebuild_and_a_newcomer(self):
        self.project.write({"b.errand": "greet you"})
        Server(self.project)
        game = Game(self.project)
        game.load("a")
        put_library(self.project, "shout_second_edition", SHOUT)
        game.until_it_holds("a", "AHOY?")
        add_plugin(self.project, "errands", "errands", "errand")
        wait_until(lambda: "b" in self.project.assets())
        put_library(self.project, "shout_none", SHOUT)
        self.assertEqual(self.project.cook().counts().get("failed"), None)
        self.assertEqual(self.project.payload("a"), b"AHOY!")
        self.assert_equals_clean_cook()


class Broken(ShoutTest):
    CAUSES = {
        "shout_old_abi": "it was built for version 0 of the ABI, and this Galley has version 1",
        "shout_no_entry": "it exports no function galley_extension",
        "shout_undefined_call": "undefined symbol: nobody_defines_this",
        "shout_crash": "the process that loaded it was ended by SIGABRT",
        "shout_refusal": "it has no licence key",
        "shout_no_processor": "it has no processor for .say files",
    }

    def check_passes_through(self, cause, cooks=2):
        for _ in range(cooks):
            (warning,) = self.project.cook()["diagnostics"]
            self.assertEqual(warning["severity"], "warning")
            self.assertEqual((warning["file"], warning["line"]), ("Plugins/shout/plugin.toml", 1))
            self.assertIn(f"the plugin 'shout' could not be loaded: {cause}", warning["message"])
            self.assertIn("a.say is cooked as RAW until that is mended", warning["notes"])
        self.assertEqual(self.project.assets()["a"]["type"], "RAW")
        self.assertEqual(self.project.payload("a"), b"ahoy")

    def test_each_cause_is_named_every_time(self):
        self.project.cook()
        for library, cause in self.CAUSES.items():
            with self.subTest(library):
                put_library(self.project, library, SHOUT)
                self.check_passes_through(cause)
        self.project.write({SHOUT: "not a library, and not even long enough to pass for one"})
        self.check_passes_through("")
        self.project.remove(SHOUT)
        self.check_passes_through("there is no Plugins/shout/shout.so")
        self.project.cook("--strict", status=1)
        self.project.cook("--isolate", "a.say")
        self.assert_equals_clean_cook()
        put_library(self.project, "shout_none", SHOUT)
        self.assertEqual(self.project.cook("--strict").counts(), {"restored": 1, "up_to_date": 1})

    def test_an_endless_loop_while_it_loads(self):
        self.project.write({"galley.toml": "limits.action_seconds = 1"})
        put_library(self.project, "shout_hang", SHOUT)
        self.check_passes_through("the process that loaded it did not finish in 1 s", cooks=1)
        self.assertEqual(self.project.processes(), [])

    def test_rules_and_references_that_name_it_still_hold(self):
        add_plugin(self.project, "errands", "errands", "errand")
        rule = '[[rule]]\nmatch = "game:/*.txt"\nprocessor = "shout"\nshout.marks = 2'
        self.project.write({"galley.toml": rule, "b.errand": "refer a.say"})
        self.project.write({"a.say.metadata": "variant.client.shout.marks = 0"})
        self.project.cook("--strict")
        addresses = list(self.project.assets())
        self.project.remove(SHOUT)
        self.check_passes_through("there is no")
        self.assertEqual(list(self.project.assets()), addresses)
        self.assertEqual(len(self.project.cook()["diagnostics"][0]["notes"]), 2)

    def test_the_rule_that_settles_its_claim_outlasts_it(self):
        add_plugin(self.project, "shout", "shout_crash", "txt")
        (rule,) = [each["help"] for each in self.project.cook(status=1)["diagnostics"] if each.get("help")]
        self.project.write({"galley.toml": rule.split("\n", 1)[1]})
        self.project.cook()
        put_library(self.project, "shout_none", SHOUT)
        self.project.cook("--strict")
        self.assertEqual(self.project.payload("notes"), b"PLAIN!")

    def test_a_name_that_is_taken(self):
        add_plugin(self.project, "twin", "shout_none", "yell")
        ((_, said),) = self.project.cook().messages("warning")
        self.assertRegex(said, "'twin' could not .* the name of its processor 'shout' is taken")
        self.assertEqual(self.project.payload("a"), b"AHOY!")


class WholeContext(ShoutTest):
    def setUp(self):
        super().setUp()
        add_plugin(self.project, "errands", "errands", "errand")
        self.project.write({"shared/one.inc": "1", "shared/two.inc": "2"})

    def answers(self, errands):
        self.project.write({"e.errand": errands})
        self.cook = self.project.cook()
        return self.project.payload("e").decode().splitlines()

    def test_each_call_is_answered(self):
        calls = {
            "name -": "e.errand",
            "greet -": "hello",
            "read shared/one.inc": "1",
            "find TWO.inc": "game:/shared/two.inc mended",
            "find three.inc": "nothing",
            "list *.inc": "2 shared/two.inc",
            "type Transform": "scale",
            "require a.say": "AHOY!",
            "sum 1000": "499500",
            "copy this": "this",
            "parcel notes.txt": "sent",
            "refer a.say": "assets:/Game/a",
        }
        self.assertEqual(self.answers("\n".join(calls)), list(calls.values()))
        assets = self.project.assets()
        self.assertEqual(assets["e"]["dependencies"], ["assets:/Game/a"])
        self.assertEqual(assets["e#parcel"]["dependencies"], ["assets:/Game/notes.txt"])
        self.assertNotEqual(self.answers("cpu -"), [""])

    def test_each_answer_is_recorded(self):
        self.answers("read shared/one.inc\nfind x.inc\nlist *.inc\nrequire a.say\ngreet -")
        for change in (
            {"shared/one.inc": "uno"},
            {"x.inc": ""},
            {"shared/zed.inc": ""},
            {"a.say": "avast"},
            {"e.errand.metadata": "errand.greeting = 'hi'"},
        ):
            before = self.project.payload("e")
            self.project.write(change)
            self.project.cook()
            self.assertNotEqual(self.project.payload("e"), before, change)
        self.assert_equals_clean_cook()

    def test_a_move_that_would_break_it_says_so(self):
        self.project.write({"shared/e.errand": "read one.inc\nrefer ../a.say"})
        self.project.cook()
        refused = self.project.run("mv", "shared/one.inc", "uno.inc", status=1)
        said = "the path one.inc cannot be rewritten in a file of the plugin 'errands'"
        self.assertEqual(refused.messages("error"), [("shared/e.errand", said)])
        self.assertIn("../uno.inc", refused["diagnostics"][0]["help"])
        self.project.text("mv", "a.say", "b.say", status=1)
        self.assertEqual(self.project.run("mv", "shared", "common")["diagnostics"], [])
        self.project.cook("--strict")

    def test_a_step_runs_once_and_warns_each_time(self):
        for errands in ("memoize dock", "memoize dock\n"):
            self.assertEqual(self.answers(errands), ["kcod"])
            self.assertEqual(self.cook.messages("warning"), [("e.errand", "it is backwards")])
        self.assertEqual(self.project.runs(), ["step"])

    def test_diagnostics_and_errors_cross_whole(self):
        self.answers("read shared/one.inc\nwarn shared/one.inc")
        said = "shared/one.inc:2:3: warning: look here\n  note: a note\n  help: some help\n"
        self.assertEqual(self.project.text("cook").err, said)
        for errands, said in {
            "memoize bad": "e.errand:9:9: error: the step refuses",
            "refer notes.txt": "e.errand:3:4: error: assets:/Game/notes.txt has the type RAW",
            "read ../outside": "e.errand: error: ",
            "type Nobody": "nobody has registered a type 'Nobody'",
            "require e.errand": "require each other",
            "juggle -": "no such errand",
        }.items():
            self.project.write({"e.errand": errands})
            self.assertIn(said, self.project.text("cook", status=1).err)


if __name__ == "__main__":
    main()
