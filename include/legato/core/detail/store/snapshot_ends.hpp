#pragma once

#include <legato/core/absence.hpp>
#include <legato/core/detail/store/ring.hpp>

#include <memory_resource>
#include <vector>

namespace legato::detail {

/// A call of `end_snapshot`: all of a snapshot has come, and this is what it means to be missing from it.
struct SnapshotEnd {
    GameTime time{};
    Absent absent{};
};

/// The latest ones. They are kept because they also hold for an entity that a late packet tells of.
using SnapshotEnds = Ring<std::pmr::vector<SnapshotEnd>>;

} // namespace legato::detail
