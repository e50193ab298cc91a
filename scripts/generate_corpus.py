"""Writes a corpus of many tiny items that several recipes can read, for scripts/growth.sh.

Usage: generate_corpus.py FOLDER ITEMS
"""

import random
import sys
import wave
from pathlib import Path

RATE = 8000


def write_noise(path: Path, seconds: float, generator: random.Random) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(generator.randbytes(2 * round(seconds * RATE)))


def word(number: int) -> str:
    """Letters, since a tagger reads all digits as one."""
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def main(root: Path, items: int) -> None:
    generator = random.Random(0)
    clips = [f"train_clean_speech/u{item}.wav" for item in range(items)]
    for clip in clips:
        write_noise(root / clip, 0.2, generator)
    # The validation splits keep their size, so that one step of training measures the start alone.
    for name in ("train_noise/n.wav", "val_clean_speech/v_hiss_5dB.wav", "val_noise/v_hiss_5dB.wav"):
        write_noise(root / name, 0.5, generator)
    (root / "train.txt").write_text("".join(f"{clip}|Oh.\n" for clip in clips))
    (root / "valid.txt").write_text("val_clean_speech/v_hiss_5dB.wav|Oh.\n")
    sentences = [f"{word(item)} B-PER\nsees O\nthe O\n{word(item // 7)} B-LOC\n\n" for item in range(items)]
    (root / "words.txt").write_text("".join(sentences))
    (root / "few_words.txt").write_text(sentences[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
