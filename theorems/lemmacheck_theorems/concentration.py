"""Concentration: how rarely a random quantity strays far from its mean."""

from lemmacheck import Statement, Term, assume, claim, declare, define, size
from lemmacheck.math import (
    anylaw,
    bernoulli,
    exp,
    expect,
    inf,
    log,
    max,
    mean,
    minimum,
    norm,
    normal,
    opnorm,
    pi,
    positive,
    prob,
    psd,
    rademacher,
    real,
    sqrt,
    sum,
    trace,
    unit,
    var,
    vector,
)

MARKOV = "Markov's inequality: Markov (1884)"
CHEBYSHEV = "Chebyshev's inequality: Bienaymé (1853), Chebyshev (1867)"
CANTELLI = "Cantelli's inequality: Cantelli (1928)"
HOEFFDING = "Hoeffding's inequality: Hoeffding (1963)"
CHERNOFF = "The Chernoff bound: Chernoff (1952)"
MILLS = "Bounds on Mills's ratio: Gordon (1941)"
LAURENT_MASSART = "Chi-square tails: Laurent and Massart (2000)"
KHINTCHINE = "Khintchine's inequality: Khintchine (1923), with the constant of Szarek (1976)"
MAXIMA = "Maxima by the union bound: Boole (1847)"

n = size("n")


@claim(cite=MARKOV, t=positive(), X=anylaw())
def markov(t: Term, X: Term) -> Statement:
    """A nonnegative quantity is rarely many times its mean."""
    return prob(abs(X) >= t) <= expect(abs(X)) / t


@claim(cite=MARKOV, expected="refuted", t=positive(), X=anylaw())
def markov_with_any_sign(t: Term, X: Term) -> Statement:
    """Negative values can pull the mean down and leave the upper tail as it is."""
    assume(expect(X) >= 0)
    return prob(X >= t) <= expect(X) / t


@claim(cite=CHEBYSHEV, t=positive(), X=anylaw())
def chebyshev(t: Term, X: Term) -> Statement:
    """The variance bounds both tails together."""
    return prob(abs(X - expect(X)) >= t) <= var(X) / t**2


@claim(cite=CANTELLI, t=positive(), X=anylaw())
def cantelli(t: Term, X: Term) -> Statement:
    """One tail alone has a slightly better bound."""
    return prob(X - expect(X) >= t) <= var(X) / (var(X) + t**2)


@claim(cite=CHEBYSHEV, expected="refuted", t=positive(), X=anylaw())
def half_of_chebyshev(t: Term, X: Term) -> Statement:
    """Without symmetry, one tail can hold more than half of the bound."""
    return prob(X - expect(X) >= t) <= var(X) / (2 * t**2)


@claim(cite="The Paley–Zygmund inequality: Paley and Zygmund (1932)", theta=real(0, 1), X=anylaw())
def paley_zygmund(theta: Term, X: Term) -> Statement:
    """A nonnegative quantity with a modest second moment is often a fair fraction of its mean."""
    Y = define("Y", abs(X))
    return prob(Y > theta * expect(Y)) * expect(Y**2) >= (1 - theta) ** 2 * expect(Y) ** 2


@claim(cite="Popoviciu's inequality: Popoviciu (1935)", X=anylaw())
def popoviciu(X: Term) -> Statement:
    """A quantity between 0 and 1 has a variance of at most 1/4."""
    return var(minimum(abs(X), 1)) <= 1 / 4


@claim(cite="Hoeffding's lemma: Hoeffding (1963)", p=real(0, 1), t=real())
def hoeffding_lemma(p: Term, t: Term) -> Statement:
    """A centred coin has a generating function below that of a normal variable of variance 1/4."""
    B = declare("B", bernoulli(p))
    return expect(exp(t * (B - p))) <= exp(t**2 / 8)


@claim(cite="Hoeffding's lemma: Hoeffding (1963)", expected="refuted", p=real(0, 1), t=real())
def hoeffding_lemma_with_the_variance(p: Term, t: Term) -> Statement:
    """A biased coin is not sub-Gaussian with its own variance."""
    B = declare("B", bernoulli(p))
    return expect(exp(t * (B - p))) <= exp(t**2 * p * (1 - p) / 2)


@claim(cite=HOEFFDING, a=unit(n), t=positive(), s=rademacher(n))
def hoeffding_for_signs(a: Term, t: Term, s: Term) -> Statement:
    """A weighted sum of random signs has a Gaussian tail."""
    return prob(a @ s >= t) <= exp(-(t**2) / 2)


@claim(cite=HOEFFDING, expected="refuted", a=unit(n), t=positive(), s=rademacher(n))
def hoeffding_for_both_tails_at_once(a: Term, t: Term, s: Term) -> Statement:
    """Two tails cost a factor 2."""
    return prob(abs(a @ s) >= t) <= exp(-(t**2) / 2)


@claim(cite=HOEFFDING, p=real(0, 1), t=positive())
def hoeffding_for_coins(p: Term, t: Term) -> Statement:
    """A frequency exceeds its probability by t with a chance that falls exponentially in the number of tosses."""
    B = declare("B", bernoulli(p, n))
    return prob(mean(B) - p >= t) <= exp(-2 * n * t**2)


@claim(cite=HOEFFDING, expected="refuted", t=positive(), s=rademacher(n))
def hoeffding_without_the_range(t: Term, s: Term) -> Statement:
    """The exponent for a range of 1 is used for signs, whose range is 2."""
    return prob(mean(s) >= t) <= exp(-2 * n * t**2)


@claim(cite="Bernstein's inequality: Bernstein (1924)", p=real(0, 1), t=positive())
def bernstein(p: Term, t: Term) -> Statement:
    """The tail is Gaussian with the true variance at first, and exponential farther out."""
    B = declare("B", bernoulli(p, n))
    return prob(sum(B) - n * p >= t) <= exp(-(t**2) / (2 * n * p * (1 - p) + 2 * t / 3))


@claim(cite=CHERNOFF, p=real(0, 1), delta=real(0, 1))
def chernoff_lower_tail(p: Term, delta: Term) -> Statement:
    """A count rarely falls short of its mean by a fixed fraction."""
    B = declare("B", bernoulli(p, n))
    return prob(sum(B) <= (1 - delta) * n * p) <= exp(-(delta**2) * n * p / 2)


@claim(cite=CHERNOFF, p=real(0, 1), delta=positive())
def chernoff_upper_tail(p: Term, delta: Term) -> Statement:
    """It rarely exceeds its mean by a fixed fraction either, but this tail is heavier."""
    B = declare("B", bernoulli(p, n))
    return prob(sum(B) >= (1 + delta) * n * p) <= exp(-(delta**2) * n * p / (2 + delta))


@claim(cite=CHERNOFF, expected="refuted", p=real(0, 1), delta=positive())
def chernoff_for_large_deviations(p: Term, delta: Term) -> Statement:
    """The familiar exponent δ²/3 holds for δ up to 1, and not for every δ."""
    B = declare("B", bernoulli(p, n))
    return prob(sum(B) >= (1 + delta) * n * p) <= exp(-(delta**2) * n * p / 3)


@claim(cite=CHERNOFF, t=real(0, inf), z=normal())
def gaussian_tail(t: Term, z: Term) -> Statement:
    """For a normal variable, both tails together stay below the Chernoff bound for one."""
    return prob(abs(z) >= t) <= exp(-(t**2) / 2)


@claim(cite=MILLS, t=positive(), z=normal())
def mills_ratio(t: Term, z: Term) -> Statement:
    """Far out, the normal tail is close to the density over t."""
    density = define("density", exp(-(t**2) / 2) / sqrt(2 * pi))
    return (density * t / (1 + t**2) <= prob(z >= t)) & (prob(z >= t) <= density / t)


@claim(cite=MILLS, expected="refuted", t=real(1, inf), z=normal())
def tail_equals_density_over_t(t: Term, z: Term) -> Statement:
    """The density over t is a bound from above, and never one from below."""
    return prob(z >= t) >= exp(-(t**2) / 2) / (t * sqrt(2 * pi))


@claim(cite=LAURENT_MASSART, x=positive(), z=normal(n))
def chi_square_upper_tail(x: Term, z: Term) -> Statement:
    """The upper tail of a chi-square variable has a Gaussian part and an exponential part."""
    return prob(norm(z) ** 2 >= n + 2 * sqrt(n * x) + 2 * x) <= exp(-x)


@claim(cite=LAURENT_MASSART, x=positive(), z=normal(n))
def chi_square_lower_tail(x: Term, z: Term) -> Statement:
    """The lower tail has only the Gaussian part."""
    return prob(norm(z) ** 2 <= n - 2 * sqrt(n * x)) <= exp(-x)


@claim(cite=LAURENT_MASSART, expected="refuted", x=positive(), z=normal(n))
def chi_square_is_sub_gaussian(x: Term, z: Term) -> Statement:
    """The exponential part cannot be dropped from the upper tail."""
    return prob(norm(z) ** 2 >= n + 2 * sqrt(n * x)) <= exp(-x)


@claim(cite="Tails of quadratic forms: Hsu, Kakade and Zhang (2012)", A=psd(n), x=positive(), z=normal(n))
def quadratic_form_tail(A: Term, x: Term, z: Term) -> Statement:
    """The Frobenius norm sets the Gaussian part of the tail, and the operator norm the exponential part."""
    return prob(z @ A @ z > trace(A) + 2 * norm(A) * sqrt(x) + 2 * opnorm(A) * x) <= exp(-x)


@claim(cite="Gaussian concentration: Borell (1975), Sudakov and Tsirelson (1974)", t=positive(), z=normal(n))
def norm_of_a_gaussian_vector(t: Term, z: Term) -> Statement:
    """The length of a normal vector exceeds √n by an amount that does not grow with n."""
    return prob(norm(z) >= sqrt(n) + t) <= exp(-(t**2) / 2)


@claim(cite=MAXIMA, t=positive(), z=normal(n))
def maximum_of_gaussians(t: Term, z: Term) -> Statement:
    """The largest of n normal variables is rarely much above √(2 log n)."""
    return prob(max(z) >= sqrt(2 * log(n)) + t) <= exp(-(t**2) / 2)


@claim(cite=MAXIMA, expected="refuted", t=positive(), z=normal(n))
def maximum_without_the_logarithm(t: Term, z: Term) -> Statement:
    """A bound for each variable is no bound for the largest."""
    return prob(max(z) >= t) <= exp(-(t**2) / 2)


@claim(cite=KHINTCHINE, a=vector(n), s=rademacher(n))
def khintchine(a: Term, s: Term) -> Statement:
    """The mean size of a sum with random signs is the norm of its weights, to within a factor √2."""
    return (norm(a) / sqrt(2) <= expect(abs(a @ s))) & (expect(abs(a @ s)) <= norm(a))


@claim(cite=KHINTCHINE, expected="refuted", a=vector(n), s=rademacher(n))
def khintchine_with_the_gaussian_constant(a: Term, s: Term) -> Statement:
    """Two equal weights do worse than the normal limit."""
    return sqrt(2 / pi) * norm(a) <= expect(abs(a @ s))
