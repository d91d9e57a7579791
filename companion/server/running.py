"""Starting and stopping everything that a game night needs."""

import contextlib
import os
import sys
import tempfile
import threading
import time
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
from flask import Flask

from companion.history import Store
from companion.server import USUAL_PORT
from companion.server.app import create_app
from companion.server.camera import WatcherFactory, real_watcher
from companion.server.listener import Listener, PortInUse
from companion.server.live_table import LiveTable, Simulation
from companion.server.network import EVERY_INTERFACE, HomeNetwork
from companion.server.routes.teaching import Teacher, real_teacher

LOOPBACK = "127.0.0.1"


class Served(NamedTuple):
    url: str
    live_table: LiveTable
    app: Flask


@contextlib.contextmanager
def running(
    db: Path | None,
    port: int | None = None,
    *,
    lan: bool = False,
    simulation: Simulation | None = None,
    watcher: WatcherFactory = real_watcher,
    teacher: Teacher = real_teacher,
    interface: str = EVERY_INTERFACE,
) -> Iterator[Served]:
    """Serve until the block ends. With no `db` nothing is kept; with no `port` the usual one is tried, then any."""
    with contextlib.ExitStack() as stack:
        store = stack.enter_context(Store(db))
        folder = db.with_name(f"{db.name}-files") if db else Path(stack.enter_context(tempfile.TemporaryDirectory()))
        network = HomeNetwork(folder, interface)
        live_table = LiveTable(store, folder, network, watcher, simulation)
        app = create_app(live_table, teacher)
        local = _listen(app, port)
        stack.callback(local.close)
        stack.callback(network.close)
        stack.callback(live_table.end)  # first, so that waiting pages are let go before their ports close
        network.preferred_port = local.port % 65535 + 1
        live_table.begin()
        if lan or live_table.door_switched_on:
            network.open(app)
            live_table.changed()
        local.start()
        yield Served(f"http://{LOOPBACK}:{local.port}/", live_table, app)


def _listen(app: Flask, port: int | None) -> Listener:
    if port is not None:
        return Listener(app, LOOPBACK, port)
    try:
        return Listener(app, LOOPBACK, USUAL_PORT)
    except PortInUse:
        return Listener(app, LOOPBACK, 0)


def serve(
    db: Path | None, port: int | None, *, lan: bool = False, browser: bool = True, simulation: Simulation | None = None
) -> None:
    """Serve until Ctrl-C."""
    with contextlib.suppress(KeyboardInterrupt), running(db, port, lan=lan, simulation=simulation) as served:
        click.echo(f"Table Companion is at {served.url}")
        for link in list(served.live_table.network.to_json()["links"].values())[:1]:
            click.echo(f"On the home network it is at {link}")
        click.echo("Press Ctrl-C to stop.")
        if browser:
            threading.Thread(target=_open_browser, args=[served.url], daemon=True).start()
        while True:
            time.sleep(3600)  # unlike waiting on a lock, this lets Ctrl-C through on Windows
    click.echo("Stopped.", err=True)


def _open_browser(url: str) -> None:
    # With no desktop, Python would start a text browser in the terminal, where our page cannot work.
    if sys.platform in ("win32", "darwin") or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
        webbrowser.open(url)
