from dataclasses import replace
from itertools import islice

import pytest

from adaptivepaste_trainer import corpus
from adaptivepaste_trainer.code2vec.samples import BATCH_SPEC
from adaptivepaste_trainer.datasets.shards import stream_batches, write_shards
from adaptivepaste_trainer.errors import TrainerError


def test_stream_resumes_at_any_batch(small_corpus, tmp_path):
    write_shards(
        corpus.list_repositories(small_corpus, "train")[:4], tmp_path, replace(BATCH_SPEC, batch_size=32), 4
    )

    def read_sizes(skip_count):
        return [
            batch["sizes"].tolist() for batch in islice(stream_batches(tmp_path, skip_count), 24 - skip_count)
        ]

    expected = read_sizes(0)
    assert all(read_sizes(skip_count) == expected[skip_count:] for skip_count in (1, 7, 23))


def test_shards_without_samples_are_refused(tmp_path):
    write_shards([], tmp_path, BATCH_SPEC, 1)
    with pytest.raises(TrainerError, match="no samples"):
        next(stream_batches(tmp_path))
