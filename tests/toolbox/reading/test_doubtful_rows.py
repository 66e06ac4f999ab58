"""Two rows that could be the names, rows with too few cells, and OpenDocument sheets."""

import json
import re
import zipfile

import pytest

import helpers as h

BODY = "Ann,1.5,2\nBob,2.5,7\nCy,4,3\nDee,3.5,9\n"
pytestmark = pytest.mark.filterwarnings("ignore::helpers.errors.RegressionNote")


def first_advice(read, content):
    with pytest.raises(h.RegressionError) as refusal:
        read(content)
    advice = re.search(r"give (.*?)\.", str(refusal.value))[1]
    options = re.findall(r"(\w+)=(\[.*?\]|\d+)", advice)
    return read(content, **{option: json.loads(value) for option, value in options})


TITLES = ["Spring trial,North farm,draft", "Yield, farms, 2024", "A,A,A"]
WORDS = "".join(f"p{n},{['clay', 'loam'][n % 2]},{'NSE'[n % 3]}\n" for n in range(7))


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("below", [BODY, f",kg,cm\n{BODY}", f"Text,(t),(mm)\n{BODY}Total,11.5,21"])
@pytest.mark.parametrize("names", ["Name,y,x", "Name,Crop (t/ha),Rain", "Name,2020,2021"])
def test_a_title_that_fills_every_column(read, title, names, below):
    assert first_advice(read, f"{title}\n{names}\n{below}").equals(read(f"{names}\n{BODY}"))


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize(
    "names", ["plot,soil,side", "\nplot,soil,side", "plot,soil,side\n(a),(b),(c)"]
)
def test_a_title_over_a_table_of_words(read, title, names):
    table = first_advice(read, f"{title}\n{names}\n{WORDS}")
    assert table.to_csv(index=False, lineterminator="\n") == f"plot,soil,side\n{WORDS}"


def test_a_first_row_of_words_with_some_labels_of_its_own_is_data(read):
    assert len(read(f"plot,soil,side\nedge,peat,N\n{WORDS}")) == 8
    assert len(read("country,capital\nPeru,Lima\nChad,N'Djamena\nFiji,Suva\n")) == 3


@pytest.mark.parametrize("units", ["Text,kg,cm", "Text,(bu),(in)", ",t/ha,mm", "Text,%,%"])
def test_units_whose_label_is_shaped_like_the_others(read, units):
    assert first_advice(read, f"Name,y,x\n{units}\n{BODY}").equals(read(f"Name,y,x\n{BODY}"))


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize("content", [f"n,y,x\n{BODY}Ed,7\n", f'n,y,x\n\n"E\nd",7\n{BODY}'])
def test_a_row_with_too_few_cells(read, content, sep):
    table = first_advice(read, content.replace(",", sep))
    assert table.loc[table["x"].isna(), "y"].tolist() == [7]


def test_empty_last_cells_and_a_seldom_used_last_column_are_no_fault(read):
    assert read(f"n,y,x\nEd,7,\n{BODY}")["x"].count() == 4
    assert read(f"n,y,x,remark\nEd,7,1,late\n{BODY}")["remark"].count() == 1


def test_an_opendocument_sheet(tmp_path):
    def cell(kind, value, more=""):
        field = {"float": "value", "percentage": "value"}.get(kind, f"{kind}-value")
        return f'<table:table-cell office:value-type="{kind}" office:{field}="{value}" {more}/>'

    def row(*cells, times=1):
        repeats = f'table:number-rows-repeated="{times}"'
        return f"<table:table-row {repeats}>{''.join(cells)}</table:table-row>"

    twice, down = 'table:number-columns-repeated="2"', 'table:number-rows-spanned="2"'
    day, covered = cell("date", "2024-01-31"), "<table:covered-table-cell/>"
    rows = [
        row("<table:table-cell/>", times=2),
        row(*(cell("string", name) for name in ["x", "y", "site", "day"])),
        row(cell("float", 1.5, twice), cell("string", "A", down), day),
        row(cell("float", 2), cell("percentage", 0.25), covered, day),
        row(cell("float", 7, twice), cell("string", "B"), day),
        row('<table:table-cell table:number-columns-repeated="1024"/>', times=1_048_570),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table")
    )
    with zipfile.ZipFile(tmp_path / "trial.ods", "w") as parts:
        parts.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        parts.writestr("META-INF/manifest.xml", "<manifest/>")
        parts.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Plots">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    table = h.read_table(tmp_path / "trial.ods")
    assert table.pop("day").dt.day.tolist() == [31] * 3
    assert table.to_dict("list") == {"x": [1.5, 2, 7], "y": [1.5, 0.25, 7], "site": [*"AAB"]}
