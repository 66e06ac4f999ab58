"""Exercises for the opening page, which show how a check, a hint and a solution work."""

import helpers as h
from course.answers import Choice, Key, Number

from .registry import exercise


@exercise(
    "0.1",
    hints=[
        "`penguins` holds three species. Which table holds only the Gentoos?",
        "Take the same column, and its mean, from `gentoos`.",
        "The first three Gentoos weigh 4,500, 5,700 and 4,450 grams, so expect a mean of that "
        "size.",
    ],
    solution="""
        # Take the masses from the table of Gentoos, and find their mean.
        gentoo_mass = gentoos["body_mass_g"].mean()  # = 5076
    """,
    right="Gentoos are the heaviest of the three species.",
)
def mean_of_a_group() -> Key:
    penguins = h.load("penguins")
    mass = penguins.loc[penguins["species"] == "Gentoo", "body_mass_g"]
    return Number(
        mass.mean(),
        {
            "That is the mean of all the penguins. Use the table that holds only the Gentoos.": (
                penguins["body_mass_g"].mean()
            ),
            "That is in kilograms. The question asks for grams.": mass.mean() / 1000,
            "That is their total mass. The question asks for the mean.": mass.sum(),
        },
    )


@exercise(
    "0.2",
    hints=[
        "Follow the cell that counted the Gentoos: pick out the rows, and then count them.",
        'The condition is `penguins["island"] == "Biscoe"`, and `len` counts the rows of a table.',
        "To test your code, try it on the island called Dream, which has 124 penguins.",
    ],
    solution="""
        # Keep the rows whose island is Biscoe.
        islanders = penguins[penguins["island"] == "Biscoe"]
        # Count those rows.
        on_biscoe = len(islanders)  # = 168
    """,
    right="Picking out rows is how the first lesson begins.",
)
def count_rows() -> Key:
    penguins = h.load("penguins")
    on_biscoe = penguins["island"] == "Biscoe"
    return Number(
        int(on_biscoe.sum()),
        {
            "That counts every penguin. Put the condition inside `penguins[...]` first.": (
                len(penguins)
            ),
            "That counts the penguins that live elsewhere.": (~on_biscoe).sum(),
            "No rows matched. Check the column, and the capital B in the island's name.": 0,
        },
    )


@exercise(
    "0.3",
    hints=[
        "Which cell gives `h` its meaning? Has today's kernel run that cell?",
        "A new kernel remembers nothing, even though the old outputs are still on the page.",
    ],
    solution="""
        # A new kernel knows no names until the cells that define them have been run.
        answer = "b"
    """,
    right="That runs the first cell, which defines `h`, and then all the others in order.",
)
def a_name_error() -> Key:
    return Choice(
        "b",
        a="Nothing is broken. The kernel has just not run the cell that defines `h`.",
        c="It will fail each time, since `h` is defined in a different cell.",
    )
