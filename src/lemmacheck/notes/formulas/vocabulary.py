"""The many spellings of each sign, letter and function."""


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split()}


_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi
    chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"""
GREEK = _GREEK.split()
LETTERS = {
    **{"\\" + letter: letter for letter in GREEK},
    **{"\\var" + letter: letter for letter in ("theta", "phi", "rho", "sigma", "kappa", "Sigma", "Lambda")},
    **_spellings({"lam": r"\lambda", "eps": r"\epsilon \varepsilon"}),
}
ACCENTS = _spellings({
    "hat": r"\hat \widehat", "bar": r"\bar \overline \widebar", "tilde": r"\tilde \widetilde",
    "dot": r"\dot", "ddot": r"\ddot", "check": r"\check \widecheck", "under": r"\underline",
})  # fmt: skip

# One spelling is kept for each sign; "" drops it.
SIGNS = _spellings({
    "": r"\, \; \: \! \> ~ \displaystyle \textstyle \scriptstyle \nonumber \notag \limits \nolimits \qedhere"
        r" \thinspace \enspace \hfill \allowbreak \mathstrut \strut \small \footnotesize \large \hline $"
        r" \nobreak \centering \displaybreak \it \$ \upshape \itshape \sffamily \rmfamily \mdseries \normalfont"
        r" \scriptscriptstyle \tiny \scriptsize \normalsize \Large \medspace \thickspace \negthinspace \pause",
    r"\le": r"\leq \leqslant \leqq ≤ ⩽", r"\ge": r"\geq \geqslant \geqq ≥ ⩾", r"\ne": r"\neq ≠",
    "<": r"\lt", ">": r"\gt", r"\preceq": r"\preccurlyeq ⪯", r"\succeq": r"\succcurlyeq ⪰",
    ":=": r"\coloneqq \triangleq \defeq \doteq \coloneq \vcentcolon= ≔", "=:": r"\eqqcolon",
    r"\approx": r"\simeq \cong \asymp \approxeq ≈", r"\sim": "∼", r"\in": "∈",
    r"\implies": r"\Rightarrow \Longrightarrow \therefore ⇒",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔", r"\to": r"\rightarrow \longrightarrow →",
    r"\dots": r"\ldots \cdots \hdots \dotsc \dotsb \dotsm \vdots \ddots … ⋯",
    r"\cdot": r"\bullet \centerdot · ⋅", r"\times": "×", "-": "− –", "*": r"\ast \star ∗", "'": "’ ′",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac", r"\binom": r"\dbinom \tbinom",
    r"\{": r"\lbrace", r"\}": r"\rbrace", "[": r"\lbrack", "]": r"\rbrack", ":": r"\colon",
    "|": r"\vert", r"\|": r"\Vert \parallel ‖", r"\quad": r"\qquad", "\\\\": r"\cr \newline",
    r"\top": r"\intercal ⊤ ᵀ", r"\sum": "∑", r"\prod": "∏", r"\int": "∫", r"\infty": "∞", r"\sqrt": "√",
    r"\partial": "∂", r"\nabla": r"\triangledown ∇", r"\langle": "⟨", r"\rangle": "⟩", r"\mathbb{R}": "ℝ",
    r"\mathbb{E}": "𝔼", r"\emptyset": r"\varnothing", r"\cup": r"\sqcup \uplus", r"\setminus": r"\backslash",
    r"\epsilon": "ϵ", r"\phi": "ϕ", r"\lambda": "λ", r"\Lambda": "Λ", r"\Delta": r"\triangle \varDelta",
})  # fmt: skip

# Relations that are checked, as claim text spells them; then those that make a link but cannot be.
RELATIONS = {
    "=": "==", r"\equiv": "==", ":=": "==", "=:": "==", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=",
    r"\ne": "!=", r"\preceq": "<<", r"\succeq": ">>", r"\prec": "<<", r"\succ": ">>",
}  # fmt: skip
ROUGH_RELATIONS = {r"\approx", r"\ll", r"\gg"}
VAGUE_RELATIONS = ROUGH_RELATIONS | {r"\propto", r"\lesssim", r"\gtrsim", r"\overset{d}{=}"}
LINKS = {*RELATIONS, *VAGUE_RELATIONS, r"\sim"}
ALL_RELATIONS = LINKS | {
    r"\in", r"\notin", r"\subset", r"\subseteq", r"\supset", r"\supseteq", r"\to", r"\mapsto", r"\leftarrow",
    r"\gets", r"\perp",
}  # fmt: skip

STRAIGHT = ("d", "\\mathrm{d}")  # the spellings of a differential
OPENERS = {"(", "[", "{", r"\{", r"\langle", r"\lvert", r"\lVert", r"\lfloor", r"\lceil"}
CLOSERS = {")", "]", "}", r"\}", r"\rangle", r"\rvert", r"\rVert", r"\rfloor", r"\rceil"}

# Names of functions, in lower case and without spaces.
FUNCTIONS = _spellings({
    "log": "log ln", "exp": "exp", "sqrt": "sqrt", "sin": "sin", "cos": "cos", "tan": "tan", "sinh": "sinh",
    "cosh": "cosh", "tanh": "tanh", "sign": "sign sgn", "erf": "erf", "abs": "abs", "softmax": "softmax",
    "sec": "sec", "csc": "csc", "cot": "cot", "arctan": "arctan", "arcsin": "arcsin", "arccos": "arccos",
    "trace": "tr trace", "det": "det", "logdet": "logdet", "rank": "rank rk", "diag": "diag", "vec": "vec",
    "var": "var", "cov": "cov", "sd": "sd std", "corr": "corr cor", "prob": "pr prob",
    "max": "max", "min": "min", "sup": "sup", "inf": "inf", "lim": "lim", "arg": "arg",
    "argmax": "argmax", "argmin": "argmin",
})  # fmt: skip
STYLED_FUNCTIONS = _spellings({
    "expect": r"\mathbb{E} \mathrm{E} \mathcal{E} \mathrm{EXP}", "prob": r"\mathbb{P} \mathrm{P}",
    "var": r"\mathbb{V}",
})  # fmt: skip
ORDERS = {"O", "o", "O_cal", "O_tilde", "O_cal_tilde", "O_p", "o_p", "O_P", "o_P"}
ABBREVIATIONS = {
    "MSE", "RSS", "SSE", "SSR", "SST", "TSS", "ESS", "SSX", "SXX", "SXY", "SYY", "KL", "AIC", "BIC", "ELBO", "MLE",
    "OLS",
}  # fmt: skip

CONNECTIVES = {
    "and", "or", "if", "iff", "for", "all", "where", "with", "when", "since", "by", "as", "so", "then", "is",
    "otherwise", "else", "hence", "thus", "because", "whenever", "s.t.", "i.e.", "a.s.", "w.p.", "iid", "i.i.d.",
}  # fmt: skip
