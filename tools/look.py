"""Run a notebook in JupyterLab, and save screenshots of the whole page for a person to look at.

python tools/look.py NOTEBOOK FOLDER [--dark] [--slice PIXELS]

Players are moved two thirds of the way through their runs first.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import nbformat

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import browsing

ADVANCE = """document.querySelectorAll(".sl-player").forEach(({player}) => {
    if (!player.step) player.seek(Math.round(player.last * 2 / 3));
})"""

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--slice", type=int, default=1900)
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as home,
        browsing.lab_server(home) as address,
        browsing.chromium() as browser,
        browsing.new_page(browser, viewport={"width": 1280, "height": args.slice}) as page,
    ):
        lab = browsing.Lab(page, home, address)
        lab.open(nbformat.read(args.notebook, 4))
        lab.run_all()
        if args.dark:
            lab.command("apputils:change-theme", theme="JupyterLab Dark")
        page.wait_for_timeout(3000)
        page.evaluate(ADVANCE)
        scroller = page.locator(".jp-WindowedPanel-outer")
        height, view = scroller.evaluate(
            "e => [e.querySelector('.jp-WindowedPanel-viewport').offsetHeight, e.clientHeight]"
        )
        for number, top in enumerate(range(0, height, view - 60)):
            scroller.evaluate("(e, top) => e.scrollTop = top", top)
            page.wait_for_timeout(400)
            path = args.folder / f"{args.notebook.stem[:2]}-{number:02}.png"
            scroller.screenshot(path=path)
            print(path, flush=True)
        lab.close()
