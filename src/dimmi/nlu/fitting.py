"""The training loop that every network shares. Only training imports this module, and with it JAX."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import jax
import numpy as np
import optax

from dimmi.files import cache_folder
from dimmi.nlu.arrays import Floats
from dimmi.nlu.progress import track
from dimmi.nlu.recurrent import Backend, Parameters

JAX = Backend(jax.numpy, jax.lax.scan)

# Compiling is half of a small bot's training, and is the same each time. A program that has set a cache keeps it.
if not jax.config.values["jax_compilation_cache_dir"]:
    for option, value in {"dir": str(cache_folder() / "programs"), "max_size": 50_000_000}.items():
        jax.config.update(f"jax_compilation_cache_{option}", value)  # type: ignore[no-untyped-call]


def fit(
    loss: Callable[[Parameters, Any], Any],
    parameters: Parameters,
    batches: Iterable[Any],
    *,
    steps: int,
    rate: float,
    task: str,
    decay: float = 0.01,
    watch: Callable[[int, Parameters], None] = lambda step, parameters: None,
) -> dict[str, Floats]:
    """AdamW with a short warm-up and cosine decay. Each new shape of batch costs a compilation.

    `watch` is given the number of steps done and the parameters, which it must copy to keep.
    """
    schedule = optax.warmup_cosine_decay_schedule(rate / 20, rate, steps // 20, steps)
    optimiser = optax.chain(
        optax.clip_by_global_norm(1.0), optax.adamw(schedule, b2=0.98, weight_decay=decay)
    )

    def step(parameters: Parameters, state: Any, batch: Any) -> tuple[Parameters, Any]:
        updates, state = optimiser.update(jax.grad(loss)(parameters, batch), state, parameters)
        return optax.apply_updates(parameters, updates), state

    # Zeros from NumPy: letting JAX make them would compile a program for each shape.
    state = jax.tree.map(
        lambda leaf: np.zeros(leaf.shape, leaf.dtype), jax.eval_shape(optimiser.init, parameters)
    )
    parameters, state = jax.device_put((parameters, state))
    compiled = jax.jit(step, donate_argnums=(0, 1))
    with jax.default_matmul_precision("float32"):
        for done, batch in enumerate(track(islice(batches, steps), task, steps), 1):
            parameters, state = compiled(parameters, state, batch)
            watch(done, parameters)
    return {name: np.array(value) for name, value in parameters.items()}


def glorot(chance: np.random.Generator, *shape: int) -> Floats:
    return chance.normal(0, (2 / sum(shape[-2:])) ** 0.5, shape).astype(np.float32)


def new_gru(chance: np.random.Generator, inputs: int, state: int) -> dict[str, Floats]:
    """The weights that `recurrent.bidirectional` reads."""
    return {
        "gates": glorot(chance, inputs, 6 * state),
        "gate_bias": np.zeros(6 * state, np.float32),
        "recurrent": glorot(chance, 2, state, 3 * state),
    }


def dropout_mask(chance: np.random.Generator, shape: tuple[int, ...], rate: float) -> Any:
    """True where a unit is kept. Made here, as JAX's generator costs a CPU more than the step that it serves."""
    return np.frombuffer(chance.bytes(int(np.prod(shape))), np.uint8).reshape(shape) >= 256 * rate
