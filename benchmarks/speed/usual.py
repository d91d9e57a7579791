"""The usual recipe: Ultralytics' predict with both of our models on every frame. Prints its seconds a frame.

Only a sample of frames is run. Loading, warming up and decoding are left out.
"""

import sys
import tempfile
import time
from pathlib import Path

import cv2

from companion.training.offline import keep_offline
from companion.vision.reading.crops import CROP_SIZE, straighten

MODELS = Path(__file__).parents[2] / "models"
SAMPLE = 40  # frames, evenly spread
SIZE = (384, 640)  # Ultralytics' default width, at which the cards of a 1080p film are the size that the finder knows


def main(film: str) -> None:
    from ultralytics import YOLO

    finder, reader = YOLO(MODELS / "finder.onnx", task="obb"), YOLO(MODELS / "reader.onnx", task="classify")

    def predict(frame) -> int:
        boxes = finder.predict(frame, imgsz=SIZE, rect=False, iou=0.3, verbose=False)[0].obb.xyxyxyxy.numpy()
        if len(boxes):
            reader.predict([straighten(frame, corners) for corners in boxes], imgsz=CROP_SIZE, verbose=False)
        return len(boxes)

    capture, frames = cv2.VideoCapture(film), []
    for number in range(SAMPLE):
        capture.set(cv2.CAP_PROP_POS_FRAMES, int(capture.get(cv2.CAP_PROP_FRAME_COUNT) * (number + 0.5) / SAMPLE))
        frames.append(capture.read()[1])
    for frame in frames[-3:]:
        predict(frame)
    began = time.perf_counter()
    pieces = sum(map(predict, frames))
    print((time.perf_counter() - began) / SAMPLE, pieces / SAMPLE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as settings:
        keep_offline(Path(settings))
        main(sys.argv[1])
