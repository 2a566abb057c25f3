#pragma once

// What the handles that hold entities share: their writes, and the arrays that their reads fill.

#include "convert.hpp"
#include "state_rule.hpp"

#include <legato/core/entities.hpp>

namespace legato::c {

/// Copies what was drawn into a cell of `pool`, from a state of any kind and any pool of the same layout.
template <class S>
Drawn<State>& adopt(Drawn<State>& own, const Drawn<S>& other, Pool& pool) {
    own = {{*Borrowed{pool, other.state.read(pool)}, other.source, other.from, other.to},
           other.time,
           other.spawned,
           other.orphaned,
           other.at_rest};
    return own;
}

struct StoreHandle : Handle {
    /// It takes room for so many states and events at once.
    StoreHandle(const legato_allocator& allocator, const legato_layout& layout, std::size_t state_cells,
                std::size_t event_size = 0, std::size_t event_cells = 0)
        : Handle{allocator}, states{layout, state_cells + spare_cells, &memory},
          payloads{event_size, event_cells + spare_cells, &memory}, entities{&memory}, changes{&memory},
          events{&memory} {
        memory.layout = &states.layout();
    }

    /// It points into `drawn`.
    template <class S>
    [[nodiscard]] legato_drawn describe(const Drawn<S>& drawn) const noexcept {
        return {.state = drawn.state.read(states),
                .time = to_c(drawn.time),
                .from = to_c(drawn.from),
                .to = to_c(drawn.to),
                .spawned = to_c(drawn.spawned),
                .source = static_cast<legato_source>(drawn.source),
                .orphaned = drawn.orphaned,
                .at_rest = drawn.at_rest};
    }
    template <class S>
    [[nodiscard]] legato_change describe(const Change<legato_id, S>& change) const noexcept {
        return {.id = change.id,
                .state = change.state.read(states),
                .time = to_c(change.time),
                .spawned = to_c(change.spawned),
                .despawn = change.kind == ChangeKind::despawn};
    }
    [[nodiscard]] legato_timed_event describe(const TimedEvent<legato_id, State>& timed) const noexcept {
        return {.id = timed.id,
                .data = timed.event.read(payloads),
                .time = to_c(timed.time),
                .owner = timed.owner.value_or(0),
                .has_owner = timed.owner.has_value(),
                .late = timed.late,
                .undone = timed.undone};
    }

    /// The body of each `find`.
    template <class S>
    bool give(const Drawn<S>* found, legato_drawn* out) const noexcept {
        if (found != nullptr && out != nullptr) *out = describe(*found);
        return found != nullptr;
    }
    /// The body of each `sample`. It keeps the state for the game to read.
    template <class S>
    bool give(const std::optional<Drawn<S>>& found, legato_drawn* out) const {
        return found && give(&adopt(sampled, *found, states), out);
    }

    /// Lists what a scene has on screen. `entities` must have the size of its `max_entities`.
    template <class AnyScene>
    legato_entities list_entities(const AnyScene& scene) const {
        legato_entity* next = entities.data();
        scene.for_each([&](legato_id id, const auto& state) { *next++ = {id, state.read(states)}; });
        return {entities.data(), static_cast<std::size_t>(next - entities.data())};
    }

    mutable Pool states, payloads;
    mutable Drawn<State> sampled;
    mutable std::pmr::vector<legato_entity> entities;
    mutable std::pmr::vector<legato_change> changes;
    mutable std::pmr::vector<legato_timed_event> events;
};

/// Keeps the states that a read makes, which would not outlive its visitor.
class KeptStates {
public:
    explicit KeptStates(std::pmr::memory_resource* memory) : states_{memory} {}

    void reserve(std::size_t count) { states_.reserve(count); }
    void clear() noexcept { states_.clear(); }
    /// The bytes stay where they are until `clear`.
    const void* keep(const State& state, const Pool& pool) { return states_.emplace_back(state).read(pool); }

private:
    std::pmr::vector<State> states_;
};

template <class Store>
legato_outcome end_snapshot(Store& store, legato_stamp stamp, legato_absent meaning, legato_game_time baseline) {
    const std::optional<Absent> absent = absent_of(meaning, baseline);
    return absent ? to_c(store.end_snapshot(from_c(stamp), *absent)) : LEGATO_INVALID;
}

template <class Store>
legato_outcome push_event(Store& store, Pool& payloads, legato_stamp stamp, EventId id, const void* data,
                          const legato_id* owner) {
    if (data == nullptr || payloads.size() == 0) return LEGATO_INVALID;
    return to_c(store.push_event(from_c(stamp), id, *Borrowed{payloads, data},
                                 owner == nullptr ? std::nullopt : std::optional{*owner}));
}

} // namespace legato::c
