%YAML:1.0
---
model_type: PINHOLE
image_width: 672
image_height: 376
distortion_parameters:
  k1: -0.165
  k2: 0.02
  p1: -0.00075
  p2: 0.0003
projection_parameters:
  fx: 342.75
  fy: 343
  cx: 331.5
  cy: 185.75
