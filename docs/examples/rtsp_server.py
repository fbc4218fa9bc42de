#!/usr/bin/env python3
"""Serves a video over RTSP with its faces hidden. It prints the address once it is listening."""
import argparse
import sys
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

MODEL = "hipcvinfer name=detector ! hipcvtrack ! hipcvredact method=fill color=0xff808080 lead=3 margin=0.3"
# With no model, OpenCV's Haar cascade sees a small copy. It misses many faces, so its boxes are held long.
CASCADE = """
  hipcvstash ! hipcvresize fit=letterbox ! video/x-raw,format=RGB,width=960,height=540
  ! facedetect display=false min-neighbors=1 scale-factor=1.1
    profile=/usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml
  ! hipcvrestore ! hipcvredact method=fill color=0xff808080 hold=60 margin=0.3"""
# The queue drops frames that the detector has no time for. Every frame that is sent has been through it.
LINE = """(
  uridecodebin name=source ! video/x-raw ! clocksync
  ! queue leaky=downstream max-size-buffers=2
  ! {hide_faces}
  ! hipcvconvert ! video/x-raw,format=I420
  ! x264enc tune=zerolatency speed-preset=veryfast key-int-max=15 ! rtph264pay name=pay0
)"""


def check_model(path: str) -> None:
    """Ends the program if the model cannot be used, which would otherwise show only when a client comes."""
    trial = Gst.parse_launch("hipcvinfer name=detector ! fakesink")
    trial.get_by_name("detector").set_property("model", path)
    trial.set_state(Gst.State.PAUSED)
    error = trial.get_bus().pop_filtered(Gst.MessageType.ERROR)
    trial.set_state(Gst.State.NULL)
    if error:
        sys.exit(error.parse_error()[0].message)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", help="a file, or a URI such as a camera's rtsp://")
    parser.add_argument("--model", help="a face detector's ONNX file, such as YuNet's")
    parser.add_argument("--address", default="127.0.0.1", help="where to listen; there is no password")
    parser.add_argument("--port", default="8554", help="0 picks a free one")
    options = parser.parse_args()
    Gst.init(None)
    if not Gst.uri_is_valid(options.video) and not Path(options.video).is_file():
        parser.error(f"there is no file {options.video}")
    uri = options.video if Gst.uri_is_valid(options.video) else Path(options.video).resolve().as_uri()
    line = LINE.format(hide_faces=MODEL if options.model else CASCADE)

    def configure(pipeline: Gst.Bin) -> None:
        pipeline.get_by_name("source").set_property("uri", uri)
        if options.model:
            pipeline.get_by_name("detector").set_property("model", options.model)

    try:
        Gst.parse_launch(line)
    except GLib.Error as error:
        sys.exit(error.message)
    if options.model:
        check_model(options.model)

    factory = GstRtspServer.RTSPMediaFactory()
    factory.set_launch(line)
    factory.set_shared(True)  # One pipeline, however many clients
    factory.connect("media-constructed", lambda _, media: configure(media.get_element()))
    server = GstRtspServer.RTSPServer(address=options.address, service=options.port)
    server.get_mount_points().add_factory("/redacted", factory)
    if server.attach(None) == 0:
        sys.exit(f"cannot listen on {options.address}:{options.port}")
    print(f"rtsp://{options.address}:{server.get_bound_port()}/redacted", flush=True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()
