"""The pictures of the web map: that each shows the place, storey and overlays that were asked for."""

import struct
import zlib

from harness import CELLAR, kit_of, pocket_scene
from serving import ServerTest, target_of

SIDE = 256


def predicted(method, left, above, corner):
    nearest = min((left, above, corner), key=lambda each: abs(left + above - corner - each))
    return (0, left, above, (left + above) // 2, nearest)[method]


def pixels_of(png):
    """The rows of an RGBA picture of 256 by 256."""
    assert struct.unpack(">IIBB", png[16:26]) == (SIDE, SIDE, 8, 6)
    packed, at = b"", 8
    while at < len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        packed += png[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    data, width = zlib.decompress(packed), 4 * SIDE
    rows, above = [], bytes(width + 4)
    for start in range(0, len(data), width + 1):
        row = bytearray(4) + data[start + 1:start + 1 + width]
        for i in range(4, width + 4) if data[start] else ():
            row[i] = row[i] + predicted(data[start], row[i - 4], above[i], above[i - 4]) & 255
        rows.append([tuple(row[i:i + 4]) for i in range(4, width + 4, 4)])
        above = row
    return rows


class Images(ServerTest):
    def serve_scenes(self, *scenes):
        self.audit_into_world(self.write("k.json", kit_of(*scenes)))
        self.serve()

    def test_a_view_is_drawn_from_a_surface_and_from_nowhere_else(self):
        self.serve_scenes(pocket_scene("a"))
        place = {"x": 0, "y": 0, "heading": 90}
        self.run_program("render", "w.wsdb", "--view", "0,0,90", "--bare", "--size", 640, "--out", "v.png")
        self.assertEqual(self.ask(target_of("view", **place)).body, self.read("v.png"))
        self.assert_error(self.ask(target_of("view", x=0, y=0)), 400, "needs x, y and heading")
        for slip, part in [({"heading": 360}, "359"), ({"x": "1.5"}, "1.5"), ({"x": -900}, "-900"),
                           ({"map": "attic"}, "attic"), ({"zoom": 1}, "zoom")]:
            with self.subTest(slip):
                self.assert_error(self.ask(target_of("view", **place | slip)), 400, part)

    def image(self, **parameters):
        answer = self.ask(target_of("image", **parameters))
        self.assertEqual((answer.status, answer.headers["Content-Type"]), (200, "image/png"),
                         answer.body[:300])
        return answer

    def pixels(self, **parameters):
        return pixels_of(self.image(**parameters).body)

    def test_a_map_says_how_to_show_it(self):
        self.serve_scenes(CELLAR, pocket_scene("long", 200))
        cellar, long = self.get("map", map="cellar"), self.get("map", map="long")
        self.assertEqual((cellar["bounds"], cellar["heights"], cellar["minZoom"]),
                         ([-1, 0, 3, 2], [-9, 0], 5))
        self.assertEqual((long["heights"], long["minZoom"], long["findingCounts"]),
                         (None, -1, {"unreachable": 200}))
        self.assertEqual({each["id"] for each in long["modules"]}, {"floor", "wall"})
        for overlay in long["overlays"]:
            self.image(map="long", zoom=0, x=0, y=0, overlays=overlay["id"])

    def test_the_heat_map_begins_where_images_need_a_scan(self):
        self.run_program("generate", "--db", "w.wsdb", "--size", 1100, "--cell", 16)
        self.serve()
        zoom = self.get("map")["heatZoom"]
        self.image(zoom=zoom + 1, x=0, y=0)
        self.assert_error(self.ask(target_of("image", zoom=zoom, x=0, y=0)), 409, "scan")

    def test_each_image_covers_its_own_tiles(self):
        self.serve_scenes({"id": "a", "origin": [-3, -1], "entrance": [-3, -1], "rows": ["...#."] * 3})
        for column, row, tiles in (-1, -1, 3), (0, -1, 2), (-1, 0, 6), (0, 0, 4), (1, 0, 0):
            pixels = self.pixels(zoom=3, x=column, y=row)
            self.assertEqual(sum(pixel[3] > 0 for line in pixels for pixel in line), tiles * 8 * 8)
        for zoom in range(-24, 7):
            for place in 0, -1, 64, -2 ** max(0, 23 + zoom):
                self.image(zoom=zoom, x=place, y=place, overlays="unreachable,trapped,occlusion,reuse,grid")

    def test_an_overlay_marks_only_its_tiles(self):
        self.serve_scenes(pocket_scene("a"))
        plain, marked = (self.pixels(zoom=4, x=0, y=0, overlays=each) for each in ("trapped", "unreachable"))
        self.assertEqual([plain[8][16 * x + 8] != marked[8][16 * x + 8] for x in range(4)],
                         [False, False, False, True])

    def test_a_height_chooses_the_storey(self):
        self.serve_scenes(CELLAR, pocket_scene("other"))
        low = self.pixels(map="cellar", zoom=4, x=0, y=0, z=-9, overlays="unreachable")
        top = self.pixels(map="cellar", zoom=4, x=0, y=0, overlays="unreachable")
        self.assertNotEqual(low[24][24], top[24][24])

    def test_only_an_image_of_the_current_revision_may_be_kept(self):
        self.serve_scenes(pocket_scene("a"))

        def may_be_kept(revision):
            return "max-age" in self.image(zoom=0, x=0, y=0, revision=revision).headers["Cache-Control"]

        first = self.get("status")["revision"]
        self.assertEqual([may_be_kept(first), may_be_kept("other")], [True, False])
        self.run_program("edit", "w.wsdb", "--module", "floor", "--at", "2,0")
        self.assertEqual([may_be_kept(first), may_be_kept(self.get("status")["revision"])], [False, False])
