"""Export an encoder-decoder through optimum, as a directory that `PaperPredictor` loads."""

import warnings
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from optimum.exporters.onnx import onnx_export_from_model
from optimum.exporters.onnx.model_configs import T5OnnxConfig

from adaptivepaste_engine.prediction.paper.seq2seq import END_TOKEN, InputEncoder, Seq2Seq
from adaptivepaste_engine.text.atomic import replace_atomically
from adaptivepaste_engine.text.words import format_mask

from .networks import Seq2SeqNetwork

# optimum 2.1 stores a `functools.partial` here, which Python 3.14 binds as a method.
T5OnnxConfig.NORMALIZED_CONFIG_CLASS = staticmethod(T5OnnxConfig.NORMALIZED_CONFIG_CLASS)

# The text above, the code, the text below and the number of masks.
_EXAMPLES = (
    ("def total(prices, tax):\n    ", "for __v0 in __v1:\n    print(__v0 * __v2)\n", "\n    return\n", 3),
    ("import json\n", "__v0 = json.loads('[]')\n", "", 1),
)


def export_seq2seq(network: Seq2SeqNetwork, encoder: InputEncoder, directory: Path) -> None:
    """Replace `directory` once the export agrees with PyTorch."""
    with replace_atomically(directory) as staged, warnings.catch_warnings(action="ignore"):
        model, task = deepcopy(network.eval().model), "text2text-generation-with-past"  # optimum mutates it.
        onnx_export_from_model(model, staged, task=task, no_post_process=True, do_validation=False)
        encoder.tokenizer.save(str(staged / "tokenizer.json"))
        check_export(network, Seq2Seq(staged))


@torch.no_grad()
def check_export(network: Seq2SeqNetwork, exported: Seq2Seq) -> None:
    """Assert that incremental decoding in the engine gives the probabilities of training's single pass."""
    get_id = exported.input_encoder.tokenizer.token_to_id
    for above, code, below, mask_count in _EXAMPLES:
        tokens = exported.input_encoder.encode_paste(above, code, below)
        masks = [get_id(format_mask(number)) for number in range(mask_count)]
        sequences = exported.generate_tokens(tokens, masks)
        decoder_inputs, is_target = [], []
        for mask, steps in zip(masks, sequences, strict=True):
            decoder_inputs += [mask, *(token for token, _ in steps[:-1]), get_id(END_TOKEN)]
            is_target += [True] * len(steps) + [False]
        logits = network(*(torch.tensor([row]) for row in (tokens, decoder_inputs, is_target)))
        generated, probabilities = zip(*(step for steps in sequences for step in steps), strict=True)
        expected = logits.softmax(-1)[range(len(generated)), generated]
        np.testing.assert_allclose(probabilities, expected, rtol=1e-2, err_msg="ONNX differs from PyTorch")
