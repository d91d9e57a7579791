"""All that the pages show: the match, and its surroundings as of the last glance."""

import json
import threading

from companion.games.core import Json
from companion.history import Match
from companion.language import language, translated
from companion.server.live.table import LiveTable


class LiveState:
    def __init__(self, table: LiveTable) -> None:
        self._table = table
        self._surroundings: Json = {}
        self._made: dict[str, tuple[str, bytes]] = {}  # by language
        self._making, self._glancing = threading.Lock(), threading.Lock()

    def as_json(self) -> bytes:
        """It is made once for each change and language, however many ask."""
        table = self._table
        with self._making:
            code, version = language.get(), table.feed.version
            if code not in self._made or self._made[code][0] != version:
                match, around = _snapshot(table.match), self.surroundings()
                if match and (camera := around["camera"]):  # no screen says the same thing twice
                    asked = [question["text"] for question in match["questions"]]
                    camera["advice"] = [words for words in camera["advice"] if words not in asked]
                facts = {"version": version, "match": match, "simulated": bool(table.simulation)}
                facts["hands_hidden"] = table.privacy.hands_hidden
                self._made[code] = version, json.dumps(facts | around).encode()
            return self._made[code][1]

    def surroundings(self) -> Json:
        now = self._surroundings
        if camera := now["camera"]:
            camera = camera | {key: translated(camera[key]) for key in ("name", "trouble")}
            camera["advice"], verdict = list(map(translated, camera["advice"])), camera["verdict"]
            camera["verdict"] = verdict and verdict | {"words": translated(verdict["words"])}
        recording = now["recording"] | {"trouble": translated(now["recording"]["trouble"])}
        return now | {"camera": camera, "storage": translated(now["storage"]), "recording": recording}

    def glance(self) -> None:
        """Asking a watcher waits for its frame, so that is done here and never while a page waits for a call."""
        table = self._table
        with self._glancing:
            camera, film, match = table.camera.to_json(), table.film, table.match
            if camera and camera["finished"]:
                table.film_ended(film)
            now = {
                "camera": camera and camera | {"awaits_deal": table.awaits_deal},
                "stopped_film": film.name if film and match and film.match == match.id and not camera else None,
                "television": table.television.to_json(),
                "storage": table.auto_backup.trouble,
                "network": table.network.to_json(),
                "decks": table.saved.taught_games(),
                "learnt": table.saved.learnt_games(),
                "recording": table.bundles.to_json(),
            }
            if now != self._surroundings:
                self._surroundings = now
                table.feed.announce()


def _snapshot(match: Match | None) -> Json | None:
    if match is None:
        return None
    with match.reading():
        return match.snapshot() | {"seen": match.acts_by_people, "script": match.game.view}
