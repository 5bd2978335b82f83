"""Search by meaning, with a small local model: the optional extra `recall`. No hook loads it."""

import os
from collections.abc import Sequence
from importlib.util import find_spec

from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.installation import own_command
from vibe_hooks.learnings.search import matches, searchable

#: An 8-bit ONNX export of sentence-transformers/all-MiniLM-L6-v2 (Apache 2.0, 23 MB).
MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_FOLDER_VARIABLE = "VIBE_HOOKS_MODEL"
_LIBRARIES = ("huggingface_hub", "onnxruntime", "tokenizers")
#: The cosine from which two texts count as being about the same thing.
NEAR = 0.3
_WORDS_BONUS = 0.15  # for the best match by words, which finds the names that a model blurs
_MOST_TEXTS = 2000


class Encoder:
    """The model, which puts texts of like meaning near each other."""

    def __init__(self, tokenizer: str, weights: str) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime  # type: ignore[import-untyped, unused-ignore]
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        try:
            splitter = Tokenizer.from_file(tokenizer)
            splitter.padding = None  # the file's own limit of 128 tokens stays
            self._tokenizer = splitter.compile()
            self._session = onnxruntime.InferenceSession(
                weights, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # neither library has a narrower type
            place = os.path.dirname(tokenizer)
            raise VibeError(f"cannot load the model in {place}: {error}") from None

    def nearness(self, query: str, texts: Sequence[str]) -> list[float]:
        """The cosine of each text with the query."""
        import numpy as np

        vectors = []
        for text in (query, *texts):
            ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids])
            ids = ids.astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            mean = self._session.run(None, inputs)[0][0].mean(axis=0)
            vectors.append(mean / np.linalg.norm(mean))
        return [float(vector @ vectors[0]) for vector in vectors[1:]]


def download_model() -> str:
    """Fetch the model from its hub, and return its folder."""
    if not all(map(find_spec, _LIBRARIES)):
        raise VibeError("search by meaning needs the extra: install vibe-hooks[recall].")
    try:
        return os.path.dirname(_from_hub(offline=False)[0])
    except Exception as error:  # each release of the hub's library raises another HTTP client's
        raise VibeError(f"cannot download {MODEL}: {error}") from None


def _from_hub(*, offline: bool) -> list[str]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    return [
        hf_hub_download(MODEL, name, revision=_REVISION, local_files_only=offline, token=False)
        for name in _FILES
    ]


def load_encoder() -> Encoder | None:
    """None without the extra or its model."""
    if not all(map(find_spec, _LIBRARIES)):
        return None
    if folder := os.environ.get(_FOLDER_VARIABLE):
        return Encoder(*(os.path.join(folder, name) for name in _FILES))
    try:
        return Encoder(*_from_hub(offline=True))
    except OSError:
        fetch = f"{own_command()} learnings --download-model"
        remark("searched by words only", None, f"to search by meaning too, run: {fetch}")
        return None


def ranked(
    query: str,
    titles: Sequence[str],
    bodies: Sequence[str],
    encoder: Encoder | None,
    weights: Sequence[float] | None = None,
) -> list[int]:
    """The positions of the texts that bear on `query`, the best first.

    A text bears on it by a shared word or, with an `encoder`, by meaning. `weights` scale the
    matches by words. Of very many texts, only the first are compared by meaning.
    """
    found = matches(query, list(map(searchable, titles)), list(map(searchable, bodies)))
    scores = {at: score * (weights[at] if weights else 1) for at, score in found.items()}
    if encoder:
        best = max(scores.values(), default=0) or 1
        scores = {at: _WORDS_BONUS * score / best for at, score in scores.items()}
        texts = [f"{title} {body}" for title, body in zip(titles, bodies, strict=True)]
        for at, cosine in enumerate(encoder.nearness(query, texts[:_MOST_TEXTS])):
            if cosine >= NEAR or at in scores:
                scores[at] = scores.get(at, 0) + cosine
    return sorted(scores, key=lambda at: -scores[at])
