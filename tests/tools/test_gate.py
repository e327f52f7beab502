"""Baselines, waivers and severities as the program reports them; history and diff."""

import json
import re
import resource

from harness import CLEAN, FINDINGS, INCOMPLETE, MILD, GateTest, kit_of, parse_csv, pocket_scene, room


def standings(findings):
    return [(finding["map"], finding["standing"]) for finding in findings]


class Verdict(GateTest):
    def test_accepted_findings_pass_at_any_cell_size(self):
        self.accept(pocket_scene("a", 9))
        report = self.run_json("audit", "k.json", "--cell", 4, "--baseline", "accepted")
        self.assertEqual(report["gate"], {"new": 0, "worsened": 0, "unchanged": 9, "fixed": 0, "waived": 0})
        self.assertIn("Passed: no new or worsened errors", self.judge(status=CLEAN))

    def test_every_standing_in_its_order(self):
        self.make_one_of_each()
        report = json.loads(self.judge("--format", "json"))
        self.assertEqual(report["gate"], {"new": 2, "worsened": 1, "unchanged": 1, "fixed": 1, "waived": 1})
        self.assertEqual(report["failing"], 2)
        order = [("grown", "worsened"), ("fresh", "new"), ("mild", "new"), ("same", "unchanged"),
                 ("secret", "waived")]
        self.assertEqual(standings(report["findings"]), order)
        self.assertEqual(standings(parse_csv(self.judge("--format", "csv"))), order)
        grown, _, mild, _, secret = report["findings"]
        self.assertEqual((grown["tiles"], grown["baselineTiles"], grown["severity"]), (3, 2, "error"))
        self.assertEqual((mild["severity"], secret["waiverReason"]), ("warning", "a secret"))
        self.assertEqual([finding["map"] for finding in report["fixedFindings"]], ["mended"])
        self.assertEqual([(waiver["expired"], waiver["unused"]) for waiver in report["waivers"]],
                         [(False, False), (True, False), (False, True)])
        for limit in range(1, 6):
            cut = json.loads(self.judge("--format", "json", "--limit", limit))
            self.assertEqual((standings(cut["findings"]), cut["truncated"]), (order[:limit], limit < 5))

    def test_the_text_says_the_same(self):
        self.make_one_of_each()
        text = self.judge()
        self.assertRegex(text, r"(?s)Failed: 2 new or worsened errors; 1 warning.*"
                               r"in grown[^\n]*worsened: 3 tiles, was 2.*in fresh.*in mild[^\n]*warning.*"
                               r"in mended[^\n]*fixed.*"
                               r"expired after 2020-05-01.*until May.*unused.*long gone")
        self.assertNotIn("waived: a secret", text)
        self.assertIn("waived: a secret", self.judge("--limit", 0))

    def test_a_small_failure_leads_thousands_of_larger_findings(self):
        big = room("big", ".." + "#.." * 6000)
        mild = room("mild", ".." + "#.." * 6000)
        self.accept(big)
        self.write("k.json", kit_of(big, mild, room("tiny", "..#."), maps=MILD))
        for name in ("text", "json", "csv", "junit", "sarif", "markdown"):
            with self.subTest(format=name):
                report = self.judge("--format", name)
                self.assertLess(report.index("1 walkable tile "), (report + "2 walkable").index("2 walkable"))

    def test_the_digest_counts_only_what_fails(self):
        self.accept(pocket_scene("a", 30))
        marker = {"id": "coin", "kind": "item", "map": "nowhere", "at": [1, 1]}
        self.write("k.json", kit_of(pocket_scene("a", 42), markers=[marker]))
        self.assertEqual(re.findall(r"(?m)^([A-Z][a-z -]+): (\d+)$", self.judge()),
                         [("New or worsened errors", "13"), ("Sealed-off places", "12"), ("Markers", "1")])

    def test_failing_maps_lead_the_table(self):
        crowded = [pocket_scene(f"m{i}", 5) for i in range(12)]
        self.accept(*crowded)
        self.write("k.json", kit_of(*crowded, pocket_scene("fresh")))
        self.assertRegex(self.judge(), r"Findings +Failing\n +fresh .* 1 +1\n")

    def test_a_map_that_is_gone_is_not_passed_off_as_mended(self):
        self.accept(room("a", ".."), pocket_scene("gone"))
        self.write("k.json", kit_of(room("a", "..")))
        for name in ("text", "markdown"):
            self.assertRegex(self.judge("--format", name, status=CLEAN), "gone.*world lacks")
        report = json.loads(self.judge("--format", "json", status=CLEAN))
        self.assertTrue(report["fixedFindings"][0]["mapMissing"])

    def test_what_was_not_scanned_is_named_and_can_stop_the_gate(self):
        stray = {"id": "coin", "kind": "item", "map": "nowhere", "at": [1, 1]}
        self.accept(pocket_scene("a"), room("clean", ".."), markers=[stray])
        gate = ["audit", "k.json", "--baseline", "accepted"]
        self.assertEqual(self.run_program(*gate, "--whole-baseline").stderr, "")
        for kit, words in ((kit_of(pocket_scene("a")), "lacks 1 map of the baseline: clean"),
                           (kit_of(pocket_scene("a"), room("clean", ".."), severity={"unreachable": "off"}),
                            "turned off the kind of 1 finding")):
            self.write("k.json", kit)
            for name in ("text", "markdown"):
                self.assertIn(words, self.run_program(*gate, "--format", name).stdout)
            self.assertIn(words, self.run_program(*gate, "--format", "junit").stderr)
            self.assert_refused([*gate, "--whole-baseline"], words, "worldscan baseline", status=INCOMPLETE)
        self.assert_refused(["audit", "k.json", "--whole-baseline"], "needs --baseline")

    def test_a_kept_world_does_not_stand_in_for_the_sources(self):
        self.accept(room("a", "..#."))
        gate = ["audit", "k.json", "--db", "w.wsdb", "--baseline", "accepted", "--whole-baseline"]
        self.run_program("edit", "w.wsdb", "--module", "floor", "--at", "2,0")
        self.assert_refused(gate, "by 1 what-if edit", "worldscan undo", status=INCOMPLETE)
        self.run_program("undo", "w.wsdb")
        self.run_program(*gate)
        self.run_program("import", self.write("b.json", kit_of(room("b", ".."))), "--db", "w.wsdb")
        self.assert_refused(gate, "keeps 1 map from an earlier import", status=INCOMPLETE)
        self.run_program(*gate, "b.json")
        self.run_program("scan", *gate[3:])

    def test_an_export_keeps_the_waivers_of_its_map(self):
        waivers = [{"kind": "unreachable", "map": "a*", "box": [0, 0, 4, 0], "reason": "roof"},
                   {"marker": "coin", "reason": "act 2", "expires": "2020-05-01"},
                   {"map": "b", "reason": "unfinished"}]
        self.accept(room("a", "...#.#."), pocket_scene("b"), waivers=waivers)
        self.run_program("export", "w.wsdb", "--map", "a", "--out", "a.json")
        self.assertEqual(json.loads(self.read("a.json"))["waivers"],
                         [{**waiver, "map": "a"} for waiver in waivers[:2]])
        self.assertEqual(standings(self.run_json("audit", "a.json", status=FINDINGS)["findings"]),
                         [("a", "new"), ("a", "waived")])

    def test_warnings_and_waivers_pass_without_a_baseline(self):
        scene = pocket_scene("a")
        self.write("k.json", kit_of(scene, severity={"unreachable": "warning"}))
        self.assertNotIn("gate", self.run_json("audit", "k.json"))
        self.assertIn("Passed: no errors; 1 warning", self.run_program("audit", "k.json").stdout)
        waiver = {"kind": "unreachable", "map": "a", "reason": "later", "expires": "2031-05-01"}
        self.write("k.json", kit_of(scene, waivers=[waiver]))
        self.assertEqual(self.run_json("audit", "k.json", "--today", "2031-05-01")["gate"]["waived"], 1)
        self.run_program("audit", "k.json", "--today", "2031-05-02", status=FINDINGS)

    def test_a_query_selects_by_standing(self):
        self.make_one_of_each()
        self.judge()
        found = self.run_json("query", "w.wsdb", "--baseline", "accepted", "--standing", "worsened,fixed")
        self.assertEqual(standings(found["findings"]), [("grown", "worsened"), ("mended", "fixed")])
        waived = self.run_json("query", "w.wsdb", "--standing", "waived")
        self.assertEqual(standings(waived["findings"]), [("secret", "waived")])


class BaselineFile(GateTest):
    def test_a_bad_one_is_refused_before_any_work(self):
        self.write("k.json", kit_of(pocket_scene("a")))
        for name in ("missing", self.write("empty", ""), self.write("prose", "hello\n"), "k.json"):
            self.assert_refused(["audit", "k.json", "--db", "w.wsdb", "--baseline", name], name)
            self.assertNotIn("w.wsdb", self.files())

    def test_results_that_are_missing_or_stale_are_not_accepted(self):
        self.accept(pocket_scene("a"))
        before = self.read("accepted")
        self.write("k.json", kit_of(pocket_scene("a", 2)))
        self.run_program("import", "k.json", "--db", "w.wsdb")
        self.run_program("import", "k.json", "--db", "never.wsdb")
        for world in ("w.wsdb", "never.wsdb"):
            for line in (["baseline", world, "--out", "accepted"], ["diff", world, world],
                         ["query", world, "--baseline", "accepted"]):
                self.assert_refused(line, f"worldscan scan {world}", status=INCOMPLETE)
        self.assertEqual(self.read("accepted"), before)

    def test_a_full_disk_leaves_the_former_one(self):
        self.accept(pocket_scene("a"))
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("a", 9000))))
        before, files = self.read("accepted"), self.files()
        most_bytes = (65536, 65536)
        result = self.run_program("baseline", "w.wsdb", "--out", "accepted", status=INCOMPLETE,
                                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, most_bytes))
        self.assertIn("cannot write accepted", result.stderr)
        self.assertEqual((self.read("accepted"), self.files()), (before, files))

    def test_it_neither_replaces_an_input_nor_is_replaced(self):
        self.accept(pocket_scene("a"))
        self.assert_refused(["baseline", "w.wsdb", "--out", "k.json"], "overwrite the source")
        self.assert_refused(["baseline", "w.wsdb", "--out", "w.wsdb"], "overwrite the world")
        self.assert_refused(["scan", "w.wsdb", "--baseline", "accepted", "--report", "json=accepted"],
                            "overwrite the baseline")

    def test_standard_output_gets_only_the_file(self):
        self.accept(pocket_scene("a"))
        self.assertEqual(self.run_program("baseline", "w.wsdb", "--out", "-").stdout.encode(),
                         self.read("accepted"))


class History(GateTest):
    def test_each_scan_with_its_label_and_totals(self):
        for pockets, options in ((1, ["--label", "first"]), (4, []), (3, ["--label", "third"])):
            self.audit_into_world(self.write("k.json", kit_of(pocket_scene("a", pockets))), *options)
        scans = self.run_json("history", "w.wsdb")["scans"]
        self.assertEqual([(scan["label"], scan["findingCounts"]["unreachable"]) for scan in scans],
                         [("first", 1), (None, 4), ("third", 3)])
        self.assertEqual(self.run_json("history", "w.wsdb", "--limit", 2),
                         {"scans": scans[1:], "truncated": True})
        self.assertFalse(self.run_json("history", "w.wsdb", "--limit", 3)["truncated"])
        rows = parse_csv(self.run_program("history", "w.wsdb", "--format", "csv").stdout)
        self.assertEqual([row["unreachable"] for row in rows], ["1", "4", "3"])
        self.assertRegex(self.run_program("history", "w.wsdb").stdout,
                         r"(?s)first.* \+3\n.*third.* -1\n.*2 findings more than in scan 1")

    def test_a_world_that_was_never_scanned(self):
        self.run_program("generate", "--size", 16, "--db", "w.wsdb")
        self.assertIn("not been scanned", self.run_program("history", "w.wsdb").stdout)


class Diff(GateTest):
    def setUp(self):
        super().setUp()
        old = kit_of(room("same", "..#."), room("grown", "..#.."), room("gone", "..#."))
        new = kit_of(room("same", "..#."), room("grown", "..#..."), room("added", "..#."))
        for name, kit, cell in (("old", old, 4), ("new", new, 64)):
            self.run_program("audit", self.write(f"{name}.json", kit), "--db", f"{name}.wsdb", "--cell", cell,
                             status=FINDINGS)

    def test_findings_and_maps(self):
        report = self.run_json("diff", "old.wsdb", "new.wsdb")
        self.assertEqual(standings(report["findings"]), [("grown", "worsened"), ("added", "new")])
        self.assertEqual([finding["map"] for finding in report["fixedFindings"]], ["gone"])
        self.assertEqual([(each["id"], each["change"]) for each in report["maps"]],
                         [("grown", "changed"), ("added", "added"), ("gone", "removed")])
        self.assertEqual([report["maps"][0][side]["unreachableTiles"] for side in ("old", "new")], [2, 3])
        rows = parse_csv(self.run_program("diff", "old.wsdb", "new.wsdb", "--format", "csv").stdout)
        self.assertEqual([row["standing"] for row in rows], ["worsened", "new", "fixed"])
        for name in ("text", "markdown"):
            text = self.run_program("diff", "old.wsdb", "new.wsdb", "--format", name).stdout
            self.assertIn("1 new, 1 worsened, 1 unchanged, 1 fixed", text)
            self.assertRegex(text, r"grown\W+changed\W+5 \(\+1\)\W+3 \(\+1\)")

    def test_a_world_and_itself(self):
        report = self.run_json("diff", "new.wsdb", "new.wsdb")
        self.assertEqual((report["maps"], report["findings"], report["fixedFindings"]), ([], [], []))

    def test_the_report_spares_both_worlds_and_their_sources(self):
        for name in ("old.wsdb", "new.wsdb", "old.json", "new.json"):
            self.assert_refused(["diff", "old.wsdb", "new.wsdb", "--out", name], "would overwrite")
