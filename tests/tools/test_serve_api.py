"""What the web API answers, against the commands."""

import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor

from harness import (CELLAR, FINDINGS, MILD, damage_cells, kit_of, parse_lines, pocket_scene, route_of,
                     without)
from serving import HARBOUR, WALK, ServerTest, target_of

NAME = "--a <b>&=%41+\"\x1b\u202e/..#é"


class Commands(ServerTest):
    def assert_as_command(self, route, **parameters):
        options = [f"--{name}={value}" if value else f"--{name}" for name, value in parameters.items()]
        command = "info" if route == "world" else route
        printed = self.run_program(command, "w.wsdb", *options, "--format", "json")
        self.assertEqual(self.ask(target_of(route, **parameters)).body.decode(), printed.stdout)
        return self.get(route, **parameters)

    def test_the_bytes_are_those_of_the_commands(self):
        self.serve_harbour()
        for place in [{}, {"map": "cellar"}, {"map": "cellar", "at": "9,2"}, {"box": "30,0,-3,12"},
                      {"map": "cellar", "at": "9,2,0", "source-units": ""}, {"near": "3,10", "radius": "4"},
                      {"kind": "trap,occlusion"}, {"limit": "2"}]:
            for listing in "findings", "cells", "tiles":
                with self.subTest(place=place, listing=listing):
                    flag = {} if listing == "findings" else {listing: ""}
                    self.assertTrue(self.assert_as_command("query", **place, **flag)[listing])
        self.assertTrue(self.assert_as_command("query", standing="new", today="2030-01-01")["findings"])
        for flag, advised in ({}, True), ({"brief": ""}, False):
            findings = self.assert_as_command("query", kind="unreachable", **flag)["findings"]
            self.assertEqual({"advice" in finding for finding in findings}, {advised})
        self.assertTrue(self.assert_as_command("why", map="cellar", at="9,2")["steps"])
        self.assertTrue(self.assert_as_command("history", limit="1")["scans"])
        self.assertTrue(self.assert_as_command("world")["maps"])

    def test_severity_selects_findings(self):
        kit = kit_of(pocket_scene("mild"), pocket_scene("grave"), maps=MILD)
        self.audit_into_world(self.write("k.json", kit))
        self.serve()
        for severity, name in ("warning", "mild"), ("error", "grave"):
            findings = self.assert_as_command("query", severity=severity)["findings"]
            self.assertEqual([finding["map"] for finding in findings], [name])

    def test_standings_come_from_the_baseline(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("old"))))
        self.run_program("baseline", "w.wsdb", "--out", "accepted")
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("old"), pocket_scene("fresh"))))
        self.serve("--baseline", "accepted")
        self.assertTrue(self.get("status")["hasBaseline"])
        for standing, name in ("new", "fresh"), ("unchanged", "old"):
            findings = self.get("query", standing=standing)["findings"]
            self.assertEqual([each["map"] for each in findings], [name])
        self.assertEqual(len(self.assert_as_command("query")["findings"]), 2)

    def test_pages_make_up_the_whole_list(self):
        self.serve_harbour()
        for listing, flag in ("findings", {}), ("cells", {"cells": ""}), ("tiles", {"tiles": ""}):
            whole = self.get("query", limit=1000, **flag)[listing]
            self.assertGreater(len(whole), 6)
            for offset in range(0, len(whole) + 3, 3):
                page = self.get("query", limit=3, offset=offset, **flag)
                self.assertEqual(page[listing], whole[offset:offset + 3])
                self.assertEqual(page["truncated"], offset + 3 < len(whole))

    def test_names_stay_text(self):
        marker = {"id": NAME, "kind": "item", "map": NAME, "at": [3, 0]}
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene(NAME), CELLAR, markers=[marker])))
        self.serve()
        findings = self.assert_as_command("query", map=NAME)["findings"]
        self.assertEqual({each["map"] for each in findings}, {NAME})
        self.assertIn(NAME, [each["id"] for each in self.get("places", map=NAME)["markers"]])
        self.assertEqual(self.get("map", map=NAME)["id"], NAME)
        self.assert_error(self.ask(target_of("query", map=NAME + "?")), 400, "<b>")


class Places(ServerTest):
    def test_markers_and_both_ends_of_links(self):
        self.serve_harbour()
        cellar = self.get("places", map="cellar")
        self.assertEqual(cellar["markers"], [{"id": "brass key", "kind": "item", "map": "cellar",
                                              "at": [10, 2], "bounds": [10, 2, 10, 2],
                                              "grants": "brass key"}])
        ends = {each["id"]: [each[key] for key in ("map", "at", "toMap", "to", "twoWay")]
                for each in cellar["links"]}
        self.assertEqual(ends, {"tavern stairs": ["harbour", [2, 2], "cellar", [1, 1], True],
                                "smugglers' hatch": ["cellar", [5, 3], "harbour", [11, 13], False]})
        self.assertFalse(cellar["truncated"])

    def test_a_box_and_a_limit(self):
        self.serve_harbour()
        pier = self.get("places", map="harbour", box="20,15,10,12")
        self.assertEqual([each["id"] for each in pier["markers"] + pier["links"]],
                         ["ferry", "smugglers' hatch"])
        few = self.get("places", map="harbour", limit=1)
        self.assertEqual((len(few["markers"]), len(few["links"]), few["truncated"]), (1, 1, True))


class Routes(ServerTest):
    def test_the_events_are_those_of_stream(self):
        self.serve_harbour("--route", WALK, "--range", 3)
        before = self.read("w.wsdb")
        played = self.get("route")
        self.assertEqual(self.get("route", WALK.read_bytes(), range=3), played)
        self.assertNotEqual(self.get("route", range=9)["events"], played["events"])
        self.assertEqual(self.read("w.wsdb"), before)
        streamed = self.run_program("stream", "w.wsdb", "--route", WALK, "--range", 3, "--format", "jsonl")
        self.assertEqual([without(event, "time") for event in played["events"]],
                         parse_lines(streamed.stdout)[:-1])
        self.assertEqual({event["event"] for event in played["events"]}, {"load", "unload", "finding"})
        self.assertTrue(self.get("status")["hasRoute"])

    def test_a_cell_loads_within_a_step_of_the_source(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("row", 39))), "--cell", 8)
        self.serve()
        played = self.get("route", route_of((100, 0, 0), (179, 79, 0)).encode(), range=0, margin=0)
        self.assertEqual([(row["time"], row["position"]) for row in played["waypoints"]],
                         [(100, [0, 0]), (179, [79, 0])])
        loads = [event for event in played["events"] if event["event"] == "load"]
        self.assertEqual([event["cell"][0] for event in loads], list(range(10)))
        for event in loads:
            self.assertAlmostEqual(event["time"] - 100, 8 * event["cell"][0], delta=8)

    def test_a_long_route_is_cut(self):
        scene = {"id": "plain", "entrance": [0, 0], "rows": ["." * 256] * 256}
        self.run_program("import", self.write("k.json", kit_of(scene)), "--db", "w.wsdb", "--cell", 4)
        self.serve()
        jumps = route_of(*((0, 9000 * (turn % 2), 0) for turn in range(40)))
        played = json.loads(self.ask(target_of("route", range=400), "POST", jumps).body)
        self.assertTrue(played["truncated"])
        self.assertLessEqual(len(played["events"]), 50000)


class ChangingWorld(ServerTest):
    def test_the_revision_follows_imports_and_scans(self):
        self.run_program("import", self.write("k.json", kit_of(pocket_scene("a"))), "--db", "w.wsdb")
        self.serve()
        states = [self.get("status")]
        self.assert_error(self.ask("/api/query"), 409, "worldscan scan")
        self.write("k.json", kit_of(pocket_scene("a", 3)))
        for command in [["scan"], ["import", "k.json", "--db"], ["scan"], ["scan"]]:
            self.run_program(*command, "w.wsdb", status=FINDINGS if command == ["scan"] else 0)
            states.append(self.get("status"))
            self.assertEqual(self.get("status"), states[-1])
        self.assertEqual([(each["scan"], each["scanned"], each["stale"]) for each in states[1:]],
                         [(1, True, False), (1, True, True), (2, True, False), (3, True, False)])
        self.assertEqual(len({each["revision"] for each in states}), len(states))
        self.assertEqual(len(self.get("query")["findings"]), 3)
        self.assertEqual(self.files(), ["k.json", "w.wsdb"])
        self.assertIn("has not been scanned", self.stop())

    def test_a_file_that_is_removed_replaced_or_damaged(self):
        self.serve_harbour()
        former = self.get("status")["revision"]
        self.run_program("audit", self.write("k.json", kit_of(pocket_scene("new"))), "--db", "n.wsdb",
                         status=FINDINGS)
        os.remove(self.folder / "w.wsdb")
        self.assert_error(self.ask("/api/status"), 503, "w.wsdb")
        os.rename(self.folder / "n.wsdb", self.folder / "w.wsdb")
        self.assertNotEqual(self.get("status")["revision"], former)
        self.assertEqual([each["id"] for each in self.get("world")["maps"]], ["new"])
        damage_cells(self.folder / "w.wsdb")
        for target in "/api/query?at=0,0", "/api/image?zoom=0&x=0&y=0":
            self.assert_error(self.ask(target), 500, "damaged")

    def test_many_clients_get_the_same_answers_during_scans(self):
        self.serve_harbour("--route", WALK, "--range", 3)
        targets = ["/api/query", "/api/query?tiles", "/api/why?map=cellar&at=9,2", "/api/places?map=cellar",
                   "/api/route", "/api/map?map=harbour", "/leaflet/leaflet.css", "/api/query?mpa",
                   "/api/image?map=harbour&zoom=2&x=0&y=0&overlays=unreachable,grid"]
        expected = {target: self.ask(target).body for target in targets}
        scans_done = threading.Event()

        def client(number):
            while True:
                for target in targets[number % 3::3]:
                    self.assertEqual(self.ask(target).body, expected[target], target)
                if scans_done.is_set():
                    return

        with ThreadPoolExecutor(12) as pool:
            clients = pool.map(client, range(12))
            try:
                for _ in range(3):
                    self.audit_into_world(HARBOUR, "--full")
            finally:
                scans_done.set()
            list(clients)
        self.assertEqual(self.get("status")["scan"], 4)
