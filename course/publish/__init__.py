"""The course in other forms: exams to print, and quizzes to import."""
