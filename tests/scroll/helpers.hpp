#pragma once

#include <legato/scroll.hpp>

#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <random>
#include <vector>

namespace legato::test {

inline GameTime at(double milliseconds) { return GameTime{from_seconds(milliseconds / 1000)}; }
inline double ms(GameTime time) { return static_cast<double>(time.time_since_epoch().count()) / 1e6; }

inline ScrollMap map_of(const std::vector<ScrollPoint>& points) {
    const ScrollMapResult made = make_scroll_map(points);
    EXPECT_TRUE(made) << to_string(made.error);
    return made.map;
}

inline constexpr std::array algorithms{ScrollAlgorithm::constant, ScrollAlgorithm::sequential,
                                       ScrollAlgorithm::overlapping};
inline constexpr std::array directions{ScrollDirection::up, ScrollDirection::down, ScrollDirection::left,
                                       ScrollDirection::right};

/// Seeded choices that are the same with every standard library.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_{seed} {}

    std::size_t below(std::size_t bound) { return static_cast<std::size_t>(engine_() % bound); }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) / 0x1p53;
    }
    template <class T, std::size_t N>
    T one_of(const std::array<T, N>& values) {
        return values[below(N)];
    }

    Duration any_duration() {
        const auto wild = static_cast<std::int64_t>(engine_());
        return Duration{one_of(std::array<std::int64_t, 7>{INT64_MIN, INT64_MAX, 0, 1, wild, wild >> 20, wild >> 32})};
    }
    GameTime any_time() { return GameTime{any_duration()}; }
    double any_number() {
        using Limits = std::numeric_limits<double>;
        return one_of(std::array{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), Limits::max(),
                                 Limits::denorm_min(), 0.0, between(-200, 200), between(0, 2000)});
    }

private:
    std::mt19937_64 engine_;
};

} // namespace legato::test
