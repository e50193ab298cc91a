"""Time every command of every recipe on a small and a large input, and print Markdown tables.

    python3 time_commands.py CORPORA RECOGNISER [--sonant build/sonant] [--device cpu]

CORPORA has the folders arctic_slt, enhance and ud_ewt, and RECOGNISER is a trained transducer_an4. The other models have
their full sizes, but only a few training steps. It takes about five minutes on two cores, and 10 GB of temporary files.
Needs `pip install torch torchaudio librosa pystoi python-crfsuite`.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import command_peers as peers
import numpy
import soundfile
import soxr

STEPS = 4
SENTENCE = "The old man walked slowly down to the river."
# Batches that a CPU can take, and a stop token that does not fire before it has been learned.
RECIPES = {
    "deepxi_resnet": ("mixtures", ["train.batch_size=8"]),
    "tacotron2_ljspeech": ("speech", ["train.batch_size=4", "train.warmup_steps=0", "loss.stop_weight=0.01"]),
    "hifigan_v1": ("speech", ["train.batch_size=2", "loss.spectral_steps=0"]),
    "transducer_an4": ("speech", ["data.format=ljspeech"]),
    "tagger_conllu": ("text", []),
}
CLIPS = {"small": 16, "large": 2264}


@dataclass
class Timing:
    seconds: float
    mib: int
    messages: list[tuple[float, str]]

    def at(self, pattern: str) -> float:
        return next(seconds for seconds, line in self.messages if re.search(pattern, line))


def clocked(work: peers.Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Bench:
    def __init__(self, sonant: Path, device: str) -> None:
        self.sonant, self.device = sonant, device

    def run(self, *words: object) -> Timing:
        computes = words[0] not in ("--help", "init", "validate", "preprocess", "score", "mix")
        command = [str(self.sonant), *map(str, words), *(["--device", self.device] if computes else [])]
        os.sync()
        start = time.perf_counter()
        # Through `time`, since a child of this process would start with its peak.
        timed = ["/usr/bin/time", "-f", "%M", *command]
        with subprocess.Popen(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            messages = [(time.perf_counter() - start, line) for line in process.stderr or []]
        if process.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed:\n{''.join(line for _, line in messages)}")
        return Timing(time.perf_counter() - start, int(messages[-1][1]) // 1024, messages)


def make_inputs(corpora: Path) -> None:
    """Each clip joins two of ARCTIC's sentences, as 16-bit WAV at 22.05 kHz."""
    rows = [line.split("|") for line in (corpora / "arctic_slt/metadata.csv").read_text().splitlines()]
    sounds = [
        soundfile.read(next((corpora / "arctic_slt/wavs").glob(f"{row[0]}.*")), dtype="float32")[0] for row in rows
    ]
    raised = [0.9 * soxr.resample(sound, 16_000, 22_050) for sound in sounds]
    for size, count in CLIPS.items():
        for folder in ("speech/wavs", "mixtures", "text", "16k"):
            Path(size, folder).mkdir(parents=True)
        pairs = [(clip % len(rows), (clip + 1 + clip // len(rows)) % len(rows)) for clip in range(count)]
        for clip, pair in enumerate(pairs):
            soundfile.write(f"{size}/speech/wavs/{clip}.wav", numpy.concatenate([raised[i] for i in pair]), 22_050)
        texts = [f"{clip}|{rows[first][-1]} {rows[second][-1]}\n" for clip, (first, second) in enumerate(pairs)]
        Path(size, "speech/metadata.csv").write_text("".join(texts[4:]))
        Path(size, "speech/valid.csv").write_text("".join(texts[:4]))
        Path(size, "speech/some.csv").write_text("".join(texts[4:64]))
        Path(size, "mixtures/train_clean_speech").symlink_to("../speech/wavs")
        for folder in ("val_clean_speech", "val_noise", "train_noise"):
            Path(size, "mixtures", folder).mkdir()
            for file in sorted((corpora / "enhance" / folder).iterdir())[: 4 if size == "small" else None]:
                soundfile.write(Path(size, "mixtures", folder, f"{file.stem}.wav"), *soundfile.read(file))
        for split in ("train", "dev"):
            sentences = (corpora / f"ud_ewt/en_ewt-ud-{split}.conllu").read_text().split("\n\n")
            Path(size, f"text/{split}.conllu").write_text(
                "\n\n".join(sentences[: 100 if size == "small" else None]) + "\n"
            )
        chosen = sounds[:1] if size == "small" else sounds
        for clip, sound in enumerate(chosen):
            soundfile.write(f"{size}/16k/{clip}.wav", sound, 16_000)
        soundfile.write(f"{size}/long.wav", numpy.concatenate(chosen), 16_000)
        soundfile.write(f"{size}/minute.wav", numpy.concatenate(raised[: len(chosen)])[: 60 * 22_050], 22_050)


def settings_of(config: str, size: str) -> list[str]:
    corpus, settings = RECIPES[config]
    splits = {"speech": ["data.valid=valid.csv"], "text": ["data.train=train.conllu", "data.valid=dev.conllu"]}
    return [config, f"data.root={size}/{corpus}", "data.cache=cache", *splits.get(corpus, []), *settings]


def write_plainly(size: int) -> None:
    with open("plain", "wb") as file:
        file.write(bytes(size))
        os.fsync(file.fileno())


def time_training(bench: Bench) -> None:
    print(
        "| Config | Corpus | `validate` | `preprocess` | Start-up | Step 1 done | Step | Validation | Saving ", end=""
    )
    print("| A plain write | `resume` | `evaluate` | MiB |\n|---|---|" + "---:|" * 11)
    for config in RECIPES:
        for size in CLIPS:
            settings, run = settings_of(config, size), Path(size, config)
            shutil.rmtree("cache", ignore_errors=True)
            checked, cached = bench.run("validate", *settings), bench.run("preprocess", *settings)
            train = bench.run("train", *settings, f"train.max_steps={STEPS}", "train.log_every=1", "--out", run)
            first, last, validated = train.at("^step 1/"), train.at(f"^step {STEPS}/"), train.at("^validation at")
            saved = sum(file.stat().st_size for file in (run / "checkpoints").iterdir())
            times = [checked.seconds, cached.seconds, train.at("to an epoch"), first, (last - first) / (STEPS - 1)]
            times += [validated - last, train.at("^finished") - validated, clocked(partial(write_plainly, saved))]
            times += [bench.run("resume", run, f"train.max_steps={STEPS + 1}").at("to an epoch")]
            times += [bench.run("evaluate", run, "--split", "valid").seconds]
            print(
                f"| `{config}` | {size} | {' | '.join(f'{value:.2f}' for value in times)} | {train.mib} |", flush=True
            )
    files = sorted(Path("large/speech/wavs").iterdir())
    print(
        f"\nOn the large speech corpus, soundfile takes {clocked(peers.decode(files)):.2f} s to decode and check, ",
        end="",
    )
    print(f"and librosa {clocked(peers.mels(files, Path('mels'))):.2f} s to trim and save the mels.\n")


def time_running(bench: Bench, recogniser: Path) -> None:
    def row(name: str, what: str, timing: Timing, peer: str = "", work: peers.Work | None = None) -> None:
        theirs = clocked(work) if work else 0
        compared = f"{peer} | {theirs:.2f} | {theirs / timing.seconds:.1f}x" if work else "| |"
        print(f"| `{name}` | {what} | {timing.seconds:.3f} | {timing.mib} | {compared} |", flush=True)

    print("| Command | Input | Seconds | MiB | Peer | Its seconds | Speed-up |\n|---|---|---:|---:|---|---:|---:|")
    row("--help", "", bench.run("--help"))
    row("init", "", bench.run("init", "deepxi_small"))
    enhancer, voice, vocoder, _, tagger = (Path("small", config) for config in RECIPES)
    for size in CLIPS:
        long, minute, folder = Path(size, "long.wav"), Path(size, "minute.wav"), Path(size, "16k")
        files, seconds = sorted(folder.iterdir()), soundfile.info(long).duration
        amount, short = f"{seconds:,.0f} s", soundfile.info(minute).duration
        row("enhance", amount, bench.run("enhance", enhancer, long, "--out", "out"), "PyTorch", peers.enhance(long))
        row(
            "vocode",
            f"{short:.0f} s",
            bench.run("vocode", vocoder, minute, "--out", "out"),
            "PyTorch",
            peers.vocode(short),
        )
        amount += f", {len(files):,} file(s)"
        heard = bench.run("transcribe", recogniser, folder, "--beam", 1)
        row("transcribe", amount, heard, "PyTorch, encoder alone", peers.recognise(files, 192, 3, 4))
        row("transcribe --beam 4", amount, bench.run("transcribe", recogniser, folder, "--beam", 4))
        row("score", amount, bench.run("score", folder, folder), "pystoi, STOI alone", peers.stoi(files))
        mixed = bench.run(
            "mix", folder, Path(size, "mixtures/train_noise"), "--snr", 0, "--split", "test", "--out", f"{size}/mixed"
        )
        row("mix", amount, mixed)

        count = 1 if size == "small" else 16
        speech = ["synthesize", voice, "--text", " ".join([SENTENCE] * count), "--out", "said.wav"]
        spoken = bench.run(*speech)
        length = soundfile.info("said.wav").duration
        what = f"{count} sentence(s), {length:.0f} s"
        row("synthesize", what, spoken, "torchaudio, mel alone", peers.speak(count, int(length * 22_050 / 256 / count)))
        if size == "small":
            row("synthesize --vocoder", what, bench.run(*speech, "--vocoder", vocoder))
        aligned = bench.run(
            "align", voice, f"data.root={size}/speech", "data.train=some.csv", "--out", f"{size}/aligned"
        )
        lengths = [soundfile.info(file).frames // 256 for file in Path(size, "aligned").rglob("*.wav")]
        what = f"{len(lengths)} clips, {sum(lengths) * 256 / 22_050:.0f} s"
        row("align", what, aligned, "torchaudio", peers.align(len(lengths), sum(lengths) // len(lengths)))
        text = Path(size, "text/train.conllu")
        what = f"{len(re.findall(r'^[0-9]+[^-.0-9]', text.read_text(), re.MULTILINE)):,} tokens"
        crfsuite = peers.tag(Path("large/text/train.conllu"), text, Path("crf.model"))
        row("tag", what, bench.run("tag", Path("large", tagger.name), text), "CRFsuite", crfsuite)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("recogniser", type=Path)
    parser.add_argument("--sonant", type=Path, default=Path(__file__).parent / "../build/sonant")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--work", type=Path, help="keep the inputs and models in this new folder")
    arguments = parser.parse_args()
    corpora, recogniser = arguments.corpora.resolve(), arguments.recogniser.resolve()
    bench = Bench(arguments.sonant.resolve(), arguments.device)
    with tempfile.TemporaryDirectory() as folder:
        if arguments.work:
            arguments.work.mkdir()
        os.chdir(arguments.work or folder)
        os.environ["XDG_CACHE_HOME"] = str(Path.cwd())
        make_inputs(corpora)
        time_training(bench)
        time_running(bench, recogniser)


if __name__ == "__main__":
    main()
