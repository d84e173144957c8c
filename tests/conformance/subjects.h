/* The elements that go through the conformance suite, and how tests are added for them. */
#pragma once

#include "support/rig.h"

#define MAX_SETTINGS 3

typedef struct {
  const gchar *name;
  /* The element under test is named "e". BACKEND and DATA stand for the backend and the folder of
   * calibration files. */
  const gchar *description;
  /* The pads for the sources "in" and "second". The first is NULL where a plain link finds it. */
  const gchar *pad, *second_pad;
  /* Whether a result depends on the frame before, and whether frames must have an even height. */
  gboolean remembers, packed;
  /* Whether its two pads may have any two sizes. */
  gboolean mixes_sizes;
  /* Between them they move every property that can change while playing from where it starts. */
  const gchar *settings[MAX_SETTINGS];
} Subject;

typedef struct {
  const Subject *subject;
  const Variant *variant;
} Trial;

/* It ends with one that has no name. */
extern const Subject subjects[];
/* All the engines in a row. */
extern const Subject chain;

/* Adds @test for every subject and variant that it @applies to, or for all if that is NULL. */
void add_trials (
    const gchar *name, void (*test) (const Trial *trial), gboolean (*applies) (const Trial *trial));

gchar *trial_expand (const Trial *trial, const gchar *text);
gboolean trial_uses_cuda (const Trial *trial);
/* Whether the element under test has the common properties. */
gboolean trial_has_backend (const Trial *trial);
gboolean trial_has_two_pads (const Trial *trial);

void add_context_tests (void);
void add_ending_tests (void);
void add_endurance_tests (void);
void add_fault_tests (void);
void add_full_device_tests (void);
void add_integrated_tests (void);
void add_layout_tests (void);
void add_nvmm_tests (void);
void add_property_tests (void);
void add_source_tests (void);
void add_stream_tests (void);
