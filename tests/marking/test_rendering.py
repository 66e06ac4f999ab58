import pytest
from bs4 import BeautifulSoup

from course.marking.rendering import markdown


@pytest.mark.parametrize(
    ("text", "formulas", "shown"),
    [
        ("It costs $5 or $6.", 0, "It costs $5 or $6."),
        (r"From \$5 to \$6, `$a$`.", 0, "From $5 to $6, $a$."),
        (r"Is $a_1<b_1$ *so*?", 1, "Is a1<b1 so?"),
        (r"$$\frac{a}{b}$$", 1, "ab"),
        (r"$a^$", 0, "$a^$"),
        ("<script>1</script> a<b", 0, "<script>1</script> a<b"),
    ],
)
def test_mathematics_is_set_and_all_else_stays_text(text, formulas, shown):
    page = BeautifulSoup(markdown(text), "html.parser")
    assert (len(page.select("math")), page.text.strip()) == (formulas, shown)


def test_no_tag_gets_in_through_a_formula():
    assert "<img" not in markdown(r"$\text{<img src=x>}$")
