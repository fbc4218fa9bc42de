"""Holds the plugin that HIPCV_PLUGIN names to Pillow and numpy, as a Python program would use it."""
import os
import tempfile
import unittest

import gi
import numpy as np
from PIL import Image

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

PILLOW_FILTERS = {"linear": Image.BILINEAR, "cubic": Image.BICUBIC, "lanczos": Image.LANCZOS}
MEAN = np.array([0.485, 0.456, 0.406])
STD = np.array([0.229, 0.224, 0.225])
IMAGENET = "mean=<0.485,0.456,0.406> std=<0.229,0.224,0.225>"


def setUpModule():
    Gst.init(None)
    Gst.Plugin.load_file(os.environ["HIPCV_PLUGIN"])


def noise(width, height, low=0, high=256):
    """RGB. Widths are multiples of 4, so that rows have no padding."""
    return np.random.default_rng(1).integers(low, high, (height, width, 3), dtype=np.uint8)


def process(image, line):
    height, width, _ = image.shape
    pipeline = Gst.parse_launch(f"appsrc name=in caps=video/x-raw,format=RGB,width={width},height={height},"
                                f"framerate=1/1 ! {line} ! appsink name=out")
    try:
        pipeline.set_state(Gst.State.PAUSED)
        pipeline.get_by_name("in").emit("push-buffer", Gst.Buffer.new_wrapped(image.tobytes()))
        if pipeline.get_state(Gst.CLOCK_TIME_NONE)[0] == Gst.StateChangeReturn.FAILURE:
            message = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.ERROR)
            raise AssertionError(message.parse_error())
        return pipeline.get_by_name("out").emit("pull-preroll")
    finally:
        pipeline.set_state(Gst.State.NULL)


def array_of(sample, dtype=np.uint8):
    buffer = sample.get_buffer()
    return np.frombuffer(buffer.extract_dup(0, buffer.get_size()), dtype)


def tensor(image, settings):
    """Shaped and typed by nothing but its caps."""
    sample = process(image, f"hipcvtensor {settings}")
    caps = sample.get_caps()
    fields = caps.get_structure(0)
    shape = [int(side) for side in reversed(fields.get_string("dimensions").split(":"))]
    return array_of(sample, fields.get_string("types")).reshape(shape)


def assert_within(limit, actual, expected):
    np.testing.assert_allclose(actual.astype(float), np.asarray(expected, float), rtol=0, atol=limit)


class Pillow(unittest.TestCase):
    def assert_parity(self, image, width, height, interpolation):
        sample = process(image, f"hipcvresize antialias=true interpolation={interpolation} "
                                f"! video/x-raw,width={width},height={height}")
        expected = Image.fromarray(image).resize((width, height), PILLOW_FILTERS[interpolation])
        assert_within(1, array_of(sample).reshape(height, width, 3), expected)

    def test_full_hd_noise_to_224(self):
        for interpolation in PILLOW_FILTERS:
            with self.subTest(interpolation):
                self.assert_parity(noise(1920, 1080), 224, 224, interpolation)

    def test_enlarging(self):
        # Pillow clips between its two passes, so this noise leaves room for overshoot.
        for interpolation in PILLOW_FILTERS:
            with self.subTest(interpolation):
                self.assert_parity(noise(36, 23, 64, 192), 100, 71, interpolation)


class Numpy(unittest.TestCase):
    image = noise(36, 23)

    def test_floats_are_normalised_as_in_pytorch(self):
        expected = ((self.image / 255 - MEAN) / STD)[np.newaxis]
        assert_within(1e-5, tensor(self.image, IMAGENET), expected.transpose(0, 3, 1, 2))
        assert_within(1e-5, tensor(self.image, f"{IMAGENET} layout=nhwc"), expected)
        assert_within(1e-3, tensor(self.image, f"{IMAGENET} layout=nhwc type=float16"), expected)

    def test_mean_is_in_the_tensors_own_order(self):
        actual = tensor(self.image, "order=bgr layout=nhwc scale=1 mean=<104,117,123>")
        assert_within(1e-4, actual[0], self.image[..., ::-1] - np.array([104, 117, 123]))

    def test_integers_round_and_saturate(self):
        levels = self.image.astype(int)
        assert_within(0, tensor(self.image, "layout=nhwc type=uint8")[0], levels)
        assert_within(0, tensor(self.image, "layout=nhwc type=int8")[0], levels - 128)
        assert_within(0, tensor(self.image, "layout=nhwc type=int8 scale=1.5 zero-point=-200")[0],
                      np.clip(np.rint(levels * 1.5 - 200), -128, 127))

    def test_a_resized_tensor_is_pillows_picture_normalised(self):
        image = noise(640, 360)
        actual = tensor(image, f"{IMAGENET} layout=nhwc width=224 height=224 antialias=true")
        expected = Image.fromarray(image).resize((224, 224), Image.BILINEAR)
        assert_within(1, (actual[0] * STD + MEAN) * 255, expected)


class GeometryMeta(unittest.TestCase):
    def test_it_leads_from_a_tensor_back_to_the_frame(self):
        sample = process(noise(1920, 1080), "hipcvtensor width=640 height=640 fit=letterbox")
        buffer = sample.get_buffer()
        fields = buffer.get_custom_meta("HipCvGeometryMeta").get_structure()
        sizes = [fields.get_value(name) for name in ("width", "height", "source-width", "source-height")]
        self.assertEqual(sizes, [640, 640, 1920, 1080])

        _, numbers = fields.get_array("matrix")
        matrix = np.array([numbers.get_nth(i) for i in range(9)]).reshape(3, 3)
        corners = np.array([[300, 380, 1], [460, 501, 1]]) @ matrix.T
        assert_within(1e-9, np.clip(corners[:, :2], 0, sizes[2:]), [[900, 720], [1380, 1080]])


class Maps(unittest.TestCase):
    def test_a_map_as_numpy_saves_it(self):
        image = noise(16, 9)
        columns, rows = np.meshgrid(np.arange(15, 7, -1), np.arange(0, 9, 2))
        positions = np.dstack((columns, rows)).astype(np.float32)
        for saved in (positions, np.asfortranarray(positions), positions.astype(">f4")):
            with tempfile.NamedTemporaryFile(suffix=".npy") as file:
                np.save(file.name, saved)
                made = array_of(process(image, f"hipcvremap map={file.name}"))
            np.testing.assert_array_equal(made, image[rows, columns].ravel())

    def test_a_wrong_type_is_named(self):
        with tempfile.NamedTemporaryFile(suffix=".npy") as file:
            np.save(file.name, np.zeros((9, 16, 2)))
            with self.assertRaisesRegex(AssertionError, "holds float64"):
                process(noise(16, 9), f"hipcvremap map={file.name}")


if __name__ == "__main__":
    unittest.main()
