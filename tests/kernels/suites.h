#pragma once

#include "kernels/variants.h"

#include <glib.h>

G_BEGIN_DECLS

void add_aligner_tests (void);
void add_bilateral_tests (void);
void add_compare_tests (void);
void add_configure_tests (void);
void add_correction_tests (void);
void add_error_tests (void);
void add_fast_tests (void);
void add_flow_tests (void);
void add_graph_tests (void);
void add_guided_tests (void);
void add_lattice_tests (void);
void add_mask_tests (void);
void add_odometry_tests (void);
void add_picture_tests (void);
void add_thread_tests (void);
void add_tracker_tests (void);
void add_rectifier_tests (void);
void add_refiner_tests (void);
void add_depth_filter_tests (void);
void add_reshape_tests (void);
void add_segtree_tests (void);
void add_sgm_tests (void);
void add_sgm_stage_tests (void);

G_END_DECLS
