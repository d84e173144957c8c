"""A camera's pose in the axes of REP 103, and continuous as REP 105 wants it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..motion import Pose

Vector = NDArray[np.float64]

# From optical axes to the body's.
AXES = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])
UNKNOWN = 1e6 * np.eye(6)


@dataclass(frozen=True)
class Body:
    position: Vector
    # The quaternion x, y, z, w.
    orientation: Vector

    @classmethod
    def from_optical(cls, position: Vector, orientation: Vector) -> "Body":
        return cls(AXES @ position, np.append(AXES @ orientation[:3], orientation[3]))

    @property
    def rotation(self) -> Vector:
        cross = np.cross(np.eye(3), self.orientation[:3])
        return np.asarray(np.eye(3) + 2 * (self.orientation[3] * cross + cross @ cross))

    def then(self, step: "Body") -> "Body":
        (*u, a), (*v, b) = self.orientation, step.orientation
        turned = np.append(a * np.array(v) + b * np.array(u) + np.cross(u, v), a * b - np.dot(u, v))
        return Body(self.position + self.rotation @ step.position, turned / np.linalg.norm(turned))


def turn_covariance(rotation: Vector, covariance: Vector) -> Vector:
    both = np.kron(np.eye(2), rotation)
    return np.asarray(both @ covariance @ both.T)


class Trajectory:
    def __init__(self) -> None:
        self.body = self.origin = Body(np.zeros(3), np.array([0.0, 0, 0, 1]))
        self.twist: Vector = np.zeros(6)
        self.pose_covariance = self.twist_covariance = UNKNOWN
        self.time = 0

    def add(self, pose: Pose, time: int) -> None:
        before, seconds = self.body, (time - self.time) / 1e9
        # The pipeline's pose starts afresh after a seek.
        if pose.frames == 0:
            self.origin = before
        self.body, self.time = (
            self.origin.then(Body.from_optical(pose.position, pose.orientation)),
            time,
        )

        covariance = turn_covariance(AXES, pose.covariance)
        self.pose_covariance = turn_covariance(before.rotation, covariance)
        self.twist, self.twist_covariance = np.zeros(6), UNKNOWN
        if pose.state == "tracking" and pose.frames > 0 and seconds > 0:
            step = Body.from_optical(pose.step_position, pose.step_orientation)
            axis, cosine = np.split(step.orientation * np.copysign(1, step.orientation[3]), [3])
            turn = 2 * axis / np.sinc(np.arctan2(np.linalg.norm(axis), cosine) / np.pi)
            self.twist = np.append(step.position @ step.rotation, turn) / seconds
            self.twist_covariance = turn_covariance(step.rotation.T, covariance) / seconds**2
