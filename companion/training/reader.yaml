# A YOLO classifier for 64-pixel crops.
nc: 72 # each label, lying each way up
backbone:
  - [-1, 1, Conv, [24, 3, 2]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, C2f, [48, True]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 1, C2f, [96, True]] # 4: exported too, as the features that a taught deck learns from
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 1, C2f, [128, True]]
head:
  - [-1, 1, Classify, [nc]]
