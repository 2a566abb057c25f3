#pragma once

#include <legato/core/detail/store/id_table.hpp>
#include <legato/core/detail/store/track.hpp>
#include <legato/core/entities.hpp>
#include <legato/core/history.hpp>
#include <legato/core/parent.hpp>

#include <algorithm>
#include <memory_resource>
#include <optional>
#include <vector>

namespace legato {

struct LagCompensatorOptions {
    /// The most pushes that one entity gets. With `max_rewind` it sizes the histories.
    TickRate rate{60};
    /// Ids known at once, counting those that despawned within `max_rewind`. A push for one more is `full`.
    std::size_t max_entities = 1024;
    /// How far back a client is believed. A shot needs the round trip, plus the render delay, plus the input's margin.
    /// Longer is fairer to a distant shooter, and hits more players who had reached cover.
    Duration max_rewind = std::chrono::milliseconds{500};
    /// As the clients' views have it, if they use `ReadMode::extrapolate`. Zero holds.
    Duration max_extrapolation{};
};

/// The counters run from construction or reset(). A rewind only reads, so it is not counted: see its `trust()`.
struct LagCompensatorStats {
    std::size_t entities = 0;                       ///< Ids that are known, of `max_entities`.
    std::uint64_t stale = 0, invalid = 0, full = 0; ///< Pushes and despawns that were refused, by their Outcome.
};

/// What a client says that it drew. A plain GameTime converts to one.
struct Sight {
    GameTime time{}; ///< The frame's render time.
    /// From the target's Sample. The client blended across snapshots that it never got, and with these the server does
    /// too. Without them it reads its own, denser history.
    GameTime from{}, to{};
    bool stamped = false; ///< `from` and `to` are set.

    constexpr Sight() noexcept = default;
    constexpr Sight(GameTime when) noexcept : time{when} {}
    constexpr Sight(GameTime when, GameTime older, GameTime newer) noexcept
        : time{when}, from{older}, to{newer}, stamped{true} {}
    /// Of a target that a RemoteView or a History gave for `when`.
    template <class State>
    constexpr Sight(GameTime when, const Sample<State>& target) noexcept : Sight{when, target.from, target.to} {}
    /// Of a target that a Scene drew.
    template <class State>
    constexpr Sight(const Drawn<State>& target) noexcept : Sight{target.time, target.from, target.to} {}

    friend constexpr bool operator==(const Sight&, const Sight&) = default;
};

/// How much of a Sight the server believed.
enum class Trust : std::uint8_t {
    full,      ///< All of it.
    time_only, ///< The stamps lie outside the limit, or do not fit the time, and were left out.
    clamped,   ///< The time is older than the limit, or in the future, and was moved to the nearest allowed.
};

[[nodiscard]] constexpr const char* to_string(Trust trust) noexcept {
    switch (trust) {
    case Trust::full: return "full";
    case Trust::time_only: return "time only";
    case Trust::clamped: return "clamped";
    }
    return "unknown";
}

/// The recent past of the server's entities, to judge a shot against what its shooter saw. It only reads: the game's
/// own entities are never moved. It allocates only when it is made.
template <class Id, class State, const auto& Rules = rules_of<State>>
class LagCompensator {
    static_assert(detail::IsRule<detail::RuleType<State, Rules>>);

public:
    /// The world as one client saw it. It refers to the LagCompensator, so use it before the next push.
    class Rewind {
    public:
        /// In the world's frame; nothing if the entity, or a parent of it, was not there.
        [[nodiscard]] std::optional<Sample<State>> sample(const Id& id) const {
            return owner_->read(owner_->ids_.find(id), sight_);
        }

        /// Calls `visit(id, state)` for each entity that was there, in no set order.
        template <class Visit>
        void for_each(Visit&& visit) const {
            for (detail::Slot slot = 0; slot < owner_->ids_.extent(); ++slot)
                if (const auto seen = owner_->read(slot, sight_)) visit(owner_->ids_[slot], seen->state);
        }

        /// The time that is read, within the limit.
        [[nodiscard]] GameTime time() const noexcept { return sight_.time; }
        [[nodiscard]] Trust trust() const noexcept { return trust_; }

    private:
        friend LagCompensator;
        Rewind(const LagCompensator& owner, Sight sight, Trust trust) noexcept
            : owner_{&owner}, sight_{sight}, trust_{trust} {}

        const LagCompensator* owner_;
        Sight sight_;
        Trust trust_;
    };

    LagCompensator() : LagCompensator{LagCompensatorOptions{}} {}
    explicit LagCompensator(const LagCompensatorOptions& options,
                            std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : options_{options}, ids_{detail::checked_count(options.max_entities), memory}, tracks_{memory} {
        LEGATO_ASSERT(options.max_rewind >= Duration::zero(), "max_rewind must not be negative");
        LEGATO_ASSERT(options.max_extrapolation >= Duration::zero(), "max_extrapolation must not be negative");
        // The spare records: one on each side of the window, the rounding of its length, and a despawn.
        const auto ticks = static_cast<std::size_t>(options.rate.tick_at(GameTime{options.max_rewind}));
        const std::size_t capacity = detail::checked_capacity(ticks + 4);
        tracks_.reserve(options.max_entities);
        while (tracks_.size() < options.max_entities) tracks_.emplace_back(Records(capacity, memory));
    }

    /// Records an entity after a tick, with the stamp, state and marks that a snapshot of that tick has.
    /// The first push spawns it, as does the first after a despawn. A state that is not finite is `invalid`.
    Outcome push(GameTime time, const Id& id, const State& state, Marks marks = {}) {
        if (!is_finite<State, Rules>(state)) return count(Outcome::invalid);
        forget_despawned(time);
        detail::Slot slot = ids_.find_next(id);
        if (slot == detail::no_slot) {
            if (ids_.full()) return count(Outcome::full);
            slot = ids_.insert(id);
            ++stats_.entities;
        }
        Track& track = tracks_[slot];
        if (!track.continues(time)) return count(track.put(time, state, marks));
        track.append(time, state, marks);
        return Outcome::added;
    }

    /// The entity is gone from `time` on. Earlier times still find it. An id that is not known is `invalid`.
    Outcome despawn(GameTime time, const Id& id) {
        const detail::Slot slot = ids_.find(id);
        if (slot == detail::no_slot) return count(Outcome::invalid);
        first_despawn_ = (std::min)(first_despawn_, time);
        return count(tracks_[slot].despawn(time));
    }

    /// Goes back from server time `now` to what a client says that it drew, but never by more than `max_rewind`.
    [[nodiscard]] Rewind rewind(GameTime now, const Sight& sight) const noexcept {
        const GameTime limit = detail::sub(now, options_.max_rewind);
        if (sight.time < limit || sight.time > now) return {*this, std::clamp(sight.time, limit, now), Trust::clamped};
        const bool fits = limit <= sight.from && sight.to <= now &&
                          (sight.from == sight.to || (sight.from <= sight.time && sight.time < sight.to));
        if (sight.stamped && !fits) return {*this, sight.time, Trust::time_only};
        return {*this, sight, Trust::full};
    }

    [[nodiscard]] LagCompensatorStats stats() const noexcept { return stats_; }

    void reset() noexcept {
        for (Track& track : tracks_) track.clear();
        ids_.clear();
        stats_ = {};
        first_despawn_ = detail::never;
    }

private:
    using Records = std::pmr::vector<detail::Record<State>>;
    using Track = detail::Track<State, Records>;
    using Bracket = detail::Bracket<State>;

    Outcome count(Outcome outcome) noexcept {
        if (outcome == Outcome::stale) ++stats_.stale;
        if (outcome == Outcome::invalid) ++stats_.invalid;
        if (outcome == Outcome::full) ++stats_.full;
        return outcome;
    }

    void forget_despawned(GameTime now) {
        const GameTime limit = detail::sub(now, options_.max_rewind);
        if (first_despawn_ >= limit) return;
        first_despawn_ = detail::never;
        for (detail::Slot slot = 0; slot < ids_.extent(); ++slot) {
            if (!ids_.used(slot) || !tracks_[slot].records().back().ends()) continue;
            if (const GameTime end = tracks_[slot].records().back().time; end >= limit) {
                first_despawn_ = (std::min)(first_despawn_, end);
            } else {
                tracks_[slot].clear();
                ids_.erase(slot);
                --stats_.entities;
            }
        }
    }

    /// The two records that the client blended, if one life has both.
    [[nodiscard]] static Bracket as_client(const Track& track, const Sight& sight) {
        const auto& records = track.records();
        const std::size_t from = records.count_before(sight.from), to = records.count_before(sight.to);
        if (to == records.size() || records[from].time != sight.from || records[to].time != sight.to) return {};
        for (std::size_t i = from; i < to; ++i)
            if (records[i].ends()) return {};
        if (!records[to].has_state()) return {};
        return {&records[from], from == to ? nullptr : &records[to]};
    }

    /// The records next to `time`, if the entity was there.
    [[nodiscard]] static Bracket as_server(const Track& track, GameTime time) {
        if (track.records().empty()) return {};
        const Bracket around = track.around(time);
        return around.a->time <= time && !around.a->ends() ? around : Bracket{};
    }

    [[nodiscard]] std::optional<Sample<State>> read(detail::Slot slot, const Sight& sight, int depth = 0) const {
        if (slot == detail::no_slot || depth > max_parent_depth) return std::nullopt;
        Bracket around = sight.stamped ? as_client(tracks_[slot], sight) : Bracket{};
        if (around.a == nullptr) around = as_server(tracks_[slot], sight.time);
        if (around.a == nullptr) return std::nullopt;

        Sample<State> sample;
        detail::read<Rules, State>(sample, around, sight.time, options_.max_extrapolation);
        if constexpr (detail::RuleType<State, Rules>::has_parent) {
            const auto world_of = [&](const Id& parent) -> std::optional<State> {
                const auto frame = read(ids_.find(parent), sight, depth + 1);
                return frame ? std::optional{frame->state} : std::nullopt;
            };
            if (!detail::enter_world<Rules, State>(sample, *around.a, around.b, sight.time, world_of))
                return std::nullopt;
        }
        return sample;
    }

    LagCompensatorOptions options_;
    LagCompensatorStats stats_;
    detail::IdTable<Id> ids_;
    std::pmr::vector<Track> tracks_;         ///< One for each slot of `ids_`. That of an unused slot is empty.
    GameTime first_despawn_ = detail::never; ///< No id that is still known despawned before this.
};

} // namespace legato
