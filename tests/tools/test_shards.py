"""scan --shard and merge."""

import os
import shutil

from harness import FINDINGS, INCOMPLETE, KIT, ProgramTest, without

SHARDS = 5


class Shards(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program("import", self.write("k.json", KIT.read_bytes()), "--db", "w.wsdb", "--cell", 4)
        shutil.copy(self.folder / "w.wsdb", self.folder / "plain.wsdb")
        (self.folder / "parts").mkdir()

    def run_shards(self, world="w.wsdb", count=SHARDS):
        running = [self.start("scan", world, "--shard", f"{index}/{count}", "--out", f"parts/{index}.part")
                   for index in range(count)]
        self.assertEqual([process.wait() for process in running], [0] * count)

    def assert_merges_as_scan(self, *parts):
        self.assertEqual(without(self.run_json("merge", "w.wsdb", *parts, status=FINDINGS), "work"),
                         without(self.run_json("scan", "plain.wsdb", status=FINDINGS), "work"))

    def test_many_at_once_change_nothing_and_merge_in_any_order(self):
        before = self.files()
        self.run_shards()
        self.assertEqual((self.files(), self.read("w.wsdb")), (before, self.read("plain.wsdb")))
        self.assert_merges_as_scan(*(f"parts/{index}.part" for index in reversed(range(SHARDS))))

    def test_more_shards_than_cells(self):
        self.run_shards(count=self.run_json("scan", "plain.wsdb", status=FINDINGS)["work"]["cellsTotal"] + 3)
        self.assert_merges_as_scan("parts")

    def test_an_import_in_another_place_will_do(self):
        source = self.write("far/away/k.json", KIT.read_bytes())
        self.run_program("import", source, "--db", "far/other.wsdb", "--cell", 4)
        self.run_shards("far/other.wsdb")
        self.assert_merges_as_scan("parts/")

    def test_a_read_only_folder(self):
        (self.folder / "share").mkdir()
        self.run_program("copy", "w.wsdb", "share/w.wsdb")
        (self.folder / "share").chmod(0o555)
        self.addCleanup((self.folder / "share").chmod, 0o755)
        (self.folder / "parts").chmod(0o777)
        self.run_unprivileged("scan", "share/w.wsdb", "--shard", "0/1", "--out", "parts/0.part",
                              "--threads", 3)
        self.assert_merges_as_scan("parts")

    def test_the_gate_and_the_history(self):
        self.run_shards()
        self.run_program("merge", "w.wsdb", "parts", "--label", "night", "--report", "junit=r.xml",
                         status=FINDINGS)
        self.run_program("baseline", "w.wsdb", "--out", "accepted")
        self.run_program("merge", "w.wsdb", "parts", "--baseline", "accepted")
        self.assertEqual(self.run_json("history", "w.wsdb")["scans"][0]["label"], "night")
        self.assertIn(b"<failure", self.read("r.xml"))

    def test_faults_are_named_and_nothing_is_reported(self):
        self.assert_refused(["merge", "w.wsdb", "parts"], "all parts are missing", status=INCOMPLETE)
        self.run_shards()
        os.remove(self.folder / "parts/1.part")
        self.write("parts/3.part", self.read("parts/3.part")[:-1])
        parts = [f"parts/{index}.part" for index in (0, 0, 1, 2, 3, 4)]
        self.assert_refused(["merge", "w.wsdb", *parts, "k.json", "--report", "junit=r.xml"],
                            "missing: parts/1.part, 1/5", "cut short: 3/5", "doubled: 0/5",
                            "not a part: k.json", status=INCOMPLETE)
        self.assertNotIn("r.xml", self.files())
        checked = self.run_json("merge", "w.wsdb", "parts", "--check", status=INCOMPLETE)
        self.assertEqual([part["state"] for part in checked["parts"]],
                         ["sound", "missing", "sound", "cutShort", "sound"])
        self.run_shards()
        self.assertTrue(self.run_json("merge", "w.wsdb", "parts", "--check")["complete"])
        self.assertEqual(self.read("w.wsdb"), self.read("plain.wsdb"))

    def test_bad_usage(self):
        shard = ["scan", "w.wsdb", "--shard", "0/2"]
        for text in ("2/2", "0/0", "1", "/2", "1/", "-1/2", "a/b", "0/2/3", "0/1000001"):
            self.assert_refused(["scan", "w.wsdb", "--shard", text, "--out", "p"], "needs I/N")
        self.assert_refused(shard, "--out 0.part")
        self.assert_refused([*shard, "--out", "p", "--rules", "k.json"], "worldscan import")
        self.assert_refused([*shard, "--out", "p", "--label", "x"], "give --label to the merge")
        self.assert_refused([*shard, "--out", "p", "--format", "junit"], "no format junit")
        self.assert_refused([*shard, "--out", "w.wsdb"], "overwrite the world")
        self.assert_refused([*shard, "--out", "k.json"], "overwrite the source")
        self.assert_refused(["merge", "w.wsdb"], "usage: worldscan merge WORLD PART...")
        self.assert_refused(["merge", "w.wsdb", "w.wsdb"], "the world itself")
        self.assertNotIn("p", self.files())
