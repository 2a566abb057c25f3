#pragma once

#include <legato/core/history.hpp>
#include <legato/remote/detail/bridge/bridges.hpp>
#include <legato/remote/detail/path_glide.hpp>
#include <legato/remote/remote_view_options.hpp>

#include <memory_resource>
#include <optional>
#include <vector>

namespace legato {

/// One remote entity: snapshots go in as they come, and its state comes out at any time. For many, see Scene.
/// A move leaves an empty view with the same options, which allocates again when it is next used.
template <class State, const auto& Rules = rules_of<State>>
class RemoteView {
public:
    /// Uses the default options.
    RemoteView() : RemoteView{RemoteViewOptions{}} {}
    /// Takes all its memory from `memory`, at once.
    explicit RemoteView(const RemoteViewOptions& options,
                        std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : history_{{.capacity = options.capacity}, memory}, glide_(options.smoothing ? 1 : 0, memory), bridge_{memory},
          smoothing_{options.smoothing}, reach_{options.max_extrapolation}, max_guess_{options.max_guess},
          mode_{options.mode} {
        LEGATO_ASSERT(reach_ >= Duration::zero(), "max_extrapolation must not be negative");
        LEGATO_ASSERT(max_guess_ >= Duration::zero(), "max_guess must not be negative");
        if (smoothing_) detail::checked_smoothing(*smoothing_, detail::measurable<State, Rules>);
        if (mode_ == ReadMode::bridge) bridge_.open(0);
    }

    /// As `History::push`.
    Outcome push(Stamp stamp, const State& state, Marks marks = {}) {
        return count(write(stamp, state, nullptr, marks));
    }

    /// For a state with no velocity field. Each field of `velocity` is the rate of that field, per second.
    /// For a rotation, its x, y and z are the angular velocity. It is used only past the newest snapshot.
    Outcome push(Stamp stamp, const State& state, const State& velocity, Marks marks = {}) {
        return count(is_finite<State, Rules>(velocity) ? write(stamp, state, &velocity, marks) : Outcome::invalid);
    }

    /// The state at `time`; nothing before the first push. With no time, or one from another epoch, it is the newest.
    /// Past the cap on extrapolation the source is `held`. If that is common, the clock runs ahead of the snapshots.
    /// `ReadMode::bridge` gives the guess with no glide, and holds in a view that has never bridged.
    [[nodiscard]] std::optional<Sample<State>> sample(const std::optional<RenderTime>& time, ReadMode mode) const {
        if (mode == ReadMode::newest) return history_.sample(std::nullopt);
        if (mode == ReadMode::hold || !on_timeline(time)) return history_.sample(time);

        std::optional<Sample<State>> result{std::in_place};
        read(*result, time->time, mode == ReadMode::extrapolate ? reach_ : Duration::zero());
        if (mode == ReadMode::bridge && bridge_.size() > 0) bridge_.guess(0, *result, time->time, ring(), max_guess_);
        return result;
    }
    /// The same, in the mode of the view's options.
    [[nodiscard]] std::optional<Sample<State>> sample(const std::optional<RenderTime>& time) const {
        return sample(time, mode_);
    }

    /// As `History::sample_into`.
    Source sample_into(const std::optional<RenderTime>& time, State& out) const {
        const auto found = sample(time);
        if (found) out = found->state;
        return found ? found->source : Source::none;
    }

    /// As `sample`, for a view that bridges or has `smoothing`. Call it once a frame: it remembers what it drew.
    /// A view that was made with another mode allocates in the first frame that bridges.
    std::optional<Sample<State>> advance(const std::optional<RenderTime>& time, ReadMode mode) {
        const bool timely = on_timeline(time), bridges = mode == ReadMode::bridge && max_guess_ > Duration::zero();
        std::optional<Sample<State>> result = sample(time, mode == ReadMode::bridge ? ReadMode::hold : mode);
        if (!timely || time->jumped || bridges) stop_easing();
        if (!timely || !bridges) frame_.interrupt();

        if (timely && bridges)
            bridge(*result, *time);
        else if (timely && smoothing_)
            ease(*result, *time, mode);
        last_mode_ = mode;
        if (result) count(result->source);
        return result;
    }
    /// The same, in the mode of the view's options.
    std::optional<Sample<State>> advance(const std::optional<RenderTime>& time) { return advance(time, mode_); }

    /// How well it has been guessing, for `RenderClock::advance`. It is `{}` unless the view bridges.
    [[nodiscard]] Foresight foresight() const noexcept {
        return last_mode_.value_or(mode_) == ReadMode::bridge ? bridge_.foresight(0, max_guess_) : Foresight{};
    }

    /// Ends the ease and takes new options, in a view that was made with `smoothing`.
    /// Options that are not `valid()` are `invalid`, and change nothing.
    Outcome set_smoothing(const SmoothingOptions& options) {
        LEGATO_ASSERT(smoothing_, "set_smoothing needs a view made with `smoothing`, if only no_smoothing");
        if (!options.valid()) return Outcome::invalid;
        smoothing_ = detail::checked_smoothing(options, detail::measurable<State, Rules>);
        stop_easing();
        return Outcome::replaced;
    }

    /// The snapshots that it keeps.
    [[nodiscard]] const History<State, dynamic_capacity, Rules>& history() const noexcept { return history_; }

    /// How its frames were drawn, and what became of the pushes.
    [[nodiscard]] RemoteViewStats stats() const noexcept { return stats_; }

    /// Forgets everything but its options.
    void reset() noexcept {
        history_.reset();
        velocity_.reset();
        begin_timeline();
        last_mode_.reset();
        stats_ = {};
    }

private:
    [[nodiscard]] const auto& ring() const noexcept { return detail::Access::ring(history_); }

    [[nodiscard]] bool on_timeline(const std::optional<RenderTime>& time) const noexcept {
        return time && !history_.empty() && detail::same_timeline(history_.epoch(), time->epoch);
    }

    void read(Sample<State>& out, GameTime time, Duration reach) const {
        detail::read_sample<Rules>(out, detail::bracket_in<State>(ring(), time), time,
                                   {.reach = reach, .rates = velocity()});
    }

    [[nodiscard]] const State* velocity() const noexcept { return velocity_ ? &*velocity_ : nullptr; }

    Outcome write(Stamp stamp, const State& state, const State* velocity, Marks marks) {
        const Outcome outcome = history_.push(stamp, state, marks);
        if (!accepted(outcome)) return outcome;
        if (history_.newest().time == stamp.time) velocity_ = velocity ? std::optional{*velocity} : std::nullopt;
        if (outcome == Outcome::added && history_.size() == 1) begin_timeline();
        if (!glide_.empty()) glide_[0].note_write(stamp.time);
        if (outcome != Outcome::added) bridge_.note_rewrite(0);
        last_pushed_ = stamp.time;
        if (mode_ == ReadMode::bridge || bridge_.size() > 0) learn();
        return outcome;
    }

    void learn() {
        if (bridge_.size() == 0) bridge_.open(0);
        bridge_.learn(0, ring(), last_pushed_, velocity());
    }

    void bridge(Sample<State>& sample, const RenderTime& time) {
        learn();
        frame_.advance(time, detail::earliest_time);
        bridge_.advance(0, sample, time.time, ring(), max_guess_, frame_,
                        [this](GameTime then, Sample<State>& out) { read(out, then, Duration::zero()); });
    }

    void ease(Sample<State>& result, const RenderTime& time, ReadMode mode) {
        glide_.resize(1);
        glide_[0].advance(*smoothing_, result, time.time, time.waited, ring(),
                          [&](GameTime then) { return *sample(then, mode); });
    }

    void stop_easing() noexcept {
        if (!glide_.empty()) glide_[0].reset();
    }

    void begin_timeline() {
        stop_easing();
        if (bridge_.size() > 0) bridge_.open(0);
    }

    Outcome count(Outcome outcome) noexcept {
        stats_.reordered += outcome == Outcome::inserted ? 1U : 0U;
        stats_.repeated += outcome == Outcome::replaced ? 1U : 0U;
        stats_.stale += outcome == Outcome::stale ? 1U : 0U;
        stats_.invalid += outcome == Outcome::invalid ? 1U : 0U;
        return outcome;
    }

    void count(Source source) noexcept {
        ++stats_.frames;
        stats_.extrapolated += source == Source::extrapolated ? 1U : 0U;
        stats_.held += source == Source::held ? 1U : 0U;
        stats_.clamped += source == Source::clamped ? 1U : 0U;
    }

    History<State, dynamic_capacity, Rules> history_;
    std::optional<State> velocity_;                           ///< Pushed beside the newest snapshot.
    std::pmr::vector<detail::PathGlide<State, Rules>> glide_; ///< One or none, so that a view without it carries none.
    detail::Bridges<State, Rules> bridge_;                    ///< Likewise.
    detail::BridgeFrame frame_;
    std::optional<SmoothingOptions> smoothing_;
    RemoteViewStats stats_;
    GameTime last_pushed_{};
    Duration reach_, max_guess_;
    ReadMode mode_;
    std::optional<ReadMode> last_mode_; ///< Of the last frame.
};

} // namespace legato
