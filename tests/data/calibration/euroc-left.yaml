%YAML:1.0
sensor_type: camera
T_BS:
  rows: 4
  cols: 4
  data: [0.0648215176159, -0.996425011604, 0.0541790282629, 0.02, 0.947420025628, 0.0444027734591, -0.316896968664, -0.06, 0.313358366561, 0.0718720387821, 0.946911265192, 0.01, 0, 0, 0, 1]
resolution: [672, 376]
camera_model: pinhole
intrinsics: [340.5, 341.25, 338.25, 190.5] #fu, fv, cu, cv
distortion_model: radial-tangential
distortion_coefficients: [-0.17, 0.025, 0.0005, -0.00025]
