"""Lectures: `outline` chooses what each slide holds, and `deck` lays it out for PowerPoint."""
