"""Programs that were written or built against a release, with today's header and shared library."""

import os
import re
import subprocess
from pathlib import Path

from harness import HANG_SECONDS
from promises import HEADER, code_of, fields_of, functions_of
from releases import ReleaseTest

LIBRARY = Path(os.environ["WORLDSCAN_LIBRARY"]).resolve()
C, CXX = [os.environ.get("CC", "cc"), "-xc"], [os.environ.get("CXX", "c++"), "-xc++"]
STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
NEVER_GROW = {"ws_error", "ws_point", "ws_box", "ws_transform", "ws_barrier", "ws_slab"}
# Of windows.h, X11, Qt and Unreal.
FOREIGN_MACROS = """near far small min max interface hyper IN OUT ERROR DELETE None Status Bool Success slots
    signals emit foreach check verify ensure WS_OVERLAPPED WS_POPUP WS_CHILD WS_MINIMIZE WS_VISIBLE
    WS_DISABLED WS_CLIPSIBLINGS WS_CLIPCHILDREN WS_MAXIMIZE WS_CAPTION WS_BORDER WS_DLGFRAME WS_VSCROLL
    WS_HSCROLL WS_SYSMENU WS_THICKFRAME WS_GROUP WS_TABSTOP WS_MINIMIZEBOX WS_MAXIMIZEBOX WS_TILED WS_ICONIC
    WS_SIZEBOX"""


def program_of(statements):
    return '#include "worldscan.h"\n#include <stdio.h>\nint main(void) {\n' + "\n".join(statements) + "\n}\n"


class Library(ReleaseTest):
    def output_of(self, *command):
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True,
                                timeout=HANG_SECONDS)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def build_and_run(self, source, header, compiler=C, standard="c11"):
        """The source goes in a folder of its own, so that no other header is beside it."""
        self.output_of(*compiler, f"-std={standard}", *STRICT, f"-I{header.parent}",
                       self.write("program/main.c", source), "-xnone", LIBRARY,
                       f"-Wl,-rpath,{LIBRARY.parent}", "-o", "program/main")
        return self.output_of("program/main")

    def test_it_exports_just_what_the_header_declares(self):
        symbols = self.output_of("nm", "--dynamic", "--defined-only", "--format=posix", LIBRARY)
        names = {line.split()[0] for line in symbols.splitlines() if not line.startswith("_")}
        self.assertEqual(names, set(functions_of(HEADER)))

    def test_the_versions_agree(self):
        source = program_of(['printf("%d.%d.%d %s", WS_VERSION_MAJOR, WS_VERSION_MINOR, WS_VERSION_PATCH,',
                             "ws_version());"])
        of_header, of_library = self.build_and_run(source, HEADER).split()
        self.assertEqual(of_header, of_library)
        self.assertRegex(self.output_of("readelf", "--dynamic", LIBRARY), r"\[libworldscan\.so\.1\]")

    def test_every_struct_can_be_begun_in_c_and_in_cxx(self):
        sized = [name for name, fields in fields_of(HEADER).items() if fields.get("size") == "size_t size"]
        source = program_of(f'{{ {name} it = {name.upper()}_INIT; printf("%d", it.size == sizeof it); }}'
                            for name in sized)
        for language in ((C, "c99"), (C, "c11"), (CXX, "c++11"), (CXX, "c++20")):
            self.assertEqual(self.build_and_run(source, HEADER, *language), "1" * len(sized), language)

    def test_it_has_no_name_that_is_a_macro_elsewhere(self):
        self.assertEqual(set(re.findall(r"\w+", code_of(HEADER))) & set(FOREIGN_MACROS.split()), set())

    def layout_of(self, header):
        """From each struct to its size, and its fields' offsets and sizes."""
        statements = []
        for name, fields in fields_of(header).items():
            statements.append(f'printf("\\n{name} %zu", sizeof({name}));')
            statements += [f'printf(" %zu,%zu", offsetof({name}, {field}), sizeof((({name} *)0)->{field}));'
                           for field in fields]
        rows = (line.split() for line in self.build_and_run(program_of(statements), header).splitlines()[1:])
        return {name: (int(size), [tuple(map(int, field.split(","))) for field in fields])
                for name, size, *fields in rows}

    def test_structs_have_grown_only_past_their_ends(self):
        today = self.layout_of(HEADER)
        for release in self.each_release():
            for name, (size, fields) in self.layout_of(release / "worldscan.h").items():
                # A field in what was padding would be read from an older caller, who never set it.
                self.assertEqual([field for field in today[name][1] if field[0] < size], fields, name)
                if name in NEVER_GROW:
                    self.assertEqual(today[name][0], size, name)

    def test_the_program_of_each_release_still_works(self):
        for header in (None, HEADER):
            for release in self.each_release():
                output = self.build_and_run(self.read("client.c"), header or release / "worldscan.h")
                self.assertEqual(output, self.read("client.txt").decode())
