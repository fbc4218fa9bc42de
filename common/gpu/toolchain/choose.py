"""Chooses the GPU tool chain and the chips, for common/gpu/meson.build.

It prints a line `name=value` for each result, and one for each item of a list.
"""
from __future__ import annotations

import argparse
from dataclasses import asdict
from pathlib import Path

import amd
import detect
import nvidia
import rocm
from compiler import Request, Toolchain, Unusable


def requests(options: argparse.Namespace) -> dict[str, Request]:
    """Returns a request for each vendor that is worth trying, the likeliest first."""
    named = options.compiler
    vendors = ["nvidia", "amd"] if options.gpu == "auto" else [options.gpu]
    if options.gpu == "auto" and any(arch.startswith(("gfx", "sm_")) for arch in options.arch):
        vendors = ["amd" if any(arch.startswith("gfx") for arch in options.arch) else "nvidia"]
    elif options.gpu == "auto" and named:
        vendors = ["nvidia" if "nvcc" in Path(named).name else "amd"]

    found = {}
    for vendor in vendors:
        compiler = named or (options.nvcc if vendor == "nvidia" else "")
        present = detect.nvidia_chips(compiler) if vendor == "nvidia" else detect.amd_chips()
        found[vendor] = Request(compiler, options.arch, options.flag, options.werror, present)
    amd_is_first = "amd" in found and found["amd"].present
    return dict(reversed(found.items())) if amd_is_first else found


def is_expected(vendor: str, request: Request) -> bool:
    """Whether the user may well expect a build for this vendor, and should hear why there is none."""
    has_tools = vendor == "amd" and rocm.prefixes("", request.extra_flags)
    return bool(request.present or request.compiler or request.archs or has_tools)


def choose(options: argparse.Namespace) -> tuple[str, Toolchain]:
    warnings = []
    for vendor, request in requests(options).items():
        try:
            toolchain = amd.find(request) if vendor == "amd" else nvidia.find(request)
        except Unusable as failure:
            if options.gpu != "auto":
                raise
            if is_expected(vendor, request):
                warnings.append(f"This build has no {vendor.upper()} support: {failure}")
            continue
        toolchain.warnings = warnings + toolchain.warnings
        return vendor, toolchain
    return "none", Toolchain("", [], [], [], warnings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", choices=["auto", "amd", "nvidia"], default="auto")
    parser.add_argument("--compiler", default="", help="the value of -Dgpu_compiler")
    parser.add_argument("--nvcc", default="", help="the nvcc that Meson has found")
    parser.add_argument("--arch", action="append", default=[], help="an item of -Dgpu_archs")
    parser.add_argument("--flag", action="append", default=[], help="an item of -Dgpu_args")
    parser.add_argument("--werror", action="store_true")
    try:
        vendor, toolchain = choose(parser.parse_args())
    except Unusable as failure:
        print(f"error={failure}")
        return
    for name, value in {"gpu": vendor, **asdict(toolchain)}.items():
        for item in value if isinstance(value, list) else [value]:
            if item:
                print(f"{name}={item}")


if __name__ == "__main__":
    main()
