%YAML:1.0
---
model_type: PINHOLE
image_width: 672
image_height: 376
distortion_parameters:
  k1: -0.17
  k2: 0.025
  p1: 0.0005
  p2: -0.00025
projection_parameters:
  fx: 340.5
  fy: 341.25
  cx: 338.25
  cy: 190.5
