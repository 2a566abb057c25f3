#pragma once

// All of a scene that depends on the time on screen. It listens to the writes to the scene's table, and once a frame
// it moves its parts on in order: the delay groups, then each entity, then the events.

#include <legato/remote/detail/scene/earlier_gaps.hpp>
#include <legato/remote/detail/scene/event_queue.hpp>
#include <legato/remote/detail/scene/frame.hpp>

#include <numeric>

namespace legato::detail {

template <class Id, class State, class Event, const auto& Rules>
class ScenePlayhead : public TableListener {
    using Table = SceneTable<Id, State, Rules>;
    static constexpr bool has_events = !std::is_same_v<Event, NoEvent>;

public:
    ScenePlayhead(const SceneOptions& options, std::pmr::memory_resource* memory)
        : lives_{options.max_entities, memory}, frame_{options, memory},
          events_{has_events ? checked_count(options.max_events) : 1, memory}, groups_{options} {}

    [[nodiscard]] const Lives<Id, State, Rules>& lives() const noexcept { return lives_; }
    [[nodiscard]] const Frame<Id, State, Rules>& frame() const noexcept { return frame_; }
    [[nodiscard]] Frame<Id, State, Rules>& frame() noexcept { return frame_; }
    [[nodiscard]] const EventQueue<Id, Event>& events() const noexcept { return events_; }

    // As a TableListener

    void on_clear(const Table& table) {
        lives_.clear(table);
        groups_.reset();
        frame_.group_foresight().reset();
        events_.clear();
        counts_ = {};
        buffered_ = earliest_time;
    }
    Outcome admit_id(Table& table, GameTime time) { return lives_.admit_id(table, time); }
    void on_new_id(Slot slot) {
        lives_.open(slot);
        frame_.open(slot);
    }
    void on_update(const Table& table, Slot slot, GameTime previous, GameTime time) {
        if (groups_.note_update(frame_.group(slot), previous, time)) [[unlikely]]
            note_wait(table, slot, previous, time);
    }
    void on_append(const Table& /*table*/, Slot slot, GameTime time) noexcept { frame_.note_write(slot, time); }
    void on_rewrite(const Table& /*table*/, Slot slot, GameTime time) noexcept {
        lives_.recheck(slot);
        frame_.note_rewrite(slot);
        frame_.note_write(slot, time);
    }

    Outcome push_event(const Table& table, TimedEvent<Id, Event> timed) {
        timed.late = timed.time <= time_of(table, timed.owner);
        return events_.push(std::move(timed));
    }

    void advance(Table& table, const std::optional<RenderTime>& time, ReadMode mode) {
        if (!time && groups_.started()) table.leave_timeline(*this);
        const bool current = time && table.follow(*this, {time->time, time->epoch});
        lives_.begin_frame();
        events_.clear_due();
        if (!current) return;

        const GameTime limit = add((std::max)(time->time, groups_.clock()), max_lead);
        if (table.newest() > limit) table.erase_after(*this, limit, Outcome::premature);
        buffered_ = (std::max)(buffered_, heard_by_clock(*time));
        groups_.set_changes(frame_.group_foresight().advance(*time, mode == ReadMode::bridge));
        groups_.advance(*time, (std::max)(table.newest(), buffered_));
        counts_ = frame_.draw(table, lives_, groups_, *time, mode);
        if constexpr (has_events) release_events(table, limit);
    }

    /// Fills in all but the table's counters.
    [[nodiscard]] SceneStats stats() const noexcept {
        FrameCounts counts = counts_;
        SceneStats stats;
        stats.entities = std::accumulate(counts.by_source.begin(), counts.by_source.end(), std::size_t{0});
        stats.extrapolated = counts[Source::extrapolated];
        stats.held = counts[Source::held];
        stats.clamped = counts[Source::clamped];
        stats.orphaned = counts.orphaned;
        stats.waiting_events = events_.waiting();
        stats.late_events = late_events_;
        for (std::size_t group = 0; group < max_delay_groups; ++group) stats.group_delays[group] = groups_.delay(group);
        return stats;
    }

    /// Follows a reset of the table: the game is told nothing of what was on screen.
    void reset() noexcept {
        lives_.discard_changes();
        events_.clear_due();
        late_events_ = 0;
    }

    void validate(const Table& table) const {
        lives_.validate(table);
        frame_.validate(table);
        events_.validate();
        std::size_t shown = 0;
        for (Slot slot = 0; slot < table.ids().extent(); ++slot) shown += lives_.shown(slot) ? 1U : 0U;
        LEGATO_ASSERT(shown == stats().entities, "the last frame did not draw exactly what is on screen");
    }

private:
    LEGATO_NOINLINE void note_wait(const Table& table, Slot slot, GameTime previous, GameTime time) {
        if (EarlierGaps::of<Rules, State>(table.track(slot).records(), previous).keep_pace_with(sub(time, previous)))
            groups_.note_wait(frame_.group(slot), previous);
    }

    /// The time that an entity was last drawn at, or would have been. What has no owner follows group 0.
    [[nodiscard]] GameTime time_of(const Table& table, const std::optional<Id>& id) const {
        const Slot slot = id ? table.ids().find(*id) : no_slot;
        if (slot == no_slot) return groups_.step(0).now;
        return lives_.shown(slot) ? lives_.drawn(slot).time : groups_.step(frame_.pace(slot)).now;
    }

    void release_events(Table& table, GameTime limit) {
        table.counts().add(Outcome::premature, events_.drop_after(limit));
        events_.release(groups_.clock(), [&](const std::optional<Id>& owner) { return time_of(table, owner); });
        for (const auto& due : events_.due()) late_events_ += due.late ? 1U : 0U;
    }

    Lives<Id, State, Rules> lives_;
    Frame<Id, State, Rules> frame_;
    EventQueue<Id, Event> events_;
    FrameCounts counts_;
    std::uint64_t late_events_ = 0;
    GameTime buffered_ = earliest_time; ///< The clock has seen packets up to this time, though they may be empty.
    DelayGroups groups_;
};

} // namespace legato::detail
