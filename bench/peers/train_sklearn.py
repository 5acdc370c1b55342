"""Fits MLPRegressor in several set-ups, and prints each one's time and error on the test points."""
import json
import sys
import time
import warnings

import numpy as np
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

warnings.simplefilter("ignore")
job = json.load(sys.stdin)
test = np.array(job["test"])


def measure(settings, train):
    inputs, outputs = StandardScaler().fit(train[:, :2]), StandardScaler().fit(train[:, 2:])
    x, y = inputs.transform(train[:, :2]), outputs.transform(train[:, 2:])
    start = time.perf_counter()
    model = MLPRegressor(random_state=0, **settings).fit(x, y)
    seconds = time.perf_counter() - start
    errors = outputs.inverse_transform(model.predict(inputs.transform(test[:, :2]))) - test[:, 2:]
    return seconds, np.sqrt(np.mean(errors**2))


with threadpool_limits(1):
    means = [np.mean([measure(settings, np.array(rows)) for rows in job["draws"]], axis=0) for settings in job["setups"]]
print(json.dumps([{"seconds": seconds, "rmse": rmse} for seconds, rmse in means]))
