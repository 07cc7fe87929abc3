"""All that a proof has to trust: what trees mean as polynomials, and the checker of certificates.

Nothing here imports the search.
"""
