"""How the server starts and stops, what it refuses, and that it outlives whatever it is sent."""

import random
import signal
import subprocess

from harness import FINDINGS, PROGRAM, ROOT, route_of
from serving import HARBOUR, ServerTest


class Starting(ServerTest):
    def test_a_port_in_use_is_refused_and_free_again_afterwards(self):
        self.serve_harbour()
        for cause in signal.SIGINT, signal.SIGTERM:
            self.assert_refused(["serve", "w.wsdb", "--port", self.port], f":{self.port}: the port is in use")
            with self.connect() as unfinished:
                unfinished.sendall(b"GET /api/sta")
                self.get("status")
                self.assertEqual(self.stop(cause), "")
            self.serve(port=self.port)

    def test_mistakes_are_named_before_it_listens(self):
        self.audit_into_world(HARBOUR)
        self.write("r.csv", "0,1,1\n1,east,1\n")
        for words, cause in [(["none.wsdb"], "none.wsdb"), (["w.wsdb", "--host", "my box"], "IP address"),
                             (["w.wsdb", "--route", "r.csv"], "r.csv:2"),
                             (["w.wsdb", "--route", "."], "plain file")]:
            self.assert_refused(["serve", "--port", 0, *words], cause)
        self.assert_refused(["serve", "w.wsdb", "--port", 65536], "from 0 to 65535")

    def test_other_commands_do_not_load_the_http_library(self):
        needed = subprocess.run(["readelf", "--dynamic", PROGRAM], capture_output=True, check=True).stdout
        self.assertIn(b"libsqlite3", needed)
        self.assertNotIn(b"microhttpd", needed)


class Files(ServerTest):
    def test_the_page_and_leaflet_are_built_in(self):
        self.serve_harbour()
        self.assertEqual(self.ask("/").body, (ROOT / "tools" / "web" / "index.html").read_bytes())
        for target, kind in [("/", "text/html"), ("/leaflet/leaflet.js", "text/javascript"),
                             ("/leaflet/leaflet.css", "text/css"), ("/api/world", "application/json"),
                             ("/missing", "application/json")]:
            whole, head = self.ask(target), self.ask(target, "HEAD")
            self.assertEqual(whole.headers.get_content_type(), kind)
            self.assertEqual((head.status, int(head.headers["Content-Length"])),
                             (whole.status, len(whole.body)))
            self.assertEqual(whole.headers["X-Content-Type-Options"], "nosniff")
            self.assertIn("default-src 'self'", whole.headers["Content-Security-Policy"])
            self.assertNotIn("unsafe", whole.headers["Content-Security-Policy"])

    def test_a_folder_stands_in_for_the_page_and_nothing_outside_it_is_served(self):
        for name in "web/index.html", "web/.hidden.js", "web/notes.md", "outside.js":
            self.write(name, name)
        self.environment["WORLDSCAN_WEB_DIR"] = "web"
        self.serve_harbour()
        self.assertEqual(self.ask("/").body, b"web/index.html")
        self.assertEqual(self.ask("/leaflet/leaflet.js").status, 200)
        for target in "/../outside.js", "/%2e%2e%2foutside.js", "/.hidden.js", "/notes.md", "/w.wsdb":
            self.assert_error(self.ask(target), 404, "nothing at")


class Refusals(ServerTest):
    def test_hosts_and_origins(self):
        self.serve_harbour("--allow-host", "buildbox")
        for target in "/", "/api/world":
            for host in "localhost:1", "buildbox":
                self.assertEqual(self.ask(target, Host=host, Origin=f"http://{host}").status, 200)
            self.assert_error(self.ask(target, Host=f"other.example:{self.port}"), 403, "--allow-host")
            for origin in "http://other.example", "http://127.0.0.1:1", "null":
                self.assert_error(self.ask(target, Origin=origin), 403, origin)
        self.assertRegex(self.send(b"GET /api/world HTTP/1.0\r\n\r\n"), rb"^HTTP/1.1 403")

    def test_methods(self):
        self.serve_harbour()
        for method, target, allowed in [("POST", "/api/query", "GET, HEAD"), ("DELETE", "/", "GET, HEAD"),
                                        ("PUT", "/api/route", "GET, HEAD, POST")]:
            answer = self.ask(target, method)
            self.assert_error(answer, 405, method)
            self.assertEqual(answer.headers["Allow"], allowed)

    def test_parameters(self):
        self.serve_harbour()
        image = "image?map=cellar&zoom=0&x=0&y=0"
        for target, cause in [
            ("query?mpa=cellar", "did you mean 'map'"), ("query?map=celar", "cellar"),
            ("query?out=written.json", "unknown parameter"), ("query?baseline=w.wsdb", "unknown parameter"),
            ("query?help", "unknown parameter"), ("query?map&cells", "needs a value"),
            ("query?map=--out=written.json", "cellar"), ("query?map=cellar%00", "zero byte"),
            ("query?" + "cells&" * 40, "too many"), ("query?map=%ff%fe", "\ufffd"), ("query?=1", "unknown"),
            ("query?limit=0", "from 1 to 1000"), ("query?limit=1001", "from 1 to 1000"),
            ("query?limit=1&limit=2", "twice"), ("query?offset=-1", "from 0 to 20000"),
            ("query?offset=" + "9" * 30, "whole number"), ("query?at=1,2", "map"),
            ("query?box=1,2,3", "X0,Y0,X1,Y1"), ("query?box=0,0,1e99,1", "32 bits"),
            ("query?cells&tiles", "one thing"), ("query?cells&severity=error", "about findings"),
            ("query?severity=bad", "error or warning"), ("why?map=cellar", "--at"),
            ("status?x=1", "no parameter"),
            ("places?map=cellar&box=0,0,0.5,1", "whole"), ("map", "map"), ("route", "POST"),
            ("image?map=cellar&zoom=0&x=0", "needs zoom, x and y"), (image + "&overlays=gird", "'grid'"),
            (image + "&z=1.5", "whole number"), ("image?map=cellar&zoom=7&x=0&y=0", "zoom needs"),
            ("image?map=cellar&zoom=-24&x=99999999&y=0", "x needs"),
        ]:
            with self.subTest(target=target):
                self.assert_error(self.ask("/api/" + target), 400, cause)
        self.assert_error(self.ask("/api/nothing"), 404, "/api/nothing")
        self.assertEqual(self.files(), ["w.wsdb"])

    def test_tiles_are_listed_only_for_a_bounded_place(self):
        self.run_program("generate", "--db", "w.wsdb", "--size", 4100)
        self.run_program("scan", "w.wsdb", "--limit", 1, status=FINDINGS)
        self.serve()
        for place in "", "&box=0,0,4096,4096", "&near=2000,2000&radius=4000000000":
            self.assert_error(self.ask("/api/query?tiles" + place), 400, "smaller box")
        self.assertTrue(self.get("query", tiles="", box="-99999,0,999,999")["tiles"])

    def test_routes(self):
        self.serve_harbour("--cache", "1K")
        for body, parameters, status, cause in [
            ("", "&range=1", 400, "route"), ("0,1,1\n1,east,1", "&range=1", 400, "route:2"),
            ("0,1,1", "", 400, "range"), ("0,1,1", "&range=999", 400, "--cache"),
            (b"\xff\xfe\x00", "&range=1", 400, "route"),
            (route_of(*((0, 0, 0, source) for source in range(65))), "&range=1", 400, "64 sources"),
            ("0,1,1\n" * 11000, "&range=1", 413, "64 KiB"),
            (iter([b"0,1,1\n" * 1000] * 11), "&range=1", 413, "64 KiB"),
        ]:
            with self.subTest(cause=cause):
                self.assert_error(self.ask("/api/route?map=cellar" + parameters, "POST", body), status, cause)
        self.assert_error(self.ask("/api/route", "POST", **{"Content-Length": "1" + "0" * 12}), 413, "64 KiB")

    def send(self, data):
        """The start of the answer to bytes that need not be a request."""
        with self.connect() as connection:
            try:
                connection.sendall(data)
                return connection.recv(100)
            except ConnectionError:
                return b""

    def test_it_outlives_what_is_not_a_request(self):
        self.serve_harbour()
        for data in [b"hello\r\n\r\n", b"GET /" + b"a" * 100000 + b" HTTP/1.1\r\n\r\n",
                     b"GET / HTTP/1.1\r\nHost: localhost\r\n" + b"A: b\r\n" * 20000 + b"\r\n",
                     b"POST /api/route HTTP/1.1\r\nHost: localhost\r\nContent-Length: many\r\n\r\n"]:
            self.assertRegex(self.send(data), rb"^(HTTP/1.1 4|$)")
        whole = (b"POST /api/route?map=cellar&range=1 HTTP/1.1\r\nHost: localhost\r\n"
                 b"Content-Length: 5\r\n\r\n0,1,1")
        seeded = random.Random(1)
        for length in range(len(whole) + 1):
            for data in whole[:length], whole[:length] + seeded.randbytes(1) + whole[length + 1:]:
                with self.connect() as connection:
                    connection.sendall(data)
            if length % 16 == 0:
                self.get("route", b"0,1,1", map="cellar", range=1)  # lets the server catch up
        self.assertEqual(self.get("status")["scan"], 1)
