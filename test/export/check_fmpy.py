"""Has FMPy validate our FMUs and simulate them to the engine's bits. FMPy is large, so `npm test` leaves this out.

    micromamba create -n fmpy -c conda-forge fmpy
    npm run build && micromamba run -n fmpy python test/export/check_fmpy.py [SCENARIO...]
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import fmpy
import numpy as np
from fmpy.validation import validate_fmu

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_SCENARIOS = [ROOT / "scenarios/fig31.ts", ROOT / "scenarios/create2-search.ts"]


def tickwire(*args):
    command = ["node", ROOT / "dist/cli/tickwire.cjs", *args, "--seed", "7", "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def problems_of(scenario, folder):
    whole, cut, log = folder / "whole.fmu", folder / "cut.fmu", folder / "run.csv"
    tickwire("export", scenario, "--out", cut)
    outputs = tickwire("export", scenario, "--out", whole, "--whole")["outputs"]
    yield from validate_fmu(str(cut)) + validate_fmu(str(whole))

    tickwire("run", scenario, "--out", log)
    expected = np.loadtxt(log, delimiter=",", skiprows=1, ndmin=2)
    times, logged = expected[:, 0], expected[:, 1:]
    names = [output["exportedAs"] for output in outputs[: logged.shape[1]]]
    for ticks_a_step in (1, 0.37, 7.5):
        result = fmpy.simulate_fmu(str(whole), stop_time=times[-1], output_interval=times[1] * ticks_a_step)
        ticks = np.searchsorted(times, result["time"] + 1e-9) - 1
        simulated = np.column_stack([result[name] for name in names])
        print(f"{Path(scenario).name}: {len(result)} steps of {ticks_a_step} ticks, {len(names)} signals")
        if ticks[-1] != len(times) - 1 or simulated.tobytes() != logged[ticks].tobytes():
            yield f"steps of {ticks_a_step} ticks do not give the engine's numbers"


found = []
for path in sys.argv[1:] or DEFAULT_SCENARIOS:
    with tempfile.TemporaryDirectory() as scratch:
        found += [f"{path}: {problem}" for problem in problems_of(path, Path(scratch))]
print("\n".join(found) or f"FMPy {fmpy.__version__} has no finding, and every number is the engine's.")
sys.exit(bool(found))
