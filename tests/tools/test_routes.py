"""The forms that a route may take, and those that are refused."""

from harness import BAD_INPUT, KIT, StreamTest, cells_of, parse_lines

PLAIN = "0,4,4,a\n1.5,60.5,20,a\n1.5,100,100,a\n"
SPELLINGS = [
    "time,x,y,source\n" + PLAIN,
    "\ufeff" + PLAIN.replace("\n", "\r\n"),
    PLAIN.replace("\n", "\r").rstrip(),
    "Morning patrol\n\n" + PLAIN,
    "Patrol,exported today\n,,\nTime, X, Y, Source\n" + PLAIN + ",,,\n",
    "Y;TIME;X\n4;0;4\n20;1,5;60,5\n100;1,500;100\n",
    '"0"\t+4\t4.0\n15e-1\t6.05E+01\t20\n1.50\t100\t100\n',
]


class Routes(StreamTest):
    def setUp(self):
        super().setUp()
        self.make_plain()

    def run_live(self, text, **options):
        with open(self.folder / self.write("r.csv", text), "rb") as source:
            return self.run_program("stream", "w.wsdb", "--route", "-", "--range", 3, "--margin", 0,
                                    "--format", "jsonl", stdin=source, **options)

    def test_spellings_of_one_route(self):
        expected = self.stream(PLAIN, "--range", 3, "--margin", 0)[:-1]
        self.assertIn((12, 12), cells_of(expected, "load"))
        for text in [*SPELLINGS, PLAIN.encode("utf-16")]:
            with self.subTest(text=text):
                self.assertEqual(self.stream(text, "--range", 3, "--margin", 0)[:-1], expected)

    def test_spellings_of_one_live_route(self):
        expected = parse_lines(self.run_live(PLAIN).stdout)[:-1]
        self.assertIn((12, 12), cells_of(expected, "load"))
        for text in SPELLINGS:
            with self.subTest(text=text):
                self.assertEqual(parse_lines(self.run_live(text).stdout)[:-1], expected)

    def test_sources_may_be_grouped_or_interleaved(self):
        rows = ["0,0,0,a\n", "2,90,9,a\n", "1,0,99,b\n", "3,90,60,b\n"]
        self.assertEqual(self.stream("".join(rows), "--range", 3)[:-1],
                         self.stream("".join(sorted(rows)), "--range", 3)[:-1])

    def test_a_malformed_row_is_named(self):
        for text, line, cause in [
            ("0,1,1\n1,two,1\n", 2, '"two"'),
            ("0,one,1\n1,2,1\n", 1, '"one"'),
            ("time,x,y\n0,1,1\n\n1,2\n", 4, '"y" is missing'),
            ("time,x,y\n0,1,1\n1,2,5,3\n", 3, "4 fields"),
            ("5,1,1,a\n0,1,1,b\n4,1,1,a\n", 3, "before that of line 1"),
            ("0,1,1\n1,nan,1\n", 2, '"nan"'),
            ("0,1,1\n1e999,1,1\n", 2, '"1e999"'),
            ("0,1,1,a,high\n", 1, "priority"),
            ("time,x,y,range\n0,1,1,-1\n", 2, "range"),
            ("0;1;1\n1;1,250;1\n", 2, "thousands"),
            ("0,1,1\n1,1,1,a,0,moon\n", 2, "plain"),
            ("when,y,x\n0,1,1\n", 1, "header"),
            ("time,x,y,X\n0,1,1,1\n", 1, "two columns"),
            ("0 1 1\n", 1, "header"),
            ('0,1,1\n1,1,1,"a\n', 2, "quote"),
        ]:
            with self.subTest(text=text):
                self.assert_refused(["stream", "w.wsdb", "--route", self.write("r.csv", text), "--range", 3,
                                     "--format", "jsonl"], f"r.csv:{line}:", cause)
                self.assertIn(f"live route:{line}:", self.run_live(text, status=BAD_INPUT).stderr)

    def test_what_is_missing_is_named(self):
        stream = ["stream", "w.wsdb", "--route"]
        self.assert_refused([*stream, "none.csv", "--range", 3], "none.csv")
        self.assert_refused([*stream, self.write("r.csv", "time,x,y\n"), "--range", 3], "no rows")
        self.assert_refused([*stream, self.write("r.csv", PLAIN)], "--range")
        self.assert_refused([*stream, "r.csv", "--range", 3, "--out", "r.csv"], "the route")
        self.run_program("import", KIT, "--db", "w.wsdb")
        self.assert_refused([*stream, "r.csv", "--range", 3], "--map", "storeroom")

    def test_an_unknown_column_gets_a_warning(self):
        self.assertIn('"speed"', self.run_live("time,x,y,speed\n0,1,1,9\n").stderr)
