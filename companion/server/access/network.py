"""The door to the home network: a second port, with HTTPS, that serves only those who know the secret."""

import hmac
import ipaddress
import re
import secrets
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

import psutil

from companion.server.access.certificate import keep_certificate
from companion.server.access.listener import Listener, PortInUse
from companion.server.files import read_object, write_object

EVERY_INTERFACE = "0.0.0.0"  # so that the port stays open when the computer's address changes
LOOPBACK_NAMES = ("localhost", "127.0.0.1")
SECRET_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike: it may be typed
SECRET_SHAPE = re.compile(r"\w{5}-\w{5}-\w{5}", re.ASCII)  # 74 bits
ADDRESS_SECONDS = 2.0  # between looks at the network adapters
VIRTUAL_ADAPTERS = re.compile(r"docker|br-|bridge|veth|virbr|vmnet|vbox|virtual|hyper-v|tun|tap|tailscale|wg", re.I)


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses, the likeliest to be on the home Wi-Fi first."""
    ranked = []
    down = {adapter for adapter, state in psutil.net_if_stats().items() if not state.isup}  # Windows lists those too
    for adapter, entries in psutil.net_if_addrs().items():
        for address in (ipaddress.ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET):
            if not (address.is_loopback or address.is_link_local or adapter in down):
                virtual = bool(VIRTUAL_ADAPTERS.search(adapter))
                ranked.append((virtual, not address.is_private, not str(address).startswith("192.168."), str(address)))
    return [address for *_, address in sorted(ranked)]


def own_name() -> str | None:
    """The name that macOS, Windows and most Linux desktops answer to on a home network, whatever their address."""
    name = socket.gethostname()
    if sys.platform == "darwin":  # there the router may have chosen the host name
        with suppress(OSError, subprocess.SubprocessError):
            name = subprocess.check_output(["scutil", "--get", "LocalHostName"], text=True, timeout=5)
    name = name.strip().partition(".")[0].lower()
    return f"{name}.local" if re.fullmatch(r"[a-z0-9-]{1,63}", name) else None


class HomeNetwork:
    def __init__(self, folder: Path, interface: str = EVERY_INTERFACE) -> None:
        self.name = own_name()
        self.preferred_port = 0
        self._folder, self._interface = folder, interface
        self._lock = threading.Lock()
        self._listener: Listener | None = None
        self._addresses: list[str] = []
        self._looked_at = -ADDRESS_SECONDS
        self.secret = str(read_object(folder / "secret.json").get("secret"))

    @property
    def port(self) -> int | None:
        """None while the door is shut."""
        listener = self._listener
        return listener.port if listener else None

    def open(self, app: WSGIApplication) -> None:
        with self._lock:
            if self._listener:
                return
            certificate = keep_certificate(self._folder / "certificate.pem", self.hosts())
            self._listener = self.listen(app, self.preferred_port, certificate)

    def listen(self, app: WSGIApplication, port: int, certificate: Path | None = None) -> Listener:
        if not SECRET_SHAPE.fullmatch(self.secret):
            self.change_secret()
        try:
            listener = Listener(app, self._interface, port, certificate)
        except PortInUse:  # the page names the port, so any will do
            listener = Listener(app, self._interface, 0, certificate)
        listener.start()
        return listener

    def close(self) -> None:
        with self._lock:
            listener, self._listener = self._listener, None
            if listener:
                listener.close()

    def change_secret(self) -> None:
        secret = "-".join("".join(secrets.choice(SECRET_LETTERS) for _ in range(5)) for _ in range(3))
        write_object(self._folder / "secret.json", {"secret": secret})
        self.secret = secret

    def admits(self, offered: str) -> bool:
        return self.port is not None and hmac.compare_digest(offered.lower().encode(), self.secret.encode())

    def addresses(self) -> list[str]:
        if self._interface != EVERY_INTERFACE:
            return [self._interface]
        if time.monotonic() - self._looked_at >= ADDRESS_SECONDS:
            self._addresses, self._looked_at = own_addresses(), time.monotonic()
        return self._addresses

    def hosts(self) -> list[str]:
        """Every name by which a browser may rightly call this computer."""
        return [*self.addresses(), *filter(None, [self.name]), *LOOPBACK_NAMES]

    def link(self, host: str) -> str:
        return f"https://{host}:{self.port}/join/{self.secret}"

    def to_json(self) -> dict[str, Any]:
        hosts = self.addresses() if self.port else []
        hosts = [*hosts, self.name] if hosts and self.name else hosts
        return {"open": self.port is not None, "hosts": hosts, "links": {host: self.link(host) for host in hosts}}
