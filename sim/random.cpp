#include "sim/random.hpp"

// Only arithmetic that IEEE 754 defines exactly is used here: std::log and std::cos vary between libraries.

namespace legato::sim {

std::uint64_t Random::next() noexcept {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

double Random::uniform() noexcept { return static_cast<double>(next() >> 11) * 0x1p-53; }

double Random::uniform(double low, double high) noexcept { return low + (high - low) * uniform(); }

Duration Random::uniform(Duration low, Duration high) noexcept {
    return low + from_seconds(to_seconds(high - low) * uniform());
}

bool Random::chance(double probability) noexcept { return uniform() < probability; }

// Von Neumann's method: a falling run that starts at x has an odd length with probability e^-x.
double Random::exponential() noexcept {
    for (int whole = 0;; ++whole) {
        const double first = uniform();
        bool odd = true;
        for (double last = first, draw = uniform(); draw < last; draw = uniform()) {
            last = draw;
            odd = !odd;
        }
        if (odd) return whole + first;
    }
}

Duration Random::exponential(Duration mean) noexcept { return from_seconds(to_seconds(mean) * exponential()); }

double Random::normal() noexcept {
    double sum = -6;
    for (int i = 0; i < 12; ++i) sum += uniform();
    return sum;
}

} // namespace legato::sim
