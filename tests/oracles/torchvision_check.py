"""Compares fit=center-crop with torchvision and transformers themselves.

They are too large for tools/test, so run this with a Python that has them, and with the plugin installed or
in GST_PLUGIN_PATH.
"""
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from torchvision import transforms
from transformers import CLIPImageProcessor

PORTRAIT = Image.open(Path(__file__).resolve().parents[2] / "docs/examples/in.png").convert("RGB")
SIZES = [(640, 480), (500, 375), (333, 500), (1280, 720), (301, 299), (427, 640), (200, 150)]


def ours(picture, settings):
    with tempfile.TemporaryDirectory() as folder:
        picture.save(f"{folder}/in.png")
        line = (f"filesrc location={folder}/in.png ! pngdec ! hipcvtensor width=224 height=224 layout=nhwc "
                f"scale=1 fit=center-crop antialias=true {settings} ! fdsink")
        data = subprocess.check_output(["gst-launch-1.0", "-q", *line.split()], timeout=60)
    return np.frombuffer(data, np.float32).reshape(224, 224, 3)


class CenterCrop(unittest.TestCase):
    def test_torchvision(self):
        steps = transforms.Compose([transforms.Resize(256), transforms.CenterCrop(224)])
        for size in SIZES:
            picture = PORTRAIT.resize(size, Image.LANCZOS)
            self.assertLessEqual(np.abs(ours(picture, "resize-to=256") - steps(picture)).max(), 1.1, size)

    def test_transformers(self):
        processor = CLIPImageProcessor(do_rescale=False, do_normalize=False)
        for size in SIZES:
            picture = PORTRAIT.resize(size, Image.LANCZOS)
            theirs = np.asarray(processor(picture)["pixel_values"][0], float).transpose(1, 2, 0)
            mine = ours(picture, "interpolation=cubic")
            if size[0] < size[1]:
                mine, theirs = mine.swapaxes(0, 1), theirs.swapaxes(0, 1)
            if (224 * max(size) // min(size) - 224) % 4 == 3:  # transformers cuts a pixel earlier.
                mine, theirs = mine[:, :-1], theirs[:, 1:]
            self.assertLess(np.abs(mine - theirs).mean(), 0.35, size)


if __name__ == "__main__":
    unittest.main()
