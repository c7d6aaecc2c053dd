"""Distil a sentence encoder into static word vectors, which initialize the feature embeddings."""

import re
from collections import Counter
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from adaptivepaste_engine.text.atomic import replace_atomically
from adaptivepaste_engine.text.words import split_words

from .. import corpus

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
_WIDTH = 128
_BATCH_SIZE = 256


@torch.no_grad()
def distil_word_vectors(corpus_directory: Path, path: Path, word_count: int) -> None:
    """Embed the `word_count` words that the most repositories use, projected on their principal axes."""
    from transformers import AutoModel, AutoTokenizer

    repository_counts: Counter[str] = Counter()
    for repository in corpus.list_repositories(corpus_directory, "train"):
        tokens = {
            t for file in corpus.read_files(repository) for t in re.findall(r"[A-Za-z]{1,30}", file.text)
        }
        repository_counts.update(sorted({word for token in tokens for word in split_words(token)}))
    words = [word for word, _ in repository_counts.most_common(word_count)]
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)  # type: ignore[no-untyped-call]
    model, sums = AutoModel.from_pretrained(TEACHER), []
    for batch in batched(words, _BATCH_SIZE, strict=False):
        inputs = tokenizer([*batch], padding=True, return_tensors="pt")
        sums.append((model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1))
    vectors = normalize(torch.cat(sums))
    vectors -= vectors.mean(0)
    vectors = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:_WIDTH].T
    with replace_atomically(path) as staged, staged.open("wb") as stream:
        np.savez(stream, words=np.array(words), vectors=vectors.numpy())


def load_word_vectors(path: Path) -> dict[str, Tensor]:
    """Return a unit vector for each word, in descending order of frequency."""
    with np.load(path) as tables:
        vectors = normalize(torch.from_numpy(tables["vectors"]).float())
        return dict(zip(tables["words"].tolist(), vectors, strict=True))
