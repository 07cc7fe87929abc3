"""What the notes say about their symbols, and which of it bears on each link."""
