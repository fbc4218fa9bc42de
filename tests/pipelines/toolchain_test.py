"""How setup detects chips and chooses a GPU tool chain, on machines that are made up of files and scripts."""
import argparse
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "common/gpu/toolchain"))

import choose  # noqa: E402
import detect  # noqa: E402
import rocm  # noqa: E402
from compiler import Unusable  # noqa: E402

# Like clang, it needs a bitcode file for each chip.
CLANG = """
for word; do case $word in
  -print-resource-dir) echo "RESOURCES"; exit ;;
  --rocm-device-lib-path=*) libraries=${word#*=} ;;
  --offload-arch=*) [ -f "$libraries/${word#*=}.bc" ] || { echo "error: no library: $word"; exit 1; } ;;
esac; done
"""
NVCC = r"""
case "$*" in
  --list-gpu-code) printf 'sm_%s\n' 75 80 86 89 90 ;;
  *sm_120*) echo "nvcc fatal   : Unsupported gpu architecture"; exit 1 ;;
esac
"""
BROKEN = """case "$*" in *-###*|*-print-*) ;; *) echo "error: ld.lld is missing"; exit 1 ;; esac"""


class MadeUpMachine(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.prefix = self.top / "rocm"
        self.enterContext(mock.patch.dict(os.environ, {"PATH": f"{self.top}/bin"}, clear=True))

    def write(self, name, text=""):
        path = self.top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def program(self, name, script):
        path = self.write(name, f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return str(path)


class Detection(MadeUpMachine):
    def add_nodes(self, *versions):
        for node, version in enumerate(versions):
            self.write(f"sys/class/kfd/kfd/topology/nodes/{node}/properties",
                       f"simd_count 4\ngfx_target_version {version}\nvendor_id 4098\n")

    def test_the_amd_driver_names_each_chip_once(self):
        self.add_nodes(0, 110000, 100306, 90010, 90012, 120001, 110000)
        self.assertEqual(detect.amd_chips(self.top), [], "a container that was given no GPU")
        self.write("dev/kfd")
        self.assertEqual(detect.amd_chips(self.top), ["gfx1100", "gfx1036", "gfx90a", "gfx90c", "gfx1201"])

    def test_rocminfo_serves_where_the_driver_does_not(self):
        self.program("opt/rocm/bin/rocminfo", "printf '  Name:   %s   \\n' 'AMD Ryzen 7' gfx1151 "
                     "amdgcn-amd-amdhsa--gfx1151 amdgcn-amd-amdhsa--gfx11-generic")
        self.assertEqual(detect.amd_chips(self.top), ["gfx1151"])

    def test_an_override_adds_its_chip(self):
        os.environ["HSA_OVERRIDE_GFX_VERSION"] = "10.3.0"
        self.assertEqual(detect.amd_chips(self.top), [])
        self.write("dev/kfd")
        self.add_nodes(100301)
        self.assertEqual(detect.amd_chips(self.top), ["gfx1031", "gfx1030"])

    def test_nvidia_chips(self):
        nvcc = self.program("cuda/nvcc", NVCC)
        self.program("bin/nvidia-smi", "echo 'NVIDIA-SMI has failed'; exit 9")
        self.assertEqual(detect.nvidia_chips(nvcc), [])
        self.program("cuda/__nvcc_device_query", "printf 87")
        self.assertEqual(detect.nvidia_chips(nvcc), ["sm_87"])
        self.program("bin/nvidia-smi", "printf '12.0\\n8.6\\n8.6\\n'")
        self.assertEqual(detect.nvidia_chips(nvcc), ["sm_120", "sm_86"])


class Choice(MadeUpMachine):
    def setUp(self):
        super().setUp()
        self.amd = self.enterContext(mock.patch("detect.amd_chips", return_value=[]))
        self.nvidia = self.enterContext(mock.patch("detect.nvidia_chips", return_value=[]))
        prefixes = rocm.prefixes  # This machine's own ROCm must not take part
        self.enterContext(mock.patch("rocm.prefixes", lambda *arguments: [
            path for path in prefixes(*arguments) if path.is_relative_to(self.top)]))

    def add_hip(self, major, minor):
        os.environ["ROCM_PATH"] = str(self.prefix)
        self.write(f"rocm/lib/libamdhip64.so.{major}")
        self.write("rocm/include/hip/hip_version.h",
                   f"#define HIP_VERSION_MAJOR {major}\n#define HIP_VERSION_MINOR {minor}\n")

    def add_libraries(self, folder, chips):
        for name in ["ocml", *chips.split()]:
            self.write(f"{folder}/amdgcn/bitcode/{name}.bc")
        return str(self.top / folder / "amdgcn/bitcode")

    def add_clang(self, name, resources="nowhere"):
        return self.program(name, CLANG.replace("RESOURCES", str(self.top / resources)))

    def chosen(self, gpu, archs="", **more):
        options = {"gpu": gpu, "arch": archs.split(), "flag": [], "compiler": "", "nvcc": "", "werror": False}
        return choose.choose(argparse.Namespace(**{**options, **more}))

    def test_a_compiler_with_its_own_libraries_beats_a_newer_one_without(self):
        self.add_hip(5, 7)
        self.add_clang("bin/clang++-19")
        pair = self.add_clang("bin/clang++-17", "llvm-17"), self.add_libraries("llvm-17", "gfx1030 gfx1100")
        self.add_libraries("rocm", "gfx1030")
        _, toolchain = self.chosen("amd")
        self.assertEqual((toolchain.compiler, toolchain.device_libraries), pair)
        self.assertEqual(toolchain.archs, ["gfx1030", "gfx1100"])
        self.assertIn("-mcode-object-version=4", toolchain.flags)

    def test_the_compiler_of_a_rocm_folder_comes_first_and_brings_an_rpath(self):
        self.add_hip(6, 1)
        self.add_clang("bin/clang++-17", "llvm-17")
        self.add_libraries("llvm-17", "gfx1030")
        pair = self.add_clang("rocm/llvm/bin/clang++"), self.add_libraries("rocm", "gfx1030")
        _, toolchain = self.chosen("amd")
        self.assertEqual((toolchain.compiler, toolchain.device_libraries), pair)
        self.assertEqual(toolchain.rpath, f"{self.prefix}/lib")

    def test_generic_targets_are_used_only_if_the_runtime_loads_them(self):
        self.add_clang("rocm/llvm/bin/clang++")
        self.add_libraries("rocm", "gfx942 gfx1100 gfx1101 gfx1201 gfx11-generic")
        self.add_hip(6, 3)
        self.assertEqual(self.chosen("amd")[1].archs, ["gfx942", "gfx1100", "gfx1101", "gfx1201"])
        self.assertRaisesRegex(Unusable, "need ROCm 6.4", self.chosen, "amd", "gfx11-generic")
        self.add_hip(6, 4)
        _, toolchain = self.chosen("amd")
        self.assertEqual(toolchain.archs, ["gfx942", "gfx1201", "gfx11-generic"])
        self.assertIn("-mcode-object-version=6", toolchain.flags)
        self.assertLessEqual({"gfx942", "gfx1100", "gfx1103", "gfx1151", "gfx1201"}, set(toolchain.chips))

    def test_the_amd_chips_that_are_present_are_built_for(self):
        self.add_hip(6, 1)
        self.add_clang("rocm/llvm/bin/clang++")
        self.add_libraries("rocm", "gfx803 gfx1030 gfx1036 gfx1100")
        self.amd.return_value = ["gfx1100", "gfx803"]
        for archs, expected in (("", "gfx1100 gfx803"), ("native", "gfx1100 gfx803"), ("gfx1030", "gfx1030"),
                                ("all", "gfx1030 gfx1036 gfx1100 gfx803")):
            self.assertEqual(self.chosen("amd", archs)[1].archs, expected.split())
        added = self.chosen("amd", "gfx1030", flag=["--offload-arch=gfx1036"])
        self.assertEqual(added[1].chips, ["gfx1030", "gfx1036"])

    def test_a_chip_that_the_compiler_lacks_is_named(self):
        self.add_hip(5, 7)
        self.add_clang("rocm/llvm/bin/clang++")
        self.add_libraries("rocm", "gfx1100")
        self.assertRaisesRegex(Unusable, "cannot compile for gfx1201", self.chosen, "amd", "gfx1100 gfx1201")
        self.amd.return_value = ["gfx1201"]
        self.assertRaisesRegex(Unusable, "cannot compile for gfx1201", self.chosen, "amd")
        self.amd.return_value = ["gfx1100", "gfx1152"]
        _, toolchain = self.chosen("amd")
        self.assertEqual(toolchain.archs, ["gfx1100"])
        self.assertRegex(*toolchain.warnings, "cannot compile for gfx1152.*HIP_VISIBLE_DEVICES")

    def test_a_compiler_that_fails_gives_way_to_the_next(self):
        self.add_hip(5, 2)
        self.add_libraries("rocm", "gfx1030")
        self.program("bin/clang++-19", BROKEN)
        self.assertRaisesRegex(Unusable, "cannot compile a kernel .*ld.lld is missing", self.chosen, "amd")
        working = self.add_clang("bin/clang++-18")
        self.assertEqual(self.chosen("amd")[1].compiler, working)

    def test_nvidia_targets(self):
        nvcc = self.program("bin/nvcc", NVCC)
        for present, archs, chips in (("", "", "sm_75 sm_80 sm_90 compute_90"),
                                      ("sm_89 sm_75", "", "sm_75 sm_89 compute_89"),
                                      ("sm_120", "", "sm_90 compute_90"),
                                      ("sm_89", "sm_80", "sm_80 compute_80")):
            self.nvidia.return_value = present.split()
            self.assertEqual(self.chosen("nvidia", archs, nvcc=nvcc)[1].chips, chips.split())
        self.assertRaisesRegex(Unusable, "Unsupported gpu", self.chosen, "nvidia", "sm_120 sm_75", nvcc=nvcc)
        self.nvidia.return_value = ["sm_61"]
        self.assertRaisesRegex(Unusable, "cannot compile for sm_61", self.chosen, "nvidia", nvcc=nvcc)

    def test_auto_follows_the_hardware(self):
        vendor, toolchain = self.chosen("auto")
        self.assertEqual((vendor, toolchain.warnings), ("none", []))
        self.amd.return_value = ["gfx1030"]
        vendor, toolchain = self.chosen("auto")
        self.assertEqual(vendor, "none")
        self.assertRegex(*toolchain.warnings, "no AMD support.*Install ROCm")

        self.add_hip(6, 1)
        self.add_clang("rocm/llvm/bin/clang++")
        self.add_libraries("rocm", "gfx1030")
        nvcc = self.program("bin/nvcc", NVCC)
        self.assertEqual(self.chosen("auto", nvcc=nvcc)[0], "amd")
        self.amd.return_value = []
        self.assertEqual(self.chosen("auto", nvcc=nvcc)[0], "nvidia")
        self.assertEqual(self.chosen("auto", "gfx1030", nvcc=nvcc)[0], "amd")


class Setup(unittest.TestCase):
    def test_a_broken_tool_chain_stops_setup_unless_the_gpu_is_auto(self):
        top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (top / "include/hip").mkdir(parents=True)
        (top / "include/hip/hip_version.h").write_text("#define HIP_VERSION_MAJOR 6\n")
        (top / "clang++").write_text(f"#!/bin/sh\n{BROKEN}\n")
        (top / "clang++").chmod(0o755)

        def setup(gpu):
            return subprocess.run(["meson", "setup", top / gpu, ROOT, "-Dtests=disabled", f"-Dgpu={gpu}",
                                   f"-Dgpu_compiler={top}/clang++", "-Dgpu_archs=gfx1030"],
                                  capture_output=True, text=True, check=False)

        result = setup("amd")
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stdout, "ERROR: .*-Dgpu=amd cannot be built: .*ld.lld is missing")
        result = setup("auto")
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertRegex(result.stdout, "WARNING: This build has no AMD support: .*ld.lld is missing")
        self.assertRegex(result.stdout, r"GPU +: none\n")


if __name__ == "__main__":
    unittest.main()
