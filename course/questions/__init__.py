"""The bank of questions that homework, practice, exams and quizzes all draw on."""
