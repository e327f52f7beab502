"""`render`: its pixels against `query`, its colours as the colour-blind see them, and its refusals."""

import itertools
import struct
import zlib

import numpy as np

from harness import CASES, CELLAR, FINDINGS, FLOOR_AND_WALL, INCOMPLETE, ROOT, ProgramTest, kit_of, room

HARBOUR = ROOT / "examples" / "harbour.json"
UNREACHABLE, TRAPPED, REUSE = (232, 72, 15), (255, 210, 31), (153, 255, 153)
OCCLUDED, DEEPEST, BACKGROUND = (63, 140, 240), (26, 47, 184), (27, 32, 40)

# In linear RGB, from Machado, Oliveira and Fernandes (2009), at full severity.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def decode(png):
    """Of the RGB files without filters that the program writes."""
    width, height = struct.unpack(">II", png[16:24])
    packed, at = b"", 8
    while at < len(png):
        size, kind = struct.unpack(">I4s", png[at:at + 8])
        packed += png[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, 1 + 3 * width)
    assert not rows[:, 0].any()
    return rows[:, 1:].reshape(height, width, 3).astype(int)


def where(pixels, colour):
    return (pixels == colour).all(axis=2)


def tiles_in(mask):
    return {(x, y) for y, x in np.argwhere(mask).tolist()}


def lab(colour, vision):
    parts = np.array(colour) / 255
    linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    xyz = to_xyz @ np.clip(np.array(vision) @ linear, 0, 1) / to_xyz.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


class RenderTest(ProgramTest):
    def render(self, source, *options):
        report = self.run_json("render", source, "--out", "p.png", *options)
        pixels = decode(self.read("p.png"))
        self.assertEqual((report["height"], report["width"], report["fileBytes"]),
                         (*pixels.shape[:2], len(self.read("p.png"))))
        self.is_heat_map = report["heatMap"]
        return pixels

    def plan(self, source, overlays, *options):
        return self.render(source, "--bare", "--scale", 1, "--overlays", overlays, *options)

    def problem_tiles(self, kind, *options):
        tiles = self.run_json("query", "w.wsdb", "--tiles", "--kind", kind, "--limit", 0, *options)["tiles"]
        return {tuple(tile["at"][:2]) for tile in tiles}

    def make_terrain(self, side, cell):
        self.run_program("generate", "--size", side, "--cell", cell, "--db", "w.wsdb")
        self.run_program("scan", "w.wsdb", status=FINDINGS)

    def test_pixels_are_the_tiles_that_query_lists(self):
        self.audit_into_world(HARBOUR, "--cell", 4)
        for overlay, kind, colour in [("unreachable", "unreachable", UNREACHABLE),
                                      ("trapped", "trap", TRAPPED), ("occlusion", "occlusion", OCCLUDED)]:
            listed = self.problem_tiles(kind, "--map", "harbour")
            self.assertTrue(listed)
            pixels = self.plan("w.wsdb", overlay, "--map", "harbour")
            self.assertEqual(tiles_in(where(pixels, colour)), listed)

    def test_without_overlays_tiles_have_their_modules_colours(self):
        pixels = self.plan(HARBOUR, "none", "--map", "harbour", "--box", "29,0,40,-5")
        self.assertEqual(pixels.tolist(), [[[118, 162, 88]] + [[58, 112, 168]] * 4])

    def test_bands_and_cells_leave_no_seams(self):
        self.make_terrain(600, 16)
        self.run_program("generate", "--size", 600, "--db", "one.wsdb")
        self.run_program("scan", "one.wsdb", status=FINDINGS)
        pixels = self.render("w.wsdb", "--bare", "--scale", 3, "--overlays", "unreachable")
        self.assertEqual(tiles_in(where(pixels[::3, ::3], UNREACHABLE)), self.problem_tiles("unreachable"))
        self.assertTrue((pixels == pixels[::3, ::3].repeat(3, axis=0).repeat(3, axis=1)).all())
        small, large = (self.render(world, "--isometric", "--bare", "--scale", 4)
                        for world in ("w.wsdb", "one.wsdb"))
        self.assertTrue((small == large).all())
        self.assertFalse(where(small[10:-10], BACKGROUND)[:, small.shape[1] // 2].any())

    def test_a_pixel_of_many_tiles_keeps_the_smallest_pocket(self):
        self.make_terrain(512, 64)
        pixels = self.render("w.wsdb", "--bare", "--size", 64, "--overlays", "unreachable")
        self.assertFalse(self.is_heat_map)
        self.assertEqual(tiles_in(where(pixels, UNREACHABLE)),
                         {(x // 8, y // 8) for x, y in self.problem_tiles("unreachable")})

    def test_a_heat_map_is_hottest_where_query_finds_the_most(self):
        self.make_terrain(2048, 128)
        pixels = self.render("w.wsdb", "--bare", "--size", 128, "--overlays", "unreachable")
        self.assertTrue(self.is_heat_map)
        cells = self.run_json("query", "w.wsdb", "--cells", "--limit", 0)["cells"]
        hot = {tuple(cell["cell"]) for cell in cells if cell["unreachableTiles"] * 5 >= cell["walkableTiles"]}
        self.assertTrue(hot)
        self.assertEqual(tiles_in(where(pixels[::8, ::8], UNREACHABLE)), hot)

    def test_islands_far_apart_do_not_vanish(self):
        self.run_program("import", self.write("k.json", kit_of(room("a", "..."))), "--db", "w.wsdb")
        for x, y in (1 << 20, 0), (300000, 1 << 19), (1 << 20, 1 << 20):
            self.run_program("edit", "w.wsdb", "--module", "floor", "--at", f"{x},{y}")
        self.run_program("scan", "w.wsdb", status=FINDINGS)
        for size in 300, 700:
            for view, least in ([], 64), (["--isometric"], 8):
                pixels = self.render("w.wsdb", "--bare", "--size", size, *view)
                self.assertTrue(self.is_heat_map)
                self.assertTrue(3 * least <= where(pixels, UNREACHABLE).sum() <= 3 * 81, (size, view))

    def test_a_finding_is_captioned_as_stale_and_its_ring_is_whole(self):
        self.audit_into_world(self.write("k.json", kit_of(room("a", "." * 500 + "#."))))
        before = self.render("w.wsdb", "--finding", 1, "--scale", 1)
        self.assertGreater(len({y for _, y in tiles_in(where(before[70:110], (255, 255, 255)))}), 26)
        self.run_program("edit", "w.wsdb", "--module", "wall", "--at", "0,0")
        after = self.render("w.wsdb", "--finding", 1, "--scale", 1)
        self.assertEqual(before[:48].tolist(), after[:48].tolist())
        self.assertNotEqual(before[48:70].tolist(), after[48:70].tolist())

    def test_isometric_tiles_lie_where_the_projection_puts_them(self):
        flat_wall = [FLOOR_AND_WALL[0], {"id": "wall", "walkable": False}]
        scene = {"id": "yard", "entrance": [0, 0], "rows": ["...#.", "....#", "#....", ".#..."]}
        self.write("k.json", kit_of(scene, modules=flat_wall, tileW=40, tileH=10))
        pixels = self.render("k.json", "--isometric", "--bare", "--scale", 40, "--overlays", "unreachable")
        seen = {(x, y) for x in range(5) for y in range(4)
                if tuple(pixels[(x + y + 1) * 5, (x - y + 4) * 20]) == UNREACHABLE}
        self.assertEqual(seen, {(4, 0), (0, 3)})

    def test_a_height_chooses_the_storey_and_a_finding_its_own(self):
        self.audit_into_world(self.write("k.json", kit_of(CELLAR)))
        self.assertEqual(self.problem_tiles("unreachable"), {(1, 1)})

        def is_in_plain_sight(*options):
            pixels = self.render("w.wsdb", "--bare", *options)
            return bool((abs(pixels - UNREACHABLE).sum(axis=2) < 100).any())

        self.assertFalse(is_in_plain_sight())
        self.assertTrue(is_in_plain_sight("--z", -6))
        self.assertTrue(is_in_plain_sight("--finding", 1))
        self.assertFalse(is_in_plain_sight("--isometric"))
        self.assertTrue(is_in_plain_sight("--isometric", "--z", -9))

    def test_a_finding_is_the_same_by_rank_and_by_id(self):
        findings = self.audit_into_world(HARBOUR)["findings"]
        pictures = [self.render("w.wsdb", "--finding", rank + 1).tobytes() for rank in range(len(findings))]
        self.assertEqual(len(set(pictures)), len(findings))
        for finding, picture in zip(findings, pictures):
            self.assertTrue(self.render("w.wsdb", "--finding", finding["id"]).tobytes() == picture)

    def test_a_kit_file_gives_its_scenes_side_by_side_at_one_scale(self):
        self.write("k.json", kit_of(room("left", "..#.."), room("right \x1b\u4e16", "...#.")))
        pixels = self.render("k.json", "--bare", "--scale", 5)
        rows, columns = (np.flatnonzero(where(pixels, UNREACHABLE).any(axis=axis)) for axis in (1, 0))
        self.assertEqual(len(rows), 5)
        self.assertEqual([len(run) for run in np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)],
                         [10, 5])
        self.assertEqual(self.files(), ["k.json", "p.png"])

    def test_reuse_the_grid_markers_and_links(self):
        self.audit_into_world(self.write("k.json", kit_of(room("hall", "..#......"))), "--cell", 4)
        self.assertEqual(tiles_in(where(self.plan("w.wsdb", "reuse"), REUSE)), {(2, 0)})

        def changed(source, overlay, *options):
            plain, marked = (self.render(source, "--bare", "--scale", 20, "--overlays", name, *options)
                             for name in ("none", overlay))
            return (plain != marked).any(axis=2)

        self.assertEqual(np.flatnonzero(changed("w.wsdb", "grid")[10]).tolist(), [0, 1, 80, 81, 160, 161])
        self.assertEqual(tiles_in(changed("w.wsdb", "markers")[10::20, 10::20]), {(0, 0)})
        self.assertLessEqual({(2, 2), (11, 13)},
                             tiles_in(changed(HARBOUR, "links", "--map", "harbour")[10::20, 10::20]))

    def test_the_colour_blind_can_tell_the_overlays_apart(self):
        pixels = self.render(HARBOUR, "--overlays", "all")
        overlays = [UNREACHABLE, TRAPPED, OCCLUDED, DEEPEST, REUSE]
        for colour in overlays:
            self.assertTrue(where(pixels[-80:], colour).any(), f"the legend lacks {colour}")
        self.write("k.json", kit_of(room("hall", ".#")))
        grounds = [tuple(colour) for colour in self.plan("k.json", "unreachable")[0]] + [BACKGROUND]
        pairs = [*itertools.combinations(overlays, 2), *itertools.product(overlays, grounds)]
        for name, vision in VISIONS.items():
            for first, second in pairs:
                self.assertGreater(np.linalg.norm(lab(first, vision) - lab(second, vision)), 18,
                                   (name, first, second))

    def test_a_world_without_results_shows_its_ground(self):
        self.run_program("import", CASES / "kit.json", "--db", "w.wsdb")
        self.assertIn("not been scanned", self.run_program("render", "w.wsdb", "--out", "p.png").stderr)
        self.assert_refused(["render", "w.wsdb", "--finding", 1, "--out", "p.png"], "worldscan scan",
                            status=INCOMPLETE)
        self.run_program("generate", "--size", 2048, "--cell", 64, "--db", "far.wsdb")
        self.assert_refused(["render", "far.wsdb", "--size", 64, "--out", "-"], "worldscan scan",
                            status=INCOMPLETE)

    def test_refusals_leave_the_former_picture(self):
        self.audit_into_world(HARBOUR)
        self.run_program("generate", "--size", 300, "--db", "wide.wsdb")
        self.write("p.png", "former")
        for words, message in [("w.wsdb --size 1000000", "16384"), ("w.wsdb --scale 0", "--scale"),
                               ("wide.wsdb --scale 200", "60,048 by"),
                               ("wide.wsdb --scale 200 --isometric", "16,384"),
                               ("w.wsdb --size 100 --scale 2", "only one"),
                               ("w.wsdb --box 0,0,1,1", "--map is missing"),
                               ("w.wsdb --map cellar --box 50,50,60,60", "0,0,11,4"),
                               ("w.wsdb --finding 999", "no finding"), ("w.wsdb --finding 0", "rank from 1"),
                               ("w.wsdb --finding nothing", "no finding"), ("w.wsdb --z 1.5", "whole"),
                               ("w.wsdb --overlays traped", "trapped"), ("w.wsdb --rules r.json", "--rules")]:
            self.assert_refused(["render", *words.split(), "--out", "p.png"], message)
        self.assert_refused(["render", "w.wsdb"], "--out")
        self.assert_refused(["render", "w.wsdb", "--out", "p.jpg"], ".png")
        self.assert_refused(["render", "p.png", "--out", "p.png"], "overwrite")
        self.assertEqual(self.read("p.png"), b"former")
        self.assertEqual(self.files(), ["p.png", "w.wsdb", "wide.wsdb"])
