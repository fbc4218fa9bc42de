"""The manual's launch lines run, its reference and its types are true, and its links lead somewhere."""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import gi
import numpy as np
from PIL import Image
from support import ENVIRONMENT, MODELS, ROOT, SCREEN, launch, launch_lines

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import Gst, GstVideo  # noqa: E402

os.environ["GST_PLUGIN_PATH"] = ENVIRONMENT["GST_PLUGIN_PATH"]
Gst.init(None)

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_A_GPU = ("nvh264dec", "backend=hip")
TYPE_NAMES = {"gint": "int", "guint": "uint", "gint64": "int64", "guint64": "uint64", "gdouble": "double",
              "gchararray": "string", "GstBuffer": "buffer", "GBytes": "GBytes"}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def fields_of(structure):
    """Yields the name and type of each field, and of those in its arrays of structures."""
    for name in map(structure.nth_field_name, range(structure.n_fields())):
        kind = structure.get_field_type(name).name
        if kind != "GstValueArray":
            yield name, TYPE_NAMES[kind]
            continue
        _, array = structure.get_array(name)  # It owns its items
        if isinstance(first := array.get_nth(0), Gst.Structure):
            yield name, "array of structure"
            yield from fields_of(first)
        else:
            yield name, "array of " + re.search(rf" {name}=[^(]*\((\w+)\)", structure.to_string())[1]


def documented_fields():
    """Returns the owner, name and type of each field in the tables of metadata.md."""
    fields = set()
    for line in (ROOT / "docs/metadata.md").read_text().split("### Params")[1].splitlines():
        if line.startswith("#"):
            section = line.split()[1]
        elif line.startswith("| `"):
            *owner, names, kind, _ = line.strip("| ").split(" | ")
            owner = owner[0].strip("`") if owner else section
            fields |= {(owner, name, kind) for name in re.findall(r"`(.*?)`", names)}
    return fields


class Docs(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_launch_lines_run_as_pasted(self):
        shutil.copytree(ROOT / "docs/examples", self.folder, dirs_exist_ok=True)
        shutil.copytree(MODELS, self.folder, dirs_exist_ok=True)  # They have real models' names and shapes
        made = launch(f"filesrc location={SCREEN} ! decodebin ! hipcvresize "
                      "! video/x-raw,width=640,height=360 ! identity eos-after=4 "
                      f"! x264enc ! mp4mux name=m ! filesink location={self.folder}/in.mp4 "
                      "audiotestsrc num-buffers=6 ! avenc_aac ! m.")
        self.assertEqual(made.returncode, 0, made.stderr)
        # The reference's lines are run to make its pictures.
        lines = dict.fromkeys(line for page in PAGES if page.name != "reference.md"
                              for line in launch_lines(page))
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

    def test_every_element_has_an_entry_with_a_picture(self):
        reference = (ROOT / "docs/reference.md").read_text()
        entries = dict(re.findall(r"^## (\w+)$(.*?)(?=^## |\Z)", reference, re.MULTILINE | re.DOTALL))
        names = [factory.get_name() for factory in Gst.Registry.get().get_feature_list_by_plugin("hipcv")]
        self.assertGreaterEqual(len(names), 40)
        self.assertCountEqual(entries, names)
        for name, entry in entries.items():
            self.assertRegex(entry, rf"\ngst-launch-1\.0 .*\b{name}\b")
            [picture] = re.findall(rf"!\[After {name}\]\((.*?)\)", entry)
            self.assertGreater(np.asarray(Image.open(ROOT / "docs" / picture)).std(), 10, name)

    def test_metas_and_messages_have_the_documented_types(self):
        warnings.filterwarnings("ignore", ".*ValueArray")
        box = {"x": 8, "y": 8, "w": 8, "h": 8, "confidence": 0.9, "keypoints": [[9, 9, 0.5]],
               "attributes": {"color": {"value": "red", "confidence": 0.5}}, "embedding": [1],
               "mask": {"x": 8, "y": 8, "w": 8, "h": 8, "columns": 1, "rows": 1, "data": "AP8="}}
        frames = [[box], [{**box, "x": 14}], []]  # It crosses the line, and is then predicted
        (self.folder / "boxes.jsonl").write_text("".join(
            json.dumps({"frame": number, "boxes": boxes}) + "\n" for number, boxes in enumerate(frames)))
        pipeline = Gst.parse_launch(
            f'videotestsrc num-buffers=3 ! hipcvregions location="{self.folder}/boxes.jsonl" ! hipcvtrack '
            "! hipcvzones line=<15,0,15,99> polygon=<0,0,99,0,0,99> source=door ! hipcvhistogram bins=2 "
            f'! hipcvinfer model="{MODELS}/selfie.onnx" decoder=raw ! hipcvstash ! tee name=t '
            "t. ! queue ! hipcvtensor width=8 height=8 ! fakesink t. ! queue ! fakesink "
            "t. ! queue ! hipcvtensor width=8 height=8 roi-label=* ! fakesink")
        documented, seen = documented_fields(), []
        owners = {owner for owner, _, _ in documented}

        def look(_sink, buffer, _pad):
            region = GstVideo.buffer_get_video_region_of_interest_meta_id(buffer, 0)
            for owner in owners:
                meta = Gst.meta_get_info(owner) and buffer.get_custom_meta(owner)
                if structure := meta.get_structure() if meta else region and region.get_param(owner):
                    seen.append((owner, structure.copy()))

        for sink in pipeline.children:
            if sink.get_factory().get_name() == "fakesink":
                sink.set_property("signal-handoffs", True)
                sink.connect("handoff", look)
        self.addCleanup(pipeline.set_state, Gst.State.NULL)
        pipeline.set_state(Gst.State.PLAYING)
        while (message := pipeline.get_bus().timed_pop(60 * Gst.SECOND)).type != Gst.MessageType.EOS:
            self.assertNotEqual(message.type, Gst.MessageType.ERROR, message.src.get_name())
            if message.has_name("hipcvzones"):
                seen.append(("hipcvzones", message.get_structure().copy()))
        found = {(owner, *field) for owner, structure in seen for field in fields_of(structure)}
        self.assertEqual(found - documented, set())
        set_only_by_applications = {"color", "fill-color", "thickness", "x_min", "y_min", "x_max", "y_max"}
        self.assertEqual({name for _, name, _ in documented - found}, set_only_by_applications)

    def test_the_metadata_pages_code_is_that_of_the_examples(self):
        page = (ROOT / "docs/metadata.md").read_text()
        for language, file in (("c", "detections.c"), ("python", "detections.py")):
            blocks = re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
            self.assertTrue(blocks)
            for block in blocks:
                self.assertIn(block, (ROOT / "docs/examples" / file).read_text())

    def test_the_pages_that_the_code_names_exist(self):
        sources = [path for top in ("common", "kernels", "gst", "tools") for path in (ROOT / top).rglob("*")]
        names = {name for path in sources if path.is_file()
                 for name in re.findall(r"docs/[\w-]+\.md", path.read_text(errors="replace"))}
        self.assertTrue(names)
        self.assertEqual([name for name in names if not (ROOT / name).exists()], [])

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
