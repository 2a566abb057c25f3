#pragma once

#include <legato/playback/playhead.hpp>

#include <array>
#include <cstddef>

namespace legato::detail {

/// Remembers where the mixer has been, to tell what is heard a latency later. Its time passes only in play.
class OutputDelay {
public:
    /// Forgets all. What is heard stays at `time` until the latency has passed.
    void restart(GameTime time, double rate) noexcept;
    /// Takes the mixer's place after `elapsed`, and returns where it was `latency` ago.
    [[nodiscard]] Playhead pass(Duration elapsed, const Playhead& mixer, Duration latency) noexcept;

private:
    struct Mark {
        Duration at{};
        GameTime time{};
        double rate = 1;
    };
    static constexpr std::size_t capacity = 48;

    std::array<Mark, capacity> marks_{}; ///< A ring.
    std::size_t newest_ = 0;
    Duration now_{};
};

} // namespace legato::detail
