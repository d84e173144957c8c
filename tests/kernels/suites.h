#pragma once

void add_sgm_tests (void);
