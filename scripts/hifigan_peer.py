"""HiFi-GAN in stock PyTorch, for scripts/benchmark.sh: the twin of hifigan-b2 and hifigan-b16.

    python3 hifigan_peer.py hifigan-b2 stock --device cpu

Needs `pip install torch torchaudio`. Modules have the names of the published checkpoints.
"""

import argparse
import json
import statistics
import time
import warnings
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import remove_weight_norm, spectral_norm, weight_norm
from torchaudio.functional import melscale_fbanks

warnings.filterwarnings("ignore", category=FutureWarning)

BATCHES = {"hifigan-b2": 2, "hifigan-b16": 16}
PAIRED_BLOCKS: list[tuple[int, Sequence[int]]] = [(3, (1, 3, 5)), (7, (1, 3, 5)), (11, (1, 3, 5))]
LIGHT_BLOCKS: list[tuple[int, Sequence[int]]] = [(3, (1, 2)), (5, (2, 6)), (7, (3, 12))]
PERIOD_LAYERS = [(32, 3), (128, 3), (512, 3), (1024, 3), (1024, 1)]
SCALE_LAYERS = [(128, 15, 1, 1), (128, 41, 2, 4), (256, 41, 2, 16), (512, 41, 4, 16)]
SCALE_LAYERS += [(1024, 41, 4, 16), (1024, 41, 1, 16), (1024, 5, 1, 1)]


def leaky(x: Tensor) -> Tensor:
    return functional.leaky_relu(x, 0.1)


def same(channels_in: int, channels_out: int, taps: int, dilation: int = 1) -> nn.Module:
    return weight_norm(nn.Conv1d(channels_in, channels_out, taps, dilation=dilation, padding=taps // 2 * dilation))


class Block(nn.Module):
    def __init__(self, channels: int, taps: int, dilations: Sequence[int], paired: bool) -> None:
        super().__init__()
        self.paired = paired
        dilated = nn.ModuleList(same(channels, channels, taps, dilation) for dilation in dilations)
        self.add_module("convs1" if paired else "convs", dilated)
        if paired:
            self.convs2 = nn.ModuleList(same(channels, channels, taps) for _ in dilations)

    def forward(self, x: Tensor) -> Tensor:
        for unit, dilated in enumerate(self.convs1 if self.paired else self.convs):
            change = dilated(leaky(x))
            x = x + (self.convs2[unit](leaky(change)) if self.paired else change)
        return x


class Generator(nn.Module):
    def __init__(self, bands: int, channels: int, strides: Sequence[int], paired: bool) -> None:
        super().__init__()
        self.conv_pre = same(bands, channels, 7)
        self.ups, self.resblocks = nn.ModuleList(), nn.ModuleList()
        for stride in strides:
            taps = 2 * stride + stride % 2
            self.ups.append(
                weight_norm(nn.ConvTranspose1d(channels, channels // 2, taps, stride, (taps - stride) // 2))
            )
            channels //= 2
            self.resblocks.extend(
                Block(channels, size, dilations, paired)
                for size, dilations in (PAIRED_BLOCKS if paired else LIGHT_BLOCKS)
            )
        self.conv_post = same(channels, 1, 7)

    def forward(self, mel: Tensor) -> Tensor:
        x = self.conv_pre(mel)
        for stage, upsample in enumerate(self.ups):
            x = upsample(leaky(x))
            first, second, third = self.resblocks[3 * stage : 3 * stage + 3]
            x = (first(x) + second(x) + third(x)) / 3
        return torch.tanh(self.conv_post(functional.leaky_relu(x)))


class Judge(nn.Module):
    """One discriminator: of a period, or else of the waveform halved `scale` times. It returns its scores last."""

    def __init__(self, channels: int, period: int = 0, scale: int = 0) -> None:
        super().__init__()
        self.period, self.scale, self.convs = period, scale, nn.ModuleList()
        norm = weight_norm if period or scale else spectral_norm
        width = 1
        for out, stride in PERIOD_LAYERS if period else []:
            self.convs.append(norm(nn.Conv2d(width, width := out * channels // 1024, (5, 1), (stride, 1), (2, 0))))
        for out, taps, stride, groups in [] if period else SCALE_LAYERS:
            self.convs.append(
                norm(nn.Conv1d(width, width := out * channels // 1024, taps, stride, taps // 2, 1, groups))
            )
        self.conv_post = norm(nn.Conv2d(width, 1, (3, 1), 1, (1, 0)) if period else nn.Conv1d(width, 1, 3, 1, 1))

    def forward(self, x: Tensor) -> list[Tensor]:
        if self.period:
            x = functional.pad(x, (0, -x.shape[-1] % self.period), "reflect").unflatten(-1, (-1, self.period))
        for _ in range(self.scale):
            x = functional.avg_pool1d(x, 4, 2, 2)
        features = []
        for layer in self.convs:
            features.append(x := leaky(layer(x)))
        return [*features, self.conv_post(x)]


class Discriminators(nn.Module):
    def __init__(self, channels: int, periods: Sequence[int], scales: int) -> None:
        super().__init__()
        self.mpd = nn.ModuleDict({"discriminators": nn.ModuleList(Judge(channels, period) for period in periods)})
        self.msd = nn.ModuleDict(
            {"discriminators": nn.ModuleList(Judge(channels, 0, scale) for scale in range(scales))}
        )

    def forward(self, x: Tensor) -> list[list[Tensor]]:
        return [judge(x) for judge in (*self.mpd["discriminators"], *self.msd["discriminators"])]


class FullBandMel(nn.Module):
    def __init__(self, rate: int, size: int, hop: int, bands: int) -> None:
        super().__init__()
        self.size, self.hop = size, hop
        self.register_buffer("window", torch.hann_window(size))
        self.register_buffer("bank", melscale_fbanks(size // 2 + 1, 0, rate / 2, bands, rate, "slaney", "slaney").T)

    def forward(self, x: Tensor) -> Tensor:
        padded = functional.pad(x.to(self.window.dtype), [(self.size - self.hop) // 2] * 2, "reflect")[:, 0]
        spectra = torch.stft(padded, self.size, self.hop, window=self.window, center=False, return_complex=True)
        return (self.bank @ (torch.view_as_real(spectra).square().sum(-1) + 1e-9).sqrt()).clamp(min=1e-5).log()


def discriminator_loss(real: list[list[Tensor]], generated: list[list[Tensor]]) -> Tensor:
    return torch.stack([(1 - a[-1]).square().mean() + b[-1].square().mean() for a, b in zip(real, generated)]).sum()


def generator_losses(real: list[list[Tensor]], generated: list[list[Tensor]]) -> tuple[Tensor, Tensor]:
    adversarial = torch.stack([(1 - layers[-1]).square().mean() for layers in generated]).sum()
    features = torch.stack([(a - b).abs().mean() for pair in zip(real, generated) for a, b in zip(*pair)]).sum()
    return adversarial, features


def training_step(batch: int, device: str) -> Callable[[], None]:
    generator = Generator(80, 512, [8, 8, 2, 2], True).to(device)
    judges = Discriminators(1024, [2, 3, 5, 7, 11], 3).to(device)
    mel_of = FullBandMel(22050, 1024, 256, 80).to(device)
    optimizers = [torch.optim.AdamW(model.parameters(), 2e-4, (0.8, 0.99)) for model in (judges, generator)]
    real = 0.6 * torch.rand(batch, 1, 8192, device=device) - 0.3
    mel = mel_of(real)
    precision = torch.autocast(device, torch.bfloat16, enabled=device == "cuda")

    def update(optimizer: torch.optim.Optimizer, loss: Tensor) -> None:
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    def step() -> None:
        with precision:
            generated = generator(mel)
            loss = discriminator_loss(judges(real), judges(generated.detach()))
        update(optimizers[0], loss)
        with precision:
            adversarial, features = generator_losses(judges(real), judges(generated))
        update(optimizers[1], 45 * (mel_of(generated) - mel).abs().mean() + adversarial + 2 * features)

    return step


def vocoding(device: str, seconds: float) -> Callable[[], None]:
    generator = Generator(80, 512, [8, 8, 2, 2], True).to(device)
    for module in generator.modules():
        if hasattr(module, "weight_g"):
            remove_weight_norm(module)
    mel = torch.randn(1, 80, round(seconds * 22050 / 256), device=device)

    def run() -> None:
        with torch.inference_mode():
            generator(mel)

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workload", choices=BATCHES)
    parser.add_argument("mode", choices=["stock"])
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    device, on_card = arguments.device, arguments.device == "cuda"
    torch.backends.cudnn.benchmark = True
    work = training_step(BATCHES[arguments.workload], device)
    times = []
    for _ in range(2 + arguments.repeats):
        start = time.perf_counter()
        work()
        if on_card:
            torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    peak_mib = torch.cuda.max_memory_allocated() >> 20 if on_card else 0
    print(json.dumps({"step_ms": round(1000 * statistics.median(times[2:]), 2), "peak_mib": peak_mib}))


if __name__ == "__main__":
    main()
