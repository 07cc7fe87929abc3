"""Each kind of notation in a true line, which has to hold, and with a change that makes the line false."""

import pytest

BOLD = r"Let $\mathbf{x}$ and $\mathbf{b}$ be vectors. "


@pytest.mark.parametrize(
    ("passage", "true", "false"),
    [
        # Differentials and derivatives
        (r"Put $u = x^3$. Then $du = @ x^2\,dx$.", "3", "2"),
        (r"Put $r = \sqrt{y}$, so $\mathrm{d}r = \mathrm{d}y / (@\sqrt{y})$.", "2", "3"),
        (r"$\mathrm{d}(uv) = u\,\mathrm{d}v @ v\,\mathrm{d}u$", "+", "-"),
        (r"Let $y = x^3$. Then $\mathrm{d}y/\mathrm{d}x = @ x^2$.", "3", "2"),
        (r"$(dx + c)^2 = d^2 x^2 + @ cdx + c^2$", "2", "3"),
        (r"$\int_0^1 \frac{dx}{1 + x} = \log @$", "2", "3"),
        (r"Let $f(x) = x^3$. Then $\frac{df}{dx}(x) = @ x^2$.", "3", "2"),
        (r"$\partial_x (x^2 y) = @ xy$", "2", "3"),
        (r"Let $u = x^2 y$. Then $\partial u / \partial y = x^@$.", "2", "3"),
        (r"$\nabla_w (x - w)^T A^T A (x - w) = @2 A^T A (x - w)$", "-", "+"),
        (BOLD + r"For numbers, $\frac{d}{dx} (b x) = @ b$.", "", "2"),
        (r"${\partial (x^2 y) \over \partial x} = @ x y$", "2", "3"),
        (r"$\int_0^1 t {\rm d}t = 1 / @$", "2", "3"),
        # Primes and superscripts
        (r"${x}^{\upshape\sffamily T} y = @ y^T x$", "", "2"),
        (r"$(A + B)^\dagger = A^\dagger @ B^\dagger$", "+", "-"),
        (r"For matrices, $(A B)^* = @$.", "B^* A^*", "A^* B^*"),
        (r"$X (X'X)^- X' X = @ X$", "", "2"),
        (r"$(y'' + y')(y'' - y') = y'' y'' @ y' y'$", "-", "+"),
        (r"$\|x - x'\|^2 = \|x\|^2 @ 2 x^T x' + \|x'\|^2$", "-", "+"),
        (r"$\|x^{k+1} - x^k\|^2 = \|x^{k+1}\|^2 @ 2 \langle x^{k+1}, x^k \rangle + \|x^k\|^2$", "-", "+"),
        (r"Let $r > 0$. Then $(1 + r)^T (1 + r) = (1 + r)^{T @ 1}$.", "+", "-"),
        (r"With $r^{T+1}$ in view, $x^T y = @ y^T x$.", "", "2"),
        (r"Say $P(X > k) = q^{k+1}$. Then $q^k q = q^{k @ 1}$.", "+", "-"),
        (r"Let $w^{t+1} = w^t - g$. Then $\|w^{t+1}\|^2 = \|w^t\|^2 @ 2 g^T w^t + \|g\|^2$.", "-", "+"),
        # Names that are applied
        (r"Let $\beta_{\phi}(t) = t^2$. Then $\beta_{\phi}(t - 1) = t^2 @ 2t + 1$.", "-", "+"),
        (r"Let $F_X(t) = t^2$. Then $F_X(s + t) = s^2 + @ st + t^2$.", "2", "3"),
        (r"With $\pi(t)$ a prior, $\pi^2 (s^2)^3 = \pi^2 s^@$.", "6", "5"),
        (r"$c_1(\frac{a}{2}) + c_2(\frac{a}{2}) = \frac{a}{@} (c_1 + c_2)$", "2", "4"),
        (r"$\sigma(-2a) = 1 @ \sigma(2a)$", "-", "+"),
        (r"$\mathrm{logit}(1 - p) = @\mathrm{logit}(p)$", "-", "+"),
        (r"$Var(cX) = c^@ Var(X)$", "2", "3"),
        (r"$Cov(X, cX) = @cVar(X)$", "", "2"),
        (r"$SD(@X + 1) = 2 SD(X)$", "2", "3"),
        (r"Let $x[n] = 2^n$. Then $x[n + 1] = @ x[n]$.", "2", "3"),
        (r"$\mathcal F\{a (t + s)\} = \mathcal F\{a t @ a s\}$", "+", "-"),
        # Decoration
        (r"$<u + v, w> = <u, w> @ <v, w>$", "+", "-"),
        (r"\[ c = 1 \ \ \ (a - b)^2 = a^2 @ 2ab + b^2 \]", "-", "+"),
        (r"$\mathbf{2} x + \mathbf{0.5} x = @ x$", "2.5", "3.5"),
        (r"$\mathbf{(AB)^{-1}} = \mathbf{@}$", "B^{-1} A^{-1}", "A^{-1} B^{-1}"),
        (r"$\mathbb{E}_{}[X + Y] = {\mathbb{E}}[X] @ \mathbb{E}[Y] {}$", "+", "-"),
        (r"$2 \big{(} a + b \big{)} = 2a @ 2b$", "+", "-"),
        (r"$a - c = a {\color{blue}{- b @ b}} - c$", "+", "-"),
        (r"$x \cdot x = x^@ \text{ for every real number}$", "2", "3"),
        # Numbers
        (r"$100,\!000 - 1 = 99,\!99@$", "9", "8"),
        (r"$\frac{1}{8} = @\%$", "12.5", "13.5"),
        (r"$\sqrt{7} \approx @$", "2.65", "2.75"),
        (r"$\frac{2}{3} + \frac{1}{7} = 0.667 + @$", "0.143", "0.153"),
        (r"$2^{30} = @ \times 10^9$", "1.07", "1.17"),
        (r"$\frac{47}{11} = 4\frac{@}{11}$", "3", "4"),
        (r"$\frac{3}{4}.\frac{2}{9} = \frac{1}{@}$", "6", "5"),
        # Sums, products and arrays with something left out
        (r"$\sum_1^n k = n (n @ 1) / 2$", "+", "-"),
        (r"$\sum_{i=1}^n (a_i - a_{i-1}) = a_n @ a_0$", "-", "+"),
        (r"$\sum_{i=1}^n (a_{i+1} - a_i) = a_{n+1} @ a_1$", "-", "+"),
        (r"$n (n - 1) \cdots (n - k @ 1) = n! / (n - k)!$", "+", "-"),
        (r"$9 \times 8 \times \dots \times 4 = 9! / @!$", "3", "4"),
        (r"$e^t = 1 @ t + \frac{t^2}{2!} + \frac{t^3}{3!} + \cdots$", "+", "-"),
        (r"$\|(a_1, \dots, a_n)^T\|^2 = \sum_{i=1}^n a_i^@$", "2", "4"),
        (r"$\begin{pmatrix} u_1^T \\ \vdots \\ u_n^T \end{pmatrix} w = (u_1^T w, \dots, u_@^T w)^T$", "n", "m"),
        (r"$\|(3, 4)^T\| = @$", "5", "7"),
        # Matrices
        (r"$[A + A]_{ii}^2 = @ A_{ii}^2$", "4", "2"),
        (r"Let $A$ be positive definite. Then $\|x\|_A^2 = @ x^T A x$.", "", "2"),
        (r"$\langle A, B \rangle_F = \mathrm{tr}(A@ B)$", "^T", ""),
        (r"$x^T \Sigma_{12} y = y^T \Sigma_{@} x$", "21", "12"),
        (r"Let $A$ be symmetric. Then $\lambda_1(A) \|x\|^2 \le @ x^T A x$.", "", "2"),
        (r"Let $S$ be positive definite. Then $\|v\|_S^2 = @ v^T S^{-1} v$.", "", "2"),
        (r"For a vector $v$ and a matrix $A$, $v^T A @ v^T A = 0^T$.", "-", "+"),
        (r"Let $S$ be positive definite. Then $\sqrt{v^T S v} \, \sum_i @ \ge 0$.", "|v_i|", "v_i"),
        (r"Let $G \in \R^{n \times k}$ and $b \in \R^k$. Then $b + G^T \cdot 0 = @ b$.", "", "2"),
        # Chance
        (r"$\mathsf{EXP}[X + Y] = \mathsf{EXP}[X] @ \mathsf{EXP}[Y]$", "+", "-"),
        (r"Let $X$ be a random variable. Then $E[(X - \mu)^2] = E[X^2] @ \mu^2$.", "-", "+"),
        (r"Let $X$ be a random variable. Then $Var(X) = EX^2 @ (EX)^2$.", "-", "+"),
        (r"$P(D \mid +) P(+) = P(+ \mid D@) P(D)$", "", "^c"),
        (r"$\Pr(\text{it rains} \mid B) \Pr(B) \le \Pr(\text{it @})$", "rains", "snows"),
        (r"$P(\overline{A \cup B}) = \Pr(\Omega) - P(A @ B)$", r"\cup", r"\cap"),
        (r"$E[\mathbb{1}_{A}] = P(A@)$", "", "^c"),
        (r"$E(I_1 + I_2) = E(I_1) @ E(I_2)$", "+", "-"),
        (r"$E[XZ + Y \mid X, Z] = XZ @ E[Y \mid X, Z]$", "+", "-"),
    ],
)
def test_a_true_line_holds_and_a_false_one_does_not(results, passage, true, false):
    assert results(passage.replace("@", true))[-1].verdict.holds
    assert not results(passage.replace("@", false))[-1].verdict.holds


@pytest.mark.parametrize(
    "passage",
    [
        r"$y'' - y = 0$",
        r"$du = 2x\,dx$",
        r"$\delta(AB) = \delta A\,B + A\,\delta B$",
        r"$\delta(AB) = \delta A\,B$",
        r"$h(\frac14) = h(\frac34)$",
        r"$\text{fl}(x + y) = \text{fl}(x) + \text{fl}(y)$",
        r"$\frac{df}{dx}(x) = x \frac{df}{dx}$",
        r"$3!! = 720$",
        r"$\left(\!\!\binom{n}{k}\!\!\right) = \binom{n}{k}$",
        r"$P(\{(1, 2), (2, 1)\}) = 0$",
        r"$I_t I_t = I_t$",
        r"$v^T \Sigma_{12} v \ge 0$",
        r"$x = (x_1, \dots, x_n)^T$",
        r"$\frac{1000}{7} \approx 150$",
    ],
)
def test_what_is_not_known_neither_holds_nor_is_accused(results, passage):
    verdict = results(passage)[-1].verdict
    assert not verdict.holds
    assert not verdict.is_error
