image_width: 672
image_height: 376
camera_name: stereo/left
camera_matrix:
  rows: 3
  cols: 3
  data: [340.5, 0, 338.25, 0, 341.25, 190.5, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.17, 0.025, 0.0005, -0.00025, 0]
rectification_matrix:
  rows: 3
  cols: 3
  data: [0.999916080961, -0.00567307045688, 0.0116467724126, 0.00564948631392, 0.999981926165, 0.00205685381708, -0.0116582305874, -0.00199088292654, 0.999930058576]
projection_matrix:
  rows: 3
  cols: 4
  data: [328.138368617, 0, 332.351924896, 0, 0, 328.138368617, 187.957296371, 0, 0, 0, 1, 0]
