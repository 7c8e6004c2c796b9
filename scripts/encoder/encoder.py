"""A sentence encoder that pools as the router does: the mean of a text's tokens, or of those of one of its parts."""

import torch
import torch.nn.functional as F
from transformers import AutoModel, AutoTokenizer

BASES = {
    "english": ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "multilingual": ("ibm-granite/granite-embedding-107m-multilingual", "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"),
}
MAX_TOKENS = 128
# Texts of like length are run together, up to about this many tokens, so that little is spent on padding.
TOKENS_PER_PASS = 300
# Where the processor has it, it is several times as fast. Elsewhere it is emulated, and far slower.
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


class Encoder:
    def __init__(self, name: str, revision: str | None = None):
        self.tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        # Dropout costs a third of the time on a processor, and training this short does not need it.
        self.model = AutoModel.from_pretrained(
            name,
            revision=revision,
            dtype=torch.float32,
            add_pooling_layer=False,
            hidden_dropout_prob=0,
            attention_probs_dropout_prob=0,
        )
        # Words that the data lacks keep their place among those that it has.
        self.model.embeddings.requires_grad_(False)

    def encode(self, messages: list[list[str]]) -> tuple[torch.Tensor, torch.Tensor]:
        """For messages given in parts: a unit vector for each message, and one for each part, in order."""
        pieces = iter(self.tokenizer([part for parts in messages for part in parts], add_special_tokens=False).input_ids)
        opening, closing = self.tokenizer("").input_ids
        ids, spans = [], []
        for parts in messages:
            own, bounds = [opening], []
            for _ in parts:
                start = len(own)
                own += next(pieces)[: MAX_TOKENS // len(parts)]
                bounds.append((start, len(own)))
            ids.append([*own, closing])
            spans.append([(0, len(own) + 1), *bounds])

        pooled: list[torch.Tensor] = [torch.empty(0)] * len(messages)
        waiting = sorted(range(len(messages)), key=lambda at: -len(ids[at]))
        while waiting:
            count = TOKENS_PER_PASS // len(ids[waiting[0]])
            group, waiting = waiting[:count], waiting[count:]
            for at, vectors in zip(group, self._pool([ids[at] for at in group], [spans[at] for at in group])):
                pooled[at] = vectors[: len(spans[at])]
        return torch.stack([vectors[0] for vectors in pooled]), torch.cat([vectors[1:] for vectors in pooled])

    @torch.no_grad()
    def embed(self, texts: list[str]) -> torch.Tensor:
        return self.encode([[text] for text in texts])[0]

    def _pool(self, ids: list[list[int]], spans: list[list[tuple[int, int]]]) -> torch.Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            hidden = self.model(**self.tokenizer.pad({"input_ids": ids}, return_tensors="pt")).last_hidden_state
        most = max(map(len, spans))
        bounds = torch.tensor([own + [(0, 1)] * (most - len(own)) for own in spans])
        places = torch.arange(hidden.shape[1])
        is_inside = (places >= bounds[..., :1]) & (places < bounds[..., 1:])
        return F.normalize(is_inside.float() @ hidden.float(), dim=-1)
