"""How long `lemmacheck audit` takes from the shell: on a tenth of a folder's files, on all, and after one edit.

Run `python benchmarks/notes_speed.py FOLDER` on an idle machine. Its files should each stand alone.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed(label: str, folder: Path) -> None:
    start = time.perf_counter()
    run = subprocess.run(
        [sys.executable, "-m", "lemmacheck", "audit", "--json", "."], cwd=folder, capture_output=True
    )
    seconds, links = time.perf_counter() - start, len(json.loads(run.stdout)["claims"])
    size = sum(file.stat().st_size for file in folder.iterdir() if file.is_file())
    print(f"{label:16}{size / 1000:6.0f} kB{links:7} links{seconds:7.1f} s{1000 * seconds / links:6.1f} ms a link")


def edit(folder: Path) -> None:
    """Change one line of the largest file."""
    file = max((file for file in folder.iterdir() if file.is_file()), key=lambda file: file.stat().st_size)
    head, sign, tail = file.read_text(encoding="utf-8").rpartition("= ")
    file.write_text(f"{head}{sign}0 + {tail}", encoding="utf-8")


def main(source: Path) -> None:
    files = sorted(file for file in source.iterdir() if file.is_file())
    for label, step in (("a tenth", 10), ("all", 1)):
        with tempfile.TemporaryDirectory() as folder:
            for file in files[::step]:
                shutil.copyfile(file, Path(folder, file.name))
            timed(label, Path(folder))
            edit(Path(folder))
            timed("  after an edit", Path(folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
