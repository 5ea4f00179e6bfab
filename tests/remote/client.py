"""A page's side of --serve, for a server that it starts itself on loopback."""

import json
import re
import socket
import struct
import subprocess


class Served:
    def __init__(self, swoop, *arguments):
        self.process = subprocess.Popen([swoop, "--no-config", *arguments, "--serve"], stdout=subprocess.PIPE, text=True)
        port, self.token = re.fullmatch(r"http://127.0.0.1:(\d+)/\?token=(\w+)\n", self.process.stdout.readline()).groups()
        self.port = int(port)

    def connect(self, port=None):
        link = socket.create_connection(("127.0.0.1", port or self.port), timeout=120)
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return link

    def request(self, path=None, upgrade=False, port=None, **headers):
        link = self.connect(port)
        headers = {"Host": f"127.0.0.1:{self.port}"} | headers
        if upgrade:
            headers |= {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
            headers["Sec-WebSocket-Key"] = "AAAAAAAAAAAAAAAAAAAAAA=="
        lines = [f"GET {path or '/?token=' + self.token} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items()), "", ""]
        link.sendall("\r\n".join(lines).encode())
        return Page(link)

    def end(self):
        self.process.kill()
        self.process.communicate()


class Page:
    def __init__(self, link):
        self.link, self.file = link, link.makefile("rb")
        self.status = int(self.file.readline().split()[1])
        while self.file.readline().strip():
            pass

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.file.close()
        self.link.close()

    def send_bytes(self, payload, first=0x81):
        size = bytes([0x80 | len(payload)]) if len(payload) < 126 else struct.pack(">BH", 0xFE, len(payload))
        self.link.sendall(bytes([first]) + size + bytes(4) + payload)

    def send(self, kind, **more):
        self.send_bytes(json.dumps({"kind": kind, **more}).encode())

    def tap(self, key):
        self.send("down", key=key)
        self.send("up", key=key)

    def receive(self, confirm=True):
        """A dictionary of news, a picture's bytes after their header, or None once it is closed."""
        while len(head := self.file.read(2)) == 2 and head[0] != 0x88:
            size = head[1] if head[1] < 126 else int.from_bytes(self.file.read(2 if head[1] == 126 else 8), "big")
            payload = self.file.read(size)
            if head[0] == 0x89:
                self.send_bytes(payload, 0x8A)
            elif head[0] == 0x81:
                return json.loads(payload)
            else:
                if confirm:
                    self.send("shown")
                return payload
        return None
