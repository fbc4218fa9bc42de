"""How an AMD build finds, checks and starts the HIP runtime.

HIPCV_ROCM_STANDIN is a library that takes the runtime's place, and HIPCV_CHIP is a chip that was built for.
"""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import ENVIRONMENT, FIRST_ERROR, launch

STANDIN = Path(os.environ["HIPCV_ROCM_STANDIN"])
CHIP = os.environ["HIPCV_CHIP"]
UNBUILT = "gfx9999"
SOURCE = "videotestsrc num-buffers=2 pattern=white ! video/x-raw,format=GRAY8,width=8,height=2"
ON_GPU = f"{SOURCE} ! hipcvgamma gamma=2 backend=hip ! hipcvflip video-direction=horiz ! fakesink"
UNFUSED = ON_GPU.replace("backend=hip", "backend=hip fuse=false")


class AmdRuntime(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def environment(self, library, chips):
        """`library` hides the machine's own runtime, whichever version that is."""
        for major in range(5, 12):
            (self.folder / f"libamdhip64.so.{major}").unlink(missing_ok=True)
            (self.folder / f"libamdhip64.so.{major}").symlink_to(library)
        search = os.pathsep.join(filter(None, [str(self.folder), os.environ.get("LD_LIBRARY_PATH")]))
        return {"LD_LIBRARY_PATH": search, "HIPCV_STANDIN_CHIPS": chips}

    def without_runtime(self):
        (self.folder / "empty").touch()
        return self.environment(self.folder / "empty", CHIP)

    def run_on_gpu(self, environment, preamble="", line=UNFUSED):
        """Returns the launches, and then the error if there is one."""
        script = preamble + FIRST_ERROR
        return subprocess.run([sys.executable, "-c", script, *line.split()], text=True, check=True,
                              timeout=60, stdout=subprocess.PIPE, env={**ENVIRONMENT, **environment}).stdout

    def assert_launched(self, output):
        self.assertRegex(output, r"\A(launched \S*curves\S* with \d+ threads\n"
                                 r"launched \S*flip\S* with \d+ threads\n){2}\Z")

    def test_kernels_are_registered_and_launched(self):
        self.assert_launched(self.run_on_gpu(self.environment(STANDIN, CHIP)))

    def test_a_fused_chain_is_one_launch_a_frame(self):
        self.assertRegex(self.run_on_gpu(self.environment(STANDIN, CHIP), line=ON_GPU),
                         r"\A(launched \S*gather\S* with \d+ threads\n){2}\Z")

    def test_a_chip_with_no_kernels_is_an_error_and_not_an_abort(self):
        self.assertRegex(self.run_on_gpu(self.environment(STANDIN, UNBUILT)),
                         rf"\A.*GPU 0 .*chip {UNBUILT},.*-Dgpu_archs={UNBUILT},.*HIP_VISIBLE_DEVICES\n\Z")

    def test_so_is_a_second_gpu_with_none(self):
        self.assertRegex(self.run_on_gpu(self.environment(STANDIN, f"{CHIP} {UNBUILT}")),
                         rf"\A.*GPU 1 .*chip {UNBUILT},.*-Dgpu_archs=\w+,{UNBUILT},.*HIP_VISIBLE_DEVICES")

    def test_with_no_runtime_the_plugin_loads_and_runs_on_the_host(self):
        result = launch(f"{SOURCE} ! hipcvlinear gain=0 offset=77 ! fdsink", **self.without_runtime())
        self.assertEqual((list(result.stdout), result.stderr), ([77] * 32, b""))
        self.assertRegex(self.run_on_gpu(self.without_runtime()),
                         "HIP runtime could not be loaded .*libamdhip64.*Install ROCm")

    def test_a_runtime_that_the_program_has_loaded_is_shared(self):
        """PyTorch's copy has a folder of its own, and may be of a later version than the build's."""
        preamble = f"import ctypes; ctypes.CDLL({str(STANDIN)!r})"
        self.assert_launched(self.run_on_gpu(self.without_runtime(), preamble))
        too_old = {**self.without_runtime(), "HIPCV_STANDIN_MAJOR": "4"}
        self.assertIn("HIP runtime could not be loaded", self.run_on_gpu(too_old, preamble))

    def test_the_plugin_neither_exports_nor_imports_a_hip_function(self):
        symbols = subprocess.check_output(["nm", "--dynamic", os.environ["HIPCV_PLUGIN"]], text=True)
        self.assertIn(" gst_plugin_hipcv_get_desc", symbols)
        self.assertNotRegex(symbols, " (__)?hip[A-Z]")


if __name__ == "__main__":
    unittest.main()
