"""A small sentence model that runs on this machine. Only `download` uses the network."""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reshelf.errors import Unavailable

REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # Apache 2.0, 23 MB, English
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
FOLDER = "titles"
HOW_TO_GET = "install Reshelf's `topics` extra and run `reshelf labels model`"

MAX_TOKENS = 48
_REMEMBERED = 10_000
_PACKAGES = ("huggingface_hub", "onnxruntime", "tokenizers")

Vectors = NDArray[np.float32]


def download(models: Path) -> Path:
    if not all(map(find_spec, _PACKAGES)):
        raise Unavailable(f"estimates need a model: {HOW_TO_GET}", "no_model")
    from huggingface_hub import hf_hub_download

    try:
        for name in FILES:
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=models / FOLDER)
    except Exception as error:  # the hub's errors share no base class
        raise Unavailable(f"cannot download {REPOSITORY}: {error}", "no_model") from error
    return models / FOLDER


def installed(models: Path) -> "Embedder | None":
    folder = models / FOLDER
    ready = all((folder / name).exists() for name in FILES) and all(map(find_spec, _PACKAGES))
    return _loaded(folder) if ready else None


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
        return np.stack([self._vector(text) for text in texts])

    def _vector(self, text: str) -> Vectors:
        # One text a run: a quantised model's answer would depend on the rest of a batch.
        if (vector := self._known.get(text)) is None:
            ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vector = self._session.run(None, inputs)[0][0].mean(axis=0)
            vector /= np.linalg.norm(vector)
            with self._lock:
                self._known[text] = vector
                if len(self._known) > _REMEMBERED:
                    del self._known[next(iter(self._known))]
        return vector
