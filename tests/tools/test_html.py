"""The HTML report."""

import base64
import re
import struct
import zlib
from xml.etree import ElementTree

from harness import CELLAR, CLEAN, FINDINGS, GateTest, kit_of, pocket_scene, room


def text_of(element):
    return "".join(element.itertext())


def section(page, name):
    return page.find(f".//section[@id='{name}']")


def rows_of(page, name):
    return [[text_of(cell) for cell in row] for row in section(page, name).iterfind(".//tbody/tr")]


def png_size(source):
    """Checks the padding, and every chunk's checksum."""
    data = base64.b64decode(source.removeprefix("data:image/png;base64,"), validate=True)
    assert data.startswith(b"\x89PNG\r\n\x1a\n") and data[-8:-4] == b"IEND"
    at = 8
    while at < len(data):
        end = at + 8 + struct.unpack_from(">I", data, at)[0]
        assert struct.unpack_from(">I", data, end) == (zlib.crc32(data[at + 4:end]),)
        at = end + 4
    return struct.unpack_from(">II", data, 16)


class Html(GateTest):
    def page(self, *arguments, status=FINDINGS):
        return ElementTree.fromstring(self.run_program(*arguments, "--format", "html", status=status).stdout)

    def test_each_standing_has_its_table(self):
        self.make_one_of_each()
        page = ElementTree.fromstring(self.judge("--format", "html"))
        self.assertEqual(text_of(page.find(".//h1")), "Failed: 2 new or worsened errors")
        self.assertEqual({name: [row[1] for row in rows_of(page, name)]
                          for name in ("errors", "warnings", "fixed", "unchanged", "waived")},
                         {"errors": ["grown", "fresh"], "warnings": ["mild"], "fixed": ["mended"],
                          "unchanged": ["same"], "waived": ["secret"]})
        self.assertEqual(rows_of(page, "errors")[0][:4], ["unreachable", "grown", "3,0", "3was 2"])
        self.assertIn("Waived: a secret", rows_of(page, "waived")[0][4])
        self.assertEqual([row[0] for row in rows_of(page, "waivers")],
                         ["expired after 2020-05-01", "unused", "in force"])
        self.assertEqual([value.text for value in page.iter("dd")], ["5", "36", "14", "22", "0", "0"])
        self.assertEqual([row[0] for row in rows_of(page, "maps")][:2], ["grown", "fresh"])

    def test_the_worst_have_pictures_and_nothing_is_fetched(self):
        self.make_one_of_each()
        text = self.judge("--format", "html")
        worst = section(ElementTree.fromstring(text), "worst")
        self.assertEqual([figure.findall(".//b")[1].text for figure in worst.iter("figure")],
                         ["grown", "fresh", "mild"])
        sources = [image.get("src") for image in worst.iter("img")]
        self.assertEqual(len(set(sources)), 3)
        for source in sources:
            self.assertTrue(100 < max(png_size(source)) < 700)
        self.assertIn("Unreachable", text_of(worst.find("ul")))
        self.assertNotRegex(text, r"<script|url\(|@import| on\w+=")
        self.assertEqual(set(re.findall(r'(?:src|href)="(.{5})', text)), {"data:"})

    def test_the_legend_explains_heat_and_cuts_where_pictures_have_them(self):
        def legend_of(source, *options):
            worst = section(self.page("audit", source, *options), "worst")
            return [text_of(item) for item in worst.iter("li")], text_of(worst.find("div"))

        wide = self.write("k.json", kit_of(room("a", "." * 2000 + "#" + "." * 1000)))
        near, captions = legend_of(wide)
        self.assertNotRegex(" ".join(near) + captions, "heat map|Cut through")
        far, captions = legend_of(wide, "--cell", 4)
        self.assertEqual(far[-4:], ["In a heat map:", "Unreachable", "Trapped",
                                    "on under 1%, 5% and 20% of the walkable tiles, or on more"])
        self.assertIn("the picture is a heat map", captions)
        self.assertIn("Cut through", legend_of(self.write("c.json", kit_of(CELLAR)))[0])

    def test_accepted_findings_have_pictures_when_nothing_is_new(self):
        self.accept(room("same", "..#.."))
        worst = section(ElementTree.fromstring(self.judge("--format", "html", status=CLEAN)), "worst")
        self.assertEqual([note.text for note in worst.iter("small")], ["unchanged error"])

    def test_findings_off_the_map_and_on_missing_maps(self):
        links = [{"id": name, "from": {"map": start, "at": [x, 0]}, "to": {"map": "gone", "at": [0, 0]}}
                 for name, start, x in (("far", "a", 2**31 - 1), ("lost", "nowhere", 0))]
        page = self.page("audit", self.write("k.json", kit_of(room("a", "..."), links=links)))
        self.assertEqual((len(rows_of(page, "errors")), len(page.findall(".//img"))), (2, 1))

    def test_the_trend_follows_the_history(self):
        for number, pockets in enumerate([1, 4, 2]):
            self.write("k.json", kit_of(pocket_scene("a", pockets)))
            page = self.page("audit", "k.json", "--db", "w.wsdb", "--label", f"build {number}")
            self.assertEqual(section(page, "trend") is None, number == 0)
        chart = section(page, "trend").find(".//figure")
        self.assertEqual([title.text for title in chart.iter("title")],
                         ["1 in scan 1, build 0", "4 in scan 2, build 1", "2 in scan 3, build 2"])
        self.assertEqual(chart.find(".//polyline").get("points"), "16.0,79.0 150.0,22.0 284.0,60.0")
        self.assertEqual(text_of(chart.find("figcaption")), "Findings2-2 in this scan")

    def test_a_clean_world_and_the_extension(self):
        self.run_program("audit", self.write("k.json", kit_of(room("a", "..."))), "--out", "r.html")
        page = ElementTree.fromstring(self.read("r.html"))
        self.assertEqual(text_of(page.find(".//h1")), "Passed: no errors")
        self.assertEqual([part.get("id") for part in page.iter("section")], ["totals"])

    def test_a_diff(self):
        self.accept(room("same", "..#.."), room("mended", "..#."))
        self.run_program("copy", "w.wsdb", "old.wsdb")
        self.audit_into_world(self.write("k.json", kit_of(room("same", "..#.."), room("mended", "...."),
                                                          room("fresh", ".#."))))
        page = self.page("diff", "old.wsdb", "w.wsdb", status=CLEAN)
        self.assertEqual([part.get("id") for part in page.iter("section")],
                         ["totals", "trend", "worst", "errors", "fixed", "maps"])
        self.assertEqual([(row[0], row[-1]) for row in rows_of(page, "maps")],
                         [("mended", "changed"), ("fresh", "added")])

    def test_it_is_bounded_and_the_same_on_every_run(self):
        self.write("k.json", kit_of(pocket_scene("&" * 200, 700)))
        for options in (["--cell", 4, "--threads", 3, "--report", "html=a"], ["--report", "html=b"]):
            self.run_program("audit", "k.json", "--limit", 0, *options, status=FINDINGS)
        self.assertEqual(self.read("a"), self.read("b"))
        self.assertLess(len(self.read("a")), 1 << 20)
        page = ElementTree.fromstring(self.read("a"))
        self.assertEqual((len(rows_of(page, "errors")), len(page.findall(".//img"))), (500, 12))
        self.assertEqual(section(page, "errors").find("p").text, "200 not shown.")
        page = self.page("audit", "k.json", "--limit", 3)
        self.assertEqual((len(rows_of(page, "errors")), len(page.findall(".//img"))), (3, 3))
