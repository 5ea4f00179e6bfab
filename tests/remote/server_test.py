"""Who gets in, and what bad clients can do. Usage: python3 server_test.py SWOOP"""

import contextlib
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from client import Served

SWOOP = sys.argv.pop(1)
KEY_C, KEY_W, KEY_PAGE_DOWN = 6, 26, 78


def news(page, key):
    while not (isinstance(message := page.receive(), dict) and key in message):
        assert message is not None
    return message[key]


def flags(page):
    page.tap(KEY_C)
    return news(page, "copied").split()[1:3]


class Server(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        for name in ("a.obj", "secret.obj"):
            Path(folder.name, name).write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.served = Served(SWOOP, f"{folder.name}/a.obj", "--serve-host=hub.example", "--resolution=64,48")
        self.addCleanup(self.served.end)

    @contextlib.contextmanager
    def page(self):
        with self.served.request(upgrade=True) as page:
            page.send("size", x=320, y=240, dx=1)
            while "a.obj" not in news(page, "title"):
                pass
            yield page

    def test_only_the_token_from_a_known_host_and_origin_gets_in(self):
        token = self.served.token
        for admitted, request in [
            (True, {}),
            (True, {"path": f"/user/me/proxy/1/?token={token}", "Host": "localhost:9", "Origin": "http://localhost:9"}),
            (True, {"Host": "hub.example", "Origin": "https://hub.example"}),
            (False, {"path": "/"}),
            (False, {"path": f"/?token={token[:-1]}"}),
            (False, {"path": f"/?token={token[::-1]}"}),
            (False, {"Host": "localhost.other.example"}),
            (False, {"Origin": "http://127.0.0.1:1"}),
            (False, {"Origin": "null"}),
        ]:
            for upgrade in (False, True):
                with self.subTest(request), self.served.request(upgrade=upgrade, **request) as page:
                    self.assertEqual(page.status, (101 if upgrade else 200) if admitted else 403)

    def test_no_file_is_served_or_opened(self):
        with self.served.request(f"/secret.obj?token={self.served.token}") as page:
            self.assertTrue(page.file.read().startswith(b"<!doctype html>"))
        with self.page() as page:
            page.tap(KEY_PAGE_DOWN)
            time.sleep(0.3)
            flags(page)
        with self.served.request(upgrade=True) as page:
            self.assertIn("a.obj", news(page, "title"))

    def test_a_picture_comes_as_jpeg_and_then_whole_as_png(self):
        with self.page() as page:
            kinds = []
            while b"\x89P" not in kinds:
                message = page.receive()
                kinds += [] if isinstance(message, dict) else [message[6:8]]
            self.assertEqual(set(kinds), {b"\xff\xd8", b"\x89P"})

    def test_a_new_page_has_the_same_view_and_no_key_held(self):
        with self.page() as page:
            first = flags(page)
            page.send("down", key=KEY_W)
            while flags(page) == first:
                pass
        with self.page() as page:
            resumed = flags(page)
            time.sleep(0.2)
            self.assertEqual(flags(page), resumed)
            self.assertNotEqual(resumed, first)

    def test_bad_clients_end_only_their_own_connections(self):
        for payload in [b"{", b"[]", b'{"kind": "drop"}', b'{"kind": "down", "key": 999}', b" " * 60000 + b"{}"]:
            with self.page() as page, contextlib.suppress(ConnectionError):
                page.send_bytes(payload)
                while page.receive(confirm=False) is not None:
                    pass

        def knock(_):
            with self.served.request("/") as page:
                return page.status

        with contextlib.ExitStack() as stalled, self.page() as page, ThreadPoolExecutor(16) as pool:
            for _ in range(20):
                stalled.enter_context(self.served.connect()).sendall(b"GET / HT")
            self.assertEqual(set(pool.map(knock, range(300))), {403})
            self.assertEqual(len(flags(page)), 2)


if __name__ == "__main__":
    unittest.main()
