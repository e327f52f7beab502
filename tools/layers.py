#!/usr/bin/python3
"""Fails if an include or a call points the wrong way, or a folder does what docs/design.md rules out.

Usage: tools/layers.py [ROOT]
"""

import re
import sys
from pathlib import Path
from typing import Iterator, NamedTuple, Optional

# A file may use its own line and the lines above it. A folder stands for its subfolders too, unless it ends
# in "/.", so that a new subfolder has to be given its place.
LAYERS = [
    "include",
    "partition/base",
    "partition/.",
    "partition/text",
    "partition/route",
    "partition/rules",
    "partition/import",
    "partition/guess",
    "metrics",
    "store",
    "stream/.",
    "stream/spell",
    "stream/change stream/verify",
    "stream/scan",
    "stream/live",
    "stream/replay",
    "stream/snapshot",
    "stream/view",
    "stream/gate",
    "stream/explain",
    "stream/query",
    "stream/export",
    "tools/base",
    "tools/picture",
    "tools/model",
    "tools/report",
    "tools/cli",
    "tools/serve",
    "tools/commands",
    "tools/manual",
]

# The parser and the server find commands through their table.
CALLED_FROM_ANYWHERE = {"command_at", "command_find"}


class Ban(NamedTuple):
    what: str
    pattern: str
    folders: tuple[str, ...]
    but: tuple[str, ...] = ()


def calls(names: str) -> str:
    return rf"(?<![\w.>])(?:{names})\s*\("


LIBRARY = ("partition/", "metrics/", "store/", "stream/")
BANS = [
    Ban("SQL", r"\bsqlite3\w*|\bWS_RUN\b|\"store/sql\.h\"", (*LIBRARY, "tools/"), ("store/",)),
    Ban("threads or processes",
        calls(r"pthread_create|thrd_create|uv_thread_create\w*|uv_queue_work"
              r"|uv_spawn|fork|posix_spawnp?|popen|system"),
        (*LIBRARY, "tools/"), ("stream/pool.c", "partition/import/mesh/load.c")),
    Ban("printing", calls("v?printf|puts|putchar|perror") + r"|\bstd(?:out|err)\b", LIBRARY),
    Ban("I/O", r"<(?:stdio|unistd|fcntl|time|uv|sys/\w+)\.h>|" + calls(r"getenv|fopen|uv_\w+"),
        ("metrics/",)),
    Ban("global state",
        r"^ *(?:static|_Thread_local) (?!const\b)[^(=;]*[=;]"
        r"|^(?!static|const|typedef|enum)\w[^(=;]* = ", LIBRARY),
    Ban("a metric", r"\"metrics/(?!rank\.h)[\w/.]+\"", ("store/",)),
    Ban("the library's insides", r"\"(?:partition|metrics|store|stream)/[\w/.]+\"|\bws__\w+", ("tools/",)),
]

COMMENT_OR_LITERAL = re.compile(r"""(#include .*)|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'""")
DEFINITION = re.compile(r"^(?!static|typedef)[a-z][\w *]*?\b(\w+)\([^;{]*\)\n\{", re.MULTILINE)


def layer_of(path: str) -> Optional[int]:
    own_folder = path.rpartition("/")[0] + "/."
    for number, folders in enumerate(LAYERS):
        if any(folder == own_folder or path.startswith(folder + "/") for folder in folders.split()):
            return number
    return None


def read_code(root: Path) -> dict[str, str]:
    """Each C file without its comments and literals, but with its lines where they were."""
    return {path.relative_to(root).as_posix(): COMMENT_OR_LITERAL.sub(
                lambda found: found[1] or "\n" * found[0].count("\n"), path.read_text(encoding="utf-8"))
            for folder in (*LIBRARY, "tools/") for path in sorted((root / folder).rglob("*.[ch]"))
            if root / "tools/bench" not in path.parents}


def faults_of(path: str, code: str, homes: dict[str, str]) -> Iterator[tuple[int, str]]:
    """Each with its offset in the code."""
    layer = layer_of(path)
    if layer is None:
        yield 0, "its folder has no place in LAYERS of tools/layers.py"
        return
    for found in re.finditer(r'#include "(.+)"', code):
        if (layer_of(found[1]) or 0) > layer:
            yield found.start(), f"includes {found[1]}, which builds on this folder"
    for found in re.finditer(calls(r"(\w+)" if path.startswith("tools/") else r"(ws_\w+)"), code):
        home = homes.get(found[1], path)
        if (layer_of(home) or 0) > layer and not re.search(rf"^[a-z].*\b{found[1]}\(", code, re.MULTILINE):
            yield found.start(), f"calls {found[1]} of {home}, which builds on this folder"
    for ban in BANS:
        if path.startswith(ban.folders) and not path.startswith(ban.but):
            for found in re.finditer(ban.pattern, code, re.MULTILINE):
                yield found.start(), f"this is no place for {ban.what}: {found[0].strip()}"


def main() -> int:
    files = read_code(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent)
    homes = {name: path for path, code in files.items() for name in DEFINITION.findall(code)
             if name not in CALLED_FROM_ANYWHERE}
    faults = [f"{path}:{len(code[:offset + 1].splitlines())}: {fault}"
              for path, code in files.items() for offset, fault in faults_of(path, code, homes)]
    for fault in faults:
        print(fault)
    return 1 if faults or not files else 0


if __name__ == "__main__":
    sys.exit(main())
