#pragma once

#include "samples/playground/session.hpp"
#include "samples/playground/window/widgets.hpp"

namespace playground {

/// The last few seconds of the library's own counters.
class NetGraph {
public:
    void add(LocalTime now, const Session& session);
    void draw(Rect rect, const Client& client) const;

private:
    struct Frame {
        LocalTime time;
        legato::RenderClockStats clock;
        legato::TickPacerStats pacer;
        bool corrected;
    };
    struct Series {
        const char* name;
        ImU32 colour;
        Duration (*read)(const Frame&);
    };
    /// A frame to flag.
    struct Mark {
        const char* name;
        bool (*read)(const Frame&);
    };

    void plot(const char* name, const Rect& rect, std::initializer_list<Series> lines, Mark mark) const;
    void figures(const Rect& rect, const Client& client) const;

    std::deque<Frame> frames_;
    std::uint64_t corrections_ = 0;
    double cost_us_ = 0; ///< A running mean.
};

} // namespace playground
