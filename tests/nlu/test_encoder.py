"""The int8 encoder against a plain float one, and the JAX encoder against both."""

import json
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from dimmi import DimmiError
from dimmi.nlu.arrays import unit
from dimmi.nlu.best.transformer import frozen_weights, pack, states
from dimmi.nlu.best.tuning import new_adapters
from dimmi.nlu.encoder import ENGLISH, load_encoder, restore_encoder
from dimmi.nlu.encoder_checkpoint import read_checkpoint

WORDS = "<s> </s> <unk> book a table for two please cancel it".split()
TEXTS = ["book a table", "please cancel it", "a table for two please " * 8]
# The last is wide enough to be quantised by blocks.
FAMILIES = [("bert", 64), ("xlm-roberta", 64), ("mpnet", 512)]
HEADS = 4
BERT = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
MPNET = [f"attention.attn.{letter}" for letter in "qkvo"]


def names_in_a_layer(family):
    attention = (
        [*MPNET, "attention.LayerNorm"] if family == "mpnet" else [*BERT, "attention.output.LayerNorm"]
    )
    return [*attention, "intermediate.dense", "output.dense", "output.LayerNorm"]


def write_checkpoint(folder, family="bert", width=64):
    """Two layers of random weights, under the names that the family has on the hub."""
    chance = np.random.default_rng(0)
    tensors = {
        "embeddings.word_embeddings.weight": chance.normal(size=(len(WORDS), width)),
        "embeddings.position_embeddings.weight": chance.normal(size=(130, width)),
    }
    if family == "mpnet":
        tensors["encoder.relative_attention_bias.weight"] = chance.normal(0, 3, (32, HEADS))
    else:
        tensors["embeddings.token_type_embeddings.weight"] = chance.normal(size=(2, width))
    layers = [f"encoder.layer.{number}.{name}" for number in (0, 1) for name in names_in_a_layer(family)]
    for name in ["embeddings.LayerNorm", *layers]:
        mean, spread, shape = (1, 0.1, width) if "Norm" in name else (0, width**-0.5, (width, width))
        tensors[f"{name}.weight"] = chance.normal(mean, spread, shape)
        tensors[f"{name}.bias"] = chance.normal(0, 0.1, width)
    save_file(
        {name: value.astype(np.float32) for name, value in tensors.items()}, folder / "model.safetensors"
    )
    config = {
        "model_type": family,
        "num_hidden_layers": 2,
        "num_attention_heads": HEADS,
        "layer_norm_eps": 1e-5,
    }
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("</s>", 1), ("<s>", 0))
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


def in_float(folder, family, text):
    """The textbook forward pass, straight from the file: the states before the first layer and after each."""
    tensors = load_file(f"{folder}/model.safetensors")
    tokens = [0, *map(WORDS.index, text.split()), 1]
    places = np.arange(len(tokens))

    def apply(name, x):
        weight, bias = tensors[f"{name}.weight"], tensors[f"{name}.bias"]
        if "Norm" in name:
            return (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True) * weight + bias
        return x @ weight.T + bias

    x, bias = tensors["embeddings.word_embeddings.weight"][tokens], 0
    x = x + tensors["embeddings.position_embeddings.weight"][places + 2 * (family != "bert")]
    if family == "mpnet":
        ahead = places - places[:, None]
        buckets = np.digitize(abs(ahead), [*range(1, 9), 12, 16, 23, 32, 46, 64, 91]) + 16 * (ahead > 0)
        bias = tensors["encoder.relative_attention_bias.weight"][buckets].transpose(2, 0, 1)
    else:
        x = x + tensors["embeddings.token_type_embeddings.weight"][0]
    found = [x := apply("embeddings.LayerNorm", x)]
    for number in (0, 1):
        *three, mix, mixed, widen, narrow, narrowed = (
            f"encoder.layer.{number}.{name}" for name in names_in_a_layer(family)
        )
        query, key, value = (apply(name, x).reshape(len(x), HEADS, -1).swapaxes(0, 1) for name in three)
        attention = np.exp(query @ key.swapaxes(1, 2) / key.shape[2] ** 0.5 + bias)
        attended = attention / attention.sum(2, keepdims=True) @ value
        x = apply(mixed, x + apply(mix, attended.swapaxes(0, 1).reshape(x.shape)))
        hidden = apply(widen, x)
        found.append(x := apply(narrowed, x + apply(narrow, hidden / (1 + np.exp(-1.702 * hidden)))))
    return found


def least_cosine(encoder, text, first, middle, last):
    """Over all that the heads read: each piece in two layers, and the sentence."""
    encoding = encoder.encode(text)
    ours = np.vstack([*encoding.layers, encoder.finish(encoding)])
    return (unit(ours) * unit(np.vstack([first, middle, last.mean(axis=0)]))).sum(axis=1).min()


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DIMMI_CACHE", str(tmp_path / "cache"))


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize(("family", "width"), FAMILIES)
def test_int8_agrees_with_float(tmp_path, family, width):
    folder = write_checkpoint(tmp_path, family, width)
    for text in TEXTS:
        assert least_cosine(load_encoder(folder), text, *in_float(folder, family, text)) > 0.998


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize(("family", "width"), FAMILIES[::2])
def test_the_encoder_that_is_tuned_in_jax_is_the_one_that_is_served(tmp_path, family, width):
    folder, chance = write_checkpoint(tmp_path, family, width), np.random.default_rng(0)
    checkpoint, plain = read_checkpoint(folder), load_encoder(folder)
    adapters = {
        name: (value + chance.normal(0, 0.2, value.shape) * name.endswith("up")).astype(np.float16)
        for name, value in new_adapters(checkpoint, chance).items()
    }
    first, second, third = (plain.pieces(text).ids for text in TEXTS)
    packed = pack(checkpoint, [[first], [second, third]])
    found = np.array(jax.jit(partial(states, checkpoint))(frozen_weights(checkpoint), adapters, packed))
    tuned = restore_encoder(folder, adapters)
    for number, text in enumerate(TEXTS):
        own = found[:, packed.owners == number]
        assert least_cosine(tuned, text, *own) > 0.997
        assert least_cosine(plain, text, *own) < 0.9


def test_a_sentence_has_the_same_vector_whatever_else_is_encoded():
    encoder = load_encoder(ENGLISH)
    alone = encoder.sentences(["where is my parcel"])[0]
    among = encoder.sentences([*TEXTS, "where is my parcel", "!" * 500, ""])[len(TEXTS)]
    assert np.array_equal(alone, among)


def test_a_long_text_is_read_as_far_as_the_encoder_reaches():
    encoder = load_encoder(ENGLISH)
    assert np.array_equal(*encoder.sentences(["word " * 126, "word " * 126 + "and more " * 500]))


@pytest.mark.usefixtures("own_cache")
def test_a_checkpoint_in_bfloat16_with_prefixed_names_is_the_same_encoder(tmp_path):
    (other := tmp_path / "other").mkdir()
    folders = write_checkpoint(tmp_path), write_checkpoint(other)
    tensors = load_file(other / "model.safetensors")
    renamed = {f"bert.{name}".replace("Norm.weight", "Norm.gamma"): t for name, t in tensors.items()}
    save_file({name: t.astype(jnp.bfloat16) for name, t in renamed.items()}, other / "model.safetensors")
    first, second = (load_encoder(folder).sentences(TEXTS) for folder in folders)
    assert (first * second).sum(axis=1).min() > 0.998


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize(
    ("file", "content", "complaint"),
    [
        ("config.json", '{"model_type": "gpt2"}', 'of type "gpt2".*bert'),
        ("config.json", "{", "damaged"),
        ("model.safetensors", "cut short", "damaged"),
        ("tokenizer.json", "{}", "damaged"),
        ("tokenizer.json", None, "tokenizer.json is missing"),
    ],
)
def test_an_unusable_checkpoint_is_an_error_that_leaves_nothing_behind(tmp_path, file, content, complaint):
    folder = write_checkpoint(tmp_path)
    (tmp_path / file).unlink()
    if content:
        (tmp_path / file).write_text(content)
    with pytest.raises(DimmiError, match=complaint):
        load_encoder(folder)
    assert not list(tmp_path.glob("cache/encoders/*"))


def test_a_failed_download_names_the_encoder_setting(tmp_path, dimmi_cli, monkeypatch):
    (tmp_path / "examples.csv").write_text("text,intent\nhello,greet\n")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as hub:
        Thread(target=hub.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("DIMMI_CACHE", str(tmp_path / "cache"))
        try:
            done = dimmi_cli("train", tmp_path / "examples.csv", "-o", tmp_path / "model", code=2)
        finally:
            hub.shutdown()
    assert ENGLISH in done.stderr
    assert "`encoder`" in done.stderr
    assert not (tmp_path / "model").exists()
