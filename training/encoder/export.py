"""Writes the network as a quantised ONNX graph: tokens [batch, length] -> features [batch, width].

onnxruntime's own dynamic quantisation takes one scale from the whole batch, so a text's score
would depend on its neighbours. Here every scale is fixed in advance, from a sample.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from training.encoder.network import PADDING, Network
from training.encoder.vocabulary import CLS, SEP

# Without VNNI, x86 sums pairs of products in 16 bits, which full 8-bit weights would overflow.
_WEIGHT_LIMIT = 63
_RUNTIME_OPS = ("MatMulIntegerToFloat",)
# How much of the spread between input channels is moved into the weights.
_SMOOTHING = 0.7

# For each linear layer, the lowest and the highest value of each input channel.
_Ranges = dict[Any, Tensor]


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def __call__(self, op: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input is the name that an earlier call returned, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{op}_{len(self.nodes)}"
        domain = "com.microsoft" if op in _RUNTIME_OPS else None
        self.nodes.append(helper.make_node(op, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        array = value.numpy() if isinstance(value, Tensor) else np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


@torch.no_grad()
def export(network: Network, length: int, sample: tuple[Tensor, Tensor], path: Path) -> None:
    """`length` is the longest input, [CLS] and [SEP] included. `sample` is a typical batch."""
    ranges = _input_ranges(network, *sample)
    graph = _Graph()
    tokens = graph("Pad", "tokens", [0, 1, 0, 0], CLS)
    tokens = graph("Pad", tokens, [0, 0, 0, 1], SEP)
    table, scales = _quantise(network.embeddings, 127)
    hidden = graph("Cast", graph("Gather", table, tokens), to=TensorProto.FLOAT)
    hidden = graph("Mul", hidden, graph("Gather", scales, tokens))
    hidden = _norm(graph, hidden, network.embedding_norm)

    distances = _Distances(graph, tokens, length, network.attention_heads)
    for layer in network.layers:
        output = layer.attention.output
        context = _attention(graph, network, layer, hidden, distances, ranges)
        attended = _linear(graph, context, [output.dense], ranges)
        hidden = _norm(graph, graph("Add", attended, hidden), output.LayerNorm)
        inner = graph("Gelu", _linear(graph, hidden, [layer.intermediate.dense], ranges))
        fed = _linear(graph, inner, [layer.output.dense], ranges)
        hidden = _norm(graph, graph("Add", fed, hidden), layer.output.LayerNorm)
    features = graph("ReduceMean", hidden, [1], keepdims=0)

    width = network.head.in_features
    inputs = [helper.make_tensor_value_info("tokens", TensorProto.INT64, ["batch", "length"])]
    outputs = [helper.make_tensor_value_info(features, TensorProto.FLOAT, ["batch", width])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        ir_version=10,
    )
    onnx.save(model, path)


class _Distances:
    """For the input's length: which columns of the position tables, and which for each pair."""

    def __init__(self, graph: _Graph, tokens: str, longest: int, heads: int) -> None:
        self.longest = longest
        batch, length = graph("Shape", tokens, end=1), graph("Shape", tokens, start=1)
        self.first = graph("Sub", [longest], length)
        self.last = graph("Add", [longest - 1], length)
        steps = graph("Range", 0, graph("Squeeze", length), 1)
        between = graph("Sub", graph("Unsqueeze", steps, [1]), steps)
        index = graph("Add", between, graph("Sub", length, [1]))
        shape = graph("Concat", batch, [heads], length, length, axis=0)
        self.query_to_key = graph("Expand", index, shape)
        self.key_to_query = graph("Expand", graph("Transpose", index), shape)


def _attention(
    graph: _Graph,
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


def _linear(graph: _Graph, inputs: str, linears: list[Any], ranges: _Ranges) -> str:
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


def _norm(graph: _Graph, inputs: str, norm: Any) -> str:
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
