#pragma once

// What the manual says that a store draws, written as simply as can be. It keeps every packet, works each frame out
// from the start, and calls nothing of the library's: it has only the plain data in common with it.

#include "tests/store/packet.hpp"
#include "tests/store/traits.hpp"

#include <optional>
#include <set>

namespace legato::test::store {

class Model {
public:
    Model(const Traits& traits, const Settings& settings) : traits_{traits}, settings_{settings} {}

    void deliver(const Packet& packet);
    /// Times must not go back.
    Picture draw(GameTime time);

    /// Whether bridging is allowed to guess an entity that is on screen.
    bool may_guess(int id, GameTime time);
    /// Whether its pose in the world follows from snapshots alone: not from a guess, if there are `guesses`, nor from
    /// where an orphan was last drawn.
    bool is_certain(int id, GameTime time, bool guesses);

private:
    /// A state that an entity is known to have had.
    struct Point {
        GameTime time{};
        Body body{};
        Marks marks{};
        bool rest = false; ///< It was not sent, but called unchanged.
    };
    using Life = std::vector<Point>;

    /// An entity in its parent's frame.
    struct Local {
        Seen seen;
        Point first, before;
        std::optional<Point> boarding{}; ///< The next point, if it has another parent.
        bool open_ended = false;         ///< It is past its newest point, and how it was moving there is known.
    };

    /// All that was said of one stamp.
    struct Said {
        std::map<int, Update> updates;
        std::set<int> deaths;
        Absent absent;
    };

    [[nodiscard]] Life life_at(int id, GameTime time) const;
    [[nodiscard]] std::optional<Local> read(int id, GameTime time) const;
    const std::optional<Local>& local(int id, GameTime time);
    bool too_deep(int id, GameTime time, int riders = 0);
    std::optional<Body> in_world(Body body, GameTime time);
    std::optional<Seen> placed(int id, GameTime time);
    Body last_pose(int id, GameTime time);
    std::optional<Seen> show(int id, GameTime time);

    Traits traits_;
    Settings settings_;
    std::map<GameTime, Said> log_;
    std::set<int> known_;
    std::map<std::pair<int, GameTime>, std::optional<Local>> reads_; ///< Saves time, and changes no answer.
    std::map<int, std::pair<Body, GameTime>> last_frame_; ///< What was drawn, and the stamp that it was read from.
};

} // namespace legato::test::store
