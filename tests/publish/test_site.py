"""The web edition, built once, read as files and in a browser that has no network."""

import contextlib
import functools
import http.server
import io
import re
import threading
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

import helpers
from course.cli import main
from course.lessons import NOTEBOOKS, lesson_paths

pytest.importorskip("myst_nb")
# myst-nb uses parts of Sphinx that are due to go.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")]

PHONE = {"width": 360, "height": 740}
STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web") / "the course"
    with contextlib.redirect_stderr(io.StringIO()) as warnings:
        assert main(["site", str(folder)]) == 0
    assert warnings.getvalue() == ""
    return folder


@pytest.fixture(scope="module")
def pages(site):
    return {path.name: BeautifulSoup(path.read_bytes(), "lxml") for path in site.glob("*.html")}


@pytest.fixture(scope="module")
def url(site):
    """Served from a subfolder, as on GitHub Pages."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/the%20course"
        server.shutdown()


def test_every_page_leads_to_every_notebook_in_order(pages):
    expected = [f"{path.stem}.html" for path in sorted(NOTEBOOKS.glob("*.ipynb"))]
    for name, page in pages.items():
        links = [name if a["href"] == "#" else a["href"] for a in page.select(".sidebar-tree a")]
        assert links == [*expected, "helpers.html"]


def test_every_link_leads_somewhere_and_nothing_is_fetched_from_elsewhere(site, pages):
    ids = {name: {tag["id"] for tag in page.select("[id]")} for name, page in pages.items()}
    for name, page in pages.items():
        for tag in page.select("[href], [src]"):
            target = urlsplit(tag.get("href") or tag.get("src"))
            if target.scheme:
                assert tag.name == "a" or target.scheme == "data", (name, tag)
                continue
            assert (site / unquote(target.path or name)).is_file(), (name, tag)
            if target.fragment and target.fragment != "svg-toc":
                assert unquote(target.fragment) in ids[target.path or name], (name, tag)


@pytest.mark.parametrize("path", lesson_paths().values(), ids=lambda path: path.stem)
def test_a_lesson_is_whole(pages, path):
    cells = nbformat.read(path, as_version=4).cells
    data = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    article = pages[f"{path.stem}.html"].article
    assert len(article.select("h1")) == 1
    assert len(article.select(".cell_output img")) == sum("image/png" in each for each in data)
    assert all(len(image["alt"].split()) > 5 for image in article.select("img"))
    assert len(article.select(".still")) == sum(
        "explore(" in c.source for c in cells if "outputs" in c
    )
    cards = "".join(each.get("text/markdown", "") for each in data).count("<summary>Answer<")
    assert len(article.find_all("summary", string="Answer")) == cards
    assert not article.select("details[open]")
    for code in article.select("pre, code"):
        code.clear()
    assert not re.findall(r"\\[a-z]+|\$\S[^$]*\S\$|\*\*|\.ipynb|given:", article.get_text())


def test_the_reference_has_each_helpers_docstring(pages):
    for name in helpers.__all__:
        if callable(member := getattr(helpers, name)) and not isinstance(member, type):
            entry = pages["helpers.html"].find(id=f"helpers.{name}").find_next_sibling("dd")
            assert member.__doc__.splitlines()[0].replace("`", "") in entry.get_text()
            assert entry.select(".field-list")


def test_a_site_is_replaced_only_when_asked_and_keeps_other_files(site, monkeypatch, capsys):
    from course.publish.site import building

    assert main(["site", str(site)]) == 1
    assert "--overwrite" in capsys.readouterr().err
    copy = site.with_name("copy")
    (copy / "_static").mkdir(parents=True)
    for name in ["_static/course.css", "index.html", "CNAME"]:
        (copy / name).write_text("mine")
    monkeypatch.setattr(
        building, "write_sources", lambda folder: (folder / "index.md").write_text("# Anew")
    )
    assert main(["site", str(copy), "--overwrite"]) == 0
    assert b"Anew" in (copy / "index.html").read_bytes()
    assert (copy / "CNAME").read_text() == "mine"


@pytest.mark.browser
def test_search_and_cards_by_keyboard(page, url):
    page.goto(f"{url}/index.html")
    for word, result in [("xyzzy", "did not match"), ("heteroscedasticity", "Glossary")]:
        page.get_by_role("textbox", name="Search").fill(word)
        page.keyboard.press("Enter")
        page.locator("#search-results").get_by_text(result).first.wait_for()
    page.locator(".sidebar-tree").get_by_text("2. Uncertainty in the line").click()
    card = page.locator("#flashcards details").first
    assert not card.get_by_role("link").is_visible()
    card.locator("summary").press("Enter")
    card.get_by_role("link").press("Enter")
    page.wait_for_url(re.compile("#the-third-unknown$"))


@pytest.mark.browser
def test_every_page_fits_a_phone_and_needs_no_network(page, url, pages):
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda ask: ask.url.startswith(url) or faults.append(ask.url))
    page.on("response", lambda reply: reply.status < 400 or faults.append(reply.url))
    page.set_viewport_size(PHONE)
    for name in pages:
        page.goto(f"{url}/{name}")
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name
    assert not faults
    page.locator("label.nav-overlay-icon").click()
    page.locator(".sidebar-tree").get_by_text("21. Regression in matrices").click()
    page.wait_for_function("[...document.fonts].some(font => font.status === 'loaded')")


@pytest.mark.browser
@pytest.mark.parametrize(
    ("name", "scheme"),
    [
        ("index", "light"),
        ("helpers", "light"),
        ("03_goodness_of_fit", "light"),
        ("02_uncertainty_in_the_line", "dark"),
    ],
)
def test_accessibility(page, url, name, scheme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{url}/{name}.html")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    results = axe.run(page, options={"runOnly": STANDARDS, "resultTypes": ["violations"]})
    assert results.violations_count == 0, results.generate_report()
