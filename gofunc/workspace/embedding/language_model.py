"""Running an ESM-2 protein language model. Only this module needs the `embeddings` extra."""

import hashlib
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
import transformers
from huggingface_hub import snapshot_download

from gofunc.common.arrays import Array
from gofunc.common.errors import InputError
from gofunc.common.work import threads

MODEL_FILES = ("config.json", "vocab.txt", "*.safetensors", "model.safetensors.index.json")
"""All that is downloaded or read. None of them can hold code, as a pickled checkpoint can."""
GPU_BATCH = 16
"""Sequences that go to a GPU together. On a processor, one at a time stays in its cache, and is the fastest."""
_ENGINES_OF_INTEGERS = ("x86", "fbgemm")


def _is_whole(folder: Path) -> bool:
    return all(any(folder.glob(pattern)) for pattern in MODEL_FILES[:3])


def _downloaded(name: str) -> Path:
    """A model's folder in Hugging Face's own cache. The hub is asked only if the model is not there yet."""
    try:
        held = Path(snapshot_download(name, allow_patterns=list(MODEL_FILES), local_files_only=True))
    except (OSError, ValueError):
        held = None
    if held and _is_whole(held):
        return held
    try:
        return Path(snapshot_download(name, allow_patterns=list(MODEL_FILES)))
    except Exception as error:  # the hub's client passes on the errors of several libraries
        raise InputError(
            f"The model {name} could not be downloaded from Hugging Face ({type(error).__name__}). Check its name and "
            "the connection, or give a folder that holds the model (--embedding-model on the command line)."
        ) from error


def model_folder(model: str) -> Path:
    """The folder that holds a model, given its `model_name`."""
    folder = Path(model) if Path(model).is_absolute() else _downloaded(model)
    if not _is_whole(folder):
        raise InputError(
            f"{model} is not a whole model: it needs config.json, vocab.txt and weights in a .safetensors file. "
            "Weights in .bin or .pt files are never read, since those can run code."
        )
    return folder


def _device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _uses_integers() -> bool:
    """Whether the linear layers run in 8-bit integers, which halves their time on an Intel or AMD processor."""
    can_quantise = hasattr(torch.ao, "quantization") and torch.backends.quantized.engine in _ENGINES_OF_INTEGERS
    return _device() == "cpu" and can_quantise


def fingerprint(folder: Path) -> str:
    """What sets a model's vectors apart from any other's: the content of its files, and the arithmetic used here."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in MODEL_FILES for path in folder.glob(pattern)):
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return f"{digest.hexdigest()[:24]}-{'int8' if _uses_integers() else 'float32'}"


def _load(folder: Path) -> tuple[transformers.EsmTokenizer, torch.nn.Module]:
    transformers.logging.set_verbosity_error()  # it would list the weights of the unused masked-residue head
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.EsmTokenizer(str(folder / "vocab.txt"))
        network, loading = transformers.EsmModel.from_pretrained(
            folder, add_pooling_layer=False, use_safetensors=True, dtype=torch.float32, output_loading_info=True
        )
    except Exception as error:  # damaged files fail in transformers, safetensors or torch, each in its own way
        raise InputError(f"The model in {folder} could not be read: {str(error)[:200]}") from error
    if any(name.startswith("encoder.") for name in loading["missing_keys"]):
        raise InputError(f"The model in {folder} is not an ESM-2 model.")
    return tokenizer, network.eval()


class LanguageModel:
    """An ESM-2 model that gives each sequence the mean of its last layer over the residues.

    Parameters
    ----------
    folder
        From `model_folder`.
    """

    def __init__(self, folder: Path) -> None:
        self.device = _device()
        self.batch_size = 1 if self.device == "cpu" else GPU_BATCH
        tokenizer, network = _load(folder)
        self._tokenizer = tokenizer
        self._vocabulary = tokenizer.get_vocab()
        for layer in network.encoder.layer:
            # The library spells out the same function in five steps, each a pass over the widest array.
            layer.intermediate = torch.nn.Sequential(layer.intermediate.dense, torch.nn.GELU())
        if _uses_integers():
            with warnings.catch_warnings(action="ignore"):  # torch announces a successor that needs a compiler
                settings = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
                torch.ao.quantization.quantize_dynamic(network.encoder, settings, inplace=True)
        self._network = network.to(self.device)

    @contextmanager
    def sharing_out_work(self) -> Iterator[None]:
        """Give each core a sequence of its own, in place of a part of each product. A GPU is fed by one thread."""
        if self.device != "cpu":
            with threads(1):
                yield
            return
        usual = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(usual)

    def _tokens(self, sequence: str) -> torch.Tensor:
        residues = [self._vocabulary.get(letter, self._tokenizer.unk_token_id) for letter in sequence]
        return torch.tensor([self._tokenizer.cls_token_id, *residues, self._tokenizer.eos_token_id])

    def embed(self, sequences: Sequence[str]) -> Array:
        """Sequence × dimension, for up to `batch_size` sequences."""
        padding = self._tokenizer.pad_token_id
        rows = [self._tokens(sequence) for sequence in sequences]
        tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=padding).to(self.device)
        mask = tokens != padding if len(sequences) > 1 else None
        with torch.inference_mode():
            states = self._network(input_ids=tokens, attention_mask=mask).last_hidden_state
            means = [
                state[1 : len(sequence) + 1].mean(dim=0) for state, sequence in zip(states, sequences, strict=True)
            ]
            return np.asarray(torch.stack(means).cpu())
