"""The models in COMPANION_MODELS load as they do in play, and give all that reading and teaching take from them."""

import numpy as np

from companion.vision.reading.crops import CROP_SIZE, LABELS
from companion.vision.reading.models import load_counter, load_hand_model, load_models, models_folder

finder, reader = load_models()
noise = np.random.default_rng(0).integers(0, 256, (240, 400, 3), np.uint8)
odds, features = reader.look([noise[:CROP_SIZE, :CROP_SIZE]] * 3)
assert odds.shape == (3, len(LABELS)) and np.allclose(odds.sum(1), 1), odds
assert features.shape[2:] == (8, 8), features.shape
assert finder.features(noise).shape[1:] == (30, 50)
assert all(corners.shape == (4, 2) for _, corners in finder.find(noise, "card"))
assert (models_folder() / "hands.onnx").exists()
assert load_hand_model().mark(noise, noise).shape == (6, 60, 100)
assert (models_folder() / "counter.onnx").exists()
assert load_counter().run(np.zeros((1, 3, 40, 480))).shape == (2, 4, 240)
print("The exported models run on ONNX Runtime.")
