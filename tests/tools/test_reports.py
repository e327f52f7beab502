"""What reports say, in each format, and that users' names stay text in them."""

import json
import os
import re
import subprocess
import unicodedata

from harness import CASES, CLEAN, FINDINGS, KIT, ProgramTest, kit_of, parse_csv, parse_lines, pocket_scene

HOSTILE = "a\"b\\c'd,e\n\x1b[2J\x9b\u202e$(exit 9)"


def columns_of(text):
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


class MachineFormats(ProgramTest):
    def audit_as(self, name, source=CASES / "keys.json", *options):
        return self.run_program("audit", source, "--format", name, *options, status=FINDINGS).stdout

    def test_jsonl_holds_what_json_does(self):
        document = json.loads(self.audit_as("json"))
        lines = parse_lines(self.audit_as("jsonl"))
        self.assertEqual([line.pop("type") for line in lines], ["map"] * 2 + ["finding"] * 6 + ["summary"])
        self.assertEqual({"maps": lines[:2], "findings": lines[2:-1], **lines[-1]}, document)

    def test_csv_holds_the_findings(self):
        findings, rows = json.loads(self.audit_as("json"))["findings"], parse_csv(self.audit_as("csv"))
        self.assertEqual(len(rows), len(findings))
        for finding, row in zip(findings, rows):
            for key in ("id", "kind", "map", "tiles", "message", "name", "reason"):
                self.assertEqual(row[key], str(finding.get(key, "")))
            self.assertEqual([int(row[key]) for key in ("x", "y", "z", "x0", "y0", "x1", "y1")],
                             finding["at"] + finding["bounds"])
            self.assertEqual(row["stale"], "false")

    def test_csv_of_cells_tiles_and_maps(self):
        self.audit_into_world(KIT)
        cells, tiles, maps = (self.run_program(*line, "w.wsdb", "--format", "csv").stdout
                              for line in (["query", "--cells"], ["query", "--tiles"], ["info"]))
        self.assertEqual(cells.splitlines()[1:], ["storeroom,0,0,0,0,255,255,31,1,0,1,5,953,,,,,false"])
        self.assertEqual(tiles.splitlines()[1:], ["storeroom,1,1,0,floor,true,false,true,5,false",
                                                  "storeroom,6,6,0,floor,false,false,false,1,false"])
        self.assertEqual([(row["label"], row["reusePermille"], row["findings"], row["stale"])
                          for row in parse_csv(maps)],
                         [("大堂", "906", "0", "false"), ("后仓", "953", "2", "false")])

    def test_output_is_the_same_on_any_threads_and_vector_code(self):
        for name in ("json", "jsonl", "csv", "kit"):
            outputs = set()
            for threads, simd in ((1, ""), (3, ""), (2, "off")):
                self.environment["WORLDSCAN_SIMD"] = simd
                outputs.add(self.audit_as(name, CASES / "flat0.json", "--cell", 8, "--threads", threads))
            self.assertEqual(len(outputs), 1, name)

    def test_a_second_audit_redoes_nothing_and_full_redoes_all(self):
        work = [self.audit_into_world(KIT, "--cell", 4, *options)["work"] for options in ([], [], ["--full"])]
        keys = ("cellsTotal", "cellsWritten", "cellsDecoded", "cellsLabelled")
        self.assertEqual([[each[key] for key in keys] for each in work],
                         [[8, 8, 8, 8], [8, 0, 0, 0], [8, 0, 8, 8]])

    def test_scan_takes_new_rules(self):
        self.audit_into_world(KIT)
        rules = self.write("rules.json", {"maxOcclusionCap": 5})
        report = self.run_json("scan", "w.wsdb", "--rules", rules, status=FINDINGS)
        self.assertEqual(report["findingCounts"], {"unreachable": 1})
        self.assertNotIn("cellsWritten", report["work"])

    def test_generate_follows_its_options(self):
        self.run_program("generate", "--kind", "checkerboard", "--size", 512, "--cell", 64, "--db", "w.wsdb")
        report = self.run_json("scan", "w.wsdb", status=FINDINGS)
        self.assertEqual((report["maps"][0]["regions"], report["work"]["cellsTotal"]), (131072, 64))
        written = [self.run_json("generate", "--kind", "noise", "--size", 64, "--seed", seed, "--db",
                                 "n.wsdb")["work"]["cellsWritten"] for seed in (1, 1, 2)]
        self.assertEqual(written, [1, 0, 1])

    def test_kit_orders_more_occluded_tiles_than_it_sorts_at_once(self):
        width, height = 600, 450
        scene = {"id": "yard", "origin": [-300, 0], "rows": ["." * width] * height + ["#" * width]}
        kit = kit_of(scene, maxOcclusionCap=0, camera={"rule": "column", "toward": [0, 1]})
        [summary] = json.loads(self.audit_as("kit", self.write("k.json", kit)))["scenes"]
        wanted = [f"{x - 300},{y}" for x in range(width) for y in range(height)]
        self.assertTrue(summary["occlusionOverCap"] == wanted, "the tiles are not ordered by x, then y")


class Names(ProgramTest):
    def audit_named(self, names, *options):
        source = self.write("k.json", kit_of(*map(pocket_scene, names)))
        return self.run_program("audit", source, "--db", "w.wsdb", *options, status=FINDINGS).stdout

    def test_json_gives_them_back(self):
        text = self.audit_named([HOSTILE], "--format", "json")
        self.assertEqual(json.loads(text)["violatingMaps"], [HOSTILE])
        self.assertNotRegex(text, "[\x1b\x9b\u202e]")

    def test_csv_has_no_formulas(self):
        names = ["=1+1", "+1", "-1", "@SUM(A1)", " =1"]
        rows = parse_csv(self.audit_named([*names, HOSTILE], "--format", "csv"))
        self.assertCountEqual([row["map"] for row in rows], ["'" + name for name in names] + [HOSTILE])

    def test_text_and_errors_spell_out_control_characters(self):
        texts = [self.audit_named([HOSTILE]), self.assert_refused(["query", "w.wsdb", "--map", "typo"])]
        for line in (["info"], ["query", "--tiles"], ["query", "--cells"], ["query", "--at", "3,0"]):
            texts.append(self.run_program(*line, "w.wsdb").stdout)
        for text in texts:
            self.assertIn("\\x1b[2J", text)
            self.assertNotRegex(text, "[\x1b\x9b\u202e]")

    def test_paths_need_not_be_ascii(self):
        source = self.write("地图 é/城.map", "type octile\nheight 1\nwidth 4\nmap\n..@.\n")
        self.run_program("audit", source, "--db", "世界.wsdb", "--out", "报告.json", status=FINDINGS)
        finding = json.loads(self.read("报告.json"))["findings"][0]
        self.assertEqual((finding["map"], finding["file"]), ("城", source))

    def test_output_is_utf8_where_a_path_is_not(self):
        source = self.write(os.fsdecode(b"caf\xe9/k.json"), kit_of(pocket_scene("a")))
        self.assertEqual(self.audit_into_world(source)["findings"][0]["file"], "caf\ufffd/k.json")
        self.assertIn("caf\\xe9/k.json", self.run_program("info", "w.wsdb").stdout)
        self.assertIn("caf\ufffd/k.json", self.run_program("info", "w.wsdb", "--format", "csv").stdout)


class Text(ProgramTest):
    def audit(self, source, *options, status=FINDINGS):
        return self.run_program("audit", source, *options, status=status).stdout

    def test_the_report_has_figures_places_and_messages(self):
        text = self.audit(KIT)
        self.assertIn("2 maps: 2 findings (1 occlusion, 1 unreachable)", text)
        self.assertIn("65 of 66 walkable tiles", text)
        self.assertIn("unreachable at 6,6 in storeroom", text)
        for finding in self.run_json("audit", KIT, status=FINDINGS)["findings"]:
            self.assertIn(finding["message"], text)

    def test_a_clean_world(self):
        text = self.audit(self.write("k.json", kit_of(pocket_scene("a", 0))), status=CLEAN)
        self.assertIn("a: no findings", text)
        self.assertNotIn("largest region", text)

    def test_it_says_when_the_start_was_a_guess_and_how_to_set_it(self):
        source = self.write("k.json", kit_of({"id": "a", "rows": ["..#."]}))
        text = self.audit(source)
        self.assertIn("largest region", text)
        [rules] = re.findall(r"{.*}", text)
        self.write("rules.json", rules.replace("X, Y", "3, 0"))
        self.assertIn("reach 1 of 3", self.audit(source, "--rules", "rules.json"))

    def test_wide_characters_line_up(self):
        source = self.write("k.json", kit_of(*map(pocket_scene, ["plain", "大堂と倉庫", "한글"])))
        table = self.audit(source).split("\n\n")[2].splitlines()
        self.assertEqual(len(table), 4)
        self.assertEqual(len({columns_of(line) for line in table}), 1)

    def test_hundreds_of_maps_fit_a_screen_with_the_worst_first(self):
        scenes = [pocket_scene(f"room{number}", 3 if number == 250 else number % 2) for number in range(300)]
        source = self.write("k.json", kit_of(*scenes))
        text = self.audit(source)
        self.assertLess(len(text.splitlines()), 45)
        self.assertIn("room250", text.split("\n\n")[2].splitlines()[1])
        self.assertIn("295 more maps, 146 with findings", text)
        self.assertEqual(len(self.audit(source, "--limit", 0).split("\n\n")[2].splitlines()), 301)

    def test_a_long_table_loses_no_row(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("comb", 3000))))
        rows = self.run_program("query", "w.wsdb", "--tiles", "--limit", 0).stdout.splitlines()[1:-2]
        self.assertEqual([row.split()[1] for row in rows], [f"{3 + 2 * index},0" for index in range(3000)])

    def test_the_suggested_commands_run_in_a_shell(self):
        for number, name in enumerate(["it's a map", "--odd", HOSTILE]):
            source = self.write(f"my maps/{number}.json", kit_of(pocket_scene(name, 9), pocket_scene("b")))
            lines = self.audit("--", source).split("Next\n")[1].split("\n\n")[0]
            result = subprocess.run(["bash", "-c", lines], cwd=self.folder, capture_output=True,
                                    encoding="utf-8")
            self.assertEqual((result.returncode, result.stderr), (CLEAN, ""))
            self.assertIn("[x]", result.stdout)
            (self.folder / "world.wsdb").unlink()

    def test_threads_and_vector_code_can_be_seen(self):
        self.environment["WORLDSCAN_SIMD"] = "off"
        result = self.run_program("audit", KIT, "--threads", 3, "--verbose", status=FINDINGS)
        self.assertIn("3 threads, vector code off", result.stdout)
        self.assertIn("3 threads, vector code off", result.stderr)
