"""The segmentation tree against known answers, SciPy and the human segmentations of BSDS500."""

import numpy as np
import pytest
from launching import launch, read_png
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from segtree_api import hierarchy

KNOWN_ANSWERS = {
    "castle": [581680, 147028, 31414, 6355, 1435, 330, 83, 23, 5, 1],
    "segtree-sample": [338341, 79482, 16693, 3469, 748, 150, 34, 7, 3, 1],
}


def grid_edges(shape):
    index = np.arange(shape[0] * shape[1]).reshape(shape[:2])
    return np.r_[index[:, :-1].ravel(), index[:-1].ravel()], np.r_[
        index[:, 1:].ravel(), index[1:].ravel()
    ]


def count_connected(labels):
    a, b = grid_edges(labels.shape)
    same = labels.ravel()[a] == labels.ravel()[b]
    graph = sparse.coo_matrix((np.ones(same.sum()), (a[same], b[same])), (labels.size,) * 2)
    return csgraph.connected_components(graph, directed=False)[0]


@pytest.mark.parametrize("name", KNOWN_ANSWERS)
def test_known_answers(backend, data, tmp_path, name):
    photo = data(f"photos/{name}.png")
    _, levels = hierarchy(read_png(photo, "RGB"))
    assert [level.max() + 1 for level in levels] == KNOWN_ANSWERS[name]
    np.testing.assert_array_equal(
        cut_file(photo, tmp_path, f"backend={backend} metric=edge level=2"), levels[2]
    )


def test_is_a_minimum_spanning_tree(photos):
    picture = read_png(photos / "coffee.png", "RGB")
    weight, levels = hierarchy(picture)
    a, b = grid_edges(picture.shape)
    colors = picture.reshape(-1, 3).astype(float)
    # SciPy takes a weight of 0 for no edge.
    graph = sparse.coo_matrix(
        (((colors[a] - colors[b]) ** 2).sum(axis=1) + 1, (a, b)), (len(colors),) * 2
    )
    assert weight == csgraph.minimum_spanning_tree(graph).sum() - (len(colors) - 1)
    assert [count_connected(level) for level in levels] == [level.max() + 1 for level in levels]


def cut_file(photo, folder, properties):
    launch(
        f"filesrc location={{photo}} ! decodebin ! cudasegtree output=labels {properties} ! "
        "pngenc compression-level=1 ! filesink location={out}",
        photo=photo,
        out=folder / "labels.png",
    )
    return read_png(folder / "labels.png").astype(int)


@pytest.mark.parametrize(("regions", "min_size"), [(1, 0), (400, 0), (400, 50), (60000, 0)])
def test_cuts_are_exact_and_connected(backend, photos, tmp_path, regions, min_size):
    labels = cut_file(
        photos / "coffee.png", tmp_path, f"backend={backend} regions={regions} min-size={min_size}"
    )
    assert labels.max() + 1 == count_connected(labels) == regions
    assert np.bincount(labels.ravel()).min() >= min_size


def boundaries(labels):
    edge = np.zeros(labels.shape, bool)
    edge[:, :-1] |= labels[:, :-1] != labels[:, 1:]
    edge[:-1] |= labels[:-1] != labels[1:]
    return edge


def score(labels, truth):
    """Achievable segmentation accuracy, and boundary recall within 2 pixels."""
    overlap = np.bincount(labels.ravel() * 256 + truth.ravel(), minlength=400 * 256)
    near = ndimage.maximum_filter(boundaries(labels), 5)
    return overlap.reshape(-1, 256).max(axis=1).sum() / truth.size, near[boundaries(truth)].mean()


def test_bsds500(backend, data, tmp_path):
    scores = []
    for photo in sorted(data("bsds500").glob("*.jpg")):
        labels = cut_file(photo, tmp_path, f"backend={backend} regions=400")
        truths = photo.parent.glob(f"{photo.stem}_gt*.png")
        scores.append(np.mean([score(labels, read_png(truth, "L")) for truth in truths], axis=0))
    accuracy, recall = 100 * np.mean(scores, axis=0)
    print(f"bsds500: ASA {accuracy:.2f}, boundary recall {recall:.2f}")
    assert accuracy >= 96.0
    assert recall >= 93.0
