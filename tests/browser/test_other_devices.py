"""The phone's lenses and battery, the computer's cameras, a television, and quitting."""

import pytest
from playwright.sync_api import expect

from companion.history import Step
from companion.server import camera
from tests.browser.tapping import open_menu, tap
from tests.games.tables import build
from tests.server.fakes import picture

ANDROID = """
  const [modes, range] = [["continuous", "manual"], { min: 0.1, max: 3200 }];
  Object.assign(MediaStreamTrack.prototype, {
    getCapabilities: () => ({ focusMode: modes, exposureMode: modes,
      focusDistance: range, exposureTime: range, iso: range }),
    getSettings: () => ({ focusDistance: 0.8, exposureTime: 100, iso }),
    applyConstraints: async ({ advanced }) => (window.applied = advanced),
  });
"""
LOW_BATTERY = "navigator.getBattery = async () => ({ charging: false, level: 0.1 });"


def open_phone(served, phone):
    served.live_table.network.open(served.app)
    phone.goto(f"{served.live_table.network.link('127.0.0.1')}?page=phone")
    expect(phone.locator("#status")).not_to_be_empty()


def test_a_phone_changes_its_lens_and_tells_of_a_low_battery(handset, new_page, page, served):
    served.play()
    phone = new_page(handset)
    phone.add_init_script(LOW_BATTERY)
    open_phone(served, phone)
    phone.get_by_label("Lens").select_option(index=1)
    track = "document.querySelector('#lens').srcObject.getVideoTracks()[0]"
    phone.locator("#lens").evaluate(
        f"async () => {{ while (!{track}.label.endsWith('1')) await new Promise(requestAnimationFrame); }}"
    )
    page.goto(f"{served.url}/scoreboard")
    expect(page.locator("#warnings")).to_contain_text("battery is low")


FOCUS = {"focusMode": "manual", "focusDistance": 0.8}
LIGHT = {"exposureMode": "manual", "exposureTime": 100, "iso": 400}


@pytest.mark.parametrize(
    ("iso", "label", "held"), [(400, "Hold focus and light", [FOCUS, LIGHT]), (0, "Hold the focus", [FOCUS])]
)
def test_android_holds_the_light_only_with_its_iso(handset, new_page, served, iso, label, held):
    served.play()
    phone = new_page(handset)
    phone.add_init_script(f"const iso = {iso}; {ANDROID}")
    open_phone(served, phone)
    tap(phone, label)
    expect(phone.locator("#hold")).to_have_attribute("aria-pressed", "true")
    assert phone.evaluate("applied") == held


def test_a_phone_that_cannot_get_through_shows_the_certificates_steps_again(new_page, served):
    served.play()
    served.live_table.network.open(served.app)
    (tablet := new_page()).goto(served.live_table.network.link("127.0.0.1"))
    expect(tablet.locator("#call")).to_contain_text("Ann")
    served.live_table.network.close()
    expect(tablet.locator("#connection")).to_contain_text("Advanced and then Proceed")


def test_the_computers_cameras_are_listed_with_a_picture_of_each(page, served, monkeypatch):
    monkeypatch.setattr(camera, "glimpse", lambda number: picture(seed=number) if number in (0, 2) else None)
    monkeypatch.setattr(camera.Choice, "open", lambda choice: camera.PushSource())
    page.goto(f"{served.url}/camera")
    page.get_by_role("radio", name="A camera on the computer").check()
    expect(page.locator("#cameras canvas")).to_have_count(2)
    with page.expect_response(lambda response: response.request.method == "POST"):
        tap(page, "Camera 2")
    assert served.live_table.camera.choice.spec == "2"


def test_a_television_types_a_code_and_can_only_watch(page, new_page, served, axe):
    page.goto(f"{served.url}/screens")
    tap(page, "Let a television watch")
    television = new_page()
    television.goto(f"http://{page.locator('#television-address').text_content()}")
    axe(television)
    television.get_by_label("Code").fill(page.locator("#television-code").text_content())
    tap(television, "Watch")
    expect(television.get_by_text("once a match has been started")).to_be_visible()
    served.play().refereeing.revise(add=[Step(build(1))])
    expect(television.locator("#call")).to_contain_text("Ann\u2019s turn")
    expect(television.locator("main").get_by_role("button")).to_have_count(0)
    expect(television.get_by_role("link", name="History")).to_have_count(0)


def test_the_page_quits_the_companion(page, served):
    page.goto(served.url)
    open_menu(page)
    tap(page, "Quit", "Quit")
    expect(page.get_by_role("heading", name="has stopped")).to_be_visible()
    assert served.live_table.quitting.wait(10)
