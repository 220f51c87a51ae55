"""Generated Stack Overflow data: synthetic (the posts) and files (the forms in which they are published)."""
