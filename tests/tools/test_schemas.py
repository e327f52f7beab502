"""Real output, and the case files, against the JSON Schemas."""

import copy
import json

from jsonschema import Draft202012Validator

from harness import (CASES, CELLAR, CLEAN, FINDINGS, INCOMPLETE, KIT, ROOT, GateTest, case_files,
                     damage_cells, kit_of, parse_lines, pocket_scene, read_json)

SCHEMAS = ROOT / "schemas"
REPORT = read_json(SCHEMAS / "report.schema.json")


def validator_of(name):
    return Draft202012Validator(read_json(SCHEMAS / f"{name}.schema.json"))


def report_validator(definition):
    return Draft202012Validator({"$defs": REPORT["$defs"], "$ref": f"#/$defs/{definition}"})


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, (dict, list)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from objects_in(child)


class Schemas(GateTest):
    def check_output(self, definition, *arguments, status=CLEAN):
        document = self.run_json(*arguments, status=status)
        report_validator(definition).validate(document)
        lines = parse_lines(self.run_program(*arguments, "--format", "jsonl", status=status).stdout)
        self.assertEqual(lines[-1]["type"], "summary")
        for line in lines:
            report_validator(definition + "Line").validate(line)
        for value in (document, lines[0], lines[-1]):
            validator_of("report").validate(value)
        return document

    def check_queries(self, *place):
        for listing in ([], ["--cells"], ["--tiles"]):
            self.check_output("query", "query", "w.wsdb", *listing)
            self.check_output("query", "query", "w.wsdb", *listing, *place)

    def test_schemas_are_schemas(self):
        for path in SCHEMAS.glob("*.schema.json"):
            Draft202012Validator.check_schema(read_json(path))

    def test_case_files_are_valid_rules(self):
        for case in case_files():
            with self.subTest(case=case.name):
                validator_of("rules").validate(read_json(case))

    def test_shards(self):
        self.audit_into_world(self.write("k.json", kit_of(CELLAR)))
        report = self.run_json("scan", "w.wsdb", "--shard", "1/2", "--out", "1.part")
        self.assertEqual((report["shard"], report["shards"]), (1, 2))
        self.check_output("parts", "merge", "w.wsdb", "1.part", "k.json", "--check", status=INCOMPLETE)
        self.check_output("shard", "scan", "w.wsdb", "--shard", "0/2", "--out", "0.part")
        self.check_output("audit", "merge", "w.wsdb", ".", status=FINDINGS)

    def test_views(self):
        self.audit_into_world(self.write("k.json", kit_of(CELLAR, view={"planes": 1, "stride": 1})))
        self.assertTrue(self.check_output("view", "view", "w.wsdb")["samples"])
        self.check_output("view", "view", "w.wsdb", "--at", "0,0")

    def test_findings_of_every_kind(self):
        kinds = set()
        budgets = {"weights": {"*": {"cost": 2, "memory": 2}}, "view": {"cost": 1, "stride": 1},
                   "streaming": {"memory": 1}}
        cellar = self.write("cellar.json", kit_of(CELLAR, minCavityVolume=1, **budgets))
        for source in [cellar, *(CASES / f"{name}.json" for name in ("kit", "keys", "flat1", "linked1"))]:
            report = self.check_output("audit", "audit", source, status=FINDINGS)
            kinds |= {finding["kind"] for finding in report["findings"]}
        self.assertEqual(kinds, set(REPORT["$defs"]["kind"]["enum"]))

    def test_every_command(self):
        self.check_output("import", "generate", "--size", 64, "--db", "g.wsdb")
        self.check_output("import", "import", KIT, "--db", "w.wsdb")
        self.check_output("info", "info", "w.wsdb")
        self.check_output("audit", "scan", "w.wsdb", status=FINDINGS)
        self.check_output("info", "info", "w.wsdb")
        self.check_queries("--map", "storeroom", "--at", "6,6")

    def test_why_and_kit(self):
        self.audit_into_world(CASES / "keys.json")
        for place in ("5,1", "9,1", "1,3", "0,0", "40,40"):
            self.check_output("why", "why", "w.wsdb", "--map", "keep", "--at", place)
        self.check_output("kit", "kit", "w.wsdb")
        self.check_output("kit", "kit", "w.wsdb", "--map", "cellar")

    def test_edits_and_exports(self):
        self.run_program("import", self.write("k.json", kit_of(pocket_scene("a", 3))), "--db", "w.wsdb")
        for place in ("--at=2,0", "--box=3,0,4,0", "--sphere=5,0,0,1", "--fill=0,0"):
            self.check_output("edit", "edit", "w.wsdb", "--module", "wall", place)
        for place in ("--box=0,0,2,1,0,3", "--at=1,0,5"):
            self.check_output("edit", "edit", "w.wsdb", "--add", "--module", "wall", place)
        self.check_output("edit", "edit", "w.wsdb", "--module", "floor", "--fill=0,0,4")
        self.run_program("edit", "w.wsdb", "--carve", "--at=0,0,2")
        self.check_output("edit", "undo", "w.wsdb")
        self.assertEqual(len(self.check_output("info", "info", "w.wsdb")["edits"]), 15)
        self.check_output("edit", "redo", "w.wsdb")
        self.check_output("export", "export", "w.wsdb", "--out", "e.json")
        validator_of("rules").validate(json.loads(self.read("e.json")))

    def test_the_gate(self):
        self.make_one_of_each()
        self.check_output("render", "render", "w.wsdb", "--out", "w.png")
        self.check_output("copy", "copy", "w.wsdb", "old.wsdb", "--force")
        self.check_output("audit", "audit", "k.json", "--db", "w.wsdb", "--baseline", "accepted",
                          status=FINDINGS)
        self.check_output("query", "query", "w.wsdb", "--baseline", "accepted", "--standing", "fixed,waived")
        self.check_output("diff", "diff", "old.wsdb", "w.wsdb")
        self.check_output("diff", "diff", "w.wsdb", "old.wsdb")
        self.check_output("baseline", "baseline", "w.wsdb", "--out", "accepted")
        self.check_output("history", "history", "w.wsdb")

    def test_damage(self):
        self.audit_into_world(KIT)
        self.check_output("verify", "verify", "w.wsdb")
        damage_cells(self.folder / "w.wsdb")
        self.check_output("verify", "verify", "w.wsdb", status=INCOMPLETE)

    def test_stream_events(self):
        self.run_program("import", KIT, "--db", "w.wsdb", "--cell", 4)
        route = self.write("r.csv", "0,0,0\n0,7,7\n0,0,7\n0,7,0\n")
        lines = parse_lines(self.run_program("stream", "w.wsdb", "--route", route, "--map", "storeroom",
                                             "--range", 0, "--margin", 0, "--format", "jsonl").stdout)
        self.assertEqual({line["event"] for line in lines}, {"load", "unload", "finding", "summary"})
        for line in lines:
            report_validator("streamLine").validate(line)

    def test_stale_results(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("a"))))
        self.write("k.json", kit_of(pocket_scene("a", 2), pocket_scene("b")))
        self.run_program("import", "k.json", "--db", "w.wsdb")
        self.check_output("info", "info", "w.wsdb")
        self.check_queries("--map", "a", "--at", "3,0")

    def test_kit_summaries(self):
        for source in (KIT, CASES / "flat1.json"):
            summary = self.run_program("audit", source, "--format", "kit", status=FINDINGS).stdout
            validator_of("kit").validate(json.loads(summary))

    def test_a_misspelt_key_is_caught_in_every_object(self):
        documents = [
            (report_validator("audit"), self.audit_into_world(KIT)),
            (report_validator("info"), self.run_json("info", "w.wsdb")),
            (report_validator("query"), self.run_json("query", "w.wsdb", "--cells")),
            (report_validator("query"),
             self.run_json("query", "w.wsdb", "--tiles", "--map", "storeroom", "--at", "6,6")),
            (validator_of("kit"), read_json(CASES / "kit.expected-kit.json")),
        ]
        for validator, document in documents:
            for index, _ in enumerate(objects_in(document)):
                changed = copy.deepcopy(document)
                part = list(objects_in(changed))[index]
                key, value = part.popitem()
                part[key + "x"] = value
                self.assertFalse(validator.is_valid(changed), key)
