"""Turn a checkpoint into two int8 ONNX graphs and a token table that can be memory-mapped."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from dimmi.nlu.arrays import Floats
from dimmi.nlu.encoder_checkpoint import Affine, Checkpoint
from dimmi.nlu.pieces import write_tokenizers

# Seven bits, not eight: without VNNI, x86 adds pairs of products in 16 bits, which eight would overflow.
WEIGHT_RANGE = 63
# In encoders wider than this, a few activations are so large that one scale for a whole sentence rounds the
# others away (cosine 0.89 with float32 for MPNet). A scale for each block mends that, and costs them little.
NARROW = 384
BLOCK = 128


def write_encoder(checkpoint: Checkpoint, folder: Path) -> None:
    folder.mkdir()
    np.save(folder / "tokens.npy", checkpoint.tokens)
    for half, graph in zip(("lower", "upper"), graphs_of(checkpoint), strict=True):
        (folder / f"{half}.onnx").write_bytes(graph)
    write_tokenizers(checkpoint.tokenizer, folder)


def graphs_of(checkpoint: Checkpoint) -> tuple[bytes, bytes]:
    return _Builder(checkpoint).lower_half(), _Builder(checkpoint).upper_half()


class _Builder:
    """Builds one graph. Its input is one sentence's vectors, of shape (1, pieces, width)."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind: str, *inputs: str, outputs: int = 1, **attributes: Any) -> Any:
        names = [f"n{len(self.nodes)}_{i}" for i in range(outputs)]
        domain = "" if onnx.defs.has(kind) else "com.microsoft"
        self.nodes.append(helper.make_node(kind, inputs, names, domain=domain, **attributes))
        return names if outputs > 1 else names[0]

    def cut(self, table: Floats, *axes: int) -> Any:
        """A table by place, cut to the sentence's length along each of the axes."""
        cut, zero = self.constant(table[None]), self.constant(np.array([0]))
        length = self.op("Shape", "x", start=1, end=2)
        for axis in axes:
            cut = self.op("Slice", cut, zero, length, self.constant(np.array([axis + 1])))
        return cut

    def dense(self, x: str, dense: Affine) -> Any:
        if self.checkpoint.tokens.shape[1] > NARROW and len(dense.weight) % BLOCK == 0:
            return self.dense_by_blocks(x, dense)
        scale = np.maximum(np.abs(dense.weight).max(axis=0), 1e-8) / WEIGHT_RANGE
        quantised = np.round(dense.weight / scale).astype(np.int8)
        return self.op(
            "DynamicQuantizeMatMul", x, *map(self.constant, (quantised, scale)), "", self.constant(dense.bias)
        )

    def dense_by_blocks(self, x: str, dense: Affine) -> Any:
        inputs, outputs = dense.weight.shape
        blocks = dense.weight.T.reshape(outputs, -1, BLOCK)
        scale = np.maximum(np.abs(blocks).max(axis=2), 1e-8) / 127
        quantised = (np.round(blocks / scale[..., None]) + 128).astype(np.uint8)
        operands = x, self.constant(quantised), self.constant(scale), "", "", self.constant(dense.bias)
        # Level 4 quantises the activations as well, block by block.
        return self.op(
            "MatMulNBits", *operands, K=inputs, N=outputs, bits=8, block_size=BLOCK, accuracy_level=4
        )

    def add_and_norm(self, x: str, skip: str, norm: Affine) -> Any:
        # The fused SkipLayerNormalization takes four times as long as these two.
        total, scale, shift = self.op("Add", x, skip), self.constant(norm.weight), self.constant(norm.bias)
        return self.op("LayerNormalization", total, scale, shift, epsilon=self.checkpoint.epsilon)

    def layers(self, x: str, layers: Sequence[Mapping[str, Affine]]) -> str:
        distances = self.checkpoint.distances
        bias = () if distances is None else ("", "", self.cut(distances, 1, 2))
        for layer in layers:
            parts = self.op("Split", self.dense(x, layer["attend"]), outputs=3, axis=2)
            attended = self.op("MultiHeadAttention", *parts, *bias, num_heads=self.checkpoint.heads)
            x = self.add_and_norm(self.dense(attended, layer["mix"]), x, layer["mixed"])
            hidden = self.op("FastGelu", self.dense(x, layer["widen"]))
            x = self.add_and_norm(self.dense(hidden, layer["narrow"]), x, layer["narrowed"])
        return x

    def lower_half(self) -> bytes:
        """From rows of the token table to the pieces' vectors before the first layer and after the middle one."""
        checkpoint = self.checkpoint
        first = self.add_and_norm("x", self.cut(checkpoint.places, 0), checkpoint.embedded)
        middle = self.layers(first, checkpoint.layers[: checkpoint.middle])
        return self.graph(self.op("Concat", first, middle, axis=0))

    def upper_half(self) -> bytes:
        """From the middle layer's vectors to the sentence's: the last layer's mean, of length 1."""
        last = self.layers("x", self.checkpoint.layers[self.checkpoint.middle :])
        return self.graph(self.op("LpNormalization", self.op("ReduceMean", last, axes=[0, 1], keepdims=0)))

    def graph(self, output: str) -> bytes:
        shape: list[int | str] = [1, "pieces", self.checkpoint.tokens.shape[1]]
        x = helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)
        y = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "encoder", [x], [y], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())
