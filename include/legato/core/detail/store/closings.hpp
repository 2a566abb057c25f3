#pragma once

#include <legato/core/absence.hpp>
#include <legato/core/detail/store/ring.hpp>

#include <memory_resource>
#include <vector>

namespace legato::detail {

/// The end of a snapshot, with what it means to be missing from it.
struct Closing {
    GameTime time{};
    Absent absent{};
};

/// The latest closings. They are kept because they also hold for entities that a late packet tells of.
using Closings = Ring<std::pmr::vector<Closing>>;

inline Outcome add_closing(Closings& closings, GameTime time, Absent absent) {
    if (absent.meaning == Absent::Meaning::unchanged && absent.baseline >= time) return Outcome::invalid;
    const auto placed = closings.place(time);
    if (placed.entry != nullptr) placed.entry->absent = absent;
    return placed.outcome;
}

} // namespace legato::detail
