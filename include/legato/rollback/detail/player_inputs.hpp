#pragma once

#include <legato/core/outcome.hpp>
#include <legato/rollback/detail/snapshot_planner.hpp>

#include <algorithm>
#include <span>

namespace legato::detail {

/// What a WorldPredictor knows of one player's inputs: a ring of the latest ticks, and the newest up to a *floor*,
/// from which guesses start.
template <class Input>
class PlayerInputs {
public:
    static constexpr std::int64_t unknown = INT64_MIN;

    PlayerInputs(std::size_t capacity, std::pmr::memory_resource* memory)
        : ticks_(capacity, unknown, memory), inputs_(2 * capacity, memory) {}

    [[nodiscard]] std::int64_t capacity() const noexcept { return static_cast<std::int64_t>(ticks_.size()); }

    /// Null unless the ring holds it.
    [[nodiscard]] const Input* find(std::int64_t tick) const noexcept {
        const std::size_t index = ring_index(tick, ticks_.size());
        return ticks_[index] == tick ? &inputs_[index] : nullptr;
    }
    /// The ring must hold them all.
    [[nodiscard]] std::span<const Input> span(TickRange ticks) const noexcept {
        return {inputs_.data() + ring_index(ticks.first, ticks_.size()), static_cast<std::size_t>(ticks.count)};
    }

    void store(std::int64_t tick, const Input& input) {
        const std::size_t index = ring_index(tick, ticks_.size());
        ticks_[index] = tick;
        inputs_[index] = inputs_[index + ticks_.size()] = input;
    }

    /// An input that the server has passed on.
    Outcome relay(std::int64_t tick, const Input& input) {
        if (tick <= floor_) {
            if (tick >= anchor_tick_) anchor(tick, input);
            return Outcome::stale;
        }
        const Outcome outcome = find(tick) != nullptr ? Outcome::replaced : Outcome::added;
        store(tick, input);
        return outcome;
    }

    /// Moves the floor, up or down.
    void set_floor(std::int64_t floor) {
        if (floor == floor_) return;
        if (anchor_tick_ > floor) anchor(unknown, Input{});
        for (const std::int64_t tick : ticks_)
            if (tick > anchor_tick_ && tick <= floor) anchor_tick_ = tick;
        if (anchor_tick_ != unknown)
            if (const Input* input = find(anchor_tick_)) anchor_ = *input;
        floor_ = floor;
    }
    /// The newest input up to the floor. With none, it is neutral and its tick is `unknown`.
    [[nodiscard]] const Input& anchor() const noexcept { return anchor_; }
    [[nodiscard]] std::int64_t anchor_tick() const noexcept { return anchor_tick_; }

    void clear() {
        std::fill(ticks_.begin(), ticks_.end(), unknown);
        anchor(unknown, Input{});
        floor_ = unknown;
    }

private:
    void anchor(std::int64_t tick, const Input& input) {
        anchor_tick_ = tick;
        anchor_ = input;
    }

    std::pmr::vector<std::int64_t> ticks_;
    std::pmr::vector<Input> inputs_; ///< The ring twice over, so that any run of ticks is contiguous.
    std::int64_t floor_ = unknown, anchor_tick_ = unknown;
    Input anchor_{};
};

} // namespace legato::detail
