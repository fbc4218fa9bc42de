<?xml version="1.0"?>
<opencv_storage>
<note>"two words"</note>
<image_size>64 48</image_size>
<camera_matrix type_id="opencv-matrix">
  <rows>3</rows><cols>3</cols><dt>d</dt>
  <data>50. 0. 32. 0. 51. 24. 0. 0. 1.</data></camera_matrix>
<distortion_coefficients><_>-0.25 0.1 0. 1.e-05</_></distortion_coefficients>
</opencv_storage>
