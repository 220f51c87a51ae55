"""``python -m arcadedb_embedded`` is the ``arcadedb`` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
