"""Our limit: a bare loop of OpenCV's read(). Prints its seconds and frames."""

import sys
import time

import cv2

if __name__ == "__main__":
    began, capture, frames = time.perf_counter(), cv2.VideoCapture(sys.argv[1]), 0
    while capture.read()[0]:
        frames += 1
    print(time.perf_counter() - began, frames)
