"""A plan: which questions a homework asks, in what order and for how many points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from . import bank
from .kind import Kind
from .tasks import Marking, Study, Task

if TYPE_CHECKING:
    from .own_data import OwnData


@dataclass(frozen=True, eq=False)
class Entry:
    """A question in its place. `name` is its name in the bank, and empty for the instructor's own.

    `sample` names the study whose sample it is about, and is empty if it needs none.
    """

    id: str
    points: float
    source: Task | Kind
    name: str = ""
    sample: str = ""

    @property
    def title(self) -> str:
        return self.source.title

    @property
    def lesson(self) -> int:
        return self.source.lesson

    @property
    def form(self) -> str:
        return self.source.form

    @property
    def kind(self) -> Marking:
        return self.source.kind if isinstance(self.source, Task) else "auto"

    @property
    def variable(self) -> str:
        return self.source.variable if isinstance(self.source, Task) else "answer"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """One homework. `files` are what a class folder must keep of it, by their names there.

    The instructor's Python questions run in `folder`.
    """

    number: int
    title: str
    tasks: Sequence[Entry]
    due: datetime | None = None
    data: "OwnData | None" = None
    folder: Path | None = None
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    @property
    def out_of(self) -> float:
        return float(sum(entry.points for entry in self.tasks))

    @property
    def samples(self) -> list[str]:
        """The studies that it draws on, in order of first use."""
        names = [entry.sample for entry in self.tasks] + [bank.OWN_DATA] * bool(self.data)
        return list(dict.fromkeys(filter(None, names)))

    def study(self, name: str) -> Study:
        return self.data.study if self.data and name == bank.OWN_DATA else bank.study(name)

    def ids_in(self, sample: str) -> dict[str, str]:
        """The id that each of a study's questions has here, by the id that it has in the study."""
        return {
            entry.source.id: entry.id
            for entry in self.tasks
            if entry.name and entry.sample == sample and isinstance(entry.source, Task)
        }


def from_bank(question_id: str, name: str, points: float | None = None) -> Entry:
    """A question of the bank, for its usual points unless others are given."""
    source = bank.find(name)
    usual = source.points if isinstance(source, Task) else Task.points
    return Entry(question_id, points or usual, source, name, name.rpartition("/")[0])


def with_samples(entries: Sequence[Entry], has_data: bool) -> list[Entry]:
    """Set the instructor's questions on their data file, or else on the sample that is in use."""
    in_use = next((entry.sample for entry in entries if entry.sample), "")
    placed = []
    for entry in entries:
        in_use = entry.sample or in_use
        own_sample = bank.OWN_DATA if has_data else in_use
        placed.append(entry if entry.name else replace(entry, sample=own_sample))
    return placed
