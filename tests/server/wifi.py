"""A stand-in for bad Wi-Fi: a relay on loopback in front of one of the server's own ports."""

import select
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress

from companion.server.running import LOOPBACK


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        wifi = self.server
        with suppress(OSError), socket.create_connection((LOOPBACK, wifi.target)) as server:
            other = {self.request: server, server: self.request}
            while wifi.mood != "down":
                for side in select.select(list(other), [], [], 0.02)[0]:
                    if wifi.mood == "stalled":
                        time.sleep(0.02)
                    elif not (data := side.recv(4096)) or (side is server and wifi.mood == "deaf"):
                        return
                    else:
                        other[side].sendall(data)


@contextmanager
def wifi_to(port):
    """Its `mood` is well, stalled (nothing moves, and nothing is closed), down, or deaf (answers are lost)."""
    with socketserver.ThreadingTCPServer((LOOPBACK, 0), _Relay) as wifi:
        wifi.mood, wifi.target, wifi.port = "well", port, wifi.server_address[1]
        threading.Thread(target=wifi.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield wifi
        finally:
            wifi.mood = "down"
            wifi.shutdown()
