"""The display and the phone page in Firefox and WebKit. These need a screen: run them under `xvfb-run`.

WebKitGTK is not Safari, so Safari's rules about gestures are stood in for, and so is a camera.
"""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from companion.games.core import Foul
from tests.games.tables import build

PATIENCE_SECONDS = 60
SAFARIS_RULES = """
  window.kept = { awake: false, spoken: [], errors: [] };
  addEventListener("error", (event) => kept.errors.push(event.message));
  addEventListener("unhandledrejection", (event) => kept.errors.push(String(event.reason)));
  let tapping = false, maySpeak = false;
  addEventListener("click", () => { tapping = true; setTimeout(() => (tapping = false)); }, true);
  const give = (holder, name, value) => Object.defineProperty(holder, name, { value, configurable: true });
  give(navigator, "wakeLock", {
    async request() {
      if (!tapping) throw new DOMException("No gesture", "NotAllowedError");
      kept.awake = true;
      return new EventTarget();
    },
  });
  give(navigator, "audioSession", { type: "auto" });
  give(window, "SpeechSynthesisUtterance", class { constructor(text) { this.text = text; } });
  give(window, "speechSynthesis", {
    getVoices: () => [{ localService: true, lang: "en-GB" }],
    cancel() {},
    speak: ({ text }) => (maySpeak ||= tapping) && text && kept.spoken.push(text),
  });
"""
DRAWN_CAMERA = """
  if (navigator.vendor.startsWith("Apple")) give(navigator, "mediaDevices", {
    enumerateDevices: async () => [],
    async getUserMedia() {
      const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 360 });
      setInterval(() => canvas.getContext("2d").fillRect(Math.random() * 600, 100, 40, 40), 100);
      return canvas.captureStream(10);
    },
  });
"""


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on PATH.")


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, options.accept_insecure_certs = program("firefox-esr"), True
    for preference in ("media.navigator.streams.fake", "media.navigator.permission.disabled"):
        options.set_preference(preference, True)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.accept_insecure_certs = True
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program("WebKitWebDriver")))


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1280, 800)
        yield driver


@pytest.fixture
def visit(driver, served):
    """Opens a page as a device on the home network. WebDriver cannot run a script first, so the server adds ours."""

    def with_rules(response):
        if response.headers.get("Content-Disposition", "").endswith("theme.js"):
            response.direct_passthrough = False
            response.set_data(f"{{{SAFARIS_RULES}{DRAWN_CAMERA}}}\n{response.get_data(as_text=True)}")
        return response

    served.app.after_request_funcs[None].append(with_rules)
    served.live_table.network.open(served.app)
    yield lambda query="": driver.get(served.live_table.network.link("127.0.0.1") + query)
    assert driver.execute_script("return kept.errors") == []
    driver.get("about:blank")


def until(driver, script):
    WebDriverWait(driver, PATIENCE_SECONDS).until(lambda _: driver.execute_script(f"return Boolean({script})"), script)


def reads(driver, selector, words):
    until(driver, f"document.querySelector('{selector}')?.textContent.includes('{words}')")


def click(driver, selector):
    until(driver, f"document.querySelector(`{selector}`)")
    driver.find_element(By.CSS_SELECTOR, selector).click()


@pytest.mark.other_browsers
def test_the_display_takes_a_move_stays_awake_and_speaks_a_call(driver, served, visit):
    match = served.play(stock=10)
    visit()
    driver.execute_script("localStorage.setItem('calls', 'spoken')")
    visit()
    reads(driver, "#call", "Ann")
    assert not driver.execute_script("return kept.awake")
    click(driver, "[data-key=build1]")
    click(driver, "dialog [aria-label='1 from hand']")
    reads(driver, "#moves", "Ann built a 1")
    match.refereeing.call_foul(build(9), Foul("out_of_sequence", "That pile needs a 2, not a 9."))
    until(driver, "kept.spoken.includes('Ann. Take the 9 back: that pile needs a 2, not a 9.')")
    assert driver.execute_script("return [kept.awake, navigator.audioSession.type]") == [True, "playback"]


@pytest.mark.other_browsers
def test_the_phone_page_sends_pictures_and_asks_for_the_tap_that_keeps_it_awake(driver, served, visit):
    served.play()
    visit("?page=phone")
    reads(driver, "#status", "Sending to the table")
    assert served.live_table.camera.watcher.saw_a_frame.wait(10)
    click(driver, "#may-sleep:not([hidden])")
    until(driver, "kept.awake && document.querySelector('#may-sleep').hidden")
