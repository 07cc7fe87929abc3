"""Short passages, each ending in the link that is judged."""

import tomllib
from pathlib import Path

import pytest

ERRATA = tomllib.loads((Path(__file__).parents[2] / "benchmarks/corpus/errata.toml").read_text("utf-8"))["erratum"]

# Each is true with the first of the two spellings in <<true|false>>, and an error with the second.
SLIPS = r"""
Expanding, \[ (a+b)^2 = a^2 + <<2|>>ab + b^2. \]
\begin{align} \|u - v\|^2 &= (u-v)^T (u-v) \\ &= \|u\|^2 <<-|+>> 2 u^\top v + \|v\|^2 \end{align}
For matrices of fitting sizes, $(AB)^\top = <<B^\top A^\top|A^\top B^\top>>$.
Let $A$ and $B$ be invertible matrices. Then $(AB)^{-1} = <<B^{-1}A^{-1}|A^{-1}B^{-1}>>$.
Let $A, B \in \mathbb{R}^{n \times n}$. Then \[ \det(<<AB|A+B>>) = \det A <<\cdot|+>> \det B. \]
Let $A \in \R^{m\times n}$, $x \in \R^n$ and $y \in \R^m$. Then \[ \langle Ax, y\rangle = x^T A<<^T|>> y. \]
For any vectors $x, y \in \R^n$ we have $|x^T y| <<\le|\ge>> \|x\| \|y\|$.
For all $a, b > 0$, \[ \sqrt{ab} \le \frac{a+b}{<<2|4>>}. \]
Let $X$ be a random variable. Then $\mathrm{Var}(aX + b) = a<<^2|>> \mathrm{Var}(X)$.
Let $X$ and $Y$ be independent random variables. Then $Var(X - Y) = Var(X) <<+|->> Var(Y)$.
\[ \operatorname{Cov}(X, Y) = E[XY] <<-|+>> E[X]E[Y] \]
Suppose $X \sim N(\mu, \sigma^2)$. Then $\mathbb{E}[X^2] = \mu^2 + \sigma<<^2|>>$.
Let $X \sim \mathrm{Bin}(n, p)$. Then \[ \mathrm{Var}(X) = np(1 <<-|+>> p). \]
Let $X \sim \text{Poisson}(\lambda)$. Then \[ E[X^2] = \lambda^2 <<+|->> \lambda. \]
Let $X_1, \dots, X_n$ be i.i.d. with variance $\sigma^2$. Then $\mathrm{Var}(\bar X) = \sigma^2 / n<<|^2>>$.
Let $x \sim \mathcal N(\mu, \Sigma)$. Then \[ \mathbb E[x^T A x] = \mathrm{tr}(A\Sigma) <<+|->> \mu^T A \mu. \]
If $x \sim N(\mu, \Sigma)$, then $Ax + b \sim N(A\mu + b, <<|2>> A \Sigma A')$.
For events $A$ and $B$, \[ P(A \cup B) = P(A) + P(B) <<-|+>> P(A \cap B). \]
\[ \nabla_x (x^\top A x) = (A <<+|->> A^\top) x \]
\[ \frac{\partial}{\partial \beta} (y - X\beta)'(y - X\beta) = <<-|>>2X'(y - X\beta) \]
\[ \frac{d}{dx} \ln(1 + e^{x}) = \frac{1}{1 + e^{<<-|>>x}} \]
Let $f(x) = x^3 - 3x$. Then \[ f'(x) = 3x^2 <<-|+>> 3. \]
\[ \int_0^1 x^2 (1 - x) \, dx = \frac{1}{<<12|6>>} \]
\[ \int_0^t s^2 \,ds = \left[ \frac{s^3}{<<3|2>>} \right]_0^t \]
\[ \sum_{k=1}^n k = \frac{n(n<<+|->>1)}{2} \]
\[ 1 + 2^2 + \cdots + n^2 = {n(n+1)(2n<<+|->>1) \over 6} \]
For $|r| < 1$, \[ \sum_{k=0}^\infty r^k = \frac{1}{1 <<-|+>> r}. \]
\[ \sum_i (x_i - \bar x)(y_i - \bar y) = \sum_i x_i y_i <<-|+>> n \bar x \bar y \]
\[ \log \prod_{i=1}^n \lambda e^{-\lambda x_i} = n \log \lambda <<-|+>> \lambda \sum_{i=1}^n x_i \]
\begin{align*} a x + b y &= c y - d \\ (b - c) y &= -d <<-|+>> a x \end{align*}
Let $A = \begin{pmatrix} 2 & 1 \\ 1 & 3 \end{pmatrix}$. Then $\det(A - tI) = t^2 - 5t + <<5|6>>$.
$\begin{bmatrix}1&2\end{bmatrix} \begin{bmatrix}1&2\\0&1\end{bmatrix} = \begin{bmatrix}1&<<4|3>>\end{bmatrix}$
\[ (A + uv^T)^{-1} = A^{-1} - \frac{A^{-1} u v^T A^{-1}}{1 <<+|->> v^T A^{-1} u} \]
Let $Q$ be an orthogonal matrix. Then $\|Qx - Qy\|_2^2 = \|x <<-|+>> y\|_2^2$.
Let $S$ be symmetric. Then \[ \max_{\|v\| = 1} v^T S v = \lambda_{<<\max|\min>>}(S). \]
Put $x_{t+1} = x_t - h g$. Then $\|x_{t+1}-x^*\|^2 = \|x_t-x^*\|^2 - <<2|>>h g^T (x_t-x^*) + h^2 \|g\|^2$.
\[ \|\mathbf{A}\|_F^2 = <<|2>> \sum_{i=1}^m \sum_{j=1}^n A_{ij}^2 \]
$\begin{bmatrix}A&B\end{bmatrix} \begin{bmatrix}C\\D\end{bmatrix} = AC <<+|->> BD$ holds for matrices.
\[ \binom{n}{k} <<+|->> \binom{n}{k+1} = \binom{n+1}{k+1} \]
\[ \int g(x) (x - m)^2 dx = \int x^2 g(x) dx - <<2|>> m \int x g(x) dx + m^2 \int g(x) dx \]
The sum is $\frac{1}{2} + \frac{1}{3} = \frac{<<5|2>>}{6}$.
Let $v \in \R^n$ and let $u$ be a vector. Then \[ \sqrt{n} \|u\|_2 \|v\|_\infty <<\ge|\le>> \|u\|_1 \|v\|_\infty. \]
Let $S$ be positive definite. Then \[ \mathrm{tr}(S^{-1} S + S) = \mathrm{tr}(I_n) <<+|->> \mathrm{tr}(S). \]
\[ \Big(\sum_{i=1}^n w_i\Big)^2 = \sum_{i=1}^n w_i^2 + <<2|>> \sum_{i < j} w_i w_j \]
\[ \int t \cos t \, dt = t \sin t <<+|->> \cos t + C \]
For $c > 0$, \[ \left[ -\frac{e^{-c s}}{c} \right]_0^\infty = \frac{<<1|2>>}{c} \]
\[ \mathrm{tr}(A^T B) = <<|2>> \sum_i \sum_j a_{ij} b_{ij} \]
\[ P(U = u \text{ and } V = v) = <<|2>> P(U = u) P(V = v \mid U = u) \]
\[ E_t[(Z - c)^2 \mid W = w] = E_t[Z^2 \mid W = w] <<-|+>> 2 c E_t[Z \mid W = w] + c^2 \]
For a matrix $B$ and a vector $z \in \R^n$, \[ \|B z\|^2 + z^t z = z^t (B^t B <<+|->> I) z. \]
\[ g(s (u + v) - u) = g((s - 1) u <<+|->> s v) \]
\[ \sin^2 3x = \frac{1 <<-|+>> \cos 6x}{2} \]
For a matrix $M$, \[ \left| c M \right| \left| M^{-1} \right| = <<|2>> \left| c M M^{-1} \right|. \]
Ridge has two forms: \[ (G^T G + c I)^{-1} G^T = G^T (G G<<^T|>> + c I)^{-1}. \]
Take $m, z \in \R^n$. Then \[ (z - m)<<^T|>> (z - m) = z^T z - 2 z^T m + m^T m. \]
\[ (a + b) / (2 c) = <<\frac{a + b}{2c}|\frac{a + b}{4c}>> \]
We need \[ r^2 s - 2 r s + s = s (r <<-|+>> 1)^2. \]
$G \in \R^{m \times n}$: \[ \frac{\partial (Gw)^T Gw}{\partial w} = <<2|4>> \frac{\partial Gw}{\partial w} Gw \]
Some events have $P(A) = 0$. \section{All} \[ P(A \mid B) P(B) = <<|2>> P(B \mid A) P(A) \]
\[ (u + v)(u - v) = u^2 <<-|+>> v^2 \] One may omit the brackets.
We found \[ w = c/(1 + c). \] That took a while. It was worth it. Hence \[ 1/w = 1 <<+|->> 1/c. \]
Let $r = z - Wb$, where $W \in \R^{n \times k}$. Then \[ r^T r = z^T z - 2 b<<^T|>> W^T z + b^T W^T W b. \]
A kernel aside, let $G \in \R^{n \times k}$, $v \in \R^n$. Then \[ (G<<^T|>> G)^{-1} G^T v = G^+ v. \]
Let $A \in \R^{m \times n}$, $x \in \R^n$. Then \[ \|Ax\|^2 + x^T x = x^T A^T A<<|^T>> x + \|x\|^2. \]
\[ (a + b)^2 = a^2 + b^2 \] \[ + <<2|>>ab \]
\begin{align} (a+b)^2 &= a^2 + 2ab + b^2 \\ \intertext{Split $2ab$:} &= a^2 + ab <<+|->> ab + b^2 \end{align}
\[ (p + i q)(p + i q) + q = p^2 <<+|->> 2 i p q + i^2 q^2 + q \]
To approximate it later, \[ (s + h)^3 - s^3 = 3 s^2 h <<+|->> 3 s h^2 + h^3. \]
\[ \frac{0.3 \times 0.2}{0.3 \times 0.2 <<+|->> 0.7 \times 0.1} = 0.462 \]
For $a > 0$, \[ \int_{-\infty}^\infty e^{-a (t - m)^2} dt = <<|2>> \sqrt{\pi / a} \]
\[ \mathrm{Cov}(aX + b, Y) = <<|2>> \mathrm{Cov}(X, aY + b) \]
Let $Q^* Q = I$. Then \[ \|Q x\|^2 + \|x\|^2 = <<2|3>> x^* x \]
\[ (a + b)(a - b) \] \[ = a^2 <<-|+>> b^2 \]
Let $I = \int f(t) dt$. For a matrix $A$, \[ A (I + A) = A <<+|->> A^2 \]
"""

# Each fails if it is read as a claim about all values, and none is an error.
INNOCENT = r"""
No other count can occur, so \[ \Pr(V = j) = \sum_{i=j}^{n} \Pr(V = j \vert U = i) \cdot \Pr(U = i). \]
We solve $Ax = b$ by elimination.
An eigenvector obeys \[ Av = \lambda v. \]
The normal equations are \[ X^T X \beta = X^T y. \]
The two matrices commute, so \[ (A + B)^2 = A^2 + 2AB + B^2. \]
It is tempting to write $(a + b)^2 = a^2 - 2ab + b^2$, but that is wrong.
In general it is not true that $\det(A + B) = \det(A) + \det(B)$.
Since $K$ is a kernel, \[ \nabla_w (w^T K w) = 2 K w. \]
A matrix with $M^2 = M$ is idempotent, and so \[ y^T M M y = y^T M y. \]
By orthogonality, \[ \|u + v\|^2 = \|u\|^2 + \|v\|^2. \]
The roots of $x^2 - 3x + 2 = 0$ are one and two.
One loss is $L(a) = (a - t)^2$. Another is $L(a) = |a - t|$.
The error is \[ e^x - 1 - x = O(x^2). \]
Over the field with two elements, working modulo two, $(x + y)^2 = x^2 + y^2$.
The columns being orthonormal, \[ U \Sigma V^T V \Sigma U^T = U \Sigma^2 U^T. \]
Numerically, $\sqrt{2} + \frac{1}{3} = 1.748$.
Here $p$ is a chance, so $p^2 (1 - p) \le p (1 - p)$.
\begin{exercise} Show or refute: $(x - y)^2 = x^2 + 2xy + y^2$. \end{exercise}
As the noise has no bias, \[ E[(m + \epsilon)^2] = m^2 + E[\epsilon^2]. \]
Since $f$ is convex, \[ f(tx + (1-t)y) \le t f(x) + (1-t) f(y). \]
\[ 2x + 3y = 5, \qquad 2x - 3y = 5 \]
The circle is \[ (x - 1)^2 + y^2 = x^2 + (y - 1)^2. \]
For vectors $a, b \in \R^3$ we have $a \times b = -b \times a$.
In components, \[ (M M^T)_{ij} = M_{ik} M_{jk} = (M M^T)_{ji}. \]
With $X \sim N(0, 1)$ and $Y \sim N(0, 1)$ as above, \[ Var(X + Y) = 2 Var(X) + 2 Var(Y). \]
Let $Y = g(X) = X + c$. Then \[ X = g^{-1}(Y) = Y - c = X. \]
We saw \[ P(X \le -t) \le e^{-t^2}. \] Likewise above, so \[ P(X \ge t) + P(X \le -t) \le 2 e^{-t^2}. \]
To first order, \[ \delta(XY) = \delta X Y + X \delta Y. \]
Forms come in two kinds: \[ b(u, w) = b(w, u) \] and \[ b(u, w) = -b(w, u). \]
A function is even when \[ x^2 + a x = (-x)^2 + a (-x). \]
\[ a^2 + \underbrace{2ab}_{=0} + b^2 + ab = a^2 + ab + b^2 \]
\[ (a + b)^2 + \overbrace{2ab}^{0} = a^2 + 2ab + b^2 \]
Its entries are alike, $\|u\|_1 \approx \sqrt{n} \|u\|_2$, so \[ \|u\|_1 \|v\|_2 \ge \sqrt{n} \|u\|_2 \|v\|_2. \]
Define $H(P) = \int_S p(x) \log p(x) dx$. For a product, \[ H(P) = H(P_1) + H(P_2) + H(P_3). \]
Suppose $2h \le r$ and $r \le s$. Then \[ \sqrt{(s - 2h)^2} \le s - 2h. \]
Partial integration gives \[ \int_V u(x) D w(x) dx = -\int_V D u(x) w(x) dx. \]
For $R \ge 1$ and $C > 0$, enlarging it as we go, \[ 3R + C \le C R. \]
So \[ t = \sqrt{\frac{\ln a + \ln(2/b)}{2n}}. \] Now take \[ t = \sqrt{\frac{2(\ln a + \ln(2/b))}{n}}. \]
\[ \|a\|^2 - \langle a, b \rangle = \langle a, a + b \rangle \quad \text{since } \langle a, b \rangle = 0 \]
The fit gives \[ (z - W\hat\theta)^T (z - W\hat\theta) = z^T z - \hat\theta^T W^T W \hat\theta. \]
Let $K = Z (Z^T Z)^{-1} Z^T$ and $L$ be matrices. Both vanish: \[ (I - L) Z = (L - K) Z = 0. \]
First let $h(u) = u_1^2 + 3 u_2^2 + u_1$. A flatter bowl is \[ h(u) = 0.5 u_1^2 + 3 u_2^2 + u_1. \]
One root gives \[ c_k = \frac{c_{k-1}}{k (k + 2)}. \] From the other we obtain \[ k (k - 2) c_k = c_{k-1}. \]
The first agent holds $\pi^1 = 1$, or borrows, and then $\pi^1 < 0$.
For annihilators, \[ (V_1^0 + V_2^0)^{00} = V_1^0 + V_2^0. \]
\[ 1 + 3 + \cdots + 9 = 25 \]
\[ \frac{1}{2} \cdot \frac{1}{4} \cdots \frac{1}{8} = \frac{1}{384} \]
\[ (F G)^T_{ij} = (F G)_{ji} \]
With a matrix $Z$, \[ \mathrm{tr}(I - Z Z^T) = \mathrm{tr}(I) - \mathrm{tr}(Z Z^T) = \mathrm{tr}(I - Z Z^T). \]
The test has $P(T = 0 \mid S = 1) = 0.02$.
The step is \[ \frac{c R^2}{2} \le \frac{3 c R^2}{4} \] for the matrix at hand.
These projections are nested, so \[ v^T (F - G F - F G + G G + F F - F) v = v^T (F - G) v. \]
A crate holds $40 \times 300 = 12,000$ nails, and a lorry $12{,}000 \times 5 = 60{,}000$.
With $m - 1$ switches there are \[ \sum_{k=0}^{m-1} \binom{m-1}{k} = 2^{m-1} = 2^5 \] settings.
Let $J(c) = \sum_i (z_i-c)^2/n$. \section{Medians} \[ \frac{d}{dc} J(c) = \frac{d}{dc} \sum_i |z_i-c|/n \]
Squaring moves no minimum: \[ \arg\min_{z \in C} \|M z - z\| = \arg\min_{z \in C} \|M z - z\|^2 \]
By reflection, \[ \int_V (s + c)^3 g(c) ds = \int_V (-s + c)^3 g(c) ds. \]
Scaling the polynomial $U_m$ gives \[ U_m(\frac{a + b - 0}{b}) \cdot U_m(\frac{a + b}{b})^{-1} = 1. \]
\[ 0 \cdot \frac14 + 0 \cdot \frac14 + \cdots + 4 \cdot \frac14 = 1 \]
Outside the interval $g(t) = 0$. A density has \[ \int_{-\infty}^\infty g(t) dt = 1. \]
\[ \text{twice the sum of}(1 + 2 + 4) = 2 + 4 + 8 \]
\[ \log (c e^{s}) + s = \log \frac{c}{1} \exp(s) + s = \log c + 2 s \]
Let $F(u) = (z - m u)^2 + (y - m u)^2 + c u^2$. Or minimise \[ F(u) = (z - m u)^2 + (y - m u)^2 + c |u|. \]
Swapping two equal rows of $M \in \R^{3 \times 3}$ gives \[ \det M = -\det M. \]
The ends are held, so that \[ w(0, s) = w(1, s) = w(0, s). \]
In single precision, $\sqrt{1 + 10^{-9}} - 1 = 0$.
\[ e^{i a} e^{-i a} = (\cos a + i \sin a)(\cos a - i \sin a) = e^{-i a} e^{i a} \]
Both vanish: \[ \int_0^{2\pi} \cos((j - k) s) ds = \int_0^{2\pi} \cos((j + k) s) ds. \]
It counts heads, so \[ P(H \le 2.5) + P(H \ge 7) = P(H \le 2) + P(H \ge 7). \]
For a symmetric matrix $S$ and a vector $v$, \[ \frac{d}{dv} v \cdot S v = 2 S v. \]
\[ \int_c^\infty \mathrm{normal}(z \mid m, \sigma) dz = 1 - \Phi(\frac{c - m}{\sigma}) \]
Let $Z \sim N(m, \sigma)$. Then \[ E[(Z - m)^2 + Z] = \sigma^2 + m. \]
Let $l(m, s) = -n \log s^2 - m / s^2$. Then \[ \frac{d}{d s^2} l(m, s^2) = -\frac{n}{s^2} + \frac{m}{(s^2)^2}. \]
Note that $K^2 = K$, so we obtain \[ g = K(Ky + u) = Ky + Ku. \]
Being even, it obeys \[ g(a x - b + c) = g(-a x + b - c). \]
Given an $N(0, 1)$ random variable $Z$ we have for all $t > 0$, \[ P(Z \ge t) \le e^{-t^2/2}. \]
The first loss is $l(a, b) = 2 (a - b) + a b$, and the second $l(a, b) = 2 (a + b) + a b$.
The two ends are \[ q = m - s \sqrt{v / n} \] \[ q = m + s \sqrt{v / n} \]
The regret is \[ \Omega((m / 3) \cdot (1 / \sqrt{m})) = \Omega(\sqrt{m}). \]
With $F, G \in \R^{n \times n}$, \[ (F + G)^H = F^H + G^H \] \[ (F G)^H = G^H F^H \]
Its gradient is \[ (W^T + W)(u - v) = 2 W (u - v). \]
In the first case \[ \sum_{j=0}^{r} \binom{m}{j} = \binom{m}{0}. \]
One loss is \[ l(y, s) = \max(0, 1 - y s). \] It has a kink. That hurts. We like \[ l(y, s) = \max(0, 1 - y s)^2. \]
\[ \sum_i (z_i - c)^2 = \sum_i z_i^2 - 2 c z_i + c^2 = \sum_i (z_i^2 - 2 c z_i + c^2) \]
Both are nil: \[ \lim_{m \to \infty} \frac{m (a - b^2)}{m^2} = \lim_{m \to \infty} \frac{a + b^2}{m}. \]
With $S$ positive definite, \[ \|(q(S) - S^{-1}) v\| = \|S^{-1/2} (S q(S) - I) S^{-1/2} v\|. \]
There are $\begin{pmatrix} 5 \\ 2 \end{pmatrix} = 10$ ways.
Adjoin $h$ with $h^2 = 0$. \section{Use} Then \[ (1 + h) h + (2 + h)^2 = h + 4 + 4 h. \]
We had $u^T w = 0$. \section{Later} Then \[ (u + w)^T (u + w) + u^T w = u^T u + u^T w + w^T w + 4 u^T w. \]
Let $a_l = m - s$. Then \[ a_u + s = m + 2 s \]
For the signal, \[ |a + j b|^2 = a^2 + j^2 b^2 - 2 j a b \]
\begin{align} \text{Oaks} &= \frac{30 \cdot 4}{10} = 12 \\ \text{Elms} &= \frac{30 \cdot 5}{10} = 15 \end{align}
\begin{align} (a+b)^2 &= a^2 + 2ab + b^2 \\ \intertext{and since $ab = 0$,} &= a^2 + b^2 \end{align}
\[ u \times (v \times w) = v (u \cdot w) - w (u \cdot v) \]
Putting it in, \[ 3 + \frac{7}{4} = 1 + 2 \cdot \frac{5}{4} \] So the paths do not meet.
It has the form $u + p w = q w^n \equiv w^{-n} u + p w^{1 - n} = q$.
A bowl: $z / c = x^2 / a^2 + y^2 / b^2$. A saddle: $z / c = x^2 / a^2 - y^2 / b^2$.
Composing, \[ (p q)(q r s) = (p q r s) \]
The solution has $B(u, w) = l(w)$. Hence \[ B(u - z, w) = l(w) - B(z, w) \]
\[ 1 + 2 = 3 \] \begin{example} Take $2 \cdot 4$. \[ = 2 + 2 + 4 \] \end{example}
It grows by \[ 100 \cdot (\exp(0.1) - 1) = 10.517\% \]
\[ (G^T G)^{-1} G^T \mathrm{cov}(\mathbf{Y}) G (G^T G)^{-1} = \sigma^2 (G^T G)^{-1} \]
This one does not hold: \[ (s + h)^3 - s^3 + h = 3 s^2 h - 3 s h^2 + h^3 + h. \]
In turn, \[ \frac{3}{4}.\frac{2}{9} = \frac{1}{6} \] and $\frac{2}{80} . 100\% \approx 2.5\%$.
The player is indifferent: \[ 3p - 2 = -3p + 2 \]
The ends agree, \[ -k a \sin(k \pi) + k b \cos(k \pi) = k a \sin(k \pi) + k b \cos(k \pi) \]
That makes $2000 \times 50^2 = 5$ million steps.
\[ \frac{\delta}{\delta t} (u w) = (\frac{\delta}{\delta t} u) w + (\frac{\delta}{\delta t} w) u \]
\[ q \propto 2 \cdot 3 \cdot \frac{1}{2} = 1 \]
A bowl is \[ J(v) = \frac12 (v - 3)^2. \] It is easy. A hard one. \[ J(v) = \frac{1}{2} (v^2 - 3)^2 \]
Of the treated, \[ \frac{1}{m} \sum_{i=1}^n D_i D_i Y_i = \frac{1}{m} \sum_{i=1}^n D_i Y_i \]
Being even, $\gamma(0, a - b) = \gamma(0, b - a)$.
For $c \in \R$ and a matrix $M$, \[ 0 \le \frac{1}{n} c M M^T c^T = \frac{1}{n} (c M) (c M)^T \]
Work over $\mathbb{F}_5$. Then \[ 3 \cdot 4 + 2 \cdot 2 = 1 \]
The law is even, so \[ P(X > t) + P(X > t) = 2 P(X < -t) \]
"""


def spelled(passage, which):
    head, _, rest = passage.partition("<<")
    if not rest:
        return passage
    options, _, tail = rest.partition(">>")
    return head + options.split("|")[which] + spelled(tail, which)


@pytest.mark.parametrize("passage", SLIPS.strip().split("\n"))
def test_a_true_line_holds_and_a_slip_in_it_is_found(results, passage):
    true, false = (results(spelled(passage, which)) for which in (0, 1))
    assert true[-1].verdict.holds, (true[-1].reason, true[-1].claim.text)
    assert not any(result.verdict.is_error for result in true)
    assert false[-1].verdict.is_error, (false[-1].reason, false[-1].claim.text)


@pytest.mark.parametrize("passage", INNOCENT.strip().split("\n"))
def test_missing_context_is_not_blamed_on_the_author(results, passage):
    found = results(passage)
    assert found
    assert not [(result.reason, result.claim.text) for result in found if result.verdict.is_error]


RESPELLINGS = [
    {},
    {r"^\top": "^{T}", r"^{\mathsf{T}}": "'", r"\mathbb{E}": "E", r"\left": "", r"\right": "", r"\frac": r"\dfrac"},
    {r"\mathbf": r"\bm", r"\hat": r"\widehat", r"\bar": r"\overline", r"\|": r"\Vert ", r"\Pr": r"\mathbb{P}",
     r"\leq": r"\leqslant", r"\mathrm": r"\operatorname", "^T": r"^\intercal", r"\log": r"\ln"},
]  # fmt: skip


@pytest.mark.parametrize("respelling", RESPELLINGS, ids=["printed", "plain", "ornate"])
@pytest.mark.parametrize("erratum", ERRATA, ids=lambda erratum: erratum["id"])
def test_printed_errata_with_their_declarations(results, erratum, respelling):
    declarations = "".join(f"% lemmacheck: {line}\n" for line in erratum["given"].strip().split("\n"))
    for version in ("wrong_latex", "right_latex"):
        latex = erratum[version]
        for old, new in respelling.items():
            latex = latex.replace(old, new)
        if latex != erratum[version] or not respelling:
            [result] = results(f"{declarations}\\[ {latex} \\]", None if version == "wrong_latex" else 50)
            assert result.verdict == ("refuted" if version == "wrong_latex" else "survived"), result.reason


def test_the_advice_of_an_inconclusive_link_settles_it(results):
    passage = r"A covariance has \[ x^T C y + y^T C x = 2 x^T C y. \]"
    [result] = results(passage)
    assert result.verdict == "inconclusive"
    advice = result.reason.split("`")[1]
    assert "symmetric" in advice
    assert results(f"% {advice}\n{passage}")[0].verdict.holds


def test_weak_signs_give_a_possible_slip_that_a_declaration_settles(results):
    passage = r"By concavity we have \[ E[\log Z] \ge \log E[Z]. \]"
    [result] = results(passage)
    assert result.verdict == "inconclusive"
    assert result.repairs[0].endswith("expect(log(Z)) <= log(expect(Z))")
    assert results(f"% {result.reason.split('`')[1]}\n{passage}")[0].verdict == "refuted"


def test_a_step_that_the_chain_does_without_is_a_possible_slip(results):
    found = results(r"\[ (p + q)^2 = p^3 + q^5 + 7 = p^2 + 2pq + q^2 \]")
    assert [result.verdict for result in found] == ["inconclusive"] * 2
    assert all(result.repairs[0].endswith("(p + q)**2 == p**2 + 2 * p * q + q**2") for result in found)


def test_a_short_line_is_accused_only_if_the_next_link_points_to_the_same_slip(results):
    lead = r"We found $h = a/b$. Another way to put it is "
    assert not results(lead + r"\[ h b = 2a \]")[-1].verdict.is_error
    assert results(lead + r"\[ h b = 2a = \frac{a c}{c} \]")[-2].verdict == "refuted"


def test_a_new_theorem_does_not_inherit_the_hypotheses_of_the_last(results):
    first, second = results(
        r"\begin{lemma} Let $A$ be a symmetric matrix. Then $x^T A y = y^T A x$. \end{lemma}"
        r"\begin{lemma} Let $A$ be a square matrix. Then $x^T A y = y^T A x$. \end{lemma}"
    )
    assert first.verdict.holds
    assert not second.verdict.holds


def test_matrices_do_not_commute(results):
    assert not results(r"For matrices $A$ and $B$, \[ (A+B)(A-B) = A^2 - B^2. \]")[0].verdict.holds


def test_definitions_and_vague_relations_are_counted_as_such(results):
    found = results(r"Let $y = 2x + 1$ with $x > 0$. Then $y \approx 2x$ and $y = \foo$.")
    assert [result.verdict for result in found] == ["definition", "definition", "unread", "unread"]


def test_a_declaration_lasts_to_the_end_of_its_section(results):
    found = results(
        "\\section{One}\n% lemmacheck: A: symmetric(n)\n\\subsection{Inner} $x^T A y = y^T A x$"
        "\\section{Two} $u^T A v = v^T A u$"
    )
    assert [result.verdict.holds for result in found] == [True, False]


def test_a_theorem_is_no_evidence_for_its_own_proof(results):
    found = results(
        r"\begin{theorem} In this model the rate can be expressed as \[ r = \frac{a}{b + 1}. \] \end{theorem}"
        r"\begin{proof} We have \[ r b + r = a. \] \end{proof}"
    )
    assert not found[-1].verdict.holds


def test_a_repair_leaves_alone_the_side_that_the_step_before_vouches_for(results):
    last = results(r"\[ (p - q)(p - q) = (p - q)^2 = p^2 + 2pq + q^2 \]")[-1]
    assert last.repairs[0].endswith("(p - q)**2 == p**2 - 2 * p * q + q**2")


def test_both_links_about_a_slip_are_mended_at_that_slip(results):
    found = results(r"\[ (p - q)^2 = p^2 + 2pq + q^2 = p (p - 2q) + q^2 \]")
    assert all("p**2 - 2 * p * q + q**2" in result.repairs[0] for result in found)


def test_an_equation_between_chances_of_atoms_does_not_hold_by_both_being_zero(results):
    assert not results(r"\[ P(Y = y) = 3 P(X = x) P(Y = y) \]")[0].verdict.holds


@pytest.mark.parametrize(
    ("line", "holds"),
    [
        ("0.5 + 0.1 = 0.7", False),
        ("2/3 = 0.66", True),
        (r"1/4 = 0.25\%", False),
        (r"1/4 = 25\%", True),
        (r"100 \cdot 1/4 = 25\%", True),
    ],
)
def test_rounding_and_percent_signs_excuse_no_more_than_they_explain(results, line, holds):
    assert results(rf"\[ {line} \]")[0].verdict.holds == holds


def test_a_slash_reaches_over_all_of_a_bracket(results):
    assert not results(r"\[ (a + b) / (2 c) = \frac{(a + b) c}{2} \]")[0].verdict.holds


def test_cases_do_not_add_up_to_a_contradiction(results):
    last = results(r"Suppose $a + b > 1$. Now suppose $a + b < 1$. Then \[ \sqrt{(1 - a - b)^2} = 1 - a - b. \]")[
        -1
    ]
    assert last.verdict.holds


def test_a_change_in_a_symbol_is_a_symbol_of_its_own(results):
    [result] = results(r"\[ (a + \delta a)(b + \delta b) = ab + a \delta b + b \delta a + \delta a \delta b \]")
    assert result.verdict.holds
    assert "a_delta" in result.claim.text
