"""Compares hipcvinfer with each family's own package, on real pictures.

Usage: models_check.py MODEL PICTURE...

It is run by hand, since it needs real models and their packages: OpenCV for YuNet, `yolox`, `ultralytics`, or
`transformers` for a model in a Hugging Face folder. UltraFace has none, and is compared with its formula.
GST_PLUGIN_PATH and HIPCV_ONNXRUNTIME must be set. THRESHOLD in the environment is for untrained weights.
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from PIL import Image

os.environ.update(ORT_DISABLE_TELEMETRY="1", YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false")
onnxruntime.set_default_logger_severity(3)
THRESHOLD = float(os.environ.get("THRESHOLD", 0.5))
LEAST_OVERLAP = 0.9
UNSURE = THRESHOLD / 10  # A result this near the threshold may fall on either side of it


def found(corners, score, label, **more):
    return {"corners": np.asarray(corners, float), "confidence": float(score), "label": label, **more}


def run(model, pixels):
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    return session.run(None, {session.get_inputs()[0].name: pixels[None].astype(np.float32)})


def yunet(model, bgr):
    scale = 640 / max(bgr.shape)
    small = cv2.resize(bgr, (int(bgr.shape[1] * scale), int(bgr.shape[0] * scale)))
    padded = np.pad(small, [(0, 640 - small.shape[0]), (0, 640 - small.shape[1]), (0, 0)])
    faces = cv2.FaceDetectorYN.create(model, "", (640, 640), THRESHOLD**0.5, 0.3).detect(padded)[1]
    return [
        found(
            np.r_[face[:2], face[:2] + face[2:4]] / scale,
            face[14] ** 2,
            "face",
            keypoints=face[4:14].reshape(5, 2) / scale,
        )
        for face in ([] if faces is None else faces)
    ]


def yolox(model, bgr):
    from yolox.data.data_augment import preproc
    from yolox.utils import demo_postprocess, multiclass_nms

    size = onnxruntime.InferenceSession(model).get_inputs()[0].shape[2:]
    pixels, scale = preproc(bgr, size)
    rows = demo_postprocess(run(model, pixels)[0], size)[0]
    corners = np.c_[rows[:, :2] - rows[:, 2:4] / 2, rows[:, :2] + rows[:, 2:4] / 2] / scale
    kept = multiclass_nms(corners, rows[:, 4:5] * rows[:, 5:], 0.45, THRESHOLD, class_agnostic=False)
    return [found(row[:4], row[4], None) for row in ([] if kept is None else kept)]


def ultraface(model, bgr):
    scores, boxes = run(model, (cv2.resize(bgr[..., ::-1], (320, 240)).transpose(2, 0, 1) - 127.0) / 128)
    corners = boxes[0] * np.tile(bgr.shape[1::-1], 2)
    kept = cv2.dnn.NMSBoxes(
        np.c_[corners[:, :2], corners[:, 2:] - corners[:, :2]], scores[0, :, 1], THRESHOLD, 0.3
    )
    return [found(corners[i], scores[0, i, 1], "face") for i in kept]


def ultralytics(model, bgr):
    from ultralytics import YOLO

    # For a model of any size, the package would otherwise ignore the size that it was exported for.
    size = json.loads(onnxruntime.InferenceSession(model).get_modelmeta().custom_metadata_map["imgsz"])
    result = YOLO(model).predict(bgr, imgsz=size, conf=THRESHOLD, retina_masks=True, verbose=False)[0]
    boxes = [found(box.xyxy[0], box.conf, result.names[int(box.cls)]) for box in result.boxes]
    for i, box in enumerate(boxes):
        if result.keypoints is not None:
            box["keypoints"] = result.keypoints.xy[i].numpy()
        if result.masks is not None:
            box["mask"] = result.masks.data[i].numpy() > 0
    return boxes


def transformers(model, bgr):
    import torch
    import transformers

    folder = Path(model).parent
    processor = transformers.AutoImageProcessor.from_pretrained(folder)
    config = transformers.AutoConfig.from_pretrained(folder)
    outputs = run(
        model, processor(Image.fromarray(bgr[..., ::-1]), return_tensors="pt")["pixel_values"][0].numpy()
    )
    whole = [0, 0, *bgr.shape[1::-1]]
    if "Classification" in config.architectures[0]:
        chances = torch.tensor(outputs[0][0]).softmax(0)
        return [found(whole, chances.max(), config.id2label[int(chances.argmax())])] * int(
            chances.max() > THRESHOLD
        )
    if "Detection" not in config.architectures[0]:
        return [found(whole, 1, "frame", embedding=outputs[1][0] / np.linalg.norm(outputs[1][0]))]
    given = type("Outputs", (), {"logits": torch.tensor(outputs[0]), "pred_boxes": torch.tensor(outputs[1])})
    result = processor.post_process_object_detection(given, THRESHOLD, [bgr.shape[:2]])[0]
    return [
        found(box, score, config.id2label[int(label)])
        for box, score, label in zip(result["boxes"], result["scores"], result["labels"])
    ]


def reference_for(model):
    session = onnxruntime.InferenceSession(model)
    if (Path(model).parent / "preprocessor_config.json").exists():
        return transformers
    if "names" in session.get_modelmeta().custom_metadata_map:
        return ultralytics
    return {"cls_8": yunet, "scores": ultraface}.get(session.get_outputs()[0].name, yolox)


def ours(model, bgr):
    with tempfile.TemporaryDirectory() as name:
        cv2.imwrite(f"{name}/in.png", bgr)
        subprocess.run(
            [
                "gst-launch-1.0",
                "-q",
                "filesrc",
                f"location={name}/in.png",
                "!",
                "pngdec",
                "!",
                "hipcvinfer",
                f"model={model}",
                f"threshold={THRESHOLD}",
                "!",
                "hipcvregions",
                f"dump={name}/boxes",
                "!",
                "fakesink",
            ],
            check=True,
            timeout=300,
        )
        boxes = json.loads(Path(name, "boxes").read_text())["boxes"]
    for box in boxes:
        x, y, w, h = box.get("subpixel", [box[key] for key in "xywh"])
        box["corners"] = np.array([x, y, x + w, y + h])
    return boxes


def overlap(a, b):
    common = np.prod(np.clip(np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2]), 0, None))
    return common / (np.prod(a[2:] - a[:2]) + np.prod(b[2:] - b[:2]) - common)


def mask_of(box, shape):
    """Returns a region file's mask at the frame's size. Pillow decodes PackBits."""
    mask = box["mask"]
    size = mask["columns"], mask["rows"]
    samples = Image.frombytes("L", (size[0] * size[1], 1), base64.b64decode(mask["data"]), "packbits", "L")
    across, down = mask["w"] / size[0], mask["h"] / size[1]
    placing = np.array([[across, 0, mask["x"] + across / 2 - 0.5], [0, down, mask["y"] + down / 2 - 0.5]])
    return (
        cv2.warpAffine(
            np.asarray(samples).reshape(size[::-1]), placing, shape[::-1], borderMode=cv2.BORDER_REPLICATE
        )
        > 127
    )


def compare(mine, theirs, shape):
    """Returns the worst of each measure, over the results that either side is sure of."""
    worst = {}
    for box in theirs:
        box["corners"] = np.clip(box["corners"], 0, np.tile(shape[::-1], 2))
    # Ultralytics keeps a box that lies in the letterbox's border, and drops one whose mask is empty.
    theirs = [box for box in theirs if np.all(box["corners"][2:] > box["corners"][:2])]
    if any("mask" in box for box in theirs):
        mine = [box for box in mine if "mask" in box]
    for first, others in ((mine, theirs), (theirs, mine)):
        for box in (box for box in first if box.get("confidence", 1) > THRESHOLD + UNSURE):
            alike = [
                other
                for other in others
                if None in (box["label"], other["label"]) or box["label"] == other["label"]
            ]
            twin = max(alike, key=lambda other: overlap(box["corners"], other["corners"]), default=None)
            measures = {"overlap": overlap(box["corners"], twin["corners"]) if twin else 0}
            if twin and first is mine and "keypoints" in twin:
                places = np.clip(np.array(box["keypoints"])[:, :2], 0, shape[::-1])
                error = np.abs(places - np.clip(twin["keypoints"], 0, shape[::-1])).max()
                measures["keypoints"] = 1 - error / np.max(box["corners"][2:] - box["corners"][:2])
            if twin and first is mine and "embedding" in twin:
                measures["cosine"] = np.dot(box["embedding"], twin["embedding"])
            if twin and first is mine and "mask" in twin:
                x, y, right, bottom = np.ceil(twin["corners"]).astype(int)  # Ultralytics cuts its mask there
                measures["mask"] = np.mean((mask_of(box, shape) == twin["mask"])[y:bottom, x:right])
            worst.update({name: min(value, worst.get(name, 1)) for name, value in measures.items()})
    return worst


def main(model, *pictures):
    results = []
    for picture in pictures:
        bgr = cv2.imread(picture)
        mine, theirs = ours(model, bgr), reference_for(model)(model, bgr)
        worst = compare(mine, theirs, bgr.shape[:2])
        results += [min(worst.values()) > LEAST_OVERLAP] if worst else []
        print(
            f"{Path(picture).name}: {len(mine)} results beside {len(theirs)}; least",
            ", ".join(f"{name} {value:.4f}" for name, value in worst.items()) or "of nothing, so not counted",
        )
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return int(not results or not all(results))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
