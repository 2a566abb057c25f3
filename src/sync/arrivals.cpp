#include <legato/sync/detail/arrivals.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>

namespace legato::detail {
namespace {

/// Reordering seldom puts this many packets in a row behind the newest. The client has jumped back, or that one was
/// wild.
constexpr int packets_to_start_over = 4;

} // namespace

void Arrivals::note(GameTime now, std::int64_t first, std::int64_t last) noexcept {
    if (newest_ && last <= newest_->tick) {
        if (last == newest_->tick || ++behind_ < packets_to_start_over) return;
        newest_.reset();
    }
    behind_ = 0;
    const std::int64_t oldest_new = newest_ ? std::max(first, newest_->tick + 1) : last;
    const InputReport oldest{oldest_new, time_left(now, oldest_new), true};
    if (!worst_ || oldest.early < worst_->early) worst_ = oldest;
    newest_ = {last, time_left(now, last), true};
}

InputReport Arrivals::report(GameTime now) noexcept {
    const std::int64_t awaited = add(newest_ ? newest_->tick : rate_.tick_at(now), 1);
    const InputReport waiting{awaited, time_left(now, awaited), false};
    const InputReport arrived = worst_.value_or(newest_.value_or(waiting));
    worst_.reset();
    return waiting.early < arrived.early ? waiting : arrived;
}

Duration Arrivals::time_left(GameTime now, std::int64_t tick) const noexcept { return sub(rate_.time_of(tick), now); }

} // namespace legato::detail
