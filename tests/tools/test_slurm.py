"""worldscan-slurm against a real Slurm. The program beside it is a wrapper, to log jobs and fail them."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from harness import BAD_INPUT, CLEAN, FINDINGS, INCOMPLETE, PROGRAM, ROOT, ProgramTest, recipe, without
from slurm_cluster import MAX_ARRAY_SIZE, MISSING, PATIENCE_SECONDS, Cluster, wait_for

PRELOADS = Path(PROGRAM).parent / "tests" / "tools"
WRAPPER = """\
#!/bin/bash
here=$(dirname "$0")
if [[ $SLURM_JOB_ID ]]; then
    task=${{SLURM_ARRAY_TASK_ID-merge}}
    id=${{SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}}${{SLURM_ARRAY_TASK_ID:+_$task}}
    echo "$task $SLURM_JOB_PARTITION $SLURM_CPUS_PER_TASK $id" >>"$here/runs"
    [[ ! -f $here/before-$task ]] || source "$here/before-$task"
fi
exec {program} "$@"
"""
HOLD_ONCE = "[[ -d $here/held ]] || export HELD_SIGN=$here/held LD_PRELOAD=$here/libheld_rename.so"


class ScriptTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.bin = self.temporary / "bin"
        self.bin.mkdir()
        shutil.copy(ROOT / "tools" / "slurm" / "worldscan-slurm", self.bin)
        (self.bin / "worldscan").write_text(WRAPPER.format(program=shlex.quote(PROGRAM)))
        (self.bin / "worldscan").chmod(0o755)
        (self.bin / "runs").touch()

    def launch(self, *arguments):
        process = subprocess.Popen(
            [self.bin / "worldscan-slurm", *map(str, arguments)], cwd=self.folder, env=self.environment,
            text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def ended(self, process, status):
        out, err = process.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual(process.returncode, status, err)
        return out, err

    def assert_fails(self, arguments, status, *message_parts):
        out, err = self.ended(self.launch(*arguments), status)
        self.assertEqual(out, "")
        for part in message_parts:
            self.assertIn(part, err)
        return err


class Usage(ScriptTest):
    def test_help(self):
        for arguments in ["--help"], ["w.wsdb", "--help"]:
            self.assertIn("--shards N", self.ended(self.launch(*arguments), CLEAN)[0])

    def test_bad_arguments(self):
        for arguments, message in [("", "name the world first"), ("--shards 2 w", "name the world first"),
                                   ("w", "--shards takes"), ("w --shards=0", "--shards takes"),
                                   ("w --shards", "needs a value"), ("w --check", "scans nothing"),
                                   ("w --shards 2 --retries x", "--retries takes"),
                                   ("w --shards 2 --baseline=none", "none: cannot read"),
                                   ("w --shards 2 --sbatch mem", "in one word")]:
            self.assert_fails(arguments.split(), BAD_INPUT, message)

    def test_without_slurm(self):
        os.symlink(shutil.which("bash"), self.bin / "bash")
        self.environment["PATH"] = str(self.bin)
        self.assert_fails(["w.wsdb", "--shards", 2], BAD_INPUT, "sbatch is not on the PATH")


@unittest.skipIf(MISSING, f"Slurm is not installed: no {', '.join(MISSING)}")
class OnSlurm(ScriptTest):
    @classmethod
    def setUpClass(cls):
        cls.cluster = Cluster(PRELOADS / "libnamed_localhost.so")
        cls.addClassCleanup(cls.cluster.stop)
        cls.cluster.wait_until_ready()

    def setUp(self):
        super().setUp()
        self.environment = {**self.cluster.environment, "TMPDIR": str(self.temporary)}
        self.addCleanup(self.cluster.run, "scancel", f"--user={os.getuid()}")
        self.run_program("generate", "--kind", "terrain", "--size", 1024, "--db", "w.wsdb")
        shutil.copy(self.folder / "w.wsdb", self.folder / "alone.wsdb")
        self.work = self.folder / "w.wsdb.4-shards"

    def before(self, task, commands):
        (self.bin / f"before-{task}").write_text(commands)

    def runs(self):
        return sorted(line.split() for line in (self.bin / "runs").read_text().splitlines())

    def tasks_run(self):
        return " ".join(run[0] for run in self.runs())

    def launch_and_hold(self, shard):
        """Returns when that shard is in mid-run, and the three others have made their parts."""
        shutil.copy(PRELOADS / "libheld_rename.so", self.bin)
        self.before(shard, HOLD_ONCE)
        process = self.launch("w.wsdb", "--shards", 4, "--format", "json")
        wait_for(lambda: process.poll() is not None or (self.bin / "held").exists()
                 and len(list(self.work.glob("*.part"))) == 3, "the shards")
        self.assertIsNone(process.poll())
        return process

    def assert_as_one_scan(self, report):
        alone = self.run_json("scan", "alone.wsdb", status=FINDINGS)
        self.assertEqual(without(json.loads(report), "work"), without(alone, "work"))
        self.assertEqual(*(self.run_json("query", each, "--limit", 0) for each in ("w.wsdb", "alone.wsdb")))

    def assert_no_jobs(self):
        self.assertEqual(self.cluster.run("squeue", "--noheader", "--states=PENDING,RUNNING"), "")

    def test_the_daemons_listen_on_loopback_only(self):
        self.assertEqual(self.cluster.listening_addresses(), ["0100007F"] * 2)

    def test_only_a_killed_task_is_resubmitted(self):
        process = self.launch_and_hold(2)
        self.cluster.run("scancel", "--signal=KILL", "--full", self.runs()[2][3])
        report, progress = self.ended(process, FINDINGS)
        self.assertEqual(self.tasks_run(), "0 1 2 2 3 merge")
        self.assertRegex(progress, "(?s)shards 0-3 as.*shard 2 left no sound part.*shards 2 as")
        self.assert_as_one_scan(report)
        self.assertFalse(self.work.exists())
        self.assert_no_jobs()

    def test_an_interrupt_cancels_the_jobs_and_the_next_run_goes_on(self):
        process = self.launch_and_hold(1)
        while "3 of 4 shards ended, 1 running, 0 waiting" not in (line := process.stderr.readline()):
            self.assertTrue(line)
        self.assert_fails(["w.wsdb", "--shards", 4], INCOMPLETE, "another run is using")
        os.killpg(process.pid, signal.SIGINT)
        out, err = self.ended(process, INCOMPLETE)
        self.assertEqual(out, "")
        self.assertIn(f"kept in {self.work.resolve()}", err)
        self.assert_no_jobs()

        os.truncate(self.work / "3.part", (self.work / "3.part").stat().st_size - 1)
        report, progress = self.ended(self.launch("w.wsdb", "--shards", 4, "--format", "json"), FINDINGS)
        self.assertIn("2 sound parts of 4", progress)
        self.assertEqual(self.tasks_run(), "0 1 1 2 3 3 merge")
        self.assert_as_one_scan(report)

    def test_a_shard_that_always_fails(self):
        self.before(3, "echo the disk is full >&2; exit 3")
        self.assert_fails(["w.wsdb", "--shards", 4, "--retries", 1], INCOMPLETE, "the disk is full",
                          "gave up on shards 3")
        self.assertEqual(self.tasks_run(), "0 1 2 3 3")
        logs = [log.read_text() for log in self.work.glob("shard-3.*.log")]
        self.assertEqual(["the disk is full" in log for log in logs], [True, True])
        self.assert_no_jobs()

    def test_bad_input_is_not_tried_again(self):
        self.before(0, 'set -- "$@" --no-such-option')
        self.assert_fails(["w.wsdb", "--shards", 2], BAD_INPUT, "--no-such-option")
        self.assertEqual(self.tasks_run(), "0 1")
        self.assert_no_jobs()

    def test_a_killed_merge_is_resubmitted_alone_but_not_one_that_fails(self):
        self.before("merge", '! mkdir "$here/once" 2>/dev/null || kill -KILL $$; echo no room >&2; exit 3')
        self.assert_fails(["w.wsdb", "--shards", 2], INCOMPLETE, "the merge did not finish", "no room")
        self.assertEqual(self.tasks_run(), "0 1 merge merge")

    def test_options_and_odd_paths(self):
        self.run_json("scan", "alone.wsdb", status=FINDINGS)
        self.run_program("baseline", "alone.wsdb", "--out", "it's accepted")
        world = "a \"b\" 'c' %j $(d) *.part/é\\ w.wsdb"
        self.write(world, self.read("w.wsdb"))
        self.environment["SQUEUE_PARTITION"] = "main"
        report, _ = self.ended(self.launch(
            world, "--shards=3", "--partition", "brief", "--time", 20, "--threads", 2, "--full",
            "--sbatch", "--comment=a b", "--baseline", "it's accepted",
            "--report", "json=my $report", "--format=json"), CLEAN)
        self.assertEqual([run[:3] for run in self.runs()],
                         [[task, "brief", "2"] for task in ("0", "1", "2", "merge")])
        self.assertGreater(json.loads(report)["gate"]["unchanged"], 0)
        self.assertEqual(json.loads(self.read("my $report"))["gate"], json.loads(report)["gate"])
        self.assertEqual(list((self.folder / world).parent.glob("*-shards")), [])
        merge = self.runs()[-1][3]
        self.assertEqual(self.cluster.run("squeue", "-h", "--states=all", "-o%k,%l", "-j", merge),
                         "a b,20:00\n")

    def test_the_command_in_the_manual(self):
        self.run_json("scan", "alone.wsdb", status=FINDINGS)
        self.run_program("baseline", "alone.wsdb", "--out", "worldscan.baseline")
        self.write("world.wsdb", self.read("w.wsdb"))
        self.ended(self.launch(*shlex.split(recipe("Slurm", "cluster.md"))[1:]), CLEAN)
        self.assertIn(b"</html>", self.read("worldscan.html"))

    def test_what_cannot_run_is_refused(self):
        for options, message in [([MAX_ARRAY_SIZE + 1], f"MaxArraySize = {MAX_ARRAY_SIZE}"),
                                 ([2, "--partition", "none"], "invalid partition"),
                                 ([2, "--partition", "brief", "--time", 31], "start (PartitionTimeLimit)"),
                                 ([2, "--formt", "json"], "--formt"), ([2, "--threads", 0], "--threads"),
                                 ([2, "--scratch", "a\\b"], "backslash")]:
            self.assert_fails(["w.wsdb", "--shards", *options], BAD_INPUT, message)
            self.assert_no_jobs()
        self.assert_fails(["none.wsdb", "--shards", 2], BAD_INPUT, "none.wsdb: no such world")
        self.assertEqual(self.runs(), [])
        self.assertEqual(list(self.folder.glob("*-shards")), [])
