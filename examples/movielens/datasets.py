"""Turn the command line's choice of data into a working copy: the CSV files, with blanks, beside a database."""

import argparse
from pathlib import Path

from .files import fingerprint, missing_files

HOME = Path("my_test_databases")
GROUPLENS = "https://files.grouplens.org/datasets/movielens"
ARCHIVES = {"movielens-small": "ml-latest-small", "movielens-large": "ml-latest"}
DEFAULT_RATINGS, DEFAULT_SEED = 100_000, 1


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("data").add_argument
    add("--dataset", choices=[*ARCHIVES, "synthetic"], default="movielens-small", help="default: %(default)s")
    add("--data-dir", type=Path, help="take the four CSV files from this folder, which is only read")
    add("--mirror", metavar="URL", default=GROUPLENS, help="where the archives are (default: %(default)s)")
    add("--ratings", type=positive, help=f"size of the synthetic set (default: {DEFAULT_RATINGS})")
    add("--seed", type=int, help=f"seed of the synthetic set (default: {DEFAULT_SEED})")


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Parse the command line, adding `size` (for default names) and `names_data` (the flags single out files)."""
    args = parser.parse_args()
    generated = args.ratings is not None or args.seed is not None
    if generated and (args.dataset != "synthetic" or args.data_dir):
        parser.error("--ratings and --seed go with --dataset synthetic, and not with --data-dir")
    if args.data_dir and (missing := missing_files(args.data_dir)):
        parser.error(f"{args.data_dir} lacks {', '.join(missing)}")
    args.size = args.dataset.removeprefix("movielens-")
    args.names_data = generated or args.data_dir is not None
    return args


def copy_beside(database: Path) -> Path:
    return database.with_name(f"{database.name}_csv")


def find(args: argparse.Namespace, database: Path) -> Path | None:
    """The working copy that `database` was loaded from, unless it is gone or the flags ask for other data."""
    folder = copy_beside(database)
    made_from = _made_from(folder)
    return folder if made_from and (not args.names_data or made_from == _recipe(args)) else None


def prepare(args: argparse.Namespace, database: Path) -> Path:
    """Make the working copy for `database`, or keep the one that was made from the same data."""
    folder, recipe = copy_beside(database), _recipe(args)
    if args.data_dir and args.data_dir.resolve() == folder.resolve():
        raise SystemExit(f"{folder} is where the working copy goes; choose another --db-name to leave it untouched")
    if _made_from(folder) != recipe:
        # Imported here, like the generator and the downloader, so that a run which reuses a copy starts sooner.
        from .blanking import copy_with_blanks

        original = args.data_dir or _original(args)
        print(f"Copying {original} to {folder}, with some cells blanked")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "made-from.txt").unlink(missing_ok=True)
        copy_with_blanks(original, folder)
        (folder / "made-from.txt").write_text(recipe, encoding="utf-8")
    return folder


def synthetic_set(parent: Path, ratings: int, seed: int) -> Path:
    """The folder under `parent` with this synthetic set, generated on first use."""
    folder = parent / f"synthetic-{ratings}-{seed}"
    if not folder.exists():
        from .synthetic import generate

        print(f"Generating {ratings:,} ratings in {folder}", flush=True)
        partial = folder.with_name(f"{folder.name}.partial")
        generate(partial, ratings, seed)
        partial.rename(folder)
    return folder


def grouplens_set(parent: Path, dataset: str, mirror: str = GROUPLENS) -> Path:
    """The folder under `parent` with one of GroupLens's sets, downloaded on first use."""
    folder = parent / ARCHIVES[dataset]
    if missing_files(folder):
        from .download import download

        download(f"{mirror.rstrip('/')}/{folder.name}.zip", folder)
    return folder


def _original(args: argparse.Namespace) -> Path:
    if args.dataset == "synthetic":
        return synthetic_set(HOME / "data", *_size_and_seed(args))
    return grouplens_set(HOME / "data", args.dataset, args.mirror)


def _size_and_seed(args: argparse.Namespace) -> tuple[int, int]:
    return args.ratings or DEFAULT_RATINGS, DEFAULT_SEED if args.seed is None else args.seed


def _recipe(args: argparse.Namespace) -> str:
    if args.data_dir:
        return f"{args.data_dir.resolve()} {fingerprint(args.data_dir)}"
    return f"synthetic {_size_and_seed(args)}" if args.dataset == "synthetic" else str(args.dataset)


def _made_from(folder: Path) -> str | None:
    # The note is written last, so an interrupted copy has none.
    note = folder / "made-from.txt"
    return note.read_text(encoding="utf-8") if note.is_file() and not missing_files(folder) else None
