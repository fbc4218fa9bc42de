"""Runs launch lines with the plugin that HIPCV_PLUGIN names."""
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOOTAGE = Path("/usr/share/forensics-samples/original-files")
PHONE = FOOTAGE / "movie1/VID_20191220_170832.mp4"  # 1920x1080
SCREEN = FOOTAGE / "movie2/movie-hello.mp4"  # 1280x720
MODELS = Path(os.environ["HIPCV_TEST_MODELS"])  # tests/support/make_models.py writes these
SKIPPED = 77

ENVIRONMENT = {**os.environ, "G_DEBUG": "fatal-warnings", "OPENCV_LOG_LEVEL": "SILENT",
               "GST_PLUGIN_PATH": str(Path(os.environ["HIPCV_PLUGIN"]).parent)}


def launch(line, within=(), **environment):
    """`within` is a command that runs the rest."""
    return subprocess.run([*within, "gst-launch-1.0", "-q", *shlex.split(line)], capture_output=True,
                          env={**ENVIRONMENT, **environment}, check=False, timeout=60)


def ffmpeg(*words):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *words], stdout=subprocess.PIPE, check=True).stdout


def launch_lines(page):
    return re.findall(r"^gst-launch-1\.0 (?:.*\\\n)*.*", page.read_text(), re.MULTILINE)


FIRST_ERROR = """
import sys, gi
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
pipeline = Gst.parse_launchv(sys.argv[1:])
pipeline.set_state(Gst.State.PLAYING)
end = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.ERROR | Gst.MessageType.EOS)
if end.type == Gst.MessageType.ERROR:
    print(end.parse_error()[0].message)
pipeline.set_state(Gst.State.NULL)
"""


def first_error(line, within=()):
    """Not with gst-launch-1.0, which in 1.22 can hang if any element fails just as it starts."""
    return subprocess.run([*within, sys.executable, "-c", FIRST_ERROR, *shlex.split(line)], text=True,
                          stdout=subprocess.PIPE, env=ENVIRONMENT, check=True, timeout=60).stdout
