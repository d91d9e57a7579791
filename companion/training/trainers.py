"""Ultralytics' trainers, fed from our drawn datasets in place of folders of files."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from ultralytics.data import build_dataloader
from ultralytics.models.yolo.classify import ClassificationTrainer
from ultralytics.models.yolo.obb import OBBTrainer

from companion.training.datasets import Samples, Scenes
from companion.training.onward import unfold, weights_of
from companion.vision.reading.crops import KINDS, LABELS, WAYS


def in_half_precision(trainer: Any) -> None:
    """Run the layers in bfloat16, which Ultralytics offers only on a GPU. The loss keeps full precision."""
    if not torch.cpu.get_capabilities().get("avx512_bf16"):
        return
    predict: Callable[..., Any] = torch.autocast("cpu", torch.bfloat16)(trainer.model.predict)

    def widened(found: Any) -> Any:
        if isinstance(found, dict):
            return {name: widened(part) for name, part in found.items()}
        return [part.float() for part in found] if isinstance(found, list) else found.float()

    trainer.model.predict = lambda *given, **named: widened(predict(*given, **named))


def any_right_answer(scores: torch.Tensor, batch: dict[str, torch.Tensor]) -> tuple[torch.Tensor, dict[str, Any]]:
    """Cross-entropy where several answers may be right: nobody has labelled which way up a photographed tile lies."""
    loss = (scores.logsumexp(1) - scores.masked_fill(~batch["cls"], -1e4).logsumexp(1)).mean()
    return loss, {"loss": loss.detach()}


def start_from(exported: Path, trainer: Any) -> None:
    known, layers = weights_of(exported), trainer.model.named_modules()
    for name, weight in trainer.model.named_parameters():
        if name in known:  # an earlier reader has one answer for all the ways up
            weight.data.copy_(known[name].repeat_interleave(len(weight) // len(known[name]), 0))
    biases = {layer: known[f"{name.removesuffix('bn')}conv.bias"] for name, layer in layers if name.endswith(".bn")}
    batches = [trainer.preprocess_batch(batch)["img"] for batch in islice(trainer.train_loader, 6)]
    unfold(trainer.model, biases, torch.cat(batches))
    trainer.ema.ema.load_state_dict(trainer.model.state_dict())


class _OnDrawings:
    names: tuple[object, ...]
    drawings: Samples | Scenes
    model: torch.nn.Module
    device: torch.device

    def get_dataset(self) -> dict[str, Any]:
        names = dict(enumerate(map(str, self.names)))
        return {"train": "drawn", "val": "drawn", "nc": len(names), "names": names, "channels": 3}

    def get_dataloader(self, dataset_path: str, batch_size: int = 16, rank: int = 0, mode: str = "train") -> Any:
        self.model.to(memory_format=torch.channels_last)  # much faster on a CPU
        return build_dataloader(self.drawings, batch_size, workers=0, rank=rank, drop_last=True, device=self.device)

    def validate(self) -> tuple[dict[str, float], float]:
        """Skipped: we keep the last epoch, and measure the exported files as they are used in play."""
        return {}, 0.0

    def final_eval(self) -> None:
        """Skipped, as `validate` is."""


class FinderTrainer(_OnDrawings, OBBTrainer):  # type: ignore[misc]
    names = KINDS


class ReaderTrainer(_OnDrawings, ClassificationTrainer):  # type: ignore[misc]
    names = tuple(f"{label} {way}" for label in LABELS for way in range(WAYS))

    def set_model_attributes(self) -> None:
        super().set_model_attributes()  # type: ignore[no-untyped-call]
        self.model.criterion = any_right_answer  # type: ignore[assignment]
