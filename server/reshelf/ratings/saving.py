"""A model as one file: numpy's zip of plain arrays, one of which is JSON. Nothing is pickled."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from pydantic import TypeAdapter

from reshelf.errors import BadInput, TooLarge
from reshelf.home import write_private
from reshelf.ratings.classes import Classes
from reshelf.ratings.data import Sensitive
from reshelf.ratings.events import UNKNOWN, Floats
from reshelf.ratings.factors import Factors
from reshelf.ratings.files import File
from reshelf.ratings.model import Listing, Model
from reshelf.ratings.predictor import Predictor
from reshelf.ratings.settings import Settings

FORMAT = 1
MAX_BYTES = 2**31  # unpacked


@dataclass(frozen=True, slots=True)
class _Header:
    settings: Settings
    users: list[str]
    items: list[str]
    sensitive: Sensitive
    listings: dict[str, Listing]


def check_destination(path: Path, *inputs: Path | None) -> None:
    if path.is_dir() or not path.parent.is_dir():
        problem = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise BadInput(f"Cannot save the model as {path}: {problem}.")
    if path.exists() and any(one and one.exists() and path.samefile(one) for one in inputs):
        raise BadInput(f"Cannot save the model as {path}: it is one of the tables being read.")


def save(model: Model, path: File) -> None:
    """Writes the whole file or nothing. It holds people's ids, so only its owner may read it."""
    check_destination(Path(path))
    predictor = model.predictor
    header = _Header(
        model.settings, list(model.users), list(model.items), model.sensitive, model.listings
    )
    arrays: dict[str, Any] = {
        "format": np.array(FORMAT),
        "header": np.frombuffer(orjson.dumps(header, option=orjson.OPT_SERIALIZE_NUMPY), np.uint8),
        "audiences": model.audiences,
        "counts": model.counts,
        "bounds": predictor.bounds,
        "shares": predictor.shares,
        **{f"sample{group}": sample for group, sample in enumerate(predictor.samples)},
        **{name: getattr(predictor.parameters, name) for name in predictor.parameters.AXES},
    }
    packed = io.BytesIO()
    np.savez(packed, **arrays)
    write_private(Path(path), packed.getvalue())


def load(path: File) -> Model:
    path = Path(path)
    try:
        file = path.open("rb")
    except OSError as error:
        raise BadInput(f"Cannot read the model {path}: {error.strerror}.") from None
    try:
        with file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
                raise TooLarge(f"{path.name} is larger than the limit of {MAX_BYTES >> 30} GB.")
            if (version := int(arrays["format"])) > FORMAT:
                raise BadInput(
                    f"{path.name} is in format {version}, from a newer Reshelf; this reads"
                    f" format {FORMAT}."
                )
            return _unpack(dict(arrays))
    except BadInput:
        raise
    except Exception as error:  # zipfile and numpy raise many different types for a damaged file
        raise BadInput(f"{path.name} is not a rating model, or is damaged.") from error


def _unpack(arrays: dict[str, Any]) -> Model:
    header = TypeAdapter(_Header).validate_json(arrays["header"].tobytes())
    groups = len(header.sensitive.values)
    sizes = {
        **{"1": 1, "2": 2, "g": groups, "s": groups if header.settings.by_group else 1},
        **{"u": len(header.users) + 1, "i": len(header.items) + 1, "n": len(header.items)},
    }

    def checked(name: str, axes: str) -> Floats:
        """Check an array's shape. Each letter of `axes` is one length in all arrays; * is any."""
        sizes.pop("*", None)
        array: Floats = arrays[name]
        shape = tuple(sizes.setdefault(*pair) for pair in zip(axes, array.shape, strict=True))
        if array.shape != shape or not array.size or not np.isfinite(array).all():
            raise ValueError(f"{name} does not fit the rest")
        return array

    if (
        not all(0 <= listing.code < len(header.items) for listing in header.listings.values())
        or not all(UNKNOWN <= group < groups for group in header.sensitive.of_id.values())
        or header.sensitive.belongs_to not in ("", "item", "user")
    ):
        raise ValueError("an id leads nowhere")
    kind = Factors if header.settings.model.startswith("pmf") else Classes
    predictor = Predictor(
        kind(**{name: checked(name, axes) for name, axes in kind.AXES.items()}),
        checked("bounds", "2"),
        checked("shares", "g"),
        [checked(f"sample{group}", "*") for group in range(groups if groups > 1 else 0)],
    )
    return Model(
        header.settings,
        predictor,
        {one: code for code, one in enumerate(header.users)},
        {one: code for code, one in enumerate(header.items)},
        header.sensitive,
        checked("audiences", "na"),
        checked("counts", "n"),
        header.listings,
    )
