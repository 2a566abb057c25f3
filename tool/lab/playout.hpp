#pragma once

#include "sim/screen.hpp"
#include "tool/lab/policy.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace legato::tool::lab {

/// One entity, drawn by one policy over a whole schedule. The clock's answers are kept too, so that crowds can be run,
/// and timed, without it.
class Playout {
public:
    /// Borrows `schedule`.
    Playout(const sim::Schedule& schedule, TickRate send_rate, const sim::Route& route, const Policy& policy);

    [[nodiscard]] const sim::Schedule& schedule() const noexcept { return schedule_; }
    /// Of the clock alone.
    [[nodiscard]] const sim::Score& score() const noexcept { return score_; }
    /// How the clock was judged in each frame.
    [[nodiscard]] const std::vector<sim::FrameScore>& frames() const noexcept { return judged_; }

    /// Of what was drawn.
    [[nodiscard]] const sim::ScreenScore& screen() const noexcept { return screen_; }
    /// What a scored frame drew.
    [[nodiscard]] const sim::Shown& shown(std::size_t frame) const { return *shown_[frame]; }
    /// How far that was behind the fastest packet. A guess can be ahead of it.
    [[nodiscard]] Duration delay(std::size_t frame) const {
        return schedule_.frames[frame].time - schedule_.min_delay - shown(frame).time;
    }
    [[nodiscard]] bool glitch(std::size_t frame) const { return glitches_[frame]; }

    /// Plays the frames from `first` up to `last`: `receive(Stamp)` for each snapshot that the clock took, and
    /// `draw(frame, RenderTime)` for each frame that has a time.
    template <class Receive, class Draw>
    void replay(std::size_t first, std::size_t last, Receive&& receive, Draw&& draw) const {
        std::size_t next = first == 0 ? 0 : schedule_.frames[first - 1].arrived;
        for (std::size_t frame = first; frame < last; ++frame) {
            for (; next < schedule_.frames[frame].arrived; ++next)
                if (stamps_[next]) receive(*stamps_[next]);
            if (times_[frame]) draw(frame, *times_[frame]);
        }
    }

private:
    template <class AnyClock, class AnyView>
    void record(const sim::Route& route, AnyClock clock, AnyView view);

    const sim::Schedule& schedule_;
    std::vector<std::optional<Stamp>> stamps_;
    std::vector<std::optional<RenderTime>> times_;
    std::vector<sim::FrameScore> judged_;
    std::vector<std::optional<sim::Shown>> shown_;
    std::vector<bool> glitches_;
    sim::Score score_;
    sim::ScreenScore screen_;
};

} // namespace legato::tool::lab
