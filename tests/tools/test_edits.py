"""edit, undo, redo and export, and what info says of a world."""

import json

from harness import CLEAN, FINDINGS, ROOT, ProgramTest, kit_of, read_json, without

ROOMS = {"id": "rooms", "origin": [-4, -1], "entrance": [-4, 0], "rows": ["....#.....#."] * 3}


class EditTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.audit_into_world(self.write("k.json", kit_of(ROOMS)), "--cell", 4)

    def edit(self, module, *place):
        return self.run_json("edit", "w.wsdb", "--module", module, *place)["edit"]

    def unreachable(self, status=FINDINGS):
        return self.run_json("scan", "w.wsdb", status=status)["maps"][0]["unreachableTiles"]

    def journal(self):
        return self.run_json("info", "w.wsdb")["edits"]


class TiledEdits(ProgramTest):
    def test_a_tilesets_tile_is_painted_as_walkable_and_a_defined_wall_blocks(self):
        layer = {"type": "tilelayer", "name": "Collision", "data": [0, 0, 0, 0, 1]}
        self.write("a.tmj", {"width": 5, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [layer],
                             "tilesets": [{"firstgid": 1, "name": "t", "tilecount": 2}]})
        rules = self.write("rules.json", {"modules": [{"id": "wall", "walkable": False}]})
        self.run_program("import", "a.tmj", "--db", "w.wsdb", "--rules", rules)
        warning = self.run_program("edit", "w.wsdb", "--module", "t:0", "--at", "4,0").stderr
        self.assertIn('paints "t:0" as walkable', warning)
        self.run_program("edit", "w.wsdb", "--module", "wall", "--at", "1,0")
        [found] = self.run_json("scan", "w.wsdb", status=FINDINGS)["maps"]
        self.assertEqual((found["walkableTiles"], found["unreachableTiles"]), (4, 1))


class Edits(EditTest):
    def test_each_shape(self):
        for module, place, tiles, unreachable in [("floor", "--at=0,0", 1, 3),
                                                  ("wall", "--box=2,1,1,-1", 6, 12),
                                                  ("wall", "--sphere=3,0,0,1", 5, 13),
                                                  ("wall", "--fill=3,0", 15, 3)]:
            with self.subTest(place=place):
                self.assertEqual(self.edit(module, place)["tilesChanged"], tiles)
                self.assertEqual(self.unreachable(), unreachable)
                self.run_program("undo", "w.wsdb")
                self.assertEqual(self.unreachable(), 18)

    def test_a_bridge_with_its_steps_and_a_tunnel(self):
        rules = self.write("r.json", {"agent": {"stepUp": 1, "height": 1}})
        self.run_program("scan", "w.wsdb", "--rules", rules, status=FINDINGS)
        deck = self.edit("floor", "--add", "--box", "0,0,1,-1,0,0")
        self.assertEqual((deck["operation"], deck["bounds"], deck["heights"]), ("add", [-1, 0, 0, 0], [0, 1]))
        self.assertEqual(self.unreachable(), 20)
        for step in ["-2,0,0", "1,0,0"]:
            self.edit("floor", "--add", "--at", step)
        self.assertEqual(self.unreachable(), 3)
        tunnel = self.run_json("edit", "w.wsdb", "--carve", "--at", "-1,0,0")["edit"]
        self.assertEqual((tunnel["module"], tunnel["at"], tunnel["tilesChanged"]), (None, [-1, 0, 0], 1))
        self.assertEqual(self.edit("wall", "--fill", "-1,0,1")["from"], [-1, 0, 1])
        self.unreachable()
        surfaces = self.run_json("query", "w.wsdb", "--at", "-1,0")["surfaces"]
        self.assertEqual({each["floor"]: each["module"] for each in surfaces}, {0: "wall", 2: "floor"})
        self.assertRegex(self.run_program("info", "w.wsdb").stdout,
                         r"(?s)floor +--add --box -1,0,0,0,0,1 .*air +--carve --at -1,0,0 .*--fill -1,0,1 ")
        self.assert_refused(["edit", "w.wsdb", "--add", "--carve", "--at", "0,0,0"], "only one")
        self.assert_refused(["edit", "w.wsdb", "--carve", "--box", "0,0,0,1,1"], "4 or 6 numbers")

    def test_undo_and_redo_walk_the_journal(self):
        made = [self.edit("floor", "--at", "0,0"), self.edit("floor", "--at", "6,0")]
        self.assertEqual((self.journal(), self.unreachable(CLEAN)), (made, 0))
        self.assertEqual([self.run_json("undo", "w.wsdb")["edit"]["number"] for _ in made], [2, 1])
        self.assert_refused(["undo", "w.wsdb"], "no edit")
        self.assertEqual(self.run_json("redo", "w.wsdb"), {"action": "redo", "edit": made[0]})
        self.assertEqual([edit["undone"] for edit in self.journal()], [False, True])
        self.assertEqual(self.unreachable(), 3)
        self.edit("wall", "--at", "7,0")
        self.assert_refused(["redo", "w.wsdb"], "no edit")

    def test_a_refused_edit_changes_nothing(self):
        edit = ["edit", "w.wsdb", "--module"]
        self.assert_refused([*edit, "wall", "--fill", "3,0", "--max-tiles", 14], "14", "--max-tiles")
        self.assert_refused([*edit, "flor", "--at", "0,0"], "flor")
        self.assert_refused([*edit, "floor", "--at", "0,0", "--map", "moon"], "rooms")
        self.assert_refused([*edit, "floor", "--at", "0,0", "--out", "k.json"], "overwrite")
        self.assertEqual((self.journal(), self.run_json("info", "w.wsdb")["stale"]), ([], False))

    def test_an_edit_that_no_longer_applies_is_shown(self):
        self.edit("wall", "--fill", "7,0")
        self.write("k.json", kit_of({**ROOMS, "rows": ["....#."] * 3}))
        self.assertIn("warning", self.run_program("import", "k.json", "--db", "w.wsdb").stderr)
        self.assertTrue(self.journal()[0]["skipped"])
        self.assertRegex(self.run_program("info", "w.wsdb").stdout, r"1 +rooms +wall +--fill 7,0 .*no longer")

    def test_text_says_what_was_done_and_what_to_run(self):
        result = self.run_program("edit", "w.wsdb", "--module", "floor", "--box", "0,-1,0,1")
        self.assertRegex(result.stdout, r"(?s)edit 1: floor in rooms.*3 tiles in 2 cells.*scan w.*undo w")
        self.assertEqual(result.stderr, "")
        self.assertRegex(self.run_program("undo", "w.wsdb").stdout, r"(?s)Undid edit 1.*redo w.wsdb")


class Exports(EditTest):
    def test_an_export_audits_as_the_edited_world_does(self):
        self.edit("floor", "--at", "0,0")
        note = self.run_json("export", "w.wsdb", "--out", "e.json")
        self.assertEqual(note, {"map": "rooms", "bounds": [-4, -1, 7, 1], "file": "e.json",
                                "fileBytes": len(self.read("e.json"))})
        reports = [self.run_json(*line, status=FINDINGS)
                   for line in (["scan", "w.wsdb"], ["audit", "e.json"])]
        self.assertEqual(*(report["maps"] for report in reports))
        self.assertEqual(*([without(finding, "file", "line") for finding in report["findings"]]
                           for report in reports))

    def test_a_box_on_standard_output(self):
        kit = json.loads(self.run_program("export", "w.wsdb", "--box", "1,0,-1,-9", "--out", "-").stdout)
        scene, = kit["scenes"]
        self.assertEqual(scene["origin"], [-1, -1])
        self.assertEqual([[kit["legend"][tile] for tile in row] for row in scene["rows"]],
                         [["floor", "wall", "floor"]] * 2)

    def test_it_spares_the_source_and_leaves_nothing_when_refused(self):
        self.assert_refused(["export", "w.wsdb", "--out", "k.json"], "overwrite")
        self.assert_refused(["export", "w.wsdb", "--box", "90,90,99,99", "--out", "e.json"], "rooms")
        self.assertEqual(self.files(), ["k.json", "w.wsdb"])


class Places(ProgramTest):
    def test_info_counts_markers_and_links(self):
        source = ROOT / "examples" / "harbour.json"
        kit = read_json(source)
        entrances = sum("entrance" in scene for scene in kit["scenes"])
        for command, status in (("import", CLEAN), ("audit", FINDINGS)):
            self.run_program(command, source, "--db", "w.wsdb", status=status)
            info = self.run_json("info", "w.wsdb")
            self.assertEqual((info["markerCount"], info["linkCount"]),
                             (len(kit["markers"]) + entrances, len(kit["links"])))

    def test_a_report_never_replaces_a_file_of_markers_or_links(self):
        self.write("k.json", kit_of(ROOMS, markers=["npcs.csv", "none.csv"], links=["doors.csv"]))
        tables = {"npcs.csv": "x,y\n1,0\n", "none.csv": "x,y\n",
                  "doors.csv": "from_x,from_y,to_x,to_y\n-1,0,1,0\n"}
        for name, text in tables.items():
            self.write(name, text)
        for name, text in tables.items():
            with self.subTest(name=name):
                self.assert_refused(["audit", "k.json", "--db", "w.wsdb", "--out", name], "overwrite", name)
                self.assert_refused(["scan", "w.wsdb", "--report", f"csv={name}"], "overwrite", name)
                self.assert_refused(["audit", "k.json", "--watch", "--format=text", "--out", name], name)
                self.assertEqual(self.read(name), text.encode())
