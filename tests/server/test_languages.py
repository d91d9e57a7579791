"""Each screen reads its own language, and what is stored is the same for all."""

import random
import re

import pytest

from companion.games import catalog
from companion.history.exchange import exporting
from companion.history.views import labels
from companion.language import language, translated
from fixtures.dealers import DEALERS
from tests.history.evenings import eventful

GERMAN, DUTCH = {"Accept-Language": "de-AT,de;q=0.9,en;q=0.5"}, {"Accept-Language": "fr,nl-BE;q=0.8"}
ENGLISH_WORDS = re.compile(r"\b(a|the|and|not|or|from|wild|pile|single|pair|tiles?|needs?|stock)\b")


def test_a_foul_is_stored_once_and_read_in_each_language(client, served, match_url):
    client.post(f"{match_url}/play", json={"move": {"seat": 0, "from": "hand", "card": 1, "to": "build1"}})
    wrong = {"seat": 0, "from": "hand", "card": 8, "to": "build1"}
    client.post(f"{match_url}/play", json={"move": wrong}, headers=GERMAN)
    reasons = [client.get("/api/live", headers=h).json["match"]["fouls"][0]["reason"] for h in (GERMAN, DUTCH, {})]
    assert reasons == [
        "Dieser Stapel braucht eine 2, nicht eine 8.",
        "Op die stapel moet een 2, niet een 8.",
        "That pile needs a 2, not an 8.",
    ]
    assert "Stapel" not in "".join(exporting.as_json(served.live_table.store))


def test_a_screens_own_choice_outranks_its_browser(client):
    client.set_cookie("language", "nl")
    assert '<html lang="nl"' in client.get("/history", headers=GERMAN).text


@pytest.mark.slow
@pytest.mark.parametrize("code", ["de", "nl"])
@pytest.mark.parametrize("game", catalog.GAMES)
def test_every_reason_that_random_play_meets_is_translated_whole(game, code):
    rng, rules, reasons = random.Random(2), catalog.find(game).rules, set()
    for _ in range(12):
        state = rules.start({"players": 3} | ({"stock": 8} if game == "skipbo" else {}))
        dealer = DEALERS[game](rng, state)
        state = rules.adjust(state, dealer.deal) if dealer.deal else state
        while not state.over and (move := dealer.move(state)):
            foul = rules.check(state, rules.read_move(dealer.blunder(state), state))
            reasons |= {foul.reason} if foul else set()
            state = rules.play(state, rules.read_move(move, state))
    token = language.set(code)
    left_in_english = [said for said in map(translated, reasons) if ENGLISH_WORDS.search(said)]
    language.reset(token)
    assert len(reasons) > 20 and left_in_english == []


@pytest.mark.slow
def test_dates_and_plurals_follow_the_language(client, served):
    served.live_table.store.new_match("skipbo", ["Ann", "Bo"], started_at="2021-03-04").end_round(0)
    pages = [client.get("/history", headers=headers).text for headers in (GERMAN, DUTCH)]
    assert all(part in pages[0] for part in ("März 2021", "1 Runde"))
    assert all(part in pages[1] for part in ("2021", "1 ronde")) and "Mar " not in pages[1]


@pytest.mark.slow
@pytest.mark.parametrize("headers", [GERMAN, DUTCH])
def test_every_page_opens_in_each_language(client, served, headers):
    match = eventful(served.live_table.store)
    ann = served.live_table.store.players.named("Ann").id
    paths = [rule.rule for rule in served.app.url_map.iter_rules() if "GET" in rule.methods and "<" not in rule.rule]
    paths += [f"/history/{match.id}{more}" for more in ("", "/rounds/1", "/sheet")] + [f"/players/{ann}"]
    for path in (path for path in paths if not path.startswith("/api/")):
        assert client.get(path, headers=headers).status_code in (200, 302, 303), path


def test_a_refusal_has_words_in_the_screens_language(client):
    answer = client.post("/api/match", json={"game": "skipbo", "players": ["Ann"]}, headers=DUTCH).json
    assert answer["words"] == "Skip-Bo is voor 2 tot 6 spelers, niet voor 1."


def test_the_csv_has_semicolons_for_a_german_excel(client, served):
    eventful(served.live_table.store)
    assert client.get("/api/history/export.csv", headers=GERMAN).text.startswith('\ufeff"match";"started_at";')


def test_the_rules_page_has_a_place_for_every_foul(client):
    anchors = re.findall(r'id="(?:skipbo|breakers)-(\w+)"', client.get("/rules").text)
    assert set(labels.FOUL_KINDS) - set(anchors) == set()
