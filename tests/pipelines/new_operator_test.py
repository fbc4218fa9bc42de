"""Builds and runs what tools/new-operator writes. HIPCV_BUILD has the rest of the project."""
import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import ROOT, launch

BUILD = Path(os.environ["HIPCV_BUILD"])


class NewOperator(unittest.TestCase):
    def setUp(self):
        self.tree = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for folder in ("common", "docs", "gst", "kernels", "tests", "tools"):
            shutil.copytree(ROOT / folder, self.tree / folder)
        for file in ROOT.glob("meson*"):
            shutil.copy(file, self.tree)

    def attempt(self, *command):
        return subprocess.run(command, cwd=self.tree, capture_output=True, text=True, check=False)

    def output_of(self, *command):
        result = self.attempt(*command)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def test_its_output_builds_and_works(self):
        self.output_of("tools/new-operator", "sample9")
        self.output_of("meson", "setup", "build", "-Dgpu=none", "-Dwerror=true", "-Doptimization=1")
        new = []
        for entry in json.loads((self.tree / "build/compile_commands.json").read_text()):
            source = self.tree / "build" / entry["file"]
            if "-unity" in source.name:  # Only the new files of a unity build need to be compiled.
                lines = [line for line in source.read_text().splitlines(True) if "sample9" in line]
                source.write_text("".join(lines))
                new += [entry["output"]] if lines else []
            elif "sample9" in source.name or "sample9" in source.parent.name:
                new.append(entry["output"])
        self.output_of("ninja", "-C", "build", *new)
        element, device, test = (f"build/{next(name for name in new if part in name)}"
                                 for part in ("hipcv-gst", "device.hip", "_test"))
        kernels = [f"build/{name}" for name in new if "hipcv-host" in name or "hipcv-simd" in name]

        def link(target, output, *objects):
            command = self.output_of("ninja", "-C", BUILD, "-t", "commands", "-s", target).splitlines()[-1]
            words = shlex.split(command)
            place = words.index("-o")
            words[place:place + 2] = ["-o", self.tree / output, *(self.tree / name for name in objects)]
            subprocess.run(words, cwd=BUILD, check=True)

        link("tests/kernels/kernels", "kernel-tests", *kernels, device, test)
        self.assertIn("PASSED  ] 1 test", self.output_of("./kernel-tests", "--gtest_filter=Sample9.*"))

        (self.tree / "plugin").mkdir()
        link("gst/libgsthipcv.so", "plugin/libgsthipcv.so", *kernels, element)
        (self.tree / "in.raw").write_bytes(bytes([0, 100, 101, 255]))
        result = launch(f"filesrc location={self.tree}/in.raw ! video/x-raw,format=GRAY8,width=4,height=1,"
                        "framerate=1/1 ! hipcvsample9 level=100 ! fdsink",
                        GST_PLUGIN_PATH=f"{self.tree}/plugin", GST_REGISTRY=f"{self.tree}/registry.bin")
        self.assertEqual(list(result.stdout), [0, 100, 154, 0], result.stderr)
        self.assertIn('{"hipcvsample9"', (self.tree / "tests/elements/support/subjects.cpp").read_text())

    def test_a_name_that_cannot_work_is_refused(self):
        before = set(self.tree.rglob("*"))
        for name, words in (("gamma", "taken"), ("filter", "taken"), ("gpu", "taken"), ("delete", "C++"),
                            ("My-Blur", "lower-case"), ("", "lower-case")):
            result = self.attempt("tools/new-operator", name)
            self.assertTrue(result.returncode == 1 and words in result.stderr, (name, result.stderr))
        self.assertEqual(set(self.tree.rglob("*")), before)


if __name__ == "__main__":
    unittest.main()
