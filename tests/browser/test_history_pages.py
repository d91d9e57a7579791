"""Looking back: browsing, replays, players and files."""

import re

import pytest

from companion.history import Store
from companion.history.exchange import exporting
from fixtures.matches import play_match
from tests.history.evenings import eventful, tallied

expect = pytest.importorskip("playwright.sync_api").expect


def test_browsing_from_the_list_to_a_match_and_its_score_sheet(served, page, axe):
    eventful(served.store)
    for _ in range(20):
        tallied(served.store, ["Cy", "Di"], 0, [0, 3], game="breakers")
    page.goto(f"{served.url}/history")
    expect(page.locator(".matches > li")).to_have_count(20)
    axe(page)
    page.get_by_role("link", name="Older").click()
    expect(page.locator(".matches > li")).to_have_count(2)

    page.get_by_text("Find matches").click()
    page.get_by_label("Game").select_option(label="Skip-Bo")
    page.get_by_role("combobox", name="Player").select_option(label="Ann")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".matches > li")).to_have_count(1)
    page.locator(".matches h2 a").click()
    expect(page.get_by_role("heading", name="Ann won")).to_be_visible()
    expect(page.get_by_role("img", name="Totals by round: Ann 130, Zoë 0, Bo 0")).to_be_visible()
    expect(page.get_by_role("list", name="Corrections")).to_contain_text("Let a foul stand")
    axe(page)

    page.get_by_role("link", name="Score sheet").click()
    page.emulate_media(media="print")
    expect(page.get_by_role("row").nth(1)).to_contain_text("25 + 5 \N{MULTIPLICATION SIGN} 9 = 70")
    expect(page.get_by_role("button", name="Print")).to_be_hidden()


def test_a_replay_by_keys_and_slider_with_its_foul_pictures(served, page, axe):
    match = eventful(served.store)
    page.goto(f"{served.url}/history/{match.id}")
    page.get_by_role("link", name="Replay round 1").click()
    moment = page.get_by_role("region", name="What happened")
    expect(moment).to_contain_text("The deal: Ann opens")
    page.keyboard.press("ArrowRight")
    expect(moment).to_contain_text("Ann built a 1 from the stock")
    expect(page.locator("#table .needs").first).to_have_text("needs 2")

    page.keyboard.press("f")
    expect(moment).to_contain_text("That pile needs a 3, not a 9.")
    for role in ("Before", "After"):
        expect(moment.get_by_role("figure", name=role).locator("img")).to_have_js_property("naturalWidth", 240)
    axe(page)

    page.get_by_role("slider").fill("7")
    expect(moment).to_contain_text("Ann won the round")
    page.get_by_role("button", name="Previous foul").click()
    expect(page).to_have_url(re.compile(r"#\d+$"))
    page.reload()
    expect(moment).to_contain_text("not a 9")


def test_a_round_of_breakers_plays_by_itself(served, page):
    match = play_match(served.store, "breakers", ["Ann", "Bo"], seed=1, rules={"target": 0})
    page.goto(f"{served.url}/history/{match.id}/rounds/1")
    expect(page.locator("#table")).to_contain_text("Nothing to beat")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#table")).to_contain_text("To beat:")


def test_merging_two_players_and_renaming_one(served, page, axe):
    for name in ("Ann", "Annie"):
        tallied(served.store, [name, "Bo"], 0, [0, 3])
    page.goto(f"{served.url}/players")
    axe(page)
    page.get_by_role("link", name="Annie").click()
    page.get_by_label("The same person as").select_option(label="Ann")
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Ann")
    expect(page.get_by_role("row", name="Bo")).to_contain_text("2 ahead, 0 behind")
    axe(page)

    page.get_by_role("textbox", name="Name").fill("bo")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("There is already a player called Bo")
    page.get_by_role("textbox", name="Name").fill("Grandma")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Grandma")


def test_deleting_a_match_and_undoing_that(served, page):
    match = tallied(served.store, ["Ann", "Bo"], 0, [0, 3])
    page.goto(f"{served.url}/history/{match.id}")
    page.get_by_role("button", name="Delete this match").click()
    expect(page.get_by_role("status")).to_contain_text("This match is deleted")
    assert served.store.matches() == []
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Delete this match")).to_be_visible()


def test_an_unfinished_match_goes_back_on_the_table(served, page):
    match = served.store.new_match("skipbo", ["Ann", "Bo"])
    page.goto(f"{served.url}/history/{match.id}")
    page.get_by_role("button", name="Play on").click()
    page.get_by_role("dialog").get_by_role("button", name="Play on").click()
    expect(page).to_have_url(f"{served.url}/")
    assert served.live_table.match is match


def test_a_damaged_import_then_a_good_one_and_the_export_again(served, page, axe):
    with Store() as elsewhere:
        eventful(elsewhere)
        exported = "".join(exporting.as_json(elsewhere)).encode()
    page.goto(f"{served.url}/history/files")
    for content, answer in ((exported[:2000], "Nothing was imported"), (exported, "Added 3 matches.")):
        file = {"name": "games.json", "mimeType": "application/json", "buffer": content}
        page.get_by_label("A backup, an export").set_input_files(file)
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_role("status")).to_contain_text(answer)
        axe(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export JSON").click()
    assert download.value.path().read_bytes() == exported


def test_switching_pictures_off_and_removing_them(served, page):
    eventful(served.store)
    page.goto(f"{served.url}/history/files")
    with page.expect_response("**/pictures/keep"):
        page.get_by_label("Keep pictures from now on").uncheck()
    page.get_by_role("button", name="Remove all pictures").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove all pictures").click()
    expect(page.get_by_text("0 pictures kept")).to_be_visible()
    expect(page.get_by_label("Keep pictures from now on")).not_to_be_checked()
