"""Auditing lecture notes as they were typed: sources -> formulas -> context -> lowering -> judging."""

from lemmacheck.notes.audit import Notes, audit, judge_all, read
from lemmacheck.notes.records import Accepted
from lemmacheck.notes.sources.course import UnreadableNotes, course_root

__all__ = ["Accepted", "Notes", "UnreadableNotes", "audit", "course_root", "judge_all", "read"]
