"""The match that is on the table, and the camera that watches it."""

import threading
from collections.abc import Callable
from pathlib import Path

from werkzeug.exceptions import Conflict

from companion.history import Match, Store
from companion.language import phrase
from companion.server.access.network import HomeNetwork
from companion.server.access.television import Television
from companion.server.auto_backup import AutoBackup
from companion.server.bookmark import Bookmark
from companion.server.bundles import Bundles
from companion.server.camera import Camera, Choice, WatcherFactory
from companion.server.live.events import Events
from companion.server.live.feed import Feed
from companion.server.saved_files import SavedFiles
from companion.vision.plane.table_file import TableFile
from companion.vision.sources import Source
from companion.vision.sources.recording import Recording
from companion.watching.privacy import Privacy

Simulation = Callable[[Store], tuple[Match, Source, TableFile | None]]


class LiveTable:
    """Routes reach every other part of the evening through it."""

    def __init__(
        self, store: Store, folder: Path, network: HomeNetwork, watcher: WatcherFactory, simulation: Simulation | None
    ) -> None:
        self.store, self.network, self.simulation = store, network, simulation
        self.match: Match | None = None
        self.film: Bookmark | None = None  # until it has been watched to its end
        self.door_switched_on = False  # on the page; --lan holds only for the run that has it
        self.doors_stay_open = False  # at every start, since the family asked for it
        self.saved, self.camera = SavedFiles(folder), Camera(watcher)
        self.privacy = Privacy(lambda: self.match, lambda: self.camera.match is not None)
        self.bundles = Bundles(folder / "bundles", self.camera)
        self.camera.before_refereeing = self.bundles.start_if_wanted
        self.television = Television(network)
        self.auto_backup = AutoBackup(store, folder / "backups")
        self.feed = Feed()
        self.listeners: list[Callable[[], None]] = []  # told of each change before the pages are
        self.events = Events(self.feed, store.players.people)
        self.quitting = threading.Event()
        self._lock = threading.RLock()
        self._reviewed: Match | None = None  # until its film has ended
        self._rematched: tuple[str, str] | None = None

    def begin(self) -> None:
        self.saved.clear_uploads()
        self.events.follow(self.match)
        self.auto_backup.start()

    def end(self) -> None:
        self.camera.turn_off()
        self.bundles.end_match()
        self.auto_backup.stop()

    def changed(self) -> None:
        for listener in self.listeners:
            listener()
        self.feed.announce()

    def require_match(self) -> Match:
        if match := self.match:
            return match
        raise Conflict(phrase("Start a match first."))

    def put_on_table(self, match: Match | None) -> None:
        """A live camera stays on for the new match; a video belongs to the match that it was given for."""
        with self._lock:
            choice, refereeing, old = self.camera.choice, self.camera.match is not None, self.match
            if match is old:
                return
            self.match = match
            self.events.follow(match)
            self.bundles.end_match()
            if choice and choice.kind == "video":
                self.camera.turn_off()
            elif choice:
                if not (match and old and match.game is old.game):
                    self.camera.layout = None
                self.camera.held_back = False
                self.watch(match if refereeing else None)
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

    def simulate(self, *, again: bool) -> None:
        with self._lock:
            if self.simulation and (again or self.match is None):
                self.match, source, layout = self.simulation(self.store)
                self.events.follow(self.match)
                self.camera.use(Choice("video"), source)
                self.camera.layout = layout
                self.camera.watch(self.match)
                self.changed()

    def use_camera(self, choice: Choice | None) -> None:
        """A live camera is first aimed, so that nothing it sweeps past is taken for play. A video needs no aiming."""
        with self._lock:
            if choice is None:
                self.camera.turn_off()
            elif choice.kind == "video":
                self._play_film(choice, choice.open(), self.require_match())
            elif not self.camera.is_running(choice):
                self.camera.use(choice, choice.open())
                self.watch(None)
            elif choice.kind == "phone":
                self.camera.make_way()
            self.changed()

    def review(self, choice: Choice, new_match: Callable[[Source], Match]) -> None:
        """A film of another evening gets a match of its own. It was not taken from where a saved layout was."""
        with self._lock:
            source = choice.open()
            try:
                match = new_match(source)
            except Exception:
                source.close()
                raise
            self.camera.turn_off()
            self.put_on_table(match)
            self._reviewed = match
            self._play_film(choice, source, match, finding=True)
            self.changed()

    def _play_film(self, choice: Choice, source: Source, match: Match, finding: bool = False) -> None:
        if (last := self.camera.to_json()) and last["finished"]:  # perhaps so lately that nobody has noticed
            self.film_ended(self.film)
        self.camera.use(choice, source)
        self.camera.finding = finding
        if isinstance(source, Recording):
            film = Bookmark.of(Path(choice.spec), match)
            if self.film and self.film.is_for(film):
                film, source.start = self.film, self.film.take_up(match)
            self.film = film
        self.watch(match)

    def film_ended(self, film: Bookmark | None) -> None:
        self.bundles.film_ended()
        if (reviewed := self._reviewed) and film and film.match == reviewed.id:
            self._reviewed = None
            reviewed.refereeing.let_win_stand()  # those cards were gathered long ago, so nobody can count them
        if film and film is self.film:
            self.film = None

    @property
    def awaits_deal(self) -> bool:
        """Whether refereeing will start by itself, once the camera stands still and sees the deal."""
        camera, match = self.camera, self.match
        return bool(camera.choice and not (camera.match or camera.held_back) and match and not match.over)

    def mind_the_camera(self) -> None:
        with self._lock:
            watched = self.camera.match
            seats_changed = watched and len(watched.players) != self.camera.seats
            if seats_changed or (self.awaits_deal and self.camera.sees_deal):
                self.referee(True)

    def referee(self, refereeing: bool) -> None:
        """Start or stop refereeing. A referee that is at work is left to it, since a new one has seen nothing."""
        with self._lock:
            camera, match = self.camera, self.require_match() if refereeing else None
            if camera.choice and camera.choice.kind == "video" and not refereeing:
                raise Conflict(phrase("A video cannot be aimed. Choose no camera to stop it."))
            if not (match and camera.is_refereeing(match)):
                self.watch(match)
            camera.held_back = not refereeing
            self.changed()

    def watch(self, match: Match | None) -> None:
        """Begin afresh: to referee this match, or with None to be aimed."""
        if match is None:
            self.camera.watch(None, kind=self.match.game.piece if self.match else "card")
            return
        seats, layout, game = len(match.players), self.camera.layout, match.game.name
        if layout is None or len(layout.seats) != seats:
            self.camera.layout = None if self.camera.finding else self.saved.layout(game, seats)
        self.camera.watch(match, self.saved.deck(game), learnt=self.saved.learnt(game))

    def take_up_deck(self, game: str) -> None:
        """One has been taught or forgotten. What play taught was learnt against the other reader."""
        with self._lock:
            self.saved.forget_learnt(game)
            if (watched := self.camera.match) and watched.game.name == game:
                self.camera.set_deck(self.saved.deck(game))
            self.changed()
