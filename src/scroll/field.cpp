#include <legato/scroll/field.hpp>

#include "walk.hpp"

#include <utility>

namespace legato {

using detail::PlaceTree;
using detail::ScrollWalk;

namespace {

/// The tree works in single doubles. This share of a value covers what they round away.
constexpr double tree_rounding = 1e-13;
/// Rounding must not drop a hold whose tail just touches an edge.
constexpr double tail_slack = 1 + 1e-14;

} // namespace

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
        if (object.parent)
            items_.back().next_sibling = std::exchange(items_[*object.parent].first_child, items_.size() - 1);
    }
    for (std::size_t rank = 0; rank < size(); ++rank) {
        placed_[rank].index = candidates_[rank];
        placed_[rank].hidden_after = detail::never;
        items_[candidates_[rank]].rank = rank;
    }
    lay_out();
}

void ScrollField::lay_out() noexcept {
    const ScrollOptions& options = scroller_.options();
    ScrollWalk walk{scroller_}, entering{scroller_};
    for (std::size_t rank = 0; rank < size(); ++rank) {
        Placed& placed = placed_[rank];
        const Item& item = items_[placed.index];
        const ScrollObject& object = item.object;
        const auto [ahead, behind] = detail::reach_of(object.box, options.direction);
        placed.anchor = walk.place(object.start);
        placed.speed = walk.speed(item.origin);
        placed.length = walk.position(detail::end_of(object), object.start, object.start);

        // Rounding must not drop an object that just touches an edge.
        const double slack = 1e-12 * (options.scroll_length + options.exit_length + std::abs(ahead) + std::abs(behind));
        placed.enters = options.scroll_length + ahead + slack;
        placed.leaves = -(options.exit_length + behind + slack);

        const Lifetime life = entering.lifetime(object);
        lifetimes_[rank] = {life.start, item.end.value_or(life.end)};
    }
    on_screen_.fill(walk.ordered(), [this](std::size_t rank) { return extent_of(rank); });
    lifetimes_.refresh();
    gathered_ = {};
}

PlaceTree::Extent ScrollField::extent_of(std::size_t rank) const noexcept {
    const Placed& placed = placed_[rank];
    const double head = placed.anchor.high + placed.anchor.low, body = placed.length / placed.speed;
    const double slack = tree_rounding * (std::abs(head) + std::abs(body));
    const double scale = (1 + tree_rounding) / std::abs(placed.speed);
    const double entry = std::max(placed.enters, 0.0) * scale, exit = std::max(-placed.leaves, 0.0) * scale;
    return {head + std::min(body, 0.0) - slack, head + std::max(body, 0.0) + slack, placed.speed > 0 ? entry : exit,
            placed.speed > 0 ? exit : entry};
}

void ScrollField::gather(const PlaceTree::Query& needed) noexcept {
    // A search is worth stretching over the next frames, unless the factor changes too fast for that to last.
    const double change = std::abs(needed.reach - last_reach_);
    const bool lasts = change < 0.1 * needed.reach;
    // A sixth of the field adds a sixth to the candidates, and lasts 15 frames. Nearly all of it lies the way that the
    // field is going, and the rest absorbs a clock that wavers.
    const double field = static_cast<double>(scroller_.options().time_range.count()) * needed.reach;
    const double ahead = lasts ? field / 6 : 0, behind = ahead / 16;
    const bool backward = needed.low < gathered_.low;
    gathered_ = {.low = needed.low - (backward ? ahead : behind),
                 .high = needed.high + (backward ? behind : ahead),
                 .reach = needed.reach * (lasts && needed.reach > last_reach_ ? 1.2 : 1),
                 .mirrored = needed.mirrored};
    candidate_count_ = on_screen_.find(gathered_, candidates_);
}

std::span<const VisibleObject> ScrollField::advance(GameTime now) noexcept { return advance(now, 1); }

std::span<const VisibleObject> ScrollField::advance(GameTime now, double factor) noexcept {
    if (items_.empty()) return {};
    factor = detail::is_nan(factor) ? 1 : detail::tame(factor);
    ScrollWalk walk{scroller_, section_};
    const detail::Distance here = walk.place(now);
    section_ = walk.section();

    const double place = here.high + here.low, slack = tree_rounding * std::abs(place);
    const PlaceTree::Query needed{place - slack, place + slack, 1 / std::max(std::abs(factor), 1e-100), factor < 0};
    if (needed.low < gathered_.low || needed.high > gathered_.high || needed.mirrored != gathered_.mirrored ||
        needed.reach > gathered_.reach || needed.reach < 0.75 * gathered_.reach)
        gather(needed);
    last_reach_ = needed.reach;

    const Placed* const placed = placed_.data();
    VisibleObject* out = visible_.data();
    for (const std::size_t rank : std::span{candidates_}.first(candidate_count_)) {
        const Placed& object = placed[rank];
        const double head = (object.anchor - here) * object.speed * factor, length = object.length * factor;
        const double tail = head + length * tail_slack;
        // No branch, since the objects at the edges would defeat its prediction.
        *out = {object.index, head, length};
        out += int{std::min(head, tail) <= object.enters} & int{std::max(head, tail) >= object.leaves} &
               int{now <= object.hidden_after};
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

    // Walks all that is nested in the object, parents first.
    for (std::size_t at = index;;) {
        update_hidden(at);
        if (items_[at].first_child != no_item) {
            at = items_[at].first_child;
            continue;
        }
        while (at != index && items_[at].next_sibling == no_item) at = items_[at].object.parent.value_or(index);
        if (at == index) return;
        at = items_[at].next_sibling;
    }
}

void ScrollField::update_hidden(std::size_t index) noexcept {
    const Item& item = items_[index];
    const GameTime own = item.end ? detail::sub(*item.end, Duration{1}) : detail::never;
    const auto& parent = item.object.parent;
    placed_[item.rank].hidden_after = parent ? std::min(own, placed_[items_[*parent].rank].hidden_after) : own;
}

void ScrollField::reset() noexcept {
    for (Item& item : items_) item.end.reset();
    for (Placed& placed : placed_) placed.hidden_after = detail::never;
    lay_out();
}

Lifetime ScrollField::lifetime(std::size_t index) const {
    LEGATO_ASSERT(index < size(), "ScrollField::lifetime was given an index past the last object");
    const auto [start, end] = lifetimes_[items_[index].rank];
    return {start, end};
}

} // namespace legato
