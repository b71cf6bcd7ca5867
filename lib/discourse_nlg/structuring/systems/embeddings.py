"""One vector per unit: the mean of ALBERT's last layer over the unit's tokens (equation 1)."""

import hashlib
import io
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import torch
import transformers
from torch import Tensor, nn

from discourse_nlg.common.devices import find_device, mixed_precision, precision_name
from discourse_nlg.common.errors import UserError, notice
from discourse_nlg.common.files import write_files
from discourse_nlg.common.locations import cache_folder
from discourse_nlg.common.pretrained import hub_revision, load_pretrained, load_weights
from discourse_nlg.common.progress import progress
from discourse_nlg.structuring.config import StructuringConfig

#: By kind of device: the most tokens in a pass of the encoder, and the padding that costs about as
#: much as starting another. A GPU waits for each pass to be launched, so it takes one for a batch.
PASS_LIMITS = {"cpu": (1024, 64), "cuda": (8192, 8192), "mps": (1024, 64)}
_UNITS_PER_SHARD = 2048
# An encoder's settings, weights and tokenizer, and no training log or pickle beside them.
_ENCODER_FILES = (
    *("config.json", "model*.safetensors*", "*token*.json", "*vocab*"),
    *("*.model", "*.spm", "*.codes", "merges.txt", "dict.txt"),
)


def pretrained(kind: Any, name: str, **options: object) -> Any:
    """Return `kind.from_pretrained(name, **options)`, or raise an error that names the encoder."""
    # Using part of a checkpoint is intended here, and would otherwise print a table of warnings.
    transformers.logging.set_verbosity_error()
    if options.get("revision") and Path(name).is_dir():
        raise UserError(
            f"{name}: is a folder here, but 'encoder_revision' asks for the hub's model"
        )
    return load_pretrained(kind, name, "encoder", **options)


def pretrained_network(kind: Any, name: str, revision: str | None = None) -> Any:
    """Return an encoder's network, with its weights."""
    settings = pretrained(transformers.AutoConfig, name, revision=revision)
    if getattr(settings, "hidden_act", None) == "gelu_new":
        settings.hidden_act = "gelu_pytorch_tanh"  # The same function, in one operation.
    return load_weights(kind, name, "encoder", config=settings, revision=revision)


def encoder_files(name: str) -> list[Path]:
    """Return the files that make up the encoder in the folder `name`. A hub model has none."""
    found = {file for pattern in _ENCODER_FILES for file in Path(name).glob(pattern)}
    return sorted(filter(Path.is_file, found))


def notice_cut_units(config: StructuringConfig, texts: Sequence[str], kind: str) -> None:
    """Say how many of `texts` are longer than the encoder reads."""
    limit, revision = config.unit_tokens, config.encoder_revision
    tokenizer = pretrained(transformers.AutoTokenizer, config.encoder, revision=revision)
    cut = []
    for start in range(0, len(texts), _UNITS_PER_SHARD):
        chunk = list(texts[start : start + _UNITS_PER_SHARD])
        rows = tokenizer(chunk, truncation=True, max_length=limit + 1).input_ids
        cut += [text for text, row in zip(chunk, rows, strict=True) if len(row) > limit]
    if cut:
        notice(
            f"{len(cut):,} of {len(texts):,} {kind} are cut to their first {limit} tokens, such as "
            f"the one that starts {cut[0][:40]!r}; 'unit_tokens' sets this limit for a new model"
        )


class Embedder(nn.Module):
    """Runs the pretrained encoder, whose weights are trained with the rest of the model."""

    def __init__(self, name: str, unit_tokens: int, revision: str | None = None) -> None:
        super().__init__()
        self.tokenizer = pretrained(transformers.AutoTokenizer, name, revision=revision)
        if self.tokenizer.mask_token is None:
            raise UserError(f"the encoder {name!r} is not a masked language model like ALBERT")
        self.network = pretrained_network(transformers.AutoModel, name, revision)
        self.token_width: int = self.network.config.hidden_size
        self.width = self.token_width
        self.unit_tokens = unit_tokens
        self._fixed: dict[str, Tensor] = {}

    @torch.no_grad()
    def freeze(self, texts: Sequence[str]) -> None:
        """Embed `texts` once, without dropout, and answer from those vectors until `thaw`."""
        self.thaw()
        distinct = sorted(set(texts))
        self._fixed = dict(zip(distinct, self.eval()(distinct), strict=True))

    def thaw(self) -> None:
        """Run the encoder again on every call, so that it can learn."""
        self._fixed = {}

    def forward(self, texts: Sequence[str]) -> Tensor:
        """-> [len(texts), width]. Units of like length share a pass, so little of it is padding."""
        if self._fixed:
            return torch.stack([self._fixed[text] for text in texts])
        tokens = self.tokenizer(list(texts), truncation=True, max_length=self.unit_tokens).input_ids
        by_length = sorted(range(len(texts)), key=lambda index: -len(tokens[index]))
        vectors = []
        limits = PASS_LIMITS[self.network.device.type]
        for rows in _passes([tokens[index] for index in by_length], *limits):
            batch = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt")
            vectors.append(self.read(batch.to(self.network.device)))
        return torch.cat(vectors)[torch.tensor(by_length).argsort()]

    def read(self, batch: Mapping[str, Tensor]) -> Tensor:
        """Return a vector for each row of a padded `batch`, [units, width]."""
        return self.pool(self.states(batch), batch["attention_mask"])

    def states(self, batch: Mapping[str, Tensor]) -> Tensor:
        """Return the encoder's last layer for `batch`, [units, tokens, token_width]."""
        with mixed_precision(self.network.device):
            return self.network(**batch).last_hidden_state.float()

    def pool(self, states: Tensor, real: Tensor) -> Tensor:
        """Return the mean of `states` [units, tokens, width] where `real` [units, tokens] is 1."""
        return (states * real[:, :, None]).sum(dim=1) / real.sum(dim=1, keepdim=True)


class EdgeEmbedder(Embedder):
    """Beside the mean, a unit's first and last token, where connectives and punctuation sit."""

    def __init__(self, name: str, unit_tokens: int, revision: str | None = None) -> None:
        super().__init__(name, unit_tokens, revision)
        self.width = 3 * self.token_width
        self.tokenizer.padding_side = "right"
        # Half of a small encoder's weights, of which a small treebank would move only a few.
        self.network.get_input_embeddings().requires_grad_(False)

    def pool(self, states: Tensor, real: Tensor) -> Tensor:
        """`states` [units, tokens, width] and `real` [units, tokens] -> [units, 3 * width]."""
        # The tokenizer puts a mark of its own at each end.
        last = states[torch.arange(len(real), device=real.device), real.sum(dim=1) - 2]
        return torch.cat([super().pool(states, real), states[:, 1], last], dim=1)


def _passes(longest_first: Sequence[list[int]], tokens: int, padding: int) -> list[list[list[int]]]:
    passes: list[list[list[int]]] = []
    for row in longest_first:
        joined = [*passes[-1], row] if passes else []
        size = len(joined) * len(joined[0]) if joined else 0
        if 0 < size <= tokens and size - sum(map(len, joined)) <= padding:
            passes[-1] = joined
        else:
            passes.append([row])
    return passes


class FrozenEmbedder(nn.Module):
    """The same vectors from an encoder that is never trained, so a text is embedded only once."""

    def __init__(self, name: str, unit_tokens: int, revision: str | None = None) -> None:
        super().__init__()
        settings = pretrained(transformers.AutoConfig, name, revision=revision)
        self.token_width: int = settings.hidden_size
        self.width = self.token_width
        # A hub model is known by its revision, and a folder by its content: copies share vectors.
        digests = [(file.name, _digest(file)) for file in encoder_files(name)]
        source = (None if digests else name, revision or hub_revision(name), digests)
        identity = repr((*source, unit_tokens, precision_name(find_device())))
        folder = cache_folder() / "embeddings" / _key(identity).decode()
        # Not the cache itself, which would then be copied and saved along with this module.
        self._source = (folder, name, unit_tokens, revision)

    def forward(self, texts: Sequence[str]) -> Tensor:
        """Return a vector for each of `texts`, [texts, width], on the CPU."""
        return torch.from_numpy(_open_cache(*self._source).vectors(texts))

    def fill(self, texts: Sequence[str]) -> None:
        """Embed, in one go, whichever of these texts the cache lacks."""
        _open_cache(*self._source).fill(texts)


class _Cache:
    """Vectors on disk, by a hash of the text. Shards are only added, so runs can share them."""

    def __init__(self, folder: Path, name: str, unit_tokens: int, revision: str | None) -> None:
        self.folder, self.encoder = folder, (name, unit_tokens, revision)
        self.rows: dict[bytes, tuple[np.ndarray, int]] = {}
        for path in sorted(folder.glob("*.npy")):
            try:
                self._index(path)
            except (ValueError, EOFError):
                continue  # Damaged, so its texts are embedded again.

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        self.fill(texts)
        return np.stack([shard[row] for shard, row in (self.rows[_key(text)] for text in texts)])

    @torch.no_grad()
    def fill(self, wanted: Sequence[str]) -> None:
        missing = {text for text in wanted if _key(text) not in self.rows}
        if not missing:
            return
        texts = sorted(missing, key=lambda text: (len(text), text))
        embedder = Embedder(*self.encoder).to(find_device()).eval()
        self.folder.mkdir(parents=True, exist_ok=True)
        for start in progress(range(0, len(texts), _UNITS_PER_SHARD), "Embedding"):
            chunk = texts[start : start + _UNITS_PER_SHARD]
            shard = np.empty(len(chunk), [("key", "S32"), ("vector", "f4", embedder.width)])
            shard["key"] = [_key(text) for text in chunk]
            shard["vector"] = embedder(chunk).cpu().numpy()
            path, content = self.folder / f"{uuid4().hex}.npy", io.BytesIO()
            np.save(content, shard)  # In memory, since numpy does not say why a write failed.
            write_files({path: content.getvalue()})
            self._index(path)

    def _index(self, path: Path) -> None:
        shard = np.asarray(np.load(path, mmap_mode="r"))
        vectors = shard["vector"]
        self.rows.update((key, (vectors, row)) for row, key in enumerate(shard["key"].tolist()))


_open_cache = cache(_Cache)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest().encode()
