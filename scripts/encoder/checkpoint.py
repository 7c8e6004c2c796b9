"""Training takes an hour on a small machine, so it can carry on after an interruption."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

EVERY = 50


def save(model: torch.nn.Module, step: int, path: Path) -> None:
    """The optimiser's averages are left out: they are found again within a few steps."""
    tuned = {name: value.detach().half() for name, value in model.named_parameters() if value.requires_grad}
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({**tuned, "step": torch.tensor(step)}, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def restore(model: torch.nn.Module, path: Path) -> int:
    """Gives the number of steps that are done already."""
    if not path.exists():
        return 0
    saved = load_file(path)
    model.load_state_dict(saved, strict=False)
    return int(saved["step"])
