"""What `init` writes, and where."""

import json
import subprocess

from harness import FINDINGS, ProgramTest, kit_of, room

DEFAULT = "worldscan.rules.json"

SEALED_ROOM = """<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="walls" tilewidth="16" tileheight="16" tilecount="2"/>
 <layer id="1" name="Collision" width="4" height="1"><data encoding="csv">0,0,2,0</data></layer>
</map>
"""


class Init(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("my maps/room.tmx", SEALED_ROOM)

    def test_it_writes_rules_says_its_guesses_and_suggests_a_command_that_runs(self):
        text = self.run_program("init", "my maps").stdout
        self.assertEqual(self.files(), ["my maps", DEFAULT])
        self.assertIn("tiled", json.loads(self.read(DEFAULT)))
        self.assertRegex(text, "  - .*Collision")
        audit = subprocess.run(["bash", "-c", text.split("Next\n")[1]], cwd=self.folder, capture_output=True,
                               encoding="utf-8")
        self.assertEqual(audit.returncode, FINDINGS, audit.stderr)
        self.assertIn("unreachable at 3,0 (source 56,8)  my maps/room.tmx", audit.stdout)

    def test_an_existing_file_is_replaced_only_with_force(self):
        self.write("rules.json", "mine")
        self.assert_refused(["init", "my maps", "--out", "rules.json"], "rules.json exists", "--force")
        self.assertEqual(self.read("rules.json"), b"mine")
        self.run_program("init", "my maps", "--out", "rules.json", "--force")
        self.assertIn("tiled", json.loads(self.read("rules.json")))

    def test_a_source_is_never_replaced(self):
        source = "my maps/room.tmx"
        for operand in (source, "my maps"):
            self.assert_refused(["init", operand, "--out", source, "--force"], "would overwrite")
        self.assertEqual(self.read(source).decode(), SEALED_ROOM)

    def test_printed_rules_leave_the_guesses_to_standard_error(self):
        result = self.run_program("init", "my maps", "--out", "-")
        self.assertIn("tiled", json.loads(result.stdout))
        self.assertIn("Collision", result.stderr)
        self.assertEqual(self.files(), ["my maps"])

    def test_a_route_is_no_list_of_markers(self):
        self.write("k.json", kit_of(room("hall", "....")))
        self.write("walk.csv", "time,x,y\n0,0,0\n1,3,0\n")
        self.write("chests.csv", "x,y\n2,0\n")
        rules = self.run_program("init", "k.json", "--out", "-").stdout
        self.assertIn("chests.csv", rules)
        self.assertNotIn("walk.csv", rules)

    def test_a_failure_leaves_no_file(self):
        self.assert_refused(["init", "nowhere"], "nowhere")
        self.assertEqual(self.files(), ["my maps"])

    def test_an_audit_without_rules_suggests_it(self):
        self.write("my maps/attic.tmx", SEALED_ROOM)
        text = self.run_program("audit", "my maps", status=FINDINGS).stdout
        self.assertIn("No warps were read", text)
        self.assertIn(" init 'my maps'\n", text)

    def test_the_rules_may_lie_in_the_audited_folder(self):
        self.run_program("init", ".")
        for options in ([], ["--rules", DEFAULT]):
            report = self.run_json("audit", ".", *options, status=FINDINGS)
            self.assertEqual(report["violatingMaps"], ["room"])
