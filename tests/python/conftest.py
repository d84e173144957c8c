import importlib
import os

import gcv
import numpy as np
import pytest


class Library:
    """Moves NumPy's arrays to one of the places that the engines take them from, and back."""

    def __init__(self, name):
        module, _, self.device = name.partition("-")
        if self.device == "cuda" and os.environ.get("GCV_REQUIRE_GPU", "0") != "0":
            self.module = importlib.import_module(module)
            return
        self.module = pytest.importorskip(module)
        if self.device == "cuda" and not pytest.importorskip("torch").cuda.is_available():
            pytest.skip("no GPU")

    def put(self, array):
        if self.module.__name__ == "torch":
            return self.module.tensor(np.array(array), device=self.device)
        return self.module.array(array)

    def get(self, array):
        assert type(array) is type(self.put([0]))
        if self.module.__name__ == "torch":
            assert array.device.type == self.device
            return array.cpu().numpy()
        return array.get() if self.device == "cuda" else array


@pytest.fixture(params=["numpy-cpu", "torch-cpu", "torch-cuda", "cupy-cuda"])
def library(request):
    return Library(request.param)


@pytest.fixture(params=["torch-cpu", "torch-cuda"])
def tensors(request):
    return Library(request.param)


@pytest.fixture(params=["torch-cuda", "cupy-cuda"])
def gpu(request):
    return Library(request.param)


@pytest.fixture(scope="session")
def pairs():
    """Four frames of the room, each as its left and right view."""
    source = "stereotestsrc camera=fly num-buffers=4 ! video/x-raw,width=404,height=150"
    return [np.hsplit(frame.picture, 2) for frame in gcv.frames(source)]
