"""From files to passages: words, formulas, headings and declarations, each with its place."""
