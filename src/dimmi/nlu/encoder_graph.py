"""Turn a BERT-family checkpoint into an int8 ONNX graph and a token table that can be memory-mapped."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from dimmi.errors import DimmiError
from dimmi.nlu.arrays import Floats
from dimmi.nlu.words import MAX_PIECES

FILES = ("config.json", "model.safetensors", "tokenizer.json")

# Seven bits, not eight: without VNNI, x86 adds pairs of products in 16 bits, which eight would overflow.
WEIGHT_RANGE = 63


def read_checkpoint(name: str) -> tuple[dict[str, Any], dict[str, Floats], Path]:
    """The configuration, weights and tokenizer file of a local folder or a Hugging Face model."""
    config, weights, tokenizer = (_fetch(name, file) for file in FILES)
    settings = json.loads(config.read_text(encoding="utf-8"))
    if settings.get("model_type") != "bert":
        raise DimmiError(
            f'The encoder "{name}" is of type "{settings.get("model_type")}". '
            'Set `encoder` to a checkpoint whose config.json has the model_type "bert".'
        )
    tensors = {
        key.removeprefix("bert."): value.astype(np.float32) for key, value in load_file(weights).items()
    }
    renamed = {key.replace(".gamma", ".weight").replace(".beta", ".bias"): t for key, t in tensors.items()}
    return settings, renamed, tokenizer


def _fetch(name: str, file: str) -> Path:
    if Path(name).is_dir():
        if not (Path(name) / file).is_file():
            raise DimmiError(f"{name}: an encoder's folder needs {', '.join(FILES)}; {file} is missing.")
        return Path(name) / file
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, file))
    except Exception as error:  # The hub's client raises errors of several unrelated libraries.
        raise DimmiError(
            f'Could not download the encoder "{name}" ({str(error).strip().splitlines()[0]}). Check the name and '
            "the network, or set `encoder` (in bot.yml, or --encoder) to a local folder, or to `none`, "
            "which needs no download and is less accurate."
        ) from None


def write_encoder(
    config: Mapping[str, Any], weights: Mapping[str, Floats], tokenizer: Path, folder: Path
) -> None:
    folder.mkdir()
    np.save(folder / "tokens.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
    onnx.save(_Builder(config, weights).lower_half(), folder / "lower.onnx")
    onnx.save(_Builder(config, weights).upper_half(), folder / "upper.onnx")
    shutil.copyfile(tokenizer, folder / "tokenizer.json")


class _Builder:
    """Builds one graph. Its input is one sentence's vectors, of shape (1, pieces, width)."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Floats]) -> None:
        self.config, self.weights = config, weights
        self.depth = config["num_hidden_layers"]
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

    def dense(self, x: str, *names: str) -> Any:
        matrix = np.concatenate([self.weights[f"{name}.weight"] for name in names]).T
        bias = np.concatenate([self.weights[f"{name}.bias"] for name in names])
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / WEIGHT_RANGE
        quantised = np.round(matrix / scale).astype(np.int8)
        return self.op(
            "DynamicQuantizeMatMul", x, *map(self.constant, (quantised, scale)), "", self.constant(bias)
        )

    def add_and_norm(self, x: str, skip: str, name: str) -> Any:
        scale, shift = (
            self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")
        )
        # The fused SkipLayerNormalization takes four times as long as these two.
        total = self.op("Add", x, skip)
        return self.op("LayerNormalization", total, scale, shift, epsilon=self.config["layer_norm_eps"])

    def layer(self, x: str, name: str) -> Any:
        joined = self.dense(x, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        parts = self.op("Split", joined, outputs=3, axis=2)
        attended = self.op("MultiHeadAttention", *parts, num_heads=self.config["num_attention_heads"])
        x = self.add_and_norm(
            self.dense(attended, f"{name}.attention.output.dense"), x, f"{name}.attention.output"
        )
        hidden = self.op("FastGelu", self.dense(x, f"{name}.intermediate.dense"))
        return self.add_and_norm(self.dense(hidden, f"{name}.output.dense"), x, f"{name}.output")

    def layers(self, x: str, numbers: range) -> str:
        for number in numbers:
            x = self.layer(x, f"encoder.layer.{number}")
        return x

    def lower_half(self) -> onnx.ModelProto:
        """From rows of the token table to the pieces' vectors before the first layer and after the middle one."""
        places = self.weights["embeddings.position_embeddings.weight"][:MAX_PIECES]
        places = places + self.weights["embeddings.token_type_embeddings.weight"][0]
        zero, one = self.constant(np.array([0])), self.constant(np.array([1]))
        used = self.op("Slice", self.constant(places[None]), zero, self.op("Shape", "x", start=1, end=2), one)
        first = self.add_and_norm("x", used, "embeddings")
        return self.model(self.op("Concat", first, self.layers(first, range(self.depth // 2)), axis=0))

    def upper_half(self) -> onnx.ModelProto:
        """From the middle layer's vectors to the sentence's: the last layer's mean, of length 1."""
        mean = self.op(
            "ReduceMean", self.layers("x", range(self.depth // 2, self.depth)), axes=[0, 1], keepdims=0
        )
        return self.model(self.op("LpNormalization", mean))

    def model(self, output: str) -> onnx.ModelProto:
        x = helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, "pieces", self.config["hidden_size"]])
        y = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "encoder", [x], [y], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)
