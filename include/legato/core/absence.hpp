#pragma once

#include <legato/core/time.hpp>

#include <cstdint>

namespace legato {

/// What it means that an entity is missing from a snapshot.
struct Absent {
    /// Each is explained at the function that makes it.
    enum class Meaning : std::uint8_t {
        not_sent,  ///< See `not_sent()`.
        gone,      ///< See `gone()`.
        unchanged, ///< See `unchanged_since()`.
    };

    Meaning meaning = Meaning::not_sent; ///< Which of the three it is.
    GameTime baseline{};                 ///< Only for `unchanged`.

    /// Nothing is known. The entity blends across the gap when its next state comes.
    [[nodiscard]] static constexpr Absent not_sent() noexcept { return {}; }
    /// It has died or left the area of interest. It is drawn until render time reaches this snapshot.
    [[nodiscard]] static constexpr Absent gone() noexcept { return {Meaning::gone, {}}; }
    /// It is as it was in the snapshot stamped `baseline`. If that snapshot was lost, and none since has shown the
    /// entity, it counts as not sent: its last move may have been in there.
    [[nodiscard]] static constexpr Absent unchanged_since(GameTime baseline) noexcept {
        return {Meaning::unchanged, baseline};
    }
};

} // namespace legato
