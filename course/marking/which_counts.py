"""Which of a student's files counts. Where that is not certain, the instructor is asked."""

from dataclasses import dataclass

from .attempts import Attempt, examine
from .borrowed_numbers import ClassKeys
from .classroom import Classroom
from .csv_files import points
from .owners import Claim
from .roster import Student


@dataclass(frozen=True)
class Choice:
    """The attempt that counts, and a later one that waits for a decision, with the reason."""

    attempt: Attempt
    late: bool
    waiting: tuple[int, str] | None = None


def choose(room: Classroom, student: Student, claims: list[Claim], keys: ClassKeys) -> Choice:
    """The student's latest attempt, unless an earlier one has been returned or given a total."""
    every = [examine(room, student, claim) for claim in claims]
    real = [one for one in every if not one.stray] or every
    numbered = all(one.claim.label.upload for one in real)

    def order(one: Attempt) -> tuple[float, ...]:
        return one.claim.label.upload * numbered, one.file.batch, one.file.modified, one.points

    latest = max(real, key=order)
    closed = [one for one in every if one.file.returned or one.file.score is not None]
    # The same work can arrive again, saved afresh, and what was decided about it stands.
    decided = [one for one in real if one.file.waived and one.is_same_work(latest)]
    counts = max(closed or decided or [latest], key=order)
    if closed:
        latest = next((one for one in real if _came_back(one, latest)), latest)
    waits = not counts.is_same_work(latest)

    for other in every:
        if other is not counts and not (waits and other is latest):
            counts.notes.append(f"Also handed in, and not counted: {other.file.label}.")
    for other in real:
        if other is not latest and not closed:
            counts.doubts |= _doubts_of_order(latest, other)
    _add_doubt_of_borrowing(counts, keys)
    for kind in counts.file.waived:
        counts.doubts.pop(kind, None)
    if not waits:
        return Choice(counts, latest.claim.label.late)
    _add_doubt_of_borrowing(latest, keys)
    return Choice(counts, counts.claim.label.late, (latest.file.number, _why_wait(counts, latest)))


def _why_wait(counts: Attempt, latest: Attempt) -> str:
    if counts.file.score is None:
        reason = f"It came after the feedback or grade for {counts.file.label} had gone out."
    else:
        reason = f"It came after you gave {points(counts.file.score)} to {counts.file.label}."
    if latest.claim.label.late:
        reason += " It is late."
    return " ".join([reason, *latest.doubts.values(), "The earlier mark stands until you decide."])


def _doubts_of_order(latest: Attempt, other: Attempt) -> dict[str, str]:
    if _are_rivals(latest, other):
        return {
            "rival": f"The same ID is in {other.file.label}. "
            "One of the two may be another student's."
        }
    if latest.is_same_work(other):
        return {}
    together = other.file.batch == latest.file.batch
    reason = (_unsure_together if together else _unsure_apart)(latest, other)
    return {"order": reason} if reason else {}


def _unsure_together(latest: Attempt, other: Attempt) -> str:
    """Why, of two files that came together, the latest may not be the one that was meant."""
    label = other.file.label
    if gaps := [q for q in other.answers if q in latest.blanks and q not in other.blanks]:
        return f"It leaves {', '.join(gaps)} blank, but came with {label}, which does not."
    if latest.claim.label.account:
        # A download holds one attempt, and neither its numbers nor its dates order the files.
        return f"It was handed in together with {label}, and the two differ."
    if other.points > latest.points:
        return f"Only the files' dates say that this replaces {label}, which earns more."
    return ""


def _unsure_apart(latest: Attempt, other: Attempt) -> str:
    """Why the file that was marked last may not be the one that was handed in last."""
    ours, theirs = latest.claim.label, other.claim.label
    if ours.upload > theirs.upload > 0:
        return ""
    if _came_back(other, latest):
        return f"It replaced {other.file.label}, but that has since come again without it."
    older = other.file.modified > latest.file.modified or theirs.upload > ours.upload > 0
    same_account = ours.account and ours.account == theirs.account
    if older and (same_account or other.points > latest.points):
        return f"It was marked after {other.file.label}, but seems to be older."
    return ""


def _came_back(earlier: Attempt, latest: Attempt) -> bool:
    """Whether a file that had been replaced has come again, by the way that its successor came."""
    label = earlier.claim.label
    same_way = label.account == latest.claim.label.account and not label.upload
    return same_way and earlier.file.again > latest.file.last_batch


def _are_rivals(latest: Attempt, earlier: Attempt) -> bool:
    """Whether two files under one ID may come from two people."""
    one, other = latest.claim, earlier.claim
    if one.label.account and other.label.account:
        return one.label.account != other.label.account
    in_place = (one.file.source, one.file.name) == (other.file.source, other.file.name)
    return not (one.sure and other.sure or in_place or latest.values == earlier.values)


def _add_doubt_of_borrowing(attempt: Attempt, keys: ClassKeys) -> None:
    if attempt.problem and (
        found := keys.fitted_by(attempt.problem, attempt.answers, attempt.marks)
    ):
        student, questions = found
        attempt.doubts["copied"] = (
            f"The answers to {', '.join(questions)} fit the problem of {student.id}, "
            "not this student's."
        )
