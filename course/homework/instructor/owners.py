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
MOODLE = re.compile(r"(?P<who>[^/]*)_(?P<user>\d+)_assignsubmission_[a-z]+[_/]*(?P<rest>.*)")
# The numbers in "homework 1 (2).ipynb" are nobody's ID.
NOT_AN_ID = re.compile(r"(homework|hw|copy|version|\bv|_v)[ _-]?\d(?![^\W_])|\(\d{1,2}\)|\.[a-z]+$")


@dataclass(frozen=True)
class Claim:
    """A file's owner. `sure` unless the only evidence is the ID typed in the notebook."""

    file: File
    student: Student | None
    sure: bool = False
    account: str = ""
    upload: int = 0  # Canvas numbers its uploads in order


def claims_by_student(room: Classroom) -> dict[str | None, list[Claim]]:
    """The files that have not been set aside, by their owner's ID. `None` has the ownerless."""
    claims = defaultdict(list)
    for file in room.files:
        if not file.ignored:
            one = claim(file, room.roster)
            claims[one.student.id if one.student else None].append(one)
    return dict(claims)


def claim(file: File, roster: Roster) -> Claim:
    """The student whom a file belongs to, if that can be told."""
    account, who, upload, own_name = _from_lms(file, roster)
    if file.given_to:
        return Claim(file, roster.find(file.given_to), True, account, upload)
    if sender := roster.find(account) or roster.named(who):
        return Claim(file, sender, True, account, upload)
    typed = next(filter(None, map(roster.find, file.typed_ids)), None)
    named = _ids_in(own_name, roster)
    if named and (len(named) == 1 or typed in named):
        return Claim(file, typed if typed in named else named[0], True, account, upload)
    return Claim(file, None if named else typed, False, account, upload)


def _from_lms(file: File, roster: Roster) -> tuple[str, str, int, str]:
    """The sender's account and name, the upload's number, and the name that the student chose."""
    name = file.name
    if found := MOODLE.search(name):
        return f"moodle:{found['user']}", found["who"], 0, found["rest"]
    if found := CANVAS_ANONYMOUS.search(name):
        return f"anonymous:{found['user']}", "", int(found["upload"]), found["rest"]
    if found := CANVAS.search(name):
        account, who = f"canvas:{found['user']}", found["who"]
        # A name that a student chose, such as s01_2027_03_hw.ipynb, can have this shape too.
        chosen = not re.fullmatch(r"[^\W\dA-Z_]*", who) or roster.find(who)
        if not file.source.lower().endswith(".zip"):
            chosen = chosen or roster.find(found["user"]) or roster.find(found["upload"])
        if roster.find(account) or not chosen:
            return account, who, int(found["upload"]), found["rest"]
    return "", "", 0, name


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
