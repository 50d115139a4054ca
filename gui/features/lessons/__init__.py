"""Lessons in the window. All but `entrance` is imported when a lesson is first wanted."""
