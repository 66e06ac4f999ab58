"""Every lesson's deck: what it holds, and where LibreOffice really puts its words."""

import io
import itertools
import re
import shutil
import subprocess

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from course.cli import main
from course.exercises.registry import lesson_exercises
from course.lessons import lesson_paths

pptx = pytest.importorskip("pptx")

from course.publish.slides.blocks import Table, prose  # noqa: E402
from course.publish.slides.deck import powerpoint  # noqa: E402
from course.publish.slides.outline import Slide  # noqa: E402
from course.publish.slides.text import paragraphs, plain  # noqa: E402

every_lesson = pytest.mark.parametrize("lesson", lesson_paths())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decks")
    for lesson in lesson_paths():
        assert main(["slides", str(lesson), str(folder / f"{lesson}.pptx")]) == 0
    return folder


@pytest.fixture(scope="module")
def rendered(folder):
    if not (shutil.which("soffice") and shutil.which("pdftotext")):
        pytest.skip("Needs LibreOffice Impress and poppler's pdftotext.")
    too_much = powerpoint([Slide(plain("Too much"), [plain("one long paragraph " * 120)])])
    (folder / "too-much.pptx").write_bytes(too_much)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", *folder.glob("*.pptx")]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


def slides_of(path):
    return list(pptx.Presentation(path).slides)


def body(slide):
    return [
        line.text for shape in list(slide.placeholders)[1:] for line in shape.text_frame.paragraphs
    ]


def box(shape):
    left, top = shape.left.pt, shape.top.pt
    return left, top, left + shape.width.pt, top + shape.height.pt


def is_inside(inner, outer, slack=2):
    return all(
        outer[i] - slack <= inner[i] and inner[i + 2] <= outer[i + 2] + slack for i in (0, 1)
    )


def overlap(one, other):
    return all(min(one[i + 2], other[i + 2]) - max(one[i], other[i]) > 1 for i in (0, 1))


def stray_words(path):
    """The words that are drawn outside every text box and table of their slide."""
    command = ["pdftotext", "-bbox", path.with_suffix(".pdf"), "-"]
    pages = BeautifulSoup(subprocess.check_output(command), "html.parser").select("page")
    for number, (slide, page) in enumerate(zip(slides_of(path), pages, strict=True), 1):
        boxes = [box(shape) for shape in slide.shapes if not hasattr(shape, "image")]
        for word in page.select("word"):
            place = [float(word[edge]) for edge in ["xmin", "ymin", "xmax", "ymax"]]
            if not any(is_inside(place, each) for each in boxes):
                yield number, word.text


@pytest.mark.slow
@every_lesson
def test_no_slide_overflows(rendered, lesson):
    assert list(stray_words(rendered / f"{lesson}.pptx")) == []


@pytest.mark.slow
def test_an_overflow_would_be_seen(rendered):
    assert list(stray_words(rendered / "too-much.pptx"))


@pytest.mark.slow
@every_lesson
def test_a_deck_holds_its_lesson(folder, lesson):
    slides = slides_of(folder / f"{lesson}.pptx")
    titles = [slide.shapes.title.text for slide in slides]
    cells = nbformat.read(lesson_paths()[lesson], as_version=4).cells
    text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert titles[0] == text.splitlines()[0].removeprefix("# ")
    assert titles[1] in ("The question", "To begin")

    pictures = []
    for slide in slides:
        boxes = [box(shape) for shape in slide.shapes]
        assert all(is_inside(each, (0, 0, 960, 540), slack=0) for each in boxes)
        assert not any(overlap(*pair) for pair in itertools.combinations(boxes, 2))
        assert not re.search(r"\\[a-z]{2}|given:", " ".join(body(slide)))
        shown = slide.element.xpath(".//p:pic//p:cNvPr/@descr")
        assert len(shown) <= 1 and all(shown)
        pictures += [
            (shape.image.sha1, *shown) for shape in slide.shapes if hasattr(shape, "image")
        ]
    formulas = {formula.strip() for formula in re.findall(r"\$\$(.+?)\$\$", text, re.DOTALL)}
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    figures = {data["image/png"] for data in outputs if "image/png" in data}
    questions = [cell.source for cell in cells if "- **a.**" in cell.source]
    for formula in formulas - {description for _, description in pictures}:
        assert any(formula in question for question in questions)
    assert len({sha for sha, description in pictures if description not in formulas}) == len(
        figures
    )

    predictions = [at for at, title in enumerate(titles) if title == "Predict first"]
    assert len(predictions) == text.count("**Predict first.**")
    assert all(titles[at + 1] == "What happens" and body(slides[at + 1]) for at in predictions)

    for question in questions:
        label = re.search(r"\*\*Exercise ([\d.]+)", question)[1]
        at = titles.index(f"Exercise {label}")
        assert titles[at + 1] == f"Exercise {label}: the answer"
        letters = [int(place) for place in slides[at].element.xpath(".//a:buAutoNum/@startAt")]
        assert len(letters) == len(re.findall(r"^- \*\*[a-z]\.\*\*", question, re.MULTILINE))
        (right,) = slides[at + 1].element.xpath(".//a:buAutoNum/@startAt")
        assert f'"{" abcdef"[int(right)]}"' in lesson_exercises(lesson)[label].solution
        assert body(slides[at + 1])[0] in body(slides[at])

    notes = " ".join(slide.notes_slide.notes_text_frame.text for slide in slides)
    lecture = re.split(r"^## (?:Flashcards|Practice)$", text, flags=re.MULTILINE)[0]
    for phrase in re.findall(r"^[A-Z][a-z ,]{25,}", lecture, re.MULTILINE):
        assert phrase.strip() in notes


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\hat\beta = S_{xy}/S_{xx}", "β̂ = Sxy/Sxx"),
        (r"\frac{a + b}{n}", "(a + b)/n"),
        (r"\sqrt{1 - h}", "√(1 − h)"),
        (r"(-1, \bar x)", "(−1, x̄)"),
        (r"\log y < 2", "log y < 2"),
    ],
)
def test_mathematics_in_a_line_is_text(latex, expected):
    (paragraph,) = paragraphs(*prose(f"${latex}$"))
    assert paragraph.text.replace("\u00a0", " ") == expected


def test_subscripts_are_lowered_and_powers_raised():
    (paragraph,) = paragraphs(*prose("$s_x^2$"))
    assert [(run.text, run.rise) for run in paragraph.runs] == [("s", 0), ("x", -1), ("2", 1)]


@pytest.mark.slow
@settings(max_examples=8)
@given(st.integers(1, 25), st.integers(1, 12))
def test_a_table_of_any_shape_keeps_every_cell(rows, columns):
    cells = [[f"cell_{row}_{column}" for column in range(columns)] for row in range(rows + 1)]
    table = Table([[plain(cell) for cell in row] for row in cells])
    slides = slides_of(io.BytesIO(powerpoint([Slide(plain("Table"), exhibit=table)])))
    shapes = [
        shape for slide in slides for shape in slide.shapes if getattr(shape, "has_table", False)
    ]
    assert {cell.text for shape in shapes for cell in shape.table.iter_cells()} == {
        cell for row in cells for cell in row
    }
    assert all(is_inside(box(shape), (0, 0, 960, 540)) for shape in shapes)
