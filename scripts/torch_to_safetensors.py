"""Convert PyTorch checkpoints to the safetensors file that `sonant import` reads.

    python3 torch_to_safetensors.py tacotron2_statedict.pt tacotron2_statedict.safetensors
    python3 torch_to_safetensors.py g_02500000 do_02500000 hifigan.safetensors

It reads both formats of torch.save (ZIP, and the one before PyTorch 1.6) with the standard library alone.
It imports and calls nothing that a checkpoint names, so a checkpoint cannot run code.
"""

from __future__ import annotations

import argparse
import io
import json
import math
import pickle
import sys
import zipfile
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

LEGACY_MAGIC_NUMBER = 0x1950A86A20F9469CFC6C
# HiFi-GAN stores each model's state dict under one of these keys, which becomes the prefix of its tensors' names.
MODEL_KEYS = ("generator", "mpd", "msd")
STATE_DICT_KEYS = ("state_dict", "model_state_dict", "model")


class CheckpointError(Exception):
    """A checkpoint cannot be converted. The message gives the cause and the fix."""


@dataclass(frozen=True)
class DataType:
    name: str  # in safetensors
    byte_count: int


DATA_TYPES = {
    "DoubleStorage": DataType("F64", 8),
    "FloatStorage": DataType("F32", 4),
    "HalfStorage": DataType("F16", 2),
    "BFloat16Storage": DataType("BF16", 2),
    "LongStorage": DataType("I64", 8),
    "IntStorage": DataType("I32", 4),
    "ShortStorage": DataType("I16", 2),
    "CharStorage": DataType("I8", 1),
    "ByteStorage": DataType("U8", 1),
    "BoolStorage": DataType("BOOL", 1),
}


@dataclass
class Storage:
    data_type: DataType
    data: bytes = b""  # filled after the pickle has been read


@dataclass
class Tensor:
    """A strided view of `storage`. `offset` and `strides` count elements."""

    storage: Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def gather_bytes(self) -> bytes:
        """Return the elements in row-major order."""
        if 0 in self.shape:
            return b""
        data, element_size = self.storage.data, self.storage.data_type.byte_count
        axes = list(zip(self.shape, self.strides))
        last_index = self.offset + sum((size - 1) * stride for size, stride in axes)
        if min((self.offset, *self.shape, *self.strides)) < 0 or (last_index + 1) * element_size > len(data):
            raise ValueError(f"a tensor of shape {list(self.shape)} exceeds its storage of {len(data)} bytes")
        run_length = 1
        while axes and (axes[-1][0] == 1 or axes[-1][1] == run_length):
            run_length *= axes.pop()[0]
        starts = [self.offset]
        for size, stride in axes:
            starts = [start + index * stride for start in starts for index in range(size)]
        return b"".join(data[start * element_size : (start + run_length) * element_size] for start in starts)


class Placeholder:
    """Replaces every class and function that a checkpoint names and the conversion does not need."""

    def __init__(self, *arguments: object, **keywords: object) -> None:
        pass

    def discard(self, *arguments: object) -> Placeholder:
        return self

    __call__ = __setstate__ = __setitem__ = append = extend = discard


def rebuild_tensor(storage: Storage, offset: int, shape: list[int], strides: list[int], *_: object) -> Tensor:
    return Tensor(storage, offset, tuple(shape), tuple(strides))


def rebuild_parameter(tensor: Tensor, *_: object) -> Tensor:
    return tensor


class RestrictedUnpickler(pickle.Unpickler):
    """Builds containers and `Tensor` objects, and a `Placeholder` for any other object."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, encoding="latin1")  # for the strings of Python 2
        self.storages: dict[str, Storage] = {}

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if module == "torch._utils" and name in ("_rebuild_tensor", "_rebuild_tensor_v2"):
            return rebuild_tensor
        if module == "torch._utils" and name in ("_rebuild_parameter", "_rebuild_parameter_with_state"):
            return rebuild_parameter
        if module in ("torch", "torch.cuda", "torch.storage") and name.endswith("Storage"):
            if name not in DATA_TYPES:
                raise CheckpointError(f"it contains a {name}; save the weights as real floating-point tensors")
            return DATA_TYPES[name]
        return Placeholder

    def persistent_load(self, identifier: Any) -> Any:
        if identifier[0] != "storage":
            return Placeholder  # the source code of a module's class
        _, data_type, key, _device, _element_count, *view = identifier
        if any(view):
            raise CheckpointError("it contains a storage view of PyTorch 0.3; save it again with a later PyTorch")
        return self.storages.setdefault(str(key), Storage(data_type))


def check_little_endian(is_little_endian: bool) -> None:
    if not is_little_endian:
        raise CheckpointError("it is big-endian; save it again on a little-endian machine")


def load_zip_checkpoint(file: IO[bytes]) -> object:
    with zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        directory = names[0].split("/")[0]
        if f"{directory}/data.pkl" not in names:
            raise CheckpointError("it is a ZIP archive, but not a checkpoint; extract the checkpoint from it")
        if f"{directory}/byteorder" in names:
            check_little_endian(archive.read(f"{directory}/byteorder") == b"little")
        unpickler = RestrictedUnpickler(io.BytesIO(archive.read(f"{directory}/data.pkl")))
        contents = unpickler.load()
        for key, storage in unpickler.storages.items():
            storage.data = archive.read(f"{directory}/data/{key}")
    return contents


def load_legacy_checkpoint(file: IO[bytes]) -> object:
    """Read five pickles (magic number, version, system, contents, storage keys), and then each storage."""
    if RestrictedUnpickler(file).load() != LEGACY_MAGIC_NUMBER:
        raise ValueError("the magic number is wrong")
    RestrictedUnpickler(file).load()
    check_little_endian(RestrictedUnpickler(file).load()["little_endian"])
    unpickler = RestrictedUnpickler(file)
    contents = unpickler.load()
    for key in RestrictedUnpickler(file).load():
        storage = unpickler.storages[str(key)]
        count_bytes = file.read(8)
        byte_count = int.from_bytes(count_bytes, "little") * storage.data_type.byte_count
        storage.data = file.read(byte_count)
        if len(count_bytes) < 8 or len(storage.data) < byte_count:
            raise EOFError("the tensor data ends early")
    return contents


def load_checkpoint(path: Path) -> object:
    with path.open("rb") as file:
        start = file.read(64)
        file.seek(0)
        if start.startswith(b"version https://git-lfs"):
            raise CheckpointError("it is a Git LFS pointer; install Git LFS, and run `git lfs pull`")
        return load_zip_checkpoint(file) if start.startswith(b"PK") else load_legacy_checkpoint(file)


def select_tensors(contents: object) -> tuple[dict[str, Tensor], list[str]]:
    """Return the weights by name, and the names of the other entries of `contents`."""
    entries = dict(contents) if isinstance(contents, dict) else {}
    prefixes = {key: f"{key}." for key in MODEL_KEYS if isinstance(entries.get(key), dict)}
    if not prefixes:
        prefixes = {key: "" for key in [key for key in STATE_DICT_KEYS if isinstance(entries.get(key), dict)][:1]}
    weights = {f"{prefix}{name}": value for key, prefix in prefixes.items() for name, value in entries.pop(key).items()}
    if not prefixes:
        weights, entries = entries, {}
    tensors = {str(name): value for name, value in weights.items() if isinstance(value, Tensor)}
    if not tensors:
        raise CheckpointError("it contains no state dict; save the weights with torch.save(model.state_dict(), FILE)")
    return tensors, [str(name) for name in [*entries, *weights] if str(name) not in tensors]


def read_tensors(path: Path) -> dict[str, tuple[Tensor, bytes]]:
    """Return each weight of the checkpoint at `path` with its elements, and report the entries that are skipped."""
    try:
        tensors, skipped_names = select_tensors(load_checkpoint(path))
        result = {name: (tensor, tensor.gather_bytes()) for name, tensor in tensors.items()}
    except (CheckpointError, OSError) as error:
        raise CheckpointError(f"cannot convert {path}: {error}") from error
    except Exception as error:  # The pickle module raises exceptions of any type for corrupt input.
        raise CheckpointError(
            f"{path} is truncated, corrupt or not a PyTorch checkpoint ({error!r}); download it again"
        ) from error
    if skipped_names:
        print(f"{path}: skipped the entries that are not weights ({len(skipped_names)}): {skipped_names}")
    return result


def write_safetensors(path: Path, tensors: dict[str, tuple[Tensor, bytes]]) -> None:
    # Descending element size keeps every tensor aligned.
    names = sorted(tensors, key=lambda name: (-tensors[name][0].storage.data_type.byte_count, name))
    header, offset = {}, 0
    for name in names:
        tensor, data = tensors[name]
        end = offset + len(data)
        header[name] = {"dtype": tensor.storage.data_type.name, "shape": tensor.shape, "data_offsets": [offset, end]}
        offset = end
    header_bytes = json.dumps(header).encode()
    header_bytes = header_bytes.ljust(8 * math.ceil(len(header_bytes) / 8))
    file = path.open("xb")
    try:
        with file:
            file.write(len(header_bytes).to_bytes(8, "little") + header_bytes)
            file.writelines(tensors[name][1] for name in names)
    except BaseException:
        path.unlink()
        raise


def convert_checkpoints(checkpoint_paths: list[Path], output_path: Path) -> None:
    tensors: dict[str, tuple[Tensor, bytes]] = {}
    for path in checkpoint_paths:
        new_tensors = read_tensors(path)
        if repeated_names := sorted(tensors.keys() & new_tensors.keys()):
            raise CheckpointError(f"{path} repeats the tensor {repeated_names[0]!r}; give one checkpoint of each model")
        tensors.update(new_tensors)
    write_safetensors(output_path, tensors)
    print(f"wrote {len(tensors)} tensors to {output_path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkpoints", type=Path, nargs="+")
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    if arguments.out.exists():
        parser.error(f"{arguments.out} exists; remove it, or give another name")
    try:
        convert_checkpoints(arguments.checkpoints, arguments.out)
    except (CheckpointError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
