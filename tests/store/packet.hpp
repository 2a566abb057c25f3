#pragma once

// The plain data that goes into the stores and into the model, and that comes out of them.

#include <legato/core/absence.hpp>
#include <legato/core/pose.hpp>
#include <legato/core/sample.hpp>

#include <map>
#include <vector>

namespace legato::test::store {

/// Ids run from 1 to one less than this. That fills two of the widest vectors, and part of a third.
inline constexpr int id_limit = 40;

struct Body {
    Vec3 position{};
    Vec3 velocity{};
    Quat rotation{};
    int parent = 0; ///< 0 is none.
    int stance = 0; ///< It has no rule, so it steps.

    friend bool operator==(const Body&, const Body&) = default;
};

struct Update {
    int id = 0;
    Body body{};
    Marks marks{};
};

struct Death {
    int id = 0;
    GameTime time{};
};

struct Packet {
    GameTime time{};
    std::vector<Update> updates{};
    std::vector<Death> deaths{};
    Absent absent{};
    bool deaths_first = false; ///< The order in which the game reads it.
};

/// An entity on screen.
struct Seen {
    Body body{};
    Source source = Source::none;
    bool orphaned = false;
};

using Picture = std::map<int, Seen>;

struct Settings {
    /// The rules declare the velocity, and blend along Hermite curves. Otherwise they know of no velocity.
    bool curved = false;
    ReadMode mode = ReadMode::hold;
    bool smoothing = false;
    bool place_orphans = false;
    std::size_t capacity = 32;
    Duration max_extrapolation = std::chrono::milliseconds{120};
    Duration max_guess = std::chrono::seconds{1};
};

} // namespace legato::test::store
