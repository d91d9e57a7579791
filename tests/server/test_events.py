import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from companion.history import Option, Step
from companion.server.live import events
from tests.games.tables import build


@pytest.fixture
def news(client, monkeypatch):
    """Gives what has happened since it was last called."""
    monkeypatch.setattr(events, "WAIT_SECONDS", 0.01)
    answer = client.get("/api/events").json
    assert answer["events"] == []

    def since(**options):
        answer.update(client.get(f"/api/events?after={answer['next']}", **options).json)
        return answer["events"]

    return since


def kinds(told):
    return [event["kind"] for event in told]


def test_a_match_is_told_from_start_to_end_and_nothing_twice(served, client, news):
    asked = {"game": "skipbo", "players": ["Ann", "Bo"], "rules": {"target": 30}}
    url = f"/api/match/{client.post('/api/match', json=asked).json['match']['id']}"
    assert (kinds(news()), news()) == (["start"], [])
    for card in (1, 9):
        client.post(f"{url}/play", json={"move": build(card)})
    move, foul = news()
    assert (move["kind"], move["name"], move["move"]["card"]) == ("move", "Ann", 1)
    assert (foul["kind"], foul["code"], foul["reason"]) == ("foul", "out_of_sequence", "That pile needs a 2, not a 9.")
    client.post(f"{url}/rule", json={"foul": foul["id"], "how": "taken_back"})
    assert [(event["kind"], event["id"], event["how"]) for event in news()] == [("settled", foul["id"], "taken_back")]
    served.live_table.match.refereeing.ask("Who was that?", [Option("Ann"), Option("Bo")])
    assert [(event["kind"], event["options"]) for event in news()] == [("question", ["Ann", "Bo"])]
    client.post(f"{url}/end-round", json={"winner": 1, "left": [3, 0]})
    *_, round_, match = news()
    assert (round_["kind"], round_["winners"], round_["points"]) == ("round", [1], [0, 40])
    assert (match["kind"], match["winners"], match["totals"]) == ("match", ["Bo"], [0, 40])


def test_a_resumed_match_is_no_news_and_the_last_ones_end_is_not_lost(served, client, match_url, news):
    first = served.live_table.match
    first.refereeing.revise(add=[Step(build(1))])
    client.post("/api/match", json={"game": "skipbo", "players": ["Cy", "Di"]})
    client.post(f"{match_url}/resume")
    assert kinds(news()) == ["move", "start", "start"]


def test_words_follow_the_language_and_codes_do_not(client, match_url, news):
    client.post(f"{match_url}/play", json={"move": build(9)})
    (foul,) = news(headers={"Accept-Language": "de"})
    assert (foul["code"], "Stapel" in foul["reason"]) == ("out_of_sequence", True)


def test_a_script_waits_until_something_happens(served, client, match_url):
    cursor = client.get("/api/events").json["next"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(served.app.test_client().get, f"/api/events?after={cursor}")
        served.live_table.changed()  # no event
        served.live_table.match.refereeing.revise(add=[Step(build(1))])
        assert kinds(waiting.result().json["events"]) == ["move"]


def test_a_cursor_from_before_a_restart_gets_what_has_happened_since_and_nonsense_is_refused(served, client, match_url):
    assert kinds(client.get("/api/events?after=0badcafe-700").json["events"]) == ["start"]
    for cursor in ("soon", f"{served.live_table.feed.run}-700", "a-" + "9" * 5000):
        assert client.get(f"/api/events?after={cursor}").status_code == 400


@pytest.mark.slow
def test_the_manuals_example_tells_of_a_foul(served, client, match_url):
    page = (Path(__file__).parents[2] / "docs" / "routes.md").read_text("utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1].replace("http://127.0.0.1:8642/", served.url)
    with subprocess.Popen([sys.executable, "-uc", example], stdout=subprocess.PIPE, text=True) as script:
        try:
            assert script.stdout.readline() == "Waiting for fouls.\n"
            client.post(f"{match_url}/play", json={"move": build(9)})
            assert script.stdout.readline() == "Flash! Ann: A new pile starts with a 1, not a 9.\n"
        finally:
            script.kill()
