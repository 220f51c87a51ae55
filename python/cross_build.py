"""Cross-compiles wheels on any one machine, with Zig as the C compiler, and audits those for Linux.

macOS is absent because linking for it needs Apple's frameworks; .github/workflows/wheels.yml builds on each system.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

MOST_BYTES = 20_000_000
# Each platform's GOOS, GOARCH and Zig target, which also sets the oldest glibc that the library needs.
PLATFORMS = {
    "manylinux_2_17_x86_64": ("linux", "amd64", "x86_64-linux-gnu.2.17"),
    "manylinux_2_17_aarch64": ("linux", "arm64", "aarch64-linux-gnu.2.17"),
    "win_amd64": ("windows", "amd64", "x86_64-windows-gnu"),
}


def build(platform: str, destination: Path) -> Path:
    system, processor, target = PLATFORMS[platform]
    compiler = f"'{sys.executable}' -m ziglang cc -target {target}"
    env = {**os.environ, "GOOS": system, "GOARCH": processor, "CC": compiler, "ARCADEDB_WHEEL_PLATFORM": platform}
    command = [sys.executable, "-m", "build", "--wheel", "--outdir", str(destination), str(Path(__file__).parent)]
    subprocess.run(command, env=env, check=True)
    return max(destination.glob(f"*-{platform}.whl"), key=os.path.getmtime)


def audit(wheel: Path, platform: str) -> None:
    if wheel.stat().st_size >= MOST_BYTES:
        raise SystemExit(f"{wheel} has {wheel.stat().st_size:,} bytes, and must stay under {MOST_BYTES:,}")
    if platform.startswith("manylinux"):
        shown = subprocess.check_output([sys.executable, "-m", "auditwheel", "show", wheel], text=True)
        needed = re.search(r'following platform tag: "manylinux_2_(\d+)_', " ".join(shown.split()))
        if not needed or int(needed[1]) > int(platform.split("_")[2]):
            raise SystemExit(shown)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("destination", type=Path)
    parser.add_argument("--platform", action="append", choices=PLATFORMS, help="may be repeated (default: all)")
    args = parser.parse_args()
    for platform in args.platform or PLATFORMS:
        audit(build(platform, args.destination), platform)


if __name__ == "__main__":
    main()
