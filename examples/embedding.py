"""Sentence embeddings from all-MiniLM-L6-v2, run through ONNX so that PyTorch is not needed."""

from collections.abc import Sequence
from pathlib import Path

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# The same weights, converted. The original repository holds several formats, which not every mirror serves.
ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384

try:
    import huggingface_hub
    import numpy
    import onnxruntime
    import tokenizers
except ImportError as error:
    raise SystemExit(f"{error}; on Python 3.11 or later, install it with: pip install './python[embeddings]'") from None


class Embedder:
    def __init__(self, model: str = ONNX_MODEL) -> None:
        """`model` is a repository on Hugging Face, or a folder, with tokenizer.json and onnx/model.onnx."""
        self._tokenizer = tokenizers.Tokenizer.from_file(_file(model, "tokenizer.json")).compile()
        self._session = onnxruntime.InferenceSession(_file(model, "onnx/model.onnx"))

    def embed(self, texts: Sequence[str], batch: int = 64) -> numpy.ndarray:
        """A row of length 1 for each text."""
        vectors = numpy.empty((len(texts), DIMENSIONS), dtype="float32")
        by_length = sorted(range(len(texts)), key=lambda i: len(texts[i]))  # so that a batch needs little padding
        for start in range(0, len(texts), batch):
            chosen = by_length[start : start + batch]
            encoded = self._tokenizer.encode_batch(
                [texts[i] for i in chosen], padding=tokenizers.Padding(), truncation=tokenizers.Truncation(256)
            )
            ids = numpy.array([each.ids for each in encoded], dtype="int64")
            mask = numpy.array([each.attention_mask for each in encoded], dtype="int64")
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": numpy.zeros_like(ids)}
            sums = (self._session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
            vectors[chosen] = sums / numpy.linalg.norm(sums, axis=1, keepdims=True)
        return vectors


def _file(model: str, name: str) -> str:
    try:
        return str(Path(model, name)) if Path(model).is_dir() else huggingface_hub.hf_hub_download(model, name)
    except Exception as error:  # the hub's client raises those of whichever HTTP library it uses
        raise SystemExit(f"Cannot get {name} of the model {model}: {error}\nPass --model with a folder.") from None
