#pragma once

#include "sim/score.hpp"
#include "tool/lab/policy.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace legato::tool::lab {

/// What a policy's clock answered over a whole schedule, kept so that views can be run, and timed, without it.
class Playout {
public:
    /// Borrows `schedule`.
    Playout(const sim::Schedule& schedule, const Policy& policy);

    [[nodiscard]] const sim::Schedule& schedule() const noexcept { return schedule_; }
    [[nodiscard]] const sim::Score& score() const noexcept { return score_; }
    /// How each frame was judged.
    [[nodiscard]] const std::vector<sim::FrameScore>& frames() const noexcept { return judged_; }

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
    template <class AnyClock>
    void record(AnyClock clock);

    const sim::Schedule& schedule_;
    std::vector<std::optional<Stamp>> stamps_;
    std::vector<std::optional<RenderTime>> times_;
    std::vector<sim::FrameScore> judged_;
    sim::Score score_;
};

} // namespace legato::tool::lab
