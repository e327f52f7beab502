"""A finding's place in its source's units leads back to its tile, in every format."""

import json

from harness import (CELLAR, CLEAN, FINDINGS, ProgramTest, cells_of, kit_of, parse_csv, parse_lines,
                     render_markdown)
from terrains import mesa, png
from test_ldtk import entity, level, project
from test_schemas import report_validator, validator_of
from test_tiled import room as tiled_room
from vox_files import model, vox
from wads import START, Plan, sector, wad

EVERY_POCKET = {"minPocketTiles": 1, "severity": {"unreachable": "error"}}


def text_of(numbers):
    return ",".join(f"{number:.12g}" for number in numbers)


class RoundTrip(ProgramTest):
    def assert_round_trip(self, source, rules=None, up=2):
        for path in self.folder.glob("w.wsdb*"):
            path.unlink()
        options = ["--rules", self.write("rules.json", rules)] if rules else []
        findings = self.audit_into_world(source, *options)["findings"]
        text = self.run_program("query", "w.wsdb").stdout
        for finding in [each for each in findings if each["kind"] == "unreachable"][:3]:
            (x, y, z), full = finding["at"], finding["source"]
            ground = full[:up] + full[up + 1:]
            self.assertRegex(text, rf"\(source ({text_of(full)}|{text_of(ground)})\)")
            where = ["--map", finding["map"], "--source-units"]
            why = self.run_json("why", "w.wsdb", *where, "--at", text_of(full))
            self.assertEqual((why["at"], why["floor"]), ([x, y], z))
            for place in text_of(full), text_of(ground):
                for query in ["--at", place], ["--box", f"{place},{place}"], ["--near", place, "--radius", 0]:
                    tiles = self.run_json("query", "w.wsdb", *where, *query, "--tiles")["tiles"]
                    self.assertIn([x, y, z], [tile["at"] for tile in tiles], query)
                    self.assertEqual({tuple(tile["at"][:2]) for tile in tiles}, {(x, y)})
            self.assert_box_is_the_tile(finding["map"], ground, [x, y])
        self.assertIn("unreachable", [finding["kind"] for finding in findings])

    def assert_box_is_the_tile(self, name, ground, tile):
        for command, out in ("render", "o.png"), ("export", "o.obj"), ("export", "o.json"):
            written = []
            for box in [text_of(tile * 2)], [text_of(ground * 2), "--source-units"]:
                self.run_program(command, "w.wsdb", "--map", name, "--out", out, "--box", *box)
                written.append(self.read(out))
            self.assertEqual(*written)

    def test_heightmaps(self):
        self.write("a.png", png(mesa(top=50001)))
        for engine, up in ("unreal", 2), ("unity", 1), ("godot", 1), ("blender", 2):
            for flip in False, True:
                settings = {"engine": engine, "tileSize": 0.3, "heightScale": 77.7, "flipY": flip,
                            "origin": [-5000.1, 12.3, 0.7]}
                self.assert_round_trip("a.png", {"heightmap": settings}, up)

    def test_tiled(self):
        self.assert_round_trip(self.write("a.tmx", tiled_room("0010")))

    def test_ldtk(self):
        rooms = project(level("A", ["..#."], entity("Player", 0, 0), x=-27))
        self.assert_round_trip(self.write("a.ldtk", rooms))

    def test_voxels(self):
        self.write("a.vox", vox(model([(0, 0, 0), (1, 0, 0), (3, 2, 4), (3, 2, 0)])))
        self.assert_round_trip("a.vox", EVERY_POCKET)
        voxel = self.run_json("why", "w.wsdb", "--source-units", "--at", "3,2,5")
        self.assertEqual((voxel["at"], voxel["floor"]), ([3, -3], 5))

    def test_meshes(self):
        floors = [(0, 0, 9, 0), (-20.1, -13.3, 4, -1.1), (-20.1, -13.3, 4, 3.3)]
        for up, line in (1, "v {0} {2} {1}\n"), (2, "v {1} {0} {2}\n"):
            text = "".join(line.format(x + dx, y + dy, height) for x, y, side, height in floors
                           for dx, dy in [(0, 0), (0, side), (side, side), (side, 0)])
            self.write("a.obj", text + "f 1 2 3 4\nf 5 6 7 8\nf 9 10 11 12\n")
            self.assert_round_trip("a.obj", {"mesh": {"up": "xyz"[up]}, **EVERY_POCKET}, up)

    def test_doom(self):
        ledge = Plan(["s#", "sa"], [(START, "s")], a=sector(100))
        self.assert_round_trip(self.write("a.wad", wad(MAP01=ledge)), EVERY_POCKET)

    def test_a_point_just_under_an_upper_floor_means_that_floor(self):
        corners = "".join(f"v 0 {y} 0\nv 0 {y} 9\nv 9 {y} 9\nv 9 {y} 0\n" for y in (0, 3.9))
        rules = self.write("rules.json", {"modules": [{"id": "lava", "walkable": False}]})
        self.audit_into_world(self.write("a.obj", corners + "f 1 2 3 4\nf 5 6 7 8\n"), "--rules", rules,
                              status=CLEAN)
        lower, upper = [each["floor"] for each in self.run_json("why", "w.wsdb", "--at", "13,13")["surfaces"]]
        for y, floor in (3.9, upper), (3.5, upper), (2.5, lower), (-0.2, lower):
            why = self.run_json("why", "w.wsdb", "--source-units", "--at", f"4,{y},4")
            self.assertEqual(why["floor"], floor, y)
        self.assertEqual(self.run_json("why", "w.wsdb", "--at", f"13,13,{upper - 1}")["floor"], lower)
        self.run_program("edit", "w.wsdb", "--module", "lava", "--source-units", "--at", "4,3.5,4")
        self.run_program("scan", "w.wsdb")
        surfaces = self.run_json("query", "w.wsdb", "--at", "13,13")["surfaces"]
        self.assertEqual([each["module"] == "lava" for each in surfaces], [False, True])

    def test_a_route_is_in_the_same_units(self):
        self.write("a.png", png([[5] * 40] * 40))
        self.write("r.csv", "time,x,y\n0,-74,-46\n")
        for engine, origin, cell in ("unity", [-100, 7, -100], (3, 6)), ("blender", [-100, -20, 7], (3, 3)):
            settings = {"engine": engine, "tileSize": 2, "heightScale": 9, "origin": origin}
            self.run_program("import", "a.png", "--db", f"{engine}.wsdb", "--cell", 4,
                             "--rules", self.write("rules.json", {"heightmap": settings}))
            events = self.run_program("stream", f"{engine}.wsdb", "--route", "r.csv", "--range", 0,
                                      "--source-units", "--format", "jsonl").stdout
            self.assertEqual(cells_of(parse_lines(events), "load"), [cell])

    def test_a_radius_is_in_the_same_units(self):
        rules = self.write("rules.json", {"heightmap": {"engine": "unreal"}, "camera": {"rule": "off"}})
        self.audit_into_world(self.write("a.png", png(mesa(x=2, y=1))), "--rules", rules)
        for radius, count in (240, 0), (300, 1):
            near = ["--source-units", "--near", "500,100,0", "--radius", radius]
            self.assertEqual(len(self.run_json("query", "w.wsdb", *near)["findings"]), count)

    def test_info_gives_the_transform(self):
        settings = {"engine": "unity", "tileSize": 2, "heightScale": 512}
        rules = self.write("rules.json", {"heightmap": settings})
        self.audit_into_world(self.write("a.png", png(mesa())), "--rules", rules)
        self.assertEqual(self.run_json("info", "w.wsdb")["maps"][0]["transform"],
                         {"origin": [-1, 0, -1], "xAxis": [2, 0, 0], "yAxis": [0, 0, 2],
                          "zAxis": [0, 1 / 128, 0]})
        self.assertRegex(self.run_program("info", "w.wsdb").stdout,
                         r"-1,0,-1 +\+2 x +\+2 z +\+0.0078125 y +256")


class PlacesInTheRules(ProgramTest):
    """A ramp along x that rises 1 m for each 2 m between samples, and ends in a tower of 20 m."""

    TERRAIN = {"engine": "unity", "tileSize": 2, "heightScale": 512, "origin": [-10, 5, 100]}

    def setUp(self):
        super().setUp()
        self.write("a.png", png([[0, 128, 256, 384, 384 + 2560]] * 3))

    def audit(self, status=FINDINGS, terrain=None, **rules):
        rules = {"heightmap": {**self.TERRAIN, **(terrain or {})}, "camera": {"rule": "off"}, **rules}
        validator_of("rules").validate(rules)
        return self.audit_into_world("a.png", "--rules", self.write("r.json", rules), status=status)

    @staticmethod
    def lost(report):
        return {each["name"]: each["at"] for each in report["findings"] if each["kind"] == "marker"}

    def test_markers_stand_on_their_tiles_wherever_the_map_moves(self):
        markers = [{"kind": "entrance", "source": [-8.9, 5.55, 100]},  # on the slope, under its tile's floor
                   {"id": "flag", "source": [-2.2, 30, 104]}, {"source": [-1.5, 102.25]}]
        report = self.audit(markers=markers)
        self.assertEqual(self.lost(report), {"flag": [4, 2, 2944], "marker@-1.5,102.25": [4, 1, 2944]})
        self.run_program("verify", "w.wsdb")
        self.assertEqual(self.lost(self.audit(markers=markers, terrain={"origin": [-8, 5, 100]})), {})

    def test_an_import_alone_moves_them_too(self):
        self.write("a.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n")
        rules = self.write("r.json", {"markers": [{"id": "key", "map": "a", "source": [4, 0, 5]}]})
        self.write("b.obj", self.read("a.obj"))
        self.assertIn("key", self.lost(self.audit_into_world("b.obj", "--rules", rules)))
        self.audit_into_world("a.obj", status=CLEAN)
        kit = json.loads(self.run_program("export", "w.wsdb", "--map", "a", "--out", "-").stdout)
        self.assertEqual(kit["markers"][0]["at"][:2], [13, 16])

    def test_links_and_tables(self):
        markers = [{"kind": "entrance", "at": [0, 0]}, {"file": "m.csv", "sourceUnits": True}]
        self.write("m.csv", "name;x;y;z\nflag;-2,2;28;104\nmast;-2;100;\n")
        self.assertEqual(self.lost(self.audit(markers=markers)), {"flag": [4, 2, 2944], "mast": [4, 0, 2944]})
        self.write("l.csv", "from_x,from_y,from_z,to_x,to_y,to_z\n-4,8,100,-2,28,100\n")
        for link in [{"from": {"source": [-4, 8, 100]}, "to": {"source": [-2, 28, 100]}},
                     {"file": "l.csv", "sourceUnits": True}]:
            self.audit(CLEAN, markers=markers, links=[{**link, "twoWay": True}])

    def test_bad_places_are_refused(self):
        self.write("comma.csv", 'x,y\n"1,250",3\n')
        self.write("word.csv", "x,y\nnan,3\n")
        for marker, words in [({"source": [1]}, "[x, y, z]"), ({"source": [1, "2"]}, "a number"),
                              ({"source": [1, 2], "at": [1, 2]}, "one place"),
                              ({"at": [1.5, 2]}, '"source"'),
                              ({"source": [1e14, 0, 0]}, "outside the range"),
                              ({"source": [500, 0, 100], "kind": "entrance"}, "on no tile"),
                              ({"file": "comma.csv", "sourceUnits": True}, "thousands"),
                              ({"file": "word.csv", "sourceUnits": True}, "a number")]:
            rules = self.write("r.json", {"heightmap": self.TERRAIN, "markers": [marker]})
            self.assert_refused(["audit", "a.png", "--rules", rules], "r.json:1", words)

    def test_advice_speaks_in_the_same_units(self):
        message = self.audit(markers=[{"kind": "entrance", "at": [0, 0]}])["findings"][0]["message"]
        self.assertRegex(message, r"a step of 2560 at \(4, .\), limit 256 "
                                  r"\(in the source: 20 at -2,28,10[024], limit 2\)\.")
        rules = self.write("r.json", {"heightmap": self.TERRAIN})
        self.assertIn('"source": [X, Y, Z]',
                      self.run_program("audit", "a.png", "--rules", rules, status=FINDINGS).stdout)


class Storeys(ProgramTest):
    def setUp(self):
        super().setUp()
        self.report = self.audit_into_world(self.write("k.json", kit_of(CELLAR, minCavityVolume=1)))

    def test_a_height_chooses_a_surface(self):
        for z, floor in (5, 0), (0, 0), (-1, -9), (-9, -9), (-50, -9):
            for command in "query", "why":
                answer = self.run_json(command, "w.wsdb", "--at", f"1,1,{z}")
                report_validator(command).validate(answer)
                self.assertEqual((answer["floor"], [each["floor"] for each in answer["surfaces"]]),
                                 (floor, [-9, 0]))
            self.assertEqual(answer["steps"][-1]["kind"], "cutOff" if floor else "arrive")

    def test_a_box_selects_by_height(self):
        for box, count in ("0,0,2,2", 1), ("0,0,-9,2,2,-9", 1), ("0,0,0,2,2,-20", 1), ("0,0,-8,2,2,9", 0), \
                ("0,0,-99,2,2,-10", 0):
            self.assertEqual(len(self.run_json("query", "w.wsdb", "--box", box, "--tiles")["tiles"]), count)
            self.assertEqual(len(self.run_json("query", "w.wsdb", "--box", box)["findings"]), 2 * count)
        text = self.run_program("query", "w.wsdb", "--box", "0,0,9,2,2,-8").stdout
        self.assertIn("at heights -8 to 9", text)
        self.assert_refused(["query", "w.wsdb", "--box", "0,0,0,1,1,1", "--cells"], "every storey")

    def test_the_gate_compares_a_cavity_by_volume(self):
        self.run_program("baseline", "w.wsdb", "--out", "accepted")
        gate = ["audit", "k.json", "--baseline", "accepted"]
        self.write("k.json", kit_of({**CELLAR, "spans": [[1, 1, -3, 0, "floor"]]}, minCavityVolume=1))
        report = self.run_json(*gate, status=FINDINGS)
        report_validator("audit").validate(report)
        cavity, = [each for each in report["findings"] if each["kind"] == "cavity"]
        self.assertEqual([cavity[key] for key in ("standing", "tiles", "volume", "baselineVolume")],
                         ["worsened", 1, 6, 4])
        self.assertIn("worsened: 6 voxels, was 4", self.run_program(*gate, status=FINDINGS).stdout)
        rows = parse_csv(self.run_program(*gate, "--format", "csv", status=FINDINGS).stdout)
        self.assertIn(("", "4"), [(row["baselineTiles"], row["baselineVolume"]) for row in rows])
        self.write("k.json", kit_of({**CELLAR, "spans": [[1, 1, -7, 0, "floor"]]}, minCavityVolume=1))
        self.assertEqual(self.run_json(*gate)["gate"]["unchanged"], 2)
        self.write("k.json", kit_of({**CELLAR, "spans": [[1, 1, -9, 0, "floor"]]}, minCavityVolume=1))
        report = self.run_json(*gate)
        report_validator("audit").validate(report)
        self.assertEqual({each["kind"]: each.get("volume") for each in report["fixedFindings"]},
                         {"cavity": 4, "unreachable": None})

    def test_text_names_the_storey(self):
        self.assertIn("Tile 1,1,-9 of cellar is unreachable.",
                      self.run_program("why", "w.wsdb", "--at", "1,1,-3").stdout)
        self.assertIn("highest of its 2 surfaces", self.run_program("why", "w.wsdb", "--at", "1,1").stdout)
        lower = self.run_program("query", "w.wsdb", "--at", "1,1,-9").stdout
        self.assertRegex(lower, r"-9 +unreachable .*<- here")
        self.assertIn("[x]", lower)
        self.assertIn("[.]", self.run_program("query", "w.wsdb", "--at", "1,1").stdout)

    def test_cavities_are_in_every_format(self):
        report_validator("audit").validate(self.report)
        self.assertEqual([self.report["maps"][0][key] for key in ("cavities", "cavityVolume")], [1, 4])
        self.assertEqual([each["volume"] for each in self.report["findings"] if "volume" in each], [4])
        written = {name: self.run_program("scan", "w.wsdb", "--format", name, status=FINDINGS).stdout
                   for name in ("text", "csv", "sarif", "junit", "markdown")}
        self.assertIn("4", [row["volume"] for row in parse_csv(written["csv"])])
        self.assertIn('"volume": 4', written["sarif"])
        self.assertIn("cavity", [cell.text for cell in render_markdown(written["markdown"]).iter("td")])
        for name in "text", "junit":
            self.assertIn("cavity at 1,1,-9", written[name])

    def test_cavity_figures_appear_only_where_they_are_looked_for(self):
        self.assertNotIn("cavities", self.audit_into_world(self.write("k.json", kit_of(CELLAR)))["maps"][0])

    def test_a_barrier_is_in_json_and_csv(self):
        step = {"id": "step", "entrance": [0, 0], "rows": [".."], "floors": [[0, 25]]}
        report = self.audit_into_world(self.write("k.json", kit_of(step, agent={"stepUp": 24})))
        report_validator("audit").validate(report)
        self.assertEqual(report["findings"][0]["advice"]["barrier"],
                         {"kind": "step", "at": [1, 0, 25], "size": 25, "limit": 24})
        row, = parse_csv(self.run_program("query", "w.wsdb", "--format", "csv").stdout)
        self.assertEqual([row["barrier" + key] for key in ("", "Z", "Size", "Limit")],
                         ["step", "25", "25", "24"])
