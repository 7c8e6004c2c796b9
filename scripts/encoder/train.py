"""Tunes an encoder to put a request near the operation that serves it. See model/README.md."""

import argparse
import random
import time
from pathlib import Path

import checkpoint
import torch
import torch.nn.functional as F
from encoder import BASES, Encoder
from examples import Sampler, read_operations, read_small_talk, summary_of, varied_summary_of

RATES = {"english": 1.5e-4, "multilingual": 2e-4}
STEPS = {"english": 1000, "multilingual": 700}
OPERATIONS_PER_STEP = 64
SMALL_TALK_PER_STEP = 4
# The share of English messages that have several tasks.
JOINED = 0.15
SHARPNESS = 20
# The similarity of "no operation", which a request must beat and small talk must not. It anchors the scale.
NOTHING = 0.3
# Operations of different services that are this alike do the same job, so neither is a wrong answer for the other.
SAME_JOB = 0.72


def read_settings() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=BASES)
    parser.add_argument("output", type=Path, help="the folder to save the tuned model in")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--rate", type=float, help="the highest learning rate")
    parser.add_argument("--data", nargs="+", help="train on these files alone, named without .jsonl")
    parser.add_argument("--random-batches", action="store_true", help="no hard negatives")
    settings = parser.parse_args()
    settings.steps = settings.steps or STEPS[settings.which]
    settings.rate = settings.rate or RATES[settings.which]
    return settings


def main() -> None:
    settings = read_settings()
    is_multilingual = settings.which == "multilingual"
    chance = random.Random(1)
    operations = read_operations(is_multilingual, settings.data)
    small_talk = read_small_talk(is_multilingual)
    sampler = Sampler(operations, chance, by_group=not settings.random_batches)
    encoder = Encoder(*BASES[settings.which])
    meanings = Encoder(*BASES["english"]).embed([summary_of(operation) for operation in operations])
    is_english = torch.tensor([operation.description.isascii() for operation in operations])

    progress = settings.output / "progress.safetensors"
    done = checkpoint.restore(encoder.model, progress)
    parameters = [parameter for parameter in encoder.model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(parameters, settings.rate, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * settings.steps), 1 - (done + step) / settings.steps)
    )
    started, losses = time.time(), []
    for step in range(1, settings.steps + 1):
        indexes = sampler.next_operations(OPERATIONS_PER_STEP)
        batch = [operations[index] for index in indexes]
        messages = sampler.messages_for(indexes, JOINED)
        texts = [
            *([varied_summary_of(operation, chance)] for operation in batch),
            *([text] for text in chance.sample(small_talk, SMALL_TALK_PER_STEP)),
            *([text for text, _ in message.parts] for message in messages),
        ]
        # The batches before it are drawn all the same, so that the rest are the ones that were to come.
        if step <= done:
            continue
        wholes, parts = encoder.encode(texts)
        first = len(batch) + SMALL_TALK_PER_STEP
        summaries = wholes[: len(batch)]

        # Each row is a vector, and the answers that are right for it. The last answer is "no operation".
        rows = [(vector, [len(batch)]) for vector in wholes[len(batch) : first]]
        own_parts = iter(parts[first:])
        for message, whole in zip(messages, wholes[first:]):
            places = [place for _, place in message.parts]
            clauses = [(next(own_parts), [place]) for place in places]
            rows += [(whole, places), *(clauses if len(places) > 1 else [])]
        targets = torch.zeros(len(rows), len(batch) + 1)
        for at, (_, places) in enumerate(rows):
            targets[at, places] = 1

        is_apart = torch.tensor([[one.group != other.group for other in batch] for one in batch])
        known = is_english[indexes]
        is_twin = (meanings[indexes] @ meanings[indexes].T > SAME_JOB) & is_apart & known & known[:, None]
        is_excused = (targets @ F.pad(is_twin.float(), (0, 1, 0, 1)) > 0) & (targets == 0)
        vectors = torch.stack([vector for vector, _ in rows])
        logits = SHARPNESS * F.pad(vectors @ summaries.T, (0, 1), value=NOTHING)
        loss = F.cross_entropy(logits.masked_fill(is_excused, -1e4), F.normalize(targets, p=1, dim=1))

        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % checkpoint.EVERY == 0:
            checkpoint.save(encoder.model, step, progress)
            print(f"step {step}: loss {sum(losses) / len(losses):.3f} after {time.time() - started:.0f} s", flush=True)
            losses.clear()

    encoder.model.save_pretrained(settings.output)
    encoder.tokenizer.save_pretrained(settings.output)
    progress.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
