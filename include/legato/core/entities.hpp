#pragma once

// What a Scene and a Recording tell of their entities and events.

#include <legato/core/sample.hpp>

#include <cstdint>
#include <optional>

namespace legato {

/// An entity as it is drawn. A rider's pose is in the world.
template <class State>
struct Drawn : Sample<State> {
    GameTime time{};       ///< The instant that it shows. A delay group puts this behind the clock's.
    GameTime spawned{};    ///< When this life began. It tells apart the lives of a reused id.
    bool orphaned = false; ///< Its parent is missing, or its chain of parents is a cycle or too long.
    bool at_rest = false;  ///< It or a parent stood still in one of the two snapshots. A Sight needs this.
};

/// Which end of a life a Change is.
enum class ChangeKind : std::uint8_t {
    spawn,   ///< The entity comes on screen.
    despawn, ///< It leaves.
};

/// Its name, for logs.
[[nodiscard]] constexpr const char* to_string(ChangeKind kind) noexcept {
    return kind == ChangeKind::spawn ? "spawn" : "despawn";
}

/// An entity came on screen, or left it.
template <class Id, class State>
struct Change {
    ChangeKind kind = ChangeKind::spawn; ///< Whether it came or left.
    Id id{};                             ///< The entity.
    GameTime time{};                     ///< When it happened.
    GameTime spawned{};                  ///< As in Drawn.
    State state{};                       ///< As it was pushed at this end of the life, so a rider's pose is relative.
};

/// The event type of a scene or a recording that has no events.
struct NoEvent {};

/// The game's own number for an event. Copies of one event share it; no other event in the match has it.
using EventId = std::uint64_t;

/// Something that happened at an instant: a shot, a sound.
template <class Id, class Event>
struct TimedEvent {
    EventId id = 0;            ///< As it was pushed.
    GameTime time{};           ///< When it happened.
    Event event{};             ///< The game's own data.
    std::optional<Id> owner{}; ///< The entity whose time it follows.
    bool late = false;         ///< Its time had been drawn already when it arrived.
    bool undone = false;       ///< A recording was played backward across it.
};

/// The most that an entity or an event may lie ahead of its timeline before its stamp is taken for false.
inline constexpr Duration max_lead = std::chrono::hours{1};

namespace detail {

template <class Id, class State, class Visit>
void visit_entity(Visit& visit, const Id& id, const Drawn<State>& drawn) {
    if constexpr (std::is_invocable_v<Visit&, const Id&, const State&, const Drawn<State>&>)
        visit(id, drawn.state, drawn);
    else if constexpr (std::is_invocable_v<Visit&, const Id&, const State&>)
        visit(id, drawn.state);
    else
        static_assert(sizeof(Visit) == 0, "legato: for_each() takes a function of (id, const State&) or of "
                                          "(id, const State&, const legato::Drawn<State>&)");
}

/// The order of events: by time, then by id.
template <class Timed>
constexpr bool precedes(const Timed& a, const Timed& b) noexcept {
    return a.time != b.time ? a.time < b.time : a.id < b.id;
}

} // namespace detail
} // namespace legato
