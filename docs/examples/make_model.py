"""Writes orange.onnx, a tiny segmentation model that finds orange pixels. It needs the onnx package."""

import onnx
from onnx import TensorProto, helper

SIDE = 160
graph = helper.make_graph(
    [helper.make_node("Conv", ["picture", "weights", "bias"], ["logits"]),
     helper.make_node("Sigmoid", ["logits"], ["mask"])],
    "orange",
    [helper.make_tensor_value_info("picture", TensorProto.FLOAT, ["batch", 3, SIDE, SIDE])],
    [helper.make_tensor_value_info("mask", TensorProto.FLOAT, ["batch", 1, SIDE, SIDE])],
    [helper.make_tensor("weights", TensorProto.FLOAT, [1, 3, 1, 1], [60, -40, -20]),
     helper.make_tensor("bias", TensorProto.FLOAT, [1], [-16])])
onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7), "orange.onnx")
