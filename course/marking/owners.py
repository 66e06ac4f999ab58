"""Whose file is whose: the LMS's word first, then an ID in the name, then the ID typed inside."""

import re
from collections import defaultdict
from dataclasses import dataclass

from course.questions.draw import same_id

from .classroom import Classroom, File
from .roster import Roster, Student

CANVAS = re.compile(r"(?:^|/)(?P<who>[^/]*?)(?:_LATE)?_(?P<user>\d+)_(?P<upload>\d+)_(?P<rest>.+)")
CANVAS_ANONYMOUS = re.compile(
    r"(?:^|/)(?:LATE_)?anon_(?P<user>[^\W_]+)_(?P<upload>\d+)_(?P<rest>.+)"
)
CANVAS_LINK = re.compile(
    r"(?:^|/)(?P<who>[^/_]*)(?:_LATE)?_(?P<user>\d+)_(?P<rest>(?:link|text)\.html)$"
)
MOODLE = re.compile(r"(?P<who>[^/]*)_(?P<user>\d+)_assignsubmission_[a-z]+[_/]*(?P<rest>.*)")
# The numbers in "homework 1 (2).ipynb" are nobody's ID.
NOT_AN_ID = re.compile(r"(homework|hw|copy|version|\bv|_v)[ _-]?\d(?![^\W_])|\(\d{1,2}\)|\.[a-z]+$")


@dataclass(frozen=True)
class Label:
    """What an LMS put in a file's name. `rest` is the name that the student chose."""

    rest: str
    account: str = ""
    who: str = ""
    upload: int = 0  # Canvas numbers its uploads in order
    late: bool = False


@dataclass(frozen=True)
class Claim:
    """A file's owner. `sure` unless the only evidence is the ID typed in the notebook."""

    file: File
    label: Label
    student: Student | None
    sure: bool
    sender: Student | None  # whose account it came from, if the roster tells


def claims_by_student(room: Classroom) -> dict[str | None, list[Claim]]:
    """The files that have not been set aside, by their owner's ID. `None` has the ownerless."""
    claims = defaultdict(list)
    for file in room.files:
        if not file.ignored:
            one = claim(file, room.roster)
            claims[one.student.id if one.student else None].append(one)
    return dict(claims)


def labels_by_sender(room: Classroom) -> dict[str, list[Label]]:
    """The labels on what each student sent through an LMS, whatever became of the files.

    An account that the roster lacks is a student's if all that came from it is theirs.
    """
    claims = [one for file in room.files if (one := claim(file, room.roster)).label.account]
    owners = defaultdict(set)
    for one in claims:
        if student := one.sender or (None if one.file.ignored else one.student):
            owners[one.label.account].add(student.id)
    labels = defaultdict(list)
    for one in claims:
        if len(owners[one.label.account]) == 1:
            labels[min(owners[one.label.account])].append(one.label)
    return dict(labels)


def claim(file: File, roster: Roster) -> Claim:
    """The student whom a file belongs to, if that can be told."""
    label = _label(file, roster)
    by_account, by_name = roster.find(label.account), roster.named(label.who)
    # The roster may have come from another assignment, where Moodle's numbers were different.
    in_moodle = label.account.startswith("moodle:")
    sender = by_name or by_account if in_moodle else by_account or by_name
    if file.given_to:
        return Claim(file, label, roster.find(file.given_to), True, sender)
    if sender:
        return Claim(file, label, sender, True, sender)
    typed = next(filter(None, map(roster.find, file.typed_ids)), None)
    named = _ids_in(label.rest, roster)
    if named and (len(named) == 1 or typed in named):
        return Claim(file, label, typed if typed in named else named[0], True, None)
    return Claim(file, label, None if named else typed, False, None)


def _label(file: File, roster: Roster) -> Label:
    name = file.name
    if found := MOODLE.search(name):
        return Label(found["rest"], f"moodle:{found['user']}", found["who"])
    if found := CANVAS_ANONYMOUS.search(name):
        return _from_canvas(found, "anonymous")
    if found := CANVAS_LINK.search(name):
        return _from_canvas(found, "canvas")
    if found := CANVAS.search(name):
        # A name that a student chose, such as s01_2027_03_hw.ipynb, can have this shape too.
        chosen = not re.fullmatch(r"[^\W\dA-Z_]*", found["who"]) or roster.find(found["who"])
        if not file.source.lower().endswith(".zip"):
            chosen = chosen or roster.find(found["user"]) or roster.find(found["upload"])
        if roster.find(f"canvas:{found['user']}") or not chosen:
            return _from_canvas(found, "canvas")
    return Label(name)


def _from_canvas(found: re.Match[str], system: str) -> Label:
    parts = found.groupdict()
    return Label(
        rest=parts["rest"],
        account=f"{system}:{parts['user']}",
        who=parts.get("who", ""),
        upload=int(parts.get("upload", 0)),
        late="LATE_" in found.string[found.start() : found.start("user")],
    )


def _ids_in(name: str, roster: Roster) -> list[Student]:
    """The roster's IDs that stand as whole words in a name. `s1_b` is not also `s1`."""
    name, found, at = same_id(name), [], 0
    blanked = NOT_AN_ID.sub(lambda noise: "/" * len(noise[0]), name)
    words = list(re.finditer(r"[^\W_]+", name))[:100]
    for word in words:
        for end in sorted({last.end() for last in words}, reverse=True):
            student = roster.by_id.get(name[word.start() : end])
            if student and word.start() >= at and blanked[word.start() : end].strip("/"):
                found.append(student)
                at = end
    return list({student.id: student for student in found}.values())
