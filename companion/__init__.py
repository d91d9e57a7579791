"""A camera referee and scorekeeper for Skip-Bo and Skip-Bo Breakers."""

import os

# ONNX Runtime and OpenCV read these once, as they load, so they are set before any module of ours can import them.

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # nothing else stops its uploader, or the device ID in the user's home
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # or Windows may take a minute to open a webcam
os.environ.setdefault("OPENCV_FFMPEG_IS_THREAD_SAFE", "1")  # or one stalled stream holds up every other opening
# We say what went wrong in one line; FFmpeg and OpenCV would add pages of their own.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
