#pragma once

// Values that several parts of the C interface take or give. `to_c` gives one to the game.

#include "handle.hpp"

#include <legato/core/absence.hpp>
#include <legato/core/foresight.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/sample.hpp>
#include <legato/core/smoothing.hpp>
#include <legato/core/stamp.hpp>
#include <legato/playback/playhead.hpp>

#include <optional>

namespace legato::c {

constexpr GameTime game_time(legato_game_time time) noexcept { return GameTime{Duration{time}}; }
constexpr LocalTime local_time(legato_local_time time) noexcept { return LocalTime{Duration{time}}; }
constexpr std::optional<Duration> unless_unset(legato_duration length) noexcept {
    return length == LEGATO_UNSET ? std::nullopt : std::optional{Duration{length}};
}

constexpr legato_duration to_c(Duration length) noexcept { return length.count(); }
constexpr legato_duration to_c(std::optional<Duration> length) noexcept {
    return length ? to_c(*length) : LEGATO_UNSET;
}
constexpr legato_game_time to_c(GameTime time) noexcept { return time.time_since_epoch().count(); }
constexpr legato_local_time to_c(LocalTime time) noexcept { return time.time_since_epoch().count(); }
constexpr legato_outcome to_c(Outcome outcome) noexcept { return static_cast<legato_outcome>(outcome); }

/// The enumerator of C++ and the constant of C are one number, so each converts to the other by a cast.
template <class Enum, class Constant>
constexpr bool same_number(Enum value, Constant constant) noexcept {
    return static_cast<int>(value) == static_cast<int>(constant);
}
static_assert(same_number(Outcome::full, LEGATO_FULL) && same_number(Source::newest, LEGATO_SOURCE_NEWEST) &&
              same_number(Absent::Meaning::unchanged, LEGATO_ABSENT_UNCHANGED));

/// TickRate does not tell its two numbers, so its default is spelled here.
inline constexpr legato_tick_rate default_rate{60, 1};
constexpr bool is_valid(legato_tick_rate rate) noexcept {
    return rate.ticks >= 1 && rate.ticks <= 1'000'000 && rate.seconds >= 1 && rate.seconds <= 1'000'000;
}
constexpr TickRate from_c(legato_tick_rate rate) { return TickRate{rate.ticks, rate.seconds}; }

constexpr Stamp from_c(legato_stamp stamp) noexcept {
    Stamp own{game_time(stamp.time), stamp.epoch};
    own.clock = stamp.clock;
    return own;
}
constexpr legato_stamp to_c(Stamp stamp) noexcept { return {to_c(stamp.time), stamp.epoch, stamp.clock}; }

/// A push needs a state, and marks that this version understands.
constexpr bool can_push(const void* state, const legato_marks* marks) noexcept {
    return state != nullptr && (marks == nullptr || is_unused(marks->reserved));
}
constexpr Marks from_c(const legato_marks* marks) noexcept {
    return marks == nullptr ? Marks{} : Marks{marks->teleport, marks->teleport_count, marks->at_rest};
}
constexpr legato_marks to_c(Marks marks) noexcept { return {marks.teleport, marks.teleport_count, marks.at_rest}; }

/// Nothing for a number that is no legato_absent.
constexpr std::optional<Absent> absent_of(legato_absent meaning, legato_game_time baseline) noexcept {
    if (meaning < 0 || meaning > LEGATO_ABSENT_UNCHANGED) return std::nullopt;
    return Absent{static_cast<Absent::Meaning>(meaning),
                  meaning == LEGATO_ABSENT_UNCHANGED ? game_time(baseline) : GameTime{}};
}

constexpr Playhead from_c(legato_playhead playhead) noexcept {
    return {game_time(playhead.time), playhead.rate, playhead.paused};
}

/// Nothing for a time at that end of the range, which is how an option leaves it out.
constexpr std::optional<GameTime> unless_at(legato_game_time time, legato_game_time end_of_range) noexcept {
    return time == end_of_range ? std::nullopt : std::optional{game_time(time)};
}

/// Tells whether there is a value, and writes it unless `out` is null.
template <class T, class Out>
bool give(const std::optional<T>& value, Out* out) noexcept {
    if (value && out != nullptr) *out = to_c(*value);
    return value.has_value();
}

std::optional<RenderTime> from_c(const legato_render_time* time) noexcept;
legato_render_time to_c(const std::optional<RenderTime>& time) noexcept;

Foresight from_c(const legato_foresight& foresight) noexcept;
legato_foresight to_c(const Foresight& foresight) noexcept;

/// A snap distance or an adaptive fade passes only for a state with a measured field.
bool check_smoothing(Check& check, const legato_smoothing* smoothing, bool state_is_measured) noexcept;
SmoothingOptions from_c(const legato_smoothing& smoothing) noexcept;

/// The body of each `set_smoothing`. `apply` takes the SmoothingOptions.
template <class Apply>
bool change_smoothing(const legato_smoothing* smoothing, bool state_is_measured, legato_error* error, Apply apply) {
    Check check{error};
    return check_smoothing(check, smoothing, state_is_measured) && accepted(apply(from_c(*smoothing)));
}

} // namespace legato::c
