import shutil

import pytest
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")

# Formulas that stick out of the window, other than inside a box that scrolls.
STICKING_OUT = """() => [...document.querySelectorAll('math, svg')].filter(element => {
    const box = element.closest('.scroll, .display, .drawing, .picture') || element;
    const {left, right} = box.getBoundingClientRect();
    return left < 0 || right > document.documentElement.clientWidth;
}).length"""


def test_the_page_in_a_browser(awkward):
    if (program := next(filter(None, map(shutil.which, BROWSERS)), None)) is None:
        pytest.skip("there is no Chromium or Chrome on PATH")
    address = awkward[1].as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        backgrounds = set()
        for width, scheme in ((1280, "light"), (375, "dark")):
            page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
            events = []
            for kind in ("request", "console", "pageerror", "dialog"):
                page.on(kind, events.append)
            page.goto(address)
            page.click("#claim-right summary")
            assert page.is_visible("#claim-right .proof li")
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")

            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.evaluate(STICKING_OUT) == 0
            fraction = page.locator("#claim-right .display mfrac > *")
            top, bottom = (part.bounding_box() for part in fraction.all())
            assert top["height"] > 5 and top["y"] + top["height"] <= bottom["y"]

            page.click("svg a[href='#claim-on_that']")
            assert page.locator(":target").get_attribute("id") == "claim-on_that"
            assert [getattr(event, "url", event) for event in events] == [address]
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(backgrounds) == 2
