"""What trees mean as polynomials, at every size (`general`) or entry by entry (`entries`)."""
