"""What `stream` loads, announces and stores."""

import math
import os
import signal
import subprocess

from harness import (BAD_INPUT, CLEAN, FINDINGS, HANG_SECONDS, INCOMPLETE, KIT, ROOT, StreamTest,
                     case_files, cells_of, kit_of, parse_lines, route_of, without)

SIDE = 8  # of a cell in make_plain's world


def distance_to_cell(cell, x, y):
    return math.hypot(*(max(0, index * SIDE - at, at - (index * SIDE + SIDE - 1))
                        for index, at in zip(cell, (x, y))))


def cells_near(places, radius):
    return {(x, y) for x in range(16) for y in range(16)
            if any(distance_to_cell((x, y), *place) <= radius for place in places)}


def line_between(start, end, steps=2000):
    return [[a + (b - a) * i / steps for a, b in zip(start, end)] for i in range(steps + 1)]


def apart_from_advice(finding):
    """A stream gives no advice, so it says less about pockets and traps than a scan does."""
    return without(finding, "advice", "message") if finding["kind"] in ("unreachable", "trap") else finding


class Findings(StreamTest):
    def sweep_every_map(self):
        """Row by row of cells, so that regions come in pieces."""
        places = []
        for stored in self.run_json("info", "w.wsdb")["maps"]:
            x0, y0, x1, y1 = stored["bounds"]
            for y in range(y0, y1 + 4, 4):
                places += [(x0, y, "", "", stored["id"]), (x1, y, "", "", stored["id"])]
        return route_of(*((time, *place) for time, place in enumerate(places)))

    def test_a_stream_over_a_whole_world_announces_the_findings_of_a_scan_once(self):
        for case in case_files():
            with self.subTest(case=case.name):
                self.run_program("import", case, "--db", "w.wsdb", "--cell", 4)
                events = self.stream(self.sweep_every_map(), "--range", 2)
                expected = self.run_json("audit", case, "--limit", 0, status=FINDINGS)
                announced = [without(event, "event") for event in events if event["event"] == "finding"]
                self.assertCountEqual(map(apart_from_advice, announced),
                                      map(apart_from_advice, expected["findings"]))
                self.assertFalse(any("advice" in finding for finding in announced))
                self.assertEqual(events[-1]["findingCounts"], expected["findingCounts"])
                later = self.run_json("scan", "w.wsdb", "--limit", 0, status=FINDINGS)
                self.assertEqual(later["findings"], expected["findings"])
            os.remove(self.folder / "w.wsdb")

    def test_a_region_that_leaves_the_known_area_is_no_pocket_yet(self):
        scene = {"id": "lane", "entrance": [0, 0], "rows": [".#" + "." * 62]}
        self.run_program("import", self.write("k.json", kit_of(scene)), "--db", "w.wsdb", "--cell", 4)
        for end, counts in ((30, {}), (63, {"unreachable": 1})):
            events = self.stream(route_of((0, 0, 0), (1, end, 0)), "--range", 2)
            self.assertEqual(events[-1]["findingCounts"], counts)

    def test_text_lists_findings_and_then_the_summary(self):
        self.run_program("import", ROOT / "examples" / "harbour.json", "--db", "w.wsdb", "--cell", 4)
        route = ROOT / "examples" / "harbour-walk.csv"
        result = self.run_program("stream", "w.wsdb", "--route", route, "--range", 40)
        self.assertRegex(result.stdout, r"(?s)unreachable at \S+ in cellar.*Analysed \d+ cells.*scan w.wsdb")
        self.assertNotIn("\x1b", result.stdout)
        self.assertEqual(result.stderr, "")


class Residence(StreamTest):
    def setUp(self):
        super().setUp()
        self.make_plain()

    def resident_after(self, events):
        """Also checks that loads and unloads alternate, and that the summary counts them."""
        resident, peak = set(), 0
        for event in events[:-1]:
            self.assertEqual(tuple(event["cell"]) in resident, event["event"] == "unload", event)
            resident ^= {tuple(event["cell"])}
            peak = max(peak, len(resident))
        self.assertEqual([events[-1][key] for key in ("loads", "unloads", "peakResidentCells")],
                         [len(cells_of(events, "load")), len(cells_of(events, "unload")), peak])
        return resident

    def test_a_source_at_rest_loads_exactly_its_range(self):
        for place, radius in (((60, 60), 0), ((60, 60), 20), ((63, 64), 9), ((-3, -4), 5), ((-3, -4), 4)):
            events = self.stream(route_of((0, *place)), "--range", radius)
            self.assertEqual(self.resident_after(events), cells_near([place], radius))

    def test_a_moving_source_loads_its_range_and_nothing_beyond_its_margin(self):
        path = line_between((3, 10), (120, 101))
        for margin in (0, 7):
            events = self.stream(route_of((0, 3, 10), (9.5, 120, 101)), "--range", 12, "--margin", margin)
            loaded, resident = set(cells_of(events, "load")), self.resident_after(events)
            self.assertLessEqual(cells_near(path, 12), loaded)
            self.assertLessEqual(loaded, cells_near(path, 12 + margin + 0.1))
            self.assertLessEqual(cells_near(path[-1:], 12), resident)
            self.assertLessEqual(resident, cells_near(path[-1:], 12 + margin))
            self.assertEqual((events[-1]["reloads"], events[-1]["lateCells"]), (0, 0))

    def test_a_teleport_loads_nothing_on_the_way(self):
        for end in ((123, 123), (11, 11)):
            events = self.stream(route_of((1, 4, 4), (1, *end)), "--range", 1, "--margin", 0)
            self.assertEqual(cells_of(events, "load"), [(0, 0), (end[0] // SIDE, end[1] // SIDE)])

    def test_pacing_over_a_border_does_not_thrash(self):
        events = self.stream(route_of(*((i, 63 + i % 2, 60) for i in range(1000))), "--range", 8)
        self.assertEqual(events[-1]["unloads"], 0)

    def test_each_source_has_its_own_range_and_stays_at_its_last_row(self):
        route = "time,x,y,source,range,margin\n0,20,20,a,10,0\n5,100,100,b,3,0\n9,100,60,b,,\n"
        self.assertEqual(self.resident_after(self.stream(route)),
                         cells_near([(20, 20)], 10) | cells_near([(100, 60)], 3))

    def test_a_cone_reaches_ahead_only(self):
        events = self.stream(route_of((0, 60, 60), (1, 61, 60)), "--range", 1, "--cone", "40,20")
        self.assertIn((12, 7), cells_of(events, "load"))
        self.assertFalse({(3, 7), (7, 3), (7, 11)} & set(cells_of(events, "load")))

    def test_a_block_is_loaded_whole(self):
        events = self.stream(route_of((0, 4, 4)), "--range", 0, "--block", 2)
        self.assertCountEqual(cells_of(events, "load"), [(0, 0), (1, 0), (0, 1), (1, 1)])

    def test_a_source_far_outside_the_map(self):
        self.assertEqual(self.stream(route_of((0, -1e9, 0), (1e9, -1e9, 1e12)), "--range", 9)[-1]["loads"], 0)
        events = self.stream(route_of((1.7e9, -1e12, 4), (1.7e9 + 1, 1e12, 4)), "--range", 1)
        self.assertEqual(set(cells_of(events, "load")), cells_near(line_between((0, 4), (127, 4)), 1))
        self.assertEqual(self.resident_after(events), set())

    def test_events_are_the_same_for_any_number_of_threads(self):
        route = route_of((0, 0, 0, "a"), (3, 127, 90, "a"), (1, 127, 0, "b"), (2, 0, 127, "b"))
        runs = [self.stream(route, "--range", 20, "--threads", threads)[:-1] for threads in (1, 4)]
        self.assertEqual(*runs)

    def test_realtime_covers_the_same_path(self):
        events = self.stream(route_of((5, 0, 4), (5.2, 127, 4)), "--range", 2, "--margin", 200, "--realtime")
        self.assertLessEqual({(x, 0) for x in range(16)}, self.resident_after(events))

    def test_a_range_that_cannot_fit_is_refused(self):
        self.write("r.csv", route_of((0, 60, 60)))
        self.assert_refused(["stream", "w.wsdb", "--route", "r.csv", "--range", 100, "--cache", "1K"],
                            "needs a cache of", "--cache")


class Storing(StreamTest):
    def test_a_later_scan_labels_only_the_rest(self):
        self.make_plain()
        analysed = self.stream(route_of((0, 0, 0), (1, 127, 50)), "--range", 10)[-1]["cellsAnalyzed"]
        work = self.run_json("scan", "w.wsdb")["work"]
        self.assertGreater(analysed, 16)
        self.assertEqual(work["cellsLabelled"], work["cellsTotal"] - analysed)

    def test_a_read_only_world(self):
        self.run_program("import", KIT, "--db", "w.wsdb")
        self.write("r.csv", route_of((0, 1, 1, "", "", "storeroom")))
        before = self.read("w.wsdb")
        for file_mode, folder_mode in ((0o444, 0o777), (0o666, 0o555)):
            (self.folder / "w.wsdb").chmod(file_mode)
            self.folder.chmod(folder_mode)
            result = self.run_unprivileged("stream", "w.wsdb", "--route", "r.csv", "--range", 9)
            self.assertRegex(result.stdout, "(?s)unreachable at .*read-only")
            self.assertEqual((self.read("w.wsdb"), self.files()), (before, ["r.csv", "w.wsdb"]))


class Live(StreamTest):
    def start_live(self, *options):
        """Returns once the cell of a first position has been announced."""
        self.make_plain()
        process = self.start("stream", "w.wsdb", "--route", "-", "--range", 1, "--format", "jsonl", *options,
                             stdin=subprocess.PIPE, bufsize=0)
        process.stdin.write(b"0,4,4\n0,10")
        self.assertEqual(self.next_event(process)["cell"], [0, 0])
        return process

    def finish(self, process, status):
        process.wait(HANG_SECONDS)
        self.assertEqual(process.returncode, status, process.stderr.read())
        return parse_lines(process.stdout.read().decode())

    def test_positions_take_effect_as_they_come(self):
        for options in ([], ["--realtime"]):
            process = self.start_live(*options)
            process.stdin.write(b"0,4")
            process.stdin.close()
            events = self.finish(process, CLEAN)
            self.assertEqual((cells_of(events, "load"), events[-1]["complete"]), ([(12, 0)], True))

    def test_a_file_on_standard_input(self):
        self.make_plain()
        route = route_of((0, 4, 4), (1, 100, 30), (1, 4, 100))
        expected = self.stream(route, "--range", 5, "--margin", 0)
        with open(self.folder / "r.csv", "rb") as source:
            result = self.run_program("stream", "w.wsdb", "--route", "-", "--range", 5, "--margin", 0,
                                      "--format", "jsonl", stdin=source)
        self.assertCountEqual(cells_of(parse_lines(result.stdout), "load"), cells_of(expected, "load"))

    def test_a_bad_line_ends_the_run_without_a_summary(self):
        process = self.start_live()
        process.stdin.write(b',"4\n')
        self.assertEqual(self.finish(process, BAD_INPUT), [])

    def test_an_interruption_prints_the_summary_and_keeps_the_work(self):
        process = self.start_live()
        process.stdin.write(b"0,4\n")
        while self.next_event(process)["cell"] != [12, 0]:
            pass
        process.send_signal(signal.SIGINT)
        summary = self.finish(process, INCOMPLETE)[-1]
        self.assertEqual((summary["event"], summary["complete"]), ("summary", False))
        self.assertLess(self.run_json("scan", "w.wsdb")["work"]["cellsLabelled"], 256)

    def test_a_closed_pipe_ends_the_run_quietly(self):
        process = self.start_live()
        process.stdout.close()
        self.assertEqual((process.wait(HANG_SECONDS), process.stderr.read()), (CLEAN, b""))
        self.assertEqual(self.files(), ["k.json", "w.wsdb"])
