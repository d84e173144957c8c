%YAML:1.0
sensor_type: camera
T_BS:
  rows: 4
  cols: 4
  data: [0.0674262122856, -0.996103773151, 0.0568417013393, 0.0285323556595, 0.940824559932, 0.0445132509897, -0.335957910927, 0.0532126484773, 0.332118733776, 0.0761304380695, 0.940160253933, 0.0488760225801, 0, 0, 0, 1]
resolution: [672, 376]
camera_model: pinhole
intrinsics: [342.75, 343, 331.5, 185.75] #fu, fv, cu, cv
distortion_model: radial-tangential
distortion_coefficients: [-0.165, 0.02, -0.00075, 0.0003]
