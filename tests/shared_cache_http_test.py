"""The shared cache on a real nginx with WebDAV."""

import contextlib
import signal

from support.galley import main
from support.nginx import LOOPBACK, NGINX, Nginx, make_certificate
from support.relay import Relay
from support.shared_cache import AnyServer, Checkouts

LOCATIONS = """
dav_methods PUT;
create_full_put_path on;
client_max_body_size 0;
location /cache/ { alias store/; }
location /small/ { alias store/; client_max_body_size 100k; }
location /full/ { alias store/; if ($request_method = PUT) { return 507; } }
location /idle/ { alias store/; if ($request_method = PUT) { return 202; } }
location /plain/ { alias store/; if ($http_accept_encoding != identity) { return 200 "zipped"; } }
location /basic/ { alias store/; auth_basic galley; auth_basic_user_file users; }
location /token/ { alias store/; if ($http_authorization != "Bearer sesame") { return 401; } }
location /busy/ { return 503; }
location /moved/ { return 302 /cache/; }
location /portal/ { return 200 "Please log in"; }
"""


class Http(AnyServer, Checkouts):
    def setUp(self) -> None:
        if not NGINX:
            self.skipTest("needs nginx")
        super().setUp()
        self.folder = self.project.outside
        self.relay = self.enterContext(contextlib.closing(Relay(0)))
        self.start_server()
        self.project.env["GALLEY_CACHE"] = self.url("cache")

    def start_server(self, certificate: str = "") -> None:
        nginx = Nginx(self.folder, certificate + LOCATIONS, tls=bool(certificate))
        self.nginx = self.enterContext(contextlib.closing(nginx))
        self.relay.target = nginx.port

    def kill_server(self) -> None:
        self.nginx.close()

    def url(self, location: str, scheme: str = "http") -> str:
        return f"{scheme}://{LOOPBACK}:{self.relay.port}/{location}"

    def entries(self, shelf: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.glob(f"store/{shelf}/*")}

    def store(self, shelf: str, name: str, content: bytes | None) -> None:
        path = self.folder / "store" / shelf / name
        path.unlink()
        if content is not None:
            path.write_bytes(content)

    def test_payloads_go_before_their_record_on_connections_that_are_kept(self) -> None:
        self.project.write({f"many/{n}.bed": f"text {n}" for n in range(300)})
        self.project.cook("--cache-write")
        requests = self.nginx.requests()
        self.assertLessEqual(len({connection for connection, *_ in requests}), 64)
        missing = {bytes.fromhex(name) for name in self.entries("cas")}
        records = self.entries("ac")
        for shelf, name in (path.split("/")[2:] for _, how, path, _ in requests if how == "PUT"):
            if shelf == "cas":
                missing.discard(bytes.fromhex(name))
            else:
                self.assertFalse(any(blob in records[name] for blob in missing))
        self.assertEqual(missing, set())

        self.project.cook("--cache-write")
        self.assertEqual({how for _, how, *_ in self.nginx.requests()}, {"GET", "HEAD"})

    def test_a_server_that_is_of_no_use_costs_one_warning_and_few_requests(self) -> None:
        self.project.write({f"many/{n}.bed": f"text {n}" for n in range(500)})
        for location, words in ("busy", "503"), ("moved", "not followed"), ("token", "401"):
            other = self.checkout(GALLEY_CACHE=self.url(location))
            self.assert_cooks(other, "--cache-write", warning=f"cannot be used.*{words}")
            self.assertLessEqual(len(self.nginx.requests()), 64 * 4)
        self.assert_cooks(self.checkout(GALLEY_CACHE=self.url("portal")), warning="damaged")

    def test_a_server_that_is_silent_or_gone_is_given_up(self) -> None:
        self.project.write({f"many/{n}.bed": f"text {n}" for n in range(500)})
        self.project.env["GALLEY_CACHE"] = f"http://{LOOPBACK}:{self.nginx.port}/cache"
        self.nginx.process.send_signal(signal.SIGSTOP)
        self.assert_cooks(self.checkout(GALLEY_CACHE_TIMEOUT="0.3"), warning="timed out")
        self.kill_server()
        self.assert_cooks(self.checkout(), "--cache-write", warning="onnect")

    def test_a_server_that_is_slower_than_cooking_is_given_up(self) -> None:
        self.project.write({f"many/{n}.bed": f"text {n}" for n in range(500)})
        self.relay.delay = 0.5
        self.assert_cooks(self.checkout(GALLEY_CACHE_TIMEOUT="2"), warning="too slow|timed out")
        self.assertLess(len(self.nginx.requests()), 300)

    def test_shards_at_one_moment_keep_the_results_of_twins(self) -> None:
        self.project.write({f"twins/{n}.bed": "name" for n in range(4)})
        self.project.remove("needy.bed")
        self.relay.delay = 0.1
        for shard in [self.project.start("cook", "--shard", f"{n}/4") for n in range(1, 5)]:
            self.project.finish(shard)
        self.assert_all_hit()

    def test_a_full_server_is_still_read(self) -> None:
        self.project.cook("plain.bed", "--cache-write")
        other = self.checkout(GALLEY_CACHE=self.url("full"))
        run = self.assert_cooks(other, "--cache-write", warning="takes no more results.*507")
        self.assertGreater(run["shared_cache"]["hits"], 0)

    def test_an_entry_that_is_only_accepted_counts_once_it_is_there(self) -> None:
        idle = self.checkout(GALLEY_CACHE=self.url("idle"))
        run = self.assert_cooks(idle, "--cache-write", warning="takes no more results.*202")
        self.assertEqual(run["shared_cache"]["uploaded"], 0)
        self.assertIn("cannot be given", idle.text("cook", "--shard", "1/1", status=1).err)

        self.nginx.requests()
        self.relay.rewrite = lambda piece: piece.replace(b" 201 Created", b" 202 Accepted")
        self.assert_cooks(self.project, "--cache-write")
        found = {path for _, how, path, _ in self.nginx.requests() if how == "HEAD"}
        self.assertLessEqual({f"/cache/ac/{name}" for name in self.entries("ac")}, found)
        self.assert_all_hit()

    def test_it_asks_for_entries_as_they_are_stored(self) -> None:
        self.project.env["GALLEY_CACHE"] = self.url("plain")
        self.assert_cooks(self.project, "--cache-write")
        self.assert_all_hit()

    def test_an_entry_that_is_too_large_keeps_no_other_out(self) -> None:
        other = self.checkout(GALLEY_CACHE=self.url("small"))
        self.assert_cooks(other, "--cache-write", warning="takes no entry of .*413")
        self.assertEqual(self.assert_cooks(self.checkout())["shared_cache"]["misses"], 2)
        self.assertIn("cannot be given", other.text("cook", "--shard", "1/1", status=1).err)

    def test_credentials_are_used_and_appear_nowhere(self) -> None:
        (self.folder / "users").write_text("ci:{PLAIN}sesame\n")
        user = {"GALLEY_CACHE": self.url("basic"), "GALLEY_CACHE_USER": "ci"}
        wrong = self.checkout(**user, GALLEY_CACHE_PASSWORD="sesame seeds")
        writer = self.checkout(**user, GALLEY_CACHE_PASSWORD="sesame")
        reader = self.checkout(GALLEY_CACHE=self.url("token"), GALLEY_CACHE_TOKEN="sesame\n")
        runs = [
            self.assert_cooks(wrong, warning="401"),
            self.assert_cooks(writer, "--cache-write"),
            self.assert_cooks(reader),
        ]
        self.assertEqual(reader.runs(), ["raw"])
        self.assertFalse(any("sesame" in run.out + run.err for run in runs))
        for folder in wrong.root, writer.root, reader.root, self.folder / "store":
            files = [path for path in folder.rglob("*") if path.is_file()]
            self.assertEqual([path for path in files if b"sesame" in path.read_bytes()], [])

    def test_https_needs_a_trusted_certificate(self) -> None:
        self.kill_server()
        self.start_server(make_certificate(self.folder))
        self.project.env["GALLEY_CACHE"] = self.url("cache", "https")
        self.assert_cooks(self.checkout(), "--cache-write", warning="certificate")
        self.assertEqual(self.nginx.requests(), [])
        self.project.env["SSL_CERT_FILE"] = str(self.folder / "certificate.pem")
        self.assert_cooks(self.project, "--cache-write")
        self.assert_all_hit()


if __name__ == "__main__":
    main()
