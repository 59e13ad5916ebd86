# /// script
# dependencies = ["torch>=1.7"]
# ///
import torch

wave, window = torch.linspace(-1, 1, 64), torch.hann_window(16)
spectrum = torch.view_as_real(torch.stft(wave, 16, 8, window=window, return_complex=True))
assert spectrum.shape == (9, 9, 2), f"the spectrum has shape {list(spectrum.shape)}"
