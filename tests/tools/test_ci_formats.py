"""JUnit XML, SARIF and Markdown."""

import json
from xml.etree import ElementTree

from harness import CASES, CLEAN, FINDINGS, GateTest, kit_of, pocket_scene, render_markdown, room


def results_of(text):
    return json.loads(text)["runs"][0]["results"]


class JUnit(GateTest):
    def cases(self, text):
        """Each case's name and outcome, after checking the totals."""
        suites = ElementTree.fromstring(text)
        for totals in (suites, suites[0]):
            self.assertEqual(int(totals.get("tests")), len(suites.findall(".//testcase")))
            self.assertEqual(int(totals.get("failures")), len(suites.findall(".//failure")))
        self.assertEqual(int(suites[0].get("skipped")), len(suites.findall(".//skipped")))
        return [(case.get("name"), case[0].tag if len(case) else None) for case in suites.iter("testcase")]

    def test_only_failing_maps_fail(self):
        self.make_one_of_each()
        text = self.judge("--format", "junit")
        cases = self.cases(text)
        self.assertEqual(cases[:2], [("grown", "failure"), ("fresh", "failure")])
        self.assertEqual([outcome for _, outcome in cases[2:4]], ["skipped", "skipped"])
        self.assertEqual(cases[4:], [("same", "system-out"), ("mended", None), ("secret", "system-out"),
                                     ("mild", "system-out")])
        self.assertRegex(text, r"k\.json: worsened unreachable at 3,0 in grown \(3 tiles, was 2\)")

    def test_a_pass_has_no_failure(self):
        self.accept(pocket_scene("a"))
        self.assertEqual(self.cases(self.judge("--format", "junit", status=CLEAN)), [("a", "system-out")])

    def test_links_and_markers_of_a_missing_map_are_a_failure(self):
        self.write("links.csv", "from_map,from_x,from_y,to_map,to_x,to_y\nnowhere,0,0,a,0,0\n")
        self.write("k.json", kit_of(room("a", "...")))
        marker = {"id": "coin", "kind": "item", "map": "nowhere", "at": [1, 1]}
        rules = self.write("r.json", {"links": ["links.csv"], "markers": [marker]})
        self.run_program("audit", "k.json", "--rules", rules, "--out", "r.xml", status=FINDINGS)
        text = self.read("r.xml").decode()
        self.assertEqual(self.cases(text), [("missing maps", "failure"), ("a", None)])
        self.assertIn("links.csv:2: link at 0,0 in nowhere", text)
        self.assertIn("marker at 1,1 in nowhere", text)


class Sarif(GateTest):
    def test_states_levels_and_suppressions(self):
        self.make_one_of_each()
        log = json.loads(self.judge("--format", "sarif"))
        run = log["runs"][0]
        self.assertEqual(log["version"], "2.1.0")
        self.assertEqual([(result["level"], result["baselineState"], len(result["suppressions"]))
                          for result in run["results"]],
                         [("error", "updated", 0), ("error", "new", 0), ("warning", "new", 0),
                          ("error", "unchanged", 0), ("error", "new", 1)])
        self.assertEqual(run["results"][-1]["suppressions"][0]["justification"], "a secret")
        self.assertEqual(len(run["invocations"][0]["toolConfigurationNotifications"]), 2)

    def test_results_point_at_their_rules_and_sources(self):
        source = self.write("my maps/#1:é.json", (CASES / "keys.json").read_bytes())
        findings = self.run_json("audit", source, status=FINDINGS)["findings"]
        text = self.run_program("audit", self.folder / source, "--format", "sarif", status=FINDINGS).stdout
        rules = json.loads(text)["runs"][0]["tool"]["driver"]["rules"]
        self.assertEqual(len(results_of(text)), len(findings))
        for finding, result in zip(findings, results_of(text)):
            self.assertEqual((result["ruleId"], rules[result["ruleIndex"]]["id"]), (finding["kind"],) * 2)
            place = result["locations"][0]["physicalLocation"]
            self.assertEqual(place["artifactLocation"]["uri"], "my%20maps/%231%3A%C3%A9.json")
            self.assertEqual(place["region"]["startLine"], finding.get("line", 1))

    def test_fingerprints_are_distinct_and_outlast_lines_and_cells(self):
        kit = kit_of(pocket_scene("a", 5), pocket_scene("b", 5))
        prints = []
        for indent, cell in ((None, 4), (2, 64)):
            self.write("k.json", json.dumps(kit, indent=indent))
            text = self.run_program("audit", "k.json", "--cell", cell, "--format", "sarif", status=FINDINGS)
            prints.append([result["partialFingerprints"] for result in results_of(text.stdout)])
        self.assertEqual(prints[0], prints[1])
        self.assertEqual(len({each["primaryLocationLineHash"] for each in prints[0]}), 10)

    def test_it_lists_more_than_other_formats_and_says_when_it_stops(self):
        self.write("k.json", kit_of(pocket_scene("a", 150)))
        whole = self.run_program("audit", "k.json", "--format", "sarif", status=FINDINGS)
        self.assertEqual((len(results_of(whole.stdout)), whole.stderr), (150, ""))
        cut = self.run_program("audit", "k.json", "--format", "sarif", "--limit", 7, status=FINDINGS)
        self.assertIn("stops after 7", cut.stdout)
        self.assertIn("stops after 7", cut.stderr)


class Markdown(GateTest):
    def test_verdict_and_tables(self):
        self.make_one_of_each()
        page = render_markdown(self.judge("--format", "markdown"))
        self.assertEqual(page.find("h2").text, "worldscan failed: 2 new or worsened errors")
        self.assertEqual([title.text for title in page.iter("h3")],
                         ["New or worsened errors: 2", "New or worsened warnings: 1", "Fixed: 1",
                          "Expired or unused waivers: 2"])
        self.assertEqual([cell.text for cell in page.find("table/tbody/tr")][:4],
                         ["unreachable", "grown", "3,0", "3, was 2"])

    def test_it_fits_a_comment_whatever_is_asked(self):
        self.accept(*(pocket_scene(f"{i}" + "<" * 150, 20) for i in range(50)))
        self.write("k.json", kit_of(*(pocket_scene(f"{i}" + "&" * 150, 20) for i in range(50))))
        text = self.judge("--format", "markdown", "--limit", 0)
        self.assertLess(len(text.encode()), 65536)
        shown = len(render_markdown(text).findall("table/tbody/tr"))
        self.assertGreater(shown, 20)
        self.assertIn(f"\n{1000 - shown} not shown.\n", text)
        self.assertIn("Fixed: 1,000", text)


class Together(GateTest):
    def test_one_run_writes_the_same_bytes_as_several_on_any_threads_and_cells(self):
        self.make_one_of_each()
        files = {"junit": "r.xml", "sarif": "r.sarif", "markdown": "r.md", "csv": "r.csv"}
        self.judge("--threads", 1, *(f"--report={name}={file}" for name, file in files.items()))
        for file in files.values():
            self.run_program("audit", "k.json", "--baseline", "accepted", "--threads", 5, "--cell", 4,
                             "--out", "again-" + file, status=FINDINGS)
            self.assertEqual(self.read("again-" + file), self.read(file))

    def test_text_is_the_same_on_any_threads(self):
        self.make_one_of_each()
        self.assertEqual(self.judge("--full", "--threads", 1), self.judge("--full", "--threads", 5))
