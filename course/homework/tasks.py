"""What an instructor's `questions.py` imports."""

from course.questions.tasks import Follows, Task

__all__ = ["Follows", "Task"]
