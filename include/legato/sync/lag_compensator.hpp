#pragma once

#include <legato/core/detail/base/remade.hpp>
#include <legato/core/detail/store/validate.hpp>
#include <legato/core/detail/store/world_pose.hpp>
#include <legato/core/entities.hpp>
#include <legato/core/history.hpp>
#include <legato/sync/detail/ring_tracks.hpp>

#include <algorithm>
#include <memory_resource>
#include <optional>

namespace legato {

/// How far back a LagCompensator reaches, and how it reads.
struct LagCompensatorOptions {
    /// The most pushes that one entity gets: for a server whose step varies, its fastest rate. With `max_rewind` it
    /// sizes the histories. Too low, and rewinds come back as `Trust::short_history`.
    TickRate rate{60};
    /// Ids known at once, counting those that despawned within `max_rewind`. A push for one more is `full`.
    std::size_t max_entities = 1024;
    /// How far back a client is believed. A shot needs the round trip, plus the render delay, plus the input's margin.
    /// Longer is fairer to a distant shooter, and hits more players who had reached cover.
    Duration max_rewind = std::chrono::milliseconds{500};
    /// As the clients' views have it, if they use `ReadMode::extrapolate`. Zero holds.
    Duration max_extrapolation{};
    /// A rider whose parent is missing stays where it last was in the world, as a Scene draws it. Without this a rewind
    /// does not find it, nor its own riders.
    bool place_orphans = false;
};

/// The counters run from construction or reset(). A rewind only reads, so it is not counted: see its `trust()`.
struct LagCompensatorStats {
    std::size_t entities = 0;  ///< Ids that are known, of `max_entities`.
    std::uint64_t stale = 0;   ///< Calls refused as older than the entity's history.
    std::uint64_t invalid = 0; ///< Calls refused for a NaN, or for the despawn of an unknown id.
    std::uint64_t full = 0;    ///< Pushes refused at `max_entities`.
};

/// What a client says that it drew. A plain GameTime converts to one.
struct Sight {
    GameTime time{}; ///< The frame's render time.
    /// From the target's Sample. The client blended across snapshots that it never got, and with these the server does
    /// too. Without them it reads its own, denser history.
    GameTime from{};
    GameTime to{};        ///< The newer of the two stamps.
    bool stamped = false; ///< `from` and `to` are set.
    /// From the target's Drawn: the client took it to be resting at one of the stamps. Send it along if the server
    /// leaves unchanged entities out of snapshots, and the clients blend by Hermite or extrapolate.
    bool at_rest = false;

    /// Time zero, with no stamps.
    constexpr Sight() noexcept = default;
    /// The time alone.
    constexpr Sight(GameTime when) noexcept : time{when} {}
    /// As it comes off the wire: `time`, `from`, `to` and `at_rest`.
    constexpr Sight(GameTime when, GameTime older, GameTime newer, bool resting = false) noexcept
        : time{when}, from{older}, to{newer}, stamped{true}, at_rest{resting} {}
    /// Of a target that a RemoteView or a History gave for `when`.
    template <class State>
    constexpr Sight(GameTime when, const Sample<State>& target) noexcept : Sight{when, target.from, target.to} {}
    /// Of a target that a Scene drew.
    template <class State>
    constexpr Sight(const Drawn<State>& target) noexcept : Sight{target.time, target.from, target.to, target.at_rest} {}

    friend constexpr bool operator==(const Sight&, const Sight&) = default;
};

/// How much of a Sight the server believed.
enum class Trust : std::uint8_t {
    full,      ///< All of it.
    time_only, ///< The stamps lie outside the limit, or do not fit the time, and were left out.
    clamped,   ///< The time is older than the limit, or in the future, and was moved to the nearest allowed.
    /// The time is within the limit, but some entity's history no longer reaches back to it, and that entity is read at
    /// its oldest state. It was pushed more often than `rate`.
    short_history,
};

/// Its name, for logs.
[[nodiscard]] constexpr const char* to_string(Trust trust) noexcept {
    switch (trust) {
    case Trust::full: return "full";
    case Trust::time_only: return "time only";
    case Trust::clamped: return "clamped";
    case Trust::short_history: return "short history";
    }
    return "unknown";
}

/// The recent past of the server's entities, to judge a shot against what its shooter saw. It only reads: the game's
/// own entities are never moved. It allocates only when it is made. A move leaves an empty one with the same options.
template <class Id, class State, const auto& Rules = rules_of<State>>
class LagCompensator {
    static_assert(detail::IsRule<detail::RuleType<State, Rules>>);

public:
    /// The world as one client saw it. It refers to the LagCompensator, so use it before the next push.
    class Rewind {
    public:
        /// In the world's frame; nothing if the entity was not there. Unless `place_orphans` is set, also nothing if a
        /// parent of it was not.
        [[nodiscard]] std::optional<Sample<State>> sample(const Id& id) const {
            const Parts* parts = owner_->parts_.get();
            if (parts == nullptr) return std::nullopt;
            return owner_->sample_slot(parts->table.ids().find(id), sight_);
        }

        /// Calls `visit(id, state)` or `visit(id, state, drawn)` for each entity that was there, in no set order.
        template <class Visit>
        void for_each(Visit&& visit) const {
            const Parts* parts = owner_->parts_.get();
            if (parts == nullptr) return;
            const auto& ids = parts->table.ids();
            for (detail::Slot slot = ids.next_used(0); slot != detail::no_slot; slot = ids.next_used(slot + 1)) {
                auto seen = owner_->sample_slot(slot, sight_);
                if (!seen) continue;
                if constexpr (std::is_invocable_v<Visit&, const Id&, const State&>) {
                    visit(ids[slot], std::as_const(seen->state));
                } else {
                    seen->spawned = parts->table.track(slot).life_start(seen->from);
                    detail::visit_entity(visit, ids[slot], *seen);
                }
            }
        }

        /// The time that is read, within the limit.
        [[nodiscard]] GameTime time() const noexcept { return sight_.time; }
        /// How much of the Sight was believed.
        [[nodiscard]] Trust trust() const noexcept { return trust_; }

    private:
        friend LagCompensator;
        Rewind(const LagCompensator& owner, Sight sight, Trust trust) noexcept
            : owner_{&owner}, sight_{sight}, trust_{trust} {}

        const LagCompensator* owner_;
        Sight sight_;
        Trust trust_;
    };

    /// Uses the default options.
    LagCompensator() : LagCompensator{LagCompensatorOptions{}} {}
    /// All its memory comes from `memory`.
    explicit LagCompensator(const LagCompensatorOptions& options,
                            std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : parts_{options, memory} {}

    /// Records an entity after a tick, with the stamp, state and marks that a snapshot of that tick has.
    /// The first push spawns it, as does the first after a despawn. A state that is not finite is `invalid`.
    Outcome push(GameTime time, const Id& id, const State& state, Marks marks = {}) {
        auto& [table, retention] = parts_.made();
        return table.push(retention, time, id, state, marks);
    }

    /// The entity is gone from `time` on. Earlier times still find it. An id that is not known is `invalid`: a server's
    /// own calls come in order, so no state of it can still be on its way.
    Outcome despawn(GameTime time, const Id& id) {
        auto& [table, retention] = parts_.made();
        if (table.ids().find(id) == detail::no_slot) return table.counts().count(Outcome::invalid);
        return table.despawn(retention, time, id);
    }

    /// Goes back from server time `now` to what a client says that it drew, but never by more than `max_rewind`.
    [[nodiscard]] Rewind rewind(GameTime now, const Sight& sight) const noexcept {
        const GameTime limit = detail::sub(now, parts_.options().max_rewind);
        if (sight.time < limit || sight.time > now) return {*this, std::clamp(sight.time, limit, now), Trust::clamped};
        const GameTime whole = parts_.get() != nullptr ? parts_.get()->retention.complete_from() : limit;
        if (sight.time < whole) return {*this, sight.time, Trust::short_history};
        const bool fits = (std::max)(limit, whole) <= sight.from && sight.to <= now &&
                          (sight.from == sight.to || (sight.from <= sight.time && sight.time < sight.to));
        if (sight.stamped && !fits) return {*this, sight.time, Trust::time_only};
        return {*this, sight, Trust::full};
    }

    /// The ids in use, and what was refused.
    [[nodiscard]] LagCompensatorStats stats() const noexcept {
        if (parts_.get() == nullptr) return {};
        const Table& table = parts_.get()->table;
        return {table.ids().size(), table.counts()[Outcome::stale], table.counts()[Outcome::invalid],
                table.counts()[Outcome::full]};
    }

    /// Forgets every entity.
    void reset() noexcept {
        if (Parts* parts = parts_.get()) parts->table.reset(parts->retention);
    }

private:
    friend struct detail::Inspector;
    using Table = detail::TrackTable<Id, State, Rules, detail::RingTracks<State>>;
    using Bracket = detail::Bracket<State>;

    struct Parts {
        Parts(const LagCompensatorOptions& options, std::pmr::memory_resource* memory)
            : table{options.max_entities,
                    0,
                    {detail::checked_count(options.max_entities), capacity_for(options), memory},
                    memory},
              retention{options.max_rewind} {}

        Table table;
        detail::Retention retention;
    };

    static std::size_t capacity_for(const LagCompensatorOptions& options) {
        LEGATO_ASSERT(options.max_rewind >= Duration::zero(), "max_rewind must not be negative");
        LEGATO_ASSERT(options.max_extrapolation >= Duration::zero(), "max_extrapolation must not be negative");
        // The spare records: one on each side of the window, the rounding of its length, and a despawn.
        return detail::checked_capacity(static_cast<std::size_t>(options.rate.tick_at(GameTime{options.max_rewind})) +
                                        4);
    }

    /// The two records that the client blended, if one life has both.
    template <class Records>
    [[nodiscard]] static Bracket as_client(const Records& records, const Sight& sight) {
        const std::size_t from = records.count_before(sight.from), to = records.count_before(sight.to);
        if (to == records.size() || records[from].time != sight.from || records[to].time != sight.to) return {};
        for (std::size_t i = from; i < to; ++i)
            if (records[i].ends()) return {};
        if (!records[to].has_state()) return {};
        return {&records[from], from == to ? nullptr : &records[to]};
    }

    /// A client can have taken a snapshot for a rest only if its state repeats an earlier one. This tells the entities
    /// that a Sight's `at_rest` is about from those that moved, such as a platform under the target.
    template <class Records>
    [[nodiscard]] static bool repeats(const Records& records, const Snapshot<State>* snapshot) {
        if (snapshot == nullptr) return false;
        const std::size_t index = records.count_before(snapshot->time);
        for (std::size_t i = index; i > 0 && !records[i - 1].ends(); --i)
            if (detail::rule<State, Rules>.same(records[i - 1].state, snapshot->state)) return true;
        return false;
    }

    [[nodiscard]] std::optional<Drawn<State>> sample_slot(detail::Slot slot, const Sight& sight) const {
        const LagCompensatorOptions& options = parts_.options();
        const auto read = [&](const auto& track, GameTime time, Drawn<State>& out) {
            const auto& records = track.records();
            const Bracket around = sight.stamped && time == sight.time ? as_client(records, sight) : Bracket{};
            if (around.a == nullptr) return detail::read_alive<Rules>(track, time, options.max_extrapolation, out);
            out.at_rest =
                around.rests(time) || (sight.at_rest && (repeats(records, around.a) || repeats(records, around.b)));
            detail::read_sample<Rules, State>(out, around, time,
                                              {.reach = options.max_extrapolation, .at_rest = out.at_rest});
            return around;
        };
        const auto orphans = options.place_orphans ? detail::Orphans::placed : detail::Orphans::left_out;
        return detail::sample_world<Rules>(parts_.get()->table, slot, sight.time, orphans, read);
    }

    void validate() const {
        if (const Parts* parts = parts_.get()) parts->table.validate();
    }

    detail::Remade<Parts, LagCompensatorOptions> parts_;
};

} // namespace legato
