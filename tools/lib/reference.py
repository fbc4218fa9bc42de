"""Writes reference.md and images/elements/ in a folder, from the plugin that GStreamer finds.

Usage: reference.py FOLDER

An element's launch line is the comment that opens its source file, with a picture at each end.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from html import escape
from pathlib import Path

import gi
from PIL import Image

gi.require_version("Gst", "1.0")
from gi.repository import GObject, Gst  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
SHARED = ("backend", "device-id", "n-threads", "fuse", "active-backend")
HEADING = "| Property | Default | Values | Description |\n|---|---|---|---|"
OPENING = """# Element reference

This page lists every element and property, with the descriptions that `gst-inspect-1.0` shows.
[What all elements share](elements.md) explains lists, colours, 8-bit levels and changes while playing.

Each example runs in [`examples/`](examples), and turns the picture on the left into the one on the right.
For `hipcvinfer`, first run [`make_model.py`](examples/make_model.py) there to get `orange.onnx`.
The portrait is NASA's, and is in the public domain. `tools/reference` generates this page from the plugin."""


def plain(text: str) -> str:
    return re.sub(r"([*|_])", r"\\\1", escape(text, quote=False))


def default_and_range(spec: GObject.ParamSpec) -> tuple[str, str]:
    if spec.value_type.is_a(GObject.TYPE_ENUM):
        # PyGObject 3.42 has only the attribute, which in 3.50 is a plain number.
        default = spec.get_default_value() if hasattr(spec, "get_default_value") else spec.default_value
        choices = default.__enum_values__.values()
        return (f"`{default.value_nick}`",
                "<br>".join(f"`{choice.value_nick}`: {plain(choice.value_name)}" for choice in choices))
    if spec.value_type == GObject.TYPE_BOOLEAN:
        return str(spec.default_value).lower(), "true or false"
    if spec.value_type == GObject.TYPE_UINT64:
        return "-1", "Nanoseconds, or -1"
    if spec.value_type == GObject.TYPE_UINT and spec.name != "zorder":
        return f"`{spec.default_value:#010x}`", "A colour"
    if spec.value_type == GObject.TYPE_STRING:
        return f"`{spec.default_value}`" if spec.default_value else "", "Text"
    if spec.value_type.name == "GstValueArray":
        return "", "A list of numbers"
    if spec.minimum < -1e38:
        return f"{spec.default_value:.10g}", "Any number"
    return f"{spec.default_value:.10g}", f"{spec.minimum:.10g} to {spec.maximum:.10g}"


def table_of(specs: list[GObject.ParamSpec]) -> str:
    rows = ["| `{}` | {} | {} | {} |".format(spec.name, *default_and_range(spec), plain(spec.blurb))
            for spec in sorted(specs, key=lambda spec: str(spec.name))]
    return "\n".join([HEADING, *rows]) if rows else "It has no properties of its own."


def own_properties(name: str) -> list[GObject.ParamSpec]:
    element = Gst.ElementFactory.make(name)
    parents = {spec.name for spec in GObject.list_properties(element.__gtype__.parent)}
    return [spec for spec in element.list_properties() if spec.name not in parents]


def pad_tables(name: str) -> list[str]:
    """Returns the table of an element's pad properties, with its lead-in, if it has any."""
    element = Gst.ElementFactory.make(name)
    template = element.get_pad_template("sink_%u")
    pad = element.request_pad(template, None, None) if template else None
    if not pad or not pad.__gtype__.name.startswith("GstHipCv"):
        return []
    parents = {spec.name for spec in GObject.list_properties(pad.__gtype__.parent)}
    return ["Each `sink_%u` pad has these:",
            table_of([spec for spec in pad.list_properties() if spec.name not in parents])]


def pads_of(factory: Gst.ElementFactory) -> str:
    rows = ["| Pad | Media type |", "|---|---|"]
    pads = factory.get_static_pad_templates()
    for pad in sorted(pads, key=lambda pad: (-pad.direction, pad.name_template)):
        first = pad.get_caps().to_string().split(";")[0]
        kind = re.split(r"[,(]", first)[0]
        rows.append(f"| `{pad.name_template}` | {plain(kind)} |")
    return "\n".join(rows)


def launch_line(name: str) -> str:
    source = next(ROOT.glob(f"gst/elements/*/{name.removeprefix('hipcv')}.cpp")).read_text(encoding="utf-8")
    line = " ".join(source.split("#include")[0].replace("//", " ").split())
    sink = "filesink location=out.raw" if "layout=nhwc" in line else "pngenc ! filesink location=out.png"
    return line.replace("videotestsrc", "filesrc location=in.png ! pngdec", 1).replace("fakesink", sink)


def picture_from(line: str) -> Image.Image:
    """A tensor is shown as a picture, with one slot under another."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(ROOT / "docs/examples", Path(name) / "examples"))
        if "orange.onnx" in line:
            subprocess.run([sys.executable, "make_model.py"], cwd=folder, check=True)
        subprocess.run(shlex.split(line), cwd=folder, check=True, stdout=subprocess.DEVNULL, timeout=60)
        if "out.png" in line:
            return Image.open(folder / "out.png").convert("RGB")
        pixels = (folder / "out.raw").read_bytes()
        width = int(re.findall(r"width=(\d+)", line)[0])
        return Image.frombytes("RGB", (width, len(pixels) // 3 // width), pixels)


def section_for(factory: Gst.ElementFactory, folder: Path) -> str:
    name = factory.get_name()
    line = launch_line(name)
    picture = f"images/elements/{name}.jpg"
    picture_from(line).save(folder / picture, quality=80)
    return "\n\n".join([
        f"## {name}",
        plain(factory.get_metadata("description")) + ".",
        f"![Before](examples/in.png) ![After {name}]({picture})",
        f"```sh\n{line}\n```",
        table_of([spec for spec in own_properties(name) if spec.name not in SHARED]),
        *pad_tables(name),
        pads_of(factory),
    ])


def main(folder: Path) -> None:
    Gst.init(None)
    features = Gst.Registry.get().get_feature_list_by_plugin("hipcv")
    factories = sorted(features, key=lambda factory: str(factory.get_name()))
    shutil.rmtree(folder / "images/elements", ignore_errors=True)
    (folder / "images/elements").mkdir(parents=True)
    parts = [
        OPENING,
        " ·\n".join("[{0}](#{0})".format(factory.get_name()) for factory in factories),
        "## Common properties",
        "Every element that reads or writes pixels has these properties as well as its own. Only elements "
        "with one input have `fuse`, and `active-backend` is read-only.",
        table_of([spec for spec in own_properties("hipcvflip") if spec.name in SHARED]),
        *(section_for(factory, folder) for factory in factories),
    ]
    (folder / "reference.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
