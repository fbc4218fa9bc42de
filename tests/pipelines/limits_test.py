"""Input past each stated limit is refused, in a process that has too little memory and time to swallow it."""
import json
import struct
import tempfile
import unittest
from pathlib import Path

from support import first_error, launch

MIB = 1 << 20
CAPPED = ("prlimit", f"--data={200 * MIB}", "--cpu=10")
SOURCE = "videotestsrc num-buffers=1 pattern=white ! video/x-raw,format=GRAY8,width=64,height=48"


class Limits(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        launch(f"{SOURCE} ! fakesink")  # Builds GStreamer's registry, with no cap

    def file(self, start, size=None):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "file"
        with path.open("wb") as file:
            file.write(start)
            file.truncate(size)
        return path

    def refused(self, line, words):
        self.assertIn(words, first_error(f"{line} ! fakesink", CAPPED))

    def pixels(self, line):
        result = launch(f"{SOURCE} ! {line} ! fdsink", CAPPED)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout, result.stderr.decode()

    def boxes(self, count, **fields):
        line = json.dumps({"frame": 0, "boxes": [{"x": 2, "y": 20, "w": 2, "h": 2, **fields}]})
        return f"hipcvregions location={self.file(f'{line}{chr(10)}'.encode() * count)}"

    def test_frame(self):
        for line in ("videotestsrc ! video/x-raw,width=16385,height=2 ! hipcvflip",
                     f"{SOURCE} ! hipcvresize ! video/x-raw,width=16385"):
            self.assertRegex(launch(f"{line} ! fakesink", CAPPED).stderr, b"could not link.*16385")
        self.refused(f"{SOURCE} ! hipcvborder left=16384 top=16384", "16384")

    def test_tensor(self):
        for element in ("hipcvtensor width=16384 height=16384", "hipcvbatch width=16384 height=16384",
                        "hipcvtensor width=640 height=640 roi-label=* max-batch=1024"):
            self.refused(f"{SOURCE} ! {element}", "the limit is 1024 MiB")

    def test_calibration_file(self):
        self.refused(f"{SOURCE} ! hipcvremap calibration={self.file(b'K: ', 4096 * MIB)}", "1 MiB")
        crowded = self.file(b"<opencv_storage><K>" + b"1 " * 500000 + b"</K></opencv_storage>")
        self.refused(f"{SOURCE} ! hipcvremap calibration={crowded}", "far too many")
        cameras = self.file(b"".join(b"cam%d: {K: 1}\n" % i for i in range(1025)))
        self.refused(f"{SOURCE} ! hipcvremap calibration={cameras}", "at most 1024")

    def test_cube_file(self):
        self.refused(f"{SOURCE} ! hipcvlut location={self.file(b'LUT_3D_SIZE 2', 4096 * MIB)}", "64 MiB")
        promise = self.file(b"LUT_3D_SIZE 256\n0 0 0\n")
        self.refused(f"{SOURCE} ! hipcvlut location={promise}", "16777216")

    def test_map_file(self):
        for side, size, words in ((16385, 4096 * MIB, "16384"), (16384, MIB, "bytes")):
            header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({side}, {side}, 2)}}\n".encode()
            path = self.file(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header, size)
            self.refused(f"{SOURCE} ! hipcvremap map={path}", words)

    def test_region_line(self):
        self.refused(f"{SOURCE} ! hipcvregions location={self.file(b'[', 4096 * MIB)}", "4 MiB")
        self.refused(f"{SOURCE} ! hipcvregions location={self.file(b'[' * MIB)}", "line 1")
        self.refused(f"{SOURCE} ! {self.boxes(100001)}", "100000")

    def test_what_a_region_line_holds_besides_boxes_takes_no_memory(self):
        for filler in ("[" * 2 * (MIB - 99) + "]" * 2 * (MIB - 99), "[" + "[],{}," * (MIB // 2) + "0]"):
            line = f'{{"frame":0,"note":{filler},"boxes":[]}}'.encode()
            result = launch(f"{SOURCE} ! hipcvregions location={self.file(line)} ! fakesink",
                            ("prlimit", f"--data={60 * MIB}"))
            self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_long_region_file_is_not_held_in_memory(self):
        box = '{"x":2,"y":20,"w":2,"h":2,"label":"face","confidence":0.9}'
        lines = (f'{{"frame":{n},"pts":{n * 10 ** 9 // 30},"boxes":[{box},{box}]}}\n' for n in range(500000))
        path = self.file("".join(lines).encode())
        result = launch(f"{SOURCE} ! hipcvregions location={path} ! hipcvredact method=fill ! fdsink",
                        ("prlimit", f"--data={50 * MIB}"))
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertGreater(path.stat().st_size, 50 * MIB)
        self.assertLess(result.stdout[20 * 64 + 2], 20)

    def test_regions_in_a_frame(self):
        within, past = (self.pixels(f"{self.boxes(count)} ! hipcvredact method=fill")[0]
                        for count in (10000, 10001))
        self.assertGreater(max(within), 200)
        self.assertLess(max(past), 20)
        self.assertEqual(self.pixels(f"{self.boxes(100000)} ! hipcvnms ! hipcvboxes")[0],
                         self.pixels(f"{self.boxes(1)} ! hipcvboxes")[0])

    def test_label(self):
        wide = "hipcvborder right=8000"
        cut, long, longest = (self.pixels(f"{wide} ! {self.boxes(1, label='W' * length)} ! hipcvboxes")[0]
                              for length in (255, 256, 1000000))
        self.assertTrue(cut != long == longest)


if __name__ == "__main__":
    unittest.main()
