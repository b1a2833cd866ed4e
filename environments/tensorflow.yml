# TensorFlow and ONNX. TensorFlow does not solve together with PyTorch.
channels: [conda-forge]
dependencies:
  - python=3.12
  - tensorflow-cpu=2.19
  - onnx
  - pytest
