"""Generated Stack Overflow data: synthetic (the posts), files (their published forms) and graph (what they load as)."""
