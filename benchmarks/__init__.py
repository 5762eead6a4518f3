"""Speed, accuracy and calibration studies. Run each as ``python -m benchmarks.NAME``."""
