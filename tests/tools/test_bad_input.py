"""Sources and worlds that cannot be used, and the ordinary variations that can."""

import struct
import zlib

from harness import FINDINGS, FLOOR_AND_WALL, INCOMPLETE, KIT, ProgramTest, kit_of

HEADER = "type octile\nheight 3\nwidth 4\nmap\n"
RULES = {"modules": FLOOR_AND_WALL, "legend": {"1": "floor", "0": "wall"}, "minReusePermille": 0}


def grey_png(rows):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 0, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows), 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


class BadSources(ProgramTest):
    def setUp(self):
        super().setUp()
        self.audit_into_world(KIT)

    def state(self):
        info = self.run_json("info", "w.wsdb")
        del info["fileBytes"]
        return info, self.run_json("query", "w.wsdb", "--tiles"), self.files()

    def check(self, name, content, pattern, *options):
        """`pattern` has the place and the cause. A good source comes first, and must be undone too."""
        good = self.write("good.map", HEADER + "....\n" * 3)
        self.write(name, content)
        before = self.state()
        for command, world in (("import", "w.wsdb"), ("audit", "w.wsdb"), ("audit", "new.wsdb")):
            message = self.assert_refused([command, good, name, "--db", world, *options], name)
            self.assertRegex(message, pattern)
            self.assertEqual(self.state(), before)

    def test_ragged_rows(self):
        self.check("r.map", HEADER + "....\n..\n....\n", r"\b6\b.*\b2\b.*\b4\b")
        self.check("r.json", kit_of({"id": "yard", "rows": ["....", ".."]}), r"yard.*\b2\b.*\b4\b")
        rules = self.write("rules.json", RULES)
        self.check("r.csv", "1,1,1,1\n1,1,1,1\n1,1\n", r"\b3\b.*\b2\b.*\b4\b", "--rules", rules)

    def test_an_unknown_character(self):
        self.check("u.map", HEADER + "....\n..?.\n....\n", r"\b6\b.*\?")
        self.check("u.json", kit_of({"id": "yard", "rows": ["..", ".城"]}), "yard.*城")

    def test_an_unknown_module(self):
        self.check("m.json", kit_of({"id": "yard", "rows": [".."]}, legend={".": "flor"}), "flor")

    def test_an_entrance_off_the_map(self):
        kit = kit_of({"id": "yard", "rows": [".."], "entrance": [17, 19]})
        self.check("e.json", kit, r"entrance.*17, ?19")

    def test_a_truncated_image(self):
        self.check("t.pgm", b"P5 8 8 255\n" + b"\xff" * 30, "ends|short|truncated")
        self.check("t.png", grey_png([[255] * 64] * 64)[:2000], "ends|short|truncated")

    def test_broken_json(self):
        self.check("j.json", '{"scenes": [\n{"id": "a",\n "rows": [".." ".."]}]}', r"\b3\b")

    def test_a_size_past_the_limit(self):
        self.check("h.pgm", b"P5 4000000000 4000000000 255\n\xff", "4,?000,?000,?000|width")

    def test_a_source_without_maps(self):
        (self.folder / "empty").mkdir()
        self.assert_refused(["audit", "empty"], "empty")
        self.assert_refused(["audit", "absent.map"], "absent.map")


class BadWorlds(ProgramTest):
    def test_a_file_that_is_no_world_is_left_alone(self):
        content = b"These are notes, not a world.\n" * 200
        self.write("notes.txt", content)
        for line in (["scan"], ["query"], ["info"], ["import", KIT, "--db"], ["generate", "--db"]):
            self.assert_refused([*line, "notes.txt"], "notes.txt", "world")
            self.assertEqual((self.read("notes.txt"), self.files()), (content, ["notes.txt"]))

    def test_a_missing_world_is_not_made(self):
        for command in ("scan", "query", "info"):
            self.assert_refused([command, "absent.wsdb"], "absent.wsdb")
            self.assertEqual(self.files(), [])

    def test_a_world_cut_short_is_incomplete(self):
        self.audit_into_world(KIT)
        whole = self.read("w.wsdb")
        self.write("w.wsdb", whole[:len(whole) // 2])
        for command in ("scan", "query"):
            self.assert_refused([command, "w.wsdb"], "w.wsdb", status=INCOMPLETE)


class Variations(ProgramTest):
    def test_they_all_give_the_same_map(self):
        rules = ["--rules", self.write("rules.json", RULES)]
        rows = [[1, 1, 0, 1], [1, 0, 0, 0], [1, 1, 0, 1]]
        grid = "".join(",".join(map(str, row)) + "\n" for row in rows)
        moving = HEADER + grid.replace(",", "").replace("1", ".").replace("0", "@")
        mask = [[255 * tile for tile in row] for row in rows]
        for name, content, options in [
            ("plain.map", moving, []),
            ("windows.map", "\ufeff" + moving.replace("\n", "\r\n") + "\r\n\r\n", []),
            ("plain.csv", grid, rules),
            ("excel.csv", "\ufeff" + grid.replace(",", ";").replace("\n", "\r\n"), rules),
            ("tabs.csv", grid.replace(",", "\t") + "\n\n", rules),
            ("grid.dat", grid, [*rules, "--as", "csv"]),
            ("mask.pgm", b"P5 4 3 255\n" + b"".join(map(bytes, mask)), []),
            ("mask.png", grey_png(mask), []),
        ]:
            with self.subTest(name=name):
                [found] = self.run_json("audit", self.write(name, content), *options, status=FINDINGS)["maps"]
                self.assertEqual((found["placements"], found["reachableTiles"], found["pockets"]), (12, 5, 2))

    def test_an_unknown_rule_is_one_warning(self):
        rules = self.write("rules.json", {"maxOclusionCap": 9})
        [warning] = self.run_program("audit", KIT, "--rules", rules, status=FINDINGS).stderr.splitlines()
        self.assertRegex(warning, "warning: .*maxOclusionCap.*maxOcclusionCap")
