#!/usr/bin/env python3
"""Finds the bright part of each frame in a small tensor, and boxes it on the full-size frame.

usage: follow_light.py OUT.mp4 ["filesrc location=in.mp4 ! decodebin"]

It prints each box as: frame x y width height.
"""
import atexit
import itertools
import sys

import gi
import numpy as np
import numpy.typing as npt

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import Gst, GstVideo  # noqa: E402

SIDE = 160
BALL = "videotestsrc pattern=ball num-buffers=60 ! video/x-raw,format=NV12,width=1280,height=720"
Corners = npt.NDArray[np.float64]  # [[left, top], [right, bottom]]


def detect(tensor: npt.NDArray[np.float32]) -> list[Corners]:
    """A model goes here."""
    rows, columns = np.nonzero(tensor[0].mean(axis=0) > 0.8)
    if rows.size == 0:
        return []
    return [np.array([[columns.min(), rows.min()], [columns.max() + 1, rows.max() + 1]], float)]


def box_on_frame(corners: Corners, tensor: Gst.Buffer) -> list[int]:
    geometry = tensor.get_custom_meta("HipCvGeometryMeta").get_structure()
    _, numbers = geometry.get_array("input-matrix")
    matrix = np.array([numbers.get_nth(i) for i in range(9)]).reshape(3, 3)
    size = [geometry.get_value("input-width"), geometry.get_value("input-height")]
    points = np.clip(corners @ matrix[:2, :2].T + matrix[:2, 2], 0, size)
    start, end = np.floor(points.min(axis=0)), np.ceil(points.max(axis=0))
    return [int(number) for number in (*start, *(end - start))]


def exit_if_error(message: Gst.Message | None) -> None:
    if message is not None and message.type == Gst.MessageType.ERROR:
        error, detail = message.parse_error()
        sys.exit(f"{error.message}\n{detail}")


def pull(pipeline: Gst.Pipeline, name: str) -> Gst.Sample | None:
    sink = pipeline.get_by_name(name)
    while (sample := sink.emit("try-pull-sample", Gst.SECOND // 10)) is None:
        exit_if_error(pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR))
        if sink.get_property("eos"):
            return None
    return sample


def main(output: str, source: str = BALL) -> None:
    Gst.init(None)
    sink = "appsink sync=false async=false max-buffers=2"
    pipeline = Gst.parse_launch(
        f"{source} ! tee name=t ! queue ! {sink} name=frames "
        f"t. ! queue ! hipcvtensor width={SIDE} height={SIDE} fit=letterbox ! {sink} name=tensors qos=false "
        "appsrc name=boxed format=time ! hipcvboxes name=draw ! hipcvconvert "
        "! x264enc speed-preset=veryfast ! mp4mux ! filesink name=file async=false")
    pipeline.get_by_name("file").set_property("location", output)
    boxed = pipeline.get_by_name("boxed")
    pipeline.set_state(Gst.State.PLAYING)
    atexit.register(pipeline.set_state, Gst.State.NULL)

    for number in itertools.count():
        frame, sample = pull(pipeline, "frames"), pull(pipeline, "tensors")
        if frame is None or sample is None:
            break
        tensor = sample.get_buffer()
        values = np.frombuffer(tensor.extract_dup(0, tensor.get_size()), np.float32)

        # Metas need a buffer that nobody else holds. The pixels are not copied.
        parts = Gst.BufferCopyFlags
        buffer = frame.get_buffer().copy_region(parts.TIMESTAMPS | parts.META | parts.MEMORY, 0,
                                                frame.get_buffer().get_size())
        for corners in detect(values.reshape(1, 3, SIDE, SIDE)):
            box = box_on_frame(corners, tensor)
            GstVideo.buffer_add_video_region_of_interest_meta(buffer, "light", *box)
            print(number, *box)
        boxed.set_property("caps", frame.get_caps())
        boxed.emit("push-buffer", buffer)

        if number == 30:  # Any property can change while playing
            pipeline.get_by_name("draw").set_property("thickness", 12)

    boxed.emit("end-of-stream")
    ends = Gst.MessageType.EOS | Gst.MessageType.ERROR
    exit_if_error(pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, ends))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
