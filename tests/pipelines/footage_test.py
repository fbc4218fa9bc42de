"""Whole launch lines on real footage."""
import json
import shlex
import sys
import tempfile
import unittest

import numpy as np
from support import FOOTAGE, PHONE, SCREEN, SKIPPED, first_error, launch

FRAMES = 12
DETECTOR = ("facedetect display=false min-neighbors=1 scale-factor=1.1 "
            "profile=/usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml")


def decoded(clip):
    return f"filesrc location={clip} ! qtdemux ! video/x-h264 ! identity eos-after={FRAMES + 1} ! avdec_h264"


def psnr(a, b):
    return 10 * np.log10(255 ** 2 / np.mean((a.astype(np.float32) - b) ** 2))


class Footage(unittest.TestCase):
    def run_line(self, line, **environment):
        result = launch(line, **environment)
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        return result

    def frames(self, line, dtype=np.uint8):
        result = self.run_line(f"{line} ! fdsink sync=false")
        self.assertEqual(result.stderr.decode(), "")
        return np.frombuffer(result.stdout, dtype).reshape(FRAMES, -1)

    def test_boxes_change_nothing_else_in_this_frame_or_later_ones(self):
        # Were a reference frame drawn on, later frames would have a second coat of the translucent fill.
        plain = self.frames(decoded(PHONE))
        line = "hipcvregions boxes=<600,300,400,200> ! hipcvboxes labels=0 thickness=0 fill-color=0x80ffffff"
        drawn = self.frames(f"{decoded(PHONE)} ! {line}")
        luma = np.s_[:, :1920 * 1080]
        before, after = (frames[luma].reshape(FRAMES, 1080, 1920).copy() for frames in (plain, drawn))
        box = np.s_[:, 300:500, 600:1000]
        np.testing.assert_allclose(after[box], before[box] + (235.0 - before[box]) * 128 / 255, atol=1)
        after[box] = before[box]
        self.assertTrue(np.array_equal(after, before))

    def boxes_found(self, line):
        with tempfile.NamedTemporaryFile("r") as record:
            self.run_line(f"{line} ! {DETECTOR} ! hipcvregions dump={record.name} ! fakesink")
            return [json.loads(text)["boxes"] for text in record]

    def test_a_face_that_was_found_is_not_found_once_redacted(self):
        for side in (100, 1000):  # The face is half of that
            first = (f"{decoded(SCREEN)} ! identity eos-after=2 ! hipcvcrop x=150 y=90 width=150 height=150 "
                     f"! hipcvresize ! video/x-raw,format=RGB,width={side},height={side}")
            face = max(self.boxes_found(first)[0], key=lambda box: box["w"])
            self.assertAlmostEqual(face["w"], side / 2, delta=side / 10)
            for method in ("pixelate", "blur", "fill"):
                hidden = (f"{first} ! hipcvregions label=known boxes=<{face['x']},{face['y']},{face['w']},"
                          f"{face['h']}> ! hipcvredact method={method}")
                found = [box for box in self.boxes_found(hidden)[0] if box["label"] != "known"]
                self.assertEqual([box for box in found if box["w"] > side / 4], [], (side, method))

    def test_the_demo_hides_the_face_in_every_frame(self):
        window = "x=192 y=140 width=88 height=86"
        result = self.run_line(
            f"filesrc location={SCREEN} ! qtdemux ! video/x-h264 ! avdec_h264 ! hipcvstash "
            "! hipcvresize fit=letterbox ! video/x-raw,format=RGB,width=960,height=540 "
            f"! {DETECTOR} ! hipcvrestore ! video/x-raw,width=1280 "
            f"! hipcvredact hold=60 margin=0.3 method=fill ! hipcvcrop {window} "
            "! hipcvconvert ! video/x-raw,format=RGBx ! fdsink sync=false")
        frames = np.frombuffer(result.stdout, np.uint8).reshape(-1, 86, 88, 4)[..., :3]
        self.assertEqual(len(frames), 249)
        # Model-labelled, from the frames: where the face mostly is, and where it is while he looks down.
        self.assertEqual(frames[:, :66, :62].max(), 0)
        self.assertEqual(frames[96:133, 20:, 14:].max(), 0)

    def test_the_other_branch_of_a_tee_gets_the_decoders_frames(self):
        line = ("tee name=t ! queue ! hipcvregions boxes=<100,100,900,500> ! hipcvboxes thickness=-1 "
                "! fakesink t. ! queue")
        plain = self.frames(decoded(SCREEN))
        self.assertTrue(np.array_equal(self.frames(f"{decoded(SCREEN)} ! {line}"), plain))

    def test_regions_copy_no_frames(self):
        def copies(element):
            sink = "fakevideosink sync=false async=false"
            line = f"{decoded(SCREEN)} ! tee name=t ! {element} ! {sink} t. ! {sink}"
            return self.run_line(line, GST_DEBUG="GST_PERFORMANCE:DEBUG").stderr.count(b"_sysmem_copy")

        decoders_own = copies("identity")
        self.assertGreater(copies("videobalance brightness=0.1"), decoders_own, "the log should show copies")
        self.assertEqual(copies("hipcvregions boxes=<1,2,3,4>"), decoders_own)

    def test_a_small_rgb_frame_looks_like_the_stock_elements(self):
        small = "video/x-raw,format=RGB,width=480,height=270"
        ours = self.frames(f"{decoded(PHONE)} ! hipcvresize antialias=true ! {small}")
        stock = self.frames(f"{decoded(PHONE)} ! videoscale method=bilinear2 "
                            f"! video/x-raw,width=480,height=270 ! videoconvert ! {small}")
        self.assertGreater(psnr(ours, stock), 35)

    def test_a_tensor_is_the_resized_frame(self):
        settings = "fit=letterbox border-color=0xff727272"
        tensors = self.frames(f"{decoded(SCREEN)} ! hipcvtensor {settings} width=160 height=160", np.float32)
        frames = self.frames(f"{decoded(SCREEN)} ! hipcvresize {settings} "
                             "! video/x-raw,format=RGBP,width=160,height=160")
        np.testing.assert_allclose(tensors * 255, frames, atol=1)

    def test_a_chain_survives_encoding(self):
        chain = (f"{decoded(SCREEN)} ! hipcvregions boxes=<100,100,400,300> ! hipcvflip video-direction=90r "
                 "! hipcvresize ! video/x-raw,format=I420,width=184,height=320 ! hipcvboxes")
        with tempfile.TemporaryDirectory() as folder:
            movie = shlex.quote(f"{folder}/out.mp4")
            self.run_line(f"{chain} ! x264enc pass=quant quantizer=10 speed-preset=ultrafast ! mp4mux "
                          f"! filesink location={movie}")
            again = self.frames(f"filesrc location={movie} ! decodebin")
        self.assertGreater(psnr(again, self.frames(chain)), 40)

    def test_the_camera_property_chooses_a_lens(self):
        def corrected(calibration, settings=""):
            with tempfile.NamedTemporaryFile("w") as file:
                json.dump(calibration, file)
                file.flush()
                return self.frames(f"{decoded(SCREEN)} ! hipcvremap calibration={file.name} {settings}")

        matrix = [900, 0, 640, 0, 900, 360, 0, 0, 1]
        barrel, pincushion = ({"K": matrix, "D": [k, 0, 0, 0]} for k in (-0.3, 0.3))
        pair = {"left": barrel, "right": pincushion}
        right = corrected(pair, "camera=right")
        self.assertTrue(np.array_equal(right, corrected(pincushion)))
        self.assertFalse(np.array_equal(right, corrected(pair, "camera=left")))

    def test_a_mistake_is_named(self):
        self.assertIn("hipcvtensor0: std holds a zero",
                      first_error(f"{decoded(SCREEN)} ! hipcvtensor std=<0> ! fakesink"))


if __name__ == "__main__":
    if not FOOTAGE.is_dir():
        print("Skipped: the footage is in Debian's forensics-samples-files")
        sys.exit(SKIPPED)
    unittest.main()
