#pragma once

#include <legato/core/history.hpp>
#include <legato/core/parent.hpp>

#include <algorithm>
#include <functional>
#include <memory_resource>
#include <optional>
#include <unordered_map>
#include <vector>

namespace legato {

struct LagCompensatorOptions {
    /// The most pushes that one entity gets. With `max_rewind` it sizes the histories.
    TickRate rate{60};
    /// How far back a client is believed. A shot needs the round trip, plus the render delay, plus the input's margin.
    /// Longer is fairer to a distant shooter, and hits more players who had reached cover.
    Duration max_rewind = std::chrono::milliseconds{500};
    /// As the clients' views have it, if they use `ReadMode::extrapolate`. Zero holds.
    Duration max_extrapolation{};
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
/// own entities are never moved. It allocates when an entity is new, and at no other time.
template <class Id, class State, const auto& Rules = rules_of<State>, class Hash = std::hash<Id>>
class LagCompensator {
    static_assert(detail::IsRule<detail::RuleType<State, Rules>>);

    struct Entry : Snapshot<State> {
        bool gone = false; ///< The entity is not there from this time until the next entry.
    };
    using Ring = detail::Ring<std::pmr::vector<Entry>>;

public:
    /// The world as one client saw it. It refers to the LagCompensator, so use it before the next push.
    class Rewind {
    public:
        /// In the world's frame; nothing if the entity, or a parent of it, was not there.
        [[nodiscard]] std::optional<Sample<State>> sample(const Id& id) const { return owner_->read(id, sight_, 0); }

        /// Calls `visit(id, state)` for each entity that was there, in no set order.
        template <class Visit>
        void for_each(Visit&& visit) const {
            for (const auto& [id, ring] : owner_->entities_)
                if (const auto seen = owner_->read(ring, sight_, 0)) visit(id, seen->state);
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
        : options_{options}, entities_{memory} {
        LEGATO_ASSERT(options.max_rewind >= Duration::zero(), "max_rewind must not be negative");
        LEGATO_ASSERT(options.max_extrapolation >= Duration::zero(), "max_extrapolation must not be negative");
        // Spare entries: one on each side of the window, the rounding of its length, and a removal.
        capacity_ =
            detail::checked_capacity(static_cast<std::size_t>(options.rate.tick_at(GameTime{options.max_rewind})) + 4);
    }

    /// Records an entity after a tick, with the stamp, state and marks that a snapshot of that tick has.
    /// The outcomes are those of `History::push`.
    Outcome push(GameTime time, const Id& id, const State& state, Marks marks = {}) {
        if (!is_finite<State, Rules>(state)) return Outcome::invalid;
        forget_departed(time);
        auto found = entities_.find(id);
        if (found == entities_.end())
            found = entities_.emplace(id, Ring{std::pmr::vector<Entry>(capacity_, entities_.get_allocator())}).first;
        return place(found->second, {{time, state, marks}});
    }

    /// The entity is gone from `time` on. Earlier times still find it, and its id may be used again.
    /// An id that is not known is `invalid`.
    Outcome remove(GameTime time, const Id& id) {
        const auto found = entities_.find(id);
        if (found == entities_.end()) return Outcome::invalid;
        first_departure_ = (std::min)(first_departure_, time);
        return place(found->second, {{time, found->second.back().state, {.teleport = true}}, true});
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

    /// Entities held, with those that were removed too lately to forget.
    [[nodiscard]] std::size_t size() const noexcept { return entities_.size(); }

    void reset() noexcept {
        entities_.clear();
        first_departure_ = detail::never;
    }

private:
    /// The snapshots that a client blended, as a ring of one or two for `detail::read`.
    struct Pair {
        const Entry *older, *newer;

        [[nodiscard]] std::size_t size() const noexcept { return older == newer ? 1 : 2; }
        [[nodiscard]] const Entry& operator[](std::size_t index) const noexcept { return index == 0 ? *older : *newer; }
        [[nodiscard]] std::size_t count_until(GameTime time) const noexcept {
            return time < older->time ? 0 : time < newer->time ? 1 : size();
        }
    };

    static Outcome place(Ring& ring, const Entry& entry) {
        const auto placed = ring.place(entry.time);
        if (placed.entry != nullptr) *placed.entry = entry;
        return placed.outcome;
    }

    void forget_departed(GameTime now) {
        const GameTime limit = detail::sub(now, options_.max_rewind);
        if (first_departure_ >= limit) return;
        first_departure_ = detail::never;
        std::erase_if(entities_, [&](const auto& entity) {
            const Entry& last = entity.second.back();
            if (last.gone && last.time >= limit) first_departure_ = (std::min)(first_departure_, last.time);
            return last.gone && last.time < limit;
        });
    }

    /// The entries around the time of `sight`: the client's two where this life of the entity has both, else ours.
    [[nodiscard]] static std::optional<Pair> find(const Ring& ring, const Sight& sight) {
        if (sight.stamped) {
            const std::size_t from = ring.count_until(sight.from), to = ring.count_until(sight.to);
            bool known = from > 0 && ring[from - 1].time == sight.from && ring[to - 1].time == sight.to;
            for (std::size_t i = from; known && i <= to; ++i) known = !ring[i - 1].gone;
            if (known) return Pair{&ring[from - 1], &ring[to - 1]};
        }
        const std::size_t passed = ring.count_until(sight.time);
        if (passed == 0 || ring[passed - 1].gone) return std::nullopt;
        const bool last = passed == ring.size() || ring[passed].gone;
        return Pair{&ring[passed - 1], &ring[last ? passed - 1 : passed]};
    }

    [[nodiscard]] std::optional<Sample<State>> read(const Id& id, const Sight& sight, int depth) const {
        const auto found = entities_.find(id);
        if (found == entities_.end() || depth > max_parent_depth) return std::nullopt;
        return read(found->second, sight, depth);
    }

    [[nodiscard]] std::optional<Sample<State>> read(const Ring& ring, const Sight& sight, int depth) const {
        const std::optional<Pair> pair = find(ring, sight);
        if (!pair) return std::nullopt;
        Sample<State> sample;
        detail::read<Rules>(sample, *pair, sight.time, options_.max_extrapolation);
        if constexpr (detail::RuleType<State, Rules>::has_parent) {
            const auto world_of = [&](const Id& parent) -> std::optional<State> {
                const auto frame = read(parent, sight, depth + 1);
                return frame ? std::optional{frame->state} : std::nullopt;
            };
            const Snapshot<State>* newer = pair->size() == 2 ? pair->newer : nullptr;
            if (!detail::enter_world<Rules>(sample, *pair->older, newer, sight.time, world_of)) return std::nullopt;
        }
        return sample;
    }

    LagCompensatorOptions options_;
    std::size_t capacity_ = 0;
    std::pmr::unordered_map<Id, Ring, Hash> entities_;
    GameTime first_departure_ = detail::never; ///< No entity that is still held was removed before this.
};

} // namespace legato
