"""The hierarchy of metric=region, written from docs/cudasegtree.md and not from the code."""

import numpy as np

TO_XYZ = np.array([[1777, 1541, 778], [871, 2929, 296], [73, 448, 3575]])


def to_lab(picture):
    v, t = np.arange(256) / 255, np.arange(16385) / 16384
    g = np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4)
    f = np.where(t > 216 / 24389, np.cbrt(t), (t * 24389 / 27 + 16) / 116)
    linear, root = np.rint(16384 * g).astype(int), np.rint(32768 * f).astype(int)

    fx, fy, fz = np.moveaxis(root[(linear[picture] @ TO_XYZ.T + 2048) // 4096], 2, 0)
    offset = 128 * 32768
    return np.dstack([116 * fy, 500 * (fx - fy) + offset, 200 * (fy - fz) + offset]) // 512


def merge_round(labels, lab):
    area = np.bincount(labels.ravel())
    sums = [np.bincount(labels.ravel(), lab[..., i].ravel()).astype(int) for i in range(3)]
    means = (2 * np.array(sums) + area) // (2 * area)

    first = np.append(labels[:, :-1], labels[:-1])
    second = np.append(labels[:, 1:], labels[1:])
    borders = np.hstack([[first, second], [second, first]])
    region, neighbour = borders[:, borders[0] != borders[1]]
    weight = ((means[:, region] - means[:, neighbour]) ** 2).sum(axis=0)
    order = np.lexsort([neighbour, weight, region])
    numbers, lightest = np.unique(region[order], return_index=True)
    picks = neighbour[order][lightest]

    parents = np.where((picks[picks] == numbers) & (numbers < picks), numbers, picks)
    while np.any(parents[parents] != parents):
        parents = parents[parents]
    return np.unique(parents, return_inverse=True)[1][labels]


def level_labels(picture, level):
    lab = to_lab(picture)
    labels = np.arange(lab[..., 0].size).reshape(lab.shape[:2])
    for _ in range(level + 1):
        labels = merge_round(labels, lab)
    return labels
