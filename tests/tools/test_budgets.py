"""Both budgets as a user meets them: from the rules, through every command, into every format."""

import json
from xml.etree import ElementTree

import meshes
import vox_files
import wads
from harness import (CLEAN, FINDINGS, FLOOR_AND_WALL, ROOT, ProgramTest, kit_of, parse_csv, parse_lines,
                     read_json, render_markdown)
from test_schemas import report_validator, validator_of

MIB = 1 << 20
STATUE = {"module": "statue", "amount": 3 * MIB, "placements": 1}


def gallery(cost=1000, memory="3M", **rules):
    """A hall of 8 cells of 8 tiles, with a statue in the last."""
    rows = ["." * 60 + "S...", *["." * 64] * 3]
    statue = {"id": "statue", "walkable": False, "blockHeight": 2, "cost": cost, "memory": memory}
    return kit_of({"id": "hall", "entrance": [0, 0], "rows": rows},
                  **{"modules": [*FLOOR_AND_WALL, statue], "legend": {".": "floor", "S": "statue"},
                     "weights": {"*": {"memory": "1K"}}, "view": {"cost": 100, "stride": 4, "range": 8},
                     "streaming": {"memory": "2M", "range": 4}, **rules})


class BudgetTest(ProgramTest):
    def audit(self, kit, *options, status=FINDINGS, db="w.wsdb"):
        return self.run_program("audit", self.write("k.json", kit), "--db", db, "--cell", 8, *options,
                                status=status).stdout

    def report(self, kit, *options, **more):
        document = json.loads(self.audit(kit, "--format", "json", *options, **more))
        report_validator("audit").validate(document)
        return document

    def by_kind(self, findings):
        self.assertEqual(sorted(finding["kind"] for finding in findings), ["streaming", "view"])
        return sorted(findings, key=lambda finding: finding["kind"])


class Formats(BudgetTest):
    def test_json(self):
        validator_of("rules").validate(gallery())
        report = self.report(gallery())
        streaming, view = self.by_kind(report["findings"])
        self.assertEqual((streaming["at"], streaming["bounds"], streaming["tiles"]),
                         ([48, 0, 0], [48, 0, 63, 7], 63))
        self.assertEqual(streaming["overrun"], {
            "measure": "memory", "amount": 3 * MIB + 1024, "budget": 2 * MIB, "rare": [STATUE],
            "heaviest": [STATUE, {"module": "floor", "amount": 1024, "placements": 95}]})
        self.assertEqual((view["at"], view["tiles"]), ([54, 2, 0], 3))
        self.assertEqual(view["overrun"], {"measure": "cost", "amount": 1000, "budget": 100, "heading": 45,
                                           "heaviest": [{**STATUE, "amount": 1000}]})
        hall = report["maps"][0]
        self.assertEqual((hall["greatest"], hall["viewSamples"], hall["violations"]),
                         ({"cost": 1000, "memory": 3 * MIB + 1024}, 16, ["view", "streaming"]))
        for line in parse_lines(self.audit(gallery(), "--format", "jsonl")):
            report_validator("auditLine").validate(line)
        validator_of("kit").validate(json.loads(self.audit(gallery(), "--format", "kit")))

    def test_without_budgets_there_are_no_figures(self):
        kit = gallery(view={}, streaming={})
        self.assertFalse({"greatest", "viewSamples"} & set(self.report(kit, status=CLEAN)["maps"][0]))
        self.assertNotIn("Memory", self.audit(kit, status=CLEAN) + self.run_program("info", "w.wsdb").stdout)

    def test_csv(self):
        rows = self.by_kind(parse_csv(self.audit(gallery(), "--format", "csv")))
        columns = ["measure", "amount", "budget", "heading", "heaviest", "rare"]
        self.assertEqual([[row[column] for column in columns] for row in rows],
                         [["memory", "3146752", "2097152", "", "statue 3145728; floor 1024",
                           "statue 3145728"],
                          ["cost", "1000", "100", "45", "statue 1000", ""]])

    def test_formats_for_people_and_servers(self):
        findings = self.report(gallery())["findings"]
        texts = {name: self.audit(gallery(), "--format", name)
                 for name in ("text", "junit", "markdown", "html", "sarif")}
        self.assertRegex(texts["text"], r"Cost +Memory +Findings\n.* 1,000 +3\.0 MiB +2\n")
        self.assertIn("<dt>Memory</dt><dd>3.0 MiB", texts["html"])
        pages = [ElementTree.fromstring(texts["junit"]), ElementTree.fromstring(texts["html"]),
                 render_markdown(texts["markdown"])]
        for shown in [texts["text"], *("".join(page.itertext()) for page in pages)]:
            for finding in findings:
                self.assertIn(finding["message"], shown.replace("\u2060", ""))
        results = json.loads(texts["sarif"])["runs"][0]["results"]
        self.assertEqual([result["properties"]["overrun"] for result in results],
                         [finding["overrun"] for finding in findings])

    def test_the_digest_has_a_section_for_each_budget(self):
        kit = gallery()
        kit["scenes"] = [{**kit["scenes"][0], "id": f"hall{number}"} for number in range(5)]
        text = self.audit(kit)
        self.assertIn("Places over the view budget: 5", text)
        self.assertIn("Places over the streaming budget: 5", text)

    def test_info_kit_and_history(self):
        self.audit(gallery())
        info = self.run_json("info", "w.wsdb")
        report_validator("info").validate(info)
        rules = info["maps"][0]["rules"]
        self.assertEqual(rules["view"], {"planes": 0, "cost": 100, "stride": 4, "range": 8})
        self.assertEqual(rules["streaming"], {"memory": 2 * MIB, "range": 4})
        self.assertRegex(self.run_program("info", "w.wsdb").stdout,
                         r"hall +1,000 of 100 +4 +8 +3\.0 MiB of 2\.0 MiB +4\n")
        row, = parse_csv(self.run_program("info", "w.wsdb", "--format", "csv").stdout)
        self.assertEqual((row["greatestPlanes"], row["greatestCost"], row["viewSamples"]), ("", "1000", "16"))
        kit = self.run_json("kit", "w.wsdb")
        report_validator("kit").validate(kit)
        self.assertEqual([(module["id"], module.get("cost"), module["memory"]) for module in kit["modules"]],
                         [("floor", None, 1024), ("statue", 1000, 3 * MIB), ("wall", None, 1024)])
        self.assertRegex(self.run_program("kit", "w.wsdb").stdout, r"statue +hall +60,0 +1,000 +3\.0 MiB\n")
        scan, = parse_csv(self.run_program("history", "w.wsdb", "--format", "csv").stdout)
        self.assertEqual((scan["view"], scan["streaming"]), ("1", "1"))


class Guidance(BudgetTest):
    def warnings(self, kit, status=CLEAN):
        return self.run_program("audit", self.write("k.json", kit), "--cell", 8, status=status).stderr

    def test_a_pattern_that_matches_nothing_is_named_once(self):
        kit = gallery(weights={"statu": {"cost": 1}, "st*": {"cost": 1}, "wall": {"cost": 1}})
        kit["scenes"].append({**kit["scenes"][0], "id": "annex"})
        self.assertRegex(self.warnings(kit, FINDINGS), r'^[^\n]*"statu" in "weights" matches no module.*\n$')

    def test_a_module_that_no_map_defines_is_named_once(self):
        kit = gallery()
        kit["scenes"].append({**kit["scenes"][0], "id": "annex"})
        rules = {"modules": [{"id": "statu", "cost": 5}, {"id": "statue", "cost": 900},
                             {"id": "urn", "memory": "1K"}],
                 "maps": {"annex": {"modules": [{"id": "urn", "walkable": False}]}}}
        outcome = self.run_program("audit", self.write("k.json", kit), "--cell", 8,
                                   "--rules", self.write("r.json", rules), status=FINDINGS)
        self.assertRegex(outcome.stderr, r'^[^\n]*"statu" in "modules" matches no module.*\n$')

    def test_a_budget_that_nothing_weighs_on(self):
        self.assertEqual(self.warnings(gallery(), FINDINGS), "")
        self.assertRegex(self.warnings(gallery(cost=0, memory=0, weights={})),
                         r'view.cost has a "cost".*\n.*streaming.memory has a "memory"')
        self.assertEqual(self.warnings(gallery(cost=0, memory=0, weights={}, view={}, streaming={})), "")

    def test_a_map_that_the_lattice_misses(self):
        kit = gallery(view={"cost": 100}, streaming={})
        kit["scenes"].append({**kit["scenes"][0], "id": "vestry"})
        self.assertIn('no reachable sample on 2 maps; give a smaller view.stride for "hall" and the rest\n',
                      self.warnings(kit))

    def test_a_message_says_most_only_of_more_than_half(self):
        for letters, lead in [("abcde", "Most comes from"), ("abcdef", "spread over many modules, led by")]:
            kit = kit_of({"id": "hall", "entrance": [0, 0], "rows": [letters]}, streaming={"memory": 1},
                         modules=[{"id": each, "walkable": True, "memory": 10} for each in letters],
                         legend={each: each for each in letters})
            self.assertIn(f'{lead} "a"', self.audit(kit))

    def test_a_message_names_the_heading_as_render_takes_it(self):
        self.assertIn("Facing northeast from", self.audit(gallery()))
        self.run_program("render", "w.wsdb", "--view", "54,2,northeast", "--out", "view.png")

    def test_the_hint_draws_the_worst_view(self):
        hint = "render w.wsdb --view 54,2,0,45 --out view.png"
        self.assertIn(hint, self.audit(gallery()))
        self.run_program(*hint.split())
        self.assertNotIn("--view", self.audit(gallery(view={})))


class Judging(BudgetTest):
    def test_severities(self):
        findings = self.report(gallery(severity={"view": "warning"}))["findings"]
        self.assertEqual([finding["severity"] for finding in self.by_kind(findings)], ["error", "warning"])
        for kept, dropped in [("view", "streaming"), ("streaming", "view")]:
            report = self.report(gallery(severity={kept: "warning", dropped: "off"}), status=CLEAN)
            self.assertEqual([finding["kind"] for finding in report["findings"]], [kept])
        self.by_kind(self.report(gallery())["findings"])

    def test_a_waiver_covers_a_hot_spot_that_lies_wholly_in_its_box(self):
        def standings(box, status):
            waivers = [{"kind": kind, "box": box, "reason": "The finale"} for kind in ("view", "streaming")]
            findings = self.by_kind(self.report(gallery(waivers=waivers), status=status)["findings"])
            return [finding.get("standing") == "waived" for finding in findings]
        self.assertEqual(standings([48, 0, 63, 7], CLEAN), [True, True])
        self.assertEqual(standings([54, 0, 63, 7], FINDINGS), [False, True])
        self.assertEqual(standings([55, 0, 63, 7], FINDINGS), [False, False])

    def test_a_slit_shows_a_statue_and_sealed_ground_does_not_count(self):
        def spots(wall):
            kit = gallery(streaming={}, severity={"unreachable": "off", "occlusion": "off"},
                          view={"cost": 100, "stride": 1, "range": 8, "eyeHeight": 1,
                                "bands": [{"from": 5, "percent": 50}]},
                          legend={".": "floor", "S": "statue", "#": "screen", "~": "moat"})
            kit["modules"] += [{"id": "screen", "walkable": False, "blockHeight": 9},
                               {"id": "moat", "walkable": False, "blockHeight": 0}]
            kit["scenes"][0].update(entrance=[0, 1], rows=["######..", f".{wall}S.", "######.."])
            report = self.report(kit, status=FINDINGS if "#" not in wall else CLEAN)
            return [(each["at"], each["tiles"], each["overrun"]["amount"]) for each in report["findings"]]
        self.assertEqual(spots("~~~~~"), [([0, 1, 0], 1, 500)])
        self.assertEqual(spots("..~~~"), [([2, 1, 0], 3, 1000)])
        self.assertEqual(spots("..#~~"), [])


class Changes(BudgetTest):
    def test_a_new_scale_redoes_the_view(self):
        source = self.write("a.obj", meshes.obj(Deck=meshes.floor(0, 0, 16, 16)))

        def greatest(unit, *options):
            rules = {"mesh": {"tileSize": 1, "heightUnit": unit}, "weights": {"*": {"cost": 1}},
                     "view": {"cost": 1000, "stride": 4, "eyeHeight": 8}}
            report = self.run_json("audit", source, "--rules", self.write("r.json", rules), *options)
            return report["maps"][0]["greatest"]["cost"]
        low, high = greatest(0.125, "--db", "w.wsdb"), greatest(0.5, "--db", "w.wsdb")
        self.assertEqual(high, greatest(0.5))
        self.assertGreater(low, high)  # a higher eye misses more of the ground at its feet

    def test_the_gate_fails_when_only_an_amount_rises(self):
        self.audit(gallery())
        self.run_program("baseline", "w.wsdb", "--out", "accepted")
        gate = ["--baseline", "accepted"]
        self.assertEqual(self.report(gallery(cost=900), *gate, status=CLEAN)["gate"]["unchanged"], 2)
        heavier = gallery(cost=1200, memory=3 * MIB + 1)
        findings = self.by_kind(self.report(heavier, *gate)["findings"])
        self.assertEqual([(finding["standing"], finding["baselineAmount"]) for finding in findings],
                         [("worsened", 3 * MIB + 1024), ("worsened", 1000)])
        for name in ("text", "junit", "markdown", "html"):
            text = self.audit(heavier, *gate, "--format", name).replace("\u2060", "")
            self.assertIn("cost 1,200, was 1,000", text)
            self.assertIn("3,146,753 bytes, was 3,146,752", text)
        results = json.loads(self.audit(heavier, *gate, "--format", "sarif"))["runs"][0]["results"]
        self.assertEqual([result["baselineState"] for result in results], ["updated"] * 2)
        self.by_kind(self.report(gallery(cost=1, memory=1), *gate, status=CLEAN)["fixedFindings"])

    def test_an_edit_and_its_undo(self):
        before = self.report(gallery())["findings"]
        self.run_program("edit", "w.wsdb", "--module", "floor", "--at", "60,0")
        mended = self.run_json("scan", "w.wsdb")
        self.assertEqual(mended["maps"][0]["greatest"], {"cost": 0, "memory": 1024})
        self.assertLess(mended["work"]["samplesViewed"], 16)
        self.run_program("undo", "w.wsdb")
        self.assertEqual(self.run_json("scan", "w.wsdb", status=FINDINGS)["findings"], before)
        for kind, place, count in [("streaming", "50,1", 1), ("streaming", "40,1", 0), ("view", "58,2", 1)]:
            found = self.run_json("query", "w.wsdb", "--kind", kind, "--at", place)
            report_validator("query").validate(found)
            self.assertEqual([finding["kind"] for finding in found["findings"]], [kind] * count)

    def test_diff_shows_amounts_that_stay_within_budget(self):
        self.audit(gallery(cost=10, memory="1M"), status=CLEAN, db="old.wsdb")
        self.audit(gallery(cost=30, memory="512K"), status=CLEAN)
        diff = self.run_json("diff", "old.wsdb", "w.wsdb")
        report_validator("diff").validate(diff)
        self.assertEqual([diff["maps"][0][side]["greatest"]["cost"] for side in ("old", "new")], [10, 30])
        for name in ("text", "markdown", "html"):
            text = self.run_program("diff", "old.wsdb", "w.wsdb", "--format", name).stdout.replace("\\", "")
            self.assertRegex(text, r"(?s)Cost.*Memory.*30 \(\+20\).*513\.0 KiB \(-512\.0 KiB\)")

    def test_an_export_keeps_weights_and_budgets(self):
        view = {"planes": 9, "cost": 100, "stride": 4, "range": 8, "fov": 70, "verticalFov": 50, "rays": 64,
                "unitsPerTile": 1.25, "eyeHeight": 2, "doors": "closed",
                "bands": [{"from": 4, "percent": 50}]}
        before = self.report(gallery(view=view))
        self.run_program("export", "w.wsdb", "--out", "out.json")
        exported = read_json(self.folder / "out.json")
        self.assertEqual(exported["view"], view)
        after = self.report(exported, db="again.wsdb")
        self.assertEqual((after["maps"], after["findings"]), (before["maps"], before["findings"]))


class Readers(BudgetTest):
    def sources(self):
        """Each with a module that it names, and a pattern for that."""
        tileset = {"firstgid": 1, "name": "town", "tilecount": 4, "tilewidth": 8, "tileheight": 8}
        layer = {"type": "tilelayer", "name": "ground", "width": 2, "height": 1, "data": [3, 3]}
        tiled = {"type": "map", "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8,
                 "tileheight": 8, "tilesets": [tileset], "layers": [layer]}
        yield self.write("a.tmj", tiled), "town:2", "town:*"
        level = wads.Plan(["s"], [(1, "s")], {"s>": (11,)}, s=wads.sector())
        yield self.write("a.wad", wads.wad(MAP01=level)), "ROOF:160", "ROOF:*"
        yield self.write("a.obj", meshes.obj(Deck=meshes.floor(0, 0, 4, 4))), "Deck", "D*"
        yield self.write("a.vox", vox_files.vox(vox_files.model(vox_files.block(4, 4, 1), 12))), "12", "1?"

    def test_modules_of_every_reader_can_be_weighed(self):
        budgets = {"streaming": {"memory": 1}, "view": {"planes": 0, "cost": 1, "stride": 1, "range": 16},
                   "tiled": {"collision": False}}
        heft = {"cost": 7, "memory": "5K"}
        for source, module, pattern in self.sources():
            for rules in ({"modules": [{"id": module, **heft}]}, {"weights": {pattern: heft}}):
                with self.subTest(source=source, rules=rules):
                    report = self.run_json("audit", source, "--rules", self.write("r.json", budgets | rules),
                                           status=FINDINGS)
                    blamed = {share["module"] for finding in report["findings"] if "overrun" in finding
                              for share in finding["overrun"]["heaviest"]}
                    self.assertEqual((blamed, report["maps"][0]["greatest"]["memory"]), ({module}, 5120))
                    self.assertEqual(report["maps"][0]["greatest"]["cost"] % 7, 0)

    def test_the_example_breaks_both_budgets(self):
        rules = ROOT / "examples" / "harbour-budgets.json"
        validator_of("rules").validate(read_json(rules))
        report = self.run_json("audit", ROOT / "examples" / "harbour.json", "--rules", rules, "--cell", 4,
                               status=FINDINGS)
        self.assertLessEqual({"view", "streaming"}, set(report["findingCounts"]))
