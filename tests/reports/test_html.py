"""The HTML report, in a real browser."""

import os
import shutil
from functools import partial

import pytest
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService, Keys
from selenium.webdriver.support.ui import WebDriverWait

from tests.cited import FILES, MOVED
from tests.reports.awkward import MARKUP, PATH, rendered
from tests.tools import needs

pytestmark = needs("chromium", "chromedriver")
QUIET = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--window-size=1280,900"),
)


class Page:
    def __init__(self, browser, path, html):
        self.browser = browser
        self.all = partial(browser.find_elements, "css selector")
        self.one = partial(browser.find_element, "css selector")
        path.write_text(html, "utf-8")
        browser.get(path.as_uri())

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def states(self):
        return [
            finding.get_attribute("data-state") for finding in self.all("article:not([hidden])")
        ]

    def focused(self):
        return self.all("article").index(self.browser.switch_to.active_element)


@pytest.fixture(scope="module")
def browser():
    options = ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # Chromium refuses to start its sandbox as root.
    for flag in (*QUIET, *["--no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(flag)
    with Chrome(options, ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def page(browser, tmp_path):
    yield Page(browser, tmp_path / "report.html", rendered("html"))
    assert browser.get_log("browser") == []


def test_the_code_then_and_now_stand_side_by_side_under_the_passage(browser, repo, tmp_path):
    repo.commit(FILES)
    repo.write(MOVED)
    page = Page(browser, tmp_path / "report.html", repo.run("check", "--format", "html").stdout)
    passage, then, now, found = page.all("figure")
    assert page.one("mark").text == "client.py:4"
    assert then.text == "when cited client.py:4\ndef backoff(attempt):"
    assert found.text == "found client.py:5\ndef backoff(attempt):"
    assert passage.rect["y"] < then.rect["y"] == now.rect["y"] == found.rect["y"]


def test_text_stays_text_and_nothing_is_loaded(page):
    assert MARKUP in page.one(".blocker").text
    assert page.one("h1").text.startswith("<b>")
    assert len(page.all("script")) == 1
    assert not page.all("img, [src], [href]:not([href^='#'])")


def test_each_document_has_a_bar_of_its_verdicts(page):
    bars = [title.get_attribute("textContent") for title in page.all("nav svg title")]
    assert bars == ["2 unverified, 1 waived, 1 ok", "1 drift", "1 drift"]


def test_filters_combine(page):
    assert page.states() == ["unverified", "unverified", "waived", "drift", "drift"]
    page.one("[value=unverified]").click()
    assert page.states() == ["waived", "drift", "drift"]
    page.one("[name=rule]").send_keys("second")
    assert page.states() == ["drift", "drift"]
    page.one("[name=fix]").send_keys("Safe")
    assert page.one("output").text == "1 of 5 shown"
    page.one("nav button").click()
    assert page.states() == [] and page.one("#nothing").is_displayed()


def test_the_keyboard_reaches_findings_documents_and_the_filter(page):
    page.press("jjjk")
    assert page.focused() == 1
    page.press("nnn")
    assert page.one("output").text == f"1 of 5 shown, in {PATH}"
    page.press(Keys.ESCAPE)
    WebDriverWait(page, 10, 0.02).until(lambda page: len(page.states()) == 5)
    page.press("/", "RECORD no such", Keys.ENTER)
    assert page.states() == ["drift"] and page.focused() == 4


def test_it_follows_the_colour_scheme(page):
    brightness = {}
    for scheme in ("dark", "light"):
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        colours = map(page.one("body").value_of_css_property, ("color", "background-color"))
        brightness[scheme] = [int(colour.split(",")[1]) > 128 for colour in colours]
    assert brightness == {"dark": [True, False], "light": [False, True]}
