import os
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmacheck.report import Figure, Series, to_html, write_report
from lemmacheck.report.figure import HEIGHT, WIDTH, draw

NUMBERS = st.integers(-(10**9), 10**9).map(lambda k: k / 1000) | st.sampled_from([np.nan, np.inf, 1e-300, 1e300])


def figure(points, **options):
    series = Series("data", [x for x, _ in points], [y for _, y in points])
    return Figure(title="A plot", caption="", x_label="x", y_label="y", series=[series], **options)


@given(st.lists(st.tuples(NUMBERS, NUMBERS), max_size=6), st.booleans(), st.booleans())
@settings(max_examples=100, derandomize=True)
def test_every_point_lands_on_the_canvas(points, log_x, log_y):
    across, up, (path,) = draw(figure(points, log_x=log_x, log_y=log_y))
    assert all(
        0 <= float(x) <= WIDTH and 0 <= float(y) <= HEIGHT for x, y in re.findall(r"[ML](\S+) ([^L]+)", path)
    )
    assert all(2 <= len(axis.ticks) <= 8 for axis in (across, up))


def test_ticks_are_round_and_stand_where_their_values_do():
    across, up, _ = draw(figure([(0, 1e-3), (0.27, 5)], log_y=True))
    assert [label for _, label in across.ticks] == ["0", "0.05", "0.1", "0.15", "0.2", "0.25", "0.3"]
    assert (up.pixel(0.01), "10⁻²") in up.ticks


def test_a_figure_follows_its_claims_section(proved):
    html = to_html([proved], figures=[figure([(0, 0)], after="nothing"), figure([(1, 1)], after="cyclic")])
    assert html.count("<figure ") == 2
    assert html.index("Cycle the trace") < html.index("<figure ")


def test_a_report_is_written_with_its_folder(tmp_path):
    write_report(tmp_path / "new" / "a.html", "λ")
    assert [(file.name, file.read_text("utf-8")) for file in (tmp_path / "new").iterdir()] == [("a.html", "λ")]


def test_a_failed_write_leaves_the_old_report(tmp_path, monkeypatch):
    def full(*_):
        raise OSError("no space")

    (report := tmp_path / "a.html").write_text("old")
    monkeypatch.setattr(os, "replace", full)
    with pytest.raises(OSError, match="no space"):
        write_report(report, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_link_is_written_through(tmp_path):
    (link := tmp_path / "latest.html").symlink_to("a.html")
    write_report(link, "new")
    assert link.is_symlink()
    assert (tmp_path / "a.html").read_text() == "new"
