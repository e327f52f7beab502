"""tools/layers.py finds each kind of fault, in a tree of a few files."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "tools" / "layers.py"
SOUND = {"stream/scan/scan.c": '#include "store/store.h"\nws_status ws_scan(void)\n{\n    fetch();\n}\n',
         "store/sql.c": 'static const char text[] = "printf()"; /* fork() */\nsqlite3 *open_it(void);\n',
         "tools/cli/session.c": '#include "worldscan.h"\nvoid session_end(void)\n{\n    ws_scan();\n}\n'}
FAULTS = [("partition/grid.c", '#include "metrics/model.h"', "includes metrics/model.h"),
          ("stream/world.c", '#include "stream/scan/top.h"', "includes stream/scan/top.h"),
          ("tools/picture/a.c", '#include "tools/report/prose.h"', "includes tools/report/prose.h"),
          ("store/a.c", "    ws_scan();", "calls ws_scan"),
          ("tools/report/a.c", "    session_end();", "calls session_end"),
          ("stream/new/a.c", "", "no place in LAYERS"),
          ("stream/a.c", "    sqlite3_exec();", "SQL"),
          ("store/a.c", "    uv_thread_create();", "threads"),
          ("tools/cli/a.c", "    fork();", "processes"),
          ("stream/a.c", "    fprintf(stderr, text);", "printing"),
          ("metrics/a.c", "#include <stdio.h>", "I/O"),
          ("metrics/a.c", "    static int calls;", "global state"),
          ("metrics/a.c", "int ws__calls = 0;", "global state"),
          ("store/a.c", '#include "metrics/summary.h"', "a metric"),
          ("tools/cli/a.c", '#include "partition/grid.h"', "insides")]


def check(files):
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text, encoding="utf-8")
        return subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True, check=False)


class Layers(unittest.TestCase):
    def test_a_sound_tree_passes_and_an_empty_one_does_not(self):
        self.assertEqual(check(SOUND).returncode, 0)
        self.assertEqual(check({}).returncode, 1)

    def test_each_fault_is_named(self):
        for name, line, words in FAULTS:
            with self.subTest(line):
                result = check({**SOUND, name: f"/* A\n   comment. */\n{line}\n"})
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stdout, f"^{name}:{3 if line else 1}: .*{words}")
