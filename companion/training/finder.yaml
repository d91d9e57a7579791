# A YOLO for oriented boxes with one output scale: pictures are resized to suit it, so it needs no more.
nc: 2
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, C2f, [48, True]] # 4: stride 8
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, C2f, [96, True]]
  - [-1, 1, SPPF, [96, 3]] # 7: stride 16
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, C2f, [48]]
  - [[10], 1, OBB, [nc, 1]]
reg_max: 8 # box sides lie within 8 strides of a cell
