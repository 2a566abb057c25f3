#pragma once

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/sample.hpp>
#include <legato/predict/tick_pair.hpp>
#include <legato/rollback/detail/predicted_paths.hpp>
#include <legato/rollback/detail/present.hpp>

#include <optional>

namespace legato::detail {

/// Reads one entity's path: the server's snapshots as far as they go, and the predicted ticks from there on.
template <class State, const auto& Rules>
struct PathReader {
    const PredictedPaths<State>& paths;
    const Present& present;
    std::size_t entity;
    bool coasts; ///< The game has stopped predicting it, so past its last tick it keeps its speed.

    /// `remote` is what a Scene has for that moment.
    [[nodiscard]] std::optional<State> read(const Moment& moment, const std::optional<Sample<State>>& remote) const {
        if (remote && remote->source == Source::interpolated) return remote->state;
        const auto* next = paths.first_from(entity, moment.tick, present.now().tick);
        const auto* last = next != nullptr ? paths.at(entity, moment.tick - 1) : paths.last_until(entity, moment.tick);
        const GameTime last_time = last != nullptr ? present.time_of(last->tick) : GameTime{};

        // A bridging Scene's guess is stamped with the moment itself. A prediction knows better.
        const bool outguessed = remote && remote->to == moment.time && last != nullptr && next != nullptr;
        if (remote && !outguessed && remote->to <= moment.time && (last == nullptr || remote->to >= last_time))
            return onward(remote->state, remote->to, next, moment);
        if (last != nullptr) return onward(last->state, last_time, next, moment);
        if (next != nullptr) return next->state;
        return remote ? std::optional{remote->state} : std::nullopt;
    }

private:
    using Point = typename PredictedPaths<State>::Point;

    [[nodiscard]] State onward(const State& from, GameTime since, const Point* next, const Moment& moment) const {
        const Duration passed = sub(moment.time, since);
        if (next == nullptr) {
            const State ahead = coasts ? coast(from, passed, moment) : from;
            return is_finite<State, Rules>(ahead) ? ahead : from;
        }
        const Duration span = sub(present.time_of(next->tick), since);
        return between_ticks<Rules>(from, next->state, passed < span ? to_seconds(passed) / to_seconds(span) : 1, span);
    }

    [[nodiscard]] State coast(const State& from, Duration passed, const Moment& moment) const {
        if (has_velocity<Rules>(from)) return extrapolate<State, Rules>(from, passed);
        const Point* b = paths.last_until(entity, moment.tick);
        const Point* a = b != nullptr ? paths.last_until(entity, b->tick - 1) : nullptr;
        if (a == nullptr || is_teleport<State, Rules>(a->state, b->state)) return from;
        if (is_cut<Rules>(a->state, b->state) || is_cut<Rules>(b->state, from)) return from;
        const Duration span = (std::max)(sub(present.time_of(b->tick), present.time_of(a->tick)), Duration{1});
        return shift<State, Rules>(from, a->state, b->state, to_seconds(passed) / to_seconds(span));
    }
};

} // namespace legato::detail
