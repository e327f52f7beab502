"""LDtk projects end to end: our own, and the editor's samples, which are not part of the repository."""

import json
import os
import unittest
from pathlib import Path

from harness import CLEAN, FINDINGS, HANG_SECONDS, ROOT, ProgramTest, read_json

SAMPLES = Path(os.environ.get("WORLDSCAN_DATA", ROOT.parent / "shared" / "data")) / "ldtk"
GRID = 16


def entity(kind, x, y, height=1, **fields):
    return {"__identifier": kind, "iid": f"{kind}{x}", "__grid": [x, y], "px": [x * GRID, y * GRID],
            "__pivot": [0, 0], "width": GRID, "height": GRID * height,
            "fieldInstances": [{"__identifier": name, "__value": value} for name, value in fields.items()]}


def level(name, rows, *entities, x=0, y=0):
    frame = {"__gridSize": GRID, "__cWid": len(rows[0]), "__cHei": len(rows)}
    values = [int(tile == "#") for row in rows for tile in row]
    layers = [{"__identifier": "Things", "__type": "Entities", **frame, "entityInstances": entities},
              {"__identifier": "Walls", "__type": "IntGrid", **frame, "intGridCsv": values}]
    return {"identifier": name, "worldX": x, "worldY": y, "layerInstances": layers,
            "pxWid": len(rows[0]) * GRID, "pxHei": len(rows) * GRID}


def project(*levels):
    grid = {"__type": "IntGrid", "identifier": "Walls", "intGridValues": [{"value": 1, "identifier": "rock"}]}
    entities = [{"identifier": name, "fieldDefs": [{"identifier": "colour"}]} for name in ("Key", "Gate")]
    return {"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": {"layers": [grid], "entities": entities},
            "levels": levels}


def total(report, key):
    return sum(found[key] for found in report["maps"])


class OwnProjects(ProgramTest):
    def audit(self, source, *options, status=FINDINGS, **rules):
        self.write("rules.json", {"minReusePermille": 0, **rules})
        return self.run_json("audit", source, "--rules", "rules.json", *options, status=status)

    def test_a_finding_gives_the_pixels_of_the_world(self):
        rooms = project(level("A", [".."], entity("Player", 0, 0), x=-27, y=5), level("B", [".#."], x=5, y=5))
        [pocket] = self.audit(self.write("a.ldtk", rooms))["findings"]
        self.assertEqual((pocket["map"], pocket["at"], pocket["source"]), ("World", [2, 0, 0], [45, 13, 0]))

    def test_a_door_opens_only_with_a_key_before_it(self):
        rules = {"markers": {"type": "Key", "grantsFrom": "colour", "reach": 0},
                 "doors": {"type": "Gate", "requiresFrom": "colour"}}
        for key_x, reachable, status in ((1, 10, CLEAN), (4, 4, FINDINGS)):
            things = [entity("Player", 0, 0), entity("Key", key_x, 0, colour="Red"),
                      entity("Gate", 2, 0, height=2, colour="Red")]
            self.write("a.ldtk", project(level("A", [".....", "....."], *things)))
            report = self.audit("a.ldtk", ldtk=rules, status=status)
            self.assertEqual(total(report, "reachableTiles"), reachable)

    def test_modules_change_without_an_import_but_collision_does_not(self):
        self.audit(self.write("a.ldtk", project(level("A", [".#."]))), "--db", "w.wsdb")
        self.write("open.json", {"minReusePermille": 0, "modules": [{"id": "rock", "walkable": True}]})
        self.assertEqual(total(self.run_json("scan", "w.wsdb", "--rules", "open.json"), "reachableTiles"), 3)
        self.write("other.json", {"ldtk": {"collision": False}})
        self.assert_refused(["scan", "w.wsdb", "--rules", "other.json"], "import that source")

    def test_collision_may_differ_by_map(self):
        deep = {**level("B", [".##"]), "worldDepth": 1}
        inverted = {"ldtk": {"collision": {"layer": "Walls", "blockingValues": [0]}}}
        report = self.audit(self.write("a.ldtk", project(level("A", [".##"]), deep)), maps={"*@1": inverted},
                            status=CLEAN)
        self.assertEqual({found["id"]: found["walkableTiles"] for found in report["maps"]},
                         {"World": 1, "World@1": 2})

    def test_projects_in_one_folder_can_keep_their_names(self):
        for name in ("a", "b"):
            self.write(f"game/{name}.ldtk", project(level("A", [".."])))
        self.assert_refused(["audit", "game"], "ldtk.projectNames")
        report = self.audit("game", ldtk={"projectNames": True}, status=CLEAN)
        self.assertEqual([found["id"] for found in report["maps"]], ["a/World", "b/World"])

    def test_a_plane_too_large_for_memory_gives_the_same_tiles(self):
        side = 4100
        large = level("Large", [".#"], x=GRID * 3)
        corner = [{"coordId": side * side - n, "v": 0} for n in (2, side + 1)]
        large["layerInstances"][1].update({"__cWid": side, "__cHei": side, "intGridCsv": None,
                                           "intGrid": corner})
        [pocket] = self.audit(self.write("a.ldtk", project(level("Small", ["#.."]), large)))["findings"]
        self.assertEqual((pocket["at"], pocket["tiles"]), ([side + 2, side - 1, 0], 1))
        self.assertEqual(os.listdir(self.temporary), [])


class Samples(ProgramTest):
    @classmethod
    def setUpClass(cls):
        if not SAMPLES.is_dir():
            raise unittest.SkipTest(f"{SAMPLES} is absent; WORLDSCAN_DATA names the folder that holds ldtk/")
        cls.expected = read_json(SAMPLES / "expected.json")["projects"]

    def check_project(self, name, *options):
        process = self.start("audit", SAMPLES / name, "--format", "json", *options)
        out, err = process.communicate(timeout=HANG_SECONDS)
        self.assertIn(process.returncode, (CLEAN, FINDINGS), err)
        report = json.loads(out)
        worlds = self.expected[name].values()
        levels = [found for world in worlds for found in world["levels"].values()]
        self.assertEqual(total(report, "placements"), sum(each["width"] * each["height"] for each in levels))
        self.assertEqual(total(report, "walkableTiles"), sum(found["walkable"] for found in levels))
        for world in worlds:
            self.assertEqual(report["startsFromLargest"], "reach" not in world)
            if "reach" in world:
                self.assertEqual(total(report, "reachableTiles"), world["reach"]["reachable"])
        self.assertNotIn("link", report["findingCounts"])

    def test_each_project_without_rules(self):
        for name in self.expected:
            with self.subTest(project=name):
                self.check_project(name)

    def test_each_project_with_rules_in_small_cells(self):
        for name, worlds in self.expected.items():
            with self.subTest(project=name):
                world = next(iter(worlds.values()))
                collision = {"layer": world["layer"], "blockingValues": world["blocking_values"]}
                self.write("r.json", {"ldtk": {"collision": collision}})
                self.check_project(name, "--cell", 8, "--rules", "r.json")
