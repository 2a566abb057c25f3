#pragma once

#include "samples/playground/comparison.hpp"
#include "samples/playground/replay.hpp"
#include "samples/playground/window/net_graph.hpp"
#include "samples/playground/window/painter.hpp"
#include "samples/playground/window/sidebar.hpp"

namespace playground {

/// The match: live in three ways or replayed, above the timeline and the net graph.
class ArenaTab {
public:
    explicit ArenaTab(const Weather& weather) : sidebar_{weather} {}

    /// Every frame, whichever tab is in front: the match does not wait.
    void advance(LocalTime now, Duration elapsed, Session& session, const Keys& keys);
    void draw(Rect rect, Session& session, Host* host, const Keys& keys);

private:
    /// All that starts afresh at each join.
    struct Match {
        Comparison comparison;
        std::array<Afterimage, 3> afterimages;
        Replay replay;
        NetGraph graph;
        LocalTime last_heard{};
    };

    void draw_live(Comparison::Method method, const Rect& rect, const Session& session, std::span<const Entity> truth);
    void draw_replay(const Rect& rect, Id self) const;
    void draw_timeline(const Rect& rect, const Client& client, const Keys& keys);

    Sidebar sidebar_;
    std::unique_ptr<Match> match_ = std::make_unique<Match>();
    Switches applied_;
    Controls controls_;
    std::optional<vec2> pointer_; ///< The place in the arena that the mouse was over in the last frame.
    bool trigger_ = false;        ///< A press that no tick has seen yet.
    bool silent_ = false;         ///< No snapshot has come lately.
};

} // namespace playground
