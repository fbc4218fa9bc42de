"""Chooses a ROCm installation, and its compiler's targets and flags."""
from __future__ import annotations

import re

from compiler import HERE, SOURCE_FLAGS, Request, Toolchain, Unusable, probe_error, unique
from rocm import SYSTEM, Installation, installations

COMMON = """
    gfx900 gfx906 gfx90c gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1012 gfx1030 gfx1031 gfx1032 gfx1034 gfx1035
    gfx1036 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1200 gfx1201""".split()

# The chips for which the HIP runtime falls back to a generic target. It has done so since ROCm 6.4.
FIRST_WITH_GENERIC_TARGETS = (6, 4)
FAMILIES = {
    "gfx9-generic": "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c".split(),
    "gfx9-4-generic": "gfx942 gfx950".split(),
    "gfx10-1-generic": "gfx1010 gfx1011 gfx1012 gfx1013".split(),
    "gfx10-3-generic": "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036".split(),
    "gfx11-generic": "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153".split(),
    "gfx12-generic": "gfx1200 gfx1201".split(),
}
COMMON_FAMILIES = ["gfx9-generic", "gfx10-1-generic", "gfx10-3-generic", "gfx11-generic", "gfx12-generic"]

NEWER_ROCM = "Install a ROCm that supports it, from AMD if the distribution's is too old"


def flags_for(rocm: Installation, request: Request, archs: list[str]) -> list[str]:
    flags = [*SOURCE_FLAGS, "-x", "hip", *request.host_flags, f"-isystem{HERE}", f"--rocm-path={rocm.prefix}"]
    if rocm.prefix != SYSTEM:  # Clang would prefer a distribution's HIP headers
        flags.append(f"-isystem{rocm.prefix}/include")
    if rocm.device_libraries and not any("-device-lib-path" in flag for flag in request.extra_flags):
        flags.append(f"--rocm-device-lib-path={rocm.device_libraries}")
    if any("-generic" in arch for arch in archs):
        flags.append("-mcode-object-version=6")
    elif rocm.version < FIRST_WITH_GENERIC_TARGETS:  # A newer clang's default may be too new for the runtime
        flags.append(f"-mcode-object-version={4 if rocm.version[0] < 6 else 5}")
    return flags + [f"--offload-arch={arch}" for arch in archs] + request.extra_flags


def target_error(rocm: Installation, request: Request, arch: str) -> str:
    """Returns why `arch` cannot be built, or "". With -### clang checks the chip and libraries only."""
    if "-generic" in arch and rocm.version < FIRST_WITH_GENERIC_TARGETS:
        return "generic targets need ROCm 6.4"
    return probe_error(rocm.compiler, [*flags_for(rocm, request, [arch]), "-###"])


def chips_served(flags: list[str]) -> list[str]:
    """The targets that the flags ask for, of which -Dgpu_args may have added some."""
    chips = []
    for arch in ",".join(re.findall(r"--(?:offload-arch|amdgpu-target)=(\S+)", " ".join(flags))).split(","):
        name, colon, features = arch.partition(":")
        chips += [chip + colon + features for chip in FAMILIES.get(name, [name])]
    return unique(chips)


def common_archs(rocm: Installation, request: Request) -> list[str]:
    families = [family for family in COMMON_FAMILIES if not target_error(rocm, request, family)]
    covered = [chip for family in families for chip in FAMILIES[family]]
    others = [chip for chip in COMMON if chip not in covered and not target_error(rocm, request, chip)]
    return others + families


def try_installation(rocm: Installation, request: Request) -> Toolchain:
    subject = f"{rocm.compiler}, with HIP {'.'.join(map(str, rocm.version))} in {rocm.prefix},"
    if rocm.device_libraries is None and target_error(rocm, request, "gfx900"):
        raise Unusable(f"{subject} has no device libraries. Install rocm-device-libs for that compiler")
    errors = {arch: target_error(rocm, request, arch) for arch in request.named_archs + request.present_archs}
    complaints = {arch: f"{subject} cannot compile for {arch} ({error}). {NEWER_ROCM}"
                  for arch, error in errors.items() if error}
    archs = [arch for arch in errors if arch not in complaints]
    for arch, complaint in complaints.items():
        if arch in request.named_archs or not (archs or request.wants_common_archs):
            raise Unusable(complaint)
    if request.wants_common_archs:
        archs = unique(common_archs(rocm, request) + archs)

    if error := probe_error(rocm.compiler, flags_for(rocm, request, archs[-1:] or ["gfx900"])):
        raise Unusable(f"{subject} cannot compile a kernel ({error}). "
                       "Install the clang, lld and device libraries that belong to that ROCm")
    flags = flags_for(rocm, request, archs)
    is_apart = rocm.prefix != SYSTEM
    return Toolchain(
        rocm.compiler, flags, archs, chips_served(flags),
        warnings=[f"{text}, or hide that GPU with HIP_VISIBLE_DEVICES" for text in complaints.values()],
        device_libraries=str(rocm.device_libraries or ""),
        include_folder=str(rocm.prefix / "include") if is_apart else "",
        rpath=str(rocm.runtime.parent if rocm.runtime else rocm.prefix / "lib") if is_apart else "",
        runtime=str(rocm.runtime or ""))


def find(request: Request) -> Toolchain:
    """Takes the first installation that serves all of the machine's chips, or else the first that works."""
    partial = []
    failures = []
    for rocm in installations(request.compiler, request.extra_flags):
        try:
            toolchain = try_installation(rocm, request)
        except Unusable as failure:
            failures.append(failure)
            continue
        if not toolchain.warnings:
            return toolchain
        partial.append(toolchain)
    if partial:
        return partial[0]
    raise failures[0] if failures else Unusable(
        "no HIP headers and compiler were found. Install ROCm (the package hipcc, and on Debian 12 also "
        "clang-19 and lld-19), or set ROCM_PATH to its folder")
