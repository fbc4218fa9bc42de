"""Times hipcvinfer beside the model alone, and many streams beside one Python process for each.

Usage: inference.py FRAME.nv12 STREAMS MODEL...

The frame is 1920x1080, such as tools/bench's build/bench/results/footage.nv12. A model is YuNet or YOLOX.
It needs onnxruntime and OpenCV for Python, and GST_PLUGIN_PATH and HIPCV_ONNXRUNTIME set to the same version.
"""

import multiprocessing
import os
import re
import subprocess
import sys
import time
from pathlib import Path

os.environ.update(ORT_DISABLE_TELEMETRY="1", OPENBLAS_NUM_THREADS="1")
import cv2  # noqa: E402
import numpy as np  # noqa: E402
import onnxruntime  # noqa: E402

FRAMES = 200
TURNS = 40


class Detector:
    """What a user would write, tuned: one thread, and an input that is allocated once."""

    def __init__(self, model, frame):
        cv2.setNumThreads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self.name, self.side = self.session.get_inputs()[0].name, self.session.get_inputs()[0].shape[3]
        self.is_yunet = len(self.session.get_outputs()) > 1
        self.nv12 = np.fromfile(frame, np.uint8).reshape(-1, 1920)
        self.input = np.full((1, 3, self.side, self.side), 0 if self.is_yunet else 114, np.float32)
        self.cells = np.array(
            [
                (x, y, stride)
                for stride in (8, 16, 32)
                for y in range(self.side // stride)
                for x in range(self.side // stride)
            ],
            np.float32,
        )

    def infer(self):
        return self.session.run(None, {self.name: self.input})

    def detect(self):
        small = cv2.resize(cv2.cvtColor(self.nv12, cv2.COLOR_YUV2BGR_NV12), (self.side, self.side * 9 // 16))
        self.input[0, :, : len(small)] = small.transpose(2, 0, 1)
        outputs = self.infer()
        if self.is_yunet:
            face, thing, boxes = (np.concatenate(outputs[first:first + 3], 1)[0] for first in (0, 3, 6))
            scores = (face * thing)[:, 0]
            sure = np.flatnonzero(scores > 0.36)
            scores = scores[sure]
        else:
            boxes = outputs[0][0]
            sure = np.flatnonzero(boxes[:, 4] > 0.3)
            scores = boxes[sure, 4] * boxes[sure, 5:].max(1, initial=0)
        sizes = np.exp(boxes[sure, 2:4]) * self.cells[sure, 2:]
        corners = (boxes[sure, :2] + self.cells[sure, :2]) * self.cells[sure, 2:] - sizes / 2
        return cv2.dnn.NMSBoxes(np.c_[corners, sizes], scores, 0.3, 0.45)


def memory_of(process):
    """Returns megabytes. A page that processes share is divided among them, where the system says so."""
    rollup = Path(f"/proc/{process}/smaps_rollup")
    text = rollup.read_text() if rollup.exists() else Path(f"/proc/{process}/smaps").read_text()
    return sum(int(size) for size in re.findall(r"^Pss: +(\d+)", text, re.MULTILINE)) / 1000


def our_streams(model, frame, streams, frames, settings=""):
    """Returns the seconds after each stream's first frame, and the most memory seen."""
    line = (
        f"filesrc location={frame} blocksize=3110400 ! rawvideoparse format=nv12 width=1920 height=1080 "
        f"! imagefreeze num-buffers={frames + 1} ! hipcvinfer model={model} {settings} ! fakesink "
    ) * streams
    memory = 0
    with subprocess.Popen(
        ["gst-launch-1.0", "--no-position", *line.split()], stdout=subprocess.PIPE, text=True
    ) as run:
        while streams > 1 and run.poll() is None:
            time.sleep(0.5)
            try:
                memory = max(memory, memory_of(run.pid))
            except OSError:
                break
        hours, minutes, seconds = re.search(
            r"Execution ended after (\d+):(\d+):([\d.]+)", run.stdout.read()
        ).groups()
    assert run.returncode == 0
    return (int(hours) * 60 + int(minutes)) * 60 + float(seconds), memory


def python_stream(model, frame, barrier):
    detector = Detector(model, frame)
    detector.detect()
    barrier.wait()
    for _ in range(FRAMES):
        detector.detect()
    barrier.wait()
    barrier.wait()


def python_streams(model, frame, streams):
    context = multiprocessing.get_context("spawn")
    barrier = context.Barrier(streams + 1)
    processes = [context.Process(target=python_stream, args=(model, frame, barrier)) for _ in range(streams)]
    for process in processes:
        process.start()
    barrier.wait()
    start = time.perf_counter()
    barrier.wait()
    result = time.perf_counter() - start, sum(memory_of(process.pid) for process in processes)
    barrier.wait()
    for process in processes:
        process.join()
    return result


def seconds_each(work, count):
    start = time.perf_counter()
    for _ in range(count):
        work()
    return (time.perf_counter() - start) / count


def main(frame, streams, *models):
    for model in models:
        detector = Detector(model, frame)
        # A run of a few frames takes out of our time what a session spends on its first ones.
        turns = [
            [seconds_each(work, TURNS) for work in (detector.infer, detector.detect)]
            + [our_streams(model, frame, 1, count, "n-threads=1")[0] / TURNS for count in (4, 4 + TURNS)]
            for _ in range(6)
        ]
        alone, python, start, ours = 1000 * np.min(turns, 0)
        ours -= start
        print(
            f"{Path(model).name}, one thread: the model alone {alone:.2f} ms; ours {ours:.2f} ms, "
            f"{ours / alone - 1:+.1%}; Python {python:.2f} ms, {python / alone - 1:+.1%}",
            flush=True,
        )
        count = int(streams)
        turns = [
            (our_streams(model, frame, count, FRAMES), python_streams(model, frame, count)) for _ in range(2)
        ]
        (our_time, our_memory), (their_time, their_memory) = np.min(turns, 0)
        print(
            f"{count} streams: ours {count * FRAMES / our_time:.0f} frames a second in {our_memory:.0f} MB; "
            f"Python {count * FRAMES / their_time:.0f} in {their_memory:.0f} MB; "
            f"{their_time / our_time:.2f}x the frames in "
            f"{our_memory / their_memory:.2f} of the memory",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
