#pragma once

#include <legato/playback/replay_cursor.hpp>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <random>

namespace legato::test {

inline Duration span_ms(double milliseconds) { return from_seconds(milliseconds / 1000); }
inline GameTime at_ms(double milliseconds) { return GameTime{span_ms(milliseconds)}; }
inline double in_ms(GameTime time) { return static_cast<double>(time.time_since_epoch().count()) / 1e6; }

/// Frames at these times. The input of each is its number, from 1.
inline ReplayCursor<int> replay_of(std::initializer_list<double> times, const ReplayCursorOptions& options = {},
                                   bool important = false) {
    ReplayCursor<int> replay{options};
    int number = 0;
    for (const double time : times) replay.push(at_ms(time), ++number, important);
    return replay;
}

/// Seeded arguments: mostly ordinary, and now and then the worst that the type holds.
class Arbitrary {
public:
    explicit Arbitrary(std::uint64_t seed) : engine_{seed} {}

    int below(int limit) { return static_cast<int>(engine_() % static_cast<std::uint64_t>(limit)); }
    bool one_in(int n) { return below(n) == 0; }

    Duration span() {
        if (one_in(8)) return Duration{pick<std::int64_t, 5>({INT64_MIN, INT64_MIN + 1, 0, INT64_MAX - 1, INT64_MAX})};
        return span_ms(5 * (below(120) - 20));
    }
    double rate() {
        using Limits = std::numeric_limits<double>;
        if (one_in(4))
            return pick<double, 6>({0, 1e308, -1e308, Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min()});
        return pick<double, 4>({1, -1, 1.5, -0.5});
    }

private:
    template <class T, std::size_t N>
    T pick(const std::array<T, N>& values) {
        return values[static_cast<std::size_t>(engine_() % N)];
    }

    std::mt19937_64 engine_;
};

} // namespace legato::test
