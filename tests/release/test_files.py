"""The world, baseline and rules of each release give the answers that they gave then."""

import contextlib
import shutil
import sqlite3

from jsonschema import Draft202012Validator

from answers import BASELINE, SCAN, WORLD, ask, differences, run
from harness import INCOMPLETE, ROOT, kit_of, read_json, room
from releases import RELEASES, ReleaseTest

AUDIT = f"audit maps --rules rules.json --db {WORLD}"


def keys_in(value):
    if isinstance(value, dict):
        yield from value
    if isinstance(value, (dict, list)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from keys_in(child)


class Files(ReleaseTest):
    def run_sql(self, script):
        with contextlib.closing(sqlite3.connect(self.folder / WORLD)) as database:
            database.executescript(script)

    def assert_answers(self, command=""):
        """The first question is a scan."""
        for question, answer in read_json(self.folder / "answers.json").items():
            if question.startswith(command):
                self.assertEqual(list(differences(answer, ask(self.folder, question)))[:5], [], question)

    def test_a_world_needs_nothing_beside_it(self):
        for _ in self.each_release():
            shutil.rmtree(self.folder / "maps")
            (self.folder / "rules.json").unlink()
            self.run_program("verify", WORLD)
            self.assert_answers()
            run(self.folder, f"scan {WORLD} --full")
            self.assert_answers()
            self.run_program("verify", WORLD)

    def test_a_cache_of_another_version_is_rebuilt(self):
        for _ in self.each_release():
            self.run_sql("UPDATE world SET cache_version = -1; UPDATE cache_summary SET data = x'00';"
                         "CREATE TABLE cache_of_old (x)")
            before = self.read(WORLD)
            self.assert_refused(["query", WORLD], f"worldscan scan {WORLD}", status=INCOMPLETE)
            self.run_program("verify", WORLD)
            self.assert_answers("export")
            self.assertEqual(self.read(WORLD), before)
            self.assert_answers()
            self.assertNotIn("cache_of_old", self.schema_names())

    def schema_names(self):
        with contextlib.closing(sqlite3.connect(self.folder / WORLD)) as database:
            return [name for name, in database.execute("SELECT name FROM sqlite_schema")]

    def test_its_edits_can_be_taken_back_and_made_again(self):
        for _ in self.each_release():
            edits = self.run_json("info", WORLD)["edits"]
            self.run_program("redo", WORLD)
            for _ in edits:
                self.run_program("undo", WORLD)
            self.assert_is_as_accepted()
            for edit in edits:
                if not edit["undone"]:
                    self.run_program("redo", WORLD)
            self.assert_answers()

    def assert_is_as_accepted(self):
        gate = ask(self.folder, SCAN)["gate"]
        accepted = [line for line in self.read(BASELINE).decode().splitlines()
                    if line.startswith('"') and not line.endswith(" scanned")]
        self.assertEqual([gate[key] for key in ("new", "worsened", "fixed", "unchanged")],
                         [0, 0, 0, len(accepted)])

    def test_it_can_be_scanned_in_shards(self):
        for _ in self.each_release():
            run(self.folder, f"import maps --db {WORLD}")  # a shard cannot renew a foreign cache
            for index in range(2):
                run(self.folder, f"scan {WORLD} --full --shard {index}/2 --out {index}.part")
            merged = ask(self.folder, SCAN.replace(f"scan {WORLD}", f"merge {WORLD} 0.part 1.part"))
            self.assertEqual(list(differences(read_json(self.folder / "answers.json")[SCAN], merged)), [])

    def test_its_sources_can_be_imported_again_under_its_edits(self):
        for _ in self.each_release():
            run(self.folder, AUDIT)
            self.assert_answers()

    def test_its_rules_give_the_findings_of_its_baseline(self):
        for _ in self.each_release():
            (self.folder / WORLD).unlink()
            self.assertEqual(run(self.folder, AUDIT + " --cell 4").stderr, "")
            self.assert_is_as_accepted()

    def test_its_rules_are_valid_and_use_every_key(self):
        validator = Draft202012Validator(read_json(ROOT / "schemas" / "rules.schema.json"))
        for release in RELEASES:
            files = [read_json(release / "rules.json"), read_json(release / "maps" / "town.json")]
            for rules in files:
                validator.validate(rules)
            paths = [line.split()[1] for line in (release / "promises.txt").read_text().splitlines()
                     if line.startswith("rules ")]
            keys = {key for path in paths for key in path.replace("[]", "").split(".")[1:]}
            self.assertEqual(keys - set(keys_in(files)), set())

    def test_each_finding_has_an_id_of_its_own(self):
        for _ in self.each_release():
            ids = [finding["id"] for finding in ask(self.folder, SCAN)["findings"]]
            self.assertEqual(len(set(ids)), len(ids))

    def test_a_colon_in_a_name_does_not_make_two_ids_alike(self):
        places = [("a", "b:c"), ("a:b", "c"), ("a%3Ab", "c")]
        markers = [{"id": name, "kind": "item", "map": where, "at": [2, 0]} for where, name in places]
        kit = kit_of(*(room(where, ".#.") for where, _ in places), markers=markers)
        findings = self.audit_into_world(self.write("k.json", kit))["findings"]
        self.assertEqual({finding["id"] for finding in findings if finding["kind"] == "marker"},
                         {"marker:a:b:c@2,0,0", "marker:a%3Ab:c@2,0,0", "marker:a%253Ab:c@2,0,0"})

    def test_newer_files_are_refused_untouched(self):
        next(self.each_release())
        self.write("newer.baseline", b"worldscan baseline 999\n" + self.read(BASELINE).split(b"\n", 1)[1])
        self.assert_refused(["scan", WORLD, "--baseline", "newer.baseline"], "999")
        self.run_sql("PRAGMA user_version = 999")
        before = self.read(WORLD), self.files()
        for command in (AUDIT, f"scan {WORLD}", f"query {WORLD}", f"undo {WORLD}", f"verify {WORLD}",
                        f"copy {WORLD} copy.wsdb", f"generate --db {WORLD}"):
            self.assert_refused(command.split(), "format version 999", "install a newer one")
            self.assertEqual((self.read(WORLD), self.files()), before, command)
