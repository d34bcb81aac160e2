"""A small builder of ONNX graphs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

_RUNTIME_OPS = ("MatMulIntegerToFloat",)


class Graph:
    """A branch may use the values of the graph around it, so each graph has a name of its own."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def __call__(self, op: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input is the name that an earlier call returned, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{self._name}_{op}_{len(self._nodes)}"
        domain = "com.microsoft" if op in _RUNTIME_OPS else None
        self._nodes.append(helper.make_node(op, names, [output], domain=domain, **attributes))
        return output

    def giving(self, matrix: str, inputs: Sequence[onnx.ValueInfoProto] = ()) -> onnx.GraphProto:
        output = helper.make_tensor_value_info(matrix, TensorProto.FLOAT, ["batch", "width"])
        return helper.make_graph(self._nodes, self._name, inputs, [output], self._constants)

    def _constant(self, value: Any) -> str:
        array = value.numpy() if isinstance(value, Tensor) else np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        name = f"{self._name}_constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
