"""What the `kit` command says about the use of modules."""

from harness import CASES, CLEAN, FLOOR_AND_WALL, INCOMPLETE, ProgramTest, kit_of, parse_csv, pocket_scene


class Kit(ProgramTest):
    def test_modules_come_by_use_and_those_used_once_have_a_place(self):
        self.audit_into_world(CASES / "keys.json")
        report = self.run_json("kit", "w.wsdb")
        self.assertEqual([(each["id"], each["placements"], each["mapCount"], each.get("at"))
                          for each in report["modules"]],
                         [("wall", 43, 2, None), ("floor", 12, 2, None), ("blueDoor", 1, 1, [7, 1, 0]),
                          ("ledge", 1, 1, [2, 2, 0]), ("redDoor", 1, 1, [4, 1, 0])])
        self.assertEqual([report[key] for key in ("placements", "used", "usedOnce", "unused")], [58, 5, 3, 0])
        self.assertRegex(self.run_program("kit", "w.wsdb").stdout, r"Used once\n.*\n  blueDoor +keep +7,1\n")

    def test_one_map_as_csv(self):
        self.audit_into_world(CASES / "keys.json")
        rows = parse_csv(self.run_program("kit", "w.wsdb", "--map", "cellar", "--format", "csv").stdout)
        self.assertEqual([(row["id"], row["placements"], row["x"]) for row in rows],
                         [("floor", "2", ""), ("wall", "1", "2"), ("blueDoor", "0", ""), ("ledge", "0", ""),
                          ("redDoor", "0", "")])

    def test_text_counts_unused_tiles_by_tileset(self):
        spare = [f"cave:{number}" for number in range(2000)] + ["town:1", "town:2", "statue"]
        kit = kit_of(pocket_scene("a", 0), legend={".": "town:2"},
                     modules=FLOOR_AND_WALL + [{"id": name, "walkable": True} for name in spare])
        self.audit_into_world(self.write("k.json", kit), status=CLEAN)
        text = self.run_program("kit", "w.wsdb").stdout
        self.assertIn("2,004 never used", text)
        self.assertRegex(text, r"  statue\n(.*\n)+  cave +2,000 +0\n  town +1 +1\n")
        self.assertNotIn("cave:", text)
        self.assertIn("and 2 more", self.run_program("kit", "w.wsdb", "--limit", 1).stdout)
        self.assertEqual(len(self.run_json("kit", "w.wsdb")["modules"]), 2005)

    def test_it_needs_a_scan_and_flags_stale_results(self):
        self.run_program("import", CASES / "keys.json", "--db", "w.wsdb")
        self.assert_refused(["kit", "w.wsdb"], "worldscan scan w.wsdb", status=INCOMPLETE)
        self.audit_into_world(CASES / "keys.json")
        self.run_program("edit", "w.wsdb", "--map", "keep", "--module", "wall", "--at", "3,1")
        self.assertTrue(self.run_json("kit", "w.wsdb")["stale"])
        self.assertIn("stale", self.run_program("kit", "w.wsdb").stdout)
