"""Where reports go, and what happens when they cannot get there."""

import json
import os
import resource
import stat

from harness import (CLEAN, FINDINGS, HANG_SECONDS, INCOMPLETE, KIT, ProgramTest, kit_of, parse_csv,
                     pocket_scene)


class Files(ProgramTest):
    def test_out_takes_its_format_from_the_extension_unless_told(self):
        self.assertEqual(self.run_program("audit", KIT, "--out", "r.json", status=FINDINGS).stdout, "")
        self.assertEqual(json.loads(self.read("r.json"))["violatingMaps"], ["storeroom"])
        self.run_program("audit", KIT, "--out", "r.json", "--format", "kit", status=FINDINGS)
        self.assertEqual(json.loads(self.read("r.json"))["violatingScenes"], ["storeroom"])
        self.assertEqual((self.files(), os.listdir(self.temporary)), (["r.json"], []))

    def test_several_reports_from_one_run(self):
        result = self.run_program("audit", KIT, "--report", "json=a=b.json", "--report=csv=r.csv",
                                  status=FINDINGS)
        self.assertIn("2 findings", result.stdout)
        self.assertEqual(json.loads(self.read("a=b.json")), self.run_json("audit", KIT, status=FINDINGS))
        self.assertEqual(len(parse_csv(self.read("r.csv").decode())), 2)

    def test_standard_output_by_name(self):
        for options in (["--report", "json=-"], ["--format", "json", "--out", "/dev/stdout"]):
            result = self.run_program("audit", KIT, *options, status=FINDINGS)
            self.assertIn("maps", json.loads(result.stdout))

    def test_a_link_and_the_permissions_survive(self):
        real = self.folder / self.write("kept/r.txt", "old")
        real.chmod(0o640)
        (self.folder / "link.txt").symlink_to("kept/r.txt")
        self.run_program("audit", KIT, "--out", "link.txt", status=FINDINGS)
        self.assertIn(b"storeroom", real.read_bytes())
        self.assertEqual(stat.S_IMODE(real.stat().st_mode), 0o640)


class Refusals(ProgramTest):
    def test_a_bad_destination_stops_the_run_before_it_starts(self):
        for options, cause in [(["--out", "missing/r.txt"], "make its folder"), (["--out", "."], "directory"),
                               (["--out", "./w.wsdb"], "the world"), (["--out", "w.wsdb-wal"], "the world"),
                               (["--out", "r", "--report", "csv=./r"], "two reports"),
                               (["--format", "json", "--report", "csv=-"], "two reports")]:
            with self.subTest(options=options):
                self.assert_refused(["audit", KIT, "--db", "w.wsdb", *options], cause)
                self.assertEqual(self.files(), [])

    def test_nothing_that_the_run_reads_is_overwritten(self):
        source, rules = self.write("maps/k.json", KIT.read_bytes()), self.write("rules.json", {})
        self.audit_into_world(source)
        (self.folder / "alias").symlink_to(source)
        before = [self.read(name) for name in (source, rules, "w.wsdb")]
        for line in (f"audit {source} --out {source}", f"audit {source} --out alias",
                     f"audit maps --out {source}", f"audit maps --rules {rules} --report json={rules}",
                     "audit maps --out w.wsdb", "scan w.wsdb --out w.wsdb",
                     f"scan w.wsdb --out {source}", f"query w.wsdb --out {source}"):
            with self.subTest(line=line):
                self.assert_refused(line.split(), "would overwrite")
                self.assertTrue([self.read(name) for name in (source, rules, "w.wsdb")] == before)


class Failures(ProgramTest):
    def test_a_failed_run_keeps_the_former_report(self):
        self.write("r.txt", "former")
        self.assert_refused(["audit", "absent.map", "--out", "r.txt"], "absent.map")
        self.assertEqual((self.read("r.txt"), self.files()), (b"former", ["r.txt"]))

    def test_so_does_a_write_that_fails_halfway(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("comb", 500))))
        self.write("r.json", "former")
        self.run_program("query", "w.wsdb", "--limit", 0, "--out", "r.json", status=INCOMPLETE,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000)))
        self.assertEqual((self.read("r.json"), self.files()), (b"former", ["k.json", "r.json", "w.wsdb"]))

    def test_a_full_disk_is_incomplete(self):
        self.assert_refused(["audit", KIT, "--out", "/dev/full"], "No space", status=INCOMPLETE)
        with open("/dev/full", "wb") as full:
            for arguments in (["audit", KIT], ["--help"]):
                self.assertIn("No space", self.run_program(*arguments, stdout=full, status=INCOMPLETE).stderr)

    def test_a_closed_pipe_ends_quietly_with_the_usual_status(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("comb", 5000))))
        for command, status in (("query", CLEAN), ("scan", FINDINGS)):
            process = self.start(command, "w.wsdb", "--limit", 0, "--format", "jsonl")
            process.stdout.readline()
            process.stdout.close()
            self.assertEqual((process.wait(HANG_SECONDS), process.stderr.read()), (status, b""))
