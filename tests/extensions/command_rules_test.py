"""Rules that run a team's own programs."""

import json
import sys
import textwrap
from pathlib import Path

from support.galley import ProjectTest, main, wait_until

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "reload"))

from served import Game, Server


class CommandRules(ProjectTest):
    program = "galley"

    def rule(self, program: str, *arguments: str, top: str = "", **more: object) -> None:
        settings = {"program": program, "arguments": arguments} | more
        lines = [f"command.{key} = {json.dumps(value)}" for key, value in settings.items()]
        self.project.write({"galley.toml": "\n".join([top, '[[rule]]\nmatch = "game:/**/*.ink"', *lines])})

    def script(self, body: str, name: str = "tools/make.sh") -> None:
        self.project.write({name: "#!/bin/sh\n" + textwrap.dedent(body)})
        (self.project.root / name).chmod(0o755)

    def setUp(self):
        super().setUp()
        self.project.write({"a.ink": "b\na\n"})

    def test_the_output_is_a_file_or_what_is_printed(self):
        for arguments in (["{input}", "--output={output}"], ["{input}"]):
            self.rule("sort", *arguments)
            self.assertEqual(self.project.cook("--strict").counts(), {"cooked": 1})
            self.assertEqual(self.project.payload("a.ink"), b"a\nb\n")
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 1})
        self.project.remove("cooked")
        self.assertEqual(self.project.cook().counts(), {"restored": 1})
        self.project.write({"a.ink": "z\ny\n"})
        self.project.cook("--isolate")
        self.assertEqual(self.project.payload("a.ink"), b"y\nz\n")

    def test_names_stay_text(self):
        names = ["-r.ink", "$(touch pwned); 'x' \"y\".ink", "{output} é*.ink"]
        self.project.write({name: "x" for name in names})
        self.rule("printf", "%s|%s|%s", "{input}", "$HOME {x}", "")
        self.project.cook()
        for name in names:
            self.assertEqual(self.project.payload(name).decode(), f"./{name}|$HOME {{x}}|")
        self.project.move("a.ink", "b.ink")
        self.assertEqual(self.project.cook().counts(), {"cooked": 1, "up_to_date": 3})

    def test_it_gets_only_the_variables_that_it_declares(self):
        self.rule("env", environment=["TONGUE", "UNSET"])
        for value, counts in (("fr", "cooked"), ("", "cooked"), ("fr", "restored")):
            self.project.env |= {"TONGUE": value, "OTHER": counts}
            self.assertEqual(self.project.cook().counts(), {counts: 1})
            self.assertEqual(self.project.payload("a.ink").decode(), f"TONGUE={value}\n")
        self.project.env["OTHER"] = "changed"
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 1})
        del self.project.env["TONGUE"]
        self.assertIn("the variable TONGUE", self.project.text("cook", "--explain").out)
        self.assertEqual(self.project.payload("a.ink"), b"")

    def test_the_program_and_its_scripts_are_in_the_key(self):
        self.project.write({"art/b.ink": "x", "words.sh": "word=one"})
        self.script(". ./words.sh; echo $word")
        self.rule("tools/make.sh", scripts=["words.sh"], top="mounts.game = 'art'")
        self.project.cook()
        self.project.write({"words.sh": "word=two"})
        self.project.cook()
        self.assertEqual(self.project.payload("b.ink"), b"two\n")
        self.script(". ./words.sh; echo $word $word")
        self.project.cook()
        self.assertEqual(self.project.payload("b.ink"), b"two two\n")
        self.assertIn("tools/make.sh, which its command uses", self.project.text("why", "art/b.ink").out)
        self.project.remove("words.sh")
        self.assertEqual(self.project.cook(status=1).messages("error")[0][1], "there is no file words.sh")

    def test_a_real_compilers_depfile_and_diagnostics(self):
        compiler = self.project.env["CC"]
        outside = self.project.outside / "system"
        outside.mkdir()
        (outside / "far.h").write_text("far")
        odd = "in cludes/a #$ b.inc"
        self.project.write({"a.ink": f'#include "{odd}"\n#include <far.h>\n', odd: "near"})
        flags = ["-E", "-P", "-nostdinc", f"-I{outside}", "-MD", "-MP", "-MF", "{depfile}", "-xc"]
        self.rule(compiler, *flags, "{input}", "-o", "{output}")
        self.project.cook("--strict")
        self.assertEqual(self.project.payload("a.ink").split(), [b"near", b"far"])
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 1})
        (outside / "far.h").write_text("farther")
        self.project.cook()
        self.assertEqual(self.project.payload("a.ink").split(), [b"near", b"farther"])

        self.project.write({odd: "\n#warning mind\nnearer"})
        for _ in range(2):
            (warning,) = self.project.cook()["diagnostics"]
            self.assertEqual((warning["file"], warning["line"], warning["column"]), (odd, 2, 2))
        self.assertEqual(self.project.payload("a.ink").split(), [b"nearer", b"farther"])
        self.assert_equals_clean_cook()
        self.project.write({"a.ink": "#error no"})
        self.assertIn("a.ink:1:2: error: #error no", self.project.text("cook", status=1).err)

    def test_a_depfile_may_climb_out_of_a_link(self):
        sdk = self.project.outside / "sdk"
        (sdk / "bin").mkdir(parents=True)
        (self.project.outside / "bin").symlink_to(sdk / "bin")
        path = f"{self.project.outside}/bin/../far.h"
        self.script(f"cat {path}; echo 'x: {path}' >$1")
        self.rule("tools/make.sh", "{depfile}")
        for text in ("far", "farther"):
            (sdk / "far.h").write_text(text)
            self.project.cook()
            self.assertEqual(self.project.payload("a.ink").decode(), text)

    def test_each_way_to_fail_says_so(self):
        self.project.write({"notes.txt": ""})
        for body, said in {
            "echo oops; exit 3": "tools/make.sh exited with the status 3\n  note: oops",
            "kill -SEGV $$": "was ended by SIGSEGV",
            "echo 'a: b' >$2": "wrote no file at {output}",
            ": >$1": "wrote no file at {depfile}",
            ": >$1; echo a b >$2": "the depfile of tools/make.sh cannot be read",
            "sleep 100 & wait": "did not finish in 2 s (limits.action_seconds)",
            ": >$1; echo 'a: b' >$2; echo more >>b": "changed while tools/make.sh ran",
        }.items():
            self.script(body)
            self.rule("tools/make.sh", "{output}", "{depfile}", top="limits.action_seconds = 2")
            self.assertIn(said, self.project.text("cook", status=1).err)
            self.assertEqual(list(self.project.assets()), ["notes.txt"])
        self.assertEqual(self.project.processes(), [])
        (self.project.root / "tools/make.sh").chmod(0o644)
        self.assertIn("Permission denied", self.project.text("cook", status=1).err)
        self.rule("no-such-program")
        self.assertIn("there is no program 'no-such-program'", self.project.text("cook", status=1).err)
        self.project.write({"a.ink.metadata": "command.arguments = 'a b'"})
        self.assertIn("a.ink.metadata:1:21: error", self.project.text("cook", status=1).err)

    def test_a_runaway_is_stopped_by_name(self):
        hog = f"{sys.executable} -c 'import time; held = b\"x\" * (40 << 20); time.sleep(100)'"
        limits = 'limits = {action_memory = "64 MiB", source_size = "1 KiB"}'
        for body, said in {
            f"{hog} & {hog}": "stopped for using more than 64 MiB (limits.action_memory)",
            "printf %2000s; sleep 100": "stopped for writing more than 1 KiB (limits.source_size)",
            "printf %1025s": "1 KiB (limits.source_size)",
        }.items():
            self.script(body)
            self.rule("tools/make.sh", top=limits)
            self.assertIn(said, self.project.text("cook", status=1).err)
        wait_until(lambda: not self.project.processes())

    def test_a_server_follows_it_but_lends_no_environment(self):
        self.script("cat a.ink part.inc; echo $TONGUE; echo 'x: part.inc' >$1")
        self.project.write({"part.inc": "1"})
        self.rule("tools/make.sh", "{depfile}", environment=["TONGUE"])
        server = Server(self.project)
        game = Game(self.project)
        game.load("a.ink")
        self.project.write({"part.inc": "2"})
        game.until_it_holds("a.ink", "b\na\n2\n")
        self.script("echo $TONGUE new; echo x: >$1")
        game.until_it_holds("a.ink", "new\n")
        self.project.env["TONGUE"] = "fr"
        self.project.cook()
        server.end()
        self.assertEqual(self.project.cook().counts().get("cooked"), None)
        self.assertEqual(self.project.payload("a.ink"), b"fr new\n")


if __name__ == "__main__":
    main()
