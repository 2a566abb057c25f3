#include <legato/remote/detail/clock/margin_chooser.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

struct Fading {
    float seconds; ///< The time constant.
    float weight;
};

// Fitted to the recorded networks. One memory tells how the link is now, and the other what it is capable of.
constexpr std::array fadings{Fading{3, 0.75F}, Fading{160, 0.25F}};

// Not fitted.
constexpr float negligible = 1e-9F; // Cutting off here keeps denormal numbers, which are slow, out of the histograms.
constexpr float refreshseconds = 0.1F;
constexpr Duration heaviest_frame = 50ms; // A hitch says no more about the link than an ordinary frame.
constexpr Duration priced_at = 60ms;      // The delay at which `smoothness` is the price.
constexpr double rungs_per_e = 32;        // So a rung is about 3%.
constexpr Duration lowest_foot = 15ms;    // These keep the ladder's top beyond 750 ms,
constexpr Duration highest_foot = 40ms;   // and its rungs fine, at any send rate.

// The delay that the ladder starts from.
Duration foot(Duration interval) noexcept { return std::clamp(interval, lowest_foot, highest_foot); }

// The lowest rung whose margin covers `lateness`.
double rung_for(Duration lateness, Duration interval) noexcept {
    if (lateness <= Duration{}) return 0;
    return std::ceil(rungs_per_e * std::log1p(to_seconds(lateness) / to_seconds(foot(interval))));
}

} // namespace

bool MarginChooser::record(Duration overdue, Duration step, Duration interval) noexcept {
    const double rung = rung_for(overdue, interval);
    if (rung >= rungs) return false; // An outage: no margin would have helped.
    if (rung > 0 && !before_wait_) before_wait_ = learnt_;
    Histogram& frames = learnt_.fresh;
    frames.seconds[static_cast<std::size_t>(rung)] += static_cast<float>(to_seconds(std::min(step, heaviest_frame)));
    frames.total += static_cast<float>(to_seconds(step));
    return frames.total >= refreshseconds;
}

void MarginChooser::end_wait(bool rested) noexcept {
    if (rested && before_wait_) learnt_ = *before_wait_;
    before_wait_.reset();
}

void MarginChooser::choose(Duration interval, Duration smoothness, Duration most) noexcept {
    const Ladder shares = remember();
    const auto top = static_cast<std::size_t>(std::min<double>(rung_for(most, interval), rungs - 1));
    // Costs are counted in rungs. This is the cost of stalling all the time.
    const double price = 100 * rungs_per_e * to_seconds(smoothness) / to_seconds(priced_at);

    std::size_t best = 0;
    double extra_cost = 0; // Of this rung, over the best so far.
    for (std::size_t rung = 1; rung <= top; ++rung) {
        extra_cost += 1 - price * static_cast<double>(shares[rung]);
        if (extra_cost < 0) {
            best = rung;
            extra_cost = 0;
        }
    }
    learnt_.margin = scale(foot(interval), std::expm1(static_cast<double>(best) / rungs_per_e));
}

MarginChooser::Lateness MarginChooser::lateness(float recent, Duration interval) const noexcept {
    const auto& [now, ever] = learnt_.memories;
    const bool known = now.total > 0;
    const float of_now = known ? recent / now.total : 0, of_ever = known ? (1 - recent) / ever.total : 0;
    const double base = to_seconds(foot(interval)), growth = std::exp(1 / rungs_per_e);

    Lateness lateness{};
    double middle = base / std::sqrt(growth);
    for (std::size_t rung = 0; rung < rungs; ++rung, middle *= growth)
        lateness[rung] = {static_cast<float>(middle - base), now.seconds[rung] * of_now + ever.seconds[rung] * of_ever};
    lateness[0] = {0, known ? lateness[0].share : 1};
    return lateness;
}

MarginChooser::Ladder MarginChooser::remember() noexcept {
    auto& [fresh, memories, margin] = learnt_;
    Ladder shares{};
    for (std::size_t index = 0; index < memories.size(); ++index) {
        Histogram& memory = memories[index];
        const Fading fading = fadings[index];
        const float kept = fading.seconds / (fading.seconds + fresh.total);
        memory.total = memory.total * kept + fresh.total;
        const float weight = fading.weight / memory.total;
        for (std::size_t rung = 0; rung < rungs; ++rung) {
            const float seconds = memory.seconds[rung] * kept + fresh.seconds[rung];
            memory.seconds[rung] = seconds > negligible ? seconds : 0;
            shares[rung] += seconds * weight;
        }
    }
    fresh = {};
    return shares;
}

} // namespace legato::detail
