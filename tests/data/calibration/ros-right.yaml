image_width: 672
image_height: 376
camera_name: stereo/right
camera_matrix:
  rows: 3
  cols: 3
  data: [342.75, 0, 331.5, 0, 343, 185.75, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.165, 0.02, -0.00075, 0.0003, 0]
rectification_matrix:
  rows: 3
  cols: 3
  data: [0.999956600048, -0.00416648583352, -0.00833297166707, 0.00414961192529, 0.999989307009, -0.00204122246769, 0.00834138728717, 0.00200655528013, 0.99996319682]
projection_matrix:
  rows: 3
  cols: 4
  data: [328.138368617, 0, 332.351924896, -39.378313251, 0, 328.138368617, 187.957296371, 0, 0, 0, 1, 0]
