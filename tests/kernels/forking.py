"""Uses the kernels in forked children: forking.py BUILD_TREE CASE. A hang ends in an alarm."""

import ctypes
import importlib
import multiprocessing
import os
import signal
import sys
import threading
import traceback

import numpy as np

import triarch

triarch.__path__.append(f"{sys.argv[1]}/python/triarch")
KEYS = np.random.default_rng(0).integers(1000, size=200_000)
ORDER = np.argsort(KEYS, kind="stable")


def use_kernels(count=200_000):
    kernels = importlib.import_module("triarch.kernels")
    keys, sums = KEYS[:count], np.zeros(1000)
    kernels.scatter_add(sums, keys, 1)
    kernels.ScatterPlan(keys, 1000).add(sums, np.ones(count))
    assert np.array_equal(sums, 2 * np.bincount(keys, minlength=1000))
    assert np.array_equal(kernels.argsort(keys), ORDER[count > ORDER])
    return count


def in_a_child(work):
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status == 0, "the child hung" if status == -signal.SIGALRM else status
        return
    signal.alarm(60)
    try:
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def after_the_parent_used_them():
    use_kernels()
    in_a_child(lambda: (use_kernels(), in_a_child(use_kernels)))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(use_kernels, [150_000, 200_000]).get(60) == [150_000, 200_000]
    use_kernels()


def first_loaded_after_another_library_used_openmp():
    nothing = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None)
    ctypes.CDLL("libgomp.so.1").GOMP_parallel(nothing, None, 3, 0)
    in_a_child(use_kernels)


def while_other_threads_use_them():
    use_kernels()
    kernels, done = sys.modules["triarch.kernels"], threading.Event()

    def keep_calling():
        keys = np.arange(2)
        while not done.is_set():
            kernels.sort(keys)

    threads = [threading.Thread(target=keep_calling) for _ in range(4)]
    for thread in threads:
        thread.start()
    try:
        for _ in range(300):
            in_a_child(lambda: kernels.sort(np.arange(2)))
    finally:
        done.set()


globals()[sys.argv[2]]()
print("the children finished")
