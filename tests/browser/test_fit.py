"""Nothing overflows, in any language, on a phone or a television."""

import pytest

from tests.browser.fitting import overflows
from tests.browser.scenes import scenes
from tests.browser.tapping import PHONE, TELEVISION


@pytest.mark.parametrize("locale", ["en", "de", "nl"])
@pytest.mark.parametrize("size", [PHONE, TELEVISION], ids=["phone", "television"])
def test_every_page_fits(new_page, served, size, locale):
    page = new_page(**size, locale=locale, reduced_motion="reduce")
    found = {scene: overflows(page) for scene in scenes(page, served)}
    assert {scene: parts for scene, parts in found.items() if parts} == {}


def test_a_label_that_overflows_its_button_would_be_found(page, served):
    page.goto(f"{served.url}/nowhere")
    page.locator("main .button").evaluate("it => Object.assign(it.style, { width: '3rem', whiteSpace: 'nowrap' })")
    assert [found.partition(" in ")[0] for found in overflows(page)] == ["Back to the table"]
