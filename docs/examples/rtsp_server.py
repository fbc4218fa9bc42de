#!/usr/bin/env python3
"""Serves a video over RTSP with its faces hidden. It prints the address once it is listening."""
import argparse
import sys
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

# The queue drops frames that the detector has no time for. Every frame that is sent has been through it.
LINE = """(
  uridecodebin name=source ! video/x-raw ! clocksync
  ! queue leaky=downstream max-size-buffers=2
  ! hipcvstash ! hipcvresize fit=letterbox ! video/x-raw,format=RGB,width=960,height=540
  ! facedetect display=false min-neighbors=1 scale-factor=1.1
    profile=/usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml
  ! hipcvrestore ! hipcvredact method=fill color=0xff808080 hold=60 margin=0.3
  ! hipcvconvert ! video/x-raw,format=I420
  ! x264enc tune=zerolatency speed-preset=veryfast key-int-max=15 ! rtph264pay name=pay0
)"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", help="a file, or a URI such as a camera's rtsp://")
    parser.add_argument("--address", default="127.0.0.1", help="where to listen; there is no password")
    parser.add_argument("--port", default="8554", help="0 picks a free one")
    options = parser.parse_args()
    Gst.init(None)
    if not Gst.uri_is_valid(options.video) and not Path(options.video).is_file():
        parser.error(f"there is no file {options.video}")
    uri = options.video if Gst.uri_is_valid(options.video) else Path(options.video).resolve().as_uri()
    try:
        Gst.parse_launch(LINE)
    except GLib.Error as error:
        sys.exit(error.message)

    factory = GstRtspServer.RTSPMediaFactory()
    factory.set_launch(LINE)
    factory.set_shared(True)  # One pipeline, however many clients
    factory.connect("media-constructed",
                    lambda _, media: media.get_element().get_by_name("source").set_property("uri", uri))
    server = GstRtspServer.RTSPServer(address=options.address, service=options.port)
    server.get_mount_points().add_factory("/redacted", factory)
    if server.attach(None) == 0:
        sys.exit(f"cannot listen on {options.address}:{options.port}")
    print(f"rtsp://{options.address}:{server.get_bound_port()}/redacted", flush=True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()
