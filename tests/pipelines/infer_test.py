"""hipcvinfer on small models whose answers are known, as an application sees it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import gi
import numpy as np
from PIL import Image
from support import ENVIRONMENT, FIRST_ERROR, MODELS, ROOT

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

Gst.init(None)
Gst.Plugin.load_file(os.environ["HIPCV_PLUGIN"])
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
PATIENCE = 60 * Gst.SECOND


def picture(width, height, *boxes):
    pixels = np.zeros((height, width, 3), np.uint8)
    for color, x, y, w, h in boxes:
        pixels[y:y + h, x:x + w] = color
    return pixels


def flat(color):
    return picture(16, 16, (color, 0, 0, 16, 16))


class Stream:
    """Pictures go through a line, and each one's detections come back as its line of a region file."""

    def __init__(self, test, line, first):
        self.dump = Path(test.enterContext(tempfile.TemporaryDirectory())) / "dump.jsonl"
        self.frames = 0
        height, width, _ = first.shape
        self.pipeline = Gst.parse_launch(
            "appsrc name=in format=time "
            f"caps=video/x-raw,format=RGB,width={width},height={height},framerate=10/1 "
            f"! {line} ! hipcvregions dump={self.dump} ! appsink name=out sync=false async=false"
        )
        test.addCleanup(self.pipeline.set_state, Gst.State.NULL)
        self.pipeline.set_state(Gst.State.PLAYING)

    def __getitem__(self, name):
        return self.pipeline.get_by_name(name)

    def push(self, pixels):
        buffer = Gst.Buffer.new_wrapped(pixels.tobytes())
        buffer.pts, buffer.duration = self.frames * Gst.SECOND // 10, Gst.SECOND // 10
        self.frames += 1
        self["in"].emit("push-buffer", buffer)

    def pull(self):
        sample = self["out"].emit("try-pull-sample", PATIENCE)
        assert sample, self.messages(Gst.MessageType.ERROR)
        return sample.get_buffer()

    def lines(self):
        return [json.loads(line) for line in self.dump.read_text().splitlines()]

    def boxes(self, pixels):
        self.push(pixels)
        self.pull()
        return self.lines()[-1]["boxes"]

    def error(self):
        return (
            self.pipeline.get_bus()
            .timed_pop_filtered(PATIENCE, Gst.MessageType.ERROR)
            .parse_error()[0]
            .message
        )

    def messages(self, kind):
        parse = {
            Gst.MessageType.ERROR: Gst.Message.parse_error,
            Gst.MessageType.INFO: Gst.Message.parse_info,
            Gst.MessageType.WARNING: Gst.Message.parse_warning,
        }[kind]
        return [
            parse(message)[0].message
            for message in iter(lambda: self.pipeline.get_bus().pop_filtered(kind), None)
        ]


def places(boxes):
    return sorted((box["label"], box["x"], box["y"], box["w"], box["h"]) for box in boxes)


def answers(boxes, name):
    return [box["attributes"][name]["value"] for box in boxes]


def raw_results(buffer):
    """Returns the index, the matrix and the first output of each result."""

    def items(fields, name):
        array = fields.get_array(name)[1]
        values = [array.get_nth(i) for i in range(array.n_values)]
        return [
            value.copy() if isinstance(value, Gst.Structure) else value for value in values
        ]  # The array owns them

    results = []
    for result in items(buffer.get_custom_meta("HipCvOutputsMeta").get_structure(), "results"):
        output = items(result, "outputs")[0]
        values = np.frombuffer(output.get_value("data").get_data(), output.get_value("type"))
        results.append(
            (
                result.get_value("index"),
                np.reshape(items(result, "matrix"), (3, 3)),
                values.reshape(items(output, "shape")),
            )
        )
    return results


class InferTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(MODELS)

    def boxes(self, line, pixels):
        stream = Stream(self, line, pixels)
        boxes = stream.boxes(pixels)
        self.assertEqual(stream.messages(Gst.MessageType.WARNING), [])
        return boxes

    def raw(self, line, pixels):
        stream = Stream(self, line, pixels)
        stream.push(pixels)
        return raw_results(stream.pull())

    def file(self, name, contents):
        (self.folder / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return self.folder / name

    def assert_refused(self, settings, *words):
        message = Stream(self, f"hipcvinfer {settings}", flat(RED)).error()
        for word in words:
            self.assertIn(word, message)


class Detection(InferTest):
    SCENE = picture(256, 128, (RED, 16, 8, 40, 24), (BLUE, 200, 100, 56, 28))
    FOUND = [("blue", 200, 100, 56, 28), ("red", 16, 8, 40, 24)]

    def test_boxes_are_in_the_frames_own_pixels_and_the_frame_is_untouched(self):
        stream = Stream(self, "hipcvinfer name=it model=blobs.onnx", self.SCENE)
        stream.push(self.SCENE)
        buffer = stream.pull()
        self.assertEqual(buffer.extract_dup(0, buffer.get_size()), self.SCENE.tobytes())
        boxes = stream.lines()[0]["boxes"]
        self.assertEqual(places(boxes), self.FOUND)
        self.assertEqual([box["confidence"] for box in boxes], [0.875, 0.875])
        self.assertEqual(stream["it"].get_property("active-provider").value_nick, "cpu")
        self.assertEqual(
            stream.messages(Gst.MessageType.INFO), ["it: blobs.onnx runs with provider=cpu and decoder=yolo"]
        )

    def test_any_format_gives_the_same_boxes(self):
        for name in ("NV12", "I420_10LE", "YUY2", "v210", "BGRA", "A420", "RGB16", "Y41B", "ARGB64"):
            line = f"hipcvconvert ! video/x-raw,format={name} ! hipcvinfer model=blobs.onnx"
            self.assertEqual(places(self.boxes(line, self.SCENE)), self.FOUND, name)

    def test_a_model_with_a_fixed_batch_is_padded(self):
        self.assertEqual(places(self.boxes("hipcvinfer model=blobs_in_fours.onnx", self.SCENE)), self.FOUND)

    def test_settings_and_the_model_change_while_playing(self):
        stream = Stream(self, "hipcvinfer name=it model=blobs.onnx threshold=0.9", self.SCENE)
        self.assertEqual(stream.boxes(self.SCENE), [])
        stream["it"].set_property("threshold", 0.5)
        self.assertEqual(places(stream.boxes(self.SCENE)), self.FOUND)
        stream["it"].set_property("model", "absent.onnx")
        self.assertEqual(places(stream.boxes(self.SCENE)), self.FOUND)
        self.assertIn(
            "model=absent.onnx: the file does not exist", stream.messages(Gst.MessageType.WARNING)[0]
        )
        stream["it"].set_property("model", "yolox.onnx")
        self.assertEqual(places(stream.boxes(self.SCENE)), [("car", 80, 48, 96, 32)])

    def test_interval_marks_the_frames_that_it_skips(self):
        stream = Stream(self, "hipcvinfer model=blobs.onnx interval=3", self.SCENE)
        counts = [len(stream.boxes(self.SCENE)) for _ in range(5)]
        self.assertEqual(counts, [2, 0, 0, 2, 0])
        self.assertEqual(
            [line.get("skipped", False) for line in stream.lines()], [False, True, True, False, True]
        )

    def test_a_classifier_that_skips_frames_does_not_mark_them(self):
        stream = Stream(self, "hipcvinfer model=color.onnx decoder=classify interval=2", flat(RED))
        self.assertEqual([len(stream.boxes(flat(RED))) for _ in range(2)], [1, 0])
        self.assertNotIn("skipped", stream.lines()[1])

    def test_tiles_find_a_small_object_once_wherever_it_is(self):
        self.assertEqual(self.boxes("hipcvinfer model=blobs.onnx", picture(640, 200, (RED, 0, 0, 4, 4))), [])
        stream = Stream(self, "hipcvinfer model=blobs.onnx tile=64", picture(640, 200))
        for x in range(0, 130, 3):
            self.assertEqual(
                places(stream.boxes(picture(640, 200, (RED, x, x // 2, 4, 4)))), [("red", x, x // 2, 4, 4)]
            )

    def test_an_object_across_seams_is_one_detection(self):
        stream = Stream(self, "hipcvinfer model=blobs.onnx tile=64", picture(640, 200))
        # The whole frame shows the first, and only pieces of the second can be seen.
        for box in [(100, 50, 150, 100), (30, 60, 220, 3)]:
            self.assertEqual(places(stream.boxes(picture(640, 200, (RED, *box)))), [("red", *box)])

    def test_wild_results_warn_and_the_stream_goes_on(self):
        stream = Stream(self, "hipcvinfer model=wild.onnx", picture(64, 64))
        for _ in range(2):
            self.assertEqual(
                places(stream.boxes(picture(64, 64))), [("0", 4, 20, 8, 10), ("100000", 0, 8, 64, 8)]
            )
        self.assertIn("some results are NaN", stream.messages(Gst.MessageType.WARNING)[0])

    def test_keypoints_come_with_a_face(self):
        [face] = self.boxes("hipcvinfer model=yunet.onnx", picture(320, 180))
        self.assertEqual(places([face]), [("face", 88, 32, 80, 96)])
        self.assertEqual(face["keypoints"], [[112, 60], [144, 68], [128, 80], [112, 96], [140, 104]])

    def test_a_mask_model_gives_one_detection_with_its_mask(self):
        [found] = self.boxes("hipcvinfer model=selfie.onnx decoder=mask", self.SCENE)
        self.assertEqual(places([found]), [("foreground", 0, 0, 256, 128)])
        self.assertIn("mask", found)


class SecondModel(InferTest):
    def test_each_answer_goes_to_its_own_detection(self):
        random = np.random.default_rng(1)
        colors = random.integers(0, 3, 40)
        cells = [(16 * (i % 8), 16 * (i // 8), 16, 16) for i in range(40)]
        pixels = picture(128, 80, *(((RED, GREEN, BLUE)[color], *cell) for color, cell in zip(colors, cells)))
        regions = ",".join(str(number) for cell in cells for number in cell)
        names = self.file("names.txt", "r\ng\nb\n")
        for model in ("color.onnx", "false_batch.onnx"):
            boxes = self.boxes(
                f'hipcvregions boxes="<{regions}>" ! hipcvregions boxes="<0,0,8,8>" label=other '
                f"! hipcvinfer model={model} roi-label=object attribute=hue labels={names}",
                pixels,
            )
            self.assertEqual(answers(boxes[:40], "hue"), ["rgb"[color] for color in colors])
            self.assertNotIn("attributes", boxes[40])

    def test_crops_are_batched(self):
        line = (
            'hipcvregions boxes="<0,0,4,4, 4,4,4,4, 8,8,4,4>" ! hipcvinfer model=batch_size.onnx roi-label=* '
        )
        self.assertEqual(answers(self.boxes(line + "attribute=n", flat(RED)), "n"), ["3", "3", "3"])
        self.assertEqual(
            answers(self.boxes(line + "attribute=n batch-size=2", flat(RED)), "n"), ["2", "2", "1"]
        )

    def test_a_detector_on_regions_gives_children(self):
        pixels = picture(256, 64, (RED, 10, 20, 8, 8), (RED, 140, 30, 6, 10), (RED, 230, 0, 9, 9))
        first, second, *found = self.boxes(
            'hipcvregions boxes="<0,0,64,64, 128,0,64,64>" label=motion '
            "! hipcvinfer model=blobs.onnx roi-label=motion",
            pixels,
        )
        self.assertEqual(places(found), [("red", 10, 20, 8, 8), ("red", 140, 30, 6, 10)])
        self.assertEqual([box["parent"] for box in found], [first["id"], second["id"]])
        self.assertNotEqual(first["id"], second["id"])

    def test_an_embedding_has_length_1(self):
        [box] = self.boxes(
            'hipcvregions boxes="<0,0,8,8>" ! hipcvinfer model=color.onnx roi-label=* '
            "decoder=embedding mean=<0> std=<1>",
            flat((0, 153, 204)),
        )
        np.testing.assert_allclose(box["embedding"], [0, 0.6, 0.8], atol=1e-4)

    def test_a_face_is_aligned_by_its_landmarks(self):
        pixels = np.asarray(Image.open(ROOT / "docs/examples/in.png").convert("RGB").resize((320, 180)))
        [(index, matrix, tensor)] = self.raw(
            "hipcvinfer model=yunet.onnx ! hipcvinfer model=echo.onnx decoder=raw "
            "roi-label=face align=face width=112 height=112 scale=1",
            pixels,
        )
        found = np.array([[112, 60], [144, 68], [128, 80], [112, 96], [140, 104]])
        wanted = [
            [38.2946, 51.6963],
            [73.5318, 51.5014],
            [56.0252, 71.7366],
            [41.5493, 92.3655],
            [70.7299, 92.2041],
        ]
        equations = np.concatenate([[[x, -y, 1, 0], [y, x, 0, 1]] for x, y in found])
        a, b, x, y = np.linalg.lstsq(equations, np.ravel(wanted), rcond=None)[0]
        half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
        to_frame = half @ np.linalg.inv([[a, -b, x], [b, a, y], [0, 0, 1]]) @ np.linalg.inv(half)
        np.testing.assert_allclose(matrix, to_frame, atol=1e-6)
        expected = Image.fromarray(pixels).transform(
            (112, 112), Image.AFFINE, to_frame.ravel()[:6], Image.BILINEAR
        )
        self.assertEqual(index, 0)
        self.assertLessEqual(np.abs(tensor[0].transpose(1, 2, 0) - np.asarray(expected)).max(), 1.01)

    def test_a_face_with_no_landmarks_warns(self):
        stream = Stream(
            self,
            'hipcvregions boxes="<0,0,8,8>" ! hipcvinfer model=age.onnx roi-label=* align=face attribute=age',
            flat(RED),
        )
        self.assertEqual(answers(stream.boxes(flat(RED)), "age"), ["41.5"])
        self.assertIn("needs five landmarks", stream.messages(Gst.MessageType.WARNING)[0])


class Preprocessing(InferTest):
    NOISE = np.random.default_rng(2).integers(0, 256, (24, 32, 3), np.uint8)

    def test_the_input_has_the_models_own_type_and_layout(self):
        [(index, _, values)] = self.raw("hipcvinfer model=echo_bytes.onnx decoder=raw", self.NOISE)
        self.assertEqual(index, -1)
        np.testing.assert_array_equal(values[0], self.NOISE)
        [(_, _, values)] = self.raw("hipcvinfer model=echo_halves.onnx decoder=raw", self.NOISE)
        np.testing.assert_allclose(values[0, 0], self.NOISE @ [0.299, 0.587, 0.114] / 255, atol=0.005)

    def test_a_hugging_face_folder_gives_the_preprocessing_and_properties_override_it(self):
        shutil.copy("echo.onnx", self.folder)
        self.file(
            "preprocessor_config.json",
            "\ufeff"
            + json.dumps(
                {
                    "size": {"shortest_edge": 18},
                    "crop_size": 16,
                    "resample": 3,
                    "image_mean": [0.1, 0.2, 0.3],
                    "image_std": [0.5, 0.5, 0.25],
                },
                indent=1,
            ).replace("\n", "\r\n"),
        )
        smooth = np.asarray(Image.fromarray(self.NOISE // 2 + 64).resize((72, 48), Image.BICUBIC))
        expected = np.asarray(Image.fromarray(smooth).resize((27, 18), Image.BICUBIC))[1:17, 5:21] / 255
        for settings in (f"model={self.folder}/echo.onnx", f"model=echo.onnx config={self.folder}"):
            [(_, _, values)] = self.raw(f"hipcvinfer decoder=raw {settings}", smooth)
            np.testing.assert_allclose(
                values[0].transpose(1, 2, 0) * [0.5, 0.5, 0.25] + [0.1, 0.2, 0.3], expected, atol=1.5 / 255
            )
        # These are the properties' defaults.
        [(_, _, values)] = self.raw(
            f"hipcvinfer decoder=raw model={self.folder}/echo.onnx mean=<0> std=<1>", smooth
        )
        np.testing.assert_allclose(values[0].transpose(1, 2, 0), expected, atol=1.5 / 255)

    def test_a_crop_of_a_fixed_size_is_cut_from_the_stretched_picture(self):
        self.file("preprocessor_config.json", '{"size": {"width": 16, "height": 16}, "crop_size": 8}')
        [(_, matrix, _)] = self.raw(
            f"hipcvinfer model=echo.onnx decoder=raw config={self.folder}", self.NOISE
        )
        np.testing.assert_allclose(matrix, [[2, 0, 8], [0, 1.5, 6], [0, 0, 1]])

    def test_labels_come_from_a_configuration(self):
        self.file("config.json", json.dumps({"id2label": {"2": "azul", "0": "rojo", "1": "verde"}}))
        [box] = self.boxes(f"hipcvinfer model=color.onnx decoder=classify config={self.folder}", flat(BLUE))
        self.assertEqual(places([box]), [("azul", 0, 0, 16, 16)])

    def test_label_files_as_people_save_them(self):
        for text in (
            "a\ncaf\u00e9 %s\nc\n",
            "\ufeffa\r\ncaf\u00e9 %s\r\nc",
            "\na \n\n caf\u00e9 %s\t\rc\n\n",
        ):
            [box] = self.boxes(
                f"hipcvinfer model=color.onnx labels={self.file('names.txt', text)}", flat(GREEN)
            )
            self.assertEqual(box["label"], "caf\u00e9 %s")


class Sharing(InferTest):
    @staticmethod
    def threads():
        return len(os.listdir("/proc/self/task"))

    def test_streams_share_a_pool_and_a_batch(self):
        line = "hipcvinfer model=batch_size.onnx attribute=n batch-size=4 max-wait=10000 n-threads=20"
        before = self.threads()
        streams = [Stream(self, line, flat(RED)) for _ in range(3)]
        for stream in streams:
            stream.push(flat(RED))
        for stream in streams:
            stream.pull()
            self.assertEqual(answers(stream.lines()[0]["boxes"], "n"), ["3"])
        self.assertIn(self.threads() - before, range(19, 2 * 19))

    def test_batched_streams_get_their_own_results(self):
        streams = [
            Stream(self, "hipcvinfer model=blobs.onnx batch-size=4 max-wait=10000", picture(64, 64))
            for _ in range(4)
        ]
        for frame in range(5):
            for number, stream in enumerate(streams):
                stream.push(picture(64, 64, (RED, number, frame, 8, 8)))
            for number, stream in enumerate(streams):
                stream.pull()
                self.assertEqual(places(stream.lines()[-1]["boxes"]), [("red", number, frame, 8, 8)])

    def test_an_idle_stream_holds_up_no_other(self):
        line = "hipcvinfer model=batch_size.onnx attribute=n batch-size=2 max-wait=5"
        _, busy = Stream(self, line, flat(RED)), Stream(self, line, flat(RED))
        self.assertEqual(answers(busy.boxes(flat(RED)), "n"), ["1"])

    def test_a_failure_is_an_error_of_its_own_stream_and_its_frame_does_not_go_on(self):
        line = "hipcvinfer model=fails.onnx batch-size=2 max-wait=10000 scale=1 mean=<0> std=<1>"
        good, bad = Stream(self, line, flat(RED)), Stream(self, line, flat(RED))
        bad.push(flat(WHITE))
        self.assertEqual(len(good.boxes(picture(16, 16))), 1)
        self.assertIn("model=fails.onnx: the model failed", bad.error())
        self.assertEqual(bad.lines(), [])

    def test_a_flush_and_a_stop_end_a_run_that_would_never_end(self):
        stuck, other = (
            Stream(self, "identity name=gate ! hipcvinfer name=it model=endless.onnx batch-size=1", flat(RED))
            for _ in range(2)
        )
        sink = stuck["it"].get_static_pad("sink")
        dark = picture(16, 16)
        for _ in range(2):
            self.assertEqual(len(stuck.boxes(dark)), 1)
            stuck.push(flat(WHITE))
            while stuck["gate"].get_property("stats").get_value("num-buffers") < stuck.frames:
                self.assertEqual(len(other.boxes(dark)), 1)
            self.assertEqual(len(other.boxes(dark)), 1)
            if stuck.frames == 2:
                stuck["in"].send_event(Gst.Event.new_flush_start())
                stuck["in"].send_event(Gst.Event.new_flush_stop(True))
        stuck.pipeline.set_state(Gst.State.READY)
        self.assertFalse(sink.is_active())
        self.assertEqual(
            ([line["pts"] for line in stuck.lines()], stuck.messages(Gst.MessageType.ERROR)),
            ([0, Gst.SECOND // 5], []),
        )


class Errors(InferTest):
    def test_files_that_are_no_model(self):
        self.assert_refused("", "model is not set")
        self.assert_refused(f"model={self.folder}", "a directory")
        self.assert_refused(
            f"model={self.file('a.onnx', 'hello, model')}", "cannot be loaded as an ONNX model"
        )
        self.assert_refused(f"model={self.file('b.onnx', 'version https://git-lfs')}", "Git LFS pointer")
        self.assert_refused(f"model={self.file('c.pt', bytes([80, 75, 3, 4]))}", "Export it to ONNX")
        os.truncate(self.file("d.onnx", ""), 3 << 30)
        self.assert_refused(f"model={self.folder}/d.onnx", "the limit is 2048 MiB")

    def test_models_that_do_not_fit(self):
        self.assert_refused("model=no_picture.onnx", "must take pictures", '"x" float32[1,16]')
        self.assert_refused(
            "model=no_family.onnx", "fits no decoder", '"odd" float32[1,2,2,6,8]', "decoder=raw"
        )
        self.assert_refused("model=color.onnx", "decoder=classify or decoder=embedding")
        self.assert_refused("model=color.onnx decoder=yunet", "decoder=yunet needs", '"y" float32[1,3]')
        self.assert_refused("model=blobs.onnx width=32", "width does not suit the model", "[?,3,64,64]")
        self.assert_refused("model=color.onnx decoder=classify tile=64", "tile needs a detector")
        self.assert_refused("model=blobs.onnx tile=4", "a tile's side in pixels")
        self.assert_refused("model=blobs.onnx align=face", "needs roi-label")

    def test_labels_and_configurations_that_do_not_fit(self):
        two = self.file("two.txt", "a\nb\n")
        self.assert_refused(f"model=blobs.onnx labels={two}", "it has 2 labels, but the model has 3 classes")
        self.assert_refused(f"model=yolox.onnx labels={two}", "the model has 80 classes", "[1,84,85]")
        self.assert_refused(
            f"model=blobs.onnx labels={self.file('w.txt', 'a'.encode('utf-16'))}", "not UTF-8"
        )
        self.assert_refused(f"model=blobs.onnx config={self.folder}", "neither config.json nor")
        for text, words in [
            ("{", "not valid JSON"),
            ('{"size": "big"}', '"size" cannot be string'),
            ('{"size": 99999}', "the limit is 16384"),
            ('{"image_std": [1, 0, 1]}', "holds a zero"),
        ]:
            self.file("preprocessor_config.json", text)
            self.assert_refused(f"model=blobs.onnx config={self.folder}", words)

    def test_a_provider_that_is_absent(self):
        for name in ("cuda", "tensorrt", "migraphx", "openvino"):
            self.assert_refused(
                f"model=blobs.onnx provider={name}",
                f"provider={name} is not in this build",
                "CPUExecutionProvider",
            )
        self.assert_refused("model=blobs.onnx provider-options=a=b", "provider-options needs a provider")
        self.assert_refused("model=blobs.onnx provider=cuda provider-options=fast", "key=value")

    def test_without_onnx_runtime_only_this_element_fails(self):
        def error(element, library):
            line = ["videotestsrc", "num-buffers=1", "!", *element.split(), "!", "fakesink"]
            return subprocess.run(
                [sys.executable, "-c", FIRST_ERROR, *line],
                text=True,
                stdout=subprocess.PIPE,
                env={**ENVIRONMENT, "HIPCV_ONNXRUNTIME": library},
                timeout=60,
                check=True,
            ).stdout

        self.assertIn("pip install onnxruntime", error("hipcvinfer model=blobs.onnx", "/absent.so"))
        self.assertIn("is not ONNX Runtime", error("hipcvinfer model=blobs.onnx", "libm.so.6"))
        self.assertEqual(error("hipcvflip", "/absent.so"), "")


if __name__ == "__main__":
    unittest.main()
