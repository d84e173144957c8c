/* Where a real camera sees a ray, in the models of OpenCV, Kalibr and Basalt. */
#pragma once

#include "rig/geometry.h"

#define GCV_MAX_DISTORTION_TERMS 14

/* Pixel centres lie at whole numbers. */
typedef struct {
  gdouble focal_x, focal_y, center_x, center_y;
} GcvPinhole;

typedef enum {
  /* k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 tau-x tau-y */
  GCV_LENS_PINHOLE,
  /* k1 k2 k3 k4, on the angle from the axis */
  GCV_LENS_FISHEYE,
  /* Mei's unified model: xi, and then a pinhole's terms */
  GCV_LENS_OMNI,
  /* xi and alpha */
  GCV_LENS_DOUBLE_SPHERE,
  /* alpha and beta */
  GCV_LENS_EXTENDED_UNIFIED,
} GcvLensModel;

typedef struct {
  GcvPinhole pinhole;
  gdouble distortion[GCV_MAX_DISTORTION_TERMS];
  GcvLensModel model;
  /* 0 where the model has none. */
  gdouble xi, alpha, beta;
  /* As a share of focal_x. Of OpenCV's models, only the omni one rectifies with it. */
  gdouble skew;
} GcvLens;

/* A lens, with what follows from it for every ray. */
typedef struct {
  GcvLens lens;
  GcvMatrix tilt;
  /* The cosine of the angle past which the polynomial turns back, and would show ghosts. */
  gdouble min_cosine;
} GcvProjector;

/* The same camera with its picture resized. */
GcvPinhole gcv_pinhole_scale (GcvPinhole pinhole, gdouble scale_x, gdouble scale_y);
GcvVector gcv_pinhole_ray (const GcvPinhole *pinhole, gdouble x, gdouble y);

gboolean gcv_lens_is_ideal (const GcvLens *lens);
/* The ray of a pixel that is so near the axis that distortion does not matter. */
GcvVector gcv_lens_paraxial_ray (const GcvLens *lens, gdouble x, gdouble y);

void gcv_projector_init (GcvProjector *self, const GcvLens *lens);
/* FALSE for a ray that the lens cannot see. */
gboolean gcv_project (const GcvProjector *self, GcvVector ray, gdouble *x, gdouble *y);
