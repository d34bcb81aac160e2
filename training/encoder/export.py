"""Writes the network as a quantised ONNX graph: tokens [batch, length] -> features [batch, width].

A text whose log-odds of hate, as guessed at the exit layer, are below the input `exit_below` keeps
its guessed features and skips the upper layers.

onnxruntime's own dynamic quantisation takes one scale from the whole batch, so a text's score
would depend on its neighbours. Here every scale is fixed in advance, from a sample.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from torch import Tensor

from training.encoder.graph import Graph
from training.encoder.network import PADDING, Network
from training.encoder.packing import Batch
from training.encoder.shortcut import Shortcut
from training.encoder.vocabulary import CLS, SEP

# Without VNNI, x86 sums pairs of products in 16 bits, which full 8-bit weights would overflow.
_WEIGHT_LIMIT = 63
# How much of the spread between input channels is moved into the weights.
_SMOOTHING = 0.7

# For each linear layer, the lowest and the highest value of each input channel.
_Ranges = dict[Any, Tensor]


@torch.no_grad()
def export(network: Network, shortcut: Shortcut, sample: Batch, path: Path) -> None:
    """`sample` is a typical batch, whose lines are as long as the longest input."""
    ranges = _input_ranges(network, sample.tokens, sample.owners)
    longest = sample.tokens.shape[1]

    def through(graph: Graph, layers: Any, hidden: str) -> str:
        distances = _Distances(graph, hidden, longest, network.attention_heads)
        for layer in layers:
            output = layer.attention.output
            context = _attention(graph, network, layer, hidden, distances, ranges)
            attended = _linear(graph, context, [output.dense], ranges)
            hidden = _norm(graph, graph("Add", attended, hidden), output.LayerNorm)
            inner = graph("Gelu", _linear(graph, hidden, [layer.intermediate.dense], ranges))
            fed = _linear(graph, inner, [layer.output.dense], ranges)
            hidden = _norm(graph, graph("Add", fed, hidden), layer.output.LayerNorm)
        return hidden

    lower, upper, none_stay = Graph("lower"), Graph("upper"), Graph("none_stay")
    hidden = through(lower, network.layers[: network.exit_layer], _embedded(lower, network))
    early = lower("ReduceMean", hidden, [1], keepdims=0)
    guessed = lower("Gemm", early, shortcut.weights, shortcut.bias)
    hate = lower("Add", lower("MatMul", guessed, network.head.weight.data[0]), network.head.bias[0])
    staying = lower("Transpose", lower("NonZero", lower("Greater", hate, "exit_below")))

    hidden = upper("GatherND", hidden, staying)
    hidden = through(upper, network.layers[network.exit_layer :], hidden)
    last = upper("ReduceMean", hidden, [1], keepdims=0)
    features = lower(
        "If",
        lower("Greater", lower("Size", staying), 0),
        then_branch=upper.giving(upper("ScatterND", guessed, staying, last)),
        else_branch=none_stay.giving(none_stay("Identity", guessed)),
    )

    inputs = [
        helper.make_tensor_value_info("tokens", TensorProto.INT64, ["batch", "length"]),
        helper.make_tensor_value_info("exit_below", TensorProto.FLOAT, []),
    ]
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(lower.giving(features, inputs), opset_imports=opsets, ir_version=10)
    onnx.save(model, path)


def _embedded(graph: Graph, network: Network) -> str:
    tokens = graph("Pad", "tokens", [0, 1, 0, 0], CLS)
    tokens = graph("Pad", tokens, [0, 0, 0, 1], SEP)
    table, scales = _quantise(network.embeddings, 127)
    hidden = graph("Cast", graph("Gather", table, tokens), to=TensorProto.FLOAT)
    hidden = graph("Mul", hidden, graph("Gather", scales, tokens))
    return _norm(graph, hidden, network.embedding_norm)


class _Distances:
    """For the input's length: which columns of the position tables, and which for each pair."""

    def __init__(self, graph: Graph, hidden: str, longest: int, heads: int) -> None:
        self.longest = longest
        batch, length = graph("Shape", hidden, end=1), graph("Shape", hidden, start=1, end=2)
        self.first = graph("Sub", [longest], length)
        self.last = graph("Add", [longest - 1], length)
        steps = graph("Range", 0, graph("Squeeze", length), 1)
        between = graph("Sub", graph("Unsqueeze", steps, [1]), steps)
        index = graph("Add", between, graph("Sub", length, [1]))
        shape = graph("Concat", batch, [heads], length, length, axis=0)
        self.query_to_key = graph("Expand", index, shape)
        self.key_to_query = graph("Expand", graph("Transpose", index), shape)


def _attention(
    graph: Graph,
    network: Network,
    layer: Any,
    hidden: str,
    distances: _Distances,
    ranges: _Ranges,
) -> str:
    attention, heads = layer.attention.self, network.attention_heads
    projections = [attention.query_proj, attention.key_proj, attention.value_proj]
    joined = graph("Reshape", _linear(graph, hidden, projections, ranges), [0, 0, 3, heads, -1])
    joined = graph("Transpose", joined, perm=[2, 0, 3, 1, 4])
    query, key, value = (graph("Gather", joined, index) for index in range(3))

    def by_position(content: str, table: Tensor, index: str) -> str:
        stored = graph("Cast", table.half(), to=TensorProto.FLOAT)
        near = graph("Slice", stored, distances.first, distances.last, [2])
        return graph("GatherElements", graph("MatMul", content, near), index, axis=3)

    def transposed(matrices: str) -> str:
        return graph("Transpose", matrices, perm=[0, 1, 3, 2])

    position_query, position_key = network.position_tables(layer, distances.longest)
    scores = graph(
        "Sum",
        graph("MatMul", query, transposed(key)),
        by_position(query, position_key, distances.query_to_key),
        transposed(by_position(key, position_query, distances.key_to_query)),
    )
    weights = graph("Softmax", graph("Mul", scores, (3 * position_key.shape[1]) ** -0.5))
    context = graph("Transpose", graph("MatMul", weights, value), perm=[0, 2, 1, 3])
    return graph("Reshape", context, [0, 0, -1])


def _linear(graph: Graph, inputs: str, linears: list[Any], ranges: _Ranges) -> str:
    """Layers that share an input, side by side, in 8-bit arithmetic."""
    weight = torch.cat([linear.weight for linear in linears])
    bias = torch.cat([linear.bias for linear in linears])
    reach = ranges[linears[0]]
    # SmoothQuant (Xiao et al., 2023): a few channels dwarf the rest, and would take all the range.
    smoothing = reach.abs().amax(0) ** _SMOOTHING / weight.abs().amax(0) ** (1 - _SMOOTHING)
    smoothing = smoothing.clamp(min=1e-3)
    whole, scales = _quantise(weight * smoothing, _WEIGHT_LIMIT)
    lowest, highest = (float(end) for end in (reach / smoothing).aminmax())
    step = (highest - lowest) / 255
    zero = np.uint8(round(-lowest / step))
    quantised = graph("QuantizeLinear", graph("Mul", inputs, 1 / smoothing), step, zero)
    return graph("MatMulIntegerToFloat", quantised, whole.T, step, scales.flatten(), zero, "", bias)


def _norm(graph: Graph, inputs: str, norm: Any) -> str:
    return graph("LayerNormalization", inputs, norm.weight.data, norm.bias.data, epsilon=norm.eps)


def _quantise(matrix: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Whole numbers within the limit, and the scale of each row."""
    scales = matrix.abs().amax(1, keepdim=True).clamp(min=1e-12) / limit
    return (matrix / scales).round().to(torch.int8), scales


def _input_ranges(network: Network, tokens: Tensor, owners: Tensor) -> _Ranges:
    ranges: _Ranges = {}

    def record(linear: Any, inputs: tuple[Tensor]) -> None:
        # A projection sees the tokens first, and the positions second.
        if linear not in ranges:
            ranges[linear] = torch.stack(inputs[0][owners != PADDING].aminmax(dim=0))

    linears = [module for module in network.modules() if isinstance(module, torch.nn.Linear)]
    hooks = [linear.register_forward_pre_hook(record) for linear in linears]
    network.features(tokens, owners)
    for hook in hooks:
        hook.remove()
    return ranges
