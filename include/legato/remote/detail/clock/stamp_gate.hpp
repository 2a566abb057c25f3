#pragma once

#include <legato/core/time.hpp>
#include <legato/remote/detail/clock/link_clock.hpp>

#include <optional>

namespace legato::detail {

/// Tells stamps that cannot be true from a server whose time has really moved.
class StampGate {
public:
    enum class Verdict {
        accept,
        leap, ///< This stamp lies far ahead, on the same timeline.
        refuse,
        restart, ///< This stamp lies on a new timeline.
    };

    Verdict judge(LocalTime now, GameTime stamp, const LinkClock& link, Duration interval) noexcept;

private:
    /// Refused stamps that rise in step with one another, while the known timeline says nothing new.
    struct Rival {
        LocalTime since{}, last_heard{};
        GameTime newest{};
        int stamps = 1;
    };

    void hear_rival(LocalTime now, GameTime stamp) noexcept;

    std::optional<Rival> rival_;
    std::optional<LocalTime> last_restart_;
};

} // namespace legato::detail
