"""Draws a tuned encoder part of the way back to its base, and saves what the package and its tests need of it."""

import argparse
import json
from pathlib import Path

import torch
from encoder import BASES, Encoder
from safetensors.torch import save_file

# The share of each weight's change that is kept. The rest mostly fits the voice of the training data.
KEPT = {"english": 0.75, "multilingual": 0.8}
# The tests hold the router's int8 graphs to PyTorch's vectors for these.
REFERENCE_TEXTS = {
    "english": ["customer says she got charged twice", "create refund: Refunds a payment, in part or in full."],
    "multilingual": ["¿dónde está mi paquete?", "明天上海会下雨吗", "track parcel: Tracks a delivery."],
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("which", choices=BASES)
parser.add_argument("tuned", help="the folder that train.py wrote")
parser.add_argument("output", type=Path)
settings = parser.parse_args()

encoder = Encoder(settings.tuned)
base = Encoder(*BASES[settings.which]).model.state_dict()
with torch.no_grad():
    for name, parameter in encoder.model.named_parameters():
        parameter.lerp_(base[name], 1 - KEPT[settings.which])

encoder.model.save_pretrained(settings.output)
encoder.tokenizer.save_pretrained(settings.output)
layers = {name: tensor.half() for name, tensor in encoder.model.state_dict().items() if name.startswith("encoder.")}
save_file(layers, settings.output / "layers.safetensors")

texts = REFERENCE_TEXTS[settings.which]
vectors = {text: [round(value, 4) for value in vector] for text, vector in zip(texts, encoder.embed(texts).tolist())}
(settings.output / "vectors.json").write_text(json.dumps({"vectors": vectors}, ensure_ascii=False), encoding="utf-8")
