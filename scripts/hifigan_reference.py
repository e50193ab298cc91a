"""Compute what tests/hifigan/reference_test.cpp expects, with Hugging Face's generator and hifigan_peer.py.

    python3 hifigan_reference.py > ../tests/hifigan/reference.json

Needs `pip install torch torchaudio transformers`. Weights and inputs come from a formula that the test repeats. Of each
gradient it keeps the norm, and the product with a tensor from the same formula.
"""

import json
from collections.abc import Sequence
from typing import Any

import torch
from hifigan_peer import Discriminators, FullBandMel, Generator, discriminator_loss, generator_losses
from torch import Tensor, nn
from transformers import SpeechT5HifiGan, SpeechT5HifiGanConfig

BANDS, CHANNELS, STRIDES, HOP, FRAMES, BATCH = 8, 16, [4, 3], 12, 11, 2
PROBE_SEEDS = 5000


def pattern(shape: Sequence[int], seed: int) -> Tensor:
    """Uniform from -1 to 1."""
    x = (torch.arange(torch.Size(shape).numel()) + 1 + seed * 100003) * 0x3C6EF35F % 2**32
    x = (x ^ (x >> 15)) * 0x2C1B3C6D % 2**32
    return ((x ^ (x >> 13)) / 2**31 - 1).reshape(shape).double()


def rounded(x: Tensor) -> Any:
    return float(f"{x.item():.7g}") if x.dim() == 0 else [rounded(value) for value in x.flatten()]


def fill(models: nn.Module) -> list[dict[str, Any]]:
    tensors = []
    for seed, (name, tensor) in enumerate(models.state_dict().items()):
        centre, spread = (0.9, 0.3) if name.endswith(("weight_g", "original0", "scale")) else (0, 0.1)
        tensor.copy_(centre + spread * pattern(tensor.shape, seed))
        tensors.append({"name": name, "shape": list(tensor.shape), "centre": centre, "spread": spread})
    return tensors


def gradients(loss: Tensor, models: nn.Module, of_generator: bool) -> dict[str, list[float]]:
    seeds = {name: PROBE_SEEDS + seed for seed, name in enumerate(models.state_dict())}
    weights = {
        name: weight for name, weight in models.named_parameters() if name.startswith("generator.") == of_generator
    }
    return {
        name: [rounded(gradient.norm()), rounded((gradient * pattern(gradient.shape, seeds[name])).sum())]
        for name, gradient in zip(weights, torch.autograd.grad(loss, list(weights.values()), retain_graph=True))
    }


def spectral_loss(generated: Tensor, real: Tensor) -> Tensor:
    def roots(x: Tensor, size: int) -> Tensor:
        spectra = torch.stft(x[:, 0], size, size // 4, window=torch.hann_window(size).double(), return_complex=True)
        return ((spectra.abs().square() + 1e-7) / size) ** 0.25

    return 40 * torch.stack([(roots(generated, size) - roots(real, size)).abs().mean() for size in (16, 32, 64)]).mean()


def case(size: str, periods: Sequence[int], scales: int) -> dict[str, Any]:
    if size == "v1":
        config = SpeechT5HifiGanConfig(
            model_in_dim=BANDS,
            upsample_initial_channel=CHANNELS,
            upsample_rates=STRIDES,
            upsample_kernel_sizes=[8, 7],
        )
        generator = SpeechT5HifiGan(config)
        generator.apply_weight_norm()
    else:
        generator = Generator(BANDS, CHANNELS, STRIDES, False)
    judges = Discriminators(128, periods, scales)
    models = nn.ModuleDict({"generator": generator, "mpd": judges.mpd, "msd": judges.msd}).double()
    tensors = fill(models)

    mel, real = pattern([BATCH, FRAMES, BANDS], 9001), 0.5 * pattern([BATCH, 1, FRAMES * HOP], 9002)
    generated = generator(mel)[:, None] if size == "v1" else generator(mel.transpose(1, 2))
    # In one call, so that spectral norm takes one power iteration.
    both = judges(torch.cat([real, generated]))
    of_real, of_generated = ([[layer.chunk(2)[half] for layer in layers] for layers in both] for half in (0, 1))
    judged = discriminator_loss(of_real, of_generated)
    adversarial, features = generator_losses([[layer.detach() for layer in layers] for layers in of_real], of_generated)
    mel_of = FullBandMel(16000, 64, HOP, BANDS).double()
    mel_error = (mel_of(generated) - mel_of(real)).abs().mean()

    other = pattern(real.shape, 9003).requires_grad_()
    spectral = spectral_loss(other, real)

    found = gradients(judged, models, False) | gradients(45 * mel_error + adversarial + 2 * features, models, True)
    return {
        "settings": f"model.size: {size}, discriminator: {{periods: {list(periods)}, scales: {scales}, channels: 128}}",
        "waveforms": rounded(generated),
        "scores": [
            rounded(layers[-1].transpose(-1, -2) if layers[-1].dim() == 4 else layers[-1]) for layers in of_real
        ],
        "losses": [rounded(judged), rounded(mel_error), rounded(adversarial), rounded(features)],
        "spectral": [rounded(spectral), rounded(torch.autograd.grad(spectral, other)[0])],
        "tensors": [tensor | {"gradient": found.get(tensor["name"])} for tensor in tensors],
    }


if __name__ == "__main__":
    print(
        json.dumps([case("v1", [2, 5], 2), case("v3", [7], 0)], separators=(",", ":")).replace('{"name"', '\n{"name"')
    )
