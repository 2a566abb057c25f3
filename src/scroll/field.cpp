#include <legato/scroll/field.hpp>

#include "walk.hpp"

namespace legato {

using detail::ScrollWalk;

ScrollField::ScrollField(ScrollMap map, std::span<const ScrollObject> objects, const ScrollOptions& options,
                         std::pmr::memory_resource* memory)
    : scroller_{std::move(map), options}, items_{memory}, placed_(objects.size(), memory),
      on_screen_{objects.size(), memory}, lifetimes_{objects.size(), memory},
      candidates_{detail::order_by(
          objects.size(), [&](std::size_t i) { return objects[i].start; }, memory)},
      visible_(objects.size(), memory), alive_(objects.size(), memory) {
    items_.reserve(objects.size());
    for (const ScrollObject& object : objects) {
        LEGATO_ASSERT(!object.parent || *object.parent < items_.size(), "a ScrollObject must come after its parent");
        items_.push_back({object, object.parent ? items_[*object.parent].origin : object.start, std::nullopt, 0});
    }
    for (std::size_t rank = 0; rank < size(); ++rank) {
        placed_[rank].index = candidates_[rank];
        items_[candidates_[rank]].rank = rank;
    }
    lay_out();
}

void ScrollField::lay_out() noexcept {
    const ScrollOptions& options = scroller_.options();
    ScrollWalk walk{scroller_}, entering{scroller_}, leaving{scroller_};
    for (std::size_t rank = 0; rank < size(); ++rank) {
        Placed& placed = placed_[rank];
        const auto& [object, origin, end, unused] = items_[placed.index];
        const auto [ahead, behind] = detail::reach_of(object.box, options.direction);
        placed.anchor = walk.place(object.start);
        placed.speed = walk.speed(origin);
        placed.length = walk.position(detail::end_of(object), object.start, object.start);

        // Rounding must not drop an object that just touches an edge, and the tree must hold all that a frame accepts.
        const double slack = 1e-12 * (options.scroll_length + options.exit_length + std::abs(ahead) + std::abs(behind));
        const double exit_slack = slack + 1e-14 * placed.length;
        placed.enters = options.scroll_length + ahead + slack;
        placed.leaves = -(options.exit_length + behind + placed.length + exit_slack);
        on_screen_[rank] = {entering.when(object.start, placed.enters + slack, origin, ScrollWalk::Side::earliest),
                            leaving.when(object.start, placed.leaves - exit_slack, origin, ScrollWalk::Side::latest)};

        const Lifetime life = entering.lifetime(object);
        lifetimes_[rank] = {life.start, end.value_or(life.end)};
    }
    on_screen_.refresh();
    lifetimes_.refresh();
    gathered_ = {};
}

void ScrollField::gather(GameTime now) noexcept {
    // A third of the range adds a third to the candidates, and lasts 30 frames. Nearly all of it lies the way that time
    // is going, and the rest absorbs a clock that wavers.
    const Duration ahead = scroller_.options().time_range / 3, behind = ahead / 16;
    const bool rewinding = now < gathered_.start;
    constexpr Duration rounding = std::chrono::microseconds{10}; // Of a double that spans the whole timeline.
    gathered_ = {detail::sub(now, rewinding ? ahead : behind), detail::add(now, rewinding ? behind : ahead)};
    candidate_count_ =
        on_screen_.find({detail::sub(gathered_.start, rounding), detail::add(gathered_.end, rounding)}, candidates_);

    std::size_t kept = 0;
    for (const std::size_t rank : std::span{candidates_}.first(candidate_count_)) {
        std::optional<GameTime> end;
        for (std::optional index = placed_[rank].index; index; index = items_[*index].object.parent)
            if (const auto own = items_[*index].end) end = std::min(*own, end.value_or(*own));
        if (end && *end <= gathered_.start) continue;
        placed_[rank].hidden_after = end ? *end - Duration{1} : detail::never;
        candidates_[kept++] = rank;
    }
    candidate_count_ = kept;
}

std::span<const VisibleObject> ScrollField::advance(GameTime now) noexcept {
    if (items_.empty()) return {};
    if (!gathered_.contains(now)) gather(now);
    ScrollWalk walk{scroller_, section_};
    const detail::Distance here = walk.place(now);
    section_ = walk.section();

    const Placed* const placed = placed_.data();
    VisibleObject* out = visible_.data();
    for (const std::size_t rank : std::span{candidates_}.first(candidate_count_)) {
        const Placed& object = placed[rank];
        const double position = (object.anchor - here) * object.speed;
        // No branch, since the objects at the edges would defeat its prediction.
        *out = {object.index, position, object.length};
        out += int{position <= object.enters} & int{position >= object.leaves} & int{now <= object.hidden_after};
    }
    return {visible_.data(), out};
}

std::span<const std::size_t> ScrollField::alive(GameTime now) noexcept {
    if (now == detail::never) return {};
    const auto found = std::span{alive_}.first(lifetimes_.find({now + Duration{1}, now}, alive_));
    for (std::size_t& rank : found) rank = placed_[rank].index;
    return found;
}

void ScrollField::set_options(const ScrollOptions& options) noexcept {
    Scroller next{scroller_.map(), options};
    if (next.options() == scroller_.options()) return;
    scroller_ = std::move(next);
    lay_out();
}

void ScrollField::set_end(std::size_t index, std::optional<GameTime> end) {
    LEGATO_ASSERT(index < size(), "ScrollField::set_end was given an index past the last object");
    Item& item = items_[index];
    item.end = end;
    lifetimes_[item.rank].last = end ? *end : scroller_.lifetime(item.object).end;
    lifetimes_.refresh(item.rank);
    gathered_ = {};
}

void ScrollField::reset() noexcept {
    for (Item& item : items_) item.end.reset();
    lay_out();
}

Lifetime ScrollField::lifetime(std::size_t index) const {
    LEGATO_ASSERT(index < size(), "ScrollField::lifetime was given an index past the last object");
    const auto [start, end] = lifetimes_[items_[index].rank];
    return {start, end};
}

} // namespace legato
