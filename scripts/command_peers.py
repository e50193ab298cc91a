"""What Python does with the inputs of time_commands.py. Each function prepares, and returns the work to be timed."""

import warnings
from collections.abc import Callable
from pathlib import Path

import librosa
import numpy
import pycrfsuite
import pystoi
import soundfile
import torch
import torchaudio
from hifigan_peer import vocoding
from torch import Tensor, nn
from torch.nn import functional

Work = Callable[[], object]
torch.set_grad_enabled(False)
warnings.filterwarnings("ignore", "Reached max decoder steps")


def decode(files: list[Path]) -> Work:
    return lambda: [numpy.isfinite(soundfile.read(file, dtype="float32")[0]).all() for file in files]


def mels(files: list[Path], out: Path) -> Work:
    bank = librosa.filters.mel(sr=22050, n_fft=1024, n_mels=80, fmax=8000)

    def save(file: Path) -> None:
        samples = librosa.effects.trim(soundfile.read(file, dtype="float32")[0], top_db=40)[0]
        spectra = librosa.stft(samples, n_fft=1024, hop_length=256, pad_mode="reflect")
        numpy.save(out / file.stem, numpy.log(numpy.maximum(bank @ numpy.abs(spectra), 1e-5)))

    def save_all() -> None:
        for file in files:
            save(file)

    out.mkdir(exist_ok=True)
    save(files[0])
    return save_all


def stoi(files: list[Path]) -> Work:
    def score(file: Path) -> float:
        samples, rate = soundfile.read(file)
        return float(pystoi.stoi(samples, samples, rate))

    return lambda: [score(file) for file in files]


def enhance(file: Path) -> Work:
    """ResNet-1.1c between an STFT and its inverse, a minute at a time; no gain rule, and nothing written."""
    first, last, window = nn.Linear(257, 256), nn.Linear(256, 257), torch.hamming_window(512)
    blocks = [(nn.Linear(256, 64), nn.Conv1d(64, 64, 3, dilation=2 ** (i % 5)), nn.Linear(64, 256)) for i in range(40)]

    def norm(x: Tensor) -> Tensor:
        return functional.layer_norm(x.relu(), x.shape[-1:])

    def clean(samples: Tensor) -> Tensor:
        spectra = torch.stft(samples, 512, 256, window=window, return_complex=True)
        x = norm(first(spectra.abs().T))
        for down, taps, up in blocks:
            x = x + up(norm(taps(functional.pad(norm(down(norm(x))).T, (2 * taps.dilation[0], 0))).T))
        return torch.istft(spectra * last(x).sigmoid().T, 512, 256, window=window)

    return lambda: [len(clean(torch.from_numpy(piece))) for piece in soundfile.blocks(file, 960_000, dtype="float32")]


def speak(sentences: int, frames: int) -> Work:
    """torchaudio's Tacotron 2, as far as the mel."""
    model = torchaudio.models.Tacotron2(decoder_max_step=frames, gate_threshold=2).eval()
    return lambda: model.infer(torch.ones(sentences, 50, dtype=torch.long))


def align(items: int, frames: int) -> Work:
    model, batch = torchaudio.models.Tacotron2().eval(), min(items, 16)
    inputs = torch.ones(batch, 100, dtype=torch.long), torch.full([batch], 100)
    targets = torch.zeros(batch, 80, frames), torch.full([batch], frames)
    return lambda: [model(*inputs, *targets) for _ in range(items // batch)]


def vocode(seconds: float) -> Work:
    run = vocoding("cpu", min(seconds, 10))
    run()
    return lambda: [run() for _ in range(max(round(seconds / 10), 1))]


def recognise(files: list[Path], units: int, layers: int, hop: int) -> Work:
    """Reading, mels and a two-way LSTM encoder alone: no convolutions, and no search."""
    mel_of = torchaudio.transforms.MelSpectrogram(16_000, 512, 400, 160, n_mels=64)
    encoder = nn.LSTM(64 * hop, units, layers, batch_first=True, bidirectional=True)

    def encode(some: list[Path]) -> None:
        found = [mel_of(torch.from_numpy(soundfile.read(file, dtype="float32")[0])).T for file in some]
        stacked = [mel[: len(mel) // hop * hop].reshape(-1, 64 * hop) for mel in found]
        encoder(nn.utils.rnn.pad_sequence(stacked, batch_first=True))

    def encode_all() -> None:
        by_length = sorted(files, key=lambda file: file.stat().st_size)
        for first in range(0, len(by_length), 32):
            encode(by_length[first : first + 32])

    return encode_all


def tag(training: Path, file: Path, model: Path) -> Work:
    """CRFsuite on word, neighbour, affix and shape features, from reading the file to its labels."""

    def read(path: Path) -> list[list[list[str]]]:
        blocks = path.read_text().strip().split("\n\n")
        return [[row.split("\t") for row in block.split("\n") if row.split("\t")[0].isdigit()] for block in blocks]

    def features(rows: list[list[str]]) -> list[list[str]]:
        words = ["", "", *(row[1].lower() for row in rows), "", ""]
        return [
            [f"{shift}={words[place + shift]}" for shift in range(5)]
            + [
                f"{side}{size}={row[1][:size] if side == 'p' else row[1][-size:]}"
                for side in "ps"
                for size in range(1, 5)
            ]
            + [f"shape={row[1].istitle()}{row[1].isupper()}{row[1].isdigit()}"]
            for place, row in enumerate(rows)
        ]

    trainer = pycrfsuite.Trainer("ap", {"max_iterations": 1}, verbose=False)
    for rows in read(training):
        trainer.append(features(rows), [row[3] for row in rows])
    trainer.train(str(model))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    return lambda: [tagger.tag(features(rows)) for rows in read(file)]
