#pragma once

// A short cut through Bridges, for the usual frame of entities that are guessed well: it and the last frame are less
// than an interval past a snapshot, and at most one snapshot has come in between. A run of such entities is taken
// through one step after another, since each step is a long chain of arithmetic that a processor can overlap only with
// the next entity's.

#include <legato/remote/detail/bridge/bridges.hpp>

namespace legato::detail {

template <class State, const auto& Rules>
class SteadyBridges {
    using Owner = Bridges<State, Rules>;
    using Entity = typename Owner::Entity;

public:
    /// A run of this many stays in the nearest cache.
    static constexpr unsigned longest = 32;

    /// For entities that are drawn at `time`.
    SteadyBridges(Owner& bridges, const BridgeFrame& frame, GameTime time, Duration cap) noexcept
        : bridges_{bridges}, frame_{frame}, time_{time}, oldest_{time < frame.heard() ? never : sub(time, cap)} {}

    /// Whether it is worth trying.
    static bool was_steady(const Owner& bridges, std::size_t index) noexcept {
        return !Owner::census().custom && bridges.entities_[index].steady;
    }

    /// Learns what is new, and tells whether the entity can go on to `draw`. If not, it takes the long way.
    /// `newest` is the stamp of the ring's last state, or `never` if that ends a life.
    template <class Ring>
    bool prepare(std::size_t index, const Ring& ring, GameTime newest) {
        Entity& entity = bridges_.entities_[index];
        if (!entity.steady || entity.frame + 1 != frame_.number() || entity.waited != frame_.waited()) return false;
        if (newest >= time_ || newest < oldest_ || Owner::seconds(newest, time_) > entity.pace.interval()) return false;
        if (newest == entity.learned) return true;

        if (RuleType<State, Rules>::moves || ring.size() < 2) return false; // With a velocity, the path may be a curve.
        const auto &before = ring[ring.size() - 2], &last = ring.back();
        if (before.time != entity.learned || last.marks.at_rest || !Owner::flows(before, last)) return false;
        bridges_.template learn_from<true>(index, &before, last, nullptr);
        entity.learned = newest;
        entity.fresh = any_fresh_ = true;
        return true;
    }

    /// Follows `prepare` for a run.
    void measure_glides(std::size_t first, std::size_t end) noexcept {
        if (!std::exchange(any_fresh_, false)) return;
        for (std::size_t index = first; index < end; ++index) {
            if (!std::exchange(bridges_.entities_[index].fresh, false)) continue;
            for (std::size_t quad = 0; quad < bridges_.quads(); ++quad) {
                auto& [guess, glide] = bridges_.fields_[index * bridges_.quads() + quad];
                glide.measure(guess.speed2());
            }
        }
    }

    /// As a read and `Bridges::advance` and `pool`. Tells whether anything was guessed.
    bool draw(std::size_t index, const State& newest, Sample<State>& sample, RiskPool& risks) {
        Entity& entity = bridges_.entities_[index];
        auto* const fields = bridges_.fields_.data() + index * bridges_.quads();
        const float ahead = Owner::seconds(entity.learned, time_);
        bool guessed = false;
        State state = newest;
        Owner::for_each_numeric(
            state, entity.drawn, newest, [&]<class V>(FieldPlace place, const auto& own, V& value, const auto&...) {
                Quads<V> offset{};
                for (std::size_t quad = 0; quad < offset.size(); ++quad) {
                    auto& [guess, glide] = fields[place.quad + quad];
                    place.blends ? glide.advance(frame_.step()) : glide.stop();
                    offset[quad] = glide.offset() + (RuleType<State, Rules>::moves ? guess.way(ahead, entity.pace)
                                                                                   : guess.next() * ahead);
                    guessed |= guess.moving();
                }
                add_offset(own, value, offset);
            });
        sample.state = state;
        sample.source = guessed ? Source::extrapolated : Source::held;
        sample.from = sample.to = guessed ? time_ : entity.learned;
        entity.drawn = std::move(state);
        entity.frame = frame_.number();
        entity.last_time = time_;
        entity.last_from = entity.learned;
        entity.steady = entity.was_guessed = guessed;
        risks.add(entity.risk, entity.weight);
        return guessed;
    }

private:
    Owner& bridges_;
    BridgeFrame frame_;
    GameTime time_;
    GameTime oldest_; ///< Of the snapshots to guess from. If the link is ahead of `time_`, there are none.
    bool any_fresh_ = false;
};

} // namespace legato::detail
