"""The control loop of loop.bench.ts as jit(vmap(scan)) in float64, at its best batch size."""
import json, sys, time
import jax, jax.numpy as jnp

jax.config.update("jax_enable_x64", True)
job = json.load(sys.stdin)
net, ticks, dt = job["net"], job["ticks"], 0.026
scaling = lambda channels, key: jnp.array([channel[key] for channel in channels])
layers = [(jnp.array(layer["weights"]), jnp.array(layer["bias"]), layer["activation"]) for layer in net["layers"]]
activations = {"logsig": jax.nn.sigmoid, "tansig": jnp.tanh, "linear": lambda x: x}


def mission(target):
    def tick(state, _):
        speed, integral, totals = state
        error = target - speed
        command = jnp.clip(2 * error + integral, -1, 1)
        x = (jnp.stack([command, speed]) - scaling(net["inputs"], "mean")) / scaling(net["inputs"], "std")
        for weights, bias, activation in layers:
            x = activations[activation](weights @ x + bias)
        y = x * scaling(net["outputs"], "std") + scaling(net["outputs"], "mean")
        return (speed + dt * (command - speed), integral + 0.5 * dt * error, totals + dt * y), None

    start = (0.0, 0.0, jnp.zeros(len(net["outputs"])))
    return jax.lax.scan(tick, start, length=ticks - 1)[0][2]


sweep = jax.jit(jax.vmap(mission))
best = {"rate": 0}
for batch in (8, 16, 32, 64, 128, 256, 512, 1024, 4096, 16384):
    targets = jnp.linspace(0.3, 0.6, batch)
    totals = sweep(targets).block_until_ready()
    for _ in range(3):
        start = time.perf_counter()
        sweep(targets).block_until_ready()
        rate = batch * ticks / (time.perf_counter() - start)
        if rate > best["rate"]:
            best = {"rate": rate, "batch": batch, "total": float(totals[0, 0])}
print(json.dumps(best))
