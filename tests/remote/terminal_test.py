"""Plays the terminal's part, through a pty. Usage: python3 terminal_test.py SWOOP"""

import base64
import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import tempfile
import termios
import time
import unittest

SWOOP = sys.argv.pop(1)
LEFT = b"\x1b[?1049l"


class Terminal:
    def __init__(self, folder, *flags, answer=b"\x1b[?62c", name="a.obj"):
        with open(f"{folder}/{name}", "w") as model:
            model.write("v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n")
        self.master, self.slave = os.openpty()
        self.modes, self.answer, self.seen, self.confirms = termios.tcgetattr(self.slave), answer, b"", True
        self.resize(24, 80)
        camera = ["--camera-position=0,0,50", "--camera-focal-point=0,0,0", "--shading=unlit", "--color=0,1,0"]
        self.process = subprocess.Popen(
            [SWOOP, "--no-config", f"{folder}/{name}", *camera, *flags],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave if "missing.stl" in flags else None,
            env={"TERM": "xterm", "COLORTERM": "truecolor"} | {k: v for k, v in os.environ.items() if "SAN_" in k},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def resize(self, rows, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def read(self, seconds):
        if not select.select([self.master], [], [], seconds)[0]:
            return False
        start = len(self.seen)
        self.seen += os.read(self.master, 1 << 16)
        if b"\x1b[c" in self.seen[max(start - 2, 0) :]:
            self.type(self.answer)
        if self.confirms and b"\x1b[5n" in self.seen[max(start - 3, 0) :]:
            self.type(b"\x1b[0n")
        return True

    def type(self, keys):
        os.write(self.master, keys)

    def wait_for(self, pattern):
        deadline = time.monotonic() + 120
        while not (match := re.search(pattern, self.seen, re.DOTALL)):
            assert time.monotonic() < deadline, f"no {pattern} in {self.seen[-300:]}"
            self.read(0.1)
        self.seen = self.seen[match.end() :]
        return match

    def eye(self):
        self.type(b"c")
        flags = base64.b64decode(self.wait_for(rb"\x1b\]52;c;(.*?)\a")[1]).decode()
        return [float(number) for number in re.search(r"--camera-position=(\S+)", flags)[1].split(",")]

    def end(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)


class InATerminal(unittest.TestCase):
    def start(self, *flags, **more):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        terminal = Terminal(folder.name, *flags, **more)
        self.addCleanup(terminal.end)
        return terminal

    def start_in_blocks(self, **more):
        terminal = self.start(**more)
        terminal.wait_for(rb"48;2;0;255;0m")
        return terminal

    def test_the_terminals_answer_chooses_the_protocol(self):
        for answer, picture in [
            (b"\x1b_Gi=31;OK\x1b\\\x1b[6;10;5t\x1b[?62;4c", rb"\x1b_Ga=T[^;]*;iVBOR"),
            (b"\x1b[6;10;5t\x1b[?62;4;22c", rb'\x1bP0;1q"1;1;400;230#'),
            (b"\x1bP>|iTerm2 3.5\x1b\\\x1b[6;10;5t\x1b[?62;4c", rb"1337;File=inline=1;[^:]*width=400px[^:]*:iVBOR"),
        ]:
            self.assertTrue(self.start(answer=answer).wait_for(picture))

    def test_the_overlay_is_text_and_a_name_cannot_steer_the_terminal(self):
        terminal = self.start_in_blocks(name="\x1b]0;x\a.obj")
        terminal.type(b"\x1b[<35;40;12Mm")
        deadline = time.monotonic() + 120
        while not re.search(rb"point.*\.obj", re.sub(rb"\x1b\[[0-9;]*[mH]", b"", terminal.seen), re.DOTALL):
            self.assertLess(time.monotonic(), deadline)
            terminal.read(0.1)
        self.assertNotIn(b"\x1b]0;", terminal.seen)

    def test_the_mouse_orbits_and_keys_fly_until_they_are_let_go(self):
        terminal = self.start_in_blocks()
        terminal.type(b"\x1b[119u")
        while terminal.eye()[2] >= 50:
            pass
        terminal.type(b"\x1b[119;1:3u")
        terminal.eye()
        rest = terminal.eye()
        time.sleep(0.2)
        self.assertEqual(terminal.eye(), rest)
        terminal.type(b"\x1b[<0;40;12M\x1b[<32;45;12M\x1b[<0;45;12m")
        self.assertLess(terminal.eye()[0], -1)

    def test_a_failure_is_told_on_the_usual_screen(self):
        terminal = self.start("missing.stl")
        terminal.wait_for(re.escape(LEFT) + rb".*swoop: missing.stl")
        self.assertEqual(terminal.process.wait(), 1)

    def test_it_falls_silent_and_follows_a_new_size(self):
        terminal = self.start_in_blocks()
        while terminal.read(1):
            pass
        terminal.resize(30, 90)
        self.assertTrue(terminal.wait_for(rb"\x1b\[30;1H"))

    def test_it_is_put_back_after_quitting_signals_and_suspension(self):
        for number in (0, signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGTSTP):
            terminal = self.start_in_blocks()
            terminal.process.send_signal(number) if number else terminal.type(b"qq")
            terminal.wait_for(re.escape(LEFT))
            if number == signal.SIGTSTP:
                os.waitpid(terminal.process.pid, os.WUNTRACED)
            else:
                self.assertEqual(terminal.process.wait(), -number)
            self.assertEqual(termios.tcgetattr(terminal.master), terminal.modes)
        terminal.process.send_signal(signal.SIGCONT)
        terminal.wait_for(rb"\x1b\[\?1049h.*48;2;0;255;0m")


if __name__ == "__main__":
    unittest.main()
