cam0:
  camera_model: pinhole
  intrinsics: [40, 41, 30, 20]
  distortion_model: radtan
  distortion_coeffs: [-0.2, 0.05, 0, 0]
  resolution: [64, 48]
cam1:
  camera_model: pinhole
  intrinsics: [50, 51, 32, 24]
  distortion_model: equidistant
  distortion_coeffs: [-0.25, 0.1, 0, 0.00001]
  resolution: [64, 48]
M2: [50, 0, 32, 0, 51, 24, 0, 0, 1]
D2: [0.1, 0, 0, 0]
