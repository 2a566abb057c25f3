#pragma once

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/time.hpp>

#include <algorithm>

namespace legato::detail {

/// Tells a server that has paused from a link that has stalled: the first goes on sending its newest stamp.
class RepeatWatch {
public:
    explicit RepeatWatch(LocalTime now) noexcept : advanced_{now} {}

    /// The newest stamp has come again.
    void note_repeat(LocalTime now) noexcept {
        if (sub(now, advanced_) > (std::max)(least_wait, scale(last_wait_, 2)))
            repeats_ = (std::min)(repeats_ + 1, proof);
    }

    /// A newer stamp has come.
    void note_advance(LocalTime now) noexcept {
        last_wait_ = sub(now, advanced_);
        advanced_ = now;
        repeats_ = 0;
    }

    [[nodiscard]] bool paused() const noexcept { return repeats_ == proof; }

private:
    // Not fitted. Earlier repeats may be the parts of one snapshot, or slow motion, and a single one may be a copy.
    static constexpr Duration least_wait = std::chrono::milliseconds{120};
    static constexpr int proof = 2;

    LocalTime advanced_;
    Duration last_wait_{}; ///< Between the last two new stamps.
    int repeats_ = 0;
};

} // namespace legato::detail
