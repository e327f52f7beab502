"""Help, and what the program says about a wrong command line."""

import re
import shlex

from harness import BAD_INPUT, FINDINGS, KIT, ProgramTest


class Help(ProgramTest):
    def test_version(self):
        self.assertRegex(self.run_program("--version").stdout, r"^worldscan \d+\.\d+\.\d+\n$")

    def test_no_arguments_is_bad_usage(self):
        self.assert_refused([], "Usage:", "audit")

    def test_every_command_has_the_same_help_three_ways(self):
        self.assertLessEqual({"audit", "import", "scan", "query", "info", "generate"}, set(self.commands()))
        for command in self.commands():
            text = self.run_program("help", command).stdout
            self.assertEqual(self.run_program(command, "--help").stdout, text)
            self.assertEqual(self.run_program(command, "-h").stdout, text)

    def test_the_help_of_as_names_every_reader(self):
        refusal = self.run_program("import", KIT, "--db", "w.wsdb", "--as", "none", status=BAD_INPUT).stderr
        listed = self.run_program("help", "import").stdout.split("  --as FORMAT")[1].split("\n  --")[0]
        readers = refusal.split("choose one of ")[1].split("\n")[0].split(", ")
        self.assertLessEqual(set(readers), set(re.findall(r"\w+", listed)))

    def test_the_examples_parse(self):
        for command in self.commands():
            examples = self.run_program("help", command).stdout.split("Examples\n")[1].splitlines()
            self.assertTrue(examples)
            for example in examples:
                self.run_program(*shlex.split(example)[1:], "--help")


class WrongUsage(ProgramTest):
    def test_slips_get_the_nearest_word(self):
        for line, nearest in [("audti x", "audit"), ("gen", "generate"), ("help qeury", "query"),
                              ("scan w --thread 2", "--threads"), ("scan w --output x", "--out"),
                              ("scan w -full", "--full"), ("scan w --colour=never", "--color"),
                              ("scan w --format jsno", "json"),
                              ("query w --kind trap,oclusion", "occlusion")]:
            with self.subTest(line=line):
                self.assert_refused(line.split(), f"did you mean '{nearest}'?")

    def test_each_mistake_names_its_remedy(self):
        for line, remedy in [
            ("frobnicate", "audit, init, import"),
            ("audit", "usage: worldscan audit SOURCE"),
            ("import a.map", "--db"),
            ("generate", "--db"),
            ("scan a b", "unexpected argument 'b'"),
            ("scan w --at 1,2", "goes with query, why"),
            ("scan --db w", "scan takes its world without --db; usage: worldscan scan WORLD"),
            ("query --db=w", "query takes its world without --db"),
            ("init a --db w", "goes with audit, import"),
            ("audit a --db", "--db WORLD"),
            ("audit a --db --full", "--db WORLD"),
            ("audit a --db=", "--db WORLD"),
            ("audit a --db x --db y", "keep one"),
            ("audit a --full=yes", "takes no value"),
            ("audit a --cell 100", "power of two"),
            ("audit a --cell 512", "from 4 to 256"),
            ("audit a --threads 0", "from 1 to 256"),
            ("audit a --limit -1", "whole number, 0 or more"),
            ("audit a --limit 99999999999999999999", "whole number"),
            ("audit a --color sometimes", "auto, always or never"),
            ("audit a --report out.json", "FORMAT=FILE"),
            ("audit a --report xml=out.xml", "markdown, html or kit"),
            ("generate --db w --size 0", "from 1 to"),
            ("generate --db w --kind swamp", "terrain"),
            ("query w --format kit", "jsonl or csv"),
            ("query w --at 1", "X,Y"),
            ("query w --at 1,2,3,4", "X,Y"),
            ("query w --at nan,2", "X,Y"),
            ("query w --at (1,2", "X,Y"),
            ("query w --at 1,2)", "X,Y"),
            ("query w --box 1,2,3,", "X0,Y0,X1,Y1"),
            ("query w --at 1.5,2", "--source-units"),
            ("query w --at 2147483648,0", "32 bits"),
            ("query w --at 1,2 --box 1,2,3,4", "only one"),
            ("query w --near 1,2", "--radius"),
            ("query w --radius 3", "--near"),
            ("query w --near 1,2 --radius -3", "0 or more"),
            ("query w --cells --tiles", "only one"),
            ("query w --tiles --kind link", "leave it out"),
            ("query w --source-units", "--at"),
            ("why w", "--at X,Y"),
            ("why w --at 1.5,2", "--source-units"),
            ("why w --at 1,2 --format csv", "json or jsonl"),
            ("stream w --range 3", "--route"),
            ("stream w --route r --cache lots", "64M"),
            ("stream w --route r --cache -1M", "64M"),
            ("stream w --route r --block 3", "power of two"),
            ("stream w --route r --cone 10,400", "360"),
            ("stream w --route r --format json", "text or jsonl"),
            ("edit w --at 1,2", "--module"),
            ("edit w --module m", "--fill"),
            ("edit w --module m --at 1,2 --fill 1,2", "only one"),
            ("edit w --module m --at 1.5,2", "whole"),
            ("edit w --module m --sphere 1,2,3,-4", "0 or more"),
            ("baseline w", "--out FILE"),
            ("diff w", "two world files"),
            ("copy w", "usage: worldscan copy WORLD FILE"),
            ("copy w -", "must go to a file"),
            ("scan w --today 2031-02-29", "YYYY-MM-DD"),
            ("scan w --today 2031-2-1", "YYYY-MM-DD"),
            ("query w --standing fixed", "--baseline"),
            ("query w --standing old", "unchanged"),
            ("query w --cells --baseline b", "leave out"),
            ("export w", "--out"),
            ("export w --out w.txt", ".json"),
            ("audit a --watch --format json", "--report json=FILE"),
            ("audit a --watch --report json=-", "needs a file"),
        ]:
            with self.subTest(line=line):
                self.assert_refused(line.split(), remedy)
                self.assertEqual(self.files(), [])

    def test_a_file_in_place_of_a_command(self):
        self.assert_refused([KIT], "put one before it")


class Spellings(ProgramTest):
    def test_options_go_anywhere(self):
        outputs = {self.run_program(*line, status=FINDINGS).stdout
                   for line in (["audit", KIT, "--format", "json"], ["audit", "--format=json", KIT],
                                ["--format", "json", "audit", KIT])}
        self.assertEqual(len(outputs), 1)

    def test_two_dashes_end_the_options(self):
        self.write("--odd.json", KIT.read_bytes())
        self.assertIn("storeroom", self.run_program("audit", "--", "--odd.json", status=FINDINGS).stdout)
