#!/usr/bin/env python3
"""Hands each frame's tensor to PyTorch where it lies, on the GPU.

usage: to_pytorch.py ["filesrc location=in.mp4 ! decodebin"]
"""
import sys
from types import SimpleNamespace

import gi
import torch

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

SHAPE = (1, 3, 224, 224)


def main(source: str) -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(f"{source} ! hipcvtensor backend=hip height={SHAPE[2]} width={SHAPE[3]} "
                                "! appsink name=sink sync=false max-buffers=4")
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    bus = pipeline.get_bus()

    stream = torch.cuda.Stream()
    means = []
    while not sink.get_property("eos"):
        if message := bus.pop_filtered(Gst.MessageType.ERROR):
            sys.exit(message.parse_error()[0].message)
        if (sample := sink.emit("try-pull-sample", Gst.SECOND // 10)) is None:
            continue
        memory = sample.get_buffer().peek_memory(0)

        # Work on our stream from here on waits for the tensor. This thread does not.
        address = memory.allocator.emit("device-pointer", memory, stream.cuda_stream)
        if address == 0:
            sys.exit("the tensor could not be had on the GPU")
        with torch.cuda.stream(stream):
            interface = {"data": (address, False), "shape": SHAPE, "typestr": "<f4", "version": 2}
            tensor = torch.as_tensor(SimpleNamespace(__cuda_array_interface__=interface), device="cuda")
            assert tensor.data_ptr() == address
            means.append(tensor.mean(dim=(0, 2, 3)))  # A model goes here
        # The pipeline will not write there again until that work is done, so the sample can go.
        memory.allocator.emit("device-release", memory, stream.cuda_stream)

    stream.synchronize()
    pipeline.set_state(Gst.State.NULL)
    for number, mean in enumerate(means):
        print(number, *(f"{value:.4f}" for value in mean.tolist()))


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "videotestsrc num-buffers=10 pattern=ball")
