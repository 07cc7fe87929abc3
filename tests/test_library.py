"""The bundled theorems as a collection. `pytest theorems` checks each of them."""

from collections import Counter, defaultdict

from lemmacheck.checking.loading import library

CLAIMS = library()


def test_names_are_unique_across_subjects():
    assert [name for name, count in Counter(claim.name for claim in CLAIMS.values()).items() if count > 1] == []


def test_every_claim_is_cited_and_stated_in_words():
    assert [name for name, claim in CLAIMS.items() if not (claim.cite and claim.about)] == []


def test_every_subject_has_theorems_and_false_variants():
    kinds = defaultdict(set)
    for name, claim in CLAIMS.items():
        kinds[name.partition(".")[0]].add(claim.expected)
    assert [subject for subject, expected in kinds.items() if not {None, "refuted"} <= expected] == []
