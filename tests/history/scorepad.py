"""A second scorekeeper, written from docs/rules.md, for the property test to check the product against.

It knows players by name and shares no code with the product. A command that must be refused raises `Refused`.
"""

from dataclasses import dataclass, field, replace

RATES = {"skipbo": (25, 5), "breakers": (0, 1)}  # for going out, and for each piece
MOST_PLAYERS = {"skipbo": 6, "breakers": 4}
TILES = {2: 20, 3: 20, 4: 16}


class Refused(Exception):
    pass


def require(condition):
    if not condition:
        raise Refused


@dataclass
class Table:
    players: list
    stocks: dict  # by player
    teams: bool


@dataclass
class Round:
    players: list
    teams: bool
    rules: dict
    dealt: list
    left: list  # by the moves, and by what people entered
    moves: int = 0
    gone: set = field(default_factory=set)
    ending: str = ""  # "time" or "unscored", if it did not end by somebody going out
    given: set = field(default_factory=set)  # seats whose counts people entered
    counts: dict = field(default_factory=dict)  # by seat, what was counted after the win
    answered: set = field(default_factory=set)  # those of them that people counted
    written: tuple | None = None  # points, winners, and who was away

    def side(self, seat):
        half = len(self.players) // 2
        return [seat % half, seat % half + half] if self.teams else [seat]

    @property
    def away(self):
        return [seat for seat in sorted(self.gone) if self.gone.issuperset(self.side(seat))]

    def to_go(self, left):
        pair = sum if self.rules.get("team_needs_both") else min
        return [pair([left[member] for member in self.side(seat)]) for seat in range(len(left))] if self.teams else left

    def out(self, left):
        return [seat for seat, n in enumerate(self.to_go(left)) if not n] if 0 in left else []

    @property
    def winners(self):
        if self.written:
            return self.written[1]
        if self.ending == "time":
            present = {seat: n for seat, n in enumerate(self.to_go(self.left)) if seat not in self.away}
            return [seat for seat, n in present.items() if n == min(present.values())]
        return [] if self.ending else self.out(self.left)

    @property
    def absent(self):
        return self.written[2] if self.written else self.away

    @property
    def over(self):
        return bool(self.written or self.ending or self.winners)

    @property
    def counting(self):
        """The seats on whose counts the points rest."""
        if self.written or not (winners := self.winners):
            return []
        left_out = self.away + ([] if self.ending else winners)
        return [seat for seat in range(len(self.players)) if seat not in left_out]

    @property
    def final(self):
        """The counts on the table, which written points leave as they are."""
        counted = self.counts and set(replace(self, written=None).counting) - self.given
        return [self.counts.get(seat, n) if seat in counted else n for seat, n in enumerate(self.left)]

    @property
    def uncounted(self):
        return [
            seat for seat in self.counting if self.left[seat] and seat not in self.given and seat not in self.counts
        ]

    def points(self, game, lowest_wins, slip=None):
        if self.written:
            return self.written[0]
        (win, piece), seats, winners, counting = RATES[game], range(len(self.players)), self.winners, self.counting
        left = [max(1, n + slip[1]) if slip and seat == slip[0] else n for seat, n in enumerate(self.final)]
        if lowest_wins:
            return [piece * sum(left[member] for member in self.side(seat)) * (seat in counting) for seat in seats]
        won = win + piece * sum(left[seat] for seat in counting if seat not in winners)
        return [won * (seat in winners) for seat in seats]

    def set_left(self, left):
        out = self.out(left)
        require(not out or (out == self.side(out[0]) and out[0] not in self.away))
        self.left, self.ending = left, "" if out else self.ending


class Scorepad:
    def __init__(self, game, table, rules, carried):
        self.game, self.rules, self.carried = game, rules, carried
        self.next = self.plan = table
        self.rounds, self.finished = [], False
        self._deal()

    @property
    def now(self):
        return self.rounds[-1]

    @property
    def players(self):
        return list(dict.fromkeys(player for round_ in self.rounds for player in round_.players))

    def standing(self, slip=None):
        """The totals, whether the match is over, and its winners. A `slip` is a round, a seat, and its error."""
        lowest, totals = self.rules["lowest_wins"], {player: self.carried.get(player, 0) for player in self.players}
        played, scored, decided = dict.fromkeys(totals, 0), 0, None
        for round_, rules in zip(self.rounds, [*(r.rules for r in self.rounds[1:]), self.rules], strict=True):
            if not round_.over:
                continue
            points = round_.points(self.game, lowest, slip[1:] if slip and slip[0] is round_ else None)
            won, absent = bool(round_.winners), round_.absent
            scored += won
            for seat, player in enumerate(round_.players):
                totals[player] += points[seat]
                played[player] += won and seat not in absent
            top = max(totals.values())
            ends = all(top >= max(r["target"], 1) or 0 < r["rounds"] <= scored for r in (rules, self.rules))
            decided = decided or (scored and ends and (dict(totals), dict(played)))
        if not (decided or self.finished):
            return totals, False, []
        then, played = decided or (totals, played)
        rivals = {player: n for player, n in then.items() if not lowest or played[player] == max(played.values())}
        best = (min if lowest else max)(rivals.values())
        return totals, True, [player for player, total in rivals.items() if total == best and any(then.values())]

    @property
    def over(self):
        return self.standing()[1]

    @property
    def hangs_on_one_card(self):
        slips = ((r, seat, error) for r in self.rounds if r.over for seat in r.uncounted for error in (1, -1))
        winners = self.standing()[2]
        return any(self.standing(slip)[2] != winners for slip in slips)

    def _deal(self, renamed=False):
        again = self.rounds and not (self.now.moves or self.now.over)
        old = self.rounds.pop().players if again else []
        players = self.next.players
        dealt = [self.next.stocks[p] if self.game == "skipbo" else TILES[len(players)] for p in players]
        self.rounds.append(Round(list(players), self.next.teams, self.rules, dealt, list(dealt)))
        self._hand_on(old * renamed, players)

    def _hand_on(self, old, new):
        for wrong, right in self._replaced(old, new).items():
            if wrong not in self.players:
                self.carried[right] = self.carried.get(right, 0) + self.carried.pop(wrong, 0)

    def _replaced(self, old, new):
        pairs = zip([p for p in old if p not in new], [p for p in new if p not in old], strict=False)
        return dict(pairs) if len(old) == len(new) else {}

    def _table_for(self, players):
        """Stock sizes follow their players, and the teams are back when everyone is."""
        stocks = {p: self.plan.stocks.get(p, max(self.plan.stocks.values())) for p in players}
        teams = self.next.teams or (self.plan.teams and set(players) == set(self.plan.players))
        return Table(players, stocks, teams and len(players) in (4, 6))

    def _seat(self, players, chosen=None):
        following = self._table_for(players)
        self.next = chosen or following
        if self.next != following or set(players) >= set(self.plan.players):
            self.plan = self.next

    def play(self, seat, pieces=1):
        self.now.moves += 1
        self.now.left[seat] = max(0, self.now.left[seat] - pieces)

    def take_back(self, seat):
        self.now.moves -= 1
        self.now.left[seat] += 1
        self._reopen()

    def _reopen(self):
        if not self.now.over:
            self.now.given, self.now.counts, self.now.answered = set(), {}, set()

    def adjust(self, seat, count):
        now = self.now
        if count != now.final[seat]:
            require(not now.written)
            now.left[seat] = count
            now.given |= {seat} if now.over else set()
            self._reopen()

    def count(self, round_, seat, count, by_people):
        if taken := seat in round_.counting and seat not in round_.given | round_.answered:
            round_.counts[seat] = count
            round_.answered |= {seat} if by_people else set()
        return taken

    def end_round(self, winner=None, left=None, round=None, points=None, time=False, last=False, next=False):
        if next and round is None and self.now.over:
            self.deal()
        round_ = self.rounds[(round or 0) - 1]
        counts = [old if n is None else n for old, n in zip(round_.final, left or round_.final, strict=True)]
        begun = round_.moves or any(counts[s] != n for s, n in enumerate(round_.dealt) if s not in round_.away)
        if points:
            self._write(round_, points, winner)
        elif not time or begun:
            self._end(round_, winner, left, time)
        elif round_.over or not last:
            self._end(round_, None, left, False)
        self.finished |= last

    def _end(self, round_, winner, left, time):
        given = {seat: n for seat, n in enumerate(left or ()) if n is not None and (n or seat not in round_.away)}
        counts = [given.get(seat, n) for seat, n in enumerate(round_.final)]
        before, written, round_.written = round_.winners if round_.over else None, round_.written, None
        if winner is not None and (round_.rules.get("team_needs_both") or all(counts[s] for s in round_.side(winner))):
            for seat in round_.side(winner) if round_.rules.get("team_needs_both") else [winner]:
                counts[seat] = 0
        if winner is None and not time:
            round_.left, round_.ending = counts, "unscored"
        else:
            round_.ending = "time"
            round_.set_left(counts)
        require(not written or given.keys() >= set(round_.counting))
        round_.given |= set(round_.counting if left is None and before == round_.winners else given)

    def _write(self, round_, points, winner):
        away = [seat for seat in round_.absent if not points[seat]]
        require(winner not in away)
        present = {seat: n for seat, n in enumerate(points) if seat not in away}
        best = (min if self.rules["lowest_wins"] else max)(present.values())
        named = [seat for seat, n in present.items() if n == best] if winner is None else [winner]
        if not round_.over:
            self._end(round_, named[0], None, False)
        round_.written = points, sorted({member for seat in named for member in round_.side(seat)}), away

    def deal(self):
        require(not self.over)
        if self.now.moves and not self.now.over:
            self.now.ending = "unscored"
        self._deal()

    def seat(self, players, table, rules):
        require(not self.over and 2 <= len(players) <= MOST_PLAYERS[self.game])
        require(not (table and table.teams) or len(players) in (4, 6))
        by_hand = any(self.carried.get(p) for p in self.players) or any(r.written for r in self.rounds)
        require(not by_hand or rules.get("lowest_wins") in (None, self.rules["lowest_wins"]))
        self.rules = self.rules | rules
        self._seat(players, table)
        if not (self.now.moves or self.now.over):
            self._deal(renamed=True)

    def names(self, players, round):
        round_ = self.rounds[round - 1]
        require(len(set(players)) == len(players))
        old, round_.players = round_.players, players
        if sorted(old) == sorted(players) and round_.left == round_.dealt and not round_.over:
            round_.dealt = [round_.dealt[old.index(player)] for player in players]
            round_.left = list(round_.dealt)
        self._hand_on(old, players)
        if round_ is self.now and old != players:
            as_now = self.next.players == [p for seat, p in enumerate(old) if seat not in round_.gone]
            right = self._replaced(old, players)
            before, following, plan = (
                self.next.players,
                self._renamed(self.next, right),
                self._renamed(self.plan, right),
            )
            seated = [p for seat, p in enumerate(players) if seat not in round_.gone] if as_now else following.players
            if seated != before:
                self.next, self.plan = following, plan
                self._seat(seated)

    def _renamed(self, table, right):
        name = {p: p if right.get(p) in table.players else right.get(p, p) for p in table.players}
        return Table(list(name.values()), {name[p]: n for p, n in table.stocks.items()}, table.teams)

    def leave(self, seat):
        now = self.now
        require(not self.over and not now.over)
        if seat not in now.gone:
            now.gone.add(seat)
            staying = [other for other in range(len(now.players)) if other not in now.gone]
            require(len({tuple(now.side(other)) for other in staying}) >= 2)
            following = [player for player in self.next.players if player != now.players[seat]]
            if following != self.next.players:
                self._seat(following if len(following) >= 2 else [now.players[other] for other in staying])

    def join(self, player, after, left):
        now = self.now
        require(not self.over and not now.over)
        if player in now.players:
            require((seat := now.players.index(player)) in now.gone)
            now.gone.remove(seat)
        else:
            require(not now.teams and len(now.players) < MOST_PLAYERS[self.game])
            now.players.insert(seat := after + 1, player)
            now.left.insert(seat, left)
            now.dealt.insert(seat, left if self.game == "skipbo" else now.dealt[0])
            now.gone = {other + (other >= seat) for other in now.gone}
        players, planned = self.next.players, self.plan.players
        if player not in players and len(players) < MOST_PLAYERS[self.game]:
            neighbour = next((players.index(p) + 1 for p in reversed(now.players[:seat]) if p in players), 0)
            in_place = player in planned and [p for p in planned if p in players] == players
            beside = [*players[:neighbour], player, *players[neighbour:]]
            self._seat([p for p in planned if p in beside] if in_place else beside)

    def finish(self):
        self.finished |= not self.over
