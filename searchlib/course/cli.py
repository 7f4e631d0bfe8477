"""The `searchlib` command."""

import argparse
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..inputs import bundled

FIRST = "00-start-here.ipynb"
HOME = "searchlib-course"


def init(folder: Path) -> tuple[int, int]:
    """Copy the course into `folder`. Gives how many files were copied, and how many were there already."""
    copied = kept = 0
    for name, place in (("notebooks", folder), ("maps", folder / "maps"), ("puzzles", folder / "puzzles")):
        for source in sorted(bundled(name).rglob("*")):
            relative = source.relative_to(bundled(name))
            if source.is_file() and not any(part.startswith((".", "__")) for part in relative.parts):
                (place / relative).parent.mkdir(parents=True, exist_ok=True)
                try:
                    with (place / relative).open("xb") as file:
                        file.write(source.read_bytes())
                    copied += 1
                except FileExistsError:
                    kept += 1
    return copied, kept


def course_folder() -> Path:
    """The course that the user is standing in; else a checkout's own; else one in the working folder."""
    for folder in (Path.cwd(), Path.cwd() / "notebooks", Path.cwd() / HOME):
        if (folder / FIRST).is_file():
            return folder
    return bundled("notebooks") if bundled("pyproject.toml").is_file() else Path.cwd() / HOME


def lab(folder: Path, options: Sequence[str]) -> int:
    if not any(folder.glob("*.ipynb")):
        init(folder)
        print(f"Your copy of the course is in {folder}.")
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    command += [f"--LabApp.default_url=/lab/tree/{FIRST}"] * (folder / FIRST).is_file()
    command += ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    server = subprocess.Popen([*command, *options])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # JupyterLab hears Ctrl-C too, and asks before it stops
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    return server.wait()


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="searchlib", description="A course in heuristic search.")
    commands = parser.add_subparsers(dest="command", required=True)
    opening = commands.add_parser("lab", help="open the course in JupyterLab; options such as --port=8899 go to it")
    opening.add_argument("folder", nargs="?", type=Path, help="where your copy is, or is to be made")
    copying = commands.add_parser("init", help="copy the course into a folder, overwriting nothing")
    copying.add_argument("folder", type=Path)
    args, others = parser.parse_known_args(arguments)
    try:
        if args.command == "lab":
            return lab(args.folder or course_folder(), others)
        parser.parse_args(arguments)  # only `lab` passes options on
        copied, kept = init(args.folder)
        print(f"Copied {copied} files to {args.folder}" + (f", and left {kept} as they were." if kept else "."))
    except (InputError, OSError) as error:
        parser.exit(1, f"searchlib: {error}\n")
    return 0
