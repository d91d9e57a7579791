"""Old scores, the leaderboard, bedtime and languages, on a phone."""

import pytest
from playwright.sync_api import expect

from companion.history import Step
from tests.browser.tapping import LISTEN, expect_said, open_menu, settled, tap
from tests.history.evenings import tallied

PHONE = {"viewport": {"width": 360, "height": 740}}
ONE = {"seat": 0, "from": "hand", "card": 1, "to": "build1"}


@pytest.fixture
def phone(new_page):
    return new_page(**PHONE)


def test_a_sheet_is_shown_as_it_was_understood_before_it_is_added(phone, served, axe):
    tallied(served.store, ["Ann", "Bo"], 0, [0, 3])
    phone.goto(f"{served.url}/history/files")
    sheet = "Skip-Bo\n\nDatum;ann;Jürgen;Gast\n03/04/2023;510;320;45\n04/04/2023;400;505;85\n".encode("cp1252")
    phone.locator("[type=file]").set_input_files({"name": "old.csv", "mimeType": "text/csv", "buffer": sheet})
    tap(phone, "Import")
    said, shown = phone.get_by_role("status"), phone.locator("#understood")
    expect(shown).to_contain_text("the day or the month could come first")
    tap(phone, "The day comes first")
    for understood in ("3 Apr", "ann 510 ★", "Gast 45", "ann is your player Ann", "Jürgen is new"):
        expect(shown).to_contain_text(understood)
    expect(phone.get_by_role("combobox", name="Column D")).to_have_value("player")
    tap(phone, "Leave out: Column D")
    expect(shown).not_to_contain_text("Gast 45")
    phone.get_by_role("combobox", name="Row 5").select_option("out")
    expect(shown).to_contain_text("I found 1 match")
    axe(phone)
    assert served.store.count() == 1
    tap(phone, "Add 1 match")
    expect(said).to_contain_text("Added 1 match.")
    assert served.store.matches()[-1]["totals"] == [510, 320]
    sheet = "Skip-Bo\nDate;Ann;Jürgen\n2023-04-03;510;320\n".encode()
    phone.locator("[type=file]").set_input_files({"name": "new.csv", "mimeType": "text/csv", "buffer": sheet})
    tap(phone, "Import")
    expect(said).to_contain_text("There is nothing new")


def test_a_paper_sheet_is_typed_in(phone, served, axe):
    phone.goto(f"{served.url}/history/paper")
    phone.get_by_label("Day").fill("2019-12-24")
    tap(phone, "Add a round")
    typed = {"Player 1": "Ann", "Player 2": "Bo", "Round 1, player 1": "60", "Round 2, player 2": "75"}
    for label, text in typed.items():
        phone.get_by_label(label, exact=True).fill(text)
    axe(phone)
    tap(phone, "Add it to the history")
    expect(phone.get_by_role("heading", name="Bo won")).to_be_visible()
    assert served.store.matches()[0]["totals"] == [60, 75]


def test_the_leaderboard_by_period(phone, served, axe):
    for _ in range(3):
        served.store.new_match("skipbo", ["Ann", "Bo"], rules={"target": 0}, started_at="2020-05-01").end_round(0)
    tallied(served.store, ["Ann", "Bo"], 1, [3, 0])
    phone.goto(f"{served.url}/history")
    phone.get_by_role("link", name="Players").click()
    first = phone.locator(".ranked li").first
    expect(first).to_contain_text("won 3 of 4")
    expect(phone.get_by_role("img", name="Ratings from match to match")).to_be_visible()
    axe(phone)
    phone.get_by_role("link", name="Tonight").click()
    expect(first).to_contain_text("Bo")


def test_bedtime_ends_the_match_and_the_result_can_be_shared(phone, served, axe):
    served.play(stock=10).adjust({"left": [9, 4]})
    phone.goto(served.url)
    tap(phone, "More", "Bedtime: call time")
    axe(phone)
    tap(phone, "End the round and the match")
    expect(phone.locator(".call.won")).to_contain_text("Bo wins the match!")
    tap(phone, "More", "Share")
    assert "Bo 70" in phone.get_by_role("textbox", name="The result").input_value()
    with phone.expect_download() as download:
        phone.get_by_text("Save the picture").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_somebody_joins_and_somebody_leaves(phone, served):
    match = served.play(stock=10)
    match.enter(ONE)
    phone.goto(served.url)
    tap(phone, "More", "Somebody leaves or joins now")
    phone.get_by_label("Name").fill("Cy")
    tap(phone, "Join in")
    settled(phone)
    tap(phone, "More", "Somebody leaves or joins now", "Ann leaves")
    expect(phone.locator(".call.turn")).to_contain_text("Bo")
    assert match.snapshot()["next_players"] == ["Bo", "Cy"]


def test_a_hint_shows_only_for_whoever_asked_and_the_replay_has_what_was_missed(phone, served):
    match = served.play(stock=10)
    match.adjust({"stocks": [{"seat": 0, "top": 1}]})
    phone.goto(served.url)
    banner = phone.locator(".call.turn")
    expect(banner).not_to_contain_text("The stock shows")
    tap(phone, "More", "Hints for a newcomer")
    phone.get_by_label("Ann", exact=True).check()
    tap(phone, "Done")
    expect(banner).to_contain_text("The stock shows a 1, which can start a new pile.")
    match.enter(ONE | {"card": 9, "to": "discard1"})
    phone.goto(f"{served.url}/history/{match.id}/rounds/1")
    phone.get_by_label("Show the stock plays that were missed").check()
    phone.get_by_role("slider").press("End")
    expect(phone.get_by_role("region", name="What happened")).to_contain_text("Missed: The stock shows a 1")


def test_a_foul_is_called_and_spoken_in_german_and_leads_to_its_rule(new_page, served, axe):
    page, match = new_page(**PHONE, locale="de-DE"), served.play()
    page.add_init_script(f"{LISTEN} localStorage.setItem('calls', 'spoken')")
    page.goto(served.url)
    page.get_by_role("heading", name="Ann ist dran").click()
    match.refereeing.revise(add=[Step(ONE)])
    match.enter(ONE | {"card": 9})
    expect(page.locator(".call.foul")).to_contain_text("Ann spielte eine 9 aus der Hand auf Stapel 1")
    words = "Nimm die 9 zurück: Dieser Stapel braucht eine 2."
    expect(page.get_by_role("heading", name=words)).to_be_in_viewport()
    expect_said(page, f"Ann. {words}")
    axe(page)
    page.get_by_role("link", name="Zur Regel").click()
    expect(page.get_by_role("heading", name="Baue von 1 bis 12")).to_be_in_viewport()
    open_menu(page)
    page.get_by_label("Sprache").select_option("nl")
    expect(page.get_by_role("heading", name="Bouw van 1 tot 12")).to_be_visible()
