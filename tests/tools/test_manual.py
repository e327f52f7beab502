"""The README and docs/ keep in step with each other, the program, the header and the schema of the rules."""

import json
import re
import shlex

from harness import CLEAN, FINDINGS, ROOT, ProgramTest, read_json
from jsonschema import Draft202012Validator

README = ROOT / "README.md"
COMMANDS = ROOT / "docs" / "commands.md"
PAGES = {path: path.read_text(encoding="utf-8") for path in [README, *sorted(ROOT.glob("docs/*.md"))]}


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def prose(text):
    return re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL)


def anchors(text):
    headings = re.findall(r"^#+ (.*)", prose(text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(text):
    return [link for link in re.findall(r"\]\(([^)]+)\)", prose(text)) if "://" not in link]


def command_lines(text):
    """The arguments of each example that needs no shell to expand them."""
    for block in blocks(text, "sh"):
        for line in re.findall(r"^(?:build/)?worldscan (.*)", block.replace("\\\n", " "), re.MULTILINE):
            if "$" not in line and "X,Y" not in line:
                yield shlex.split(re.split(r" [|&>]", line)[0], comments=True)


class Manual(ProgramTest):
    def options(self, command):
        return re.findall(r"^  (--[a-z-]+)", self.run_program("help", command).stdout, re.MULTILINE)

    def test_every_link_leads_somewhere(self):
        for page, text in PAGES.items():
            for link in links(text):
                with self.subTest(page=page.name, link=link):
                    name, _, anchor = link.partition("#")
                    target = (page.parent / name).resolve() if name else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(PAGES[target]))

    def test_the_readme_leads_to_every_page(self):
        self.assertEqual(set(PAGES) - {ROOT / link for link in links(PAGES[README])}, {README})

    def test_every_command_and_option_is_described(self):
        for command in self.commands():
            for name in [command, *self.options(command)]:
                self.assertTrue(re.search(f"`{name}[ `]", PAGES[COMMANDS]), f"{command}: {name}")

    def test_every_option_described_exists(self):
        known = {name for command in self.commands() for name in self.options(command)}
        self.assertEqual(set(re.findall(r"`(--[a-z-]+)", prose(PAGES[COMMANDS]))) - known, set())

    def test_the_examples_parse(self):
        lines = [line for text in PAGES.values() for line in command_lines(text)]
        self.assertGreater(len(lines), 50)
        for line in lines:
            self.run_program(*line, "--help")

    def test_the_examples_that_need_no_files_of_the_user_run_as_printed(self):
        for page in "pictures", "export", "edits", "view", "streaming-budget":
            for line in command_lines(PAGES[ROOT / "docs" / f"{page}.md"]):
                words = [ROOT / word if word.startswith("examples/") else
                         word.replace("world.wsdb", f"{page}.wsdb") for word in line]
                with self.subTest(page=page, line=line):
                    self.run_program(*words, status=FINDINGS if line[0] in ("audit", "scan") else CLEAN)

    def test_the_examples_of_rules_fit_the_schema(self):
        validator = Draft202012Validator(read_json(ROOT / "schemas" / "rules.schema.json"))
        for page, text in PAGES.items():
            for block in blocks(text, "json") if page.name != "web-api.md" else []:
                with self.subTest(page=page.name):
                    validator.validate(json.loads(block))

    def test_the_files_and_calls_named_exist(self):
        header = (ROOT / "include" / "worldscan.h").read_text(encoding="utf-8")
        folders = "|".join(path.name for path in ROOT.iterdir() if (path / "CMakeLists.txt").exists())
        for page, text in PAGES.items():
            for path in re.findall(rf"`((?:{folders})/[a-z0-9_./-]*)`", text):
                self.assertTrue((ROOT / path).exists(), f"{page.name}: {path}")
            if page.name not in ("design.md", "development.md"):  # these name private ones too
                for name in re.findall(r"\b(?:ws|WS)_\w+", text):
                    self.assertTrue(name in header, f"{page.name}: {name}")
