import pytest
from marking.school import School, read_csv, work

CANVAS = (
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Homework 10 (7),Homework 1 (8),Total\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,5.00,22.00,(read only)\r\n"
    '"Öne, Student",101,007,one,"A",4.50,{},90.00\r\n'
    '"Two, Student",102,008,two,A,,{},\r\n'
    '"Three, Student",103,009,three,A,,,\r\n'
    '"Four, Student",104,010,four,A,,EX,\r\n'
    '"Five, Student",105,011,five,A,,,\r\n'
    '"Six, Student",106,012,six,A,,9.00,\r\n'
    '"Student, Test",999,,ab12,A,,,\r\n'
)
MOODLE = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Feedback comments"\n'
    '"Participant 55","Student One",one@example.org,"Submitted",{},100.00,"Two\nlines"\n'
    '"Participant 56","Student Two",two@example.org,"Submitted",,100.00,\n'
)
GERMAN = (
    "ID;Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Kommentar\n"
    "Teilnehmer/in75;Student One;one@example.org;Abgegeben;{};10,00;\n"
)


@pytest.fixture(scope="module")
def canvas(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("canvas"), CANVAS.format("", "3.00"))
    school.mark_zip(
        {
            "önestudent_LATE_101_1000_hw-1.ipynb": work("007", q3=1e9),
            "twostudent_102_500_Untitled.ipynb": work("TWO"),
            "threestudent_103_501_007.ipynb": work("007"),
            "fourstudent_104_502_hw.ipynb": work("010"),
            "fivestudent_105_503_hw.ipynb": work("011"),
        }
    )
    school.mark_zip({"önestudent_101_999_hw.ipynb": work("007")}, "older.zip")
    for student in ["007", "008", "010"]:
        school.by_hand(student, q9=3, q10=1.5)
    return school


@pytest.fixture(scope="module")
def moodle(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("moodle"), MOODLE.format(""))
    school.mark_zip(
        {
            "Student One_55_assignsubmission_file/hw.ipynb": work("one@example.org"),
            "Student One_55_assignsubmission_onlinetext/onlinetext.html": b"<p>Here it is.</p>",
            "Student Two_56_assignsubmission_file_/hw.ipynb": work("two@example.org"),
        }
    )
    school.by_hand("one@example.org", q9=0, q10=0.5)
    return school


def export(school, lms, text, *options, status=0):
    source, out = school.root / "theirs.csv", school.root / "filled.csv"
    source.write_bytes(text.encode())
    out.unlink(missing_ok=True)
    printed = school.run("export", out, lms, source, *options, status=status)
    assert source.read_bytes() == text.encode()
    return out.read_bytes().decode() if out.exists() else None, printed


def test_a_canvas_zip_goes_by_account_and_by_the_order_of_uploads(canvas):
    assert [row["auto_score"] for row in canvas.grades().values()] == [
        "14",
        "16",
        "",
        "16",
        "16",
        "",
    ]
    assert [case["student_id"] for case in canvas.cases().values()] == ["009"]


def test_canvas_export_holds_no_other_assignment_and_no_student_without_a_grade(canvas):
    filled, printed = export(canvas, "--canvas", CANVAS.format("", "3.00"))
    assert filled == (
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Homework 1 (8)\r\n"
        "    Points Possible,,,,,22.00\r\n"
        '"Öne, Student",101,007,one,"A",18.5\r\n'
        '"Two, Student",102,008,two,A,20.5\r\n'
    )
    assert "Filled in 2 of 6" in printed and "010 (EX), 012 (9.00)" in printed


def test_canvas_scores_are_scaled_to_its_points(canvas):
    text = "Student;ID;Section;HW1 (8)\nPoints Possible;;;11,00\nOne;101;A;{}\n"
    filled, printed = export(canvas, "--canvas", text.format(""))
    assert filled == text.format("9,25")
    assert "scaled to the file's 11" in printed and "no row in the file: 008, 010" in printed


def test_a_canvas_column_is_never_guessed(canvas):
    text = "Student,ID,Section,Quiz (8){}\nPoints Possible,,,22{}\nOne,101,A,{}\n"
    blank = text.format("", "", "")
    filled, printed = export(canvas, "--canvas", blank, status=1)
    assert filled is None and "--column" in printed and "Quiz (8)" in printed
    assert export(canvas, "--canvas", blank, "--column", "quiz")[0] == text.format("", "", "18.5")
    added = export(canvas, "--canvas", blank, "--column", "Lines, part 1")[0]
    assert added == 'Student,ID,Section,"Lines, part 1"\nPoints Possible,,,22\nOne,101,A,18.5\n'


def test_moodle_export_fills_the_grade_and_changes_no_other_byte(moodle):
    assert [row["auto_score"] for row in moodle.grades().values()] == ["16", "16"]
    assert export(moodle, "--moodle", MOODLE.format(""))[0] == MOODLE.format("75")


def test_a_worksheet_with_only_the_columns_that_moodle_needs(moodle):
    text = "Identifier,Grade,Last modified (grade)\nParticipant 55,{},-\n"
    assert export(moodle, "--moodle", text.format(""))[0] == text.format("16.5")


def test_a_worksheet_in_another_language(moodle):
    assert "--column" in export(moodle, "--moodle", GERMAN.format(""), status=1)[1]
    filled, _ = export(moodle, "--moodle", GERMAN.format(""), "--column", "Bewertung")
    assert filled == GERMAN.format("7,5")


@pytest.mark.parametrize(
    ("lms", "text", "cause"),
    [
        ("--canvas", MOODLE, "not a Canvas gradebook"),
        ("--moodle", CANVAS, "not Moodle's grading worksheet"),
        ("--canvas", CANVAS, "Nobody in"),
        (
            "--moodle",
            MOODLE.replace('"Maximum Grade"', "Scale").replace("100.00", "Fail"),
            "points",
        ),
        ("--moodle", MOODLE + '"Participant 9",Other,one@example.org,,,100.00,\n', "both seem"),
    ],
)
def test_the_wrong_file_is_refused(moodle, lms, text, cause):
    filled, printed = export(moodle, lms, text, status=1)
    assert filled is None and cause in printed


def test_the_instructors_own_export_is_never_overwritten(canvas):
    assert "overwrite" in canvas.run("export", canvas.roster, "--canvas", canvas.roster, status=1)


def test_a_plain_roster_works_with_an_lms(tmp_path):
    school = School(tmp_path, ["a1"])
    school.mark_zip({"Student One_55_assignsubmission_file/hw.ipynb": work("a1")})
    school.by_hand("a1", q9=3, q10=3)
    export(school, "--moodle", MOODLE.format(""))
    assert [row["Grade"] for row in read_csv(tmp_path / "filled.csv")] == ["100", ""]


def test_forgetting_the_lms_option_does_not_overwrite_its_export(canvas):
    before = canvas.roster.read_bytes()
    assert "--canvas FILE" in canvas.run("export", canvas.roster, status=1)
    assert canvas.roster.read_bytes() == before


def test_a_grade_that_is_replaced_is_named(tmp_path):
    roster = "Student,ID,Section,HW1 (5)\nA,1,x,9.00\nB,2,x,12.50\n"
    school = School(tmp_path, roster)
    school.mark({"1.pdf": b"%PDF", "2.pdf": b"%PDF"})
    school.run("settle", 1, 2, "--score", 12.5)
    said = school.run("export", tmp_path / "upload.csv", "--canvas", school.roster)
    assert "before you import: 1 (9.00, now 12.5)." in said


WORKSHEET = (
    "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Grade can be changed\n"
    'Participant 1,One,a1,Submitted for grading - 2 days 3 hours late - Graded,{},"20,000",Yes\n'
    'Participant 2,Two,a2,Submitted for grading,,"20,000",No\n'
    'Participant 3,Three,a3,Draft (not submitted),{},"20,000",Yes\n'
    'Participant 4,Four,a4,No submission - Assignment is overdue by: 3 days,,"20,000",Yes\n'
)


@pytest.fixture
def scored(tmp_path):
    """Three students with half marks, and one with no file."""
    school = School(tmp_path, ["a1", "a2", "a3", "a4"])
    school.mark({f"a{number}.pdf": b"%PDF" for number in (1, 2, 3)})
    school.run("settle", 1, 2, 3, "--score", 11)
    return school


def test_moodles_locked_rows_drafts_decimals_and_lateness(scored):
    scored.run("adjust", "a3", 12, "--reason", "A large bonus")
    filled, printed = export(scored, "--moodle", WORKSHEET.format("", ""))
    assert filled == WORKSHEET.format("10", "20")
    for words in ["Filled in 2 of 4", "locked theirs: a2.", "as a draft: a3.", "no more: a3."]:
        assert words in printed
    assert [row["late"] for row in scored.grades().values()] == ["2 days 3 hours late", "", "", ""]
    assert "2 days 3 hours late" in scored.page("report.html").select_one("#late").text

    extended = WORKSHEET.format("", "").replace(" - 2 days 3 hours late", "")
    (scored.root / "later.csv").write_text(extended)
    scored.run("roster", scored.root / "later.csv")
    assert scored.grades()["a1"]["late"] == ""


def test_a_german_worksheet_tells_of_locks_and_lateness(scored):
    text = (
        "ID,Name,Matrikel,E-Mail,Status,Bewertung,Bestwertung,Bewertung kann geändert werden\n"
        'Teilnehmer/in1,One,a1,1@x.org,Zur Bewertung abgegeben - 1 Tag zu spät,,"22,00",Nein\n'
    )
    (scored.root / "german.csv").write_text(text, encoding="utf-8")
    scored.run("roster", scored.root / "german.csv", "--id-column", "Matrikel")
    filled, printed = export(scored, "--moodle", text, "--column", "Bewertung")
    assert filled == text and "locked theirs: a1." in printed
    assert scored.grades()["a1"]["late"] == "1 Tag zu spät"


def test_canvass_not_applicable_gets_no_grade(scored):
    head = 'Student,ID,SIS User ID,Section,HW1 (5)\nPoints Possible,,,,"1,000.00"\n'
    filled, printed = export(scored, "--canvas", head + "One,1,a1,A,N/A\nTwo,2,a2,A,\n")
    assert filled == head + "Two,2,a2,A,500\n" and "not yet posted): a1." in printed


def test_a_penalty_on_late_work_brings_a_word_about_canvass_own(tmp_path):
    school = School(tmp_path, "Student,ID,Section,HW1 (5)\nOne,101,A,\nTwo,102,A,\n")
    link = b'<meta http-equiv="Refresh" content="0; url=https://example.org">'
    school.mark_zip({"one_LATE_101_link.html": link, "two_102_text.html": b"<p>Sorry.</p>"})
    assert [case["student_id"] for case in school.cases().values()] == ["101", "102"]
    assert "link or typed text" in school.cases()["one_LATE_101_link.html"]["reason"]
    school.run("settle", 1, "--score", 20)
    school.run("adjust", "101", -2, "--reason", "Late")
    said = school.run("export", tmp_path / "upload.csv", "--canvas", school.roster)
    assert "it will deduct as well: 101." in said


def test_canvass_maximum_is_found_without_its_label(scored):
    head = "Student,ID,SIS User ID,Section,HW1 (5)\n{}One,1,a1,A,{}\n"
    maxima = "Mögliche Punkte,,,,10.00\n"
    assert export(scored, "--canvas", head.format(maxima, ""))[0] == head.format(maxima, "5")
    assert "no maximum" in export(scored, "--canvas", head.format("", ""))[1]


def test_moved_columns_cannot_bring_another_assignment_into_the_upload(scored):
    text = "Student,ID,SIS User ID,Quiz (4),Section,HW1 (5)\nOne,1,a1,3,A,\n"
    filled, printed = export(scored, "--canvas", text, status=1)
    assert filled is None and "have been moved" in printed


def test_a_worksheet_with_moved_columns_and_a_word_processors_dash(scored):
    text = (
        "ID number,Identifier,Status,Maximum Grade,Grade\n"
        "a1,Participant 1,Submitted for grading – 1 day late,10.00,{}\n"
    )
    assert export(scored, "--moodle", text.format(""))[0] == text.format("5")
    assert scored.grades()["a1"]["late"] == "1 day late"
