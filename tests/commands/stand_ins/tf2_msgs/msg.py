"""PyPI has no tf2_msgs. This sends a message's first transform as the real type that it has."""

from geometry_msgs.msg import TransformStamped


class TFMessage(TransformStamped):
    def _take_first(self, transforms):
        for name in ("header", "child_frame_id", "transform"):
            setattr(self, name, getattr(transforms[0], name))

    transforms = property(fset=_take_first)
