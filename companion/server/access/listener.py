"""One listening port, served by cheroot, with or without TLS."""

import errno
import logging
import os
import socket
import ssl
import sys
import threading
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

from cheroot import wsgi
from cheroot.server import HTTPConnection
from cheroot.ssl.builtin import BuiltinSSLAdapter

from companion.errors import BadInput

THREADS = 64  # each waiting page holds one; feed.MAX_WAITING leaves the rest for everything else
SILENT_SECONDS = 10  # a peer that says nothing for this long is dropped
STOP_SECONDS = 1  # for requests under way to finish
MAX_HEADER_BYTES = 64_000
MAX_DRAINED_BYTES = 2_000_000  # of a refused body; cheroot would read any amount into memory

log = logging.getLogger(__name__)


class PortInUse(BadInput):
    """Another program listens there."""


class _LateHandshake(BuiltinSSLAdapter):
    """cheroot shakes hands in the thread that accepts connections, where one silent peer would block everyone."""

    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https", "HTTPS": "on"}


class _Connection(HTTPConnection):
    _greeted = False

    def communicate(self) -> bool:
        if isinstance(self.socket, ssl.SSLSocket) and not self._greeted:
            try:
                self.socket.do_handshake()
            except OSError:  # the usual case is a browser that has not accepted our certificate yet
                return False
            self._greeted = True
        return bool(super().communicate())  # type: ignore[no-untyped-call]


class _Gateway(wsgi.Gateway_10):
    def start_response(self, status: str, headers: Any, exc_info: Any = None) -> Any:
        unread = getattr(self.req.rfile, "remaining", 0)
        if unread > MAX_DRAINED_BYTES or self.req.chunked_read:
            self.req.close_connection = True
        return super().start_response(status, headers, exc_info)


class _Server(wsgi.Server):
    ConnectionClass = _Connection
    keep_alive_conn_limit = 4 * THREADS
    max_request_header_size = MAX_HEADER_BYTES
    expiration_interval = 0.2  # seconds; also how long stopping takes
    refusal: OSError | None = None

    def bind(self, family: int, type: int, proto: int = 0) -> Any:
        try:
            sock = super().bind(family, type, proto)
        except OSError as error:
            self.refusal = error  # cheroot raises it again without its number
            raise
        if sys.platform != "win32":  # cheroot leaves this off for port 0, which a restart could then not take again
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        return sock

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        # Its warnings are about phones that left the Wi-Fi in mid-request.
        log.log(level if level >= logging.ERROR else logging.DEBUG, msg, exc_info=traceback)


class Listener:
    """Holds its port from the moment it is made, and answers from `start()` until `close()`."""

    def __init__(self, app: WSGIApplication, host: str, port: int, certificate: Path | None = None) -> None:
        server = _Server((host, port), app, THREADS, request_queue_size=THREADS, timeout=SILENT_SECONDS)
        server.gateway, server.shutdown_timeout = _Gateway, STOP_SECONDS
        if certificate:
            server.ssl_adapter = _LateHandshake(os.fspath(certificate), os.fspath(certificate))
        try:
            server.prepare()
        except OSError as error:
            refusal = server.refusal or error
            if refusal.errno == errno.EADDRINUSE:
                raise PortInUse(f"Port {port} is in use. Close the other program, or add --port {port + 2}.") from None
            raise BadInput(f"Port {port} cannot be used ({refusal.strerror}). Choose another with --port.") from None
        self.port = int(server.bind_addr[1])
        self._server = server
        self._thread = threading.Thread(target=server.serve, name=f"port {self.port}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._server.stop()
        if self._thread.is_alive():
            self._thread.join()
