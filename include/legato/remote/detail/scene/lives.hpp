#pragma once

// Which of a scene's entities are on screen. A track says when an id was alive, whatever the order of arrival. This
// adds what does depend on time: which life is shown, what the game has been told, and when a dead id may be forgotten.

#include <legato/core/entities.hpp>
#include <legato/remote/detail/scene/delay_groups.hpp>
#include <legato/remote/detail/scene/pooled_tracks.hpp>

#include <functional>
#include <span>

namespace legato::detail {

template <class Id, class State, const auto& Rules>
class Lives {
    using Table = SceneTable<Id, State, Rules>;
    /// How long a dead id is remembered, so that a late packet does not revive it, unless its slot is needed sooner.
    static constexpr Duration remember_dead = std::chrono::seconds{5};

public:
    Lives(std::size_t max_entities, std::pmr::memory_resource* memory)
        : presence_{memory}, next_change_{memory}, reported_{memory}, drawn_{memory}, dead_{memory}, changes_{memory},
          pending_despawns_{memory}, max_entities_{max_entities} {
        presence_.reserve(max_entities);
        next_change_.reserve(max_entities);
        reported_.reserve(max_entities);
        drawn_.reserve(max_entities);
        dead_.reserve(max_entities);
        pending_despawns_.reserve(max_entities);
        changes_.reserve(4 * max_entities); // Two for each entity, and two for each life that was never drawn.
    }

    [[nodiscard]] bool shown(Slot slot) const noexcept { return presence_[slot] == Presence::on_screen; }
    /// Gives `no_slot` for one that is not on screen.
    [[nodiscard]] Slot if_shown(Slot slot) const noexcept { return slot != no_slot && shown(slot) ? slot : no_slot; }
    /// The life that is shown.
    [[nodiscard]] Life life(Slot slot) const noexcept { return {drawn_[slot].spawned, reported_[slot].shown_until}; }
    /// A spawn sets its `spawned` and its first `state`. All else in it is the frame's to write.
    [[nodiscard]] Drawn<State>& drawn(Slot slot) noexcept { return drawn_[slot]; }
    [[nodiscard]] const Drawn<State>& drawn(Slot slot) const noexcept { return drawn_[slot]; }
    [[nodiscard]] std::span<const Change<Id, State>> changes() const noexcept { return changes_; }

    // Between frames

    /// Makes room for an unknown id by forgetting the one that has been dead longest.
    Outcome admit_id(Table& table, GameTime time) {
        if (table.ids().full() && !std::exchange(dead_sorted_, true))
            std::sort(dead_.begin(), dead_.end(), std::greater{});
        for (; table.ids().full() && !dead_.empty(); dead_.pop_back())
            if (is_dead(table, dead_.back().second)) forget(table, dead_.back().second);
        return time <= forgotten_ ? Outcome::stale : Outcome::added;
    }

    void open(Slot slot) {
        renew(presence_, slot);
        renew(next_change_, slot);
        renew(reported_, slot);
        renew(drawn_, slot);
        recheck(slot);
    }

    /// The slot's lives may have changed, so the next frame looks at them again.
    void recheck(Slot slot) noexcept { next_change_[slot] = earliest_time; }

    /// Forgets every entity. The next frame reports the despawn of those that were on screen.
    void clear(const Table& table) {
        for (Slot slot = 0; slot < table.ids().extent(); ++slot)
            if (const Drawn<State>& last = drawn_[slot];
                std::exchange(presence_[slot], Presence::off_screen) == Presence::on_screen)
                pending_despawns_.push_back(
                    {ChangeKind::despawn, table.ids()[slot], last.time, last.spawned, last.state});
        dead_.clear();
        forgotten_ = earliest_time;
    }

    void discard_changes() noexcept {
        pending_despawns_.clear();
        changes_.clear();
    }

    // In a frame

    void begin_frame() {
        changes_.assign(pending_despawns_.begin(), pending_despawns_.end());
        pending_despawns_.clear();
        dead_.clear();
        dead_sorted_ = false;
        undrawn_lives_ = 0;
    }

    /// The slot is on screen, and no life of it begins or ends up to `time`. So it is for most slots in most frames.
    [[nodiscard]] bool steady(Slot slot, GameTime time) const noexcept {
        return shown(slot) && time < next_change_[slot];
    }

    /// Moves a slot that is in use through `step`, and tells whether a life came on screen. It may free the slot.
    LEGATO_NOINLINE bool advance(Table& table, Slot slot, TimeStep step) {
        const std::size_t reported = changes_.size();
        if (step.now >= next_change_[slot]) report_changes(table, slot, step);
        if (!shown(slot)) release_if_dead(table, slot, step.now);
        return shown(slot) && changes_.size() > reported;
    }

    void validate(const Table& table) const {
        LEGATO_ASSERT(table.ids().extent() <= presence_.size(), "a slot has no presence");
        LEGATO_ASSERT(changes_.size() <= 4 * max_entities_, "a frame has more changes than there is room for");
        for (Slot slot = 0; slot < table.ids().extent(); ++slot) {
            if (!shown(slot)) continue;
            LEGATO_ASSERT(table.ids().used(slot), "a free slot is on screen");
            LEGATO_ASSERT(drawn_[slot].source != Source::none, "an entity is on screen and was never drawn");
            LEGATO_ASSERT(drawn_[slot].spawned >= reported_[slot].last_end, "two lives of one id overlap");
            LEGATO_ASSERT(next_change_[slot] <= reported_[slot].shown_until, "a despawn would be missed");
        }
    }

private:
    enum class Presence : std::uint8_t { off_screen, on_screen };

    struct Reported {
        GameTime last_end = earliest_time; ///< Of the last despawn that the game was told of.
        GameTime shown_until = never;      ///< The end of the life that is shown.
    };

    /// Reports the spawns and despawns that an entity's time has passed, and any that late data has put in its past.
    void report_changes(const Table& table, Slot slot, TimeStep step) {
        const auto& track = table.track(slot);
        if (shown(slot) && track.dropped_end() >= drawn_[slot].spawned) {
            despawn(table, slot, track.dropped_end());
            // That end may lie far ahead, and may be false. It must not hold back the lives before it.
            reported_[slot].last_end = (std::min)(track.dropped_end(), step.now);
        }
        if (shown(slot) && track.records().empty()) despawn(table, slot, step.now);

        std::optional<GameTime> next_change;
        track.for_each_life([&](Life life) {
            if (!next_change) next_change = pass_life(table, slot, life, step);
        });
        next_change_[slot] = next_change.value_or(never);
    }

    /// Reports as much of one life as has happened. Gives the time of its next change, or nothing if it is over.
    std::optional<GameTime> pass_life(const Table& table, Slot slot, Life life, TimeStep step) {
        const GameTime last_end = reported_[slot].last_end;
        life.start = (std::max)(life.start, last_end); // Late data cannot undo a despawn that the game has acted on.
        const bool over = life.end != never && life.end <= step.now;

        if (shown(slot)) {
            if (life.end < drawn_[slot].spawned) return std::nullopt; // An earlier life than the one on screen.
        } else {
            const bool missed = life.end <= (std::max)(step.before, last_end);
            if (missed || table.track(slot).first_of(life) == nullptr) return std::nullopt;
            if (life.start > step.now) return life.start;
            if (over && ++undrawn_lives_ > max_entities_) return std::nullopt;
            spawn(table, slot, life);
        }
        if (!over) return reported_[slot].shown_until = life.end;
        despawn(table, slot, life.end);
        return std::nullopt;
    }

    void spawn(const Table& table, Slot slot, Life life) {
        presence_[slot] = Presence::on_screen;
        drawn_[slot].spawned = life.start;
        drawn_[slot].state = table.track(slot).first_of(life)->state;
        changes_.push_back({ChangeKind::spawn, table.ids()[slot], life.start, life.start, drawn_[slot].state});
    }

    void despawn(const Table& table, Slot slot, GameTime time) {
        presence_[slot] = Presence::off_screen;
        reported_[slot].last_end = time;
        const Drawn<State>& drawn = drawn_[slot];
        const Record<State>* last = table.track(slot).last_of({drawn.spawned, time});
        changes_.push_back(
            {ChangeKind::despawn, table.ids()[slot], time, drawn.spawned, last != nullptr ? last->state : drawn.state});
    }

    /// Off screen, with no life to come, and with no write since the frame that found it so.
    [[nodiscard]] bool is_dead(const Table& table, Slot slot) const noexcept {
        return !shown(slot) && next_change_[slot] == never && table.track(slot).records().back().ends();
    }

    void release_if_dead(Table& table, Slot slot, GameTime now) {
        const auto& records = table.track(slot).records();
        if (records.empty()) return table.erase(slot);
        const GameTime died = records.back().time;
        if (!is_dead(table, slot) || died > now) return;
        if (sub(now, died) > remember_dead)
            forget(table, slot);
        else
            dead_.emplace_back(died, slot);
    }

    void forget(Table& table, Slot slot) {
        forgotten_ = (std::max)(forgotten_, table.track(slot).records().back().time);
        table.erase(slot);
    }

    // One element for each slot. Every frame reads the first two for all slots, so they lie apart from the rest.
    std::pmr::vector<Presence> presence_;
    std::pmr::vector<GameTime> next_change_; ///< No life begins or ends before this time.
    std::pmr::vector<Reported> reported_;
    std::pmr::vector<Drawn<State>> drawn_;

    std::pmr::vector<std::pair<GameTime, Slot>> dead_; ///< As of the last frame, with when each died.
    std::pmr::vector<Change<Id, State>> changes_;
    std::pmr::vector<Change<Id, State>> pending_despawns_; ///< Of a timeline that ended since the last frame.
    std::size_t max_entities_;
    std::size_t undrawn_lives_ = 0;      ///< Lives that began and ended within this frame.
    GameTime forgotten_ = earliest_time; ///< An unknown id up to this time may be one of the dead.
    bool dead_sorted_ = false;           ///< `dead_` has the one that died first at its back.
};

} // namespace legato::detail
