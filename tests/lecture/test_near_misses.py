"""A checker that passed everything would pass the lecture. So each true statement has a near miss to refute."""

import pytest

from lemmacheck import Verdict, check
from lemmacheck_theorems.lecture_21 import CLAIMS

TRUE = {claim.name: claim for claim in CLAIMS if claim.expected is None}

# What to replace, at its last place in the claim's text.
SLIPS = {
    "oracle_inequality_normal": ("m + log", "m - log"),
    "oracle_inequality_rademacher": ("2.32", "0.5"),
    "oracle_inequality_uniform": ("2.32", "0.5"),
    "oracle_is_best": ("f_oracle - f_star", "f_oracle + f_star"),
    "oracle_is_attained": ("pinv(X)", "X.T"),
    "least_squares_fits_best": ("Y - f_oracle", "Y - f_star"),
    "residuals_expanded": ("- 2 *", "+ 2 *"),
    "basic_inequality": ("2 / n", "0.99 / n"),
    "noise_term_bounded": ("2 / n", "1.99 / n"),
    "division_as_printed": ("2 * norm(eps)", "1.99 * norm(eps)"),
    "division_with_side_condition": ("2 * norm(eps)", "2 * norm(eps)**2"),
    "supremum_over_sphere": ("norm(eps)", "norm(eps, inf)"),
    "supremum_is_attained": ("norm(eps)", "norm(eps, 1)"),
    "pythagoras": ("- norm(f_star - f_oracle)", "+ norm(f_star - f_oracle)"),
    "distance_bounded_by_supremum": ("2 * norm", "0.99 * norm"),
    "supremum_over_span": ("norm(P @ eps)", "norm(eps - P @ eps)"),
    "distance_is_projected_noise": ("P @ eps", "eps"),
    "mean_supremum_over_sphere": ("4 *", "2 *"),
    "mean_supremum_over_span": ("rank(X)", "m"),
    "conclusion_fails_often": ("0.31", "0.32"),
    "conclusion_in_expectation_normal": ("sigma**2", "sigma"),
    "conclusion_in_expectation_rademacher": ("* m", "* (m - 1)"),
    "conclusion_in_expectation_uniform": ("sqrt(12)", "sqrt(13)"),
    "expected_error_exactly": ("rank(X)", "m"),
    "eigenvalues_are_ordered": ("lam[j] >=", "lam[j] >"),
    "spectral_decomposition": ("U @ Lambda @ U.T", "U.T @ Lambda @ U"),
    "variance_along_a_direction": ("@ Sigma @", "@ Sigma @ Sigma @"),
    "no_direction_varies_more": ("lam[0]", "lam[-1]"),
    "leading_eigenvector_varies_most": ("U[:, 0]", "U[0, :]"),
    "captured_variance_by_columns": ("range(r)", "range(1, r)"),
    "captured_variance_as_trace": ("trace", "det"),
    "no_frame_captures_more": ("lam[j]", "lam[r - 1]"),
    "leading_frame_captures_most": ("lam[j]", "lam[j]**2"),
    "any_rotation_serves": ("orthogonal(r)", "correlation(r)"),
    "leading_subspace_projector": ("== r", "== d"),
    "no_projection_loses_less": ("range(r, d)", "range(r - 1, d)"),
    "leading_projection_loses_least": ("range(r, d)", "range(r + 1, d)"),
    "truncation_is_nearest": ("lowrank(d, d, r)", "lowrank(d, d, r + 1)"),
    "truncation_error": ("lam[j]**2", "lam[j]"),
    "captured_and_lost_add_up": ("X - V", "X + V"),
    "truncation_is_a_projection": ("U_r.T @ Sigma", "U_r.T"),
    "a_gap_makes_it_unique": ("/ 2", "/ 1.99"),
    "their_variances_are_ordered": (">=", ">"),
    "largest_eigenvalue_bounded": ("+ opnorm(E)", "+ eigvals(E)[-1]"),
    "largest_eigenvalue_is_stable": ("opnorm(E)", "eigvals(E)[0]"),
    "weyl": ("opnorm(E)", "0.999 * opnorm(E)"),
    "weyl_is_sharp": ("opnorm(E)", "norm(E)"),
    "perturbation_is_the_error": ("Sigma_hat - Sigma", "Sigma_hat + Sigma"),
    "both_tend_to_the_identity": ("abs(eps)", "eps**2"),
    "perturbation_has_norm_abs_eps": ("opnorm", "norm"),
    "every_vector_is_an_eigenvector_of_a": ("1 + eps", "1 - eps"),
    "opposite_signs_single_out_the_axes": ("-eps", "eps"),
    "eigenvalues_of_b": ("[1 + abs(eps), 1 - abs(eps)]", "[1 + eps, 1 - eps]"),
    "eigenvectors_of_b": ("eps != 0", "eps >= 0"),
    "davis_kahan": ("2 * opnorm(E)", "opnorm(E)"),
}


def test_every_true_statement_has_a_near_miss():
    assert list(SLIPS) == list(TRUE)


@pytest.mark.parametrize("name", SLIPS)
def test_a_near_miss_is_refuted(name):
    old, new = SLIPS[name]
    before, found, after = TRUE[name].text.rpartition(old)
    assert found
    result = check(before + new + after)
    assert result.verdict is Verdict.REFUTED, result
