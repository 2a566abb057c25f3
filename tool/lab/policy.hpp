#pragma once

// The ways of drawing that the lab compares. Each is a clock, which picks the time, and a view, which picks the pose.

#include <legato/remote/render_clock.hpp>

#include <array>
#include <cstddef>
#include <string>

namespace legato::tool::lab {

enum class Clock {
    newest,    ///< None: the newest snapshot is drawn as it is.
    fixed,     ///< 100 ms behind the mean arrival, in the style of the Source engine.
    teeworlds, ///< One send interval behind each snapshot as it arrives, in the style of that game.
    legato,
};

enum class View {
    linear,
    hermite,
    extrapolated, ///< Along a velocity that is sent.
    carried,      ///< Along the line through the last two snapshots, as engines do. It is not legato's code.
    bridged,
};

inline constexpr auto default_smoothness =
    std::chrono::round<std::chrono::milliseconds>(RenderClockOptions{}.smoothness);
static_assert(default_smoothness == RenderClockOptions{}.smoothness, "the lab prints whole milliseconds");

/// How far the extrapolated view, and its clock, may run past the newest snapshot.
inline constexpr std::chrono::milliseconds extrapolation{100};

struct Policy {
    Clock clock = Clock::legato;
    std::chrono::milliseconds smoothness = default_smoothness;
    View view = View::linear;

    /// One word, for CSV.
    [[nodiscard]] std::string id() const;
    /// For people.
    [[nodiscard]] std::string label() const;
    /// How far past the newest snapshot it draws. Zero for bridging, which finds that out by itself.
    [[nodiscard]] Duration reach() const;

    friend constexpr bool operator==(const Policy&, const Policy&) = default;
};

inline constexpr std::array policies{
    Policy{.clock = Clock::newest},
    Policy{.clock = Clock::fixed},
    Policy{.smoothness = default_smoothness / 4},
    Policy{.smoothness = default_smoothness / 2},
    Policy{},
    Policy{.smoothness = default_smoothness * 3},
    Policy{.smoothness = default_smoothness * 10},
    Policy{.view = View::hermite},
    Policy{.view = View::extrapolated},
    Policy{.clock = Clock::fixed, .view = View::carried},
    Policy{.clock = Clock::teeworlds, .view = View::carried},
    Policy{.view = View::bridged},
};

/// Where a policy is in `policies`.
constexpr std::size_t index_of(const Policy& policy) {
    std::size_t index = 0;
    while (policies.at(index) != policy) ++index;
    return index;
}

inline constexpr std::size_t fixed_policy = index_of({.clock = Clock::fixed});
inline constexpr std::size_t default_policy = index_of({});
inline constexpr std::size_t hermite_policy = index_of({.view = View::hermite});
inline constexpr std::size_t extrapolated_policy = index_of({.view = View::extrapolated});
inline constexpr std::size_t source_policy = index_of({.clock = Clock::fixed, .view = View::carried});
inline constexpr std::size_t teeworlds_policy = index_of({.clock = Clock::teeworlds, .view = View::carried});
inline constexpr std::size_t bridged_policy = index_of({.view = View::bridged});

[[nodiscard]] constexpr double in_ms(Duration duration) { return 1000 * to_seconds(duration); }

} // namespace legato::tool::lab
