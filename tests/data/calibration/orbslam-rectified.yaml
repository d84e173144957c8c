%YAML:1.0
Camera.fx: 330
Camera.fy: 330
Camera.cx: 320
Camera.cy: 190
Camera.k1: 0.0
Camera.k2: 0.0
Camera.p1: 0.0
Camera.p2: 0.0
Camera.width: 672
Camera.height: 376
Camera.bf: 39.6
ThDepth: 35
