"""How ./dev finds or downloads an installer, against a server of our own on 127.0.0.1.

./dev gets an empty cache folder, no inherited variables, and a PATH of only the programs that it
needs. The installer is a script that logs its call and makes the folder.
"""

import hashlib
import http.server
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = "bash chmod cut dirname flock mkdir mv rm sha256sum touch uname".split()


def installer(name: str, status: int = 0) -> bytes:
    """Takes only the options that `env create` has in micromamba, mamba and every conda."""
    return f"""#!/bin/sh
echo {name} >>"$HOME/calls"
[ "$*" = "env create --quiet --prefix $5 --file environment.lock.yml" ] || exit 2
[ "$CONDA_ALWAYS_YES $MAMBA_ALWAYS_YES" = "true true" ] || exit 2
mkdir -p "$5"
exit {status}
""".encode()


class Release(http.server.BaseHTTPRequestHandler):
    """Redirects to the file, as a release page does."""

    def do_GET(self):
        if self.path == "/release":
            self.send_response(302)
            self.send_header("Location", "/file")
            self.end_headers()
        elif self.path == "/file":
            self.server.downloads += 1
            self.send_response(200)
            self.end_headers()
            self.wfile.write(self.server.program)
        else:
            self.send_error(404)

    def log_message(self, *arguments):
        pass


class WithCurl(unittest.TestCase):
    downloader = "curl"

    def setUp(self):
        if not shutil.which(self.downloader):
            self.skipTest(f"no {self.downloader} here")
        scratch = tempfile.TemporaryDirectory(prefix="galley dev ")
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name)
        self.cache = self.home / "cache"
        self.bin = self.home / "bin"
        self.bin.mkdir()
        for name in (*PROGRAMS, self.downloader):
            (self.bin / name).symlink_to(shutil.which(name))

        self.server = http.server.HTTPServer(("127.0.0.1", 0), Release)
        self.server.program = installer("downloaded")
        self.server.downloads = 0
        threading.Thread(target=self.server.serve_forever, args=(0.01,)).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

    def dev(self, path="/release", checksum=None) -> subprocess.CompletedProcess:
        variables = {
            "HOME": self.home,
            "PATH": self.bin,
            "XDG_CACHE_HOME": self.cache,
            "GALLEY_MICROMAMBA_URL": f"http://127.0.0.1:{self.server.server_port}{path}",
            "GALLEY_MICROMAMBA_SHA256": checksum or hashlib.sha256(self.server.program).hexdigest(),
            "no_proxy": "127.0.0.1",
        }
        command = [ROOT / "dev", "run", "touch", self.home / "entered"]
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)

    def enter(self):
        result = self.dev()
        self.assertEqual(result.returncode, 0, result.stderr)
        (self.home / "entered").unlink()

    def assert_refused(self, result, reason):
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, f"dev: error: .*{reason}")
        self.assertFalse((self.home / "entered").exists())

    def calls(self) -> list[str]:
        log = self.home / "calls"
        return log.read_text().split() if log.exists() else []

    def cached_files(self) -> list[str]:
        return [path.name for path in self.cache.rglob("*") if path.is_file()]

    def drop_environment(self):
        [environment] = self.cache.glob("galley/env-*")
        shutil.rmtree(environment)

    def put_on_path(self, name, status=0):
        (self.bin / name).write_bytes(installer(name, status))
        (self.bin / name).chmod(0o755)

    def test_a_good_download_is_fetched_once_and_reused(self):
        self.enter()
        self.enter()
        self.assertEqual(self.calls(), ["downloaded"])
        self.drop_environment()
        self.enter()
        self.assertEqual(self.calls(), ["downloaded", "downloaded"])
        self.assertEqual(self.server.downloads, 1)

    def test_a_new_pin_is_fetched_anew(self):
        self.enter()
        self.drop_environment()
        self.server.program = installer("newer")
        self.enter()
        self.assertEqual(self.calls(), ["downloaded", "newer"])

    def test_a_wrong_checksum_is_refused_and_deleted(self):
        self.assert_refused(self.dev(checksum="0" * 64), "SHA-256")
        self.assertEqual(self.server.downloads, 1)
        self.assertEqual(self.calls(), [])
        self.assertEqual(self.cached_files(), ["environment.lock"])

    def test_a_missing_download_is_a_clear_error(self):
        result = self.dev(path="/gone")
        self.assert_refused(result, "could not download micromamba")
        self.assertIn("/gone", result.stderr)
        self.assertEqual(self.cached_files(), ["environment.lock"])

    def test_an_installer_on_the_path_is_preferred(self):
        for name in ("conda", "mamba", "micromamba"):
            self.put_on_path(name)
            self.enter()
            self.drop_environment()
        self.assertEqual(self.calls(), ["conda", "mamba", "micromamba"])
        self.assertEqual(self.server.downloads, 0)

    def test_a_half_made_environment_is_made_again(self):
        self.put_on_path("mamba", status=1)
        self.assert_refused(self.dev(), "could not make the environment")
        self.put_on_path("mamba")
        self.enter()
        self.assertEqual(self.calls(), ["mamba", "mamba"])


class WithWget(WithCurl):
    downloader = "wget"


if __name__ == "__main__":
    unittest.main()
