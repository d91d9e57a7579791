"""The table that a request is about, and what the pages are shown of it."""

from flask import current_app

from companion.server.live.state import LiveState
from companion.server.live.table import LiveTable


def live_table() -> LiveTable:
    table: LiveTable = current_app.extensions["live_table"]
    return table


def shown_state() -> LiveState:
    state: LiveState = current_app.extensions["live_state"]
    return state
