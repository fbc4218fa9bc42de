"""Scaling, colour and deinterlacing, beside FFmpeg and zimg (which is FFmpeg's zscale filter)."""
import tempfile
import unittest
from pathlib import Path

import numpy as np
from support import PHONE, SCREEN, ffmpeg, launch

PIXEL_FORMATS = {"I420": "yuv420p", "Y444_10LE": "yuv444p10le"}


def psnr(one, other):
    return 10 * np.log10(255 ** 2 / np.mean((one.astype(float) - other) ** 2))


class Clip:
    """Raw frames in a file."""

    def __init__(self, path, data, size, pixels="I420"):
        path.write_bytes(data)
        self.path, self.size, self.pixels = path, size, pixels
        self.type = np.uint8 if pixels == "I420" else np.uint16

    def ours(self, line, fields=""):
        width, height = self.size
        result = launch(f"filesrc location={self.path} ! rawvideoparse width={width} height={height} "
                        f"format={self.pixels.lower().replace('_', '-')} {fields} ! {line} ! fdsink")
        assert result.returncode == 0, result.stderr
        return np.frombuffer(result.stdout, self.type)

    def theirs(self, filters):
        return np.frombuffer(ffmpeg("-f", "rawvideo", "-pix_fmt", PIXEL_FORMATS[self.pixels], "-s",
                                    "{}x{}".format(*self.size), "-i", self.path, "-vf", filters,
                                    "-f", "rawvideo", "-"), self.type)


class Quality(unittest.TestCase):
    def setUp(self):
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "clip.raw"

    def test_scaling_is_as_near_to_lanczos_as_ffmpegs_default(self):
        text = "tile=2x2,crop=1920:1080"
        for name, source, filters in (("photo", PHONE, "null"), ("text", SCREEN, text)):
            frame = ffmpeg("-i", source, "-vf", filters, "-frames:v", "1", "-f", "rawvideo", "-")
            clip = Clip(self.path, frame, (1920, 1080))
            for width, height in ((480, 270), (640, 360), (768, 432), (960, 540), (1280, 720), (2560, 1440)):
                luma = slice(width * height)
                ideal = clip.theirs(f"zscale={width}:{height}:filter=lanczos")[luma]
                ours = clip.ours(f"hipcvconvertscale ! video/x-raw,width={width},height={height}")[luma]
                figures = psnr(ours, ideal), psnr(clip.theirs(f"scale={width}:{height}")[luma], ideal)
                print(name, height, "ours {:.1f} dB, FFmpeg {:.1f} dB".format(*figures))
                with self.subTest(name, height=height):
                    self.assertGreaterEqual(*figures)

    def test_primaries_and_transfers_are_converted_as_zimg_converts_them(self):
        colours = np.random.default_rng(1).integers(0, 256, (3, 64, 64), np.uint8)
        self.path.write_bytes(colours.tobytes())
        sdr = ffmpeg("-f", "rawvideo", "-pix_fmt", "gbrp", "-s", "64x64", "-i", self.path, "-vf",
                     "zscale=m=709:r=tv,format=yuv444p10le", "-f", "rawvideo", "-")
        for colorimetry, transfer in (("bt2020-10", "2020_10"), ("bt2100-pq", "smpte2084"),
                                      ("bt2100-hlg", "arib-std-b67")):
            common = "npl=203:agamma=0:rin=tv:r=tv"
            clip = Clip(self.path, sdr, (64, 64), "Y444_10LE")
            wide = clip.theirs(f"zscale=tin=709:pin=709:min=709:t={transfer}:p=2020:m=2020_ncl:{common}")
            ours = clip.ours(f"hipcvconvert ! video/x-raw,colorimetry={colorimetry}", "colorimetry=bt709")
            self.assertLessEqual(np.abs(ours.astype(int) - wide).max(), 2, colorimetry)

            clip = Clip(self.path, wide.tobytes(), (64, 64), "Y444_10LE")
            back = clip.theirs(f"zscale=t=709:p=709:m=709:tin={transfer}:pin=2020:min=2020_ncl:{common}")
            ours = clip.ours("hipcvconvert tone-mapping=clip ! video/x-raw,colorimetry=bt709",
                             f"colorimetry={colorimetry}")
            gaps = np.abs(ours.astype(int) - back)
            # Near black, a gamma of 2.4 makes much of a small difference in light.
            self.assertLessEqual(np.percentile(gaps, 99), 2, colorimetry)
            self.assertLess(gaps.mean(), 0.3, colorimetry)

    def test_deinterlacing_is_within_half_a_decibel_of_bwdif(self):
        scroll = "crop=640:360:n*3:n*2"
        for name, source, filters in (("footage", PHONE, "scale=640:360"), ("text", SCREEN, scroll)):
            whole = ffmpeg("-i", source, "-vf", filters, "-frames:v", "20", "-vsync", "0",
                           "-f", "rawvideo", "-")
            truth = np.frombuffer(whole, np.uint8)
            woven = Clip(self.path, whole, (640, 360)).theirs("interlace=lowpass=off")
            clip = Clip(self.path, woven.tobytes(), (640, 360))
            ours = clip.ours("hipcvdeinterlace", "interlaced=true top-field-first=true")
            figures = psnr(ours, truth), psnr(clip.theirs("bwdif=parity=tff"), truth)
            print(name, "ours {:.2f} dB, bwdif {:.2f} dB".format(*figures))
            self.assertGreater(figures[0], figures[1] - 0.5)


if __name__ == "__main__":
    unittest.main()
