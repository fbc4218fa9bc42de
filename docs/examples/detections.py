#!/usr/bin/env python3
"""Attaches a detection to in.png, mirrors the picture, and reads the detection back. It writes out.png."""
import ctypes
import struct
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import GLib, Gst, GstVideo  # noqa: E402


def with_face(frame: Gst.Buffer) -> Gst.Buffer:
    parts = Gst.BufferCopyFlags  # This copy shares the frame's pixels
    buffer = frame.copy_region(parts.FLAGS | parts.TIMESTAMPS | parts.META | parts.MEMORY,
                               0, frame.get_size())
    region = GstVideo.buffer_add_video_region_of_interest_meta(buffer, "face", 108, 44, 64, 76)
    for text in ("detection, confidence=0.75", "object_id, id=7", "draw, color=(uint)0xff00ff00",
                 "keypoints, points=<127.0,70.0, 153.0,74.0>"):
        region.add_param(Gst.Structure.new_from_string(text))
    embedding = Gst.Structure.new_empty("embedding")
    embedding.set_value("data", Gst.Buffer.new_wrapped(struct.pack("2f", 0.6, 0.8)))
    region.add_param(embedding)
    return buffer


def on_sample(sink: Gst.Element, source: Gst.Element) -> Gst.FlowReturn:
    sample = sink.emit("pull-sample")
    source.set_property("caps", sample.get_caps())
    return source.emit("push-buffer", with_face(sample.get_buffer()))


class RegionHead(ctypes.Structure):
    """The first fields of a GstVideoRegionOfInterestMeta."""
    _fields_ = [("flags", ctypes.c_int), ("info", ctypes.c_void_p), ("roi_type", ctypes.c_uint32),
                ("id", ctypes.c_int)]


def regions_of(buffer: Gst.Buffer) -> Iterator[GstVideo.VideoRegionOfInterestMeta]:
    """Each region is valid only until the next is asked for, so keep its values and not the region."""
    copy = buffer.copy_region(Gst.BufferCopyFlags.META, 0, buffer.get_size())
    while meta := copy.get_meta(GstVideo.video_region_of_interest_meta_api_get_type()):
        number = RegionHead.from_address(hash(meta)).id  # A struct's hash is its address
        yield GstVideo.buffer_get_video_region_of_interest_meta_id(copy, number)
        copy.remove_meta(meta)


def items_of(fields: Gst.Structure, name: str) -> list[Any]:
    """Reads an array field. A structure in it must be copied, or it is freed along with the array."""
    _, array = fields.get_array(name)
    items = [array.get_nth(i) for i in range(array.n_values)]
    return [item.copy() if isinstance(item, Gst.Structure) else item for item in items]


def report(buffer: Gst.Buffer) -> None:
    for region in regions_of(buffer):
        print(GLib.quark_to_string(region.roi_type), region.x, region.y, region.w, region.h)
        if detection := region.get_param("detection"):
            print("confidence", detection.get_value("confidence"))
        if track := region.get_param("object_id"):
            print("track", track.get_value("id"))
        if keypoints := region.get_param("keypoints"):
            print("keypoints", *items_of(keypoints, "points"))
        if embedding := region.get_param("embedding"):
            data = embedding.get_value("data")
            print("embedding", *memoryview(data.extract_dup(0, data.get_size())).cast("f"))
    if geometry := buffer.get_custom_meta("HipCvGeometryMeta"):
        print("matrix", *items_of(geometry.get_structure(), "matrix"))


def on_output(_pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
    report(info.get_buffer())
    return Gst.PadProbeReturn.OK


def main() -> None:
    warnings.filterwarnings("ignore", ".*ValueArray")  # It is deprecated, and the only way to read an array
    Gst.init(None)
    pipeline = Gst.parse_launch(
        "filesrc location=in.png ! pngdec ! appsink name=sink emit-signals=true sync=false async=false "
        "appsrc name=source format=time block=true ! hipcvflip video-direction=horiz ! hipcvboxes name=draw "
        "! pngenc ! filesink location=out.png async=false")
    sink, source = pipeline.get_by_name("sink"), pipeline.get_by_name("source")
    sink.connect("new-sample", on_sample, source)
    sink.connect("eos", lambda _sink: source.emit("end-of-stream"))
    pipeline.get_by_name("draw").get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, on_output)
    pipeline.set_state(Gst.State.PLAYING)
    ends = Gst.MessageType.EOS | Gst.MessageType.ERROR
    end = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, ends)
    pipeline.set_state(Gst.State.NULL)
    if end.type == Gst.MessageType.ERROR:
        sys.exit(end.parse_error()[0].message)


if __name__ == "__main__":
    main()
