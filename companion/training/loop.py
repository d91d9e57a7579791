"""The training loop of the two small networks that are not Ultralytics'."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm

from companion.training.course import Course

LARGEST_STEP = 20  # of the gradient's length


def fit(
    model: nn.Module,
    course: Course,
    losses: Callable[[int], Iterable[Tensor]],
    checkpoint: Path,
    export: Callable[[], None],
) -> None:
    """`losses` gives those of one epoch, batch by batch. Goes on from the checkpoint, and exports after every epoch."""
    steps = course.pictures // course.batch
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, course.rate, course.epochs * steps + 1, pct_start=0.1)
    parts: tuple[Any, ...] = model, optimiser, schedule
    for part, state in zip(parts, torch.load(checkpoint), strict=True) if checkpoint.exists() else ():
        part.load_state_dict(state)
    for epoch in range(schedule.last_epoch // steps, course.epochs):
        model.train()
        total = 0.0
        for loss in tqdm(losses(epoch), f"{type(model).__name__}, epoch {epoch + 1}", steps, mininterval=30):
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(model.parameters(), LARGEST_STEP)
            optimiser.step()
            schedule.step()
            total += loss.item()
        tqdm.write(f"Loss {total / steps:.3f}")
        torch.save([part.state_dict() for part in parts], checkpoint)
        export()
    export()
