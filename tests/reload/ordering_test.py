"""`galley cook` beside a running server."""

import fcntl
import os
import re
import shutil
import signal

from served import Game, Server, ServerTest

from support.galley import Project, main, wait_until

SOURCES = {
    "good.bed": "text fine",
    "odd.bed": "warning hmm",
    "bad.bed": "error no",
    "deep/dangling.bed": "refer nowhere.bed",
    "unknown.xyz": "?",
}


def without_times(output: str) -> str:
    return re.sub(r'[\d.]+ m?s\b|"seconds": [^,]+|  slowest: .*\n', "", output)


class Ordering(ServerTest):
    def test_it_says_what_it_would_say_alone(self):
        alone = self.enterContext(Project())
        for project in (alone, self.project):
            project.write(SOURCES)
        alone.cook(status=1)
        server = Server(self.project)
        calls = [[], ["good.bed"], ["odd.bed", "--strict"], ["--explain"], ["absent.bed"]]
        for call in calls:
            own, ours = (each.text("cook", *call, status=None) for each in (alone, self.project))
            self.assertEqual((ours.status, ours.err), (own.status, own.err), call)
            self.assertEqual(without_times(ours.out), without_times(own.out), call)
        own, ours = (each.cook(status=1).json for each in (alone, self.project))
        timed = {"seconds": 0, "slowest": []}
        self.assertEqual(ours | timed, own | timed)
        server.end()
        self.assertEqual(sum(turn["ordered"] for turn in server.events("cooked")), 5)

    def test_it_misses_no_file_however_lately_saved(self):
        Server(self.project, "--poll")
        for count in range(5):
            self.project.write({f"new{count}/a.txt": "new", "same.txt": str(count)})
            self.assertEqual(sum(self.project.cook().counts().values()), count + 2)
            self.assertEqual(self.project.payload("same.txt"), str(count).encode())
        shutil.rmtree(self.project.cooked)
        self.assertEqual(self.project.cook().counts(), {"restored": 6})
        self.assert_equals_clean_cook()

    def test_it_cooks_by_itself_when_the_server_would_not_do(self):
        self.project.write({"a.txt": "a"})
        server = Server(self.project)
        for option in (["--no-server"], ["-n"], ["--isolate"], ["-j", "1"], ["--trace", "../t"]):
            self.assertEqual(self.project.cook(*option).counts(), {"up_to_date": 1})
        cache = str(self.project.outside / "cache")
        for other in ({"TESTBED_CODE": "second"}, {"GALLEY_CACHE_DIR": cache}):
            self.project.cook(env=self.project.env | other)
        self.project.cook(env=self.project.env | {"PATH": "/nowhere"})  # no tool is in use
        server.end()
        self.assertEqual(sum(turn["ordered"] for turn in server.events("cooked")), 1)

    def test_a_game_hears_of_what_was_cooked_without_the_server(self):
        self.project.write({"a.bed": "text one"})
        self.project.cook()
        server, game = Server(self.project), Game(self.project)
        game.load("a")
        wait_until(self.is_unlocked)
        server.process.send_signal(signal.SIGSTOP)
        self.project.write({"a.bed": "text two"})
        self.assertEqual(self.project.cook("--no-server").counts(), {"cooked": 1})
        server.process.send_signal(signal.SIGCONT)
        game.until_it_holds("a", "two\n")

    def is_unlocked(self) -> bool:
        with open(self.project.root / ".galley/lock") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
        return True

    def test_it_goes_on_when_the_server_dies(self):
        server = Server(self.project)
        gate = self.stop_a_cook("slow.bed")
        sockets = len(os.listdir(f"/proc/{server.process.pid}/fd"))
        cook = self.project.start("cook", "--json")
        wait_until(lambda: len(os.listdir(f"/proc/{server.process.pid}/fd")) > sockets)
        server.end(signal.SIGKILL)
        gate.touch()
        self.assertEqual(self.project.finish(cook).counts(), {"cooked": 1})
        self.assert_equals_clean_cook()


if __name__ == "__main__":
    main()
