"""`view` and `render --view`."""

import shlex

import numpy as np

from harness import INCOMPLETE, ProgramTest, damage_cells, kit_of, parse_csv, parse_lines
from test_render import decode

MODULES = [{"id": "floor", "walkable": True, "color": "#00c000"},
           {"id": "wall", "walkable": False, "blockHeight": 40, "color": "#0000c0"},
           {"id": "door", "walkable": True, "door": True},
           {"id": "statue", "walkable": False, "blockHeight": 40, "cost": 500, "color": "#c00000"}]
HALL = {"id": "hall", "origin": [-6, -2], "entrance": [-5, 0],
        "rows": ["#############", "#.........#.#", "#........S#.#", "#.........#.#", "#############"]}
YARD = {"id": "yard", "entrance": [0, 0], "rows": ["..."] * 3}


class ViewTest(ProgramTest):
    def make_world(self, *scenes, **view):
        kit = kit_of(*scenes, modules=MODULES, legend={".": "floor", "#": "wall", "S": "statue", "D": "door"},
                     view={"stride": 1, "range": 16, "eyeHeight": 2, **view})
        self.run_program("import", self.write("k.json", kit), "--db", "w.wsdb", "--cell", 4)

    def rows(self, *options):
        return parse_csv(self.run_program("view", "w.wsdb", "--format", "csv", *options).stdout)

    def sample(self, place, *options):
        return self.run_json("view", "w.wsdb", "--at", place, *options)["samples"][0]


class Samples(ViewTest):
    def test_csv_has_a_row_for_each_reachable_sample_of_every_map(self):
        self.make_world(HALL, YARD)
        text = self.run_program("view", "w.wsdb", "--format", "csv").stdout
        self.assertEqual(text.splitlines()[0], "map,x,y,z,sourceX,sourceY,planes,cost,heading")
        places = [(row["map"], int(row["x"]), int(row["y"])) for row in parse_csv(text)]
        hall = [("hall", x, y) for x in range(-5, 4) for y in (-1, 0, 1) if (x, y) != (3, 0)]
        self.assertCountEqual(places, hall + [("yard", x, y) for x in range(3) for y in range(3)])

    def test_map_stride_box_and_limit_choose_among_them(self):
        self.make_world(HALL, YARD)
        self.assertEqual({row["map"] for row in self.rows("--map", "yard")}, {"yard"})
        self.assertEqual([(row["x"], row["y"]) for row in self.rows("--map", "hall", "--stride", 3)],
                         [("-5", "1"), ("-2", "1"), ("1", "1")])
        self.assertEqual([row["x"] for row in self.rows("--box", "-1,0,-2,0")], ["-2", "-1"])
        self.assertEqual(self.rows("--box", "-9,-9,1,9,9,5"), [])
        cut = self.run_program("view", "w.wsdb", "--format", "csv", "--limit", 2)
        self.assertEqual(parse_csv(cut.stdout), self.rows()[:2])
        self.assertIn("--limit 0 lists all", cut.stderr)

    def test_a_box_outside_the_maps_is_refused(self):
        self.make_world(HALL, YARD)
        self.assert_refused(["view", "w.wsdb", "--box", "90,90,99,99"], "outside every map")
        self.assert_refused(["view", "w.wsdb", "--box", "90,90,99,99", "--map", "hall"], "outside the map")

    def test_all_are_listed_by_default(self):
        self.make_world({"id": "plain", "rows": ["." * 20] * 20})
        self.assertEqual(len(self.rows()), 400)
        lines = parse_lines(self.run_program("view", "w.wsdb", "--format", "jsonl").stdout)
        self.assertEqual([line["type"] for line in lines], ["sample"] * 400 + ["map", "summary"])

    def test_the_heading_is_that_of_the_measure_furthest_over_its_budget(self):
        for budgets, measure, over in (({}, "cost", False), ({"planes": 9}, "planes", False),
                                       ({"planes": 1, "cost": 499}, "cost", True),
                                       ({"planes": 1, "cost": 500}, "planes", False)):
            with self.subTest(budgets=budgets):
                self.make_world(HALL, **budgets)
                sample = self.sample("2,0")
                self.assertEqual((sample["planes"], sample["cost"], sample["overBudget"]), (1, 500, over))
                self.assertNotEqual(sample["planesHeading"], sample["costHeading"])
                self.assertEqual(sample["heading"], sample[measure + "Heading"])

    def test_one_place_names_its_modules_and_takes_settings(self):
        self.make_world(HALL)
        self.assertEqual(self.sample("-4,0")["costByModule"],
                         [{"module": "statue", "amount": 500, "placements": 1}])
        self.assertEqual(self.sample("-4,0", "--range", 4)["cost"], 0)
        self.assertEqual(self.sample("5,0")["cost"], 0)

    def test_doors_and_the_eye_may_be_set_for_one_run(self):
        self.make_world({"id": "lock", "rows": ["..D..S"]}, doors="closed")
        self.assertEqual(self.sample("0,0")["cost"], 0)
        self.assertEqual(self.sample("0,0", "--doors", "open")["cost"], 500)
        self.assertEqual(self.sample("0,0", "--doors", "open", "--eye-height", 99)["cost"], 0)

    def test_source_columns_are_the_ground_coordinates_that_find_the_tile(self):
        self.write("h.pgm", b"P5 4 4 255\n" + bytes(range(16)))
        self.write("r.json", {"heightmap": {"tileSize": 2}})
        self.run_program("import", "h.pgm", "--as", "heightmap", "--rules", "r.json", "--db", "w.wsdb")
        rows = self.rows("--stride", 1)
        self.assertTrue(rows)
        for row in rows:
            found = self.sample(f"{row['sourceX']},{row['sourceY']}", "--source-units")
            self.assertEqual(found["at"], [int(row[axis]) for axis in "xyz"])

    def test_a_heightmap_has_an_eye_that_suits_its_heights(self):
        self.write("h.pgm", b"P5 9 9 255\n" + bytes(range(0, 180, 20)) * 9)
        for scale, eye_height in ({}, 40), ({"tileSize": 2, "heightScale": 25.5}, 17):
            self.write("r.json", {"heightmap": scale})
            self.run_program("import", "h.pgm", "--as", "heightmap", "--rules", "r.json", "--db", "w.wsdb")
            seen = self.run_json("view", "w.wsdb", "--at", "0,4")
            self.assertEqual(seen["maps"][0]["eyeHeight"], eye_height)
            self.assertGreater(seen["samples"][0]["planes"], 0)

    def test_text_gives_a_command_that_draws_the_worst_place(self):
        self.make_world(HALL, YARD, cost=100)
        text = self.run_program("view", "w.wsdb", "--range", 12, "--limit", 1).stdout
        self.assertRegex(text, r"cost 500 \(over the budget of 100\) facing \w+: statue \(500\)")
        (command,) = [line for line in text.splitlines() if "--view" in line]
        self.assertIn("--range 12", command)
        self.run_program(*shlex.split(command)[1:])
        self.assertIn("view.png", self.files())

    def test_a_stale_world_is_scanned_and_a_current_one_only_read(self):
        self.make_world(HALL)
        before = len(self.rows())
        self.run_program("edit", "w.wsdb", "--module", "floor", "--at", "4,1")
        self.assertEqual(len(self.rows()), before + 4)
        content = self.read("w.wsdb")
        self.rows()
        self.assertEqual(self.read("w.wsdb"), content)

    def test_a_scan_that_was_not_asked_for_is_explained(self):
        self.make_world(HALL)
        self.assertIn("scanned first", self.run_program("view", "w.wsdb").stderr)
        self.assertEqual(self.run_program("view", "w.wsdb").stderr, "")

    def test_a_read_only_world_needs_current_results(self):
        self.make_world(HALL)
        world = self.folder / "w.wsdb"
        world.chmod(0o444)
        refusal = self.run_unprivileged("view", "w.wsdb", status=INCOMPLETE)
        self.assertRegex(refusal.stderr, "has not been scanned.*read-only")
        world.chmod(0o644)
        rows = self.rows()
        world.chmod(0o444)
        result = self.run_unprivileged("view", "w.wsdb", "--format", "csv", "--threads", 2)
        self.assertEqual(parse_csv(result.stdout), rows)

    def test_damage_is_no_empty_view(self):
        self.make_world(HALL)
        self.rows()
        damage_cells(self.folder / "w.wsdb")
        for options in ([], ["--at", "0,0"]):
            self.assert_refused(["view", "w.wsdb", *options], "damaged", status=INCOMPLETE)

    def test_refusals(self):
        self.make_world(HALL, YARD)
        for options, message in ((["--map", "hal"], "hall"), (["--at", "0,0"], "--map is missing"),
                                 (["--at", "0,0", "--stride", 2], "leave out"), (["--stride", 0], "from 1"),
                                 (["--doors", "ajar"], "closed"), (["--source-units"], "needs a place"),
                                 (["--map", "hall", "--at", "99,0"], "no surface"),
                                 (["--out", "k.json"], "overwrite")):
            self.assert_refused(["view", "w.wsdb", *options], message)


class Pictures(ViewTest):
    def draw(self, view, *options):
        self.run_program("render", "w.wsdb", "--view", view, "--size", 200, "--out", "v.png", *options)
        return decode(self.read("v.png"))

    def statue_columns(self, view):
        picture = self.draw(view, "--bare").astype(int)
        horizon = picture[len(picture) // 2]
        return np.flatnonzero(horizon[:, 0] > horizon[:, 2]).tolist()

    def test_things_stand_where_perspective_puts_them(self):
        self.make_world(HALL)
        # Its face is a tile wide and 2.5 ahead, and the focal length is 100 pixels.
        self.assertEqual(self.statue_columns("0,0,east"), list(range(80, 120)))
        self.assertGreater(min(self.statue_columns("0,-1,east")), 100)
        self.assertLess(max(self.statue_columns("0,0,110")), 100)
        self.assertEqual(self.statue_columns("0,0,west"), [])
        self.assertEqual(np.argmax(self.draw("-5,0,e", "--bare")[-1, 100]), 1)

    def test_headings_by_name_and_number_and_places_with_heights(self):
        self.make_world(HALL)
        first = self.draw("-3,-1,se")
        for view in ("-3,-1,135", "-3,-1,-225", "-3,-1,SouthEast", "-3,-1,0,495"):
            np.testing.assert_array_equal(self.draw(view), first)
        bare = self.draw("-3,-1,se", "--bare")
        np.testing.assert_array_equal(first[:len(bare)], bare)
        self.assertGreater(len(np.unique(first[len(bare):])), 3)

    def test_refusals_leave_no_file(self):
        self.make_world(HALL)
        for options, message in ((["--view", "0,0"], "X,Y,HEADING"), (["--view", "0,0,up"], "X,Y,HEADING"),
                                 (["--view", "0.5,0,n"], "--source-units"), (["--fov", 60], "add --view"),
                                 (["--view", "0,0,n", "--isometric"], "leave out"),
                                 (["--view", "0,0,n", "--size", 5000], "4096"),
                                 (["--view", "0,99,n"], "no surface")):
            self.assert_refused(["render", "w.wsdb", "--out", "v.png", *options], message)
        self.assertNotIn("v.png", self.files())
