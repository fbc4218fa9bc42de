# A made-up wide lens. With no image size, it is taken to be for the stream: here, 320x240.
camera_matrix: [260, 0, 159.5, 0, 260, 119.5, 0, 0, 1]
distortion_coefficients: [-0.3, 0.08, 0, 0]
