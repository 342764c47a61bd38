"""Standardises the rows of a matrix on the device, in one kernel."""

import numpy as np

import yoke

queue = yoke.CommandQueue(yoke.Context(yoke.default_device()))
host = np.random.default_rng(1).normal(5, 2, (100, 1000)).astype(np.float32)
x = yoke.Array.copy_of(queue, host)

formula = (x - yoke.mean(x, axis=1, keepdims=True)) / yoke.stddev(x, axis=1, keepdims=True)
standard = queue.eval(formula).get(queue)

expected = (host - host.mean(axis=1, keepdims=True)) / host.std(axis=1, keepdims=True)
np.testing.assert_allclose(standard, expected, atol=1e-5)
