"""The kinds of question that need only a calculator, in a module for each lesson."""
