"""Runs the programs in docs/examples, and looks at their videos. HIPCV_BUILD has the compiled one."""
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from support import ENVIRONMENT, MODELS, ROOT, SCREEN, launch

EXAMPLES = ROOT / "docs/examples"
HIDE_FACES = Path(os.environ["HIPCV_BUILD"]) / "tests/pipelines/hide_faces"
FACE = np.s_[150:200, 200:250]  # Model-labelled: its middle, in the first second of the clip


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, timeout=120, check=False)


class Examples(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output = self.folder / "out put.mp4"

    def output_of(self, *command):
        result = run(*command)
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        return result.stdout

    def boxes_from(self, *command):
        return np.loadtxt(self.output_of(*command).splitlines(), int, ndmin=2)

    def frames_of(self, source, count=1000):
        raw = self.output_of("ffmpeg", "-nostdin", "-v", "error", *source, "-frames:v", str(count),
                             "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "gray", "-")
        return np.frombuffer(raw, np.uint8).reshape(-1, 720, 1280)

    def short_clip(self, frames):
        clip = self.folder / "in put.mp4"
        made = launch(f"filesrc location={SCREEN} ! decodebin ! video/x-raw "
                      f"! identity eos-after={frames + 1} ! x264enc speed-preset=veryfast "
                      f"! mp4mux ! filesink location='{clip}'")
        self.assertEqual(made.returncode, 0, made.stderr)
        return clip

    def test_python_boxes_the_ball_and_then_more_thickly(self):
        boxes = self.boxes_from(sys.executable, EXAMPLES / "follow_light.py", self.output)
        self.assertEqual(list(boxes[:, 0]), list(range(60)))
        balls = launch("videotestsrc pattern=ball num-buffers=60 "
                       "! video/x-raw,format=GRAY8,width=1280,height=720 ! fdsink sync=false").stdout
        balls = np.frombuffer(balls, np.uint8).reshape(60, 720, 1280)
        frames = self.frames_of(["-i", self.output])
        thickness = []
        for ball, frame, (_, x, y, width, height) in zip(balls, frames, boxes, strict=True):
            np.testing.assert_allclose(np.argwhere(ball > 200).mean(axis=0),
                                       (y + height / 2, x + width / 2), atol=8)
            corner = np.s_[y + height - 1:y + height + 8, x - 8:x + 1]
            thickness.append(np.mean(frame[corner].astype(int) - ball[corner] > 30))
        self.assertTrue(0 < thickness[10] < 0.15 and thickness[50] > 0.3, thickness)

    def test_python_maps_boxes_onto_a_frame_that_was_turned_before_its_tee(self):
        source = ("videotestsrc pattern=ball num-buffers=3 ! video/x-raw,format=GRAY8,width=640,height=360 "
                  "! hipcvflip video-direction=90r")
        boxes = self.boxes_from(sys.executable, EXAMPLES / "follow_light.py", self.output, source)
        balls = np.frombuffer(launch(f"{source} ! fdsink sync=false").stdout, np.uint8).reshape(3, 640, 360)
        for ball, (_, x, y, width, height) in zip(balls, boxes, strict=True):
            np.testing.assert_allclose(np.argwhere(ball > 200).mean(axis=0),
                                       (y + height / 2, x + width / 2), atol=4)

    def test_cpp_finds_the_face_and_hides_it(self):
        clip = self.short_clip(9)
        boxes = self.boxes_from(HIDE_FACES, clip, self.output)
        self.assertTrue(any(number == 0 and x < 225 < x + width < x + 200 and y < 175 < y + height
                            for number, x, y, width, height in boxes), boxes)
        plain, hidden = (self.frames_of(["-i", file]) for file in (clip, self.output))
        self.assertEqual(len(hidden), 9)
        detail = [np.abs(np.diff(frames[0][FACE].astype(int))).mean() for frames in (plain, hidden)]
        self.assertLess(detail[1], detail[0] / 2)
        self.assertLess(hidden[-1][FACE].max(), 10)

    def check_detections(self, *command, **more):
        """The example's detection has been mirrored, and drawn in the colour of its draw param."""
        shutil.copy(EXAMPLES / "in.png", self.folder)
        result = run(*command, cwd=self.folder)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        rows = map(str.split, result.stdout.decode().splitlines())
        self.assertEqual({name: [round(float(number), 6) for number in numbers] for name, *numbers in rows},
                         {"face": [148, 44, 64, 76], "confidence": [0.75], "keypoints": [193, 70, 167, 74],
                          "matrix": [-1, 0, 320, 0, 1, 0, 0, 0, 1], **more})
        self.assertEqual(Image.open(self.folder / "out.png").getpixel((148, 100))[:3], (0, 255, 0))

    def test_c_attaches_a_detection_and_reads_it_back(self):
        flags = self.output_of("pkg-config", "--cflags", "--libs", "gstreamer-video-1.0").decode().split()
        program = self.folder / "detections"
        self.output_of("cc", "-Wall", "-Werror", EXAMPLES / "detections.c", "-o", program, *flags)
        self.check_detections(program)

    def test_python_attaches_a_detection_and_reads_it_back(self):
        self.check_detections(sys.executable, EXAMPLES / "detections.py", track=[7], embedding=[0.6, 0.8])

    def test_python_reads_every_detection_whatever_its_id(self):
        script = textwrap.dedent("""
            from detections import Gst, GstVideo, regions_of
            Gst.init(None)
            buffer = Gst.Buffer.new_wrapped(b"pixels")
            for x, number in enumerate([0, 0, -1, 2 ** 30, 0]):
                GstVideo.buffer_add_video_region_of_interest_meta(buffer, "face", x, 0, 1, 1).id = number
            for _ in range(2):
                print(*(region.x for region in regions_of(buffer)))""")
        result = run(sys.executable, "-B", "-c", script, cwd=EXAMPLES)
        self.assertEqual((result.stdout, result.stderr), (b"0 1 2 3 4\n" * 2, b""))

    def test_python_reads_an_array_of_structures(self):
        script = textwrap.dedent("""
            from detections import Gst, items_of
            Gst.init(None)
            fields = Gst.Structure.new_from_string("meta, slots=<[slot, index=4], [slot, index=5]>")
            print(*(slot.get_value("index") for slot in items_of(fields, "slots")))""")
        result = run(sys.executable, "-B", "-c", script, cwd=EXAMPLES)
        self.assertEqual(result.stdout, b"4 5\n", result.stderr)

    def test_the_rtsp_server_serves_a_hidden_face(self):
        self.check_rtsp_server(FACE)

    def test_the_rtsp_server_takes_a_model(self):
        self.check_rtsp_server(np.s_[130:510, 360:670], "--model", MODELS / "yunet.onnx")

    def check_rtsp_server(self, hidden, *options):
        command = [sys.executable, EXAMPLES / "rtsp_server.py", SCREEN, "--port", "0", *options]
        with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().strip()
                self.assertRegex(address, r"^rtsp://127\.0\.0\.1:\d+/redacted$")
                frames = self.frames_of(["-rtsp_transport", "tcp", "-analyzeduration", "1", "-i", address], 3)
            finally:
                server.terminate()
        self.assertEqual(len(frames), 3)
        for frame in frames:
            np.testing.assert_allclose(frame[hidden], 128, atol=6)
            self.assertGreater(frame.std(), 20)

    def test_a_missing_input_is_named(self):
        for command in ([HIDE_FACES, "absent.mp4", self.output],
                        [sys.executable, EXAMPLES / "follow_light.py", self.output,
                         "filesrc location=absent.mp4 ! decodebin"],
                        [sys.executable, EXAMPLES / "rtsp_server.py", "absent.mp4"],
                        [sys.executable, EXAMPLES / "rtsp_server.py", SCREEN, "--model", "absent.mp4"]):
            result = run(*command)
            self.assertTrue(result.returncode > 0 and b"absent.mp4" in result.stderr, result.stderr)


if __name__ == "__main__":
    unittest.main()
