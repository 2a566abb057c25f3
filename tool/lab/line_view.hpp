#pragma once

#include "sim/engines.hpp"

namespace legato::tool::lab {

/// What the engines draw, at times that are handed to it: straight lines, and the last one carried on for `reach`.
class LineView {
public:
    explicit LineView(Duration reach) : viewer_{PassedTime{}, reach} {}

    void push(GameTime stamp, const sim::Point& position) {
        viewer_.receive({}, stamp, position);
        latest_ = position;
    }

    /// There must have been a push.
    [[nodiscard]] sim::Shown draw(GameTime time) {
        return viewer_.draw(LocalTime{time.time_since_epoch()}).value_or(sim::Shown{time, latest_});
    }

private:
    /// Answers with the time that it is asked at.
    struct PassedTime {
        static std::optional<Stamp> observe(LocalTime, GameTime stamp) { return stamp; }
        static std::optional<RenderTime> advance(LocalTime now) { return GameTime{now.time_since_epoch()}; }
    };

    sim::LineViewer<PassedTime> viewer_;
    sim::Point latest_{}; ///< Drawn until there are two points to make a line.
};

} // namespace legato::tool::lab
