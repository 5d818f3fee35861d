"""The network: torch model, training, ONNX export and evaluation."""
