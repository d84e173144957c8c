#pragma once

void add_fast_tests (void);
void add_lattice_tests (void);
void add_segtree_tests (void);
void add_sgm_tests (void);
