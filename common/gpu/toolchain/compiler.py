"""Code shared by the searches for AMD's and NVIDIA's tool chains."""
from __future__ import annotations

import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE_FLAGS = ["-std=c++20", "-O3", "-DNDEBUG", f"-I{HERE.parents[2]}"]
HOST_FLAGS = ["-fPIC", "-fvisibility=hidden", "-ffp-contract=off", "-Wall", "-Wextra"]


class Unusable(Exception):
    """A tool chain is absent or does not work. The text says why, and what to do."""


@dataclass
class Request:
    """The build options, and the chips of one vendor that this machine has."""
    compiler: str
    archs: list[str]
    extra_flags: list[str]
    werror: bool
    present: list[str]

    @property
    def named_archs(self) -> list[str]:
        return [arch for arch in self.archs if arch not in ("native", "all")]

    @property
    def present_archs(self) -> list[str]:
        return self.present if not self.archs or self.archs != self.named_archs else []

    @property
    def wants_common_archs(self) -> bool:
        return "all" in self.archs or not (self.named_archs or self.present)

    @property
    def host_flags(self) -> list[str]:
        return HOST_FLAGS + (["-Werror"] if self.werror else [])


@dataclass
class Toolchain:
    """common/gpu/meson.build reads these fields by name."""
    compiler: str
    flags: list[str]
    archs: list[str]  # What the compiler is asked for
    chips: list[str]  # What the result runs on, for check_chips()
    warnings: list[str] = field(default_factory=list)
    device_libraries: str = ""
    include_folder: str = ""  # Empty where the host compiler looks anyway
    rpath: str = ""  # Empty where the dynamic linker looks anyway
    runtime: str = ""


def unique(items: list[str]) -> list[str]:
    return list(dict.fromkeys(items))


def run(*command: str) -> subprocess.CompletedProcess[str]:
    """Runs a program. One that cannot start, or that hangs, counts as having failed."""
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=300)
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 1, "", str(error))


def output_of(*command: str) -> str:
    result = run(*command)
    return result.stdout if result.returncode == 0 else ""


def probe_error(compiler: str, flags: list[str]) -> str:
    """The compiler's first complaint about probe.hip, or nothing if it has none."""
    with tempfile.TemporaryDirectory() as folder:
        result = run(compiler, *flags, "-c", str(HERE / "probe.hip"), "-o", f"{folder}/probe.o")
    lines = (result.stderr + result.stdout).splitlines()
    errors = [line for line in lines if re.search(r"\berror(:| #)|\bfatal +:", line)]
    # With -### some versions of clang report an error, and still exit with 0.
    if result.returncode == 0 and not errors:
        return ""
    return (errors or lines or [f"it ended with status {result.returncode}"])[0].strip()
