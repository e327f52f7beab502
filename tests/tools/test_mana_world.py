"""The Mana World, a whole game of 140 Tiled maps, which is not part of the repository."""

import os
import unittest
from pathlib import Path

from harness import FINDINGS, ROOT, ProgramTest, read_json

GAME = Path(os.environ.get("WORLDSCAN_DATA", ROOT.parent / "shared" / "data")) / "themanaworld"
TILED = {"collision": {"layer": "Collision", "walkableTiles": [0]},
         "warps": {"type": "warp", "map": "dest_map", "x": "dest_x", "y": "dest_y", "skipIf": ["ignore"]}}
REASONS = {"missing_map": "missingMap", "dest_out_of_bounds": "outOfBounds", "dest_blocked": "blockedLanding",
           "source_blocked": "blockedTrigger"}


def findings_of(report, kind):
    return [finding for finding in report["findings"] if finding["kind"] == kind]


def broken_links(report):
    return sorted((link["map"], *link["at"][:2], link["reason"]) for link in findings_of(report, "link"))


class ManaWorld(ProgramTest):
    @classmethod
    def setUpClass(cls):
        if not GAME.is_dir():
            raise unittest.SkipTest(f"{GAME} is absent; WORLDSCAN_DATA names the folder that holds it")
        cls.expected = read_json(GAME / "expected.json")
        cls.broken_warps = sorted((warp["map"], warp["x"], warp["y"], REASONS[warp["problem"]])
                                  for warp in cls.expected["broken_warps"])

    def audit(self, name, *options, links=(), markers=()):
        """Checks each map against the scenario, and returns the report."""
        scenario = self.expected["scenarios"][name]
        start = scenario["start"]
        entrance = {"kind": "entrance", "map": start["map"], "at": [start["x"], start["y"]]}
        rules = self.write("rules.json", {"tiled": TILED, "markers": [entrance, *markers], "links": links})
        report = self.run_json("audit", GAME, "--rules", rules, "--limit", 0, *options, status=FINDINGS)
        keys = "placements", "walkableTiles", "regions", "reachableTiles", "unreachableTiles"
        wanted = {map_id: (facts["width"] * facts["height"], facts["walkable"], facts["regions"],
                           *(scenario["per_map"][map_id][key] for key in ("reachable", "unreachable")))
                  for map_id, facts in self.expected["maps"].items()}
        self.assertEqual({found["id"]: tuple(found[key] for key in keys) for found in report["maps"]}, wanted)
        totals = [sum(found[key] for found in report["maps"])
                  for key in ("walkableTiles", "reachableTiles", "trappedTiles", "pockets")]
        self.assertEqual(totals, [self.expected["totals"]["walkable"], scenario["reachable"],
                                  scenario["reachable_without_way_back"], scenario["unreachable_regions"]])
        return report

    def test_warps_alone_from_the_start(self):
        self.assertEqual(broken_links(self.audit("start_warps_only")), self.broken_warps)

    def test_warps_alone_from_a_town_in_small_cells(self):
        self.assertEqual(broken_links(self.audit("hurnscald_warps_only", "--cell", 32)), self.broken_warps)

    def test_warps_and_links(self):
        scenario = self.expected["scenarios"]["start_warps_and_links"]
        report = self.audit("start_warps_and_links", links=[str(GAME / "links.csv")],
                            markers=[{"file": str(GAME / "markers.csv"), "reach": 3}])
        links = [(link["from_map"], link["from_x"], link["from_y"], REASONS[link["problem"]])
                 for link in self.expected["broken_links"]]
        self.assertEqual(broken_links(report), sorted(self.broken_warps + links))
        entered = {found["id"] for found in report["maps"] if found["reachableTiles"]}
        for kind, key in (("unreachable", "pockets_in_entered_maps"),
                          ("marker", "markers_out_of_reach_in_entered_maps")):
            places = [(found["map"], *found["at"][:2]) for found in findings_of(report, kind)]
            self.assertCountEqual([place for place in places if place[0] in entered],
                                  [(place["map"], place["x"], place["y"]) for place in scenario[key]])

    def test_an_audit_without_rules_finds_the_broken_warps(self):
        report = self.run_json("audit", GAME, "--limit", 0, status=FINDINGS)
        self.assertEqual(broken_links(report), self.broken_warps)

    def test_a_second_audit_writes_nothing(self):
        self.audit("start_warps_only", "--db", "w.wsdb")
        self.assertEqual(self.audit("start_warps_only", "--db", "w.wsdb")["work"]["cellsWritten"], 0)

    def test_a_world_file_that_names_a_missing_map_is_refused(self):
        self.assert_refused(["audit", next(GAME.rglob("4.world"))], "4.world:", "082-3.tmx")
