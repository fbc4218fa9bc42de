"""What worked with an earlier release still works: its interface is all here, and its region files replay.

Each folder in releases/ was written by a build of that release, and is never edited. To add a release, build
it on the oldest supported GStreamer, with the caps of every GPU memory (HIPCV_CUDA_MEMORY and
HIPCV_HIP_MEMORY defined in gst/foreign_kinds.cpp), and run this with that build's folder:

    /usr/bin/python3 tests/pipelines/release_test.py record BUILD

releases/0.1.0 comes from commit d4c6fbf, on GStreamer 1.22. A line of interface.jsonl is one fact, and lists
under "of" the elements that it holds for.
"""
import json
import os
import re
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import GLib, GObject, Gst, GstVideo  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
RELEASES = Path(__file__).resolve().parent / "releases"
FLAGS = {"readable": GObject.ParamFlags.READABLE, "writable": GObject.ParamFlags.WRITABLE,
         "controllable": Gst.PARAM_CONTROLLABLE, "playing": Gst.PARAM_MUTABLE_PLAYING}

EOS = Gst.MessageType.EOS
FRAMES = 8
PICTURES = f"videotestsrc num-buffers={FRAMES} ! video/x-raw,format=I420,width=64,height=48,framerate=25/1"
# The timestamps of an MP4 file with B-frames are not its stream time, and 0.1.0 recorded the timestamps.
STREAMS = {"raw": PICTURES, "mp4": "filesrc location=clip.mp4 ! qtdemux ! avdec_h264"}
# The release attaches these, and records them. They use each field, and leave some frames empty.
BOXES = {
    0: [{"x": 1, "y": 2, "w": 30, "h": 20, "label": "car", "confidence": 0.875, "id": 7, "track": 3},
        {"x": 5, "y": 6, "w": 7, "h": 8, "label": 'caf\u00e9, "1"', "id": 8, "parent": 7}],
    1: [{"x": 60, "y": 40, "w": 20, "h": 20, "confidence": "nan", "track": 2 ** 40}],
    4: [{"x": 0, "y": 0, "w": 64, "h": 48, "label": "", "confidence": "-inf", "id": -1}],
    5: [{"x": 9, "y": 9, "w": 0, "h": 0, "confidence": 0.1}],
    7: [{"x": 10.5, "y": 11.25, "w": 3, "h": 4, "label": "face", "confidence": 1, "track": 0}],
}


def load(plugin):
    warnings.filterwarnings("ignore", ".*ValueArray")  # It is deprecated, and the only way to read an array
    os.environ["GST_PLUGIN_PATH"] = str(plugin.parent)
    Gst.init(None)
    loaded = Gst.Plugin.load_by_name("hipcv")
    assert plugin.samefile(loaded.get_filename()), loaded.get_filename()
    return loaded


def value_of(element, spec):
    if spec.value_type.name == "GstValueArray":
        array = Gst.util_get_object_array(element, spec.name)[1]
        return [array.get_nth(i) for i in range(array.n_values)]
    value = element.get_property(spec.name)
    return value.value_nick if spec.value_type.is_a(GObject.TYPE_ENUM) else value


def property_fact(element, spec):
    fact = {"kind": "property", "name": spec.name, "type": spec.value_type.name,
            "default": value_of(element, spec)}
    if spec.owner_type != element.__gtype__:
        return fact  # The rest is GStreamer's to change
    fact["flags"] = [name for name, flag in FLAGS.items() if int(spec.flags) & int(flag)]
    if spec.value_type.is_a(GObject.TYPE_ENUM):
        values = element.get_property(spec.name).__enum_values__
        fact["values"] = [f"{value.value_nick}={number}" for number, value in values.items()]
    elif hasattr(spec, "minimum"):
        fact["range"] = [spec.minimum, spec.maximum]
    return fact


def element_facts(factory):
    element = factory.create()
    ancestors = [element.__gtype__.parent]
    while ancestors[-1] != Gst.Element.__gtype__:
        ancestors.append(ancestors[-1].parent)
    yield {"kind": "element", "name": "", "rank": factory.get_rank(),
           "is": sorted(kind.name for kind in ancestors + element.__gtype__.interfaces)}
    for pad in factory.get_static_pad_templates():
        yield {"kind": "pad", "name": pad.name_template, "direction": pad.direction.value_nick,
               "presence": pad.presence.value_nick, "caps": pad.get_caps().to_string()}
    for spec in element.list_properties():
        if spec.name not in ("name", "parent"):
            yield property_fact(element, spec)


def project_facts(source):
    for name, settings in re.findall(r"^option\('(\w+)',(.*?)description:",
                                     (source / "meson_options.txt").read_text(), re.DOTALL | re.MULTILINE):
        fields = dict(re.findall(r"(\w+): (\[.*?\]|'.*?'|\w+)", settings))
        yield {"kind": "option", "name": name, "type": fields["type"].strip("'"),
               "default": fields["value"].strip("'"),
               "values": re.findall(r"'(.*?)'", fields.get("choices", ""))}
    for path in sorted((source / "tools").iterdir()):
        if path.is_file() and os.access(path, os.X_OK):
            yield {"kind": "command", "name": f"tools/{path.name}"}
    manual = "".join(page.read_text() for page in (source / "docs").glob("*.md"))
    for name in sorted(set(re.findall(r"HipCv\w+Meta\b", manual))):
        if Gst.meta_get_info(name):
            yield {"kind": "meta", "name": name}


def interface_of(source):
    """Returns pairs of an owner and a fact, for the plugin that is loaded and the project in `source`."""
    factories = Gst.Registry.get().get_feature_list_by_plugin("hipcv")
    return [*(("project", fact) for fact in project_facts(source)),
            *((factory.get_name(), fact) for factory in sorted(factories, key=Gst.Object.get_name)
              for fact in element_facts(factory))]


def for_this_build(caps):
    """Returns recorded caps without the GPU memories that the loaded plugin was built without."""
    absent = re.findall(r"(\w+Memory): no", Gst.Plugin.load_by_name("hipcv").get_description())
    parts = [part for part in caps.split("; ") if not any(f"(memory:{name})" in part for name in absent)]
    return Gst.Caps.from_string("; ".join(parts))


def still_holds(field, old, new):
    """Caps, ranges and lists may grow. Everything else must stay as it was."""
    if field == "caps":
        return for_this_build(old).is_subset(Gst.Caps.from_string(new))
    if field == "range":
        return new[0] <= old[0] and new[1] >= old[1]
    return set(old) <= set(new) if field in ("flags", "values", "is") else old == new


def breaks(recorded, interface):
    present = {(owner, fact["kind"], fact["name"]): fact for owner, fact in interface}
    for old in recorded:
        for owner in old["of"].split():
            what = f"{owner}: {old['kind']} {old['name']}".strip()
            if (new := present.get((owner, old["kind"], old["name"]))) is None:
                yield f"{what} is gone"
                continue
            for field in sorted(old.keys() - {"of"}):
                if field not in new or not still_holds(field, old[field], new[field]):
                    yield f"{what}: {field} was {old[field]}, and is {new.get(field)}"


def play(line, look=lambda buffer: None):
    """Runs a line to its end, calls `look` with each buffer, and returns any warnings and errors."""
    pipeline = Gst.parse_launch(line)
    if sink := pipeline.get_by_name("sink"):
        sink.connect("handoff", lambda _sink, buffer, _pad: look(buffer))
    pipeline.set_state(Gst.State.PLAYING)
    complaints = []
    kinds = EOS | Gst.MessageType.ERROR | Gst.MessageType.WARNING
    while (message := pipeline.get_bus().timed_pop_filtered(60 * Gst.SECOND, kinds)).type != EOS:
        complaints.append(message.get_structure().to_string())
        if message.type == Gst.MessageType.ERROR:
            break
    pipeline.set_state(Gst.State.NULL)
    return complaints


def make_clip():
    assert not play(f"{PICTURES} ! x264enc bframes=2 b-adapt=false ! mp4mux ! filesink location=clip.mp4")


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def box_on(buffer, number):
    """Returns the region meta with that id, in the words of a region file."""
    meta = GstVideo.buffer_get_video_region_of_interest_meta_id(buffer, number)
    if meta is None:
        return None
    box = {"x": meta.x, "y": meta.y, "w": meta.w, "h": meta.h, "id": meta.id, "parent": meta.parent_id,
           "label": GLib.quark_to_string(meta.roi_type)}
    if param := meta.get_param("detection"):
        box["confidence"] = repr(param.get_value("confidence"))
    if param := meta.get_param("object_id"):
        box["track"] = param.get_value("id")
    return box


def record(build):
    source = Path(json.loads((build / "meson-info/meson-info.json").read_text())["directories"]["source"])
    folder = RELEASES / load(build / "gst/libgsthipcv.so").get_version()
    folder.mkdir(parents=True)
    owners = {}
    for owner, fact in interface_of(source):
        owners.setdefault(json.dumps(fact), []).append(owner)
    (folder / "interface.jsonl").write_text("".join(
        json.dumps({**json.loads(fact), "of": " ".join(names)}, separators=(",", ":")) + "\n"
        for fact, names in sorted(owners.items())))
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        make_clip()
        Path("in.jsonl").write_text("".join(json.dumps({"frame": number, "boxes": boxes}) + "\n"
                                            for number, boxes in BOXES.items()))
        for name, stream in STREAMS.items():
            assert not play(f'{stream} ! hipcvregions location=in.jsonl dump="{folder}/{name}-regions.jsonl" '
                            "! fakesink")


class Releases(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        load(Path(os.environ["HIPCV_PLUGIN"]))
        cls.releases = sorted(RELEASES.iterdir())
        cls.interface = interface_of(ROOT)

    def test_the_interface_is_still_there(self):
        self.assertIn(RELEASES / "0.1.0", self.releases)
        for release in self.releases:
            recorded = read_lines(release / "interface.jsonl")
            self.assertEqual({fact["kind"] for fact in recorded},
                             {"command", "element", "meta", "option", "pad", "property"})
            self.assertEqual(list(breaks(recorded, self.interface)), [], release.name)

    def test_a_break_would_be_noticed(self):
        threads = {"kind": "property", "name": "n-threads"}
        for fact in ({"kind": "property", "name": "absent"}, {**threads, "default": 1},
                     {**threads, "type": "guint"}, {**threads, "range": [-1, 8]},
                     {"kind": "property", "name": "active-backend", "flags": ["writable"]},
                     {"kind": "property", "name": "backend", "values": ["hip=1"]},
                     {"kind": "pad", "name": "sink", "caps": "video/x-raw,format=NV12,width=20000"},
                     {"kind": "pad", "name": "sink", "caps": "video/x-raw(memory:GLMemory),format=NV12"}):
            self.assertEqual(len(list(breaks([{**fact, "of": "hipcvflip"}], self.interface))), 1, fact)

    def test_region_files_replay_whole(self):
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))
        make_clip()
        for release in self.releases:
            for name, stream in STREAMS.items():
                with self.subTest(release=release.name, stream=name):
                    self.check_replay(release / f"{name}-regions.jsonl", stream)

    def check_replay(self, file, stream):
        expected = [[{"id": 0, "parent": 0, **box} for box in line["boxes"]] for line in read_lines(file)]
        self.assertEqual([len(boxes) for boxes in expected], [len(BOXES.get(n, [])) for n in range(FRAMES)])
        for box in (box for boxes in expected for box in boxes if "confidence" in box):
            box["confidence"] = repr(float(box["confidence"]))  # NaN equals itself as text
        found = []

        def look(buffer):
            count = buffer.get_n_meta(GstVideo.video_region_of_interest_meta_api_get_type())
            found.append((count, [box_on(buffer, box["id"]) for box in expected[len(found)]]))

        self.assertEqual(play(f'{stream} ! hipcvregions location="{file}" '
                              "! fakesink name=sink signal-handoffs=true", look), [])
        self.assertEqual(found, [(len(boxes), boxes) for boxes in expected])


if __name__ == "__main__":
    if sys.argv[1:2] == ["record"]:
        record(Path(sys.argv[2]).resolve())
    else:
        unittest.main()
