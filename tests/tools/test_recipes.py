"""Runs the commands of docs/ci.md and the recipes of docs/cluster.md, as they stand there."""

import collections
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import yaml

from harness import BAD_INPUT, CLEAN, FINDINGS, HANG_SECONDS, INCOMPLETE, PROGRAM, ProgramTest, recipe


class RecipeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.environment.update(PATH=os.path.dirname(PROGRAM) + os.pathsep + os.environ["PATH"],
                                GITHUB_SHA="abc123", CI_COMMIT_SHORT_SHA="abc123",
                                GITHUB_STEP_SUMMARY="summary")
        self.draw(".....@.")
        self.shell(recipe("Once"), CLEAN)

    def draw(self, row):
        self.write("maps/town.map", f"type octile\nheight 9\nwidth {len(row)}\nmap\n" + f"{row}\n" * 9)

    def shell(self, script, status, folder="."):
        result = subprocess.run(["sh", "-c", script], cwd=self.folder / folder, env=self.environment,
                                text=True, capture_output=True, timeout=HANG_SECONDS)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def pass_then_fail(self, script):
        passed = self.shell(script, CLEAN)
        self.draw(".....@.@.")
        return passed, self.shell(script, FINDINGS)


class Recipes(RecipeTest):
    def test_github_actions(self):
        steps = yaml.safe_load(recipe("GitHub"))["jobs"]["maps"]["steps"]
        audit, summary = (step["run"] for step in steps if "run" in step)
        self.pass_then_fail(audit)
        self.shell(summary, CLEAN)
        self.assertIn(b"failed: 1 new or worsened error", self.read("summary"))
        self.assertIn(b"<svg", self.read(steps[-2]["with"]["path"]))
        results = json.loads(self.read(steps[-1]["with"]["sarif_file"]))["runs"][0]["results"]
        self.assertEqual([result["baselineState"] for result in results], ["new", "unchanged"])
        self.assertEqual(self.run_json("history", "world.wsdb")["scans"][-1]["label"], "abc123")

    def test_gitlab(self):
        job = yaml.safe_load(recipe("GitLab"))["worldscan"]
        self.pass_then_fail("".join(job["script"]))
        suites = ElementTree.fromstring(self.read(job["artifacts"]["reports"]["junit"]))
        self.assertEqual(suites.get("failures"), "1")
        self.assertLessEqual({*job["artifacts"]["paths"], *job["cache"]["paths"]}, set(self.files()))

    def test_a_map_that_has_vanished_stops_the_job(self):
        os.rename(self.folder / "maps/town.map", self.folder / "maps/town.bak")
        self.write("maps/other.map", "type octile\nheight 9\nwidth 9\nmap\n" + ".........\n" * 9)
        self.assertIn("lacks 1 map of the baseline: town", self.shell(recipe("cron"), INCOMPLETE))

    def test_cron(self):
        passed, failed = self.pass_then_fail(recipe("cron"))
        self.assertEqual(passed, "")
        self.assertIn("Failed: 1 new or worsened error", failed)
        self.assertIn(b"1 new, 0 worsened", self.read("changes.txt"))
        self.write("maps/town.map", "type octile\nheight 9\n")
        self.assertIn("town.map", self.shell(recipe("cron"), BAD_INPUT))
        self.assertNotIn("nightly.txt", self.files())


class ClusterRecipes(RecipeTest):
    def setUp(self):
        super().setUp()
        self.environment.update(PARALLEL_HOME=str(self.temporary))

    def new_runner(self, *, checkout):
        runner = Path(tempfile.mkdtemp(dir=self.temporary))
        if checkout:
            shutil.copytree(self.folder, runner, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.wsdb*"))
        return runner

    def run_github_job(self, job, artefacts, status=CLEAN):
        runner = self.new_runner(checkout=job["steps"][0]["uses"].startswith("actions/checkout"))
        for step in job["steps"]:
            action, settings = step.get("uses", ""), step.get("with", {})
            if "upload" in action:
                artefacts[settings["name"]] = runner / settings["path"]
            elif "download" in action:
                for name in artefacts if settings.get("merge-multiple") else [settings["name"]]:
                    shutil.copy(artefacts[name], runner)
            elif "run" in step:
                output = self.shell(step["run"], status, runner)
        return output

    def run_github(self, status, lose=None):
        jobs, artefacts = yaml.safe_load(recipe("GitHub", "cluster.md"))["jobs"], {}
        self.run_github_job(jobs["import"], artefacts)
        shards = jobs["scan"]["strategy"]["matrix"]["shard"]
        for shard in set(shards) - {lose}:
            job = json.dumps(jobs["scan"]).replace("${{ matrix.shard }}", str(shard))
            job = job.replace("${{ strategy.job-total }}", str(len(shards)))
            self.run_github_job(json.loads(job), artefacts)
        return self.run_github_job(jobs["merge"], artefacts, status)

    def run_gitlab(self, status):
        artefacts = collections.defaultdict(list)
        for name, job in yaml.safe_load(recipe("GitLab", "cluster.md")).items():
            count = job.get("parallel", 1)
            for index in range(1, count + 1):
                runner = self.new_runner(checkout=True)
                for need in job.get("needs", []):
                    for path in artefacts[need]:
                        shutil.copy(path, runner)
                self.environment.update(CI_NODE_INDEX=str(index), CI_NODE_TOTAL=str(count))
                output = self.shell("".join(job["script"]), status if name == "merge" else CLEAN, runner)
                for pattern in job.get("artifacts", {}).get("paths", []):
                    artefacts[name] += runner.glob(pattern)
        return output

    def run_parallel(self, status):
        self.run_program("import", "maps/", "--db", "world.wsdb")
        return self.shell(recipe("GNU parallel", "cluster.md"), status)

    def assert_gates(self, run):
        run(CLEAN)
        self.draw(".....@.@.")
        self.assertIn("Failed: 1 new or worsened error", run(FINDINGS))

    @unittest.skipUnless(shutil.which("parallel"), "GNU parallel is not installed")
    def test_gnu_parallel(self):
        self.assert_gates(self.run_parallel)

    def test_github_matrix(self):
        self.assert_gates(self.run_github)
        self.assertIn("2/4", self.run_github(INCOMPLETE, lose=2))

    def test_gitlab_matrix(self):
        self.assert_gates(self.run_gitlab)
