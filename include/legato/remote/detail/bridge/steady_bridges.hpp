#pragma once

// A short cut through Bridges, for the usual frame of entities that are guessed well: it and the last frame are less
// than an interval past a snapshot, and at most one snapshot has come in between. A run of such entities is taken
// through one step after another, since each step is a long chain of arithmetic that a processor can overlap only with
// the next entity's.

#include <legato/remote/detail/bridge/bridges.hpp>
#include <legato/remote/detail/scene/delay_groups.hpp>
#include <legato/remote/detail/scene/pooled_tracks.hpp>

namespace legato::detail {

template <class State, const auto& Rules>
class SteadyBridges {
    using Owner = Bridges<State, Rules>;
    using Entity = typename Owner::Entity;
    using Course = typename Owner::Course;
    using SceneTrack = Track<State, Column<Record<State>>>;
    /// With a declared velocity, even a short guess is a curve.
    static constexpr bool curves = RuleType<State, Rules>::moves;

public:
    /// Whether it is worth trying.
    static bool was_steady(const Owner& bridges, Slot slot) noexcept {
        return !Owner::census().custom && bridges.entities_[slot].steady;
    }

    /// Comes before the long way, which needs to know what the last frame drew.
    static void hand_back(Owner& bridges, Slot slot, const State& drawn) {
        if (Entity& entity = bridges.entities_[slot]; std::exchange(entity.base, nullptr) != nullptr)
            entity.drawn = drawn;
    }

    /// For runs of entities that go through `step`.
    void begin(Owner& bridges, const BridgeFrame& frame, TimeStep step, Duration cap) noexcept {
        bridges_ = &bridges;
        frame_ = &frame;
        step_ = step;
        oldest_ = step.now < frame.heard() || frame.has_waited() ? never : sub(step.now, cap);
    }

    /// Makes a run of the entities from `first` on, up to one that must take the long way. Gives its size.
    /// `tracks` are those of all the slots from `first` on.
    template <class InStep>
    LEGATO_FLATTEN LEGATO_NOINLINE Slot gather(Slot first, std::span<const SceneTrack> tracks, InStep in_step) {
        first_ = first;
        tracks_ = tracks;
        fresh_count_ = 0;
        const std::uint32_t last_frame = frame_->number() - 1;
        const GameTime last_time = step_.before;
        GameTime stamp = never; // Neighbours mostly share it.
        float ahead = too_far;
        Entity* entity = &bridges_->entities_[first];
        Slot slot = first;
        for (const SceneTrack& track : tracks.first((std::min)(tracks.size(), longest()))) {
            if (!entity->steady || entity->frame != last_frame || entity->last_time != last_time || !in_step(slot))
                break;
            if (track.open_at() != stamp) [[unlikely]]
                ahead = ahead_of(stamp = track.open_at());
            if (ahead > entity->pace.interval()) break;
            if (stamp != entity->learned && !take_in(*entity, slot, track)) break;
            entity->ahead = ahead;
            ++entity;
            ++slot;
        }
        return size_ = slot - first;
    }

    /// Learns from the run's new snapshots. Gives how many of its entities now have nothing to guess.
    LEGATO_FLATTEN LEGATO_NOINLINE std::size_t learn() {
        if (fresh_count_ == 0) return 0;
        const std::span fresh{fresh_.data(), fresh_count_};
        FieldGuess::Lesson* end = lessons_.data();
        for (const Fresh& one : fresh) end = write_lessons(one, end);
        FieldGuess::learn({lessons_.data(), end});

        std::size_t stopped = 0;
        for (const Fresh& one : fresh) {
            Entity& entity = bridges_->entities_[one.slot];
            const std::span<const FieldGuess> guesses = bridges_->guesses_of(one.slot);
            Course* course = bridges_->courses_of(one.slot).data();
            bool moving = false;
            for (const FieldGuess& guess : guesses) {
                course->next = guess.next();
                course++->glide.measure(guess.speed2());
                moving = moving || guess.moving();
            }
            Owner::note_risk(entity, guesses);
            if (moving) continue;
            entity.steady = entity.was_guessed = false;
            ++stopped;
        }
        return stopped;
    }

    /// As a read and `Bridges::advance` and `pool`, into the run's `drawn`.
    LEGATO_FLATTEN LEGATO_NOINLINE void draw(Drawn<State>* drawn, RiskPool& risks) {
        move_on(risks);
        const GameTime time = step_.now;
        const Quad* offsets = offsets_.data();
        // The arithmetic leaves time to fetch what the next run needs.
        const std::size_t lead = (std::min)(tracks_.size() - size_, longest());
        const SceneTrack* coming = &tracks_[lead];
        for (const Entity& entity : entities()) {
            prefetch_byte(&entity + lead);
            prefetch_byte(coming++);
            State state = *entity.base;
            Owner::for_each_numeric(state, *entity.base, *entity.base,
                                    [offsets]<class V>(FieldPlace place, const auto& own, V& value, const auto&...) {
                                        Quads<V> offset;
                                        for (std::size_t quad = 0; quad < offset.size(); ++quad)
                                            offset[quad] = offsets[place.quad + quad];
                                        add_offset(own, value, offset);
                                    });
            drawn->state = std::move(state);
            drawn->source = Source::extrapolated;
            drawn->time = drawn->from = drawn->to = time;
            if (!entity.steady) [[unlikely]] {
                drawn->source = Source::held;
                drawn->from = drawn->to = entity.learned;
            }
            ++drawn;
            offsets += quads();
        }
    }

private:
    /// For fields. A run of so many stays in the nearest cache.
    static constexpr std::size_t room = 64;
    static constexpr float too_far = 1e30F;

    /// An entity with a new snapshot.
    struct Fresh {
        const State* before = nullptr;
        Slot slot = 0;
        float was_ahead = 0, interval = 0; ///< As the last frame had them.
    };

    [[nodiscard]] std::size_t quads() const noexcept { return bridges_->quads(); }
    /// How many entities a run may have. It is 0 for a state with more fields than there is room for.
    [[nodiscard]] std::size_t longest() const noexcept { return room / (std::max)(quads(), std::size_t{1}); }
    [[nodiscard]] std::span<Entity> entities() const noexcept { return {&bridges_->entities_[first_], size_}; }

    [[nodiscard]] float ahead_of(GameTime stamp) const noexcept {
        return stamp < step_.now && stamp >= oldest_ ? Owner::seconds(stamp, step_.now) : too_far;
    }

    /// False unless the track's newest snapshot simply follows the one that the entity was guessed from.
    bool take_in(Entity& entity, Slot slot, const SceneTrack& track) {
        const auto& ring = track.records();
        if (bridges_->cubic() || ring.size() < 2 || entity.last_time > track.open_at()) return false;
        const Record<State>&before = ring[ring.size() - 2], &newest = ring.back();
        if (before.time != entity.learned || newest.marks.at_rest || !joined<Rules, State>(before, newest))
            return false;
        fresh_[fresh_count_++] = {&before.state, slot, entity.ahead, entity.pace.interval()};
        Owner::observe(entity, before, newest);
        entity.learned = entity.last_from = newest.time;
        entity.base = &newest.state;
        return true;
    }

    /// Writes the lessons of a new snapshot, and gives the end of them. A field with a declared velocity learns at
    /// once. The last frame was guessed from the snapshot before, so the glides follow from the offsets, with no read.
    /// They are left to be measured.
    FieldGuess::Lesson* write_lessons(const Fresh& fresh, FieldGuess::Lesson* lesson) {
        const Entity& entity = bridges_->entities_[fresh.slot];
        FieldGuess* const guesses = bridges_->guesses_of(fresh.slot).data();
        Course* const courses = bridges_->courses_of(fresh.slot).data();
        const Quad was_ahead = fresh.was_ahead, per_second = 1 / entity.pace.gap();
        const auto write = [&]<class V, class Rates>(FieldPlace place, const auto& own, V&, const V& a, const V& b,
                                                     const Rates& declared) {
            constexpr bool declares = !std::is_same_v<Rates, NoRates>;
            const Quads<V> way = offset_between(own, a, b, Offset::travel);
            for (std::size_t quad = 0; quad < way.size(); ++quad) {
                FieldGuess& guess = guesses[place.quad + quad];
                prefetch(guess);
                auto& [next, glide] = courses[place.quad + quad];
                const Quad mean = way[quad] * per_second;
                const Quad guessed = declares ? guess.near_way(fresh.was_ahead, fresh.interval) : next * was_ahead;
                glide.set_offset(place.blends ? offset_from(own, mean * was_ahead, guessed + glide.offset()) : Quad{});
                if (!place.blends)
                    guess.forget_velocity();
                else if constexpr (declares)
                    guess.learn(mean, rates_as_quads<V>(declared)[quad], entity.pace);
                else
                    *lesson++ = {mean, &guess, &entity.pace};
            }
        };
        State unused = *entity.base;
        Owner::for_each_numeric(unused, *fresh.before, *entity.base, write);
        return lesson;
    }

    /// Moves the run's entities and their glides on to this frame, and finds the offset of each field.
    void move_on(RiskPool& pool) noexcept {
        // Copies, which no store can alias.
        const GlideStep step = frame_->step();
        const GameTime time = step_.now;
        const std::uint32_t frame = frame_->number();
        float risks = 0, weights = 0;

        const FieldGuess* guess = bridges_->guesses_of(first_).data();
        Course* course = bridges_->courses_of(first_).data();
        Quad* offset = offsets_.data();
        for (Entity& entity : entities()) {
            const float ahead = entity.ahead, beyond = entity.pace.rush_beyond();
            prefetch(*entity.base);
            for (std::size_t quad = 0; quad < quads(); ++quad, ++guess, ++course) {
                course->glide.advance(step, beyond);
                *offset++ = course->glide.offset() +
                            (curves ? guess->near_way(ahead, entity.pace.interval()) : course->next * ahead);
            }
            entity.last_time = time;
            entity.frame = frame;
            risks += entity.risk * entity.weight;
            weights += entity.weight;
        }
        pool.add_sums(risks, weights);
    }

    Owner* bridges_ = nullptr;
    const BridgeFrame* frame_ = nullptr;
    TimeStep step_{};
    GameTime oldest_{}; ///< Of the snapshots to guess from. If the link is ahead of the frame, there are none.

    // The run.
    Slot first_ = 0, size_ = 0;
    std::span<const SceneTrack> tracks_;
    std::size_t fresh_count_ = 0;
    std::array<Fresh, room> fresh_{};
    std::array<FieldGuess::Lesson, room> lessons_{};
    std::array<Quad, room> offsets_{};
};

} // namespace legato::detail
