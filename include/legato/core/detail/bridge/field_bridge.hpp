#pragma once

// What bridging does with a guess: the glide back from a wrong one, and the pooled risk that sets the delay.

#include <legato/core/detail/bridge/field_guess.hpp>
#include <legato/core/foresight.hpp>

namespace legato::detail {

/// How much of any glide one frame takes away.
struct GlideStep {
    float fade = 0, least = 0, most = 0, rush = 0;

    GlideStep() = default;
    explicit GlideStep(Duration elapsed) noexcept;

    /// What is left of an offset of `size` seconds of typical travel. What is `beyond` that many goes fast.
    [[nodiscard]] float left_of(float size, float beyond) const noexcept {
        float gone = (std::min)(size * fade + least, most);
        if (size > beyond) [[unlikely]]
            gone += (size - beyond) * rush;
        return size - (std::min)(gone, size);
    }
};

/// The offset by which a field is drawn off its path, after a wrong guess.
class FieldGlide {
public:
    /// `speed2` is the square of the field's typical speed. What has never moved does not glide.
    void begin(Quad offset, float speed2) noexcept {
        set_offset(offset);
        measure(speed2);
    }
    /// The two halves of `begin`.
    void set_offset(Quad offset) noexcept { direction_ = offset; }
    void measure(float speed2) noexcept {
        const float length2 = dot(direction_, direction_), size2 = length2 / (std::max)(speed2, bridging::least_speed2);
        const bool glides = magnitude(size2) > magnitude(1e-12F) && magnitude(size2) <= magnitude(1e4F);
        if (!glides || speed2 < bridging::least_speed2) [[unlikely]] { // Too little to see, or too much to cross.
            *this = {};
            return;
        }
        size_ = std::sqrt(size2);
        direction_ = direction_ * (size_ * (speed2 / length2)); // Over size_, with no wait for the root.
    }
    void advance(const GlideStep& step, float beyond) noexcept { size_ = step.left_of(size_, beyond); }
    void stop() noexcept { size_ = 0; }

    [[nodiscard]] bool running() const noexcept { return size_ > 0; }
    [[nodiscard]] Quad offset() const noexcept { return direction_ * size_; }

private:
    Quad direction_; ///< As long as the typical speed.
    float size_ = 0;
};

/// Pools the risks of many entities into a Foresight.
class RiskPool {
public:
    void add(float risk, float weight) noexcept { add_sums(risk * weight, weight); }
    /// The weighted sum of several risks, and the sum of their weights.
    void add_sums(float risks, float weights) noexcept {
        risks_ += risks;
        weights_ += weights;
        filling_ = true;
    }
    /// Ends a frame. While nothing moves, the horizon stays what it was.
    void close() noexcept;
    /// The last frame added nothing.
    [[nodiscard]] bool empty() const noexcept { return empty_; }
    /// For entities that are guessed up to `cap` ahead.
    [[nodiscard]] Foresight foresight(Duration cap) const noexcept;

private:
    float risks_ = 0, weights_ = 0;
    float risk_ = bridging::first_surprise / bridging::usual_interval, weight_ = 0;
    bool filling_ = false, empty_ = true;
};

/// The Foresight of entities with this mean risk, which are guessed up to `cap` ahead.
[[nodiscard]] Foresight foresight_for(float risk, float weight, Duration cap) noexcept;

/// When the link has been silent for this long after guessing stopped, an entity goes back to its last true state.
inline constexpr Duration longest_silence = std::chrono::milliseconds{500};

} // namespace legato::detail
