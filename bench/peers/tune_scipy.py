"""Tunes the loop of bench/tune.bench.ts with SciPy's differential evolution, at its defaults, over a numba model."""
import json
import sys

from numba import njit
from scipy.optimize import differential_evolution

given = json.load(sys.stdin)
DT, TICKS = given["tick"], given["ticks"]


@njit
def cost(gains):
    kp, ki, kd = gains
    lag = speed = position = integral = last = total = 0.0
    for _ in range(TICKS - 1):
        error = 1.0 - position
        command = min(5.0, max(-5.0, kp * error + integral + kd * (error - last) / DT))
        total += DT * (error * error + 0.01 * command * command)
        integral += DT * ki * error
        last = error
        position, speed, lag = (
            position + DT * speed,
            speed + DT * (lag - 0.8 * speed - position),
            lag + DT * 10.0 * (command - lag),
        )
    return total


result = differential_evolution(cost, given["bounds"], seed=given["seed"])
print(json.dumps({"value": result.fun, "gains": list(result.x), "runs": result.nfev}))
