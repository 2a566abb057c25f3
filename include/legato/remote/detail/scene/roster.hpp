#pragma once

// A scene's entities: where their records live, and when each comes on screen and leaves it.

#include <legato/core/detail/store/id_table.hpp>
#include <legato/core/detail/store/track.hpp>
#include <legato/core/entities.hpp>
#include <legato/core/history.hpp>
#include <legato/remote/detail/scene/delay_groups.hpp>
#include <legato/remote/detail/scene/record_pool.hpp>

#include <span>

namespace legato::detail {

template <class State>
struct SceneEntity {
    Track<State, typename RecordPool<Record<State>>::Column> track;
    GameTime check_at = dawn;  ///< No life begins or ends before this time.
    GameTime last_end = dawn;  ///< Of the last despawn that was reported.
    GameTime life_end = never; ///< Of the life that is shown.
    Drawn<State> drawn;
    std::uint8_t group = 0;
    std::uint8_t pace = 0;  ///< The group whose time it follows: its own, or that of the entity that it rides.
    std::uint8_t depth = 0; ///< Parents above it, once it has been placed in this frame.
    bool shown = false;
    bool in_transfer = false; ///< Its Transfer was busy in the last frame.
};

template <class Id, class State>
class Roster {
    /// How long a dead id is remembered, unless its slot is needed.
    static constexpr Duration mourning = std::chrono::seconds{5};

public:
    using Entity = SceneEntity<State>;

    Roster(const SceneOptions& options, std::pmr::memory_resource* memory)
        : ids_{checked_count(options.max_entities), memory},
          pool_{options.max_entities, checked_capacity(options.capacity), memory},
          entities_(options.max_entities, memory), graves_{memory}, changes_{memory}, farewells_{memory} {
        graves_.reserve(entities_.size());
        farewells_.reserve(entities_.size());
        changes_.reserve(4 * entities_.size()); // Two for each entity, and two for each life that was never drawn.
    }

    [[nodiscard]] const IdTable<Id>& ids() const noexcept { return ids_; }
    [[nodiscard]] Entity& operator[](Slot slot) noexcept { return entities_[slot]; }
    [[nodiscard]] const Entity& operator[](Slot slot) const noexcept { return entities_[slot]; }
    [[nodiscard]] std::span<const Change<Id, State>> changes() const noexcept { return changes_; }

    [[nodiscard]] Slot slot_of(const Entity& entity) const noexcept {
        return static_cast<Slot>(&entity - entities_.data());
    }

    /// Null unless it is on screen.
    [[nodiscard]] const Entity* find_shown(const Id& id) const {
        const Slot slot = ids_.find(id);
        return slot != no_slot && entities_[slot].shown ? &entities_[slot] : nullptr;
    }

    /// Finds or makes the slot for something stamped `time`.
    Outcome admit(const Id& id, GameTime time, Slot& slot) {
        const Slot last_written = std::exchange(last_admitted_, slot = ids_.find_next(id));
        return slot != no_slot ? Outcome::added : enrol(id, time, last_written, slot);
    }

    void begin_frame() {
        changes_.assign(farewells_.begin(), farewells_.end());
        farewells_.clear();
        graves_.clear();
        undrawn_lives_ = 0;
    }

    /// Reports the spawns and despawns that an entity's time has passed, and any that late data has put in its past.
    LEGATO_NOINLINE void follow_lives(Slot slot, TimeStep step) {
        Entity& entity = entities_[slot];
        const auto& track = entity.track;
        if (entity.shown && track.forgotten_end() >= entity.drawn.spawned) despawn(slot, track.forgotten_end());
        if (entity.shown && track.records().empty()) despawn(slot, step.now);

        GameTime next = never;
        track.for_each_life([&](Life life) {
            life.start = (std::max)(life.start, entity.last_end);
            if (next != never || (entity.shown && life.end < entity.drawn.spawned)) return;
            const bool over = life.end != never && life.end <= step.now;
            if (!entity.shown) {
                if (life.end <= (std::max)(step.before, entity.last_end) || track.first_of(life) == nullptr) return;
                if (life.start > step.now) return void(next = life.start);
                if (over && ++undrawn_lives_ > entities_.size()) return;
                spawn(slot, life);
            }
            if (over) return despawn(slot, life.end);
            next = entity.life_end = life.end;
        });
        entity.check_at = next;
    }

    /// For an entity that is not on screen: lets go of one that is dead and has no life to come.
    LEGATO_NOINLINE void tend(Slot slot, GameTime now) {
        const Entity& entity = entities_[slot];
        const auto& records = entity.track.records();
        if (records.empty()) return ids_.erase(slot);
        if (!is_grave(entity) || records.back().time > now) return;
        if (sub(now, records.back().time) > mourning)
            bury(slot);
        else
            graves_.push_back(slot);
    }

    /// Forgets every entity. The next frame reports the despawn of those that were on screen.
    void clear() {
        for (Slot slot = 0; slot < ids_.extent(); ++slot)
            if (const Drawn<State>& drawn = entities_[slot].drawn; entities_[slot].shown)
                farewells_.push_back({ChangeKind::despawn, ids_[slot], drawn.time, drawn.spawned, drawn.state});
        ids_.clear();
        graves_.clear();
        buried_ = dawn;
        last_admitted_ = no_slot;
    }

    void reset() {
        clear();
        farewells_.clear();
        changes_.clear();
    }

private:
    LEGATO_NOINLINE Outcome enrol(const Id& id, GameTime time, Slot last_written, Slot& slot) {
        while (ids_.full() && !graves_.empty()) {
            if (is_grave(entities_[graves_.back()])) bury(graves_.back());
            graves_.pop_back();
        }
        if (time <= buried_) return Outcome::stale;
        if (ids_.full()) return Outcome::full;

        // Start in the row that its neighbour has just written, so that the two go round together.
        std::size_t row = 0;
        if (last_written != no_slot)
            if (const auto& records = entities_[last_written].track.records(); !records.empty())
                row = records.slot(records.size() - 1);
        last_admitted_ = slot = ids_.insert(id);
        entities_[slot] = Entity{};
        entities_[slot].track = decltype(Entity::track){pool_.column(slot), row};
        return Outcome::added;
    }

    [[nodiscard]] static bool is_grave(const Entity& entity) noexcept {
        return !entity.shown && entity.check_at == never && entity.track.records().back().ends();
    }

    void bury(Slot slot) {
        buried_ = (std::max)(buried_, entities_[slot].track.records().back().time);
        ids_.erase(slot);
    }

    void spawn(Slot slot, Life life) {
        Entity& entity = entities_[slot];
        entity.shown = true;
        entity.drawn.spawned = life.start;
        entity.drawn.source = Source::none;
        entity.drawn.state = entity.track.first_of(life)->state;
        changes_.push_back({ChangeKind::spawn, ids_[slot], life.start, life.start, entity.drawn.state});
    }

    void despawn(Slot slot, GameTime time) {
        Entity& entity = entities_[slot];
        entity.shown = false;
        entity.last_end = time;
        const Record<State>* last = entity.track.last_of({entity.drawn.spawned, time});
        changes_.push_back({ChangeKind::despawn, ids_[slot], time, entity.drawn.spawned,
                            last != nullptr ? last->state : entity.drawn.state});
    }

    IdTable<Id> ids_;
    RecordPool<Record<State>> pool_;
    std::pmr::vector<Entity> entities_;
    std::pmr::vector<Slot> graves_; ///< As of the last frame.
    std::pmr::vector<Change<Id, State>> changes_, farewells_;
    std::size_t undrawn_lives_ = 0;
    GameTime buried_ = dawn; ///< An unknown id up to this time may be one of the dead.
    Slot last_admitted_ = no_slot;
};

} // namespace legato::detail
