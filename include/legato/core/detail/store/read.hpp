#pragma once

// From snapshots to a drawn state. Every view reads through here, so all of them agree to the last bit.

#include <legato/core/blend.hpp>
#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/sample.hpp>

#include <algorithm>

namespace legato::detail {

/// The marks of two neighbours say that a teleport lies between them.
constexpr bool cut(Marks older, Marks newer) noexcept {
    return newer.teleport || older.teleport_count != newer.teleport_count;
}

/// Where `time` lies in [from, to), with from < to.
constexpr Between between(GameTime from, GameTime to, GameTime time) noexcept {
    const Duration span = sub(to, from);
    return {.t = static_cast<double>(sub(time, from).count()) / static_cast<double>(span.count()), .span = span};
}

/// Two neighbours can be blended as they are. A pose relative to one parent does not mix with one relative to another.
template <const auto& Rules, class State>
constexpr bool joined(const Snapshot<State>& a, const Snapshot<State>& b) {
    if constexpr (RuleType<State, Rules>::has_parent)
        if (!rule<State, Rules>.parent_rule().same_parent(a.state, b.state)) return false;
    return !cut(a.marks, b.marks) && !is_teleport<State, Rules>(a.state, b.state);
}

/// Carries a snapshot on to `time`, for at most `reach`. `rates`, if any, stands in for the declared velocities.
template <const auto& Rules, class State>
constexpr Source read_past(State& out, const Snapshot<State>& last, GameTime time, Duration reach,
                           const State* rates = nullptr) {
    out = last.state;
    if (time == last.time) return Source::interpolated;
    if (reach <= Duration::zero() || (rates == nullptr && !RuleType<State, Rules>::moves)) return Source::held;

    const Duration ahead = sub(time, last.time);
    const double seconds = to_seconds((std::min)(ahead, reach));
    if (rates != nullptr)
        rule<State, Rules>.displace(out, *rates, seconds);
    else
        rule<State, Rules>.extrapolate(out, seconds);
    return ahead <= reach ? Source::extrapolated : Source::held;
}

/// The state at a time in [a.time, b.time). Before a teleport it is as if b had not come yet.
template <const auto& Rules, class State>
constexpr Source read_between(State& out, const Snapshot<State>& a, const Snapshot<State>& b, GameTime time,
                              Duration reach) {
    if (time == a.time || !joined<Rules>(a, b)) return read_past<Rules>(out, a, time, reach);
    mix_into<Rules>(out, a.state, b.state, between(a.time, b.time, time));
    return Source::interpolated;
}

/// The state at `time`, from a ring that is not empty and has `passed` entries up to then.
template <const auto& Rules, class State, class Ring>
constexpr Source read_state(State& out, const Ring& ring, std::size_t passed, GameTime time, Duration reach = {},
                            const State* rates = nullptr) {
    if (passed == 0) {
        out = ring[0].state;
        return Source::clamped;
    }
    if (passed == ring.size()) return read_past<Rules>(out, ring[passed - 1], time, reach, rates);
    return read_between<Rules>(out, ring[passed - 1], ring[passed], time, reach);
}

/// Reads a ring that is not empty. `reach` is how far to extrapolate; zero holds.
template <const auto& Rules, class State, class Ring>
constexpr void read(Sample<State>& out, const Ring& ring, GameTime time, Duration reach = {},
                    const State* rates = nullptr) {
    const std::size_t passed = ring.count_until(time);
    out.from = ring[passed == 0 ? 0 : passed - 1].time;
    out.to = out.from < time && passed < ring.size() ? ring[passed].time : out.from;
    out.source = read_state<Rules>(out.state, ring, passed, time, reach, rates);
}

} // namespace legato::detail
