"""Queries by place and kind, limits, and results that are missing or stale."""

from harness import (CASES, INCOMPLETE, KIT, ProgramTest, kit_of, parse_csv, parse_lines, pocket_scene,
                     read_json)

# Pockets at (-6,-7), (-3,-7) to (-2,-7), and (-6,-5), on both sides of cell borders.
NEGATIVE = {"id": "west", "origin": [-8, -7], "entrance": [-8, -7], "rows": [".#.##..", ".######", ".#.####"]}


class Places(ProgramTest):
    def setUp(self):
        super().setUp()
        self.audit_into_world(self.write("k.json", kit_of(NEGATIVE)), "--cell", 4)

    def places(self, listing, *options):
        extra = [] if listing == "findings" else [f"--{listing}"]
        items = self.run_json("query", "w.wsdb", *extra, *options)[listing]
        return [item["cell"] if listing == "cells" else item["at"][:2] for item in items]

    def test_a_point_in_both_spellings(self):
        answer = self.run_json("query", "w.wsdb", "--at", "-3,-7")
        self.assertEqual(self.run_json("query", "--at=-3,-7", "w.wsdb"), answer)
        self.assertEqual(answer["cell"], [-1, -2])
        self.assertEqual(answer["surfaces"], [{"module": "floor", "floor": 0, "walkable": True,
                                               "reachable": False, "trapped": False, "occlusionDepth": 0}])
        self.assertEqual([finding["bounds"] for finding in answer["findings"]], [[-3, -7, -2, -7]])

    def test_cells_of_negative_tiles(self):
        for x, cell in ((0, 0), (-1, -1), (-4, -1), (-5, -2), (-2**31, -2**29), (2**31 - 1, 2**29 - 1)):
            answer = self.run_json("query", "w.wsdb", "--at", f"{x},0")
            self.assertEqual((answer["cell"], answer["surfaces"]), ([cell, 0], []))

    def test_no_place_lists_all_worst_first(self):
        self.assertEqual(self.places("findings"), [[-3, -7], [-6, -7], [-6, -5]])
        self.assertEqual(self.places("tiles"), [[-6, -7], [-3, -7], [-2, -7], [-6, -5]])

    def test_a_box_includes_its_edges_and_takes_any_two_corners(self):
        for box in ("-6,-7,-3,-6", "-3,-6,-6,-7", "-3,-7,-6,-6"):
            self.assertEqual(self.places("tiles", "--box", box), [[-6, -7], [-3, -7]])
        self.assertEqual(self.places("findings", "--box", "-2,-7,50,50"), [[-3, -7]])
        self.assertEqual(self.places("cells", "--box", "-4,-8,-4,-8"), [[-1, -2]])

    def test_a_circle_goes_by_straight_lines(self):
        self.assertEqual(self.places("tiles", "--near", "-3,-7", "--radius", 0), [[-3, -7]])
        self.assertEqual(self.places("tiles", "--near", "-3,-7", "--radius", 3),
                         [[-6, -7], [-3, -7], [-2, -7]])
        self.assertEqual(len(self.places("findings", "--near", "-3,-7", "--radius", 4)), 3)

    def test_source_units_take_fractions(self):
        self.assertEqual(self.places("tiles", "--source-units", "--at", "-2.5,-6.25"), [[-3, -7]])
        self.assertEqual(self.places("tiles", "--source-units", "--near", "-2.5,-6.5", "--radius", 1.0),
                         [[-3, -7], [-2, -7]])

    def test_text_draws_the_surroundings(self):
        text = self.run_program("query", "w.wsdb", "--at", "-3,-7").stdout
        self.assertIn("  -7  . # x # #[x]x\n  -6  . # # # # # #\n  -5  . # x # # # #\n", text)

    def test_text_says_where_the_map_is_when_a_point_misses_it(self):
        self.assertIn("from -8,-7 to -2,-5", self.run_program("query", "w.wsdb", "--at", "9,9").stdout)


class Filters(ProgramTest):
    def test_kinds_repeat_or_come_as_a_list(self):
        self.audit_into_world(CASES / "keys.json")
        for options in (["--kind", "trap,link"], ["--kind", "trap", "--kind=link"]):
            findings = self.run_json("query", "w.wsdb", *options)["findings"]
            self.assertEqual([finding["kind"] for finding in findings], ["link", "trap", "trap"])
        tiles = self.run_json("query", "w.wsdb", "--tiles", "--kind", "reachability")["tiles"]
        self.assertEqual([tile["reachable"] for tile in tiles], [False] * 3)

    def test_among_several_maps_only_a_point_needs_one_named(self):
        self.audit_into_world(KIT)
        self.assert_refused(["query", "w.wsdb", "--at", "1,1"], "--map", "hall", "storeroom")
        self.assert_refused(["query", "w.wsdb", "--map", "attic"], "attic", "storeroom")
        self.assertEqual(len(self.run_json("query", "w.wsdb", "--box", "0,0,7,7")["findings"]), 2)
        self.assertEqual(self.run_json("query", "w.wsdb", "--map", "hall")["findings"], [])

    def test_cells_add_up_to_their_maps(self):
        self.audit_into_world(CASES / "flat0.json", "--cell", 8)
        cells = self.run_json("query", "w.wsdb", "--cells", "--limit", 0)["cells"]
        for each in read_json(CASES / "flat0.expected.json")["maps"]:
            for key in ("unreachableTiles", "trappedTiles", "occludedTiles"):
                self.assertEqual(sum(cell[key] for cell in cells if cell["map"] == each["id"]), each[key])


class Limits(ProgramTest):
    def setUp(self):
        super().setUp()
        self.report = self.audit_into_world(self.write("k.json", kit_of(pocket_scene("comb", 120))))

    def test_reports_and_queries_stop_at_a_hundred(self):
        self.assertEqual(self.report["findingCounts"], {"unreachable": 120})
        for document in (self.report, self.run_json("query", "w.wsdb")):
            self.assertEqual((len(document["findings"]), document["truncated"]), (100, True))

    def test_a_list_is_cut_only_if_there_is_more(self):
        for limit, count, cut in ((119, 119, True), (120, 120, False), (0, 120, False)):
            answer = self.run_json("query", "w.wsdb", "--tiles", "--limit", limit)
            self.assertEqual((len(answer["tiles"]), answer["truncated"]), (count, cut))

    def test_every_format_says_so(self):
        self.assertIn("--limit 0", self.run_program("query", "w.wsdb").stdout)
        self.assertIn("--limit 0", self.run_program("query", "w.wsdb", "--format", "csv").stderr)
        lines = parse_lines(self.run_program("query", "w.wsdb", "--format", "jsonl").stdout)
        self.assertTrue(lines[-1]["truncated"])


class Freshness(ProgramTest):
    def reimport(self, *scenes):
        self.run_program("import", self.write("k.json", kit_of(*scenes)), "--db", "w.wsdb")

    def test_a_world_never_scanned_gives_no_answer(self):
        self.reimport(pocket_scene("a"))
        for options in ([], ["--tiles"], ["--at", "0,0"], ["--format", "json"]):
            self.assert_refused(["query", "w.wsdb", *options], "worldscan scan w.wsdb", status=INCOMPLETE)
        self.assertIn("Not scanned", self.run_program("info", "w.wsdb").stdout)

    def test_nor_does_a_map_imported_since_the_scan(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("a"))))
        self.reimport(pocket_scene("a"), pocket_scene("b"))
        self.assert_refused(["query", "w.wsdb", "--map", "b"], "worldscan scan", status=INCOMPLETE)

    def test_stale_results_are_flagged_in_every_format_until_the_next_scan(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("a"))))
        self.reimport(pocket_scene("a", 2))
        for command in ("query", "info"):
            results = {name: self.run_program(command, "w.wsdb", "--format", name)
                       for name in ("text", "json", "jsonl", "csv")}
            for result in results.values():
                self.assertIn("stale", result.stderr)
            self.assertIn("stale", results["text"].stdout)
            self.assertIn('"stale": true', results["json"].stdout)
            self.assertTrue(parse_lines(results["jsonl"].stdout)[-1]["stale"])
            self.assertEqual([row["stale"] for row in parse_csv(results["csv"].stdout)], ["true"])
        [surface] = self.run_json("query", "w.wsdb", "--at", "5,0")["surfaces"]
        self.assertEqual((surface["reachable"], surface["trapped"]), (None, None))
        self.audit_into_world("k.json")
        self.assertFalse(self.run_json("query", "w.wsdb")["stale"])
        self.assertEqual(self.run_program("query", "w.wsdb").stderr, "")
