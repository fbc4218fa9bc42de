"""Holds the plugin that HIPCV_PLUGIN names to Pillow and numpy, as a Python program would use it."""
import io
import os
import tempfile
import unittest

import gi
import numpy as np
from PIL import Image

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

PILLOW_FILTERS = {"linear": Image.BILINEAR, "cubic": Image.BICUBIC, "lanczos": Image.LANCZOS,
                  "area": Image.BOX}
MEAN = np.array([0.485, 0.456, 0.406])
STD = np.array([0.229, 0.224, 0.225])
IMAGENET = "mean=<0.485,0.456,0.406> std=<0.229,0.224,0.225>"


def setUpModule():
    Gst.init(None)
    Gst.Plugin.load_file(os.environ["HIPCV_PLUGIN"])


def noise(width, height, low=0, high=256):
    """RGB. Widths are multiples of 4, so that rows have no padding."""
    return np.random.default_rng(1).integers(low, high, (height, width, 3), dtype=np.uint8)


def scene(width, height):
    """Smooth colours and some grain, with sharp edges round clipped lights and shadows, as in a photo."""
    random = np.random.default_rng(2)

    def patches(side, mode):
        coarse = random.integers(40, 216, (height // side, width // side, 3), dtype=np.uint8)
        return np.asarray(Image.fromarray(coarse).resize((width, height), mode), float)

    spots = patches(7, Image.NEAREST)[..., :1]
    light = np.select([spots > 200, spots < 50], [255, -255])
    grain = random.normal(0, 4, (height, width, 3))
    return np.clip(patches(30, Image.BICUBIC) + grain + light, 0, 255).astype(np.uint8)


def resized_in_floats(image, size, interpolation):
    """Pillow neither rounds nor clips floats."""
    channels = [Image.fromarray(image[..., c].astype(np.float32)) for c in range(3)]
    return np.dstack([channel.resize(size, PILLOW_FILTERS[interpolation]) for channel in channels])


def process(image, line):
    """The image is RGB, or NV12 with its chroma rows below its luma, or the bytes of a JPEG file."""
    if image.ndim == 1:
        source = "caps=image/jpeg ! jpegdec idct-method=islow"
    else:
        height, width = image.shape[:2]
        kind = "RGB"
        if image.ndim == 2:
            kind, height = "NV12,colorimetry=bt601", height * 2 // 3
        source = f"caps=video/x-raw,format={kind},width={width},height={height},framerate=1/1"
    pipeline = Gst.parse_launch(f"appsrc name=in {source} ! {line} ! appsink name=out")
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

    def test_area_puts_a_sample_between_two_boxes_where_pillow_does(self):
        for size in ((224, 224), (112, 176)):
            with self.subTest(size):
                self.assert_parity(scene(360, 720), *size, "area")

    def test_overshoot_differs_only_by_what_pillow_clips_between_its_passes(self):
        image = scene(320, 180)
        for interpolation in ("cubic", "lanczos"):
            for size in ((224, 128), (448, 250)):
                with self.subTest((interpolation, size)):
                    ours = tensor(image, f"width={size[0]} height={size[1]} layout=nhwc type=uint8 "
                                         f"antialias=true interpolation={interpolation}")[0]
                    exact = resized_in_floats(image, size, interpolation)
                    assert_within(1, ours, exact.clip(0, 255))

                    across = resized_in_floats(image, (size[0], 180), interpolation)
                    lost = abs(resized_in_floats(across - across.clip(0, 255), size, interpolation))
                    theirs = Image.fromarray(image).resize(size, PILLOW_FILTERS[interpolation])
                    gap = abs(ours - np.asarray(theirs, float))
                    self.assertLessEqual((gap - lost).max(), 2)
                    self.assertGreater(gap.max(), 2)  # Or the picture would not test the bound


class CenterCrop(unittest.TestCase):
    @staticmethod
    def as_in_torchvision(image, shorter, side, interpolation):
        """Resize(shorter) and then CenterCrop(side), with the sizes and offsets that torchvision computes."""
        height, width = image.shape[:2]
        longer = int(shorter * max(width, height) / min(width, height))
        size = (shorter, longer) if width <= height else (longer, shorter)
        left, top = (round((length - side) / 2) if length >= side else -((side - length) // 2)
                     for length in size)
        resized = Image.fromarray(image).resize(size, PILLOW_FILTERS[interpolation])
        return resized.crop((left, top, left + side, top + side))

    def test_sizes_and_offsets_are_torchvisions(self):
        for size in ((640, 360), (480, 640), (500, 375), (332, 500), (256, 256), (100, 67)):
            image = noise(*size, 64, 192)
            for resize_to, side, interpolation in ((256, 224, "linear"), (0, 224, "cubic"),
                                                   (342, 299, "linear"), (201, 224, "linear")):
                with self.subTest((size, resize_to, side)):
                    ours = tensor(image, f"fit=center-crop resize-to={resize_to} width={side} height={side} "
                                         f"antialias=true interpolation={interpolation} "
                                         "layout=nhwc type=uint8")[0]
                    theirs = self.as_in_torchvision(image, resize_to or side, side, interpolation)
                    assert_within(1, ours, theirs)


class Jpeg(unittest.TestCase):
    @staticmethod
    def encoded(image):
        """Returns the bytes of a 4:2:0 file, and Pillow's decoding of them."""
        file = io.BytesIO()
        Image.fromarray(image).save(file, "JPEG", quality=90, subsampling="4:2:0")
        return np.frombuffer(file.getvalue(), np.uint8), Image.open(file)

    def test_linear_chroma_decodes_as_pillow_does(self):
        for size in ((320, 180), (333, 251), (1280, 720)):
            with self.subTest(size):
                jpeg, theirs = self.encoded(scene(*size))
                settings = "layout=nhwc type=uint8"
                assert_within(3, tensor(jpeg, f"{settings} chroma-interpolation=linear")[0], theirs)
                self.assertGreater(abs(tensor(jpeg, settings)[0] - np.asarray(theirs, float)).max(), 10)

    def test_linear_chroma_is_then_resized_as_pillow_does(self):
        jpeg, theirs = self.encoded(noise(320, 180, 64, 192))  # Pillow clips none of these colours.
        for size in ((224, 128), (448, 250)):
            with self.subTest(size):
                ours = tensor(jpeg, f"width={size[0]} height={size[1]} layout=nhwc type=uint8 antialias=true "
                                    "chroma-interpolation=linear")[0]
                assert_within(3, ours, theirs.resize(size, Image.BILINEAR))


class ConvertingFirst(unittest.TestCase):
    def test_a_tensor_differs_only_by_what_conversion_clips(self):
        nv12 = array_of(process(scene(320, 180), "hipcvconvert ! video/x-raw,format=NV12,colorimetry=bt601"))
        nv12 = nv12.reshape(270, 320)
        y = (nv12[:180] - 16.0) / 219
        u, v = (((nv12[180:, c::2] - 128.0) / 224).repeat(2, 0).repeat(2, 1) for c in range(2))
        red, blue = y + 1.402 * v, y + 1.772 * u
        unclipped = 255 * np.dstack((red, (y - 0.299 * red - 0.114 * blue) / 0.587, blue))
        excess = abs(unclipped - unclipped.clip(0, 255))
        converted = array_of(process(nv12, "hipcvconvert ! video/x-raw,format=RGB")).reshape(180, 320, 3)

        for antialias in (False, True):
            with self.subTest(antialias):
                settings = f"width=224 height=100 layout=nhwc scale=1 antialias={antialias}"
                gap = abs(tensor(nv12, settings) - tensor(converted, settings))
                lost = tensor(np.ceil(excess).astype(np.uint8), settings)
                self.assertLessEqual((gap - lost).max(), 2)
                self.assertGreater(gap.max(), 2)  # Or the picture would not test the bound
                self.assertGreater((lost == 0).mean(), 0.5)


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
