"""The same mistake gets the same words and status from every command."""

from harness import BAD_INPUT, CLEAN, FINDINGS, INCOMPLETE, ROOT, ProgramTest

EXAMPLES = ROOT / "examples"
TILE = ["--map", "cellar", "--at", "7,2"]

# What each command needs after its world.
LINES = {"scan": [], "query": [], "why": TILE, "view": [], "kit": [], "history": [], "diff": ["w.wsdb"],
         "baseline": ["--out", "accepted"], "render": ["--out", "p.png"], "info": [], "verify": [],
         "export": ["--map", "cellar", "--out", "m.glb"], "edit": [*TILE, "--module", "boards"], "undo": [],
         "redo": [], "copy": ["c.wsdb"], "serve": ["--port", 0], "merge": ["0.part"],
         "stream": ["--route", EXAMPLES / "harbour-walk.csv", "--range", 2]}


class Alike(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program("import", EXAMPLES / "harbour.json", "--db", "w.wsdb")

    def scan(self):
        self.run_program("scan", "w.wsdb", status=FINDINGS)

    def said_by(self, commands, *options, world="w.wsdb", status=BAD_INPUT):
        """The one text that all print on standard error. The first of `options` replaces the usual one."""
        texts = {}
        for command in commands:
            line = list(LINES[command])
            if options and options[0] in line:
                del line[line.index(options[0]):line.index(options[0]) + 2]
            texts[command] = self.run_program(command, world, *line, *options, status=status).stderr
        self.assertEqual(len(set(texts.values())), 1, texts)
        return texts[command]

    def taking(self, option):
        return [command for command in LINES if f"\n  {option} " in self.run_program("help", command).stdout]

    def test_a_file_that_is_no_world(self):
        self.assertIn("no such file", self.said_by(LINES, world="missing.wsdb"))
        self.assertIn("not a worldscan world", self.said_by(LINES, world=self.write("notes.txt", "hello")))

    def test_a_bad_value(self):
        self.scan()
        for option, value, words in (("--map", "attic", "harbour, cellar"), ("--limit", "-1", "0 or more"),
                                     ("--baseline", "missing", "cannot open")):
            self.assertIn(words, self.said_by(self.taking(option), option, value))

    def test_a_box_off_the_map(self):
        self.scan()
        self.assertIn("lies outside",
                      self.said_by(["view", "render", "export"], "--map", "cellar", "--box", "90,90,99,99"))

    def assert_asks_for_a_scan(self, cause, refusing, warning):
        remedy = f"w.wsdb {cause}; run: worldscan scan w.wsdb\n"
        self.assertEqual(self.said_by(refusing, status=INCOMPLETE), f"worldscan: error: {remedy}")
        for command in warning:
            self.assertRegex(self.said_by([command], status=CLEAN), f"^worldscan: warning: .*: {remedy}$")

    def test_results_that_are_missing_or_stale(self):
        self.assert_asks_for_a_scan("has not been scanned", ["query", "why", "kit", "baseline", "diff"],
                                    ["render", "export"])
        self.scan()
        self.run_program("edit", "w.wsdb", *LINES["edit"])
        self.assert_asks_for_a_scan("has changed since its last scan", ["why", "baseline", "diff"],
                                    ["query", "kit", "info", "render", "export"])

    def test_an_extension_chooses_the_format_or_warns(self):
        self.scan()
        self.assertEqual(self.run_program("info", "w.wsdb", "--out", "i.CSV").stderr, "")
        self.assertEqual(self.read("i.CSV").decode(),
                         self.run_program("info", "w.wsdb", "--format", "csv").stdout)
        self.assertIn("why cannot write csv, so w.csv holds text",
                      self.run_program("why", "w.wsdb", *TILE, "--out", "w.csv").stderr)
        self.assertEqual(self.said_by(["why"], "--out", "w.csv", "--format", "text", status=CLEAN), "")

    def test_a_place_can_be_pasted_from_a_sentence(self):
        self.scan()
        for command in "query", "why":
            self.assertEqual(self.run_json(command, "w.wsdb", "--map", "cellar", "--at", "(7, 2)"),
                             self.run_json(command, "w.wsdb", *TILE))

    def test_every_filter_takes_a_list(self):
        self.scan()
        for option, words in (("--severity", "warning,error"), ("--standing", "waived,new"),
                              ("--kind", "occlusion,unreachable,trap,marker,link")):
            self.assertEqual(len(self.run_json("query", "w.wsdb", option, words)["findings"]), 8)
