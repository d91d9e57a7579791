"""The history's pages. Their JSON routes, downloads and pictures are in history_api.py."""

from datetime import date
from math import ceil
from urllib.parse import urlencode

from flask import Blueprint, render_template, request

from companion.games import catalog
from companion.history import Store
from companion.history.stats import statistics
from companion.history.stats.leaderboard import PERIODS
from companion.history.storage.backups import dated_backups
from companion.history.store import Filter
from companion.history.views import labels, reviewing
from companion.language import phrase, translated
from companion.server.routes import history_api
from companion.server.routes.current import live_table

RULINGS = {
    "open": phrase("Not settled"),
    "taken_back": phrase("Taken back"),
    "stood": phrase("Let stand"),
    "dismissed": phrase("Dismissed"),
    "withdrawn": phrase("Withdrawn"),
}


def blueprint(store: Store) -> Blueprint:
    pages = Blueprint("history", __name__)
    pages.register_blueprint(history_api.blueprint(store))

    def page(name: str, **values: object) -> str:
        rulings = {status: translated(said) for status, said in RULINGS.items()}
        return render_template(f"history/{name}.html", labels=labels, games=catalog.GAMES, rulings=rulings, **values)

    @pages.get("/history")
    def matches() -> str:
        listing = history_api.listing(store)
        number, last = listing["page"], ceil(listing["count"] / history_api.PAGE_SIZE)
        asked = {name: request.args[name] for name in history_api.FILTERS if request.args.get(name)}

        def link(to: int) -> str | None:
            return f"/history?{urlencode(asked | {'page': str(to)})}" if 1 <= to <= last else None

        links = {"newer": link(min(number - 1, last)), "older": link(number + 1)}
        return page(
            "matches",
            **listing,
            deleted=store.count(Filter(deleted=True)),
            pages=last,
            asked=asked,
            people=store.players.saved(),
            **links,
        )

    @pages.get("/history/files")
    def files() -> str:
        number, size = store.pictures.usage()
        counts = {"stored": store.count(), "deleted": store.count(Filter(deleted=True))}
        auto_backup = live_table().auto_backup
        return page(
            "files",
            **counts,
            auto_backup=auto_backup,
            backups=dated_backups(auto_backup.folder),
            pictures=number,
            megabytes=size / 10**6,
            kept=store.pictures.kept,
        )

    @pages.get("/history/paper")
    def paper() -> str:
        return page("paper", names=store.players.names(), today=date.today())

    @pages.get("/leaderboard")
    def best() -> str:
        return page("leaderboard", board=history_api.ranking(store), periods=PERIODS)

    @pages.get("/history/<match_id>")
    def match(match_id: str) -> str:
        return page("match", match=reviewing.whole_match(store, match_id))

    @pages.get("/history/<match_id>/sheet")
    def sheet(match_id: str) -> str:
        return page("sheet", match=reviewing.whole_match(store, match_id))

    @pages.get("/history/<match_id>/rounds/<int:number>")
    def replay(match_id: str, number: int) -> str:
        return page("replay", replay=reviewing.replay(store, match_id, number))

    @pages.get("/players")
    def players() -> str:
        return page("players", players=statistics.everyone(store))

    @pages.get("/players/<player_id>")
    def player(player_id: str) -> str:
        record = statistics.of_player(store, player_id)
        others = [other for other in store.players.saved() if other.id != record["id"]]
        return page("player", player=record, others=others)

    return pages
