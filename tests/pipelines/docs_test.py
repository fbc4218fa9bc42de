"""The manual's launch lines run, its reference is fresh, and its links lead somewhere."""
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from support import ENVIRONMENT, MODELS, ROOT, SCREEN, launch, launch_lines

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_A_GPU = ("nvh264dec", "backend=hip")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_launch_lines_run_as_pasted(self):
        shutil.copytree(ROOT / "docs/examples", self.folder, dirs_exist_ok=True)
        shutil.copytree(MODELS, self.folder, dirs_exist_ok=True)  # They have real models' names and shapes
        shutil.copy(self.folder / "in.png", self.folder / "logo.png")
        made = launch(f"filesrc location={SCREEN} ! decodebin ! hipcvresize "
                      "! video/x-raw,width=640,height=360 ! identity eos-after=4 "
                      f"! x264enc ! mp4mux name=m ! filesink location={self.folder}/in.mp4 "
                      "audiotestsrc num-buffers=6 ! avenc_aac ! m.")
        self.assertEqual(made.returncode, 0, made.stderr)
        # The reference's lines are run to make its pictures.
        lines = [line for page in PAGES if page.name != "reference.md" for line in launch_lines(page)]
        self.assertGreater(len(lines), 30)
        for line in lines:
            if any(word in line for word in NEEDS_A_GPU):
                print("Not run, since it needs a GPU:", line)
                continue
            result = subprocess.run(["bash", "-c", line], cwd=self.folder, env=ENVIRONMENT, text=True,
                                    capture_output=True, timeout=60, check=False)
            self.assertEqual((result.returncode, result.stderr), (0, ""), line)
            self.assertNotIn("WARNING", result.stdout, line)
            for name in re.findall(r"\bfilesink location=(\S+)", line):
                self.assertGreater((self.folder / name).stat().st_size, 1000, line)

    def test_the_reference_is_fresh(self):
        subprocess.run([sys.executable, ROOT / "tools/lib/reference.py", self.folder], env=ENVIRONMENT,
                       check=True)
        advice = "run tools/reference"
        self.assertEqual((ROOT / "docs/reference.md").read_text(), (self.folder / "reference.md").read_text(),
                         advice)
        kept, fresh = (sorted((top / "images/elements").iterdir()) for top in (ROOT / "docs", self.folder))
        self.assertEqual([path.name for path in kept], [path.name for path in fresh], advice)
        for paths in zip(kept, fresh):
            old, new = (np.asarray(Image.open(path), float) for path in paths)
            # Fonts and JPEG libraries differ a little between machines.
            self.assertTrue(old.shape == new.shape and np.abs(old - new).mean() < 1, (paths[0].name, advice))

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / file if file else page
                self.assertTrue(target.exists(), (page.name, file))
                self.assertTrue(not anchor or anchor in anchors(target), (page.name, file, anchor))

    def test_the_tests_that_the_reliability_page_names_exist(self):
        sources = "".join(path.read_text() for path in (ROOT / "tests").rglob("*_test.*"))
        rows = (ROOT / "docs/reliability.md").read_text().split("## Cases from the field")[1]
        names = re.findall(r"`(\w+)`(?=[^|]*\|$)", rows, re.MULTILINE)
        self.assertGreater(len(names), 28)
        self.assertEqual([name for name in names if not re.search(rf"[( ]{name}[()]", sources)], [])


if __name__ == "__main__":
    unittest.main()
