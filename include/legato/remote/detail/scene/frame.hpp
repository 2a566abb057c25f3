#pragma once

// What a scene's frame makes of each entity: its own time, the snapshots around that time, and the state to draw.

#include <legato/remote/detail/bridge/group_foresight.hpp>
#include <legato/remote/detail/bridge/steady_bridges.hpp>
#include <legato/remote/detail/path_glide.hpp>
#include <legato/remote/detail/scene/riders.hpp>
#include <legato/remote/detail/scene/steady_run.hpp>

namespace legato::detail {

/// How the entities of one frame were drawn.
struct FrameCounts {
    std::array<std::size_t, 8> by_source{};
    std::size_t orphaned = 0;

    [[nodiscard]] std::size_t& operator[](Source source) noexcept {
        return by_source[static_cast<std::size_t>(source)];
    }
};

template <class Id, class State, const auto& Rules>
class Frame {
    using Table = SceneTable<Id, State, Rules>;
    using Entities = Lives<Id, State, Rules>;
    using Entry = typename Riders<Id, State, Rules>::Entry;
    static constexpr bool has_parent = RuleType<State, Rules>::has_parent;

public:
    Frame(const SceneOptions& options, std::pmr::memory_resource* memory)
        : members_{memory}, riders_{has_parent ? options.max_entities : 0, memory}, glides_{memory}, bridges_{memory},
          foresight_{options},
          smoothing_{checked_smoothing(options.smoothing.value_or(no_smoothing), measurable<State, Rules>)},
          reach_{options.max_extrapolation}, smooths_{options.smoothing.has_value()}, last_mode_{options.mode} {
        LEGATO_ASSERT(reach_ >= Duration::zero(), "max_extrapolation must not be negative");
        if constexpr (DescribedAtRunTime<State, Rules>) has_riders_ = rule<State, Rules>.has_parent_in(*memory);
        members_.reserve(options.max_entities);
        if (smooths_) glides_.reserve(options.max_entities);
        if (options.mode == ReadMode::bridge) bridges_.reserve(options.max_entities);
    }

    [[nodiscard]] Duration reach(ReadMode mode) const noexcept {
        return mode == ReadMode::extrapolate ? reach_ : Duration::zero();
    }
    [[nodiscard]] std::size_t group(Slot slot) const noexcept { return members_[slot].group; }
    /// The group whose time the slot follows.
    [[nodiscard]] std::size_t pace(Slot slot) const noexcept { return members_[slot].pace; }

    [[nodiscard]] GroupForesight& group_foresight() noexcept { return foresight_; }
    [[nodiscard]] Foresight foresight() const noexcept {
        return last_mode_ == ReadMode::bridge ? foresight_.best() : Foresight{};
    }
    /// Carries a sample that holds on by the guess of the last frame, if that bridged.
    void guess(const Table& table, Slot slot, Sample<State>& sample, GameTime time) const {
        if (last_mode_ == ReadMode::bridge && slot < bridges_.size() && foresight_.cap(group(slot)) > Duration::zero())
            bridges_.guess(slot, sample, time, table.track(slot).records(), foresight_.cap(group(slot)));
    }

    void open(Slot slot) {
        renew(members_, slot);
        if constexpr (has_parent) riders_.open(slot);
        if (smooths_) renew(glides_, slot);
        if (slot < bridges_.size()) bridges_.open(slot);
    }

    void set_group(Slot slot, std::uint8_t group) noexcept { members_[slot] = {group, group}; }

    Outcome set_smoothing(const SmoothingOptions& options) {
        LEGATO_ASSERT(smooths_, "set_smoothing needs a scene made with `smoothing`, if only no_smoothing");
        if (!options.valid()) return Outcome::invalid;
        smoothing_ = checked_smoothing(options, measurable<State, Rules>);
        for (auto& glide : glides_) glide.reset();
        return Outcome::replaced;
    }

    /// The slot's track has changed from `time` on.
    void note_write(Slot slot, GameTime time) noexcept {
        if (smooths_) glides_[slot].note_write(time);
    }

    /// It has changed in some other way than by a newer snapshot.
    void note_rewrite(Slot slot) noexcept { bridges_.note_rewrite(slot); }

    /// Draws every entity at the time of its delay group.
    FrameCounts draw(Table& table, Entities& lives, const DelayGroups& groups, const RenderTime& time, ReadMode mode) {
        last_mode_ = mode;
        if (mode != ReadMode::bridge) {
            bridge_frame_.interrupt();
            return draw_all<false>(table, lives, groups, time, mode);
        }
        bridges_.reserve(members_.capacity());
        if (bridges_.size() < members_.size()) bridges_.open(members_.size() - 1);
        bridge_frame_.advance(time, table.newest());
        const FrameCounts counts = draw_all<true>(table, lives, groups, time, ReadMode::hold);
        foresight_.close_frame();
        return counts;
    }

    void validate(const Table& table) const {
        LEGATO_ASSERT(table.ids().extent() <= members_.size() && glides_.size() == (smooths_ ? members_.size() : 0),
                      "a slot has no delay group or no glide");
        riders_.validate();
    }

private:
    struct Membership {
        std::uint8_t group = 0; ///< The delay group that the game put it in.
        std::uint8_t pace = 0;  ///< The group whose time it follows: its own, or that of the entity that it rides.
    };

    template <bool Bridging>
    LEGATO_FLATTEN LEGATO_NOINLINE FrameCounts draw_all(Table& table, Entities& lives, const DelayGroups& groups,
                                                        const RenderTime& time, ReadMode mode) {
        if constexpr (has_parent)
            if (has_riders_) follow_roots(table, lives);

        FrameCounts counts;
        const auto read_entry = [&](const Entry& entry, Sample<State>& out) {
            const GameTime now = lives.drawn(entry.slot).time;
            read_in_mode(out, entry.around, now, mode);
            const bool bridged = Bridging && bridge(table, entry, out, now);
            if (smooths_ && bridged) glides_[entry.slot].reset();
            if (smooths_ && !bridged)
                glide(table, lives, entry.slot, out, time.jumped || entry.just_spawned, time.waited, mode);
            ++counts[out.source];
        };
        std::size_t later = 0; // The last entity's records after its time: the guess for the next one.
        for (Slot slot = 0, extent = table.ids().extent(); slot < extent; ++slot) {
            if constexpr (!Bridging) {
                if (!smooths_ && mode != ReadMode::newest && lives.shown(slot))
                    slot = draw_steadily(table, lives, groups, slot, mode, counts);
                if (slot == extent) break;
            }
            if constexpr (Bridging && (!has_parent || DescribedAtRunTime<State, Rules>)) {
                if (!has_parent || !has_riders_) {
                    if (SteadyBridges<State, Rules>::was_steady(bridges_, slot))
                        slot = bridge_steadily(table, lives, groups, slot, counts);
                    if (slot == extent) break;
                    SteadyBridges<State, Rules>::hand_back(bridges_, slot, lives.drawn(slot).state);
                }
            }
            Drawn<State>& drawn = lives.drawn(slot);
            const TimeStep step = step_of(lives, groups, slot);
            drawn.time = step.now;
            bool just_spawned = false;
            if (!lives.steady(slot, step.now)) [[unlikely]] {
                if (table.ids().used(slot)) just_spawned = lives.advance(table, slot, step);
                if (!lives.shown(slot)) continue;
            }

            const Entry entry{slot,
                              mode == ReadMode::newest ? bracket(table, lives, slot, step.now, mode)
                                                       : table.track(slot).around(step.now, later),
                              just_spawned};
            if (entry.around.a == nullptr) [[unlikely]] { // All the states of this life have been dropped.
                ++counts[drawn.source = Source::clamped];
                continue;
            }
            drawn.at_rest = entry.around.rests(step.now);
            if constexpr (has_parent)
                if (riders_.take(entry, drawn)) continue;
            read_entry(entry, drawn);
        }
        if constexpr (has_parent) counts.orphaned = riders_.draw(table, lives, time.jumped, read_entry);
        return counts;
    }

    /// Draws the slots from `slot` on that only move on between their snapshots, and gives the first that does not.
    Slot draw_steadily(const Table& table, Entities& lives, const DelayGroups& groups, Slot slot, ReadMode mode,
                       FrameCounts& counts) {
        const auto pace_of = [members = members_.data()](Slot other) { return members[other].pace; };
        const auto rides = [riders = has_riders_ ? &riders_ : nullptr](Slot other, Bracket<State> around) {
            return has_parent && riders != nullptr && riders->may_take(other, around);
        };
        return steady_.draw(table, lives, groups, slot, pace_of, rides, reach(mode), counts);
    }

    void follow_roots(const Table& table, const Entities& lives) {
        for (Slot slot = table.ids().next_used(0); slot != no_slot; slot = table.ids().next_used(slot + 1))
            members_[slot].pace = members_[riders_.root_of(table, lives, slot)].group;
    }

    /// An entity keeps its group's time, or runs a little slow or fast until it does.
    [[nodiscard]] TimeStep step_of(const Entities& lives, const DelayGroups& groups, Slot slot) const noexcept {
        const TimeStep step = groups.step(pace(slot));
        const GameTime last = lives.drawn(slot).time;
        if (last != step.before && lives.shown(slot)) [[unlikely]]
            return {last, groups.chase(last, pace(slot))};
        return step;
    }

    static Bracket<State> bracket(const Table& table, const Entities& lives, Slot slot, GameTime time,
                                  ReadMode mode) noexcept {
        if (mode == ReadMode::newest) [[unlikely]]
            if (const auto* newest = table.track(slot).last_of(lives.life(slot))) return {newest};
        return table.track(slot).around(time);
    }

    void read_in_mode(Sample<State>& out, Bracket<State> around, GameTime time, ReadMode mode) const {
        if (mode == ReadMode::newest) [[unlikely]]
            out = {around.a->state, Source::newest, around.a->time, around.a->time};
        else
            read_sample<Rules>(out, around, time, {.reach = reach(mode)});
    }

    /// Draws the slots from `slot` on that can take the short cut, and gives the first that cannot.
    LEGATO_FLATTEN LEGATO_NOINLINE Slot bridge_steadily(const Table& table, Entities& lives, const DelayGroups& groups,
                                                        Slot slot, FrameCounts& counts) {
        const std::size_t own = group(slot);
        const TimeStep step = groups.step(own);
        const auto in_step = [&lives, members = members_.data(), own, now = step.now](Slot other) {
            return members[other].group == own && lives.steady(other, now);
        };
        steady_bridges_.begin(bridges_, bridge_frame_, step, foresight_.cap(own));
        for (const Slot extent = table.ids().extent(); slot < extent;) {
            const Slot size = steady_bridges_.gather(slot, {&table.track(slot), extent - slot}, in_step);
            if (size == 0) break;
            const std::size_t held = steady_bridges_.learn();
            steady_bridges_.draw(&lives.drawn(slot), foresight_.risks(own));
            counts[Source::extrapolated] += size - held;
            counts[Source::held] += held;
            slot += size;
        }
        return slot;
    }

    /// False if the entity's group holds.
    LEGATO_FLATTEN LEGATO_NOINLINE bool bridge(const Table& table, const Entry& entry, Sample<State>& sample,
                                               GameTime time) {
        const Slot slot = entry.slot;
        const Duration cap = foresight_.cap(group(slot));
        if (entry.just_spawned) [[unlikely]]
            bridges_.open(slot);
        if (cap == Duration::zero()) return false;

        const auto& track = table.track(slot);
        bridges_.learn(slot, track.records(), time);
        bridges_.advance(slot, sample, time, track.records(), cap, bridge_frame_,
                         [&](GameTime then, Sample<State>& out) {
                             if (const Bracket<State> around = track.around(then); around.a != nullptr)
                                 read_sample<Rules>(out, around, then);
                         });
        bridges_.pool(slot, foresight_.risks(pace(slot)));
        return true;
    }

    /// Eases `sample` from where late data has moved the entity's path. A `cut` ends the ease.
    LEGATO_NOINLINE void glide(const Table& table, const Entities& lives, Slot slot, Sample<State>& sample, bool cut,
                               Duration waited, ReadMode mode) {
        if (cut) glides_[slot].reset();
        const auto read_again = [&](GameTime then) {
            Sample<State> again = sample;
            if (const Bracket<State> around = bracket(table, lives, slot, then, mode); around.a != nullptr)
                read_in_mode(again, around, then, mode);
            return again;
        };
        glides_[slot].advance(smoothing_, sample, lives.drawn(slot).time, waited, table.track(slot).records(),
                              read_again);
    }

    std::pmr::vector<Membership> members_;
    Riders<Id, State, Rules> riders_;
    SteadyRun<Id, State, Rules> steady_;
    std::pmr::vector<PathGlide<State, Rules>> glides_; ///< Empty without smoothing.
    Bridges<State, Rules> bridges_;                    ///< Empty until a frame bridges.
    SteadyBridges<State, Rules> steady_bridges_;
    BridgeFrame bridge_frame_;
    GroupForesight foresight_;
    SmoothingOptions smoothing_;
    Duration reach_;
    bool smooths_;
    bool has_riders_ = has_parent; ///< Rules that are described at run time may turn out to have no parent.
    ReadMode last_mode_;
};

} // namespace legato::detail
