"""The fields of the ROS 2 messages that we write, for an MCAP file to carry."""

FIELDS = {
    "builtin_interfaces/Time": "int32 sec, uint32 nanosec",
    "std_msgs/Header": "builtin_interfaces/Time stamp, string frame_id",
    "geometry_msgs/Point": "float64 x, float64 y, float64 z",
    "geometry_msgs/Vector3": "float64 x, float64 y, float64 z",
    "geometry_msgs/Quaternion": "float64 x, float64 y, float64 z, float64 w",
    "geometry_msgs/Pose": "geometry_msgs/Point position, geometry_msgs/Quaternion orientation",
    "geometry_msgs/PoseWithCovariance": "geometry_msgs/Pose pose, float64[36] covariance",
    "geometry_msgs/Twist": "geometry_msgs/Vector3 linear, geometry_msgs/Vector3 angular",
    "geometry_msgs/TwistWithCovariance": "geometry_msgs/Twist twist, float64[36] covariance",
    "geometry_msgs/Transform": "geometry_msgs/Vector3 translation, "
    "geometry_msgs/Quaternion rotation",
    "geometry_msgs/TransformStamped": "std_msgs/Header header, string child_frame_id, "
    "geometry_msgs/Transform transform",
    "tf2_msgs/TFMessage": "geometry_msgs/TransformStamped[] transforms",
    "nav_msgs/Odometry": "std_msgs/Header header, string child_frame_id, "
    "geometry_msgs/PoseWithCovariance pose, geometry_msgs/TwistWithCovariance twist",
    "sensor_msgs/Image": "std_msgs/Header header, uint32 height, uint32 width, string encoding, "
    "uint8 is_bigendian, uint32 step, uint8[] data",
    "sensor_msgs/RegionOfInterest": "uint32 x_offset, uint32 y_offset, uint32 height, "
    "uint32 width, bool do_rectify",
    "sensor_msgs/CameraInfo": "std_msgs/Header header, uint32 height, uint32 width, "
    "string distortion_model, float64[] d, float64[9] k, float64[9] r, float64[12] p, "
    "uint32 binning_x, uint32 binning_y, sensor_msgs/RegionOfInterest roi",
    "sensor_msgs/PointField": "string name, uint32 offset, uint8 datatype, uint32 count",
    "sensor_msgs/PointCloud2": "std_msgs/Header header, uint32 height, uint32 width, "
    "sensor_msgs/PointField[] fields, bool is_bigendian, uint32 point_step, uint32 row_step, "
    "uint8[] data, bool is_dense",
    "stereo_msgs/DisparityImage": "std_msgs/Header header, sensor_msgs/Image image, float32 f, "
    "float32 t, sensor_msgs/RegionOfInterest valid_window, float32 min_disparity, "
    "float32 max_disparity, float32 delta_d",
}


def define(name: str) -> str:
    """The message's definition, and then those of the messages within it."""
    names = [name]
    for known in names:
        used = (field.split()[0].removesuffix("[]") for field in FIELDS[known].split(", "))
        names += [other for other in dict.fromkeys(used) if other in FIELDS and other not in names]
    texts = [
        f"MSG: {known}\n" * (known != name) + FIELDS[known].replace(", ", "\n") for known in names
    ]
    return f"\n{'=' * 80}\n".join(texts) + "\n"
