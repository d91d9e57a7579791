"""The one recipe: draw, train with Ultralytics, export to ONNX."""

import multiprocessing
import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from companion.training.course import FULL, FURTHER, TINY, Course
from companion.training.offline import keep_offline


@dataclass(frozen=True)
class Plan:
    out: Path
    work: Path
    photos: Path | None
    start: Path | None  # a folder of exported models to go on from
    seed: int


FEATURES_LAYER = {"finder": "/model.10/cv2/act/", "reader": "/model.4/cv2/act/"}  # what a taught deck learns from


def train(names: list[str], plan: Plan, tiny: bool) -> None:
    """One process for each model: on few cores that is faster than sharing threads."""
    plan.out.mkdir(parents=True, exist_ok=True)
    threads, courses = max(1, (os.cpu_count() or 1) // 2), TINY if tiny else FURTHER if plan.start else FULL
    with ProcessPoolExecutor(min(2, len(names)), multiprocessing.get_context("spawn")) as pool:
        for run in [pool.submit(_train_one, name, courses[name], plan, threads) for name in names]:
            run.result()


def _train_one(name: str, course: Course, plan: Plan, threads: int) -> None:
    out, work, photos, seed = plan.out, plan.work.resolve(), plan.photos, plan.seed
    start = plan.start and plan.start / f"{name}.onnx"
    keep_offline(work / "settings")
    import cv2
    import torch

    from companion.training.counter import train_counter
    from companion.training.datasets import Samples, Scenes
    from companion.training.hand_model import HandScenes, train_hands
    from companion.training.materials import Materials
    from companion.training.trainers import FinderTrainer, ReaderTrainer, in_half_precision, start_from

    cv2.setNumThreads(threads)
    run = work / f"{name}-{seed}-{course.pictures}x{course.epochs}"
    torch.set_num_threads(threads)
    torch.manual_seed(seed)
    if name == "counter":
        start = start if start and start.exists() else None  # a family may have trained only the finder and the reader
        return train_counter(Materials(photos), course, seed, run.with_suffix(".pt"), out / "counter.onnx", start)
    if name == "hands":
        scenes = HandScenes(work, Materials(photos), course.pictures, seed)
        return train_hands(scenes, course, run.with_suffix(".pt"), out / "hands.onnx")
    drawings = (Scenes if name == "finder" else Samples)(work, Materials(photos), course.pictures, seed)
    last = run / "weights" / "last.pt"
    done = torch.load(last, weights_only=False)["epoch"] + 1 if last.exists() else 0
    if done < course.epochs:
        settings = {
            "model": str(last if done else Path(__file__).with_name(f"{name}.yaml")),
            "resume": str(last) if done else False,
            "data": "drawn",
            "imgsz": drawings.pictures.shape[1],
            "epochs": course.epochs,
            "batch": course.batch,
            "nbs": course.batch,
            "optimizer": "AdamW",
            "lr0": course.rate,
            "momentum": 0.9,
            "weight_decay": 0.03,
            "cos_lr": True,
            "warmup_epochs": 0.1,
            "warmup_bias_lr": 0.0,
            "close_mosaic": 0,
            "seed": seed,
            "project": str(work),
            "name": run.name,
            **dict.fromkeys(("pretrained", "amp", "val", "plots"), False),
            "exist_ok": True,
        }
        trainer = (FinderTrainer if name == "finder" else ReaderTrainer)(overrides=settings)
        trainer.drawings = drawings
        if start and not done:
            trainer.add_callback("on_train_start", partial(start_from, start))
        trainer.add_callback("on_train_start", in_half_precision)
        torch.set_num_threads(threads)
        trainer.train()  # type: ignore[no-untyped-call]
    export(name, last, out, start)


def export(name: str, weights: Path, out: Path, start: Path | None = None) -> None:
    import onnx
    from ultralytics import YOLO  # type: ignore[attr-defined]

    from companion.training.onward import meet_halfway

    task, size = ("obb", 160) if name == "finder" else ("classify", 64)
    exported = Path(YOLO(weights, task=task).export(format="onnx", imgsz=size, dynamic=True, opset=17))
    model = onnx.load(exported)
    if start and name == "finder":
        meet_halfway(start, model)
    layer = [node for node in model.graph.node if node.name.startswith(FEATURES_LAYER[name])][-1]
    model.graph.node.append(onnx.helper.make_node("Identity", [layer.output[0]], ["features"]))
    shape = ["batch", "channels", "rows", "columns"]
    model.graph.output.append(onnx.helper.make_tensor_value_info("features", onnx.TensorProto.FLOAT, shape))
    for entry in model.metadata_props:
        if entry.key == "description":  # it would name the folder that it was trained in
            entry.value = f"Table Companion {name}"
    onnx.save(model, exported)
    shutil.copyfile(exported, out / f"{name}.onnx")
