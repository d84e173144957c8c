#pragma once

void add_alignment_tests (void);
void add_backend_tests (void);
void add_backlog_tests (void);
void add_buffer_tests (void);
void add_chain_tests (void);
void add_cudadepthfilter_tests (void);
void add_cudafast_tests (void);
void add_cudaframecompare_tests (void);
void add_cudapermuto_tests (void);
void add_cudasegtree_tests (void);
void add_cudasgm_tests (void);
void add_input_watch_tests (void);
void add_live_tests (void);
void add_meta_tests (void);
void add_pad_tests (void);
void add_pairing_tests (void);
void add_rectify_tests (void);
void add_registration_tests (void);
void add_render_tests (void);
void add_rtp_tests (void);
void add_seeking_tests (void);
void add_stereotestsrc_tests (void);
