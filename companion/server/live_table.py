"""What is live now: the match on the table, its camera and who may watch."""

import contextlib
import json
import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

from werkzeug.exceptions import Conflict

from companion.errors import BadInput
from companion.games.core import Json
from companion.history import Match, Store
from companion.language import language, phrase, translated
from companion.server.access.network import HomeNetwork
from companion.server.access.television import Television
from companion.server.auto_backup import AutoBackup
from companion.server.bookmark import Bookmark
from companion.server.bundles import Bundles
from companion.server.camera import Camera, Choice, WatcherFactory
from companion.server.feed import Feed
from companion.server.files import read_object, write_object
from companion.server.saved_files import SavedFiles
from companion.vision.plane.table_file import TableFile
from companion.vision.sources import Source
from companion.vision.sources.recording import Recording

Simulation = Callable[[Store], tuple[Match, Source, TableFile | None]]

GLANCE_SECONDS = 0.25  # between looks at the camera and the network, which cannot announce their own changes
SAME_EVENING_SECONDS = 4 * 3600  # a restart within this brings back the camera and the open door; tomorrow's does not
IDLE_SECONDS = 3600  # a match with no event for this long has been left for another day
NOTE_SECONDS = 300  # between notes that the night is still going on

log = logging.getLogger(__name__)


class LiveTable:
    def __init__(
        self, store: Store, folder: Path, network: HomeNetwork, watcher: WatcherFactory, simulation: Simulation | None
    ) -> None:
        self.store, self.network, self.simulation = store, network, simulation
        self.saved = SavedFiles(folder)
        self.camera = Camera(watcher)
        self.bundles = Bundles(folder / "bundles", self.camera)
        self.camera.before_refereeing = self.bundles.start_if_wanted
        self.feed = Feed()
        self.television = Television(network)
        self.auto_backup = AutoBackup(store, folder / "backups")
        self.quitting = threading.Event()
        self.television_port: int | None = None  # to open again after a restart
        self._film: Bookmark | None = None  # until it has been watched to its end
        self._tallies: object = None  # as of the last backup
        self.match: Match | None = None
        self.door_switched_on = False  # on the page; --lan holds only for the run that has it
        self.surroundings: Json = {}  # the camera, the network and the decks, as of the last glance
        self._notes = folder / "night.json"
        self._lock = threading.RLock()
        self._rematched: tuple[str, str] | None = None
        self._live: dict[str, tuple[str, bytes]] = {}  # by language
        self._live_lock = threading.Lock()
        self._over = threading.Event()
        self._glance_lock = threading.Lock()
        self._announced: tuple[str, int] | None = None
        self._noted_at = self._played_at = time.monotonic()
        self._lookouts: list[threading.Thread] = []

    def begin(self) -> None:
        """Carry on from before a restart, as far as can be done."""
        notes = read_object(self._notes)
        self.saved.clear_uploads()
        with contextlib.suppress(BadInput, KeyError, TypeError):
            match = self.store.match(notes["match"]) if notes["match"] else None
            recent = time.time() - notes["at"] < SAME_EVENING_SECONDS
            self.match = match if match and (recent or not match.over) and not self.store.find(match.id)[2] else None
            self._film = Bookmark(*notes["film"]) if notes.get("film") else None
            self.television_port = notes.get("television") if recent else None
            if recent and type(notes["door"]) is int:  # phones that have joined look for us on that port
                self.door_switched_on, self.network.preferred_port = True, notes["door"]
            if recent and notes["camera"]:
                choice = Choice(**notes["camera"])
                self.camera.use(choice, choice.open())
                self.camera.layout = notes["layout"] and TableFile.from_json(notes["layout"])
                self.camera.finding = notes.get("finding", False)
                self._watch(self.match if notes["refereeing"] else None)
        self._glance()
        self.auto_backup.start()
        for step in (self._follow_match, self._look_around):
            self._lookouts.append(threading.Thread(target=self._repeat, args=[step], name="lookout", daemon=True))
            self._lookouts[-1].start()

    def end(self) -> None:
        self._over.set()
        self.feed.close()
        for lookout in self._lookouts:
            lookout.join()
        if self._lookouts:
            self._glance()
            self._take_notes()
        self.camera.turn_off()
        self.bundles.end_match()
        self.auto_backup.stop()

    def put_on_table(self, match: Match | None) -> None:
        """A live camera stays on for the new match; a video belongs to the match that it was given for."""
        with self._lock:
            choice, refereeing, old = self.camera.choice, self.camera.match is not None, self.match
            if match is old:
                return
            self.match = match
            self.bundles.end_match()
            if choice and choice.kind == "video":
                self.camera.turn_off()
            elif choice:
                if not (match and old and match.game is old.game):
                    self.camera.layout = None
                self._watch(match if refereeing else None)
            self.changed()

    def delete(self, match_id: str) -> None:
        with self._lock:
            self.store.delete(match_id)
            if self.match and self.match.id == match_id:
                self.put_on_table(None)

    def rematch(self, old: Match) -> None:
        """The same table again, with the opener moved on. Two people who ask at once get one match."""
        with self._lock:
            if self.simulation:
                self.simulate(again=True)
            elif self._rematched != (old.id, self.match and self.match.id):
                shown = old.snapshot()
                kept = {
                    name: value for name, value in shown["next_setup"].items() if name in ("stock", "teams", "rules")
                }
                match = self.store.new_match(old.game.name, shown["next_players"], first=old.dealer.opener, **kept)
                self._rematched = (old.id, match.id)
                self.put_on_table(match)

    def use_camera(self, choice: Choice | None) -> None:
        """A live camera is first aimed, so that nothing it sweeps past is taken for play. A video needs no aiming."""
        with self._lock:
            if choice is None:
                self.camera.turn_off()
            elif choice.kind == "video":
                self._play_film(choice, self.require_match())
            elif not self.camera.is_running(choice):
                self.camera.use(choice, choice.open())
                self._watch(None)
            elif choice.kind == "phone":
                self.camera.make_way()
            self.changed()

    def _play_film(self, choice: Choice, match: Match) -> None:
        source = choice.open()
        self._glance()  # the last film may have just ended
        self.camera.use(choice, source)
        if isinstance(source, Recording):
            film = Bookmark.of(Path(choice.spec), match)
            if self._film and self._film.is_for(film):
                film, source.start = self._film, self._film.take_up(match)
            self._film = film
        self._watch(match)

    def referee(self, refereeing: bool) -> None:
        """Start or stop refereeing. Starting again takes up a new deck or new seats."""
        with self._lock:
            if self.camera.choice and self.camera.choice.kind == "video" and not refereeing:
                raise Conflict(phrase("A video cannot be aimed. Choose no camera to stop it."))
            self._watch(self.require_match() if refereeing else None)
            self.changed()

    def _watch(self, match: Match | None) -> None:
        if match:
            seats, layout = len(match.players), self.camera.layout
            if layout is None or len(layout.seats) != seats:
                self.camera.layout = None if self.camera.finding else self.saved.layout(match.game.name, seats)
        game = self.match.game if self.match else None
        self.camera.watch(match, self.saved.deck(game.name) if game and match else None, game.piece if game else "card")

    def simulate(self, *, again: bool) -> None:
        with self._lock:
            if self.simulation and (again or self.match is None):
                self.match, source, layout = self.simulation(self.store)
                self.camera.use(Choice("video"), source)
                self.camera.layout = layout
                self.camera.watch(self.match)
                self.changed()

    def require_match(self) -> Match:
        if match := self.match:
            return match
        raise Conflict(phrase("Start a match first."))

    @property
    def hands_dealt(self) -> bool:
        """Whether people may be holding cards, which a picture of the whole table could show."""
        match = self.match
        return bool(match and match.steps and not match.game.rules.outcome(match.state).over)

    @property
    def in_play(self) -> bool:
        """Whether a match is on and being followed or entered tonight."""
        match = self.match
        return bool(match and not match.over and time.monotonic() - self._played_at < IDLE_SECONDS)

    def changed(self) -> None:
        self._take_notes()
        self._glance()
        self.feed.announce()

    def live(self) -> bytes:
        """All that the pages show, as JSON. It is made once for each change and language, however many ask."""
        with self._live_lock:
            code, version = language.get(), self.feed.version
            if code not in self._live or self._live[code][0] != version:
                facts = {"version": version, "match": _snapshot(self.match), "simulated": bool(self.simulation)}
                self._live[code] = version, json.dumps(facts | self.worded_surroundings()).encode()
            return self._live[code][1]

    def worded_surroundings(self) -> Json:
        now = self.surroundings
        if camera := now["camera"]:
            camera = camera | {key: translated(camera[key]) for key in ("name", "trouble")}
            camera["advice"], verdict = list(map(translated, camera["advice"])), camera["verdict"]
            camera["verdict"] = verdict and verdict | {"words": translated(verdict["words"])}
        recording = now["recording"] | {"trouble": translated(now["recording"]["trouble"])}
        return now | {"camera": camera, "storage": translated(now["storage"]), "recording": recording}

    def _glance(self) -> None:
        """Asking a watcher waits for its frame, so that is done here and never while a page waits for a call."""
        with self._glance_lock:
            camera, film, match = self.camera.to_json(), self._film, self.match
            if film and camera and camera["kind"] == "video" and camera["finished"]:
                self._film = film = None
                self._take_notes()
            now = {
                "camera": camera,
                "stopped_film": film.name if film and match and film.match == match.id and not camera else None,
                "television": self.television.to_json(),
                "storage": self.auto_backup.trouble,
                "network": self.network.to_json(),
                "decks": self.saved.taught_games(),
                "learnt": self.camera.learnt_games(),
                "recording": self.bundles.to_json(),
            }
            if now != self.surroundings:
                self.surroundings = now
                self.feed.announce()

    def _look_around(self) -> None:
        self._glance()
        if time.monotonic() - self._noted_at > NOTE_SECONDS:
            self._take_notes()
        with self._lock:
            watched = self.camera.match
            if watched and len(watched.players) != self.camera.seats:  # someone joined or left
                self.referee(True)
        self._over.wait(GLANCE_SECONDS)

    def _follow_match(self) -> None:
        """Announce the events that no route wrote: the referee's, and another process's."""
        match = self.match
        if match is None:
            self._over.wait(GLANCE_SECONDS)
            return
        if self._announced != (now := (match.id, match.version)):
            self._announced, self._played_at = now, time.monotonic()
            self.feed.announce()
            self.bundles.save_logs()
            with match.reading() as ledger:
                tallies = match.id, ledger.race()
            if tallies != self._tallies:
                self._tallies = tallies
                self.auto_backup.soon()
        match.wait(now[1], GLANCE_SECONDS)

    def _repeat(self, step: Callable[[], None]) -> None:
        while not self._over.is_set():
            try:
                step()
            except (BadInput, OSError) as error:
                log.debug("Trying again after: %s", error)
                self._over.wait(GLANCE_SECONDS)

    def _take_notes(self) -> None:
        match, choice, layout = self.match, self.camera.choice, self.camera.layout
        self._noted_at = time.monotonic()
        notes = {
            "at": time.time(),
            "match": match and match.id,
            "door": self.network.port if self.door_switched_on else None,
            "camera": choice._asdict() if choice and choice.kind != "video" else None,
            "television": self.television.port,
            "film": self._film,
            "finding": self.camera.finding,
            "layout": layout and layout.to_json(),
            "refereeing": self.camera.match is not None,
        }
        with contextlib.suppress(OSError):  # on a full disk the database has the more useful message
            write_object(self._notes, notes)


def _snapshot(match: Match | None) -> Json | None:
    if match is None:
        return None
    with match.reading():
        return match.snapshot() | {"seen": match.acts_by_people, "script": match.game.view}
