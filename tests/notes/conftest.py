import pytest

from lemmacheck import notes
from lemmacheck.checking import Settings
from lemmacheck.notes.judging.verdicts import judge


@pytest.fixture
def write(tmp_path):
    """Write a file of notes, and give its path."""

    def write(text, name="notes.tex"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def results(write):
    """The result of each link in a text, judged in this process and without proofs."""

    def results(text, cases=100):
        course = notes.read([write(text)])
        assert not course.warnings
        return [judge(question, Settings(cases=cases, prove=False)) for question in course.questions]

    return results
