"""How far the camera, or the table, has been bumped."""

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.plane.geometry import moved

LEAST_POINTS = 12
LEAST_SHIFT = 0.35  # gate pixels; less is noise
LEAST_SPREAD = 0.2  # of the picture's width: one card that slides is no bump


def _tracked(before: Picture, after: Picture) -> tuple[Numbers, Numbers] | None:
    corners = cv2.goodFeaturesToTrack(before, 120, 0.002, 9)
    if corners is None:
        return None
    found, well, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=(15, 15), maxLevel=3)
    return corners[well.ravel() == 1].reshape(-1, 2), found[well.ravel() == 1].reshape(-1, 2)


def _matched(before: Picture, after: Picture) -> tuple[Numbers, Numbers] | None:
    orb = cv2.ORB.create(500, edgeThreshold=15, patchSize=15, fastThreshold=8)
    (old, old_looks), (new, new_looks) = (orb.detectAndCompute(picture, None) for picture in (before, after))
    if not old or not new:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_looks, new_looks)
    return np.array([old[p.queryIdx].pt for p in pairs]), np.array([new[p.trainIdx].pt for p in pairs])


def find_shift(before: Picture, after: Picture, far: bool = False) -> Numbers | None:
    """The homography from one grey picture to the other; None if it is nil or unknown. `far` is for big jumps."""
    pairs = (_matched if far else _tracked)(before, after)
    if pairs is None or len(pairs[0]) < LEAST_POINTS:
        return None
    old, new = pairs
    affine, agree = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=2.0 if far else 1.0)
    if affine is None or agree.sum() < max(LEAST_POINTS, (0.2 if far else 0.4) * len(old)):
        return None
    shift, inliers = np.vstack([affine, [0, 0, 1]]), old[agree.ravel() == 1].astype(np.float32)
    if np.ptp(inliers, axis=0).max() < LEAST_SPREAD * before.shape[1]:
        return None
    if np.linalg.norm(moved(inliers, shift) - inliers, axis=1).mean() < LEAST_SHIFT:
        return None
    if cv2.contourArea(cv2.convexHull(inliers)) > 0.25 * before.size:  # enough spread to trust eight unknowns
        full, _ = cv2.findHomography(old, new, cv2.RANSAC, 2.0 if far else 0.7)
        return shift if full is None else full
    return shift
