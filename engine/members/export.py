"""Build one member's quantised ONNX model. Run as a process: BACKBONE WEIGHTS LORA_SCALE FOLDER."""

import json
import sys
import warnings
from pathlib import Path

import torch

from chatref.engine.bundle import checksum
from chatref.engine.errors import ChatrefError
from chatref.engine.members.network import load_member
from chatref.engine.members.onnx_runtime import MODEL, RECORD, TOKENIZER
from chatref.engine.members.quantise import QuantisedEmbedding, QuantisedLinear, sampled_linears

# Only the range of each channel is taken from these, so they need variety and no labels.
_SAMPLE = (
    "gg wp everyone, that was a close one!",
    "who wants to queue ranked tonight? i can play support or tank",
    "you absolute idiot, why would you push alone again",
    "i hate this map so much. the spawns are broken and nobody defends",
    "people like them should never be allowed into this country",
    "@user watch your back, you are going to regret this 🔪",
    "she said that muslims and gay players are not welcome, which is disgusting",
    "kill the boss first then we burn the adds, 30 seconds left",
    "lol wtf was that ***",
    "я иду на левый фланг, прикройте меня пожалуйста",
    "wir haben das spiel leider verloren, aber es war knapp",
    "nie wiem co robisz, wracaj do bazy. hadi beyler, bu maçı alırız",
)


def export(backbone: str, weights: Path, lora_scale: float, folder: Path) -> None:
    network, tokenizer = load_member(backbone, weights, lora_scale, attn_implementation="eager")
    network.requires_grad_(False)
    sample = tokenizer(list(_SAMPLE), padding=True, return_tensors="pt")
    inputs = (sample["input_ids"], sample["attention_mask"])
    network.backbone.set_input_embeddings(QuantisedEmbedding(network.backbone.get_input_embeddings()))
    for name, layer in sampled_linears(network.backbone, lambda: network(*inputs)):
        network.backbone.set_submodule(name, QuantisedLinear(layer))
    names = ["input_ids", "attention_mask"]
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network,
            (inputs[0][:2], inputs[1][:2]),
            folder / MODEL,
            input_names=names,
            output_names=["logits"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names} | {"logits": {0: "batch"}},
            opset_version=18,
            custom_opsets={"com.microsoft": 1},
            do_constant_folding=False,
            dynamo=False,
        )
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER), pretty=False)
    checksums = {name: checksum(folder / name) for name in (MODEL, TOKENIZER)}
    (folder / RECORD).write_text(json.dumps({"pad_id": tokenizer.pad_token_id, "checksums": checksums}))


if __name__ == "__main__":
    try:
        export(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]), Path(sys.argv[4]))
    except (ChatrefError, OSError) as error:
        print(error)
        sys.exit(1)
