"""scan --shard and merge."""

import os
import pty
import shutil
import subprocess
import sys

from harness import BAD_INPUT, FINDINGS, INCOMPLETE, KIT, ProgramTest, without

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

    def test_faults_of_one_kind_get_their_remedy(self):
        self.assert_refused(["merge", "w.wsdb", "prats"], "missing: prats; check the name", status=INCOMPLETE)
        self.assert_refused(["merge", "w.wsdb", ""], 'missing: ""; check the name', status=INCOMPLETE)
        self.run_shards(count=3)
        self.assert_refused(["merge", "w.wsdb", "parts/1.part"], "missing: 0/3, 2/3; run their shards\n",
                            status=INCOMPLETE)

    def test_what_an_earlier_run_left_is_not_to_be_run_again(self):
        self.run_shards(count=4)
        self.run_program("edit", "w.wsdb", "--map", "storeroom", "--carve", "--at", "0,0")
        self.assert_refused(["merge", "w.wsdb", "parts"], "run their shards on this world", status=INCOMPLETE)
        self.run_shards(count=2)
        self.assert_refused(["merge", "w.wsdb", "parts"],
                            "from other content: 2/4 (parts/2.part), 3/4 (parts/3.part); leave them out",
                            status=INCOMPLETE)

    def test_a_whole_set_is_not_outvoted(self):
        self.run_shards()
        self.run_shards(count=2)
        self.assert_refused(["merge", "w.wsdb", "parts"], "merged; of another number of shards: 2/5",
                            "4/5 (parts/4.part); leave them out", status=INCOMPLETE)

    def test_a_shard_names_a_write_that_was_cut_off(self):
        cut_off = ("import os, sqlite3; world = sqlite3.connect('w.wsdb');"
                   "world.execute('PRAGMA cache_size = 1');"
                   "world.execute('UPDATE cell SET data = zeroblob(90000)'); os._exit(0)")
        subprocess.run([sys.executable, "-c", cut_off], cwd=self.folder, check=True)
        self.assert_refused(["scan", "w.wsdb", "--shard", "0/1", "--out", "parts/0.part"], "was cut off",
                            "worldscan info", status=INCOMPLETE)
        self.run_program("info", "w.wsdb")
        self.run_shards()
        self.assert_merges_as_scan("parts")

    def test_long_paths_hide_no_fault(self):
        self.run_shards()
        far = "/".join(["d" * 200] * 2)
        shutil.copytree(self.folder / "parts", self.folder / far)
        shutil.copy(self.folder / "w.wsdb", self.folder / far)
        self.write(f"{far}/1.part", self.read("parts/1.part")[:-1])
        self.write(f"{far}/twin.part", self.read("parts/2.part"))
        self.write(f"{far}/log.part", "a log")
        self.assert_refused(["merge", f"{far}/w.wsdb", far],
                            "not a part: log.part; cut short: 1/5; doubled: 2/5; "
                            "`worldscan merge --check` gives the remedy for each\n", status=INCOMPLETE)

    def test_a_part_in_a_closed_folder_is_not_called_missing(self):
        self.run_shards(count=1)
        (self.folder / "parts").chmod(0o444)
        self.addCleanup((self.folder / "parts").chmod, 0o755)
        result = self.run_unprivileged("merge", "w.wsdb", "parts", "--check", status=INCOMPLETE)
        self.assertIn("parts/0.part: unreadable; check its permissions", result.stdout)

    def test_a_part_may_go_to_a_pipe_but_not_to_a_terminal(self):
        shard = ["scan", "w.wsdb", "--shard", "0/1", "--out", "-"]
        self.write("parts/0.part", self.start(*shard).communicate()[0])
        self.assert_merges_as_scan("parts")
        screen, device = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, device)
        self.assertIn("a terminal cannot", self.run_program(*shard, stdout=device, status=BAD_INPUT).stderr)

    def test_a_shard_counts_the_cells_around_its_own(self):
        self.run_program("generate", "--kind", "noise", "--size", 32, "--cell", 16, "--db", "noise.wsdb")
        result = self.run_program("scan", "noise.wsdb", "--shard", "0/4", "--out", "p", "--verbose")
        self.assertIn("Decoded 4 cells for a share of 1 (", result.stderr)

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
