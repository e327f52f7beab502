"""Progress, colour and signals, on a pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import termios

from harness import FINDINGS, HANG_SECONDS, INCOMPLETE, KIT, ProgramTest, kit_of, pocket_scene

COLOUR = "\x1b\\[[0-9;]*m"
ERASE = "\r\x1b[K"


class TerminalTest(ProgramTest):
    def start_on_terminal(self, *arguments, streams=("stdout", "stderr"), columns=80):
        self.screen, device = pty.openpty()
        self.addCleanup(os.close, self.screen)
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        process = self.start(*arguments, **{stream: device for stream in streams})
        os.close(device)
        return process

    def read_screen(self, until=None):
        shown = b""
        while not (until and re.search(until.encode(), shown)):
            self.assertTrue(select.select([self.screen], [], [], HANG_SECONDS)[0], "the program hangs")
            try:
                more = os.read(self.screen, 65536)
            except OSError:  # how Linux says that the other end has closed
                more = b""
            if not more:
                break
            shown += more
        return shown.decode()

    def show_audit(self, *options, **terminal):
        process = self.start_on_terminal("audit", KIT, *options, **terminal)
        shown = self.read_screen()
        self.assertEqual(process.wait(HANG_SECONDS), FINDINGS)
        return shown


class Colour(TerminalTest):
    def test_only_a_terminal_gets_it_unasked(self):
        self.assertRegex(self.show_audit(), COLOUR)
        piped = self.run_program("audit", KIT, status=FINDINGS)
        self.assertNotIn("\x1b", piped.stdout)
        self.assertEqual(piped.stderr, "")
        self.show_audit("--out", "r.txt")
        self.assertNotIn(b"\x1b", self.read("r.txt"))

    def test_no_color_and_the_option(self):
        self.assertNotRegex(self.show_audit("--color=never"), COLOUR)
        self.environment["NO_COLOR"] = "1"
        self.assertNotRegex(self.show_audit(), COLOUR)
        self.assertRegex(self.run_program("audit", KIT, "--color", "always", status=FINDINGS).stdout, COLOUR)

    def test_machine_formats_never_get_it(self):
        self.assertNotIn("\x1b", self.show_audit("--format", "json", "--color=always", streams=["stdout"]))

    def test_a_dumb_terminal_gets_no_escapes(self):
        self.environment["TERM"] = "dumb"
        self.assertNotIn("\x1b", self.show_audit())

    def test_messages_wrap_to_the_terminal(self):
        shown = self.show_audit("--color=never", streams=["stdout"], columns=40)
        lines = [line for line in shown.splitlines() if line.startswith("      ")]
        self.assertGreater(len(lines), 2)
        self.assertLessEqual(max(map(len, lines)), 40)


class Progress(TerminalTest):
    def test_the_bar_is_erased_before_the_report(self):
        bar, report = self.show_audit("--color=never").rsplit(ERASE, 1)
        self.assertRegex(bar, "import|scan")
        self.assertNotIn("\n", bar)
        self.assertTrue(report.startswith("2 maps"), report)

    def test_a_long_run_shows_rate_and_time_left_and_can_be_stopped(self):
        bar = r"import +\[[#-]+\] +\d+% +[\d.]+[kMG]? tiles/s +[\d.]+ (s|min|h) left"
        process = self.start_on_terminal("generate", "--size", 262144, "--db", "w.wsdb")
        self.assertRegex(self.read_screen(until=bar), bar)
        process.send_signal(signal.SIGINT)
        self.assertIn("interrupted", self.read_screen())
        self.assertEqual((process.wait(HANG_SECONDS), self.files()), (INCOMPLETE, []))


class StreamPicture(TerminalTest):
    def test_it_fits_the_terminal_and_gives_the_screen_back(self):
        scene = {"id": "plain", "entrance": [0, 0], "rows": [".#.#" + "." * 196, "####" + "." * 196] * 100}
        self.run_program("import", self.write("k.json", kit_of(scene)), "--db", "w.wsdb", "--cell", 4)
        route = self.write("r.csv", "0,0,0\n1e6,1,1\n")
        process = self.start_on_terminal("stream", "w.wsdb", "--route", route, "--range", 150, "--realtime",
                                         "--color=never", columns=76)
        shown = self.read_screen(until=r"(?s)@ # .*unreachable at .*\x1b\[J")
        process.send_signal(signal.SIGINT)
        live, after = (shown + self.read_screen()).split("\x1b[?1049l")
        self.assertEqual(process.wait(HANG_SECONDS), INCOMPLETE)
        for frame in live.split("\x1b[H")[1:]:
            lines = re.sub(r"\x1b\[[?0-9]*[a-zA-Z]", "", frame).split("\r\n")
            self.assertLessEqual(len(lines), 24)
            self.assertLessEqual(max(map(len, lines[2:])), 76)
        self.assertRegex(after, r"(?s)@ # .*Stopped after")


class Signals(TerminalTest):
    def test_a_stopped_audit_removes_its_temporary_world_and_keeps_the_former_report(self):
        side = 131072
        with open(self.folder / "void.pgm", "wb") as image:  # sparse, so it takes no room
            image.write(f"P5 {side} {side} 255\n".encode())
            image.truncate(image.tell() + side * side)
        self.write("r.txt", "former")
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start_on_terminal("audit", "void.pgm", "--out", "r.txt")
            self.read_screen(until="import")
            process.send_signal(number)
            self.assertIn("interrupted", self.read_screen())
            self.assertEqual((process.wait(HANG_SECONDS), os.listdir(self.temporary)), (INCOMPLETE, []))
            self.assertEqual((self.read("r.txt"), self.files()), (b"former", ["r.txt", "void.pgm"]))

    def test_a_listing_that_waits_on_its_reader_can_be_stopped(self):
        self.audit_into_world(self.write("k.json", kit_of(pocket_scene("comb", 5000))))
        process = self.start("query", "w.wsdb", "--limit", 0, "--format", "jsonl")
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        out, _ = process.communicate(timeout=HANG_SECONDS)
        self.assertEqual(process.returncode, INCOMPLETE)
        self.assertNotIn(b'"summary"', out)
