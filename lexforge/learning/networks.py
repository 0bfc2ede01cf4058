"""What the neural taggers and segmenters both need of torch and of pretrained encoders."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lexforge.errors import LexforgeError, MissingExtraError


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_products() -> torch.autocast:
    """Multiply matrices in bfloat16 on a processor with instructions for it: twice as fast."""
    # Only a recent torch can tell.
    abilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.autocast("cpu", torch.bfloat16, enabled=bool(abilities.get("avx512_bf16")))


@contextmanager
def thread_for_each_core() -> Iterator[ThreadPoolExecutor]:
    """A batch's operations are too small for torch to share among cores, but batches are many."""
    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool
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


def weights_of(network: nn.Module) -> dict[str, NDArray[Any]]:
    """As a model file holds them. They are views, and change if the network is trained further."""
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def load_weights(network: nn.Module, arrays: Mapping[str, NDArray[Any]]) -> None:
    network.load_state_dict({name: torch.from_numpy(arrays[name]) for name in network.state_dict()})


def load_encoder(name: str, depth: float = 1, **tokenizer_options: Any) -> tuple[Any, Any]:
    """The tokenizer and the model of a Hugging Face name or folder. Neither may run its own code.

    `depth` is the share of the layers to keep.
    """
    try:
        from transformers import AutoConfig, AutoModel, AutoTokenizer, logging
    except ImportError:
        raise MissingExtraError("transformers") from None
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if depth < 1:
            config.num_hidden_layers = max(1, round(config.num_hidden_layers * depth))
        tokenizer = AutoTokenizer.from_pretrained(
            name, trust_remote_code=False, **tokenizer_options
        )
        model = AutoModel.from_pretrained(
            name, config=config, trust_remote_code=False, use_safetensors=True
        )
    except (OSError, ValueError) as error:
        raise LexforgeError(
            f"Cannot load the encoder {name!r}: {str(error).splitlines()[0]} "
            "Give --encoder a Hugging Face name, or a folder with safetensors weights."
        ) from None
    return tokenizer, model.float().to(best_device())
