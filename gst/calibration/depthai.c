/* The EEPROM of Luxonis's OAK cameras, as DepthAI saves it. A camera is known by its socket. */
#include "calibration/formats.h"
#include "calibration/lenses.h"

#define MAX_CAMERAS 16

/* The list has pairs of a socket and a camera. */
static const GcvNode *
find_camera (const GcvNode *list, gdouble socket)
{
  gdouble sockets[MAX_CAMERAS];
  const gint count = gcv_node_scan (list, sockets, MAX_CAMERAS);

  for (gint i = 0; i < MIN (count, MAX_CAMERAS); i++)
    if (sockets[i] == socket)
      return gcv_node_find_item (list, i);
  return NULL;
}

static gboolean
read_camera (const GcvReading *reading, const GcvNode *node, GcvRigCamera *camera, GError **error)
{
  const GcvNode *type = gcv_node_find (node, "cameraType");
  gdouble model = 0;

  if (type && !gcv_node_read (type, NULL, &model, 1, error))
    return FALSE;
  if (type && model != 0 && model != 1)
    return gcv_node_fail (type, error,
        "is \"%.40s\", which is not supported. Calibrate with the perspective or the fisheye model",
        type->text->str);
  camera->lens.model = model == 1 ? GCV_LENS_FISHEYE : GCV_LENS_PINHOLE;
  return gcv_read_camera_matrix (node, "intrinsicMatrix", &camera->lens.pinhole, error)
      && gcv_read_distortion (node, "distortionCoeff", &camera->lens, error)
      && gcv_read_size (reading, node, "width", "height", camera, error);
}

/* Each camera is placed against one other. This follows those links from *@node to @goal or to
 * their end, and gives the pose from there into the camera that it began with. */
static gboolean
follow_links (const GcvNode *list, const GcvNode **node, const GcvNode *goal, GcvTransform *pose,
    GError **error)
{
  *pose = (GcvTransform){ .rotation = GCV_IDENTITY };
  for (gint i = 0; i < MAX_CAMERAS && *node != goal; i++) {
    gdouble socket = 0;
    GcvTransform step;

    if (!gcv_node_read (*node, "extrinsics/toCameraSocket", &socket, 1, error))
      return FALSE;
    if (!find_camera (list, socket))
      break;
    if (!gcv_read_rotation (*node, "extrinsics/rotationMatrix", &step.rotation, error)
        || !gcv_read_vector (*node, "extrinsics/translation", &step.translation, error))
      return FALSE;
    *pose = gcv_transform_chain (gcv_transform_invert (step), *pose);
    *node = find_camera (list, socket);
  }
  return TRUE;
}

static gboolean
read_depthai (GcvReading *reading, GError **error)
{
  const GcvNode *file = reading->files[0], *list = gcv_node_find (file, "cameraData"), *nodes[2];
  gdouble sockets[2] = { reading->numbers[0], reading->numbers[1] };

  if (!reading->numbers_given
      && !gcv_node_read_scalars (file, "stereoRectificationData/",
          "leftCameraSocket rightCameraSocket", 2, sockets, error))
    return FALSE;
  for (gint side = 0; side < 2; side++) {
    nodes[side] = find_camera (list, sockets[side]);
    if (!nodes[side])
      return gcv_node_fail (file, error,
          "has no camera on socket %g. Set calibration-cameras to the two sockets, such as 1,2",
          sockets[side]);
    if (!read_camera (reading, nodes[side], &reading->cameras[side], error))
      return FALSE;
  }
  return follow_links (list, &nodes[0], nodes[1], &reading->cameras[0].pose, error)
      && follow_links (list, &nodes[1], nodes[0], &reading->cameras[1].pose, error)
      && (nodes[0] == nodes[1]
          || gcv_node_fail (file, error,
              "does not place the two cameras against each other. Calibrate them as a pair"));
}

const GcvFormat gcv_depthai_format = { "DepthAI", read_depthai, 1, 0.01, TRUE };
