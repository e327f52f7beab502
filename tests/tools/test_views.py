"""The SQL views of a world file, read without the program."""

import sqlite3

from harness import CASES, KIT, ProgramTest, kit_of, pocket_scene, read_json

CELL_FIGURES = {"walkable_tiles": "walkableTiles", "unreachable_tiles": "unreachableTiles",
                "trapped_tiles": "trappedTiles", "occluded_tiles": "occludedTiles",
                "max_occlusion": "maxOcclusion", "reuse_permille": "reusePermille"}
MAP_FIGURES = {**CELL_FIGURES, "map": "id", "placements": "placements", "distinct_modules": "distinctModules",
               "reachable_tiles": "reachableTiles", "regions": "regions", "pockets": "pockets"}


class Views(ProgramTest):
    def select(self, sql):
        world = sqlite3.connect((self.folder / "w.wsdb").as_uri() + "?mode=ro", uri=True)
        try:
            return world.execute(sql).fetchall()
        finally:
            world.close()

    def test_what_is_wrong_near_here(self):
        self.audit_into_world(KIT, "--cell", 4)
        self.assertEqual(self.files(), ["w.wsdb"])
        near = self.select("SELECT map, x0, y0, x1, y1, unreachable_tiles FROM problem_cells "
                           "WHERE 5 BETWEEN x0 AND x1 AND 5 BETWEEN y0 AND y1")
        self.assertEqual(near, [("storeroom", 4, 4, 7, 7, 1)])
        self.assertEqual(self.select("SELECT count(*), sum(walkable_tiles) FROM cell_results"), [(8, 66)])

    def test_problem_cells_are_those_of_query(self):
        self.audit_into_world(CASES / "hilly0.json", "--cell", 8)
        cells = self.run_json("query", "w.wsdb", "--cells", "--limit", 0)["cells"]
        self.assertTrue(cells)
        self.assertCountEqual(
            self.select(f"SELECT map, cell_x, cell_y, {', '.join(CELL_FIGURES)} FROM problem_cells"),
            [(cell["map"], *cell["cell"], *(cell[key] for key in CELL_FIGURES.values())) for cell in cells])

    def test_maps_markers_and_links_have_their_expected_figures(self):
        self.audit_into_world(CASES / "keys.json")
        maps = read_json(CASES / "keys.expected.json")["maps"]
        self.assertCountEqual(self.select(f"SELECT {', '.join(MAP_FIGURES)} FROM map_results"),
                              [tuple(each[key] for key in MAP_FIGURES.values()) for each in maps])
        self.assertCountEqual(self.select("SELECT kind, name, x, y, reason FROM marker_and_link_findings"),
                              [("link", "old warp", 5, 1, "blockedLanding"),
                               ("marker", "blue key", 9, 1, None)])

    def test_stale_rows_say_so(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("a"))))
        self.assertEqual(self.select("SELECT stale FROM problem_cells"), [(0,)])
        self.run_program("import", self.write("k.json", kit_of(pocket_scene("a", 2))), "--db", "w.wsdb")
        self.assertEqual(self.select("SELECT stale FROM problem_cells"), [(1,)])
