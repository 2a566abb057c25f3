#include <legato/batch/detail/bridge.hpp>

#include "kernels.hpp"

namespace legato::detail::batch {

Bridge::Bridge(std::size_t tiles, Duration cap, std::pmr::memory_resource* memory)
    : tiles_{tiles}, cap_{cap}, courses_{memory}, fits_{memory}, poses_{memory}, sources_{memory} {
    LEGATO_ASSERT(cap >= Duration::zero(), "max_guess must not be negative");
    LEGATO_ASSERT(tiles <= fits_.max_size(), "the PoseBatch does not fit in the address space");
    clear();
}

void Bridge::clear() {
    if (learned_ || fits_.empty()) {
        courses_.assign(tiles_, {});
        fits_.assign(tiles_, {});
        poses_.resize(tiles_);
        sources_.resize(tiles_ * tile_width);
    }
    risks_ = {};
    changed_from_ = never;
    learned_.reset();
    drawn_ = false;
}

void Bridge::advance(const Reading& now, const Reading& then, const RenderTime& time) {
    const bool follows = std::exchange(drawn_, now.ring != nullptr) && then.ring != nullptr && !time.jumped;
    const Duration elapsed = sub(time.time, std::exchange(time_, time.time));
    const Duration waited = std::max(sub(time.waited, std::exchange(waited_, time.waited)), Duration::zero());
    if (!drawn_) return;

    // To learn from a stamp that may be false would shut out the true ones behind it.
    const Ring& ring = *now.ring;
    const std::size_t end = ring.count_until(add(now.time, StampGuard::longest_gap));
    const std::size_t first = learned_ ? std::min(ring.count_before(changed_from_), end) : 0;
    const bool rewritten = learned_ && changed_from_ <= *learned_;
    changed_from_ = end < ring.size() ? std::max(changed_from_, ring[end].stamp) : never;

    const GameTime newest = ring[end - 1].stamp, before = learned_.value_or(newest);
    learned_ = first < end ? newest : before;
    GameTime heard = heard_by_clock(time);
    if (time.outlook.horizon <= 0) heard = std::max(heard, std::min(newest, time.time)); // The clock may not know.
    const float heard_past = seconds_between(*learned_, heard), cap = static_cast<float>(to_seconds(cap_));
    const bool may_withdraw = waited > Duration::zero() || heard_past >= survey_.patience ||
                              seconds_between(*learned_, now.time) + survey_.oldest > cap;
    const bool steady = newest == ring.newest() && newest == *learned_ && now.time > newest &&
                        sub(now.time, newest) <= cap_ && !now.despawned_until && now.verbatim == Source::none;
    const bool one_step = steady && follows && !rewritten && first + 1 == end && first > 0 &&
                          ring[first - 1].stamp == before && then.time <= newest && sub(then.time, before) <= cap_;
    const BridgePass frame{.courses = courses_.data(),
                           .fits = fits_.data(),
                           .poses = poses_.data(),
                           .sources = sources_.data(),
                           .width = ring.width(),
                           .eventful = !follows || rewritten || now.row != then.row || may_withdraw,
                           .steady = steady,
                           .was_ahead = one_step ? seconds_between(before, then.time) : 0,
                           .now = now,
                           .then = follows ? then : Reading{},
                           .rewritten = rewritten,
                           .first_row = first,
                           .end_row = end,
                           .learned = *learned_,
                           .aged = seconds_between(before, *learned_),
                           .heard = heard_past,
                           .waited = static_cast<float>(to_seconds(waited)),
                           .cap = cap,
                           .step = GlideStep{add(elapsed, waited)}};
    const Survey survey = kernels().bridge(frame);
    if (first == end) return;
    survey_ = survey;
    if (survey.weights > 0) risks_.add_sums(survey.risks, survey.weights);
    risks_.close();
}

} // namespace legato::detail::batch
