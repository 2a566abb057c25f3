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
    };

    /// All that was said of one stamp.
    struct Said {
        std::map<int, Update> updates;
        std::set<int> deaths;
        Absent absent;
    };

    [[nodiscard]] Life life_at(int id, GameTime time) const;
    [[nodiscard]] std::optional<Local> read(int id, GameTime time) const;
    [[nodiscard]] int parents_above(int id) const;
    [[nodiscard]] std::optional<Body> in_world(Body body, GameTime time) const;
    [[nodiscard]] std::optional<Seen> place(int id, GameTime time) const;

    Traits traits_;
    Settings settings_;
    std::map<GameTime, Said> log_;
    std::set<int> known_;
    std::map<int, Local> locals_; ///< Of this frame.
    Picture last_;                ///< The frame before, less those who have died since.
};

} // namespace legato::test::store
