#pragma once

// The entities of a scene on one timeline: what each write does to them, and what each frame makes of them.

#include <legato/remote/detail/path_glide.hpp>
#include <legato/remote/detail/scene/riders.hpp>

namespace legato::detail {

template <class Id, class State, const auto& Rules>
class Stage {
    using Entity = SceneEntity<State>;
    static constexpr bool has_parent = RuleType<State, Rules>::has_parent;

public:
    Stage(const SceneOptions& options, std::pmr::memory_resource* memory)
        : roster_{options, memory}, closings_{std::pmr::vector<Closing>(options.capacity, memory)},
          riders_{has_parent ? options.max_entities : 0, memory},
          glides_(options.smoothing ? options.max_entities : 0, memory),
          smoothing_{checked_smoothing(options.smoothing.value_or(no_smoothing), measurable<State, Rules>)},
          groups_{options} {}

    [[nodiscard]] const Roster<Id, State>& roster() const noexcept { return roster_; }
    [[nodiscard]] const DelayGroups& groups() const noexcept { return groups_; }

    Outcome push(GameTime time, const Id& id, const State& state, Marks marks) {
        Slot slot = no_slot;
        if (const Outcome admitted = roster_.admit(id, time, slot); !accepted(admitted)) return admitted;
        Entity& entity = roster_[slot];
        if (!entity.track.continues(time) || time <= closed_) [[unlikely]]
            return insert(slot, time, state, marks);

        groups_.note_update(entity.group, entity.track.records().back().time, time);
        entity.track.append(time, state, marks);
        note_write(slot, time);
        return Outcome::added;
    }

    Outcome despawn(GameTime time, const Id& id) {
        Slot slot = no_slot;
        if (const Outcome admitted = roster_.admit(id, time, slot); !accepted(admitted)) return admitted;
        return rewrite(slot, time, roster_[slot].track.despawn(time));
    }

    Outcome close(GameTime time, Absent absent, SceneStats& stats) {
        const Outcome outcome = add_closing(closings_, time, absent);
        if (!accepted(outcome)) return outcome;
        closed_ = closings_.back().time;
        newest_ = (std::max)(newest_, time);
        for (Slot slot = 0; slot < roster_.ids().extent(); ++slot) {
            if (!roster_.ids().used(slot)) continue;
            Entity& entity = roster_[slot];
            const auto& records = entity.track.records();
            if (records.empty() || stays_dead(records.back(), time, absent)) continue;
            const bool in_order = outcome == Outcome::added && records.back().time <= time;
            if (in_order && records.back().time == time) continue;
            if (!entity.track.settle(closings_, time)) ++stats.unknown_baselines;
            if (!in_order || absent.meaning == Absent::Meaning::gone) entity.check_at = dawn;
            note_write(slot, time);
        }
        return outcome;
    }

    bool set_group(const Id& id, std::uint8_t group) {
        const Slot slot = roster_.ids().find(id);
        if (slot != no_slot) roster_[slot].group = roster_[slot].pace = group;
        return slot != no_slot;
    }

    Outcome set_smoothing(const SmoothingOptions& options) {
        LEGATO_ASSERT(!glides_.empty(), "set_smoothing needs a scene made with `smoothing`, if only no_smoothing");
        if (!options.valid()) return Outcome::invalid;
        smoothing_ = checked_smoothing(options, measurable<State, Rules>);
        for (auto& glide : glides_) glide.reset();
        return Outcome::replaced;
    }

    /// The time that an entity was last drawn at, or would have been.
    [[nodiscard]] GameTime time_of(const std::optional<Id>& id) const {
        const Slot slot = id ? roster_.ids().find(*id) : no_slot;
        if (slot == no_slot) return groups_.step(0).now;
        return roster_[slot].shown ? roster_[slot].drawn.time : groups_.step(roster_[slot].pace).now;
    }

    void begin_frame() { roster_.begin_frame(); }

    /// Draws every entity, and counts how.
    LEGATO_FLATTEN void draw(RenderTime time, ReadMode mode, Duration reach, SceneStats& stats) {
        if (const GameTime limit = add((std::max)(time.time, groups_.clock()), max_lead); newest_ > limit)
            stats.premature += drop_after(limit);
        if (time.buffered) newest_ = (std::max)(newest_, time.time);
        groups_.advance(time.time, newest_);
        if constexpr (has_parent) riders_.set_paces(roster_);

        std::array<std::size_t, 6> sources{};
        const auto read_into = [&](Slot slot, Bracket<State> around, Sample<State>& out) {
            const Entity& entity = roster_[slot];
            const bool cut = time.jumped || entity.drawn.source == Source::none;
            read(out, around, entity.drawn.time, mode, reach);
            if (!glides_.empty()) glide(slot, out, cut, mode, reach);
            ++sources[static_cast<std::size_t>(out.source)];
        };
        std::size_t later = 0;
        for (Slot slot = 0, extent = roster_.ids().extent(); slot < extent; ++slot) {
            if (!step(slot)) continue;
            Entity& entity = roster_[slot];
            const Bracket<State> around = mode == ReadMode::newest ? bracket(entity, entity.drawn.time, mode)
                                                                   : entity.track.around(entity.drawn.time, later);
            if (!around.a->has_state()) [[unlikely]] { // All the states of this life have been dropped.
                entity.drawn.source = Source::clamped;
                ++sources[static_cast<std::size_t>(Source::clamped)];
                continue;
            }
            if constexpr (has_parent)
                if (riders_.take(entity, slot, around)) continue;
            read_into(slot, around, entity.drawn);
        }
        if constexpr (has_parent) stats.orphaned = riders_.place(roster_, time.jumped, read_into);

        stats.entities = 0;
        for (const std::size_t count : sources) stats.entities += count;
        stats.extrapolated = sources[static_cast<std::size_t>(Source::extrapolated)];
        stats.held = sources[static_cast<std::size_t>(Source::held)];
        stats.clamped = sources[static_cast<std::size_t>(Source::clamped)];
    }

    /// Begins a new timeline. The next frame reports the despawn of what was on screen.
    void clear() {
        roster_.clear();
        closings_.clear();
        groups_.reset();
        newest_ = closed_ = dawn;
    }

    void reset() {
        clear();
        roster_.reset();
    }

private:
    /// An entity whose newest record is `last` has nothing to learn from a closing at `time`.
    static bool stays_dead(const Record<State>& last, GameTime time, Absent absent) noexcept {
        const bool upheld = last.despawned || absent.meaning == Absent::Meaning::gone;
        return last.ends() && (last.time < time || (last.time == time && upheld));
    }

    void note_write(Slot slot, GameTime time) noexcept {
        newest_ = (std::max)(newest_, time);
        if (!glides_.empty()) glides_[slot].note_write(time);
        // A full ring may just have dropped the end of the life that is shown.
        if (Entity& entity = roster_[slot]; entity.check_at != never || !entity.shown) entity.check_at = dawn;
    }

    LEGATO_NOINLINE Outcome insert(Slot slot, GameTime time, const State& state, Marks marks) {
        Entity& entity = roster_[slot];
        if (const auto* previous = entity.track.followed_by(time))
            groups_.note_update(entity.group, previous->time, time);
        return rewrite(slot, time, entity.track.put(time, state, marks));
    }

    /// Follows a write that may have changed the entity's lives.
    Outcome rewrite(Slot slot, GameTime time, Outcome outcome) {
        if (!accepted(outcome)) return outcome;
        roster_[slot].track.settle(closings_, time);
        roster_[slot].check_at = dawn;
        note_write(slot, time);
        return outcome;
    }

    LEGATO_NOINLINE std::size_t drop_after(GameTime limit) {
        std::size_t dropped = 0;
        while (!closings_.empty() && closings_.back().time > limit) closings_.erase(closings_.size() - 1);
        newest_ = closed_ = closings_.empty() ? dawn : closings_.back().time;
        for (Slot slot = 0; slot < roster_.ids().extent(); ++slot) {
            if (!roster_.ids().used(slot)) continue;
            Entity& entity = roster_[slot];
            dropped += entity.track.drop_after(limit);
            entity.check_at = dawn;
            if (!entity.track.records().empty()) note_write(slot, entity.track.records().back().time);
        }
        return dropped;
    }

    /// Moves an entity's time on, and tells whether it is on screen.
    bool step(Slot slot) {
        Entity& entity = roster_[slot];
        if (!entity.shown && !roster_.ids().used(slot)) return false;
        TimeStep own = groups_.step(entity.pace);
        if (entity.shown && entity.drawn.time != own.before) [[unlikely]]
            own = {entity.drawn.time, groups_.chase(entity.drawn.time, entity.pace)};
        entity.drawn.time = own.now;
        if (own.now >= entity.check_at) [[unlikely]]
            roster_.follow_lives(slot, own);
        if (!entity.shown) roster_.tend(slot, own.now);
        return entity.shown;
    }

    static Bracket<State> bracket(const Entity& entity, GameTime time, ReadMode mode) noexcept {
        if (mode == ReadMode::newest) [[unlikely]]
            if (const auto* newest = entity.track.last_of({entity.drawn.spawned, entity.life_end})) return {newest};
        return entity.track.around(time);
    }

    static void read(Sample<State>& out, Bracket<State> around, GameTime time, ReadMode mode, Duration reach) {
        if (mode == ReadMode::newest) [[unlikely]]
            out = {around.a->state, Source::newest, around.a->time, around.a->time};
        else
            detail::read<Rules>(out, around, time, reach);
    }

    LEGATO_NOINLINE void glide(Slot slot, Sample<State>& sample, bool cut, ReadMode mode, Duration reach) {
        const Entity& entity = roster_[slot];
        if (cut) glides_[slot].reset();
        glides_[slot].advance(smoothing_, sample, entity.drawn.time, entity.track.records(), [&](GameTime then) {
            Sample<State> again;
            read(again, bracket(entity, then, mode), then, mode, reach);
            return again;
        });
    }

    Roster<Id, State> roster_;
    Closings closings_;
    Riders<Id, State, Rules> riders_;
    std::pmr::vector<PathGlide<State, Rules>> glides_; ///< Empty without smoothing.
    SmoothingOptions smoothing_;
    GameTime newest_ = dawn; ///< The latest time that packets are known to have reached.
    GameTime closed_ = dawn; ///< That of the newest closing.
    DelayGroups groups_;
};

} // namespace legato::detail
