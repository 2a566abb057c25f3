#pragma once

// Checks that a choice made on some networks and motions holds on one that had no say in it.

#include "bench/screen/cases.hpp"

namespace legato::bench {

/// Leaves out each network in turn, picks the price of a glitch on the others, and scores the one left out at that
/// price. Then the same for motions. The price picked is the lowest that keeps glitches to `most_glitches`.
void print_left_out_price(const ScreenCases& cases, const Scores& most_glitches);

/// Writes the score of every case as CSV.
void save_scores(const ScreenCases& cases, const Scores& scores, const std::string& file);

/// Compares with the saved scores of the same cases, from before a change to the library. For each network and motion,
/// it tells what the change gains without that one, and on that one alone.
void print_against(const ScreenCases& cases, const Scores& scores, const std::string& file);

} // namespace legato::bench
