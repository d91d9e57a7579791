"""One tap does one thing, nothing typed is lost, and what happened can be read."""

import pytest
from playwright.sync_api import expect

from companion.games.core import Foul
from companion.history import Option, Step, Store
from companion.history.exchange import exporting
from companion.server.camera import Choice
from tests.browser.tapping import settled, start_match, tap
from tests.games.tables import build, lay
from tests.history.evenings import tallied
from tests.server.fakes import jpeg

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
SIX = ["Annemarie", "Bartholomew", "Christopher", "Dominique", "Elizabeth", "Ferdinand"]
AFTER_A_TAP_MS = 400


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).last


@pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "finger"])
def test_a_double_tap_passes_once_and_undoes_once_but_lays_a_pair(new_page, served, device):
    match, page = served.play("breakers", ["Ann", "Bo", "Cy", "Di"]), new_page(**device)
    match.enter(lay(0, 4))
    page.goto(served.url)

    def double_tap(name):
        page.wait_for_timeout(AFTER_A_TAP_MS)
        button(page, name).scroll_into_view_if_needed()
        box = button(page, name).bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        if device:
            page.touchscreen.tap(*middle)
            page.touchscreen.tap(*middle)
        else:
            page.mouse.dblclick(*middle, delay=60)
        page.wait_for_timeout(AFTER_A_TAP_MS)

    double_tap("Pass")
    expect(page.locator("#call")).to_contain_text("Cy")
    double_tap("Undo")
    expect(page.locator("#call")).to_contain_text("Bo")
    double_tap("Lay tiles")
    double_tap("7")
    expect(page.locator(".tray .piece")).to_have_count(2)
    assert len(match.steps) == 1


def test_a_dialog_left_open_does_not_overwrite_a_newer_result(page, served):
    match = served.play(stock=10)
    page.goto(served.url)
    tap(page, "End round")
    match.end_round(0, [0, 4])
    page.get_by_role("radio", name="Bo").check()
    tap(page, "Tally the round")
    expect(page.locator("dialog .problem")).to_contain_text("on another screen")
    assert match.snapshot()["totals"] == [45, 0]


def test_an_unlikely_count_is_asked_about_before_it_is_tallied(page, served):
    match = served.play(stock=10)
    page.goto(served.url)
    tap(page, "End round")
    page.get_by_role("radio", name="Ann").check()
    count = page.get_by_role("spinbutton", name="Left for Bo")
    count.fill("175")
    tap(page, "Tally the round")
    expect(page.locator("dialog .problem")).to_have_text("The number left must be a whole number from 0 to 162.")
    count.fill("17")
    tap(page, "Tally the round")
    expect(page.get_by_role("heading", name="Bo was dealt 10. Are 17 really left?")).to_be_visible()
    assert match.snapshot()["tally"] is None
    button(page, "Yes, that\u2019s right").click()
    expect(page.locator("#call")).to_contain_text("= 110")


def test_a_round_goes_to_the_right_winner_and_the_right_names(page, served):
    match = served.play(stock=10)
    match.end_round(0, [0, 4])
    page.goto(served.url)
    page.locator(".tallies button").click()
    page.get_by_role("radio", name="Bo").check()
    expect(page.get_by_role("spinbutton", name="Left for Ann")).to_have_value("")  # nobody has counted hers
    page.get_by_role("spinbutton", name="Left for Ann").fill("4")
    tap(page, "Tally the round")
    expect(page.locator("#scores .total")).to_have_text(["0", "45"])
    page.locator(".tallies button").click()
    page.get_by_text("The names are wrong").click()
    page.get_by_label("Bo\u2019s seat was really").fill("Cy")
    tap(page, "Give the round to these")
    expect(page.locator("#call")).to_contain_text("Cy wins round 1")


def test_a_missed_pass_is_added_before_a_move(page, served):
    served.play("breakers", ["Ann", "Bo", "Cy"]).refereeing.revise(add=[Step(lay(0, 4)), Step(lay(2, 9))])
    page.goto(served.url)
    page.get_by_role("button", name="Cy laid 9").click()
    page.get_by_text("Add a missed move before this one").click()
    page.locator("details").get_by_label("Who").select_option("Bo")
    button(page, "Passed").click()
    expect(page.locator("#moves .text")).to_have_text(["Cy laid 9", "Bo passed", "Ann laid 4"])


def test_the_seat_form_shows_a_change_that_waits_for_the_next_deal(page, served):
    match = served.play(stock=10)
    match.end_round(0)
    match.dealer.seat(["Bo", "Cy", "Ann"], first=1)
    page.goto(f"{served.url}/seats")
    expect(page.get_by_role("textbox", name="Player 2")).to_have_value("Cy")
    with page.expect_navigation():
        tap(page, "Take these seats")
    match.dealer.deal()
    assert (match.players, match.state.turn) == (["Bo", "Cy", "Ann"], 1)


def test_typed_counts_outlast_folding_and_a_wrong_folded_field_is_shown(page, served):
    start_match(page, served, "Ann", "Bo")
    page.get_by_text("We are in mid-round already").click()
    page.get_by_label("Left for Ann").fill("0")
    page.get_by_label("Left for Bo").fill("7")
    tap(page, "Move up player 2")
    page.get_by_text("We are in mid-round already").click()
    tap(page, "Start the match")
    expect(page.get_by_label("Left for Ann")).to_be_focused()
    page.get_by_label("Left for Ann").fill("3")
    page.get_by_text("We are in mid-round already").click()
    with page.expect_navigation():
        tap(page, "Start the match")
    assert served.live_table.match.snapshot()["view"]["left"] == [7, 3]


def test_a_lost_camera_shows_beside_an_open_question(page, served):
    served.play().refereeing.ask("Was that a 9?", [Option("Yes")])
    served.live_table.use_camera(Choice("phone"))
    page.goto(served.url)
    expect(page.locator("#call")).to_contain_text("Was that a 9?")
    expect(page.locator("#warnings")).to_contain_text("Waiting for the phone")


def test_a_wrong_file_leaves_the_lesson_as_it_was(page, served, teacher):
    page.goto(f"{served.url}/teach")
    expect(page.locator("#faces .piece")).to_have_count(14)
    choose = page.get_by_label("Take or choose a photo").set_input_files
    choose({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": jpeg()})
    page.locator("#lesson-picture").click(position={"x": 100, "y": 50})
    expect(page.locator("#report")).to_contain_text("Learned")
    choose({"name": "a.txt", "mimeType": "text/plain", "buffer": b"shopping list"})
    expect(page.locator("#toast")).to_contain_text("not a picture")
    expect(page.locator("#report")).to_contain_text("Learned")
    choose({"name": "b.jpg", "mimeType": "image/jpeg", "buffer": jpeg()})
    expect(page.locator("#report")).to_contain_text("Found 13")
    assert page.locator("#toast").text_content() == ""
    page.locator("#lesson-picture").click(position={"x": 100, "y": 50})
    button(page, "Use this deck").dblclick()
    expect(page.locator("#taught")).to_contain_text("Your own deck is in use")


def test_a_double_click_on_import_reports_what_was_added(page, served, tmp_path):
    with Store() as other:
        tallied(other, ["Ann", "Bo"], 0, [0, 1])
        (path := tmp_path / "games.json").write_text("".join(exporting.as_json(other)))
    page.goto(f"{served.url}/history/files")
    page.locator("#import [type=file]").set_input_files(path)
    button(page, "Import").dblclick(delay=100)
    page.wait_for_timeout(AFTER_A_TAP_MS)
    expect(page.locator("#imported")).to_contain_text("Added 1 match.")


def test_on_a_phone_a_call_is_on_the_screen_however_far_it_is_scrolled(new_page, served):
    match, page = served.play(players=SIX), new_page(**PHONE)
    page.goto(served.url)
    page.locator("#latest").scroll_into_view_if_needed()
    match.refereeing.call_foul(build(9), Foul("out_of_sequence", "That pile needs a 1, not a 9."))
    expect(page.locator(".call.foul")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("size", [(375, 667), (820, 1180), (1024, 768), (1280, 720)])
@pytest.mark.parametrize("game", ["skipbo", "breakers"])
def test_a_full_table_keeps_its_names_whole_and_its_labels_readable(new_page, served, game, size):
    served.play(game, SIX[: 6 if game == "skipbo" else 4])
    page = new_page(viewport=dict(zip(("width", "height"), size, strict=True)))
    page.goto(served.url)
    expect(page.locator("#table .name").first).to_be_visible()
    page.evaluate("document.fonts.ready")
    cut = "names => names.filter(name => name.scrollWidth > name.clientWidth).map(name => name.textContent)"
    assert page.eval_on_selector_all(".name", cut) == []
    sizes = "labels => labels.map(label => parseFloat(getComputedStyle(label).fontSize))"
    assert min(page.eval_on_selector_all("#table :is(.name, .count, .needs, .held)", sizes)) >= 12


def test_one_tap_on_a_stock_puts_the_names_right(page, served):
    match = served.play(players=["Ann", "Bo", "Cy"], stock=[5, 6, 7])
    served.live_table.use_camera(Choice("phone"))
    served.live_table.referee(True)
    served.live_table.camera.push(jpeg(), "")
    served.live_table.camera.watcher.seen = [
        {"corners": [[x, 100]] * 4, "value": 4, "label": "", "stock_of": seat} for seat, x in enumerate((90, 320, 550))
    ]
    match.refereeing.revise(add=[Step(patch={"stocks": [{"seat": seat, "top": seat + 1} for seat in range(3)]})])
    page.goto(served.url)
    page.locator("#names").get_by_role("button", name="Bo").click()
    expect(page.get_by_role("button", name="Ann\u2019s stock: 2")).to_be_visible()
    expect(page.locator("#naming")).to_be_hidden()
    settled(page)
    assert (match.players, match.state.turn, match.snapshot()["view"]["left"]) == (["Cy", "Ann", "Bo"], 1, [7, 5, 6])
