#include <legato/remote/detail/bridge/group_foresight.hpp>

#include <cmath>
#include <utility>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

constexpr double ease_seconds = 1;       // As the clock eases its own delay, so that the sum of the two is steady.
constexpr int horizons_in_spared = 25;   // About how far ahead the clock runs, for a horizon, at the default price.
constexpr Duration used_by_clock = 50ms; // Of that, on the gap between two packets.

} // namespace

GroupForesight::GroupForesight(const SceneOptions& options) {
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        groups_[group].cap = options.group_max_guess[group].value_or(options.max_guess);
        LEGATO_ASSERT(cap(group) >= Duration::zero(), "max_guess and group_max_guess must not be negative");
    }
}

void GroupForesight::close_frame() noexcept {
    for (Group& group : groups_) group.risks.close();
}

Foresight GroupForesight::best() const noexcept {
    std::optional<Foresight> best;
    for (const Group& group : groups_) {
        if (group.risks.empty()) continue;
        const Foresight own = group.risks.foresight(group.cap);
        if (!best || own.horizon > best->horizon) best = own;
    }
    return best ? *best : groups_[0].risks.foresight(groups_[0].cap);
}

DelayChanges GroupForesight::advance(const RenderTime& time, bool bridges) noexcept {
    const std::optional<GameTime> last = std::exchange(time_, time.time);
    const double share = last ? std::clamp(to_seconds(sub(time.time, *last)) / ease_seconds, 0.0, 1.0) : 1;

    DelayChanges changes{};
    for (std::size_t index = 0; index < groups_.size(); ++index) {
        Group& group = groups_[index];
        const Foresight own = bridges ? group.risks.foresight(group.cap) : Foresight{};
        const Duration gap = time.outlook.extra_delay(own.horizon) - group.extra;
        group.extra += std::chrono::abs(gap) < 10us ? gap : scale(gap, share);
        changes[index] = {
            group.extra,
            std::max(std::min(own.horizon / horizons_in_spared, own.reach / 2) - used_by_clock, Duration{})};
    }
    return changes;
}

void GroupForesight::reset() noexcept {
    for (Group& group : groups_) group = {.risks = {}, .cap = group.cap};
    time_.reset();
}

} // namespace legato::detail
