"""Going on from exported weights, whose normalisations were folded into their convolutions."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn


def weights_of(exported: Path) -> dict[str, Tensor]:
    return {part.name: torch.tensor(numpy_helper.to_array(part)) for part in onnx.load(exported).graph.initializer}


def unfold(model: nn.Module, biases: Mapping[nn.BatchNorm2d, Tensor], examples: Tensor) -> None:
    """Sets each normalisation to do no more on these examples than add its convolution's bias."""

    def neutral(bias: Tensor, layer: nn.BatchNorm2d, given: tuple[Tensor]) -> None:
        spread, mean = torch.var_mean(given[0], (0, 2, 3))
        layer.running_mean, layer.running_var = mean, spread
        layer.weight.data.copy_((spread + layer.eps).sqrt())
        layer.bias.data.copy_(bias + mean)

    hooks = [layer.register_forward_pre_hook(partial(neutral, bias)) for layer, bias in biases.items()]
    with torch.no_grad():
        model.eval()(examples)
    for hook in hooks:
        hook.remove()


def take_up(exported: Path, model: nn.Module, examples: Tensor) -> None:
    """For a network whose convolutions run in the order that they were made in, all but the last one normalised."""
    known, nodes = weights_of(exported), (n for n in onnx.load(exported).graph.node if n.op_type == "Conv")
    layers, biases = [layer for layer in model.modules() if isinstance(layer, nn.Conv2d)], []
    for layer, node in zip(layers, nodes, strict=True):
        layer.weight.data.copy_(known[node.input[1]])
        biases.append(known[node.input[2]])
    layers[-1].bias = nn.Parameter(biases.pop())
    unfold(
        model, dict(zip((m for m in model.modules() if isinstance(m, nn.BatchNorm2d)), biases, strict=True)), examples
    )


def meet_halfway(start: Path, model: onnx.ModelProto) -> None:
    """The mean of the weights before and after finds more of the held-out drawings than either."""
    before = weights_of(start)
    for part in model.graph.initializer:
        after = numpy_helper.to_array(part)
        if part.data_type == onnx.TensorProto.FLOAT and part.name in before:
            part.CopyFrom(numpy_helper.from_array((after + before[part.name].numpy()) / 2, part.name))
