#pragma once

#include <legato/core/rules.hpp>
#include <legato/core/time.hpp>

#include <array>
#include <cstdint>
#include <limits>
#include <random>

namespace legato::test {

inline constexpr Duration frame = TickRate{60}.interval();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

struct Point {
    double x = 0, y = 0;

    friend constexpr bool operator==(Point, Point) = default;
};

/// Seeded values for property tests: mostly ordinary, and now and then extreme.
class Arbitrary {
public:
    explicit Arbitrary(std::uint64_t seed) : random_{seed} {}

    std::int64_t below(std::int64_t limit) {
        return static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(limit));
    }
    /// From `-spread` to `spread`, or extreme.
    std::int64_t integer(std::int64_t spread) {
        if (below(40) > 0) return below(2 * spread + 1) - spread;
        return pick(
            std::array{INT64_MIN, INT64_MIN + 1, INT64_MAX - 1, INT64_MAX, static_cast<std::int64_t>(random_())});
    }
    Duration duration() { return Duration{below(8) == 0 ? integer(3'000'000'000) : below(40'000'000)}; }
    double number() {
        if (below(20) > 0) return static_cast<double>(below(2001) - 1000) / 100;
        return pick(std::array{not_a_number, infinity, -infinity, 1e300, 9e26, -9e26, 1e-310, 0.0});
    }

private:
    template <class T, std::size_t N>
    T pick(const std::array<T, N>& values) {
        return values[static_cast<std::size_t>(random_() % N)];
    }

    std::mt19937_64 random_;
};

} // namespace legato::test
