"""Runs the commands of docs/ci.md, as they stand there, on a small project."""

import json
import os
import re
import subprocess
from xml.etree import ElementTree

import yaml

from harness import BAD_INPUT, CLEAN, FINDINGS, HANG_SECONDS, INCOMPLETE, PROGRAM, ROOT, ProgramTest

SECTIONS = re.split(r"^## ", (ROOT / "docs" / "ci.md").read_text(encoding="utf-8"), flags=re.MULTILINE)


def recipe(title):
    section = next(text for text in SECTIONS if text.startswith(title))
    return re.search(r"^```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL)[1]


class Recipes(ProgramTest):
    def setUp(self):
        super().setUp()
        self.environment.update(PATH=os.path.dirname(PROGRAM) + os.pathsep + os.environ["PATH"],
                                GITHUB_SHA="abc123", CI_COMMIT_SHORT_SHA="abc123",
                                GITHUB_STEP_SUMMARY="summary")
        self.draw(".....@.")
        self.shell(recipe("Once"), CLEAN)

    def draw(self, row):
        self.write("maps/town.map", f"type octile\nheight 9\nwidth {len(row)}\nmap\n" + f"{row}\n" * 9)

    def shell(self, script, status):
        result = subprocess.run(["sh", "-c", script], cwd=self.folder, env=self.environment, text=True,
                                capture_output=True, timeout=HANG_SECONDS)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def pass_then_fail(self, script):
        passed = self.shell(script, CLEAN)
        self.draw(".....@.@.")
        return passed, self.shell(script, FINDINGS)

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
