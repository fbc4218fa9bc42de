"""The manual's transcoding lines, on the kinds of file that users upload. FFmpeg makes and reads them."""
import io
import json
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from support import ENVIRONMENT, PHONE, ROOT, ffmpeg, launch_lines

SD = "scale=out_color_matrix=bt601"
HD = ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"]
X265 = ["-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=none"]
FROM_RGB = "scale=out_color_matrix=bt709"


def wide(transfer):
    """Returns a filter and options that show the picture in BT.2020, with white at 203 nits."""
    return (f"format=gbrp,zscale=tin=709:pin=709:t={transfer}:p=2020:m=2020_ncl:r=tv:npl=203:agamma=0",
            [*X265, "-pix_fmt", "yuv420p10le"])


UPLOADS = {
    "prores422.mov": (FROM_RGB, ["-c:v", "prores_ks", "-profile:v", "2", *HD]),
    "prores4444.mov": (FROM_RGB, ["-c:v", "prores_ks", "-profile:v", "4", "-pix_fmt", "yuva444p10le", *HD]),
    "h264-422-10.mp4": (FROM_RGB, ["-c:v", "libx264", "-pix_fmt", "yuv422p10le", *HD]),
    "v210.mov": (SD, ["-c:v", "v210"]),
    "hevc-12.mp4": (FROM_RGB, [*X265, "-pix_fmt", "yuv420p12le", *HD]),
    "vp8-alpha.webm": (SD, ["-c:v", "libvpx", "-b:v", "4M", "-pix_fmt", "yuva420p", "-auto-alt-ref", "0"]),
    "vp9-alpha.webm": (SD, ["-c:v", "libvpx-vp9", "-deadline", "realtime", "-pix_fmt", "yuva420p"]),
    "ntsc.dv": (SD, ["-target", "ntsc-dv", "-aspect", "16:9"]),
    "msvideo1.avi": ("null", ["-c:v", "msvideo1"]),
    # With no alpha, the pngdec of GStreamer 1.22 puts the channels of a 16-bit PNG in the wrong order.
    "png-16.mov": ("null", ["-c:v", "png", "-pix_fmt", "rgba64be"]),
    "still-16.png": ("null", ["-an", "-frames:v", "1", "-pix_fmt", "rgba64be"]),
    "odd.webm": (f"scale=321:181,setsar=1,{SD}", ["-c:v", "libvpx", "-b:v", "4M", "-pix_fmt", "yuv420p"]),
    "silent.mp4": (FROM_RGB, ["-an", "-c:v", "libx264", "-pix_fmt", "yuv420p", *HD]),
    "bt2020.mp4": wide("2020_10"),
    "pq.mp4": wide("smpte2084"),
    "hlg.mp4": wide("arib-std-b67"),
    "sideways.mp4": (f"transpose=2,{FROM_RGB}", ["-c:v", "libx264", "-pix_fmt", "yuv420p", *HD]),
    "sideways-interlaced.mp4": (f"transpose=2,{FROM_RGB},setfield=tff",
                                ["-c:v", "libx264", "-pix_fmt", "yuv420p", "-flags", "+ildct+ilme", *HD]),
}


def streams_of(path):
    text = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", path])
    return {stream["codec_type"]: stream for stream in json.loads(text)["streams"]}


def mark_as_sideways(path):
    """Gives an MP4's first track the matrix of a quarter turn. No option does that in every FFmpeg."""
    data = bytearray(path.read_bytes())
    header = data.index(b"tkhd", data.rindex(b"moov"))
    struct.pack_into(">9i", data, header + 44, 0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30)
    path.write_bytes(data)


def small(image):
    return np.asarray(image.convert("RGB").resize((32, 18), Image.BOX), float)


def first_picture(path):
    """FFmpeg's own scaler would take the matrix for granted."""
    return Image.open(io.BytesIO(ffmpeg("-i", path, "-frames:v", "1", "-vf", "zscale,format=gbrp",
                                        "-c:v", "png", "-f", "image2pipe", "-")))


class Uploads(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        # Real footage, with bars of strong colours. Its highlights stay below the tone curve's knee.
        ffmpeg("-i", PHONE, "-f", "lavfi", "-i", "smptehdbars=s=640x360", "-frames:v", "1", "-filter_complex",
               "[0]scale=640:360,format=rgb24[a];"
               "[1]scale=in_color_matrix=bt709,format=rgb24,crop=640:80:0:0[b];"
               "[a][b]overlay=format=rgb,colorlevels=romax=0.68:gomax=0.68:bomax=0.68",
               cls.folder / "scene.png")
        cls.scene = small(Image.open(cls.folder / "scene.png"))

    def upload(self, name):
        filters, options = UPLOADS[name]
        path = self.folder / name
        ffmpeg("-loop", "1", "-t", "0.2", "-i", self.folder / "scene.png", "-f", "lavfi", "-i", "sine=d=0.2",
               "-vf", filters, *options, path)
        if name.startswith("sideways"):
            mark_as_sideways(path)
        return path

    def cook(self, output, upload):
        """Runs the manual's line that writes `output`."""
        [line] = [line for line in launch_lines(ROOT / "docs/transcoding.md") if f"location={output}" in line]
        if "audio" not in streams_of(upload) and "avenc_aac" in line:
            line = line[:line.rindex("\\")]
        result = subprocess.run(["bash", "-c", "timeout 20 " + line.replace("in.mp4", upload.name)],
                                cwd=self.folder, env=ENVIRONMENT, capture_output=True, text=True, check=False)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return self.folder / output

    def test_one_line_transcodes_every_upload(self):
        for name in sorted(UPLOADS.keys() - {"still-16.png"}):
            with self.subTest(name):
                upload = self.upload(name)
                output = self.cook("any.mp4", upload)
                streams = streams_of(output)
                self.assertEqual(streams.keys(), streams_of(upload).keys())
                video = streams["video"]
                fields = ("codec_name", "pix_fmt", "field_order", "color_space", "color_transfer",
                          "color_primaries", "sample_aspect_ratio", "side_data_list")
                self.assertEqual([video.get(field) for field in fields],
                                 ["h264", "yuv420p", "progressive", "bt709", "bt709", "bt709", "1:1", None])
                self.assertAlmostEqual(video["width"] / video["height"], 16 / 9, delta=0.05)
                gap = np.abs(small(first_picture(output)) - self.scene)
                self.assertLess(gap.mean(), 5 if name == "msvideo1.avi" else 2.5)
                self.assertLess(gap[:3].mean(), 5)

    def test_the_ladder_keeps_a_portrait_clip_tall(self):
        tall = self.folder / "tall-upload.mp4"
        ffmpeg("-i", PHONE, "-frames:v", "3", "-an", "-c", "copy", tall)
        mark_as_sideways(tall)
        self.cook("720.mp4", tall)
        for name, size in {"720.mp4": (720, 1280), "480.mp4": (480, 854), "360.mp4": (360, 640)}.items():
            video = streams_of(self.folder / name)["video"]
            self.assertEqual((video["width"], video["height"], video["sample_aspect_ratio"]), (*size, "1:1"))

    def test_a_thumbnail_has_the_right_colours(self):
        for name in ("sideways.mp4", "prores422.mov", "ntsc.dv", "still-16.png"):
            with self.subTest(name):
                thumbnail = Image.open(self.cook("thumbnail.jpg", self.upload(name)))
                self.assertEqual(thumbnail.width, 320)
                self.assertLess(np.abs(small(thumbnail) - self.scene).mean(), 2.5)


if __name__ == "__main__":
    unittest.main()
