"""Finds the chips of this machine's GPUs."""
from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from compiler import output_of, unique


def amd_chip(major: int, minor: int, stepping: int) -> str:
    return f"gfx{major}{minor:x}{stepping:x}"


def chips_of_amd_driver(root: Path) -> list[str]:
    """Lists the driver's chips without ROCm or the group render. A container with no GPU sees them too."""
    if not (root / "dev/kfd").exists():
        return []
    chips = []
    for node in sorted(root.glob("sys/class/kfd/kfd/topology/nodes/*/properties")):
        try:
            match = re.search(r"^gfx_target_version (\d+)", node.read_text(), re.MULTILINE)
        except OSError:  # A GPU that this container was not given
            continue
        if match and (version := int(match[1])) != 0:  # The CPU's node has version 0
            chips.append(amd_chip(version // 10000, version // 100 % 100, version % 100))
    return chips


def amd_chips(root: Path = Path("/")) -> list[str]:
    """Lists the AMD chips, and the one that HSA_OVERRIDE_GFX_VERSION makes ROCm treat them as."""
    chips = chips_of_amd_driver(root)
    folders = [os.environ.get("PATH", ""), f"{os.environ.get('ROCM_PATH') or root / 'opt/rocm'}/bin"]
    if rocminfo := shutil.which("rocminfo", path=os.pathsep.join(folders)):
        chips += re.findall(r"^ *Name: +(gfx\w+) *$", output_of(rocminfo), re.MULTILINE)
    override = re.fullmatch(r"(\d+)\.(\d+)\.(\d+)", os.environ.get("HSA_OVERRIDE_GFX_VERSION", ""))
    if chips and override:
        chips.append(amd_chip(*map(int, override.groups())))
    return unique(chips)


def nvidia_chips(nvcc: str) -> list[str]:
    """Asks nvidia-smi or, as older drivers and Jetsons cannot answer that, the toolkit's own program."""
    listed = output_of("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader")
    numbers = [major + minor for major, minor in re.findall(r"^(\d+)\.(\d)$", listed, re.MULTILINE)]
    if not numbers and nvcc:
        listed = output_of(str(Path(nvcc).resolve().with_name("__nvcc_device_query")))
        numbers = listed.strip().split(",") if re.fullmatch(r"\d+(,\d+)*\s*", listed) else []
    return unique([f"sm_{number}" for number in numbers])
