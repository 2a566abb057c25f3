#pragma once

#include <legato/core/detail/rules/glide.hpp>
#include <legato/core/detail/store/read.hpp>

namespace legato::detail {

/// Eases a remote entity onto its new path when a push moves the place where it was last drawn.
template <class State, const auto& Rules>
class PathGlide {
public:
    /// Something was written at `stamp`.
    void note_write(GameTime stamp) noexcept { path_changed_ |= stamp <= last_.to || last_.from == last_.to; }

    /// Turns this frame's sample into the one to draw. `read(time)` gives a sample from what `ring` holds now.
    /// `waited` is the clock's: an ease goes on while the time stands still for want of snapshots.
    template <class Ring, class Read>
    void advance(const SmoothingOptions& options, Sample<State>& sample, GameTime time, Duration waited,
                 const Ring& ring, Read read) {
        if (last_.source == Source::none || time < last_time_ || crosses_cut(ring, sample)) {
            glide_.reset();
        } else {
            if (path_changed_) glide_.correct(options, last_.state, read(last_time_).state);
            glide_.advance(options, (std::max)(sub(time, last_time_), sub(waited, last_waited_)));
        }
        last_ = sample;
        last_time_ = time;
        last_waited_ = waited;
        path_changed_ = false;
        glide_.apply(sample.state);
    }

    /// The next frame is drawn as it is.
    void reset() noexcept { last_.source = Source::none; }

private:
    /// A teleport or a change of parent lies between the last frame and this one.
    template <class Ring>
    [[nodiscard]] bool crosses_cut(const Ring& ring, const Sample<State>& sample) const {
        if constexpr (RuleType<State, Rules>::has_parent)
            if (!rule<State, Rules>.parent_rule().same_parent(last_.state, sample.state)) return true;
        if (sample.from == last_.from) return false;
        for (std::size_t i = ring.count_until(last_.from); i < ring.size() && ring[i].time <= sample.from; ++i)
            if (i == 0 || !joined<Rules, State>(ring[i - 1], ring[i])) return true;
        return false;
    }

    Glide<State, Rules> glide_;
    Sample<State> last_; ///< Before the glide was applied.
    GameTime last_time_{};
    Duration last_waited_{};
    bool path_changed_ = false; ///< A write since the last frame may have moved what that frame drew.
};

} // namespace legato::detail
