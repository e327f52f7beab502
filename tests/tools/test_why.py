"""What `why` says about a tile."""

from harness import CASES, INCOMPLETE, KIT, ProgramTest, parse_lines, without


class Why(ProgramTest):
    def steps(self, map_id, place):
        return self.run_json("why", "w.wsdb", "--map", map_id, "--at", place)["steps"]

    def kinds(self, map_id, place):
        return [step["kind"] for step in self.steps(map_id, place)]

    def test_the_way_to_a_tile_behind_a_door_fetches_the_key(self):
        self.audit_into_world(CASES / "keys.json")
        steps = self.steps("keep", "5,1")
        self.assertEqual((steps[0]["kind"], steps[-1]["kind"], steps[-1]["at"]),
                         ("start", "arrive", [5, 1, 0]))
        self.assertIn(("key", "red", "cellar"),
                      [(step["kind"], step.get("name"), step["map"]) for step in steps])

    def test_a_link_has_both_ends_and_its_place_in_the_source(self):
        self.audit_into_world(self.write("game/keys.json", (CASES / "keys.json").read_bytes()))
        [link] = [step for step in self.steps("cellar", "1,0") if step["kind"] == "link"]
        self.assertEqual(without(link, "message", "line"),
                         {"kind": "link", "name": "stairs", "map": "keep", "at": [1, 1, 0], "toMap": "cellar",
                          "to": [0, 0, 0], "file": "game/keys.json"})
        text = self.run_program("why", "w.wsdb", "--map", "cellar", "--at", "1,0").stdout
        self.assertIn("Tile 1,0 of cellar is reachable.", text)
        self.assertIn(f"1,1 in keep -> 0,0 in cellar  \"stairs\"  game/keys.json:{link['line']}\n", text)

    def test_tiles_that_are_cut_off_trapped_blocked_or_absent(self):
        self.audit_into_world(CASES / "keys.json")
        for place, verdict, kind in [("9,1", "unreachable", "cutOff"), ("1,3", "trapped", "trap"),
                                     ("0,0", "blocked", "blocked"), ("-5,-5", "absent", "blocked")]:
            with self.subTest(place=place):
                self.assertEqual(self.kinds("keep", place)[-1], kind)
                text = self.run_program("why", "w.wsdb", "--map", "keep", "--at", place).stdout
                self.assertIn(f"Tile {place} of keep is {verdict}.", text)

    def test_each_column_that_hides_a_tile_is_a_step(self):
        self.audit_into_world(KIT)
        self.assertEqual(self.kinds("storeroom", "1,1").count("hidden"), 5)

    def test_jsonl_and_source_units_give_the_same_answer(self):
        self.audit_into_world(CASES / "linked_rooms.json")
        document = self.run_json("why", "w.wsdb", "--at", "5,0")
        self.assertEqual(self.run_json("why", "w.wsdb", "--at", "5.5,0.25", "--source-units"), document)
        lines = parse_lines(self.run_program("why", "w.wsdb", "--at", "5,0", "--format", "jsonl").stdout)
        surface, *steps, summary = (without(line, "type") for line in lines)
        self.assertEqual({"surfaces": [surface], "steps": steps, **summary}, document)

    def test_it_needs_a_map_and_current_results(self):
        self.run_program("import", CASES / "keys.json", "--db", "w.wsdb")
        line = ["why", "w.wsdb", "--at", "1,1"]
        self.assert_refused(line, "--map is missing")
        self.assert_refused([*line, "--map", "keep"], "worldscan scan w.wsdb", status=INCOMPLETE)
        self.audit_into_world(CASES / "keys.json")
        self.run_program("edit", "w.wsdb", "--map", "keep", "--module", "wall", "--at", "3,1")
        self.assert_refused([*line, "--map", "keep"], "has changed", "worldscan scan w.wsdb",
                            status=INCOMPLETE)
