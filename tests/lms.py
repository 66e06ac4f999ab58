"""Moodle and Canvas as far as the tests need them: each imports a file and marks an answer.

They follow the rules in those systems' importers and graders, and share no code with the course.
"""

import base64
import io
import re
import zipfile
from dataclasses import dataclass, field
from urllib.parse import unquote
from xml.etree import ElementTree

from bs4 import BeautifulSoup

MOODLE_FRACTIONS = {100, 90, 80, 75, 70, 60, 50, 40, 30, 25, 20, 10, 5, 0}


@dataclass
class Imported:
    name: str
    text: str
    points: float
    working: str
    pictures: list[bytes]
    options: list[str] = field(default_factory=list)
    # In order: an option's HTML, or the ends of a range; then its share, and its feedback.
    rules: list[tuple] = field(default_factory=list)
    otherwise: str = ""

    def mark(self, answer):
        for match, share, feedback in self.rules:
            if match == answer if self.options else match[0] <= answer <= match[1]:
                return share, feedback
        return 0, self.otherwise


def plain(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text().split())


def sources(html):
    images = BeautifulSoup(html, "html.parser").find_all("img")
    assert all(image["alt"] for image in images)
    return [unquote(image["src"]) for image in images]


def decimal(text):
    assert re.fullmatch(r"-?\d+(\.\d+)?", text), text
    return float(text)


def import_moodle(content):
    """The questions of each category, by its path."""
    categories = {}
    for node in ElementTree.fromstring(content).findall("question"):
        if node.get("type") == "category":
            names = re.split(r"(?<!/)/(?!/)", node.findtext("category/text"))
            path = tuple(name.replace("//", "/") for name in names)
            assert path not in categories
            categories[path] = []
        else:
            categories[path].append(_moodle_question(node))
    return categories


def _moodle_question(node):
    text = node.findtext("questiontext/text")
    files = {
        f"@@PLUGINFILE@@{file.get('path')}{file.get('name')}": base64.b64decode(file.text)
        for file in node.findall("questiontext/file[@encoding='base64']")
    }
    question = Imported(
        name=node.findtext("name/text"),
        text=text,
        points=float(node.findtext("defaultgrade")),
        working=node.findtext("generalfeedback/text"),
        pictures=[files[source] for source in sources(text)],
    )
    for answer in node.findall("answer"):
        given, fraction = answer.findtext("text"), float(answer.get("fraction"))
        assert fraction in MOODLE_FRACTIONS
        if node.get("type") == "multichoice":
            question.options.append(match := given)
        elif given == "*":
            match = (-float("inf"), float("inf"))
        else:
            assert node.get("type") == "numerical"
            margin = decimal(answer.findtext("tolerance", "0"))
            match = (decimal(given) - margin, decimal(given) + margin)
        question.rules.append((match, fraction / 100, answer.findtext("feedback/text")))
    return question


def import_canvas(content):
    """The quiz's title, and the questions of each random group, by its title."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        files = {"imsqti_xmlv1p2": {}, "webcontent": {}}
        for resource in manifest.findall(".//{*}resource"):
            path = resource.find("{*}file").get("href")
            files[resource.get("type")][f"$IMS-CC-FILEBASE$/{path}"] = archive.read(path)
    [quiz] = map(ElementTree.fromstring, files["imsqti_xmlv1p2"].values())
    idents = [
        node.get("ident") for tag in ("item", "section") for node in quiz.findall(".//{*}" + tag)
    ]
    assert len(idents) == len(set(idents))
    groups = {}
    for group in quiz.findall("{*}assessment/{*}section/{*}section"):
        assert group.findtext(".//{*}selection_number") == "1"
        points = float(group.findtext(".//{*}points_per_item"))
        items = group.findall("{*}item")
        groups[group.get("title")] = [
            _canvas_question(i, points, files["webcontent"]) for i in items
        ]
    return quiz.find("{*}assessment").get("title"), groups


def _canvas_question(item, points, files):
    text = item.findtext("{*}presentation/{*}material/{*}mattext")
    feedback = {
        n.get("ident"): n.findtext(".//{*}mattext") for n in item.findall("{*}itemfeedback")
    }
    assert set(feedback) == {n.get("linkrefid") for n in item.findall(".//{*}displayfeedback")}
    question = Imported(
        name=item.get("title"),
        text=text,
        points=points,
        working=feedback["general_fb"],
        pictures=[files[source] for source in sources(text)],
        otherwise=feedback.get("general_incorrect_fb", ""),
    )
    conditions = item.findall(".//{*}respcondition")
    if item.findtext(".//{*}fieldentry") == "numerical_question":
        # Every value that is listed is right, whatever score it sets.
        for condition in conditions:
            if exact := condition.findtext(".//{*}varequal"):
                margin = decimal(condition.findtext(".//{*}varlte")) - decimal(exact)
                question.rules.append(((decimal(exact) - margin, decimal(exact) + margin), 1, ""))
        return question
    assert item.findtext(".//{*}fieldentry") == "multiple_choice_question"
    for label in item.findall(".//{*}response_label"):
        own = [c for c in conditions if c.findtext(".//{*}varequal") == label.get("ident")]
        is_right = any(float(c.findtext("{*}setvar", "0")) > 0 for c in own)
        links = [n.get("linkrefid") for c in own for n in c.findall("{*}displayfeedback")]
        assert not re.search("general|all|wrong|correct", " ".join(links))
        question.options.append(option := label.findtext(".//{*}mattext"))
        question.rules.append((option, int(is_right), "".join(map(feedback.get, links))))
    return question
