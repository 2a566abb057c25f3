#ifndef LEGATO_TESTS_CHECK_H
#define LEGATO_TESTS_CHECK_H

#include <legato/legato.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MS LEGATO_MILLISECOND

/// Ends the test with a failure, unless the condition holds.
#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))
#define CHECK_NEAR(value, expected, tolerance) CHECK(fabs((double)(value) - (double)(expected)) <= (tolerance))

#if defined(__GNUC__)
__attribute__((noreturn))
#endif
void fail(const char* condition, const char* file, int line);

/// What an allocator has been asked for.
typedef struct Heap {
    size_t allocations;
    size_t bytes; ///< In use.
    size_t limit; ///< It refuses this allocation and all later ones, counted from 1. 0 for no limit.
} Heap;

/// It also refuses any block of over 256 MiB.
legato_allocator counting_allocator(Heap* heap);

/// A stamp with no epoch.
legato_stamp stamp_at(legato_game_time time);

/// A state for small tests.
typedef struct Dot {
    float x;
} Dot;
/// Its one field is linear and measured.
legato_layout dot_layout(void);

void test_match(void);
void test_bad_layouts(void);
void test_bad_options(void);
void test_slips(void);
void test_out_of_memory(void);
void test_struct_sizes(void);
void test_peers(void);
void test_predicted_world(void);
void test_types(void);
void test_small_states(void);
void test_crowd(void);
void test_smoothing(void);
void test_ticks(void);
void test_recording(void);
void test_rhythm(void);
void test_replay(void);
void test_server_events(void);
void test_batch(void);

#endif
