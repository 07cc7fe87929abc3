"""Which hypotheses and domains a true claim needs."""

from fractions import Fraction

from lemmacheck.checking import Claim, Settings, check
from lemmacheck.explain import explain

QUICK = Settings(cases=2000, prove=False)


def explained(text):
    return explain(check(Claim.from_text(text), QUICK), QUICK, needs=True)


def needed(text):
    return {need.hypothesis: need.witness is not None for need in explained(text).needs}


def test_each_hypothesis_and_each_bound_is_tried_alone():
    assert needed("x: real(0, 5); y: real(); assume(x <= y and y != 7); x**2 <= y**2") == {
        "x >= 0": True,
        "x <= 5": False,
        "x <= y": True,
        "y != 7": False,
    }


def test_a_domain_is_widened_by_one_step():
    assert needed("A: pd(n); B: psd(n); trace(A @ B) >= 0") == {"det(A) > 0": False, "B >> 0": True}


def test_the_witness_breaks_the_hypothesis_that_was_dropped():
    (need,) = explained("x: real(); assume(x >= 1); x**2 >= x").needs
    assert 0 < Fraction(need.witness.values["x"]) < 1


def test_what_the_other_hypotheses_imply_is_not_called_idle():
    result = explained("r: integer(1, d); V: stiefel(d, r); A: psd(d); trace(V.T @ A @ V) <= nucnorm(A)")
    assert [need.hypothesis for need in result.needs if need.is_implied] == ["r <= d"]
    assert "A >> 0 appears not to be needed: `A: symmetric(d)` is enough." in repr(result)


def test_two_hypotheses_of_which_either_will_do():
    result = explained("x, y: real(); assume(x >= 0); assume(y >= 0); max(x, y) >= 0")
    assert [need.witness for need in result.needs] == [None, None]
    assert "Do not drop all of `x >= 0`, `y >= 0` at once" in result.remarks


def test_a_hypothesis_that_only_keeps_a_claim_defined_is_not_called_idle():
    result = explained("x: real(); assume(x != 0); x * (1 / x) == 1")
    assert result.needs == ()
    assert any("Without `x != 0`" in remark and "undefined" in remark for remark in result.remarks)
