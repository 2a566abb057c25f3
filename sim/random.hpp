#pragma once

#include <legato/core/time.hpp>

#include <cstdint>

namespace legato::sim {

/// Seeded random numbers that are the same everywhere, which the distributions of <random> are not.
class Random {
public:
    explicit Random(std::uint64_t seed = 1) noexcept : state_{seed} {}

    /// 64 random bits (SplitMix64).
    std::uint64_t next() noexcept;
    /// Uniform in [0, 1).
    double uniform() noexcept;
    /// Uniform from `low` up to `high`.
    double uniform(double low, double high) noexcept;
    Duration uniform(Duration low, Duration high) noexcept;
    /// True with this probability.
    bool chance(double probability) noexcept;
    /// Exponential with a mean of 1, or with the mean given.
    double exponential() noexcept;
    Duration exponential(Duration mean) noexcept;
    /// Nearly normal, with mean 0 and deviation 1. Never beyond ±6.
    double normal() noexcept;

private:
    std::uint64_t state_;
};

} // namespace legato::sim
