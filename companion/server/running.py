"""Starting and stopping everything that a game night needs."""

import contextlib
import io
import os
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import segno
from flask import Flask

from companion.errors import BadInput
from companion.history import Store
from companion.server import USUAL_PORT, instance
from companion.server.access.listener import Listener, PortInUse
from companion.server.access.network import EVERY_INTERFACE, HomeNetwork
from companion.server.app import create_app
from companion.server.camera import WatcherFactory, real_watcher
from companion.server.instance import LOOPBACK
from companion.server.keep_awake import KeepAwake
from companion.server.live.lookout import Lookout
from companion.server.live.notes import Notes
from companion.server.live.state import LiveState
from companion.server.live.table import LiveTable, Simulation
from companion.server.routes.teaching import Teacher, real_teacher

LOOK_SECONDS = 0.2  # a wait with no end would not let Ctrl-C through on Windows


class Served(NamedTuple):
    url: str
    live_table: LiveTable
    app: Flask
    lookout: Lookout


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
        folder = _folder_of(db) if db else Path(stack.enter_context(tempfile.TemporaryDirectory()))
        network = HomeNetwork(folder, interface)
        live_table = LiveTable(store, folder, network, watcher, simulation)
        state, notes = LiveState(live_table), Notes(live_table, folder / "night.json")
        live_table.listeners += [notes.take, state.glance]
        app = create_app(live_table, state, teacher)
        local = _listen(app, port)
        stack.callback(local.close)
        stack.callback(network.close)
        stack.callback(live_table.television.close)
        stack.callback(live_table.end)
        stack.callback((lookout := Lookout(live_table, state, notes)).stop)
        stack.callback(live_table.feed.close)  # first, so that waiting pages are let go before their ports close
        network.preferred_port = local.port % 65535 + 1
        notes.carry_on()
        live_table.begin()
        state.glance()
        lookout.start()
        if lan or live_table.door_switched_on:
            network.open(app)
        if television_port := notes.television_port:
            live_table.television.open(app, television_port)
        live_table.changed()
        local.start()
        instance.announce(folder, local.port, live_table.feed.run)
        stack.callback(instance.withdraw, folder, live_table.feed.run)
        yield Served(f"http://{LOOPBACK}:{local.port}/", live_table, app, lookout)


def _folder_of(db: Path) -> Path:
    return db.with_name(f"{db.name}-files")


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
    """Serve until Ctrl-C, or until the page says to quit."""
    with contextlib.suppress(KeyboardInterrupt), running(db, port, lan=lan, simulation=simulation) as served:
        click.echo(f"Table Companion is at {served.url}")
        for link in list(served.live_table.network.to_json()["links"].values())[:1]:
            click.echo(f"On the home network it is at {link}")
            show_code(f"{link}?page=phone")
        click.echo("Press Ctrl-C to stop.")
        if browser:
            threading.Thread(target=_open_browser, args=[served.url], daemon=True).start()
        stay_awake = KeepAwake()
        try:
            while not served.live_table.quitting.wait(LOOK_SECONDS):
                with contextlib.suppress(BadInput):
                    stay_awake(served.lookout.in_play)
        finally:
            stay_awake(False)
    click.echo("Stopped.", err=True)


def show_code(link: str) -> None:
    """For a computer with no screen. Half blocks keep it within 24 lines, where the terminal can show them."""
    code, drawing = segno.make_qr(link, error="l"), io.StringIO()
    code.terminal(drawing, border=2, compact=(sys.stdout.encoding or "").lower() == "utf-8")
    click.echo(f"Scan this with a phone:\n{drawing.getvalue()}", nl=False, color=True)


def serve_once(db: Path) -> None:
    if url := instance.running_at(_folder_of(db)):
        click.echo(f"Table Companion is running already, at {url}")
        _open_browser(url)
    else:
        serve(db, None)


def _open_browser(url: str) -> None:
    # With no desktop, Python would start a text browser in the terminal, where our page cannot work.
    if sys.platform in ("win32", "darwin") or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
        webbrowser.open(url)
