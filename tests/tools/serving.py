"""Starts `worldscan serve` on a free port of the loopback interface, and asks it things."""

import http.client
import json
import signal
import socket
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from jsonschema import Draft202012Validator

from harness import CLEAN, HANG_SECONDS, ROOT, ProgramTest, read_json

HARBOUR = ROOT / "examples" / "harbour.json"
WALK = ROOT / "examples" / "harbour-walk.csv"
DEFINITIONS = read_json(ROOT / "schemas" / "report.schema.json")["$defs"]
SCHEMA_OF_ROUTE = {"world": "info", "query": "query", "why": "why", "history": "history",
                   "status": "webStatus", "map": "webMap", "places": "webPlaces", "route": "webRoute"}


def validated(definition, body):
    document = json.loads(body.decode())
    Draft202012Validator({"$defs": DEFINITIONS, "$ref": f"#/$defs/{definition}"}).validate(document)
    return document


def target_of(route, **parameters):
    return f"/api/{route}?{urlencode(parameters)}"


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes


class ServerTest(ProgramTest):
    def serve(self, *options, world="w.wsdb", port=0):
        self.server = self.start("serve", world, "--port", port, *options, bufsize=0)
        url = self.next_line(self.server.stdout)
        self.assertRegex(url, r"^http://127\.0\.0\.1:[1-9]\d*/\n$")
        self.port = urlsplit(url).port
        self.addCleanup(self.stop)

    def serve_harbour(self, *options):
        self.audit_into_world(HARBOUR, "--cell", 4)
        self.serve(*options)

    def stop(self, cause=signal.SIGINT):
        """Returns standard error. A sanitizer's report shows in the exit status."""
        if self.server.stdout.closed:
            return ""
        self.server.send_signal(cause)
        errors = self.server.communicate(timeout=HANG_SECONDS)[1].decode()
        self.assertEqual(self.server.returncode, CLEAN, errors)
        return errors

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), HANG_SECONDS)

    def ask(self, target, method="GET", body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=HANG_SECONDS)
        try:
            connection.request(method, target, body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, route, body=None, **parameters):
        """The document, once it has passed its schema."""
        answer = self.ask(target_of(route, **parameters), "GET" if body is None else "POST", body)
        self.assertEqual((answer.status, answer.headers["Content-Type"]), (200, "application/json"),
                         answer.body[:300])
        return validated(SCHEMA_OF_ROUTE[route], answer.body)

    def assert_error(self, answer, status, message_part):
        self.assertEqual((answer.status, answer.headers["Content-Type"]), (status, "application/json"),
                         answer.body[:300])
        self.assertIn(message_part, validated("webError", answer.body)["error"]["message"])
