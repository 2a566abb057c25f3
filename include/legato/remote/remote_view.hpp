#pragma once

#include <legato/core/history.hpp>
#include <legato/remote/detail/path_glide.hpp>

#include <memory_resource>
#include <optional>
#include <vector>

namespace legato {

struct RemoteViewOptions {
    /// Snapshots kept, at least 2. Too few for the delay, and reads come back `clamped`.
    std::size_t capacity = default_capacity;
    /// For reads that name no mode.
    ReadMode mode = ReadMode::hold;
    /// How far `ReadMode::extrapolate` runs past the newest snapshot before it stands still.
    /// Longer hides longer stalls, and runs further through walls.
    Duration max_extrapolation = default_max_extrapolation;
    /// When late data moves what `advance` drew, ease onto the new path. Without it the entity snaps there.
    std::optional<SmoothingOptions> smoothing{};
};

/// One remote entity: snapshots go in as they come, and its state comes out at any time. For many, see Scene.
template <class State, const auto& Rules = rules_of<State>>
class RemoteView {
public:
    RemoteView() : RemoteView{RemoteViewOptions{}} {}
    explicit RemoteView(const RemoteViewOptions& options,
                        std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : history_{{.capacity = options.capacity}, memory}, smoothing_(options.smoothing ? 1 : 0, memory),
          reach_{options.max_extrapolation}, mode_{options.mode} {
        LEGATO_ASSERT(reach_ >= Duration::zero(), "max_extrapolation must not be negative");
        if (options.smoothing)
            smoothing_[0].options = detail::checked_smoothing(*options.smoothing, detail::measurable<State, Rules>);
    }

    /// As `History::push`.
    Outcome push(Stamp stamp, const State& state, Marks marks = {}) { return write(stamp, state, nullptr, marks); }

    /// For a state with no velocity field. Each field of `velocity` is the rate of that field, per second.
    /// For a rotation, its x, y and z are the angular velocity. It is used only past the newest snapshot.
    Outcome push(Stamp stamp, const State& state, const State& velocity, Marks marks = {}) {
        return is_finite<State, Rules>(velocity) ? write(stamp, state, &velocity, marks) : Outcome::invalid;
    }

    /// The state at `time`; nothing before the first push. With no time, or one from another epoch, it is the newest.
    /// Past the cap on extrapolation the source is `held`. If that is common, the clock runs ahead of the snapshots.
    [[nodiscard]] std::optional<Sample<State>> sample(const std::optional<RenderTime>& time, ReadMode mode) const {
        if (mode == ReadMode::newest) return history_.sample(std::nullopt);
        if (mode == ReadMode::hold || history_.empty() || !time ||
            !detail::same_timeline(history_.epoch(), time->epoch))
            return history_.sample(time);

        std::optional<Sample<State>> result{std::in_place};
        detail::read_sample<Rules>(*result, detail::bracket_in<State>(detail::Access::ring(history_), time->time),
                                   time->time, {.reach = reach_, .rates = velocity_ ? &*velocity_ : nullptr});
        return result;
    }
    [[nodiscard]] std::optional<Sample<State>> sample(const std::optional<RenderTime>& time) const {
        return sample(time, mode_);
    }

    /// As `History::sample_into`.
    Source sample_into(const std::optional<RenderTime>& time, State& out) const {
        const auto found = sample(time);
        if (found) out = found->state;
        return found ? found->source : Source::none;
    }

    /// As `sample`, for a view with `smoothing`. Call it once a frame: it remembers what it drew.
    std::optional<Sample<State>> advance(const std::optional<RenderTime>& time, ReadMode mode) {
        std::optional<Sample<State>> result = sample(time, mode);
        if (smoothing_.empty()) return result;

        auto& [options, glide] = smoothing_[0];
        const bool on_timeline = result && time && detail::same_timeline(history_.epoch(), time->epoch);
        if (!on_timeline || time->jumped) glide.reset();
        if (on_timeline)
            glide.advance(options, *result, time->time, time->waited, detail::Access::ring(history_),
                          [&](GameTime then) { return *sample(then, mode); });
        return result;
    }
    std::optional<Sample<State>> advance(const std::optional<RenderTime>& time) { return advance(time, mode_); }

    /// Ends the ease and takes new options, in a view that was made with `smoothing`.
    /// Options that are not `valid()` are `invalid`, and change nothing.
    Outcome set_smoothing(const SmoothingOptions& options) {
        LEGATO_ASSERT(!smoothing_.empty(), "set_smoothing needs a view made with `smoothing`, if only no_smoothing");
        if (!options.valid()) return Outcome::invalid;
        smoothing_[0].options = detail::checked_smoothing(options, detail::measurable<State, Rules>);
        smoothing_[0].glide.reset();
        return Outcome::replaced;
    }

    [[nodiscard]] const History<State, dynamic_capacity, Rules>& history() const noexcept { return history_; }

    void reset() noexcept {
        history_.reset();
        velocity_.reset();
        if (!smoothing_.empty()) smoothing_[0].glide.reset();
    }

private:
    struct Smoothing {
        SmoothingOptions options;
        detail::PathGlide<State, Rules> glide;
    };

    Outcome write(Stamp stamp, const State& state, const State* velocity, Marks marks) {
        const Epoch epoch = history_.epoch();
        const Outcome outcome = history_.push(stamp, state, marks);
        if (!accepted(outcome)) return outcome;
        if (history_.newest().time == stamp.time) velocity_ = velocity ? std::optional{*velocity} : std::nullopt;
        if (!smoothing_.empty()) {
            smoothing_[0].glide.note_write(stamp.time);
            if (!detail::same_timeline(history_.epoch(), epoch)) smoothing_[0].glide.reset();
        }
        return outcome;
    }

    History<State, dynamic_capacity, Rules> history_;
    std::optional<State> velocity_;         ///< Pushed beside the newest snapshot.
    std::pmr::vector<Smoothing> smoothing_; ///< One or none, so that a view without it carries none.
    Duration reach_;
    ReadMode mode_;
};

} // namespace legato
