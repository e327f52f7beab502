"""audit --watch. Each save is followed by reading its round, so nothing here depends on timing."""

import json
import os
import signal

from harness import BAD_INPUT, CLEAN, FINDINGS, HANG_SECONDS, ProgramTest, kit_of, pocket_scene
from test_budgets import gallery
from test_schemas import report_validator


def lane(row, name="a", **rules):
    return kit_of({"id": name, "entrance": [0, 0], "rows": [row]}, **rules)


class Watching(ProgramTest):
    def watch(self, *arguments):
        self.process = self.start("audit", *arguments, "--watch", "--format", "jsonl", bufsize=0)
        return self.next_round()

    def next_round(self):
        """The changes, as (event, map, x), and the line that ends the round."""
        changes = []
        while True:
            line = self.next_event(self.process)
            report_validator("watchLine").validate(line)
            if line["event"] in ("round", "error"):
                return changes, line
            changes.append((line["event"], line["map"], line["at"][0]))

    def save(self, name, content):
        """By renaming, as editors do."""
        self.write(".draft", content)
        (self.folder / name).parent.mkdir(exist_ok=True)
        os.replace(self.folder / ".draft", self.folder / name)
        return self.next_round()

    def stop(self, status):
        self.process.send_signal(signal.SIGINT)
        out, err = self.process.communicate(timeout=HANG_SECONDS)
        self.assertEqual((self.process.returncode, out, os.listdir(self.temporary)), (status, b"", []))
        return err.decode()

    def test_each_save_tells_what_appeared_was_fixed_or_changed_size(self):
        self.assertEqual(self.watch(self.write("k.json", lane("..#.#.")))[0],
                         [("appeared", "a", 3), ("appeared", "a", 5)])
        changes, summary = self.save("k.json", lane("....#..#."))
        self.assertEqual(changes, [("fixed", "a", 3), ("resized", "a", 5), ("appeared", "a", 8)])
        self.assertEqual([summary[key] for key in ("round", "appeared", "resized", "fixed")], [2, 1, 1, 1])
        self.assertEqual(self.save("k.json", lane("...."))[1]["findingCounts"], {})
        self.assertEqual(self.stop(CLEAN), "")

    def test_a_hot_spot_whose_amount_alone_changes(self):
        self.watch(self.write("k.json", gallery(streaming={})))
        text = self.start("audit", "k.json", "--watch", bufsize=0)
        while "Watching" not in self.next_line(text.stdout):
            self.assertIsNone(text.poll())
        os.replace(self.folder / self.write(".draft", gallery(1200, streaming={})), self.folder / "k.json")
        line = self.next_event(self.process)
        report_validator("watchLine").validate(line)
        self.assertEqual((line["event"], line["overrun"]["amount"], line["formerAmount"]),
                         ("resized", 1200, 1000))
        self.assertEqual([self.next_line(text.stdout) for _ in range(3)][1:],
                         ["Round 2: 0 appeared, 0 fixed, 1 resized\n",
                          "~  view at 54,2: cost 1,200, was 1,000\n"])

    def test_each_round_is_judged_by_the_baseline(self):
        self.audit_into_world(self.write("k.json", lane("..#.#.")))
        self.run_program("baseline", "w.wsdb", "--out", "accepted")
        self.assertEqual(self.watch("k.json", "--baseline", "accepted")[1]["failing"], 0)
        self.assertEqual(self.save("k.json", lane("..#.#.."))[1]["gate"]["worsened"], 1)
        self.assertEqual(self.save("k.json", lane("....#."))[1]["gate"]["fixed"], 1)
        self.stop(CLEAN)

    def test_a_save_in_place_that_keeps_size_and_time(self):
        self.watch(self.write("k.json", lane("....")))
        facts = os.stat(self.folder / "k.json")
        with open(self.folder / "k.json", "r+") as source:
            json.dump(lane("..#."), source)
        os.utime(self.folder / "k.json", ns=(facts.st_atime_ns, facts.st_mtime_ns))
        self.assertEqual(self.next_round()[0], [("appeared", "a", 3)])

    def test_files_come_and_go_in_a_folder_that_also_holds_the_outputs(self):
        self.write("maps/a.json", lane(".."))
        self.watch("maps", "--db", "maps/w.wsdb", "--report", "json=maps/report.json")
        changes, summary = self.save("maps/deep/b.json", lane(".#.", "b"))
        self.assertEqual((changes, summary["round"]), ([("appeared", "b", 2)], 2))
        self.assertEqual(json.loads(self.read("maps/report.json"))["violatingMaps"], ["b"])
        os.remove(self.folder / "maps/deep/b.json")
        changes, summary = self.next_round()
        self.assertEqual((changes, summary["round"]), ([("fixed", "b", 2)], 3))
        self.stop(CLEAN)

    def test_the_rules_and_the_tables_that_they_name(self):
        self.write("k.json", lane("..#."))
        self.watch("k.json", "--rules", self.write("rules/r.json", {}))
        self.assertIn("npcs.csv", self.save("rules/r.json", {"markers": ["data/npcs.csv"]})[1]["message"])
        self.assertEqual(self.save("rules/data/npcs.csv", "x,y\n3,0\n")[0], [("appeared", "a", 3)])
        self.assertEqual(self.save("rules/data/npcs.csv", "x,y\n1,0\n")[0], [("fixed", "a", 3)])
        self.stop(FINDINGS)

    def test_a_bad_save_is_told_and_the_watch_goes_on(self):
        self.assertEqual(self.watch(self.write("k.json", "{"))[1]["event"], "error")
        self.assertEqual(self.save("k.json", lane(".#."))[0], [("appeared", "a", 2)])
        self.assertIn("k.json", self.save("k.json", "{")[1]["message"])
        self.assertEqual(self.save("k.json", lane("..."))[0], [("fixed", "a", 2)])
        self.save("k.json", "{")
        self.assertIn("k.json", self.stop(BAD_INPUT))

    def test_the_limit_cuts_lists_but_not_counts(self):
        changes, summary = self.watch(self.write("k.json", kit_of(pocket_scene("a", 9))), "--limit", 2)
        self.assertEqual((len(changes), summary["appeared"], summary["truncated"]), (2, 9, True))

    def test_too_many_findings_are_counted_but_not_compared(self):
        changes, summary = self.watch(self.write("k.json", kit_of(pocket_scene("a", 250001))))
        self.assertEqual((changes, summary["appeared"], summary["findingCounts"]),
                         ([], None, {"unreachable": 250001}))

    def test_text_and_a_closed_pipe(self):
        process = self.start("audit", self.write("k.json", lane(".#.")), "--watch", bufsize=0)
        while "Watching" not in self.next_line(process.stdout):
            self.assertIsNone(process.poll())
        os.replace(self.folder / self.write(".draft", lane("...")), self.folder / "k.json")
        self.assertEqual([self.next_line(process.stdout) for _ in range(4)],
                         ["\n", "Round 2: 0 appeared, 1 fixed, 0 resized\n",
                          "-  unreachable at 2,0 is fixed\n", "Now no findings\n"])
        process.stdout.close()
        self.assertEqual(process.wait(HANG_SECONDS), CLEAN)
