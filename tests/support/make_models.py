"""Writes the small ONNX models that the tests run, in the folder that is named. None is trained."""

import os
import runpy
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto as Types
from onnx import helper, numpy_helper


class Graph:
    """Each ONNX operator is a method, whose arguments are names of values, or constants."""

    def __init__(self, shape, kind=Types.FLOAT):
        self.inputs = [helper.make_tensor_value_info("x", kind, shape)]
        self.nodes = []
        self.constants = []

    def value(self, given):
        if isinstance(given, str):
            return given
        array = np.asarray(given)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def __getattr__(self, operator):
        def add(*inputs, **attributes):
            name = f"n{len(self.nodes)}"
            self.nodes.append(
                helper.make_node(operator, [self.value(x) for x in inputs], [name], **attributes)
            )
            return name

        return add

    def means(self):
        return self.ReduceMean("x", axes=[2, 3], keepdims=0)

    def whatever_the_input(self, table):
        """The same table for each picture."""
        return self.Add(self.Mul(self.Reshape(self.ReduceMean("x", axes=[1, 2, 3]), [-1, 1, 1]), 0.0), table)

    def save(self, file, outputs, kind=Types.FLOAT, **metadata):
        for name, (value, _) in outputs.items():
            self.nodes.append(helper.make_node("Identity", [value], [name]))
        ports = [helper.make_tensor_value_info(name, kind, shape) for name, (_, shape) in outputs.items()]
        graph = helper.make_graph(self.nodes, file, self.inputs, ports, self.constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7)
        helper.set_model_props(model, metadata)
        onnx.save(model, file)


def blobs(file, batch):
    """A YOLO that gives one box around the red pixels, one around the green and one around the blue."""
    g = Graph([batch, 3, 64, 64])
    is_pure = g.Cast(g.Greater(g.Sub(g.Mul("x", 2.0), g.ReduceSum("x", [1])), 0.5), to=Types.FLOAT)
    columns, rows = (g.ReduceMax(is_pure, axes=[axis], keepdims=0) for axis in (2, 3))
    places = np.arange(64.0)
    starts = [g.Sub(64.0, g.ReduceMax(g.Mul(line, 64 - places), axes=[2])) for line in (columns, rows)]
    ends = [g.ReduceMax(g.Mul(line, places + 1), axes=[2]) for line in (columns, rows)]
    score = g.Mul(g.ReduceMax(rows, axes=[2]), 0.875)
    classes = g.Add(g.Mul(score, 0.0), [[0.0], [1.0], [2.0]])
    g.save(
        file,
        {"output0": (g.Concat(*starts, *ends, score, classes, axis=2), [batch, 3, 6])},
        names="{0: 'red', 1: 'green', 2: 'blue'}",
        task="detect",
    )


def classifiers():
    g = Graph(["n", 3, 16, 16])
    g.save("color.onnx", {"y": (g.Mul(g.means(), 10.0), ["n", 3])})

    g = Graph(["n", 3, 112, 112])
    g.save("age.onnx", {"y": (g.Add(g.Mul(g.ReduceMean(g.means(), axes=[1]), 0.0), 41.5), ["n", 1])})

    g = Graph(["n", 3, 16, 16])
    size = g.Cast(g.Gather(g.Shape("x"), 0), to=Types.FLOAT)
    g.save("batch_size.onnx", {"y": (g.Add(g.Mul(g.ReduceMean(g.means(), axes=[1]), 0.0), size), ["n", 1])})

    g = Graph(["n", 3, 16, 16])
    g.save("false_batch.onnx", {"logits": (g.Reshape(g.Mul(g.means(), 10.0), [1, 3]), ["n", 3])})


def troubled():
    """These are classifiers of dark pictures. A bright one makes the first fail, and the second never end."""

    def brightness(g):
        return g.Cast(g.Greater(g.ReduceMean("x", keepdims=0), 1.0), to=Types.INT64)

    g = Graph(["n", 3, 16, 16])
    g.save("fails.onnx", {"logits": (g.Add(g.means(), g.Gather([0.0], brightness(g))), ["n", 3])})

    g = Graph(["n", 3, 16, 16])

    def ports(*pairs):
        return [helper.make_tensor_value_info(name, kind, shape) for name, kind, shape in pairs]

    body = helper.make_graph(
        [helper.make_node("Identity", ["go"], ["go_on"]), helper.make_node("Neg", ["before"], ["after"])],
        "step",
        ports(("i", Types.INT64, []), ("go", Types.BOOL, []), ("before", Types.FLOAT, ["n", 3])),
        ports(("go_on", Types.BOOL, []), ("after", Types.FLOAT, ["n", 3])),
    )
    g.save(
        "endless.onnx",
        {"logits": (g.Loop(g.Mul(brightness(g), 1 << 50), True, g.means(), body=body), ["n", 3])},
    )

    g = Graph([1, 3, 64, 64])
    rows = [
        [np.nan, 0, 9, 9, 0.9, 0],
        [0, 0, 9, 9, np.nan, 0],
        [0, 0, np.inf, 9, 0.9, 0],
        [50, 50, 10, 10, 0.9, 0],
        [-1e30, 8, 1e30, 16, 0.75, 1e30],
        [1e9, 1e9, 2e9, 2e9, 0.9, 0],
        [4, 20, 12, 30, 0.5, np.nan],
    ]
    g.save("wild.onnx", {"output0": (g.whatever_the_input(rows), [1, 7, 6])})

    g = Graph([1, 16])
    g.save("no_picture.onnx", {"y": (g.Relu("x"), [1, 16])})

    g = Graph([1, 3, 8, 8])
    g.save("no_family.onnx", {"odd": (g.Reshape("x", [1, 2, 2, 6, 8]), [1, 2, 2, 6, 8])})


def echoes():
    """These give back their input."""
    for file, shape, kind in [
        ("echo.onnx", ["n", 3, "h", "w"], Types.FLOAT),
        ("echo_bytes.onnx", [1, 24, 32, 3], Types.UINT8),
        ("echo_halves.onnx", [1, 1, 24, 32], Types.FLOAT16),
    ]:
        Graph(shape, kind).save(file, {"y": ("x", shape)}, kind)


def look_alikes():
    """These have the inputs and outputs of real models, and always find the same."""
    g = Graph([1, 3, 640, 640])
    outputs = {}
    for stride in (8, 16, 32):
        cells = (640 // stride) ** 2
        face = {
            "cls": [0.75],
            "obj": [1],
            "bbox": [0, 0, np.log(5), np.log(6)],
            "kps": [-1, -1.25, 1, -0.75, 0, 0, -1, 1, 0.75, 1.5],
        }
        for kind, values in face.items():
            table = np.zeros((cells, len(values)))
            if stride == 32:
                table[5 * 20 + 8] = values
            outputs[f"{kind}_{stride}"] = (g.whatever_the_input(table), [1, cells, len(values)])
    g.save("yunet.onnx", outputs)

    g = Graph([1, 3, 64, 64])
    table = np.zeros((84, 85))
    table[2 * 8 + 4, [2, 4, 5 + 2]] = np.log(3), 1, 0.75
    g.save("yolox.onnx", {"output": (g.whatever_the_input(table), [1, 84, 85])})

    g = Graph([1, 32, 32, 3])
    g.save("selfie.onnx", {"mask": (g.ReduceMax("x", axes=[3]), [1, 32, 32, 1])})
    Path("coco.names").write_text("".join(f"class {number}\n" for number in range(80)))


if __name__ == "__main__":
    example = Path(__file__).resolve().parents[2] / "docs/examples/make_model.py"
    os.makedirs(sys.argv[1], exist_ok=True)
    os.chdir(sys.argv[1])
    blobs("blobs.onnx", "n")
    blobs("blobs_in_fours.onnx", 4)
    classifiers()
    troubled()
    echoes()
    look_alikes()
    runpy.run_path(str(example))
