"""The worked examples in tests/cases, at several cell sides."""

import json

from harness import CASES, CLEAN, FINDINGS, KIT, ProgramTest, case_files, read_json


def in_any_order(items):
    return sorted(json.dumps(item, sort_keys=True) for item in items)


def as_in_expected_files(finding):
    """They leave out z, and the extent of markers and links."""
    keys = {"marker": [], "link": ["reason"]}.get(finding["kind"], ["bounds", "tiles"])
    return {"at": finding["at"][:2], **{key: finding[key] for key in ["kind", "map", *keys]}}


class Cases(ProgramTest):
    def check_case(self, case, side):
        expected = read_json(case.with_suffix(".expected.json"))
        violating = [each["id"] for each in expected["maps"] if each["violations"]]
        world = f"{case.stem}-{side}.wsdb"
        report = self.run_json("audit", case, "--db", world, "--cell", side, "--limit", 0,
                               status=FINDINGS if violating else CLEAN)
        for each in report["maps"]:
            del each["exitReached"]
        self.assertEqual(report["maps"], expected["maps"])
        self.assertEqual(report["violatingMaps"], violating)
        self.assertEqual(sum(report["findingCounts"].values()), len(report["findings"]))
        listed = [each for each in report["findings"] if each["kind"] not in ("occlusion", "reuse")]
        self.assertEqual(in_any_order(map(as_in_expected_files, listed)), in_any_order(expected["findings"]))
        tiles = self.run_json("query", world, "--tiles", "--limit", 0)["tiles"]
        self.assertEqual(in_any_order(tiles), in_any_order(expected["tiles"]))
        return report["findings"], tiles

    def test_every_case_has_its_answers_in_one_order_at_every_cell_side(self):
        self.assertGreater(len(case_files()), 10)
        for case in case_files():
            with self.subTest(case=case.name):
                lists = self.check_case(case, 256)
                for side in (4, 16):
                    self.assertEqual(self.check_case(case, side), lists, f"cell side {side}")

    def test_kit_summary_matches_byte_for_byte(self):
        for side in (4, 256):
            result = self.run_program("audit", KIT, "--cell", side, "--format", "kit", status=FINDINGS)
            self.assertEqual(result.stdout.encode(), (CASES / "kit.expected-kit.json").read_bytes())

    def test_kit_summary_orders_its_tiles_and_ignores_the_limit(self):
        case = CASES / "flat0.json"
        summary = json.loads(self.run_program("audit", case, "--format", "kit", "--limit", 1, "--cell", 8,
                                              status=FINDINGS).stdout)
        tiles = read_json(case.with_suffix(".expected.json"))["tiles"]
        for scene in summary["scenes"]:
            own = [tile for tile in tiles if tile["map"] == scene["id"]]
            hidden = sorted(tile["at"] for tile in own if tile["occlusionDepth"] > summary["maxOcclusionCap"])
            cut_off = sorted((tile["at"] for tile in own if not tile["reachable"]), key=lambda at: at[::-1])
            self.assertEqual(scene["occlusionOverCap"], [f"{x},{y}" for x, y, _ in hidden])
            self.assertEqual(scene["unreachable"], [f"{x},{y}" for x, y, _ in cut_off])

    def test_exit_reached_is_true_or_null(self):
        for name, reached in (("linked_rooms.json", True), ("kit.json", None)):
            report = self.run_json("audit", CASES / name, status=FINDINGS)
            self.assertIs(report["maps"][0]["exitReached"], reached)
