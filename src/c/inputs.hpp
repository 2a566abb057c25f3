#pragma once

// Runs of inputs, between the game's arrays and the spans that the C++ classes take and give.

#include "convert.hpp"
#include "state.hpp"

#include <legato/core/detail/base/saturate.hpp>

namespace legato::c {

/// The most inputs that go into one push. A longer run is pushed in parts.
inline constexpr std::size_t inputs_at_once = 256;

/// Calls `push(first_tick, span)` for the run, and gives the outcome of its newest part.
template <class Push>
legato_outcome push_inputs(StateArray& scratch, const legato_inputs& inputs, Push push) {
    if (inputs.items == nullptr || inputs.count > Check::most) return LEGATO_INVALID;
    std::size_t done = 0;
    while (true) {
        const std::size_t count = (std::min)(inputs.count - done, scratch.capacity());
        const Outcome outcome = push(detail::add(inputs.first_tick, static_cast<std::int64_t>(done)),
                                     scratch.unpack(inputs.items, done, count));
        done += count;
        if (done == inputs.count || outcome == Outcome::premature) return to_c(outcome);
    }
}

/// The newest `limit` of some PendingInputs.
template <class Pending>
legato_inputs pack_inputs(const StateArray& scratch, const Pending& pending, std::size_t limit) noexcept {
    const Pending newest = pending.newest((std::min)(limit, scratch.capacity()));
    return {newest.first_tick, scratch.pack(newest.inputs), newest.inputs.size()};
}

} // namespace legato::c
