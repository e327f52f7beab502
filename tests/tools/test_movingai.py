"""Real maps from the Moving AI benchmarks, which are not part of the repository."""

import os
import unittest
from pathlib import Path

from harness import CLEAN, FINDINGS, ROOT, ProgramTest, read_json

MAPS = Path(os.environ.get("WORLDSCAN_DATA", ROOT.parent / "shared" / "data")) / "movingai"


class MovingAi(ProgramTest):
    @classmethod
    def setUpClass(cls):
        if not MAPS.is_dir():
            raise unittest.SkipTest(f"{MAPS} is absent; WORLDSCAN_DATA names the folder that holds movingai/")
        cls.expected = read_json(MAPS / "expected.json")["maps"]

    def check_map(self, name, reachable, *options):
        expected = self.expected[name]
        report = self.run_json("audit", MAPS / name, *options,
                               status=FINDINGS if expected["regions"] > 1 else CLEAN)
        [found] = report["maps"]
        wanted = {"id": Path(name).stem, "placements": expected["width"] * expected["height"],
                  "walkableTiles": expected["walkable"], "regions": expected["regions"],
                  "pockets": expected["regions"] - 1, "reachableTiles": reachable,
                  "unreachableTiles": expected["walkable"] - reachable}
        self.assertEqual({key: found[key] for key in wanted}, wanted)
        self.assertEqual(sum(finding["tiles"] for finding in report["findings"]), wanted["unreachableTiles"])
        return report

    def test_each_map_from_its_largest_region(self):
        for name, expected in self.expected.items():
            with self.subTest(map=name):
                self.assertTrue(self.check_map(name, expected["largest"])["startsFromLargest"])

    def test_each_map_from_an_entrance(self):
        for name, expected in self.expected.items():
            with self.subTest(map=name):
                at = [expected["start_x"], expected["start_y"]]
                rules = self.write("rules.json", {"markers": [{"id": "start", "kind": "entrance", "at": at}]})
                report = self.check_map(name, expected["reachable"], "--rules", rules, "--cell", 32)
                self.assertFalse(report["startsFromLargest"])

    def test_the_folder_gives_every_map_and_nothing_else(self):
        report = self.run_json("audit", MAPS, status=FINDINGS)
        self.assertEqual({each["id"] + ".map": each["reachableTiles"] for each in report["maps"]},
                         {name: each["largest"] for name, each in self.expected.items()})
