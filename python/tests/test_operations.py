import gc

import numpy as np
import pytest

import yoke


class Scale(yoke.Operation):
    def __init__(self, queue, shape, gain):
        super().__init__(queue)
        self.gain = gain
        axes = [shape[0], yoke.Dimension(shape[1], round=8)]
        self.add_slot("src", axes, np.float32)
        self.add_slot("dest", axes, np.float32)

    def enqueue(self):
        self.queue.eval(self.array("src") * self.gain, out=self.array("dest"))


class Pipeline(yoke.Sequence):
    runs = 0

    def __init__(self, queue):
        super().__init__(queue)
        self.add("scale", Scale, (3, 5), gain=2)
        self.add("turn", yoke.Transpose, (3, 5), np.float32)
        self.add("shift", yoke.Elementwise, (5, 3), "f4", [("x", (5, 3), "f4")], lambda slots: slots.array("x") + 1)
        self.connect("scaled", ["scale:dest", "turn:src", yoke.Sequence.optional("absent:src")])
        self.connect("turned", ["turn:dest", "shift:x"])

    def enqueue(self):
        self.runs += 1
        super().enqueue()


def test_subclasses_run_in_a_sequence_that_keeps_them_alive(queue, rng):
    pipeline = Pipeline(queue)
    gc.collect()
    pipeline.allocate()
    host = rng.random((3, 5), np.float32)
    pipeline.array("scale:src").set(queue, host)
    pipeline.run()
    np.testing.assert_array_equal(pipeline.array("shift:dest").get(queue), host.T * 2 + 1)
    assert pipeline.runs == 1
    assert pipeline.slot("turn:src").padded_shape[1] % 8 == 0
    assert "shift:dest" in repr(pipeline)


def test_an_exception_in_enqueue_reaches_the_caller(queue):
    sequence = yoke.Sequence(queue)
    sequence.adopt("scale", Scale(queue, (1, 1), gain=None))
    with pytest.raises(TypeError, match="NoneType"):
        sequence.run()
    with pytest.raises(NotImplementedError, match="must define enqueue"):
        yoke.Operation(queue).run()
    with pytest.raises(yoke.InvalidArgument, match="within itself"):
        sequence.adopt("self", sequence)


def test_a_routine_and_a_fill(queue):
    fill = yoke.Fill(queue, 4, np.int32, 1)
    fill.set_value(3)
    fill.run()
    total = yoke.Routine(queue, [("x", 4, "i4")], lambda slots: yoke.scan(queue, slots.array("x"), slots.array("x")))
    total.bind("x", fill.array("dest"))
    total.run()
    assert total.array("x").get(queue).tolist() == [3, 6, 9, 12]
    assert total.tuning_problem().space.count() > 0
