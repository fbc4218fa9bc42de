"""Finds each ROCm on this machine, and pairs its compilers with their device libraries."""
from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from compiler import output_of, unique

SYSTEM = Path("/usr")
VERSION_HEADER = "include/hip/hip_version.h"

# The distribution's compilers. On Debian 12 they have no device libraries, and we test version 19.
SYSTEM_COMPILERS = ["clang++-19", *(f"clang++-{major}" for major in range(30, 16, -1)), "clang++", "hipcc"]


@dataclass(frozen=True)
class Installation:
    prefix: Path  # The folder of HIP's headers and runtime
    compiler: str
    device_libraries: Path | None  # If None, the compiler must find them

    @property
    def version(self) -> tuple[int, ...]:
        header = (self.prefix / VERSION_HEADER).read_text()
        return tuple(map(int, re.findall(r"#define HIP_VERSION_M(?:AJ|IN)OR +(\d+)", header)))

    @property
    def runtime(self) -> Path | None:
        patterns = (f"{folder}/libamdhip64.so.{self.version[0]}" for folder in ("lib/*-gnu", "lib64", "lib"))
        return next((path for pattern in patterns for path in self.prefix.glob(pattern)), None)


def prefixes(compiler: str, flags: list[str]) -> list[Path]:
    """Lists ROCm folders: those that the user named, then AMD's packages, and then the distribution's."""
    def around(program: str | None) -> list[str]:
        return [str(path) for path in Path(program).resolve().parents if path != SYSTEM] if program else []

    places = [flag.partition("=")[2] for flag in flags if flag.startswith("--rocm-path=")]
    places += [*around(compiler), os.environ.get("ROCM_PATH", ""), "/opt/rocm"]
    places += [*around(shutil.which("hipcc")), str(SYSTEM)]
    return [Path(place) for place in unique(places) if place and Path(place, VERSION_HEADER).is_file()]


def first_with_bitcode(folders: list[Path]) -> Path | None:
    return next((folder for folder in folders if (folder / "ocml.bc").is_file()), None)


def own_libraries(compiler: str) -> Path | None:
    """Finds device libraries in clang's resource folder, as on Debian 13, Ubuntu 24.04, Fedora, ROCm 6.2+."""
    # Without a chip, hipcc would look for a GPU.
    resources = output_of(compiler, "-print-resource-dir", "--offload-arch=gfx900").strip()
    folders = [Path(resources, "amdgcn/bitcode"), Path(resources, "lib/amdgcn/bitcode")]
    return first_with_bitcode(folders) if resources else None


def shared_libraries(prefix: Path) -> Path | None:
    """Finds device libraries under `prefix`. The oldest are safest, as clang reads older LLVM bitcode."""
    patterns = ["amdgcn/bitcode", "lib*/amdgcn/bitcode", "lib/*/amdgcn/bitcode",
                "lib/llvm-*/lib/clang/*/amdgcn/bitcode"]
    return first_with_bitcode([path for pattern in patterns for path in sorted(prefix.glob(pattern))])


def installations(named_compiler: str, flags: list[str]) -> Iterator[Installation]:
    """Yields each usable pair of a ROCm folder and a compiler, the most promising first."""
    for prefix in prefixes(named_compiler, flags):
        bundled = [str(prefix / llvm / "bin/clang++") for llvm in ("llvm", "lib/llvm", "lib64/rocm/llvm")]
        for names in [[named_compiler]] if named_compiler else [bundled, SYSTEM_COMPILERS]:
            compilers = unique([path for name in names if (path := shutil.which(name))])
            paired = {compiler: own_libraries(compiler) for compiler in compilers}
            for compiler in sorted(compilers, key=lambda compiler: paired[compiler] is None):
                yield Installation(prefix, compiler, paired[compiler] or shared_libraries(prefix))
