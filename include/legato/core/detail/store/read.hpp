#pragma once

// From two snapshots and a time to a drawn state. This is the only scalar read, so all views agree to the last bit.

#include <legato/core/blend.hpp>
#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/sample.hpp>

#include <algorithm>

namespace legato::detail {

/// The snapshots around a time, which lies in [a.time, b.time). Before the oldest snapshot, `a` is that one.
template <class State>
struct Bracket {
    const Snapshot<State>* a = nullptr;
    const Snapshot<State>* b = nullptr; ///< Null if there is nothing to move toward.

    /// A read at `time` uses a snapshot that is marked as a rest.
    [[nodiscard]] constexpr bool rests(GameTime time) const noexcept {
        return a->marks.at_rest || (b != nullptr && b->marks.at_rest && time != a->time);
    }
};

/// What a read does where it has nothing to blend toward.
template <class State>
struct ReadOptions {
    Duration reach{};             ///< How far to extrapolate. Zero holds.
    const State* rates = nullptr; ///< Stands in for the velocities that the rules declare.
    bool at_rest = false;         ///< Read as a rest, though neither snapshot is marked as one.
};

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

/// Carries a snapshot on to `time`, for at most `reach`.
template <const auto& Rules, class State>
constexpr Source read_past(State& out, const Snapshot<State>& last, GameTime time, Duration reach,
                           const State* rates = nullptr) {
    out = last.state;
    if (time == last.time) return Source::interpolated;
    if (reach <= Duration::zero() || (rates == nullptr && !has_velocity<Rules>(out))) return Source::held;

    const Duration ahead = sub(time, last.time);
    const double seconds = to_seconds((std::min)(ahead, reach));
    if (rates != nullptr)
        rule<State, Rules>.displace(out, *rates, seconds);
    else
        rule<State, Rules>.extrapolate(out, seconds);
    return ahead <= reach ? Source::extrapolated : Source::held;
}

/// The state at `time`. Before a teleport it is as if `b` had not come yet. An entity at rest stands exactly still,
/// and leaves its rest in a straight line, whatever its velocity says.
template <const auto& Rules, class State>
constexpr Source read_state(State& out, Bracket<State> around, GameTime time, ReadOptions<State> options = {}) {
    const auto [a, b] = around;
    if (time < a->time) [[unlikely]] {
        out = a->state;
        return Source::clamped;
    }
    const bool at_rest = options.at_rest || around.rests(time);
    if (b == nullptr || time == a->time || !joined<Rules>(*a, *b))
        return read_past<Rules>(out, *a, time, at_rest ? Duration::zero() : options.reach,
                                b == nullptr ? options.rates : nullptr);

    if (at_rest && rule<State, Rules>.same(a->state, b->state)) {
        out = a->state;
    } else {
        Between at = between(a->time, b->time, time);
        at.at_rest = at_rest;
        mix_into<Rules>(out, a->state, b->state, at);
    }
    return Source::interpolated;
}

/// `read_state` would do no more than `mix_into`, from one snapshot to the other.
template <const auto& Rules, class State>
constexpr bool blends_freely(Bracket<State> around, GameTime time) {
    const auto [a, b] = around;
    return b != nullptr && a->time < time && !a->marks.at_rest && !b->marks.at_rest && joined<Rules>(*a, *b);
}

/// `read_state`, with the stamps that were used.
template <const auto& Rules, class State>
LEGATO_FLATTEN constexpr void read_sample(Sample<State>& out, Bracket<State> around, GameTime time,
                                          ReadOptions<State> options = {}) {
    out.from = around.a->time;
    out.to = around.b != nullptr && time != around.a->time ? around.b->time : around.a->time;
    out.source = read_state<Rules>(out.state, around, time, options);
}

/// The bracket of `time` in a ring of snapshots that is not empty.
template <class State, class Ring>
constexpr Bracket<State> bracket_in(const Ring& ring, GameTime time) noexcept {
    const std::size_t passed = ring.count_until(time);
    if (passed == 0) return {&ring[0]};
    return {&ring[passed - 1], passed < ring.size() ? &ring[passed] : nullptr};
}

} // namespace legato::detail
