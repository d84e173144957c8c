%YAML:1.0
File.version: "1.0"
Camera.type: "PinHole"
Camera1.fx: 340.5
Camera1.fy: 341.25
Camera1.cx: 338.25
Camera1.cy: 190.5
Camera1.k1: -0.17
Camera1.k2: 0.025
Camera1.p1: 0.0005
Camera1.p2: -0.00025
Camera2.fx: 342.75
Camera2.fy: 343
Camera2.cx: 331.5
Camera2.cy: 185.75
Camera2.k1: -0.165
Camera2.k2: 0.02
Camera2.p1: -0.00075
Camera2.p2: 0.0003
Camera.width: 672
Camera.height: 376
Stereo.T_c1_c2: !!opencv-matrix
  rows: 4
  cols: 4
  dt: d
  data: [0.99979888201, 0.00145989683383, -0.0200016057579, 0.119995137499, -0.00153989404554, 0.999990875318, -0.0039847216953, -0.000680798001428, 0.019995605967, 0.00401472064969, 0.99979200725, 0.00139767334847, 0, 0, 0, 1]
