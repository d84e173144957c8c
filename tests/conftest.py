"""Fixtures for the tests that run gst-launch-1.0 as a user would."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from launching import launch

sys.modules |= dict.fromkeys(os.environ.get("GCV_SKIP_MODULES", "").split())


@pytest.fixture(scope="session")
def gpu_trouble():
    try:
        launch("stereotestsrc num-buffers=1 ! cudasgm backend=cuda ! fakesink")
    except subprocess.CalledProcessError as error:
        if "driver" in error.stderr or "without CUDA" in error.stderr:
            return error.stderr.splitlines()[0]
        raise
    return None


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    trouble = request.param == "cuda" and request.getfixturevalue("gpu_trouble")
    if trouble and os.environ.get("GCV_REQUIRE_GPU", "0") != "0":
        pytest.fail(f"GCV_REQUIRE_GPU is set: {trouble}")
    if trouble:
        pytest.skip(f"{request.node.name}: no GPU")
    return request.param


@pytest.fixture
def data():
    """Returns a function that finds a folder or file of the public test data, or skips."""

    def find(name):
        path = Path(os.environ.get("GCV_TEST_DATA", "/nonexistent"), name)
        if not path.exists():
            pytest.skip(f"GCV_TEST_DATA has no {name}")
        return path

    return find


@pytest.fixture
def photos():
    """The folder of scikit-image's sample pictures."""
    return Path(pytest.importorskip("skimage").__file__).parent / "data"
