import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course.marking import csv_files, roster
from course.marking.classroom import File
from course.marking.csv_files import Sheet, csv_bytes
from course.marking.owners import claim
from course.marking.roster import Roster, Student, read_roster

PLAIN = "student_id,name\n007,Étudiant 1\nNA,Student 2\n7,Student 3\n"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (12345)
,,,,,Manual Posting
    Points Possible,,,,,16.00
"One, Student",101,007,one,A,
"Two, Student",102,,two,A,EX
"Student, Test",999,,0a1b2c,A,
"""
MOODLE = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 55","Student One",one@example.org,Submitted,,100.00,-
"""
GERMAN = """\
ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Zuletzt geändert"
Teilnehmer/in55,"Student One",one@example.org,Abgegeben,,"100,00",-
"""


@pytest.fixture
def read(tmp_path):
    def read(content, *options):
        path = tmp_path / "roster.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path, *options)[0]

    return read


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        PLAIN.replace(",", ";"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        PLAIN.replace("\n", "\r"),
        "Statistics 101, spring\n\n" + PLAIN + ",\n\n",
        PLAIN.replace("student_id", " Student ID ").replace("007", " 007 "),
        PLAIN.replace("007", '="007"'),
        PLAIN.replace("007", "'007"),
        PLAIN + PLAIN,
    ],
)
def test_a_roster_as_people_save_it(read, content):
    assert [(student.id, student.name) for student in read(content)] == [
        ("007", "Étudiant 1"),
        ("NA", "Student 2"),
        ("7", "Student 3"),
    ]


def test_a_workbook_keeps_text_and_gives_numbers_no_decimal_point(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Class list"], ["student_id"], ["007"], [20270000123]]:
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert [s.id for s in read_roster(tmp_path / "roster.xlsx")[0]] == ["007", "20270000123"]


def test_canvas_rows_that_are_not_students_are_left_out(read):
    assert read(CANVAS) == [
        Student("007", "One, Student", ["one"], ["canvas:101"], "A"),
        Student("two", "Two, Student", [], ["canvas:102"], "A"),
    ]
    assert [student.id for student in read(CANVAS, "SIS Login ID")] == ["one", "two"]
    assert [student.id for student in read("Student,ID,Section\nOne,101,A\n")] == ["101"]


@pytest.mark.parametrize("content", [MOODLE, GERMAN])
def test_a_moodle_worksheet_in_any_language(read, content):
    assert read(content) == [Student("one@example.org", "Student One", [], ["moodle:55"])]


def test_a_moodle_gradebook_export(read):
    content = "First name,Last name,ID number,Email address\nStudent,One,007,one@example.org\n"
    assert read(content) == [Student("007", "Student One", ["one@example.org"], [])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("number,name\n1,One\n", "no column 'student_id'.*number, name.*--id-column"),
        ("", "no column"),
        ("student_id\n", "no students"),
        ("student_id,name\na1,One\n,Two\n", "row 3: there is no student ID"),
        ("student_id\nab1\nAB1\n", "row 3.*twice"),
        ("student_id,name\na1,One\na1,Two\n", "row 3.*twice"),
        ("student_id\n1.23457E+11\n", "spreadsheet has turned"),
        ("student_id\n7.0\n", "spreadsheet has turned"),
        ("student_id\na1\nTotal\n", "not a student"),
        ("student_id\na\x071\n", "invisible"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_limits_on_a_roster(read, monkeypatch):
    monkeypatch.setattr(roster, "MAX_STUDENTS", 2)
    with pytest.raises(ValueError, match="more than 2 students"):
        read(PLAIN)
    with pytest.raises(ValueError, match="larger than 20 MB"):
        read(b"x" * (csv_files.MAX_SHEET_MB * 10**6 + 1))


@given(st.text(min_size=1))
def test_any_id_makes_a_safe_file_name(student_id):
    key = Student(student_id).key
    assert not set(key) & set('/\\<>:"|?*\0') and not key.startswith(".")


@given(st.lists(st.lists(st.text('ab é",\n'), min_size=3, max_size=3), min_size=1))
def test_a_sheet_reads_as_the_csv_module_does_and_is_written_back_unchanged(tmp_path_factory, rows):
    text = io.StringIO()
    csv.writer(text).writerows([["x", "y", "z"], *rows])
    path = tmp_path_factory.mktemp("sheet") / "sheet.csv"
    path.write_bytes(text.getvalue().encode())
    sheet = Sheet.read(path)
    assert sheet.to_bytes() == path.read_bytes()
    assert sheet.rows()[1:-1] == [[cell.strip() for cell in row] for row in rows]


@given(st.text('=+-@a ;\t\n",'), st.sampled_from(",;\t"))
def test_no_text_becomes_a_formula_whichever_delimiter_opens_it(text, delimiter):
    written = io.StringIO(csv_bytes([["first", text]]).decode(), newline="")
    cells = [cell for row in csv.reader(written, delimiter=delimiter) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


CLASS = Roster(
    [
        Student("007", "One, Student", accounts=["canvas:101", "moodle:55"]),
        Student("101", "Student Two"),
        *map(Student, ["1", "2", "7", "s1", "s1_b", "a.b@example.org"]),
    ]
)


@pytest.mark.parametrize(
    ("name", "typed", "owner"),
    [
        ("007.ipynb", "7", "007"),
        ("hw1_7.ipynb", "007", "7"),
        ("S1/Untitled.ipynb", "", "s1"),
        ("s1_b-final.ipynb", "s1", "s1_b"),
        ("s11.ipynb", "", None),
        ("a.b@example.org hw.ipynb", "", "a.b@example.org"),
        ("homework_1 (2).ipynb", " S1 ", "s1"),
        ("homework1.ipynb", "07", None),
        ("007_and_s1.ipynb", "s1", "s1"),
        ("007_and_s1.ipynb", "7", None),
        ("s1_2027_03_hw.ipynb", "", "s1"),
        ("onestudent_LATE_101_9876_s1.ipynb", "101", "007"),
        ("twostudent_500_9876_homework1.ipynb", "", "101"),
        ("LATE_anon_a1B2c_7_homework1.ipynb", "s1", "s1"),
        ("Someone Else_55_assignsubmission_file/s1.ipynb", "", "007"),
        ("Student Two_7_assignsubmission_file_/hw.ipynb", "", "101"),
        ("Student Two_7_assignsubmission_file_hw.ipynb", "", "101"),
    ],
)
def test_whose_file_is_whose(name, typed, owner):
    student = claim(File(1, name, "", 1, 0, "", typed_ids=[typed]), CLASS).student
    assert (student and student.id) == owner


@pytest.mark.parametrize(("source", "owner"), [("submissions.zip", "s1"), ("folder", "7")])
def test_a_number_in_a_name_is_canvass_own_only_in_a_zip(source, owner):
    file = File(1, "someone_7_900_homework1.ipynb", source, 1, 0, "", typed_ids=["s1"])
    assert claim(file, CLASS).student.id == owner


@pytest.mark.parametrize(
    "row", ["Student Test,999,,ab12,A", f'"Estudiante, Prueba",999,,{"0123abcd" * 5},A']
)
def test_canvass_test_student_under_any_name(read, row):
    assert [student.id for student in read(f"{CANVAS}{row}\n")] == ["007", "two"]


@pytest.mark.parametrize("address", ["n/a", "-", "family@example.org"])
@pytest.mark.parametrize("names", [("One", "Two"), ("", "")])
@pytest.mark.parametrize("whole", [True, False])
def test_a_late_joiner_who_shares_an_address_is_somebody_else(read, address, names, whole):
    head, (one, two) = "student_id,name,email\n", (f"a{n},{names[n]},{address}\n" for n in (0, 1))
    joined = Roster(read(head + one)).joined_by(read(head + one * whole + two))
    assert [(student.id, student.name) for student in joined.students] == [
        ("a0", names[0]),
        ("a1", names[1]),
    ]
    assert joined.find("a1") is joined.students[1]


@pytest.mark.parametrize(
    "later",
    [
        MOODLE,
        'Student,ID,SIS User ID,SIS Login ID,Section\n"One, Student",1,S-9,one@example.org,A\n',
        "student_id,name\nA1,A New Name\n",
    ],
)
def test_the_same_student_in_another_export_is_not_added_twice(read, later):
    first = Roster(read("student_id,name,email\na1,Student One,one@example.org\n"))
    assert [student.id for student in first.joined_by(read(later)).students] == ["a1"]
