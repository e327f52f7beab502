"""verify and copy."""

import json

from harness import FINDINGS, INCOMPLETE, KIT, ProgramTest, damage_cells, without


class Verify(ProgramTest):
    def setUp(self):
        super().setUp()
        self.report = self.audit_into_world(self.write("k.json", KIT.read_bytes()), "--cell", 4)
        self.cells = self.report["work"]["cellsTotal"]

    def test_a_sound_world(self):
        report = self.run_json("verify", "w.wsdb")
        self.assertEqual((report["damage"], report["checked"]["cells"]), ([], self.cells))
        self.assertIn("no damage", self.run_program("verify", "w.wsdb").stdout)

    def test_damaged_cells_are_named_and_never_pass(self):
        damage_cells(self.folder / "w.wsdb")
        report = self.run_json("verify", "w.wsdb", "--limit", 2, status=INCOMPLETE)
        self.assertEqual((report["damaged"], len(report["damage"]), report["truncated"]),
                         (self.cells, 2, True))
        self.assertRegex(self.run_program("verify", "w.wsdb", status=INCOMPLETE).stdout,
                         "cell 1,1 in storeroom")
        self.assert_refused(["scan", "w.wsdb", "--report", "junit=r.xml"], "damaged", status=INCOMPLETE)
        self.assertNotIn("r.xml", self.files())
        self.assertEqual(without(self.audit_into_world("k.json"), "work"), without(self.report, "work"))
        self.run_program("verify", "w.wsdb")

    def test_a_file_that_is_cut_short(self):
        self.write("w.wsdb", self.read("w.wsdb")[:9000])
        report = self.run_json("verify", "w.wsdb", status=INCOMPLETE)
        self.assertEqual(report["damage"][0]["part"], "file")

    def test_a_file_that_is_no_world(self):
        self.assert_refused(["verify", "k.json"], "k.json")
        self.assert_refused(["verify", "missing.wsdb"], "missing.wsdb")


class Copy(ProgramTest):
    def setUp(self):
        super().setUp()
        self.audit_into_world(self.write("k.json", KIT.read_bytes()))

    def test_it_is_one_file_with_the_same_answers(self):
        report = self.run_json("copy", "w.wsdb", "c.wsdb")
        self.assertEqual(report, {"file": "c.wsdb", "fileBytes": len(self.read("c.wsdb"))})
        self.assertEqual([name for name in self.files() if name.startswith("c.")], ["c.wsdb"])
        self.assertEqual(self.run_json("query", "c.wsdb"), self.run_json("query", "w.wsdb"))
        self.assertEqual(self.run_json("scan", "c.wsdb", status=FINDINGS)["work"]["cellsDecoded"], 0)

    def test_in_any_folder_it_names_the_same_sources(self):
        (self.folder / "kept" / "old").mkdir(parents=True)
        findings, former = self.run_json("query", "w.wsdb"), "w.wsdb"
        self.assertIn('"k.json"', json.dumps(findings))
        for copy in ("kept/old/a.wsdb", "kept/b.wsdb", "c.wsdb"):
            self.run_program("copy", former, copy)
            self.assertEqual(self.run_json("query", copy), findings)
            self.run_program("verify", copy)
            again = self.run_program("audit", "k.json", "--db", copy, "--format", "json", status=FINDINGS)
            self.assertEqual((again.stderr, json.loads(again.stdout)["work"]["cellsDecoded"]), ("", 0))
            former = copy

    def test_what_it_will_not_replace(self):
        self.run_program("copy", "w.wsdb", "c.wsdb")
        self.assert_refused(["copy", "w.wsdb", "c.wsdb"], "--force")
        self.run_program("copy", "w.wsdb", "c.wsdb", "--force")
        self.assert_refused(["copy", "w.wsdb", "./w.wsdb", "--force"], "the world itself")
        self.assert_refused(["copy", "w.wsdb", "k.json", "--force"], "overwrite the source")
        self.assertEqual(self.read("k.json"), KIT.read_bytes())
