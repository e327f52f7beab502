"""Runs the program that the environment variable WORLDSCAN names, in a new folder for each test."""

import csv
import io
import json
import os
import re
import select
import shutil
import sqlite3
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

PROGRAM = os.path.abspath(os.environ["WORLDSCAN"])
ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
KIT = CASES / "kit.json"
NOBODY = 65534
HANG_SECONDS = 1200  # only there to end a hang: no test is a timing

CLEAN, FINDINGS, BAD_INPUT, INCOMPLETE = range(4)

FLOOR_AND_WALL = [{"id": "floor", "walkable": True}, {"id": "wall", "walkable": False, "blockHeight": 2}]
MILD = {"mild": {"severity": {"unreachable": "warning"}}}
CELLAR = {"id": "cellar", "entrance": [0, 0], "origin": [-1, 0], "rows": ["....."] * 3,
          "floors": [[0] * 5, [0, 0, -9, 0, 0], [0] * 5], "spans": [[1, 1, -5, 0, "floor"]]}


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def case_files():
    return sorted(path for path in CASES.glob("*.json") if ".expected" not in path.name)


def kit_of(*scenes, **rules):
    """A kit in which only reachability gives findings, unless `rules` say otherwise."""
    return {"modules": FLOOR_AND_WALL, "legend": {".": "floor", "#": "wall"}, "minReusePermille": 0,
            "camera": {"rule": "off"}, "scenes": list(scenes), **rules}


def pocket_scene(name, pockets=1):
    return {"id": name, "entrance": [0, 0], "rows": [".." + "#." * pockets]}


def room(name, row):
    """A corridor that is entered at its left end."""
    return {"id": name, "entrance": [0, 0], "rows": [row]}


def render_markdown(text):
    """The HTML that GitHub's parser makes of it, with raw HTML let through, as a tree."""
    extensions = ["-e", "table", "-e", "autolink", "-e", "strikethrough"]
    html = subprocess.run(["cmark-gfm", "--unsafe", *extensions], input=text.encode(), capture_output=True,
                          check=True).stdout
    return ElementTree.fromstring(b"<body>" + html + b"</body>")


def recipe(title, page="ci.md"):
    """The first block of code in the section whose title starts so."""
    sections = re.split(r"^##+ ", (ROOT / "docs" / page).read_text(encoding="utf-8"), flags=re.MULTILINE)
    section = next(text for text in sections if text.startswith(title))
    return re.search(r"^```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL)[1]


def damage_cells(world):
    """Flips a bit in the last byte of every cell."""
    database = sqlite3.connect(world)
    database.create_function("flipped", 1, lambda blob: blob[:-1] + bytes([blob[-1] ^ 1]))
    with database:
        database.execute("UPDATE cell SET data = flipped(data)")
    database.close()


def parse_lines(text):
    return [json.loads(line) for line in text.split("\n")[:-1]]


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def route_of(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def cells_of(events, kind):
    return [tuple(event["cell"]) for event in events if event["event"] == kind]


def without(record, *keys):
    return {key: value for key, value in record.items() if key not in keys}


class ProgramTest(unittest.TestCase):
    maxDiff = 4000

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="worldscan-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name) / "work"
        self.temporary = Path(scratch.name) / "tmp"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.temporary), "TERM": "xterm", "NO_COLOR": ""}

    def start(self, *arguments, **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder, env=self.environment,
                                   **{**streams, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def run_program(self, *arguments, status=CLEAN, **options):
        """Checks the exit status, and that all output is UTF-8."""
        process = self.start(*arguments, **options)
        out, err = ((stream or b"").decode() for stream in process.communicate(timeout=HANG_SECONDS))
        self.assertEqual(process.returncode, status, f"{arguments}: {err}")
        return subprocess.CompletedProcess(arguments, status, out, err)

    def run_unprivileged(self, *arguments, **options):
        """Root may write anything, so it runs a copy of the program as nobody."""
        if os.geteuid() == 0:
            self.temporary.parent.chmod(0o755)
            options.update(user=NOBODY, executable=shutil.copy(PROGRAM, self.temporary))
        return self.run_program(*arguments, **options)

    def run_json(self, *arguments, status=CLEAN):
        return json.loads(self.run_program(*arguments, "--format", "json", status=status).stdout)

    def commands(self):
        listing = self.run_program("--help").stdout.split("Commands\n")[1].split("\n\n")[0]
        return re.findall(r"^  (\S+)", listing, re.MULTILINE)

    def next_line(self, stream):
        """Of a process started with bufsize=0, so that nothing is read ahead."""
        self.assertTrue(select.select([stream], [], [], HANG_SECONDS)[0], "the program hangs")
        return stream.readline().decode()

    def next_event(self, process):
        return json.loads(self.next_line(process.stdout))

    def assert_refused(self, arguments, *message_parts, status=BAD_INPUT):
        result = self.run_program(*arguments, status=status)
        self.assertEqual(result.stdout, "")
        for part in message_parts:
            self.assertIn(part, result.stderr)
        return result.stderr

    def write(self, name, content):
        """`content` is bytes, text, or something to write as JSON. Returns `name`."""
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return sorted(os.listdir(self.folder))

    def audit_into_world(self, source, *options, status=FINDINGS):
        return self.run_json("audit", source, "--db", "w.wsdb", *options, status=status)


class GateTest(ProgramTest):
    def accept(self, *scenes, **rules):
        """Audits the scenes into w.wsdb, and writes their findings to the baseline `accepted`."""
        self.audit_into_world(self.write("k.json", kit_of(*scenes, **rules)))
        self.run_program("baseline", "w.wsdb", "--out", "accepted")

    def judge(self, *options, status=FINDINGS):
        return self.run_program("audit", "k.json", "--db", "w.wsdb", "--baseline", "accepted", *options,
                                status=status).stdout

    def make_one_of_each(self):
        """Leaves k.json with a map for each standing, one with a warning, and two idle waivers."""
        self.accept(room("same", "..#....."), room("grown", "..#.."), room("mended", "..#."))
        waivers = [{"kind": "unreachable", "map": "secret", "reason": "a secret"},
                   {"kind": "unreachable", "map": "fresh", "reason": "until May", "expires": "2020-05-01"},
                   {"kind": "trap", "map": "same", "reason": "long gone"}]
        scenes = [room("same", "..#....."), room("grown", "..#..."), room("mended", "...."),
                  room("fresh", "..#."), room("secret", "..#......."), room("mild", "..#......")]
        self.write("k.json", json.dumps(kit_of(*scenes, waivers=waivers, maps=MILD), indent=1))


class StreamTest(ProgramTest):
    def make_plain(self):
        """A world of 16 by 16 cells of 8 tiles, without findings."""
        scene = {"id": "plain", "entrance": [0, 0], "rows": ["." * 128] * 128}
        self.run_program("import", self.write("k.json", kit_of(scene)), "--db", "w.wsdb", "--cell", 8)

    def stream(self, route, *options):
        """The events along `route`, or along the last one if that is None."""
        if route is not None:
            self.write("r.csv", route)
        result = self.run_program("stream", "w.wsdb", "--route", "r.csv", "--format", "jsonl", *options)
        events = parse_lines(result.stdout)
        self.assertEqual(events[-1]["event"], "summary")
        return events
