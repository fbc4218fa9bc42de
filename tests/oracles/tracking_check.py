"""Measures hipcvtrack's MOTA and IDF1 beside two public ByteTrack packages, all at their default settings.

    tracking_check.py FOLDER [--interval N]

FOLDER has a folder for each sequence, in MOTChallenge's layout: seqinfo.ini, det/det.txt and gt/gt.txt. Run
this with a Python that has `trackers` and `supervision==0.27.0`, and with the plugin installed or in
GST_PLUGIN_PATH. It fails if either package has the better total MOTA or IDF1.
"""
import argparse
import configparser
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import supervision
from trackers import ByteTrackTracker
from trackers.eval import evaluate_mot_sequence


class Sequence:
    """Every `interval`th frame of a sequence, numbered from 1."""

    def __init__(self, folder, interval):
        settings = configparser.ConfigParser()
        settings.read_string((folder / "seqinfo.ini").read_text())
        info = settings["Sequence"]
        self.name = folder.name
        self.size = info.getint("imWidth"), info.getint("imHeight")
        self.rate = info.getint("frameRate"), interval
        self.frames = range(1, len(range(0, info.getint("seqLength"), interval)) + 1)
        self.detections = self.rows_of(folder / "det/det.txt", interval)
        self.truth = self.rows_of(folder / "gt/gt.txt", interval)
        if self.truth.shape[1] == 10:  # MOT15 has world coordinates where later sets have a class
            self.truth[:, 7] = 1

    @staticmethod
    def rows_of(path, interval):
        rows = np.loadtxt(path, delimiter=",", ndmin=2)
        rows = rows[(rows[:, 0] - 1) % interval == 0]
        rows[:, 0] = (rows[:, 0] - 1) // interval + 1
        return rows

    def boxes_in(self, frame):
        """Each row is x, y, width, height and confidence."""
        return self.detections[self.detections[:, 0] == frame, 2:7]


def ours(sequence, scratch, predict):
    """Yields the frame, id, x, y, width and height of each box that has a track id."""
    given, found = scratch / "given.jsonl", scratch / "found.jsonl"
    fields = "x", "y", "w", "h", "confidence"
    with given.open("w") as file:
        for frame in sequence.frames:
            boxes = [dict(zip(fields, row)) for row in sequence.boxes_in(frame).tolist()]
            print(json.dumps({"frame": frame - 1, "boxes": boxes}), file=file)
    caps = "video/x-raw,format=GRAY8,width={},height={},framerate={}/{}"
    caps = caps.format(*sequence.size, *sequence.rate)
    subprocess.run(["gst-launch-1.0", "-q", "videotestsrc", "pattern=black",
                    f"num-buffers={len(sequence.frames)}", "!", caps, "!",
                    "hipcvregions", f"location={given}", "!", "hipcvtrack", f"predict={predict}", "!",
                    "hipcvregions", f"dump={found}", "!", "fakesink"], check=True, timeout=600)
    for line in map(json.loads, found.read_text().splitlines()):
        for box in line["boxes"]:
            if "track" in box:
                yield line["frame"] + 1, box["track"], *box.get("subpixel", [box[name] for name in "xywh"])


def theirs(sequence, update):
    for frame in sequence.frames:
        rows = sequence.boxes_in(frame)
        corners = np.hstack([rows[:, :2], rows[:, :2] + rows[:, 2:4]])
        found = update(supervision.Detections(corners, confidence=rows[:, 4]))
        for (left, top, right, bottom), track in zip(found.xyxy, found.tracker_id):
            if track >= 0:
                yield frame, track, left, top, right - left, bottom - top


def counts_of(sequence, rows, scratch):
    """Returns the true boxes, MOTA's errors, and IDF1's numerator and denominator."""
    truth, tracks = scratch / "truth.txt", scratch / "tracks.txt"
    np.savetxt(truth, sequence.truth, delimiter=",", fmt="%.10g")
    np.savetxt(tracks, list(rows), delimiter=",", fmt="%.10g")
    result = evaluate_mot_sequence(truth, tracks, metrics=["CLEAR", "Identity"])
    clear, identity = result.CLEAR, result.Identity
    return np.array([clear.CLR_TP + clear.CLR_FN, clear.CLR_FN + clear.CLR_FP + clear.IDSW,
                     2 * identity.IDTP, 2 * identity.IDTP + identity.IDFP + identity.IDFN])


def scores_of(counts):
    return 100 * np.array([1 - counts[1] / counts[0], counts[2] / counts[3]])


def print_row(name, counts):
    print(f"{name:20}", *("{:14.1f} {:5.1f}".format(*scores_of(one)) for one in counts), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--interval", type=int, default=1, help="use only every Nth frame")
    arguments = parser.parse_args()
    folders = sorted(path.parent for path in arguments.folder.glob("*/seqinfo.ini"))
    if not folders:
        sys.exit(f"no folder in {arguments.folder} has a seqinfo.ini")

    names = "hipcvtrack", "with predictions", "trackers", "supervision"
    print(f"{'MOTA, IDF1':20}", *(f"{name:>20}" for name in names))
    totals = np.zeros((len(names), 4))
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        for folder in folders:
            sequence = Sequence(folder, arguments.interval)
            rate = sequence.rate[0] / sequence.rate[1]
            runs = (ours(sequence, scratch, "false"), ours(sequence, scratch, "true"),
                    theirs(sequence, ByteTrackTracker(frame_rate=rate).update),
                    theirs(sequence, supervision.ByteTrack(frame_rate=rate).update_with_detections))
            counts = [counts_of(sequence, rows, scratch) for rows in runs]
            print_row(sequence.name, counts)
            totals += counts
    print_row("All", totals)
    return 0 if all((scores_of(totals[0]) >= scores_of(peer)).all() for peer in totals[2:]) else 1


if __name__ == "__main__":
    sys.exit(main())
