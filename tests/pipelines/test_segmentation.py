"""The segmentation tree against known answers, SciPy and the human segmentations of BSDS500."""

from itertools import pairwise

import numpy as np
import pytest
from launching import launch, read_lines, read_png
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from segtree_api import hierarchy

KNOWN_ANSWERS = {
    "castle": [581680, 147028, 31414, 6355, 1435, 330, 83, 23, 5, 1],
    "segtree-sample": [338341, 79482, 16693, 3469, 748, 150, 34, 7, 3, 1],
}
# scikit-image's, with n_segments set for each photo so that it has about 400 regions.
SLIC = {"accuracy": 94.62, "recall": 83.83, "borders": 14.9}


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
    overlap = np.bincount(labels.ravel() * 400 + truth.ravel(), minlength=400 * 400)
    near = ndimage.maximum_filter(boundaries(labels), 5)
    return overlap.reshape(-1, 400).max(axis=1).sum() / truth.size, near[boundaries(truth)].mean()


def score_photo(labels, photo, part=np.s_[:]):
    """In percent: both scores over the photo's human segmentations, and the pixels on a border."""
    truths = photo.parent.glob(f"{photo.stem}_gt*.png")
    scores = np.mean([score(labels, read_png(truth, "L")[part]) for truth in truths], axis=0)
    return 100 * np.append(scores, boundaries(labels).mean())


def score_bsds500(folder, scratch, properties):
    scores = [
        score_photo(cut_file(photo, scratch, f"regions=400 {properties}"), photo)
        for photo in folder.glob("*.jpg")
    ]
    accuracy, recall, borders = np.mean(scores, axis=0)
    print(f"{properties}: ASA {accuracy:.2f}, boundary recall {recall:.2f}, borders {borders:.2f}")
    return accuracy, recall, borders


def test_bsds500(backend, data, tmp_path):
    accuracy, recall, _ = score_bsds500(data("bsds500"), tmp_path, f"backend={backend}")
    assert accuracy >= 96.0
    assert recall >= 93.0


def test_compact_regions_beat_slic(backend, data, tmp_path):
    accuracy, recall, borders = score_bsds500(
        data("bsds500"), tmp_path, f"backend={backend} compactness=20"
    )
    assert accuracy >= SLIC["accuracy"] + 1
    assert recall >= SLIC["recall"]
    assert borders <= SLIC["borders"]


def cut_video(source, shape, folder, properties, **paths):
    """Each frame's labels, and its regions from the JSON."""
    launch(
        f"{source} ! cudasegtree output=labels {properties} ! tee name=t "
        "t. ! queue ! filesink location={folder}/labels "
        "t. ! queue ! visionjsonenc ! filesink location={folder}/regions",
        folder=folder,
        **paths,
    )
    labels = np.fromfile(folder / "labels", np.uint16).reshape(-1, *shape).astype(int)
    return labels, [line["regions"] for line in read_lines(folder / "regions")]


@pytest.mark.parametrize("compactness", [0, 20])
def test_a_still_scene_keeps_its_regions(backend, data, tmp_path, compactness):
    rig = data("rigs/euroc")
    frames, regions = cut_video(
        "multifilesrc location={rig}/left_%03d.png caps=image/png,framerate=20/1 ! pngdec",
        read_png(rig / "left_000.png").shape,
        tmp_path,
        f"backend={backend} temporal=true compactness={compactness}",
        rig=rig,
    )
    found_again = 100 * np.mean([score(b, a)[1] for a, b in pairwise(frames[3:])])
    kept = 100 * np.mean(frames[3:-1] == frames[4:])
    print(f"{found_again:.1f}% of borders are found again, {kept:.1f}% of pixels keep their number")
    assert found_again >= 96
    assert kept >= 85
    assert {region["age"] for region in regions[0]} == {1}
    assert np.median([region["age"] for region in regions[-1]]) == len(frames)


@pytest.mark.parametrize("compactness", [0, 20])
def test_regions_follow_a_pan(backend, data, tmp_path, compactness):
    """A noisy camera pans by 2.5 pixels a frame, and comes to rest on the photo."""
    photo = min(data("bsds500").glob("*.jpg"))
    part = np.s_[:320, :320]
    picture, random = read_png(photo, "RGB").astype(float), np.random.default_rng(0)
    video = [
        ndimage.shift(picture, (0, -2.5 * i, 0), order=1, mode="mirror") for i in range(8, -1, -1)
    ]
    noisy = [frame[part] + random.normal(0, 1.5, frame[part].shape) for frame in video]
    np.clip(noisy, 0, 255).astype(np.uint8).tofile(tmp_path / "video")
    followed, fresh = (
        cut_video(
            "filesrc location={folder}/video ! rawvideoparse format=rgb width=320 height=320",
            (320, 320),
            tmp_path,
            f"backend={backend} temporal={temporal} compactness={compactness}",
        )[0]
        for temporal in ("true", "false")
    )
    kept = 100 * np.mean(followed[:-2, :, :-5] == followed[2:, :, 5:])
    loss = score_photo(fresh[-1], photo, part)[0] - score_photo(followed[-1], photo, part)[0]
    print(f"{kept:.1f}% of points keep their number for two frames, and ASA loses {loss:.2f}")
    assert kept >= 80
    assert loss <= 0.5
