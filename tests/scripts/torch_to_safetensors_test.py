"""Tests of scripts/torch_to_safetensors.py. They assemble the pickles of torch.save from opcodes, without PyTorch."""

import json
import pickle
import struct
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts" / "torch_to_safetensors.py"
STORAGE_DATA = struct.pack("<8f", *range(8))


def encode_value(value: object) -> bytes:
    return pickle.dumps(value, protocol=2)[2:-1]


def encode_global(module: str, name: str) -> bytes:
    return pickle.GLOBAL + f"{module}\n{name}\n".encode()


def encode_tuple(*items: bytes) -> bytes:
    return pickle.MARK + b"".join(items) + pickle.TUPLE


def encode_call(module: str, name: str, *arguments: bytes) -> bytes:
    return encode_global(module, name) + encode_tuple(*arguments) + pickle.REDUCE


def encode_dict(**entries: bytes) -> bytes:
    items = b"".join(encode_value(key) + value for key, value in entries.items())
    return encode_call("collections", "OrderedDict") + pickle.MARK + items + pickle.SETITEMS


def encode_tensor(offset: int, shape: tuple[int, ...], strides: tuple[int, ...]) -> bytes:
    """Encode a view of the storage "0", which holds STORAGE_DATA."""
    storage_type = encode_global("torch", "FloatStorage")
    identifier = encode_tuple(encode_value("storage"), storage_type, *map(encode_value, ["0", "cuda:0", 8, None]))
    arguments = map(encode_value, [offset, shape, strides, False, None])
    return encode_call("torch._utils", "_rebuild_tensor_v2", identifier + pickle.BINPERSID, *arguments)


class TorchToSafetensorsTest(unittest.TestCase):
    def setUp(self) -> None:
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)
        self.output_path = self.directory / "weights.safetensors"

    def write_legacy_checkpoint(self, name: str, contents: bytes) -> Path:
        header = b"".join(pickle.dumps(value, 2) for value in [0x1950A86A20F9469CFC6C, 1001, {"little_endian": True}])
        storages = pickle.dumps(["0"], 2) + struct.pack("<q", 8) + STORAGE_DATA
        (self.directory / name).write_bytes(header + contents + pickle.STOP + storages)
        return self.directory / name

    def write_zip_checkpoint(self, name: str, contents: bytes) -> Path:
        with zipfile.ZipFile(self.directory / name, "w") as archive:
            archive.writestr("archive/data.pkl", contents + pickle.STOP)
            archive.writestr("archive/data/0", STORAGE_DATA)
        return self.directory / name

    def run_script(self, *paths: Path) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, str(SCRIPT), *map(str, paths), str(self.output_path)]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def read_output(self) -> dict[str, tuple[list[int], list[float]]]:
        data = self.output_path.read_bytes()
        header_end = 8 + int.from_bytes(data[:8], "little")
        values = [value for (value,) in struct.iter_unpack("<f", data[header_end:])]
        return {
            name: (entry["shape"], values[entry["data_offsets"][0] // 4 : entry["data_offsets"][1] // 4])
            for name, entry in json.loads(data[8:header_end]).items()
        }

    def test_reads_views_of_a_shared_storage_in_a_legacy_checkpoint(self) -> None:
        weights = encode_dict(
            weight=encode_tensor(1, (2, 3), (3, 1)),
            transposed=encode_tensor(0, (3, 2), (1, 3)),
            scalar=encode_tensor(7, (), ()),
        )
        path = self.write_legacy_checkpoint("a.pt", encode_dict(state_dict=weights, iteration=encode_value(5)))
        self.assertIn("not weights (1): ['iteration']", self.run_script(path).stdout)
        expected = {
            "weight": ([2, 3], [1, 2, 3, 4, 5, 6]),
            "transposed": ([3, 2], [0, 3, 1, 4, 2, 5]),
            "scalar": ([], [7]),
        }
        self.assertEqual(self.read_output(), expected)

    def test_merges_hifigan_checkpoints_of_both_formats(self) -> None:
        weights = encode_dict(bias=encode_tensor(2, (2,), (1,)))
        generator = self.write_legacy_checkpoint("g_1", encode_dict(generator=weights))
        discriminators = self.write_zip_checkpoint("do_1", encode_dict(mpd=weights, optim_d=weights))
        self.assertIn("repeats the tensor 'generator.bias'", self.run_script(generator, generator).stderr)
        self.assertEqual(self.run_script(generator, discriminators).returncode, 0)
        self.assertEqual(self.read_output(), {"generator.bias": ([2], [2, 3]), "mpd.bias": ([2], [2, 3])})

    def test_does_not_call_functions_that_a_checkpoint_names(self) -> None:
        marker = self.directory / "marker"
        call = encode_call("os", "mkdir", encode_value(str(marker)))
        path = self.write_legacy_checkpoint("a.pt", encode_dict(bias=encode_tensor(0, (1,), (1,)), hook=call))
        self.assertIn("['hook']", self.run_script(path).stdout)
        self.assertFalse(marker.exists())

    def test_rejects_invalid_checkpoints_without_writing(self) -> None:
        truncated = self.write_legacy_checkpoint("truncated.pt", encode_dict(bias=encode_tensor(0, (1,), (1,))))
        truncated.write_bytes(truncated.read_bytes()[:-4])
        pointer = self.directory / "pointer.pt"
        pointer.write_text("version https://git-lfs.github.com/spec/v1\n")
        cases = {
            truncated: "ends early",
            pointer: "git lfs pull",
            self.write_zip_checkpoint("overrun.pt", encode_dict(bias=encode_tensor(4, (5,), (1,)))): "exceeds",
            self.write_zip_checkpoint("module.pt", encode_call("models", "Generator")): "no state dict",
        }
        for path, message in cases.items():
            with self.subTest(path.name):
                result = self.run_script(path)
                self.assertEqual(result.returncode, 1)
                self.assertIn(message, result.stderr)
                self.assertFalse(self.output_path.exists())


if __name__ == "__main__":
    unittest.main()
