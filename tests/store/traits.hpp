#pragma once

// Every way in which the stores are meant to differ, each with its reason. In all else they must agree.

#include <cstdint>

namespace legato::test::store {

/// What a store draws when the clock has no time yet, or has moved to a timeline of which the store knows nothing.
enum class Untimed : std::uint8_t {
    newest,    ///< A pure read cannot forget, and the newest state is the best that it has.
    nothing,   ///< A store with a playhead follows the clock, so that one reset ends the match.
    not_asked, ///< Its reads take a plain time that the game picks, and no clock's answer.
};

/// What a store draws of a rider whose parent is missing.
enum class Orphan : std::uint8_t {
    unplaced,      ///< It holds one thing, or bare poses, so it knows no parents. Poses come out as they were pushed.
    last_pose,     ///< With a playhead, the pose that it drew last is known, and the player sees no jump.
    relative_pose, ///< The game gets what was recorded, and decides. With `place_orphans` it is `last_pose`.
    nothing,       ///< A shot must not hit something at a made-up place. With `place_orphans` it is `last_pose`.
};

struct Traits {
    /// It is told of spawns and despawns. A store of one thing leaves them to the game, and so shows its oldest state
    /// before that state's time.
    bool lives = true;
    /// It takes the ends of snapshots. A store of one thing sees no snapshots, and a server has the whole truth.
    bool absences = true;
    /// It follows epochs. A server is the source of time, which never restarts under it.
    bool epochs = true;
    /// It takes rules, and so knows of curves and parents. The vector path has poses alone.
    bool rules = true;
    /// It runs on along a declared velocity. History is the plain record that views build on, and the vector path
    /// has no velocities.
    bool extrapolates = true;
    /// It can ease onto a path that late data has moved, which needs the memory of the last frame.
    bool eases = false;
    /// It has `ReadMode::bridge`, which learns from frame to frame. A recording and a server have the snapshots that
    /// a guess stands in for.
    bool bridges = false;
    /// It keeps counters. A History is a bare container, of which there may be a million.
    bool counts = true;
    /// A despawn may overtake its spawn on the way to a client. On a server that is a mistake, and `invalid`.
    bool despawns_unknown_ids = true;
    /// It refuses a zero rotation, because it normalises what it stores. The others keep the very bits that were
    /// pushed, so that client and server agree.
    bool normalises = false;
    /// An entity whose pose was refused is not absent from that snapshot. The vector path has a cell in which to note
    /// that. Elsewhere a refusal leaves no trace, and the game, which gets an outcome for each entity, decides.
    bool spares_the_refused = false;
    /// Before its oldest snapshot it draws that one. A pure read of the vector path has no `stats` of a frame, so
    /// `clamped` is how it tells that the time lies outside the window.
    bool clamps_to_window = false;
    Untimed untimed = Untimed::newest;
    Orphan orphan = Orphan::unplaced;
};

} // namespace legato::test::store
