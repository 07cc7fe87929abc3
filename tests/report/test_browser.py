"""The pages in a real browser, opened from local files."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from lemmacheck.report import to_html, write_report

LECTURE = Path(__file__).parents[2] / "reports" / "lecture-21.html"
QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"
OPEN_ALL = "document.querySelectorAll('details').forEach(details => details.open = true)"
# Formulas that stick out of the window, with no box around them that scrolls.
CUT_OFF = """[...document.querySelectorAll('math, pre, svg')].filter(element => {
    let box = element;
    while (box && getComputedStyle(box).overflowX != 'auto') box = box.parentElement;
    return (box || element).getBoundingClientRect().right > innerWidth;
}).length"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


def visit(browser, path, width, **options):
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(path.as_uri())
    assert fetched == [path.as_uri()]
    return page


@pytest.mark.parametrize("width", [360, 1280])
def test_the_lecture_fits_the_window(browser, width):
    page = visit(browser, LECTURE, width)
    page.evaluate(OPEN_ALL)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.evaluate(CUT_OFF) == 0
    assert page.locator(".untypeset").count() == 0
    assert page.locator("figure").count() == 4
    assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")


def test_the_lecture_needs_no_script_and_follows_the_colour_scheme(browser):
    page = visit(browser, LECTURE, 1280, java_script_enabled=False)
    assert page.locator("h2").first.inner_text() == "Errata"
    statement = page.locator("details.statement:not([open])").first.element_handle()
    statement.query_selector("summary").click()
    assert statement.query_selector(".evidence").is_visible()
    papers = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(papers) == 2
    page.emulate_media(media="print")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_a_course_shows_its_finding_and_folds_the_rest(browser, course, tmp_path):
    write_report(path := tmp_path / "course.html", to_html(course(3000)))
    page = visit(browser, path, 360)
    assert "week29.tex:3000" in page.locator("article").inner_text()
    assert page.locator("details.file:not([open])").count() == 30
    page.locator("details.file > summary").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
