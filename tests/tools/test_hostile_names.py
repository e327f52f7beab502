"""Names that look like markup, formulas and terminal commands, through every command and format."""

import csv
import io
import json
import os
import re
from xml.etree import ElementTree

from harness import (BAD_INPUT, CLEAN, FINDINGS, INCOMPLETE, ProgramTest, damage_cells, parse_csv,
                     parse_lines, render_markdown)

MARK = "zq"
PLAIN = (f"={MARK}<b>&amp;]]>\"',;|\\|`*x*`_y_~~z~~[a](b)![c](d){{0}}$m$ @all #1 :smile: "
         "http://example.com www.example.com me@example.com")
NAME = PLAIN + "\x1b[2J\x9b\x07\u202e\uffff\t\r\n# forged\n=1"
FOLDER = os.fsdecode(f"={MARK}<\x1b\n".encode() + b"\xff\xed\xa0\x80")
UNSAFE = "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\uffff]"
MARKDOWN_TAGS = {"body", "h2", "h3", "p", "table", "thead", "tbody", "tr", "th", "td"}
HTML_TAGS = MARKDOWN_TAGS | set(
    "html head meta title link style header main footer section div h1 b i span small code dl dt dd ul li "
    "details summary figure figcaption img svg line text polygon polyline circle".split())


def hostile_kit(row, extra_map):
    """Every name that a user chooses is hostile, and there are findings of most kinds."""
    scenes = [{"id": name, "cn": NAME, "rows": [row]} for name in (NAME, NAME + "waived", extra_map)]
    return {"project": NAME, "legend": {".": NAME, "#": NAME + "wall"}, "scenes": scenes,
            "modules": [{"id": NAME, "walkable": True, "memory": 9},
                        {"id": NAME + "wall", "walkable": False},
                        {"id": NAME + "unused", "walkable": False}],
            "weights": {"*": {"cost": 2, "memory": 2}}, "view": {"cost": 1, "stride": 1, "range": 4},
            "streaming": {"memory": 1},
            "markers": [{"id": NAME, "kind": "entrance", "map": NAME, "at": [0, 0]},
                        {"id": NAME + "lost", "kind": "item", "map": NAME, "at": [3, 0]}],
            "links": [{"id": NAME, "from": {"map": NAME, "at": [1, 0]},
                       "to": {"map": NAME + "missing", "at": [-3, -7]}}],
            "waivers": [{"kind": "unreachable", "map": NAME + "waived", "reason": NAME},
                        {"kind": "trap", "map": NAME, "reason": NAME}]}


class HostileNames(ProgramTest):
    def check_text(self, text):
        self.assertNotRegex(text, UNSAFE)
        self.assertNotRegex(text, "(?m)^# forged")

    def check_csv(self, text):
        rows = list(csv.reader(io.StringIO(text, newline="")))
        self.assertEqual({len(row) for row in rows}, {len(rows[0])})
        for field in (field for row in rows for field in row):
            self.assertNotRegex(field, r"^ *(?!-[\d.]+$)[-=+@\t\r\n]")

    def check_markdown(self, text):
        page = render_markdown(text)
        self.assertLessEqual({element.tag for element in page.iter()}, MARKDOWN_TAGS)
        shown = "".join(page.itertext())
        self.assertNotRegex(shown, "@all|#1|:smile:")
        self.assertIn(PLAIN[:60], shown.replace("\u2060", ""))
        self.assertEqual(len(page.findall("table")), len(page.findall("h3")))

    def check_html(self, text):
        page = ElementTree.fromstring(text)
        self.assertLessEqual({element.tag for element in page.iter()}, HTML_TAGS)
        self.assertNotIn(MARK, " ".join(value for element in page.iter() for value in element.attrib.values()
                                        if not value.startswith("data:image/png;base64,")))
        self.assertIn(PLAIN, "".join(page.itertext()))
        self.assertNotIn(MARK + "<b>", text)

    def check(self, name, text):
        if name != "csv":
            self.check_text(text)
        if name == "csv":
            self.check_csv(text)
        elif name == "markdown":
            self.check_markdown(text)
        elif name == "html":
            self.check_html(text)
        elif name == "jsonl":
            parse_lines(text)
        elif name == "junit":
            names = [case.get("name") for case in ElementTree.fromstring(text).iter("testcase")]
            self.assertTrue(names[0].startswith(PLAIN + "\\x1b[2J"))
        elif name == "sarif":
            for result in json.loads(text)["runs"][0]["results"]:
                self.assertNotRegex(result["message"]["text"], r"(?<!\\)\[|(?<!\{)\{0")
                place = result["locations"][0]
                self.assertRegex(place["physicalLocation"]["artifactLocation"]["uri"], r"^[\w%./~-]+$")
                self.assertTrue(place["logicalLocations"][0]["name"].startswith(NAME))
        elif name != "text":
            json.loads(text)

    def formats_of(self, command):
        listed = re.search(r"--format FORMAT(.*?)\n  --", self.run_program("help", command).stdout, re.DOTALL)
        return re.findall(r"\w{3,}", listed[1]) if listed else []

    def run_in_every_format(self, command, *arguments, status=CLEAN):
        self.tried.add(command)
        for name in self.formats_of(command):
            with self.subTest(command=command, format=name):
                result = self.run_program(command, *arguments, "--format", name, status=status)
                self.check(name, result.stdout)
                self.check_text(result.stderr)

    def test_every_command_and_format(self):
        self.tried = {"help", "init"}
        run = self.run_in_every_format
        source, world, old, accepted = (f"{FOLDER}/{name}" for name in ("k.json", "w.wsdb", "o.wsdb", "b"))
        self.write(source, hostile_kit("..#.", NAME + "old"))
        run("import", source, "--db", world)
        run("scan", world, "--label", NAME + FOLDER, status=FINDINGS)
        run_shard = ("scan", world, "--shard", "0/1", "--out", f"{FOLDER}/0.part", "--format")
        for name in ("text", "json", "jsonl"):
            self.check(name, self.run_program(*run_shard, name).stdout)
            checked = self.run_program("merge", world, FOLDER, source, "--check", "--format", name,
                                       status=INCOMPLETE)
            self.check(name, checked.stdout)
            self.check_text(checked.stderr)
        run("merge", world, FOLDER, status=FINDINGS)
        run("baseline", world, "--out", accepted)
        self.assertEqual(self.run_json("scan", world, "--baseline", accepted)["gate"]["fixed"], 0)
        run("copy", world, old, "--force")
        self.write(source, hostile_kit("..#..#.", NAME + "new"))
        run("audit", source, "--db", world, "--baseline", accepted, "--limit", 0, status=FINDINGS)
        run("diff", old, world)
        for command in ("history", "info", "kit", "query"):
            run(command, world)
        for listing in ("--cells", "--tiles", "--at=3,0"):
            run("query", world, "--map", NAME, listing)
        run("why", world, "--map", NAME, "--at", "3,0")
        run("view", world, "--stride", 1)
        run("view", world, "--map", NAME, "--at", "0,0")
        run("render", world, "--map", NAME, "--view", "0,0,east", "--out", f"{FOLDER}/v.png")
        quoted = NAME.replace('"', '""')
        route = self.write("r.csv", f'time,x,y,source\n0,-500,0,"{quoted}"\n0,0,0,"{quoted}"\n')
        streaming = ("stream", world, "--map", NAME, "--route", route, "--range", 99)
        run(*streaming, "--bandwidth", "1K")
        for name in ("text", "jsonl"):
            self.check(name, self.run_program(*streaming, "--format", name).stdout)
        run("export", world, "--map", NAME, "--out", f"{FOLDER}/e.json")
        run("export", world, "--map", NAME, "--out", f"{FOLDER}/e.glb", "--only-findings")
        run("export", world, "--map", NAME, "--out", f"{FOLDER}/e.obj")
        for name in ("e.obj", "e.mtl"):
            self.check_text(self.read(f"{FOLDER}/{name}").decode())
        run("render", world, "--map", NAME, "--out", f"{FOLDER}/p.png")
        run("edit", world, "--map", NAME, "--module", NAME, "--at", "2,0")
        run("undo", world)
        run("redo", world)
        run("generate", "--size", 8, "--db", world)
        damage_cells(self.folder / world)
        run("verify", world, status=INCOMPLETE)
        self.check_text(self.run_program("init", source).stdout)
        self.tried.add("serve")  # it runs until it is stopped: test_serve_api.py gives it such names
        listing = self.run_program("--help").stdout.split("Commands\n")[1].split("\n\n")[0]
        self.assertEqual(self.tried, {line.split()[0] for line in listing.splitlines()})

    def test_errors(self):
        self.audit_into_world(self.write("k.json", hostile_kit("..#.", "b")))
        self.write(f"{FOLDER}/bad.json", {**hostile_kit("..#.", "b"), "camera": {"rule": NAME}})
        for line in ([NAME], ["audit", NAME], ["audit", FOLDER], ["scan", "w.wsdb", "--" + NAME[1:]],
                     ["scan", "w.wsdb", "--baseline", FOLDER], ["query", "w.wsdb", "--map", FOLDER],
                     ["scan", "w.wsdb", "--out", f"{FOLDER}/no/such"], ["copy", "w.wsdb", FOLDER],
                     ["diff", FOLDER, "w.wsdb"]):
            message = self.run_program(*line, status=BAD_INPUT).stderr
            self.assertIn(MARK, message)
            self.check_text(message)

    def test_negative_numbers_stay_numbers_in_csv(self):
        link = {"id": "-1+2", "from": {"map": "b", "at": [-3, -7]}, "to": {"map": "b", "at": [0, 0]}}
        self.write("k.json", {**hostile_kit("..#.", "b"), "links": [link]})
        rows = parse_csv(self.run_program("audit", "k.json", "--format", "csv", status=FINDINGS).stdout)
        self.assertEqual([(row["name"], row["x"], row["y"]) for row in rows if row["kind"] == "link"],
                         [("'-1+2", "-3", "-7")])
