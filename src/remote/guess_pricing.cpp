#include <legato/remote/detail/clock/guess_pricing.hpp>

#include <algorithm>
#include <cmath>

namespace legato::detail {
namespace {

// Fitted to the recorded games and networks.
constexpr float glitch_price = 1340; // Of glitching all the time, in e-folds of delay, for each second of smoothness.
constexpr float recent_share = 0.4F; // The weight of how the link is now, against what it is capable of.
constexpr float felt_delay = 0.03F;  // Added to any delay, for the lag that a player has anyway.

// Not fitted.
constexpr std::size_t punctual_steps = 32; // The delays on offer below one send interval.
constexpr std::size_t most_steps = punctual_steps + std::tuple_size_v<MarginChooser::Lateness>;

float in_seconds(Duration duration) noexcept { return static_cast<float>(to_seconds(duration)); }

/// How old the newest snapshot is in a frame: the ages that occur, which are also the delays on offer.
class Ages {
public:
    Ages(const MarginChooser::Lateness& lateness, const GuessPricing::Terms& terms) noexcept
        : least_{in_seconds(terms.least)}, most_{in_seconds(terms.most)},
          price_{glitch_price * in_seconds(terms.smoothness)} {
        // While no snapshot is overdue, the age runs evenly up to the interval. Late snapshots cut off its low end.
        const float interval = in_seconds(terms.interval), rate = static_cast<float>(terms.rate);
        const float punctual = lateness[0].share * punctual_steps;
        for (std::size_t step = 0; step <= punctual_steps; ++step) {
            const auto above = static_cast<float>(punctual_steps - step);
            const float share = std::clamp(punctual - above + 0.5F, 0.0F, step == punctual_steps ? 0.5F : 1.0F);
            add(interval * static_cast<float>(step) / punctual_steps, share / punctual_steps, rate);
        }
        const float longest = std::max(most_, interval + 0.4F * rate); // Beyond lie outages, which no delay mends.
        for (std::size_t rung = 1; rung < lateness.size(); ++rung)
            if (const float age = interval + lateness[rung].seconds * rate; age <= longest)
                add(age, lateness[rung].share, rate);
    }

    /// The delay at which lag and wrong guesses together cost least.
    [[nodiscard]] float best_delay(float horizon) const noexcept {
        // Going down, the frames older than the delay are `risky`, until they are a horizon older and `lost`.
        double risky = 0, risky_ages = 0, lost = 0, least_cost = 0;
        float best = most_;
        bool found = false;
        for (std::size_t step = count_, oldest = count_ - 1; step-- > 0;) {
            const Step& here = steps_[step];
            risky += here.share;
            risky_ages += here.share * static_cast<double>(here.age);
            for (; oldest > step && steps_[oldest].age - here.age >= horizon; --oldest) {
                lost += steps_[oldest].share;
                risky -= steps_[oldest].share;
                risky_ages -= steps_[oldest].share * static_cast<double>(steps_[oldest].age);
            }
            const double glitches =
                lost + (risky_ages - risky * static_cast<double>(here.age)) / static_cast<double>(horizon);
            const double cost = static_cast<double>(here.lag_cost) + static_cast<double>(price_) * glitches;
            if (here.age <= most_ && (!found || cost <= least_cost)) {
                found = true;
                least_cost = cost;
                best = here.age;
            }
        }
        return std::max(best, least_);
    }

private:
    struct Step {
        float age, lag_cost;
        double share;
    };

    void add(float age, float share, float rate) noexcept {
        steps_[count_++] = {age, std::log(std::max(age, least_) / rate + felt_delay), static_cast<double>(share)};
    }

    std::array<Step, most_steps> steps_{};
    std::size_t count_ = 0;
    float least_, most_, price_;
};

} // namespace

void GuessPricing::choose(const MarginChooser& chooser, const Foresight& foresight, const Terms& terms) noexcept {
    const Ages ages{chooser.lateness(recent_share, from_seconds(to_seconds(terms.interval) / terms.rate)), terms};
    float horizon = outlook_.horizon = in_seconds(foresight.horizon);
    const float delay = ages.best_delay(horizon);
    delay_ = from_seconds(static_cast<double>(delay));

    for (float& extra : outlook_.extra) extra = std::max(ages.best_delay(horizon /= Outlook::step) - delay, 0.0F);
    outlook_.extra.back() = std::max(in_seconds(terms.holding) - delay, 0.0F);
}

bool GuessPricing::suits(const Foresight& foresight) const noexcept {
    const float horizon = in_seconds(foresight.horizon);
    return horizon < 2 * outlook_.horizon && outlook_.horizon < 2 * horizon;
}

} // namespace legato::detail
