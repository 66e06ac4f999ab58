from marking.school import AUTO, School, cleared, is_blank, keys, work


def test_a_mistyped_id_is_marked_on_the_problem_that_it_gave(tmp_path):
    school = School(tmp_path, ["007", "008"])
    school.mark({"007.ipynb": work("7"), "homework1.ipynb": work("8")})
    school.settle("007.ipynb", "--accept")
    assert "--student" in school.settle("homework1.ipynb", "--accept", status=1)
    assert "not on the roster" in school.settle("homework1.ipynb", "--student", "8", status=1)
    school.settle("homework1.ipynb", "--student", "008")
    school.mark({})
    assert [row["auto_score"] for row in school.grades().values()] == ["16", "16"]
    assert not school.cases()


def test_a_total_by_hand_can_be_given_and_taken_back(tmp_path):
    school = School(tmp_path, ["a1", "a2"])
    school.mark({"a1.ipynb": work("a1", **keys("a2")), "a2.pdf": b"%PDF"})
    assert "cannot be marked" in school.settle("a2.pdf", "--accept", status=1)
    assert "between 0 and 22" in school.settle("a2.pdf", "--score", 23, status=1)
    school.settle("a2.pdf", "--score", 12.5)
    school.settle("a1.ipynb", "--score", 0)
    school.mark({})
    rows = [(row["score"], row["status"], row["q1"]) for row in school.grades().values()]
    assert rows == [("0", "marked", ""), ("12.5", "marked", "")]
    assert "12.5 out of 22" in school.page("feedback/a2.html").text
    school.run("settle", 1, "--reopen")
    assert is_blank(school.grades()["a1"]) and list(school.cases()) == ["a1.ipynb"]


def test_setting_a_damaged_resubmission_aside_restores_the_earlier_file(tmp_path):
    school = School(tmp_path, ["a1"])
    school.mark({"a1.ipynb": work("a1"), "a1 final.ipynb": b""})
    school.settle("a1 final.ipynb", "--ignore")
    assert school.grades()["a1"]["auto_score"] == "16"


def test_an_accepted_notebook_that_was_never_run_is_marked_by_hand_and_not_as_zero(tmp_path):
    school = School(tmp_path, ["a1"])
    school.mark({"a1.ipynb": cleared(work("a1"))})
    school.settle("a1.ipynb", "--accept")
    row = school.grades()["a1"]
    assert row["status"] == "needs_marking" and is_blank(row)
    school.by_hand("a1", q9=3, q10=3, **dict.fromkeys(AUTO, 1))
    assert school.grades()["a1"]["score"] == "14"


def test_dates_alone_never_cost_marks(tmp_path):
    school = School(tmp_path, ["a1"])
    school.mark({"a1 better.ipynb": work("a1"), "a1 newer.ipynb": work("a1", q1=1e9)})
    assert "a1 better.ipynb" in school.cases()["a1 newer.ipynb"]["reason"]
    assert "Set aside: file 2" in school.run("settle", 1, "--accept")
    assert school.grades()["a1"]["auto_score"] == "16"
    school.mark({"a1 last.ipynb": work("a1", q3=...)})
    assert school.grades()["a1"]["auto_score"] == "14"


def test_a_file_with_a_borrowed_id_does_not_replace_its_owners(tmp_path):
    school = School(tmp_path, ["a1", "a2"])
    school.mark({"a1.ipynb": work("a1", q3=...), "homework1.ipynb": work("a1")})
    assert is_blank(school.grades()["a1"])
    school.settle("homework1.ipynb", "--student", "a2")
    assert [row["auto_score"] for row in school.grades().values()] == ["14", "16"]


def test_renaming_a_file_in_the_folder_replaces_it(tmp_path):
    school = School(tmp_path, ["a1"])
    school.mark({"homework1.ipynb": work("zz")})
    (school.inbox / "homework1.ipynb").rename(school.inbox / "a1.ipynb")
    school.mark({})
    assert list(school.cases()) == ["a1.ipynb"]


def test_a_decision_is_needed_and_so_is_a_real_file(tmp_path):
    school = School(tmp_path, ["a1"])
    school.mark({"a1.ipynb": work("a1")})
    assert "Give a decision" in school.run("settle", 1, status=1)
    assert "no file 0" in school.run("settle", 0, "--ignore", status=1)
    assert "not been rerun" in school.run("settle", 1, "--accept-rerun", status=1)


def test_two_accounts_under_one_id_are_listed_even_with_the_same_answers(tmp_path):
    school = School(tmp_path, ["a1", "a2"])
    school.mark_zip({"one_101_900_hw.ipynb": work("a1"), "two_102_901_hw.ipynb": work("a1")})
    assert "one_101_900_hw.ipynb" in school.cases()["two_102_901_hw.ipynb"]["reason"]


def test_a_decision_holds_when_the_file_comes_again_under_another_name(tmp_path):
    school, notebook = School(tmp_path, ["a1"]), work("zz")
    school.mark({"a1.ipynb": notebook})
    school.settle("a1.ipynb", "--score", 9)
    school.mark_zip({"all/a1.ipynb": notebook})
    assert school.grades()["a1"]["score"] == "9"


def test_a_less_finished_copy_in_the_same_download_gives_no_zero(tmp_path):
    school = School(tmp_path, ["a1"])
    files = {"one_101_900_a1.ipynb": work("a1"), "one_101_901_a1-Copy1.ipynb": work("a1", q10=...)}
    school.mark_zip(files)
    assert is_blank(school.grades()["a1"])
    assert "leaves q10 blank" in school.cases()["one_101_901_a1-Copy1.ipynb"]["reason"]
    school.run("settle", 1, "--accept")
    assert (school.grades()["a1"]["auto_score"], school.grades()["a1"]["q10"]) == ("16", "")


def test_an_id_changed_after_the_run_is_named_as_the_one_it_was_run_with(tmp_path):
    school, notebook = School(tmp_path, ["a1", "a2"]), work("a2")
    notebook.cells[1].source = notebook.cells[1].source.replace('"a2"', '"a1"')
    school.mark({"a1.ipynb": notebook})
    assert "run with is another student's, a2" in school.cases()["a1.ipynb"]["reason"]
