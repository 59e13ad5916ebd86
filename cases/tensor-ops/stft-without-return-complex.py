# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "stft refuses a real input without return_complex"
# kind = "breaking-change"
# sources = ["https://github.com/alibabasglab/D2Former/issues/4"]
# cause = """stft used to return the real and imaginary parts in a last dimension of two. Leaving out return_complex \
#   warns from 1.7, and is refused from 2.0."""
# fix = "Pass return_complex=True, and call torch.view_as_real for the old layout."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.0"
# status = "error"
# type = "RuntimeError"
# message = "stft requires the return_complex parameter be given for real inputs"
# ///
import torch

wave, window = torch.linspace(-1, 1, 64), torch.hann_window(16)
spectrum = torch.stft(wave, 16, 8, window=window)
assert spectrum.shape == (9, 9, 2), f"the spectrum has shape {list(spectrum.shape)}"
