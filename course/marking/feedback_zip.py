"""Everyone's feedback in one zip, named so that Canvas or Moodle gives each file to its student."""

import hashlib
import re
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from .classroom import Classroom
from .disk import replacing
from .feedback import as_notebook, as_page
from .grades import Grade, feedback_sent, grades, note_sent
from .owners import Label, labels_by_sender
from .progress import progress
from .roster import Student

OURS = b"regression-course feedback"  # the zip's comment
UNREACHABLE = {
    "canvas": "Left out, as Canvas takes feedback only for a file that was uploaded to it",
    "moodle": "Left out, as their participant number is not known (give `roster` the worksheet)",
}


def write_zip(room: Classroom, path: Path, lms: str | None, only_changed: bool) -> list[str]:
    """Write the zip, record that it has gone out, and return what the instructor should know."""
    if path.suffix.lower() != ".zip":
        raise ValueError(f"The feedback goes in a zip file, so {path} should end in .zip.")
    if path.exists() and not _is_ours(path):
        raise ValueError(f"That would overwrite {path}, which this command did not write.")
    everyone, earlier, labels = list(grades(room)), feedback_sent(room), labels_by_sender(room)
    ready = [grade for grade in everyone if grade.status in ("marked", "needs_marking")]
    if not ready:
        raise ValueError("Nothing has been marked yet. Run `course homework mark` first.")
    names = {g.student.id: _name(lms, g.student, labels.get(g.student.id, [])) for g in ready}
    reached = [grade for grade in ready if names[grade.student.id]]
    if not reached:
        raise ValueError(f"Nobody can be reached. {UNREACHABLE[str(lms)]}: everyone.")

    sent = []
    with replacing(path) as partial, ZipFile(partial, "w", ZIP_DEFLATED) as archive:
        archive.comment = OURS
        for grade in progress(reached, "Packing", "student"):
            content = (as_notebook if lms == "canvas" else as_page)(grade)
            digest = hashlib.sha256(content).hexdigest()
            if not (only_changed and earlier.get(grade.student.id) == digest):
                archive.writestr(names[grade.student.id], content)
                sent.append((grade, digest))
        if not sent:
            raise ValueError("Nobody's feedback has changed since it went out.")
    note_sent(room, "feedback", sent)

    notes = [f"Wrote {path}, with feedback for {len(sent)} of {len(everyone)} students."]
    notes += _about("Not fully marked, as their feedback says", [g for g, _ in sent if g.waiting])
    held = [grade for grade in everyone if grade.status == "needs_review"]
    notes += _about("Left out, being on the review list", held)
    notes += _about(UNREACHABLE.get(lms or "", ""), [g for g in ready if not names[g.student.id]])
    repeats = sum(earlier.get(grade.student.id) == digest for grade, digest in sent)
    if repeats and lms == "canvas":
        notes.append(
            f"{repeats} have been packed before, and each upload adds a comment in Canvas. "
            "--changed leaves them out."
        )
    return [*notes, "From now on, a resubmission from any of these waits for your decision."]


def _about(remark: str, whom: list[Grade]) -> list[str]:
    return [f"{remark}: {', '.join(grade.student.id for grade in whom)}."] if whom else []


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(OURS), 0))
        return file.read() == OURS


def _name(lms: str | None, student: Student, labels: list[Label]) -> str:
    """The file's name in the zip, or nothing if the LMS could not deliver it."""
    if lms == "canvas":
        return _canvas_name(labels)
    if lms == "moodle":
        return _moodle_name(student, labels)
    return f"{student.key}.html"


def _canvas_name(labels: list[Label]) -> str:
    """Canvas looks for the user's number, and that of a file in their present attempt."""
    uploads = [label for label in labels if label.upload]
    if not uploads:
        return ""
    latest = max(reversed(uploads), key=lambda label: label.upload)
    system, user = latest.account.split(":")
    letters = re.sub(r"[\W\d_]", "", latest.who).removesuffix("anon") or "student"
    return f"{'anon' if system == 'anonymous' else letters}_{user}_{latest.upload}_feedback.ipynb"


def _moodle_name(student: Student, labels: list[Label]) -> str:
    accounts = [*student.accounts, *(label.account for label in labels)]
    numbers = [one.removeprefix("moodle:") for one in accounts if one.startswith("moodle:")]
    if not numbers:
        return ""
    who = " ".join(re.findall(r"[^\W_]+", student.name or student.id)) or "Student"
    return f"{who}_{numbers[-1]}_assignsubmission_file_feedback.html"
