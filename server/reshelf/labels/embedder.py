"""A small sentence model that runs on this machine. Only `download` uses the network."""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reshelf.errors import Unavailable

REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # Apache 2.0, 23 MB, English
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
FOLDER = "titles"
NOT_OF_PEOPLE = "Reshelf estimates nothing about people. Label them yourself."

MAX_TOKENS = 48
_BATCH = 8
_REMEMBERED = 10_000
_PACKAGES = ("huggingface_hub", "onnxruntime", "tokenizers")

Vectors = NDArray[np.float32]


@cache
def can_run() -> bool:
    """Whether the model's compiled packages are there. Some systems have no build of them."""
    return all(map(find_spec, _PACKAGES))


def no_model() -> str:
    """Why there is no model, and the way to get it."""
    if can_run():
        return (
            "it needs a model. Press “Get the model” in the rules, or run `reshelf labels model`."
        )
    return (
        "it needs a model, which runs only with Reshelf's `topics` extra, on Python 3.11 to 3.14."
    )


def download(models: Path) -> Path:
    if not can_run():
        raise Unavailable(no_model(), "no_model")
    from huggingface_hub import hf_hub_download

    try:
        for name in FILES:
            hf_hub_download(
                REPOSITORY, name, revision=REVISION, local_dir=models / FOLDER, token=False
            )
    except Exception as error:  # the hub's errors share no base class
        raise Unavailable(f"cannot download {REPOSITORY}: {error}", "no_model") from error
    return models / FOLDER


def is_installed(models: Path) -> bool:
    return all((models / FOLDER / name).exists() for name in FILES) and can_run()


def installed(models: Path) -> "Embedder | None":
    return _loaded(models / FOLDER) if is_installed(models) else None


@cache
def _loaded(folder: Path) -> "Embedder":
    try:
        return Embedder(folder)
    except Exception as error:  # both libraries raise bare exceptions
        raise Unavailable(
            f"the model is damaged: delete {folder} and run `reshelf labels model`", "no_model"
        ) from error


class Embedder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        tokenizer = Tokenizer.from_file(str(folder / FILES[0]))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(folder / FILES[1]), options, providers=["CPUExecutionProvider"]
        )
        self._known: dict[str, Vectors] = {}
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each of one or more texts, so that a product is a cosine."""
        with self._lock:
            new = [text for text in dict.fromkeys(texts) if text not in self._known]
            # Like lengths go together, so that little padding is needed.
            encoded = sorted(
                ((self._tokenizer.encode(t).ids, t) for t in new), key=lambda pair: len(pair[0])
            )
            for start in range(0, len(encoded), _BATCH):
                tokens, names = zip(*encoded[start : start + _BATCH], strict=True)
                self._known.update(zip(names, self._run(tokens), strict=True))
            vectors = np.stack([self._known[text] for text in texts])
            for text in list(islice(self._known, max(0, len(self._known) - _REMEMBERED))):
                del self._known[text]
        return vectors

    def _run(self, tokens: Sequence[Sequence[int]]) -> Vectors:
        """A batch is twice as quick, though the quantised model's rounding then depends on it."""
        ids = np.zeros((len(tokens), max(map(len, tokens))), np.int64)
        for row, each in zip(ids, tokens, strict=True):
            row[: len(each)] = each
        mask = np.sign(ids)  # the padding is token 0
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
        sums = np.einsum("btd,bt->bd", self._session.run(None, inputs)[0], mask.astype(np.float32))
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)
