"""Chooses nvcc's targets and flags."""
from __future__ import annotations

import platform
import re

from compiler import SOURCE_FLAGS, Request, Toolchain, Unusable, output_of, probe_error, unique

# Each target also runs on the later chips of its generation: sm_80 runs on sm_86 and sm_89.
COMMON = ["sm_75", "sm_80", "sm_90", "sm_100", "sm_120"]
JETSONS = ["sm_87", "sm_110"]


def capability(arch: str) -> int:
    return int(re.sub(r"\D", "", arch) or 0)


def choose_archs(request: Request, known: list[str]) -> list[str]:
    common = COMMON + (JETSONS if platform.machine() == "aarch64" else [])
    archs = [arch for arch in common if arch in known] if request.wants_common_archs else []
    for chip in request.present_archs:
        # A chip that is newer than the compiler runs the PTX of an older one.
        archs += sorted((arch for arch in known if capability(arch) <= capability(chip)), key=capability)[-1:]
    return unique(sorted(archs, key=capability) + request.named_archs)


def target_flags(archs: list[str]) -> list[str]:
    """Returns the -gencode flags. The last target also gets PTX, which the driver compiles for new chips."""
    flags = []
    for arch in archs:
        virtual = arch.replace("sm_", "compute_")
        flags.append(f"-gencode=arch={virtual},code=[{arch}{',' + virtual if arch == archs[-1] else ''}]")
    return flags


def chips_served(flags: list[str]) -> list[str]:
    """The targets that the flags ask for, of which -Dgpu_args may have added some."""
    lists = re.findall(r"\bcode=(\S+)", " ".join(flags))
    return unique(re.findall(r"(?:sm|compute)_\d+[af]?", " ".join(lists)))


def find(request: Request) -> Toolchain:
    nvcc = request.compiler
    if not nvcc:
        raise Unusable("nvcc was not found. Install CUDA 12 or later, or name its nvcc with -Dgpu_compiler")
    known = re.findall(r"^sm_\d+$", output_of(nvcc, "--list-gpu-code"), re.MULTILINE)
    archs = choose_archs(request, known)
    too_old = [chip for chip in request.present_archs
               if all(capability(chip) < capability(arch) for arch in known)]
    complaint = f"{nvcc} cannot compile for {', '.join(too_old or COMMON)}. Use a version of CUDA that can"
    if not archs:
        raise Unusable(complaint)

    flags = [*SOURCE_FLAGS, "-x", "cu", "--expt-relaxed-constexpr", "--fmad=false",
             "-Xcompiler=" + ",".join(request.host_flags)]
    flags += ["-Werror", "all-warnings"] if request.werror else []
    all_flags = flags + target_flags(archs) + request.extra_flags
    error = (probe_error(nvcc, [*all_flags, "--dryrun"])
             or probe_error(nvcc, flags + target_flags(archs[-1:]) + request.extra_flags))
    if error:
        raise Unusable(f"{nvcc} cannot compile a kernel for {', '.join(archs)} ({error}). "
                       "Check -Dgpu_archs, and that this CUDA supports the host's compiler")
    return Toolchain(nvcc, all_flags, archs, chips_served(all_flags), [complaint] if too_old else [])
