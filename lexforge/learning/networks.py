"""What the neural taggers and segmenters both need of torch and of pretrained encoders."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lexforge.errors import LexforgeError, require
from lexforge.learning.arrays import NamedArrays

Input = TypeVar("Input")
Output = TypeVar("Output")

# torch keeps a compiled kernel for each of the last 1,024 array shapes. Batches seldom repeat a
# shape, so that would only fill gigabytes.
for _cache in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "64")


@cache
def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def to_tensor(array: NDArray[Any]) -> Tensor:
    return torch.from_numpy(array).to(best_device())


@contextmanager
def explaining_gpu_memory() -> Iterator[None]:
    try:
        yield
    except torch.cuda.OutOfMemoryError:
        raise LexforgeError(
            "The GPU has too little free memory. Stop what else runs on it, or use the "
            "processor: put CUDA_VISIBLE_DEVICES= before the command."
        ) from None


def mixed_precision(wanted: bool = True) -> torch.autocast:
    """Multiply matrices in bfloat16 on a processor with instructions for it: twice as fast."""
    # Only a recent torch can tell.
    abilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.autocast("cpu", torch.bfloat16, wanted and bool(abilities.get("avx512_bf16")))


def infer(predict: Callable[[Input], Output], batches: Iterable[Input]) -> Iterator[Output]:
    """`map` without gradients, a batch on each core: one batch is too small to share out."""
    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,))
    try:
        with explaining_gpu_memory():
            yield from pool.map(torch.inference_mode()(predict), batches)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """Several times as fast on a CPU as torch's own, which draws a double for each value."""
    if not training:
        return values
    words = values.new_empty(values.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    draws = words.view(torch.int16)[: values.numel()].view(values.shape)
    return values * (draws >= int((rate - 0.5) * 2**16)).to(values.dtype).mul_(1 / (1 - rate))


def weights_of(network: nn.Module) -> NamedArrays:
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def load_weights(network: nn.Module, arrays: NamedArrays) -> None:
    for name, tensor in network.state_dict().items():
        if arrays[name].shape != tensor.shape:
            raise ValueError(f"{name} has the wrong shape")
        tensor.copy_(torch.from_numpy(arrays[name]))


@explaining_gpu_memory()
def load_encoder(name: str, depth: float = 1, **tokenizer_options: Any) -> tuple[Any, Any]:
    """The tokenizer and the model of a Hugging Face name or folder. Neither may run its own code.

    `depth` is the share of the layers to keep.
    """
    require("transformers", "transformers")
    from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    safe: dict[str, Any] = {"trust_remote_code": False}
    try:
        config = AutoConfig.from_pretrained(name, **safe)
        if depth < 1:
            config.num_hidden_layers = max(1, round(config.num_hidden_layers * depth))
        tokenizer = AutoTokenizer.from_pretrained(name, **safe, **tokenizer_options)
        model = AutoModel.from_pretrained(name, config=config, use_safetensors=True, **safe)
    except (OSError, ValueError) as error:
        raise LexforgeError(
            f"Cannot load the encoder {name!r}: {str(error).splitlines()[0]} "
            "Give --encoder a Hugging Face name, or a folder with safetensors weights."
        ) from None
    return tokenizer, model.float().to(best_device())
