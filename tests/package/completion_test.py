"""The scripts of `galley completion`, in the real shells: bash and zsh get keys from a terminal."""

import os
import pty
import re
import select
import subprocess

from sdk import needs, run
from support.galley import PATIENCE, ProjectTest, main

# What is typed before a tab, and the last word after it.
CASES = [
    ("coo", "cook"),
    ("--vers", "--version"),
    ("cook --dry", "--dry-run"),
    ("cook --variant s", "server"),
    ("cook --variant=s", "--variant=server"),
    ("cook --target mobile --variant c", "client"),
    ("cook --trace sailo", "sailor.png"),
    ("cook --strict sails/ sailo", "sailor.png"),
    ("cook -j sailo", "sailo"),
    ("-C sail", "sails/"),
    ("-C cook pack --ove", "--over"),
    ("cook --ove", "--ove"),
    ("pack -o sail", "sails/"),
    ("new pl", "plugin"),
    ("new --extension x pr", "project"),
    ("completion z", "zsh"),
    ("completion zsh b", "b"),
    ("gc sailo", "sailo"),
    ("help ins", "inspect"),
]

SHOW_LAST_WORD = """galley() { printf '<%s>\\n' "${@: -1}"; }"""


class Shells(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        self.project.write({"sailor.png": "", "sails/main.png": ""})
        self.env = {"PATH": os.defpath, "HOME": str(self.project.outside), "TERM": "dumb"}

    def script(self, shell: str, name: str) -> str:
        needs(shell)
        path = self.project.outside / name
        path.write_text(self.project.text("completion", shell).out)
        return str(path)

    def check_typing(self, shell: list[str], set_up: str) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        command = ["setsid", "--ctty", "--wait", *shell]
        process = subprocess.Popen(command, cwd=self.project.root, env=self.env, **ends)
        self.enterContext(process)
        self.addCleanup(process.kill)
        os.close(theirs)

        def enter(keys: str) -> str:
            """What the line prints, once the shell asks for the next."""
            os.write(ours, f"{keys}\n".encode())
            screen = ""
            while not (printed := re.search(r"<([-\w./=]+)>\s.*ready:", screen, re.DOTALL)):
                self.assertTrue(select.select([ours], [], [], PATIENCE)[0], screen)
                screen += os.read(ours, 4096).decode()
            return printed[1]

        enter(f"{set_up}; {SHOW_LAST_WORD}; PS1=ready''': '; galley start")
        for typed, completed in CASES:
            with self.subTest(typed):
                self.assertEqual(enter(f"galley {typed}\t").rstrip("/"), completed.rstrip("/"))

    def test_bash(self) -> None:
        self.check_typing(["bash", "--norc"], f"source {self.script('bash', 'galley')}")

    def test_zsh_from_its_path(self) -> None:
        self.script("zsh", "_galley")
        self.check_typing(["zsh", "-f"], "fpath+=~; autoload compinit; compinit -u -D")

    def test_zsh_sourced(self) -> None:
        script = self.script("zsh", "galley.zsh")
        self.check_typing(["zsh", "-f"], f"autoload compinit; compinit -u -D; source {script}")

    def fish_offers(self, *lines: str) -> list[list[str]]:
        asks = "".join(f"; complete --do-complete 'galley {line}'; echo ." for line in lines)
        command = f"source {self.script('fish', 'galley.fish')}{asks}"
        said = run("fish", "--no-config", "-c", command, cwd=self.project.root, env=self.env)
        answers = re.split(r"^\.\n", said, flags=re.MULTILINE)[:-1]
        return [[line.split("\t")[0] for line in answer.splitlines()] for answer in answers]

    def test_fish(self) -> None:
        answers = self.fish_offers(*(typed for typed, _ in CASES))
        for (typed, completed), offered in zip(CASES, answers, strict=True):
            with self.subTest(typed):
                start = typed.split()[-1]  # fish also offers what is merely similar
                offered = [word for word in offered if word.startswith(start)]
                self.assertEqual(offered or [start], [completed])

    def test_every_option_in_the_help_is_offered(self) -> None:
        listing = self.project.text("--help").out.split("SUBCOMMANDS:")[1]
        commands = re.findall(r"^  (\w+)  ", listing, re.MULTILINE)
        names, *answers = self.fish_offers("", *(f"{command} -" for command in commands))
        self.assertEqual(set(names), {"help", *commands})
        for command, offered in zip(commands, answers, strict=True):
            text = re.split("OPTIONS:|Examples:", self.project.text(command, "--help").out)[1]
            columns = " ".join(re.findall(r"^ {2,10}(-\S+(?: +--\S+)?)", text, re.MULTILINE))
            self.assertEqual(set(offered), set(re.findall(r"-[-\w]+", columns)), command)


if __name__ == "__main__":
    main()
