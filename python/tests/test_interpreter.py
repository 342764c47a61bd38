"""Threads, signals, fork, exit and logging. A fault here shows as a program that hangs or crashes."""

import logging
import logging.handlers
import queue as queues
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import yoke


@pytest.mark.parametrize(
    "wait",
    [
        "queue.finish()",
        "queue.marker().wait()",
        "state.get(queue)",
        "yoke.Array.full(queue, 3, np.zeros(1, 'i4,f4')[0], 'i4,f4')",
    ],
)
def test_a_wait_lets_other_threads_run_and_answers_ctrl_c(run_program, wait):
    # The work takes some seconds, and only a thread that needs the GIL sends the signal.
    printed = run_program(f"""
        spin(3 * 10**9)
        end = queue.marker()
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {wait}
        except KeyboardInterrupt:
            print("the work has ended:", end.done(), flush=True)
        os._exit(0)""")
    assert printed == "the work has ended: False\n"


def test_exit_waits_for_queued_work_and_its_callbacks(run_program):
    printed = run_program("""
        spin(30_000_000)
        queue.marker().on_complete(lambda error: print("called with", error))
        kept = yoke.register_host_memory(queue.context, np.zeros(5000))
        unfinished = queue.record()
        unfinished.__enter__()""")
    assert printed == "called with None\n"


def test_exit_leaves_a_daemon_thread_that_is_waiting(run_program):
    printed = run_program("""
        spin(30_000_000)
        event = queue.marker()
        threading.Thread(target=event.wait, args=(yoke.Wait.sleep,), daemon=True).start()
        time.sleep(0.02)
        print("ending")""")
    assert printed == "ending\n"


@pytest.mark.parametrize(
    "loop",
    ["while True: Slow(queue).run()", "yoke.search(yoke.SearchSpace(A=range(3000)), lambda _: time.sleep(0.001))"],
)
def test_exit_leaves_a_daemon_thread_that_yoke_has_called_back(run_program, loop):
    printed = run_program(f"""
        class Slow(yoke.Operation):
            def enqueue(self):
                time.sleep(0.001)
        def work():
            {loop}
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.1)
        print("ending")""")
    assert printed == "ending\n"


def test_exit_ends_a_chain_of_callbacks(run_program):
    printed = run_program("""
        def again(error):
            queue.marker().on_complete(again)
        again(None)
        print("ending")""")
    assert printed == "ending\n"


def run_after_import(program):
    start = "import logging, os, signal, sys, time, yoke\n"
    return subprocess.run([sys.executable, "-c", start + program], capture_output=True, text=True, timeout=300)


def test_ctrl_c_ends_an_exit_that_waits_for_a_callback():
    ended = run_after_import("""
def slow(error):
    time.sleep(1)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(100)
yoke.CommandQueue(yoke.Context(yoke.default_device())).marker().on_complete(slow)
print("ending")""")
    assert (ended.returncode, ended.stdout) == (130, "ending\n")


def test_a_child_that_is_forked_before_the_first_use_has_its_callbacks_and_its_log():
    ended = run_after_import("""
if os.fork() != 0:
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
logging.basicConfig(level=logging.DEBUG)
queue = yoke.CommandQueue(yoke.Context(yoke.default_device()))
queue.marker().on_complete(lambda error: (time.sleep(0.3), print("called")))""")
    assert (ended.returncode, ended.stdout) == (0, "called\n")
    assert ":yoke:" in ended.stderr


def test_a_forked_child_gets_an_error_and_ends(run_program):
    printed = run_program("""
        spin(30_000_000)
        queue.marker().on_complete(lambda error: None)
        if os.fork() == 0:
            try:
                queue.finish()
            except yoke.Error as error:
                print("forked" in str(error))
            sys.exit(0)
        print(os.wait()[1])
        queue.finish()""")
    assert printed == "True\n0\n"


def test_a_callback_may_use_yoke(queue):
    x = yoke.Array.full(queue, 3, 7, np.int32)
    results = queues.Queue()
    queue.marker().on_complete(lambda error: results.put(x.get(queue).tolist()))
    assert results.get(timeout=300) == [7] * 3


def test_threads_share_a_context_and_a_queue(queue):
    def count_up(start):
        x = yoke.Array.full(queue, 99, start, np.int32)
        with queue.record() as step:
            queue.eval(x + 1, out=x)
        for _ in range(100):
            step.replay(queue)
            queue.eval(x + 1, out=x)
        return set(x.get(queue).tolist())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count_up, range(8))) == [{start + 200} for start in range(8)]


def test_the_log_goes_to_logging(context, caplog, capfd):
    records = queues.Queue()
    handler = logging.handlers.QueueHandler(records)
    logging.getLogger("yoke").addHandler(handler)
    with caplog.at_level(logging.DEBUG, "yoke"):
        context.compile("KERNEL void logged(int x) {}", name="100%s.kernel")
        while "100%s.kernel: compiled" not in (record := records.get(timeout=60)).getMessage():
            pass
    logging.getLogger("yoke").removeHandler(handler)
    assert record.levelno == logging.DEBUG
    # A program's own thread may hold a lock that the handler needs.
    assert record.thread != threading.get_ident()
    assert "compiled" not in capfd.readouterr().err
