"""`stream --bandwidth`, on cases that can be worked out on paper."""

import json
import sqlite3
import subprocess
from contextlib import closing

from harness import (HANG_SECONDS, INCOMPLETE, StreamTest, damage_cells, kit_of, parse_lines, route_of)
from test_schemas import report_validator

STATUE = 5000
WALK = route_of((0, 0, 0), (63, 63, 0))  # a tile a second


class Corridor(StreamTest):
    """Eight cells of 8 tiles in a row. The fifth and sixth have statues, the only module with memory."""

    def setUp(self):
        super().setUp()
        modules = [{"id": "floor", "walkable": True, "blockHeight": 0},
                   {"id": "statue", "walkable": True, "blockHeight": 0, "memory": STATUE}]
        kit = kit_of({"id": "hall", "rows": ["." * 32 + "SS......S" + "." * 23]}, modules=modules,
                     legend={".": "floor", "S": "statue"})
        self.run_program("import", self.write("k.json", kit), "--db", "w.wsdb", "--cell", 8)
        with closing(sqlite3.connect(self.folder / "w.wsdb")) as world:
            self.stored = [size for size, in world.execute("SELECT length(data) FROM cell ORDER BY key")]
        self.heavy = self.stored[4] + STATUE

    def command(self, route, *options, bandwidth=1000, tiles=2, margin=0):
        """At 1,000 bytes a second, a byte takes a millisecond."""
        return ["stream", "w.wsdb", "--route", self.write("r.csv", route), "--bandwidth", bandwidth,
                "--range", tiles, "--margin", margin, *options]

    def replay(self, *arguments, **settings):
        document = self.run_json(*self.command(*arguments, **settings))
        report_validator("replay").validate(document)
        return document

    def test_a_heavy_cell_is_late_by_its_load_less_the_lead(self):
        found = self.replay(WALK)
        late = self.heavy * 1000 - 2_000_000
        self.assertEqual(found["hitches"], [{
            "time": 32, "source": "", "map": "hall", "at": [32, 0], "teleport": False, "cell": [4, 0],
            "lateCells": 1, "lateUs": late, "waitUs": late, "cellBytes": self.stored[4],
            "moduleBytes": STATUE, "heaviest": [{"module": "statue", "amount": STATUE, "placements": 2}]}])
        self.assertEqual((found["loads"], found["unloads"], found["loadedBytes"]),
                         (8, 7, sum(self.stored) + STATUE))
        self.assertEqual((found["routeUs"], found["pausedUs"], found["loadingScreenUs"]),
                         (63_000_000, late, self.stored[0] * 1000))

    def test_the_smallest_values_give_just_enough_lead(self):
        found = self.replay(WALK)
        self.assertEqual(found["smallestRange"]["value"], 6)  # the load takes 5 s and a little
        self.assertEqual(found["smallestBandwidth"]["value"], (self.heavy + 1) // 2)

    def test_an_answer_says_whether_all_below_it_was_tried(self):
        found = self.replay(WALK)
        self.assertEqual([found[key]["proven"] for key in ("smallestRange", "smallestBandwidth")], [True] * 2)
        dash = route_of((0, 0, 0), (0.63, 63, 0))
        self.assertFalse(self.replay(dash)["smallestBandwidth"]["proven"])
        self.assertRegex(self.run_program(*self.command(dash)).stdout, r"Bandwidth +at most 25\d{4} bytes/s")

    def test_a_read_only_world_gives_the_same(self):
        found = self.replay(WALK)
        (self.folder / "w.wsdb").chmod(0o444)
        result = self.run_unprivileged(*self.command(WALK, "--format", "json"))
        self.assertEqual((json.loads(result.stdout), result.stderr), (found, ""))

    def test_a_margin_gives_lead_and_a_need_takes_it(self):
        self.assertEqual(self.replay(WALK, margin=4)["hitches"], [])
        found = self.replay(WALK, "--need", 3, margin=4)
        self.assertEqual([(hitch["at"], hitch["lateUs"]) for hitch in found["hitches"]],
                         [([29, 0], self.heavy * 1000 - 3_000_000)])

    def test_a_module_is_loaded_again_once_its_cells_are_gone(self):
        found = self.replay(WALK + route_of((126, 0, 0)))
        self.assertEqual([hitch["cell"] for hitch in found["hitches"]], [[4, 0], [5, 0]])

    def test_a_teleport_waits_for_all_in_range_and_the_searches_pass_over_it(self):
        found = self.replay(route_of((0, 0, 0), (1, 0, 0), (1, 33, 0)))
        wait = (self.heavy + self.stored[3]) * 1000
        self.assertEqual([(hitch["teleport"], hitch["lateUs"], hitch["waitUs"])
                          for hitch in found["hitches"]], [(True, self.heavy * 1000, wait)])
        self.assertEqual((found["smallestBandwidth"]["value"], found["smallestRange"]["value"]), (1, 0))
        self.assertEqual(found["smallestBandwidth"]["longestTeleportWaitUs"], wait * 1000)

    def test_a_light_cell_names_the_heavy_load_that_held_it_up(self):
        """The statues have been loading for a second when it jumps back, and the margin keeps them."""
        route = route_of((0, 28, 0), (1, 28, 0), (1, 30, 0), (2, 30, 0), (2, 20, 0))
        hitch, = self.replay(route, margin=20)["hitches"]
        self.assertEqual((hitch["cell"], hitch["lateUs"], hitch["behind"]["cell"]),
                         ([2, 0], (self.heavy + self.stored[2] - 1000) * 1000, [4, 0]))

    def test_a_teleport_into_loaded_ground_is_no_hitch(self):
        self.assertEqual(self.replay(route_of((0, 0, 0), (0, 33, 0)), tiles=40)["hitches"], [])

    def test_no_bandwidth_makes_up_for_no_lead(self):
        self.assertEqual(self.replay(WALK, tiles=0)["smallestBandwidth"],
                         {"value": None, "limit": 1 << 40, "proven": False})
        self.assertIn("none found up to", self.run_program(*self.command(WALK, tiles=0)).stdout)

    def test_rows_keep_their_own_range(self):
        found = self.replay("time,x,y,range\n0,0,0,6\n63,63,0,\n")
        self.assertEqual((found["hitches"], found["smallestRange"]), ([], None))

    def test_a_way_from_far_outside_is_cut_short(self):
        found = self.replay(route_of((0, -1e12, 0), (1000, 63, 0)))
        self.assertEqual(found["walkingHitches"], 8)

    def test_ample_bandwidth_loads_what_a_real_stream_does(self):
        real = self.stream(WALK, "--range", 5, "--margin", 3)[-1]
        found = self.replay(WALK, bandwidth="1G/s", tiles=5, margin=3)
        for key in ("loads", "unloads", "lateCells"):
            self.assertEqual(found[key], real[key])

    def test_standard_input_gives_the_same_as_events_and_nothing_is_written(self):
        before = self.read("w.wsdb")
        found = self.replay(WALK)
        process = self.start("stream", "w.wsdb", "--route", "-", "--bandwidth", "1000/s", "--range", 2,
                             "--margin", 0, "--format", "jsonl", stdin=subprocess.PIPE)
        lines = parse_lines(process.communicate(WALK.encode(), timeout=HANG_SECONDS)[0].decode())
        hitches = [{"event": "hitch", **hitch} for hitch in found.pop("hitches")]
        self.assertEqual(lines, hitches + [{"event": "summary", **found}])
        for line in lines:
            report_validator("replayLine").validate(line)
        self.assertEqual((self.read("w.wsdb"), self.files()), (before, ["k.json", "r.csv", "w.wsdb"]))

    def test_text_names_the_place_the_module_and_the_remedies(self):
        self.assertRegex(self.run_program(*self.command(WALK)).stdout,
                         r"(?s)^hitch at 32,0 \(32.000 s\): cell 4,0 is 3.0\d s late\n.*statue 4.9 KiB"
                         r".*1 hitch,.*Range +6 tiles.*Bandwidth +25\d\d bytes/s")

    def test_the_extension_of_a_file_chooses_json(self):
        self.run_program(*self.command(WALK, "--out", "h.json"))
        self.assertEqual(json.loads(self.read("h.json"))["walkingHitches"], 1)

    def test_what_makes_no_sense_is_refused(self):
        for options in (["--realtime"], ["--cache", "1M"], ["--block", 2], ["--threads", 2]):
            self.assert_refused(self.command(WALK, *options), options[0], "--bandwidth")
        for rate in ("0", "fast", "10M/h", "/s"):
            self.assert_refused(self.command(WALK, bandwidth=rate), "bytes a second")
        self.assert_refused(["stream", "w.wsdb", "--route", "r.csv", "--need", 2], "needs --bandwidth")
        self.assert_refused(["stream", "w.wsdb", "--route", "r.csv", "--out", "x.json"], "text or jsonl")
        self.assert_refused(self.command(route_of((0, 0, 0), (2e9, 1, 0))), "r.csv:2", "10^9 seconds")

    def test_a_damaged_cell_is_an_error(self):
        damage_cells(self.folder / "w.wsdb")
        self.assert_refused(self.command(WALK), "damaged", status=INCOMPLETE)
