"""Nothing that a release made public is lost. The records are in tests/compat."""

import compat_outputs as outputs
import compat_surface as surface
import numpy as np
import pytest
from compat_surface import RECORDS, RELEASES
from launching import ROOT, assert_json_holds, read_lines, read_png


def read_table(path):
    return surface.parse(path.read_text())


def recorded_files(pattern):
    return [
        pytest.param(path, id=f"{release}-{path.stem}")
        for release in RELEASES
        for path in sorted((RECORDS / release).glob(pattern))
    ]


def call_or_skip(function, *arguments):
    try:
        return function(*arguments)
    except surface.Unavailable as reason:
        pytest.skip(str(reason))


@pytest.mark.parametrize("part", surface.PARTS)
@pytest.mark.parametrize("release", RELEASES)
def test_surface(release, part):
    recorded = read_table(RECORDS / release / f"{part}.txt")
    current = call_or_skip(surface.PARTS[part])
    losses = list(surface.losses(recorded, current, read_table(surface.CHANGED_DEFAULTS)))
    assert recorded
    if losses:
        pytest.fail("\n".join([f"Since {release}:", *losses]), pytrace=False)


@pytest.mark.parametrize("frozen", recorded_files("include/gcv/*.h"))
def test_header_still_declares(frozen):
    old, new = (
        call_or_skip(surface.names_from_header, include, f"gcv/{frozen.name}")
        for include in (frozen.parents[1], ROOT / "include")
    )
    assert old - new == set()


@pytest.mark.parametrize(
    ("name", "recorded"),
    [
        pytest.param(name, digest, id=f"{release}-{name}")
        for release in RELEASES
        for name, digest in read_table(RECORDS / release / "outputs.txt").items()
    ],
)
def test_output_bits(backend, tmp_path, name, recorded):
    assert outputs.digest(outputs.run_case(outputs.EXACT[name], backend, tmp_path)) == recorded


@pytest.mark.parametrize("recorded", recorded_files("*.jsonl"))
def test_json(backend, tmp_path, recorded):
    found = read_lines(outputs.run_case(outputs.JSON[recorded.stem], backend, tmp_path))
    assert_json_holds(read_lines(recorded), found, "lines")


@pytest.mark.parametrize("recorded", recorded_files("*.png"))
def test_output_of_floats(backend, tmp_path, recorded):
    old, new = (
        read_png(recorded),
        read_png(outputs.run_approximate(recorded.stem, backend, tmp_path)),
    )
    assert new.shape == old.shape
    errors = np.abs(new.astype(int) - old)
    largest = outputs.APPROXIMATE[recorded.stem][1]
    assert np.mean(errors > 0) <= 0.01
    assert largest is None or errors.max() <= largest
