"""Region files against real containers and codecs. Each frame's brightness tells which frame it is."""
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from support import ENVIRONMENT, launch

FRAMES = 60
SECOND = 10 ** 9

# It prints the number of each frame that it shows, and each warning. Its arguments are a
# line, and then seeks as "rate,start,stop,loops", in seconds.
PLAYER = """
import json, sys, gi
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
pipeline = Gst.parse_launch(sys.argv[1] + " ! fakesink name=sink")
def look(pad, info):
    print(json.dumps(round((info.get_buffer().extract_dup(0, 1)[0] - 20) / 3)))
    return Gst.PadProbeReturn.OK
pipeline.get_by_name("sink").get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, look)
def wait(kind):
    while (message := pipeline.get_bus().timed_pop(Gst.CLOCK_TIME_NONE)).type != kind:
        assert message.type != Gst.MessageType.ERROR, message.parse_error()
        if message.type == Gst.MessageType.WARNING:
            print(message.parse_warning()[0].message, file=sys.stderr)
pipeline.set_state(Gst.State.PAUSED)
wait(Gst.MessageType.ASYNC_DONE)
for seek in sys.argv[2:]:
    rate, start, stop, loops = json.loads(f"[{seek}]")
    for loop in range(loops + 1):
        flags = Gst.SeekFlags.ACCURATE | (Gst.SeekFlags.FLUSH if loop == 0 else Gst.SeekFlags.NONE)
        flags |= Gst.SeekFlags.SEGMENT if loop < loops else Gst.SeekFlags.NONE
        assert pipeline.seek(rate, Gst.Format.TIME, flags,
                             Gst.SeekType.SET, int(start * 1e9), Gst.SeekType.SET, int(stop * 1e9))
        pipeline.set_state(Gst.State.PLAYING)
        wait(Gst.MessageType.SEGMENT_DONE if loop < loops else Gst.MessageType.EOS)
if len(sys.argv) == 2:
    pipeline.set_state(Gst.State.PLAYING)
    wait(Gst.MessageType.EOS)
pipeline.set_state(Gst.State.NULL)
"""


def ffmpeg(*arguments, data=None):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], input=data, check=True, timeout=60)


class Replay(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        frames = np.full((FRAMES, 64 * 48 * 3 // 2), 128, np.uint8)
        frames[:, :64 * 48] = 20 + 3 * np.arange(FRAMES)[:, None]
        raw = ["-f", "rawvideo", "-s", "64x48", "-r", "30", "-i", "-"]
        codec = ["-c:v", "libx264", "-qp", "1", "-g", "15", "-x264-params", "bframes=2:b-adapt=0:scenecut=0"]
        ffmpeg(*raw, *codec, cls.folder / "a.mp4", data=frames.tobytes())
        ffmpeg(*raw[:4], "-r", "25", *raw[6:], *codec, cls.folder / "slow.mp4", data=frames.tobytes())
        ffmpeg(*raw, "-vf", "setpts=(N+floor(N/7))/30/TB", "-fps_mode", "passthrough", *codec,
               cls.folder / "uneven.mp4", data=frames.tobytes())
        ffmpeg("-i", cls.folder / "a.mp4", "-c", "copy", cls.folder / "a.mkv")
        ffmpeg("-i", cls.folder / "a.mp4", "-c", "copy", "-use_editlist", "0", cls.folder / "late.mp4")
        sound = ["-f", "lavfi", "-i", "sine=d=2", "-c:v", "copy", "-c:a", "aac"]
        for clip in ("sound.ts", "sound.flv", "sound.mkv"):
            ffmpeg("-i", cls.folder / "a.mp4", *sound, cls.folder / clip)
        ffmpeg("-ss", "0.2", "-i", cls.folder / "a.mp4", *codec, cls.folder / "trimmed.mp4")
        for rate in (12, 60):
            ffmpeg("-i", cls.folder / "a.mp4", "-vf", f"fps={rate}", *codec, cls.folder / f"{rate}.mp4")

    def source(self, clip):
        demuxer = {"mkv": "matroskademux", "mp4": "qtdemux", "ts": "tsdemux", "flv": "flvdemux"}[
            clip.split(".")[1]]
        return f"filesrc location={self.folder / clip} ! {demuxer} ! h264parse ! avdec_h264"

    def recorded(self, clip="a.mp4"):
        """The clip's own dump, with a box on each frame whose x is that frame's number."""
        dump = self.folder / "dump.jsonl"
        self.assertEqual(launch(f"{self.source(clip)} ! hipcvregions dump={dump} ! fakesink").returncode, 0)
        lines = [json.loads(text) for text in dump.read_text().splitlines()]
        return [{**line, "boxes": [{"x": x, "y": 9, "w": 1, "h": 1}]} for x, line in enumerate(lines)]

    def play(self, lines, clip, *seeks, between="identity"):
        """Each frame's number with the numbers of the frames whose boxes it got; and the warnings."""
        file, dump = self.folder / "in.jsonl", self.folder / "out.jsonl"
        file.write_text("".join(json.dumps(line) + "\n" for line in lines))
        line = f"{self.source(clip)} ! {between} ! hipcvregions location={file} dump={dump} ! identity"
        result = subprocess.run([sys.executable, "-c", PLAYER, line, *seeks], capture_output=True, text=True,
                                env=ENVIRONMENT, check=False, timeout=60)
        self.assertEqual(result.returncode, 0, result.stderr)
        boxes = [[box["x"] for box in json.loads(text)["boxes"]] for text in dump.read_text().splitlines()]
        return list(zip(map(int, result.stdout.split()), boxes, strict=True)), result.stderr

    def assert_follows(self, lines, clip, *seeks, between="identity", most=1, warning=None):
        with self.subTest(first=lines[0], clip=clip, seeks=seeks, between=between):
            frames, warnings = self.play(lines, clip, *seeks, between=between)
            self.assertGreater(len(frames), 10)
            self.assertEqual([(n, got) for n, got in frames if n not in got or len(got) > most], [])
            if warning is None:
                self.assertEqual(warnings, "")
            else:
                self.assertIn(warning, warnings)

    def test_a_dump_holds_stream_time(self):
        np.testing.assert_allclose([line["pts"] for line in self.recorded()], np.arange(FRAMES) * SECOND / 30,
                                   atol=2)

    def test_a_dump_follows_any_playback_in_any_container(self):
        lines = self.recorded()
        first_release = [{**line, "pts": line["pts"] + 2 * SECOND // 30} for line in lines]
        for file in (lines, first_release):
            for clip in ("a.mp4", "a.mkv", "late.mp4"):
                self.assert_follows(file, clip, "1,0,2,1", "2,1,2,0", "-1,0.5,1.5,0")
            self.assert_follows(file, "a.mkv", "1,0.72,2,0", most=2)

    def test_containers_whose_times_start_late_or_shift(self):
        lines = self.recorded()
        for clip in ("sound.ts", "sound.flv", "sound.mkv"):
            self.assert_follows(lines, clip)
            self.assert_follows([{**line, "pts": None} for line in lines], clip)
        self.assert_follows(lines, "sound.mkv", between="videorate ! video/x-raw,framerate=15/1", most=2)
        self.assert_follows(lines, "sound.mkv", "1,1,2,0")
        self.assert_follows(self.recorded("sound.ts"), "sound.ts", "2,0,9,0")

    def test_a_dump_follows_a_changed_frame_rate(self):
        lines = self.recorded()
        for rate in (7, 15, 25, 60):
            self.assert_follows(lines, "a.mp4", between=f"videorate ! video/x-raw,framerate={rate}/1", most=2)
        self.assert_follows(lines, "12.mp4", "1,0,1.9,0", most=4)
        self.assert_follows(lines, "60.mp4", "1,0,1.9,0", most=2)

    def test_a_dump_follows_frames_that_only_have_new_timestamps(self):
        self.assert_follows(self.recorded(), "slow.mp4", "1,1,2.4,0")
        self.assert_follows(self.recorded("uneven.mp4"), "a.mp4")

    def test_a_dump_follows_seeks_at_a_variable_frame_rate(self):
        self.assert_follows(self.recorded("uneven.mp4"), "uneven.mp4", "1,1,2,1", most=2)

    def test_lines_with_only_a_pts_or_only_a_frame(self):
        lines = self.recorded()
        by_frame = [{**line, "pts": None} for line in lines]
        from_zero = [{**line, "frame": None} for line in lines]
        first_release = [{**line, "pts": line["pts"] + 2 * SECOND // 30} for line in from_zero]
        for file, clip in ((by_frame, "a.mp4"), (from_zero, "a.mp4"), (from_zero, "late.mp4"),
                           (from_zero, "a.mkv"), (first_release, "a.mp4")):
            self.assert_follows(file, clip, "1,0,2,1", "1,0.72,2,0")
        self.assert_follows(by_frame, "a.mp4", between="videorate ! video/x-raw,framerate=15/1", most=2,
                            warning="the frame rate has been changed from 30 to 15")

    def test_a_detector_that_skips_frames_is_heard_at_a_lower_frame_rate(self):
        lines = [line if line["frame"] % 10 == 1 else {**line, "boxes": []} for line in self.recorded()]
        frames, warnings = self.play(lines, "a.mp4", between="videorate ! video/x-raw,framerate=15/1")
        self.assertEqual([(n, got) for n, got in frames if got], [(n + 1, [n]) for n in range(1, FRAMES, 10)])
        self.assertEqual(warnings, "")

    def test_a_file_for_a_longer_video_gives_a_warning(self):
        self.assertIn("past the end of this stream", self.play([{"frame": 99, "boxes": []}], "a.mp4")[1])
        self.assertIn("the stream has ended before the file", self.play(self.recorded(), "trimmed.mp4")[1])


if __name__ == "__main__":
    unittest.main()
