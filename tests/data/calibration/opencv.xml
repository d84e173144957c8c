<?xml version="1.0"?>
<opencv_storage>
<fisheye_model>0</fisheye_model>
<image_width>672</image_width>
<image_height>376</image_height>
<K1 type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    3.4050000000000000e+02 0. 3.3825000000000000e+02 0.
    3.4125000000000000e+02 1.9050000000000000e+02 0. 0. 1.</data></K1>
<D1 type_id="opencv-matrix">
  <rows>4</rows>
  <cols>1</cols>
  <dt>d</dt>
  <data>
    -1.7000000000000001e-01 2.5000000000000001e-02
    5.0000000000000001e-04 -2.5000000000000001e-04</data></D1>
<K2 type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    3.4275000000000000e+02 0. 3.3150000000000000e+02 0. 343.
    1.8575000000000000e+02 0. 0. 1.</data></K2>
<D2 type_id="opencv-matrix">
  <rows>4</rows>
  <cols>1</cols>
  <dt>d</dt>
  <data>
    -1.6500000000000001e-01 2.0000000000000000e-02
    -7.5000000000000002e-04 2.9999999999999997e-04</data></D2>
<R type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    9.9979888200994660e-01 -1.5398940455394103e-03
    1.9995605967049600e-02 1.4598968338338735e-03 9.9999087531803987e-01
    4.0147206496924997e-03 -2.0001605757927518e-02
    -3.9847216953029238e-03 9.9979200724956563e-01</data></R>
<T type_id="opencv-matrix">
  <rows>3</rows>
  <cols>1</cols>
  <dt>d</dt>
  <data>
    -1.2000000000000000e-01 5.0000000000000001e-04
    1.0000000000000000e-03</data></T>
</opencv_storage>
