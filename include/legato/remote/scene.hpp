#pragma once

#include <legato/core/absence.hpp>
#include <legato/core/entities.hpp>
#include <legato/remote/detail/scene/event_queue.hpp>
#include <legato/remote/detail/scene/stage.hpp>
#include <legato/remote/scene_options.hpp>

#include <memory_resource>
#include <optional>
#include <span>

namespace legato {

/// A whole remote world on one timeline. Push what packets say, in any order; call `advance` once a frame; then read
/// what is on screen. It allocates only when it is made. It can be moved, but not copied.
template <class Id, class State, class Event = NoEvent, const auto& Rules = rules_of<State>>
class Scene {
    static_assert(detail::IsRule<detail::RuleType<State, Rules>>);
    static constexpr bool has_events = !std::is_same_v<Event, NoEvent>;

public:
    Scene() : Scene{SceneOptions{}} {}
    explicit Scene(const SceneOptions& options, std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : stage_{options, memory}, events_{has_events ? detail::checked_count(options.max_events) : 1, memory},
          reach_{options.max_extrapolation}, mode_{options.mode} {
        LEGATO_ASSERT(reach_ >= Duration::zero(), "max_extrapolation must not be negative");
    }

    /// An entity's state in a snapshot. The first one spawns it, as does the first after a despawn.
    Outcome push(Stamp stamp, const Id& id, const State& state, Marks marks = {}) {
        if (!is_finite<State, Rules>(state)) return count(Outcome::invalid);
        return count(follow(stamp.epoch) ? stage_.push(stamp.time, id, state, marks) : Outcome::stale);
    }

    /// The entity died or left the area of interest. It is drawn until its time reaches `stamp`.
    /// A state with the same stamp is its last; one with a later stamp begins another life.
    Outcome despawn(Stamp stamp, const Id& id) {
        return count(follow(stamp.epoch) ? stage_.despawn(stamp.time, id) : Outcome::stale);
    }

    /// Says what it means that an entity was not pushed with this stamp. Call it once all the snapshot's packets are
    /// in. Without it, such an entity was merely not sent.
    Outcome end_snapshot(Stamp stamp, Absent absent) {
        return count(follow(stamp.epoch) ? stage_.close(stamp.time, absent, stats_) : Outcome::stale);
    }

    /// An event comes out once for each `id`, however often it is pushed. With an owner, it keeps that entity's time.
    Outcome push_event(Stamp stamp, EventId id, const Event& event, const std::optional<Id>& owner = {}) {
        static_assert(has_events, "legato: name the type of the events: legato::Scene<Id, State, Event>");
        if (!follow(stamp.epoch)) return count(Outcome::stale);
        return count(events_.push({id, stamp.time, event, owner, stamp.time <= stage_.time_of(owner)}));
    }

    /// Puts an id in a delay group; all start in group 0. If it is on screen, it runs a little slow or fast until it
    /// is in step. An id that is not known is `invalid`: push its first state before this.
    Outcome set_group(const Id& id, std::size_t group) {
        LEGATO_ASSERT(group < max_delay_groups, "a delay group is a number from 0 to 7");
        return stage_.set_group(id, static_cast<std::uint8_t>(group)) ? Outcome::replaced : Outcome::invalid;
    }

    /// Ends every ease and takes new options, in a scene that was made with `smoothing`.
    /// Options that are not `valid()` are `invalid`, and change nothing.
    Outcome set_smoothing(const SmoothingOptions& options) { return stage_.set_smoothing(options); }

    /// Draws the frame at `time`, which is the clock's answer. A time that goes back counts as standing still.
    /// A new epoch, or no time after there was one, despawns everything and drops the events that were waiting.
    void advance(const std::optional<RenderTime>& time, ReadMode mode) {
        if (!time && stage_.groups().started()) clear();
        const bool current = time && follow(time->epoch);
        stage_.begin_frame();
        events_.clear_due();
        if (!current) return;

        stage_.draw(*time, mode, mode == ReadMode::extrapolate ? reach_ : Duration::zero(), stats_);
        if constexpr (has_events) release_events();
    }
    void advance(const std::optional<RenderTime>& time) { advance(time, mode_); }

    /// Calls `visit(id, state)` or `visit(id, state, drawn)` for each entity on screen, in no set order.
    template <class Visit>
    void for_each(Visit&& visit) const {
        const auto& roster = stage_.roster();
        for (detail::Slot slot = 0; slot < roster.ids().extent(); ++slot)
            if (roster[slot].shown) detail::visit_entity(visit, roster.ids()[slot], roster[slot].drawn);
    }

    /// Null unless the entity is on screen. Valid until the next call that is not const.
    [[nodiscard]] const Drawn<State>* find(const Id& id) const {
        const auto* entity = stage_.roster().find_shown(id);
        return entity != nullptr ? &entity->drawn : nullptr;
    }

    /// The spawns and despawns of the last frame. Those of one id are in order. Valid until the next `advance`.
    [[nodiscard]] std::span<const Change<Id, State>> changes() const noexcept { return stage_.roster().changes(); }

    /// The events that fell due in the last frame, in the order of their times. Valid until the next `advance`.
    [[nodiscard]] std::span<const TimedEvent<Id, Event>> events() const noexcept { return events_.due(); }

    [[nodiscard]] SceneStats stats() const noexcept {
        SceneStats stats = stats_;
        stats.waiting_events = events_.waiting();
        for (std::size_t i = 0; i < max_delay_groups; ++i) stats.group_delays[i] = stage_.groups().delay(i);
        return stats;
    }

    /// Forgets everything, and reports no despawns. With a RenderClock, reset only that: the scene follows.
    void reset() {
        stage_.reset();
        events_.clear();
        events_.clear_due();
        stats_ = {};
        epoch_ = 0;
    }

private:
    /// False for an earlier epoch.
    bool follow(Epoch epoch) {
        const detail::EpochStep step = detail::follow(epoch_, epoch);
        if (step == detail::EpochStep::newer) [[unlikely]]
            clear();
        return step != detail::EpochStep::older;
    }

    void clear() {
        stage_.clear();
        events_.clear();
        stats_.entities = stats_.extrapolated = stats_.held = stats_.clamped = stats_.orphaned = 0;
    }

    void release_events() {
        const GameTime now = stage_.groups().clock();
        stats_.premature += events_.drop_after(detail::add(now, max_lead));
        events_.release(now, [this](const std::optional<Id>& owner) { return stage_.time_of(owner); });
        for (const auto& due : events_.due()) stats_.late_events += due.late ? 1U : 0U;
    }

    Outcome count(Outcome outcome) noexcept {
        switch (outcome) {
        case Outcome::added: break;
        case Outcome::inserted: ++stats_.reordered; break;
        case Outcome::replaced:
        case Outcome::duplicate: ++stats_.repeated; break;
        case Outcome::stale: ++stats_.stale; break;
        case Outcome::premature: ++stats_.premature; break;
        case Outcome::invalid: ++stats_.invalid; break;
        case Outcome::full: ++stats_.full; break;
        }
        return outcome;
    }

    detail::Stage<Id, State, Rules> stage_;
    detail::EventQueue<Id, Event> events_;
    SceneStats stats_;
    Duration reach_;
    ReadMode mode_;
    Epoch epoch_ = 0;
};

} // namespace legato
