#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <cstdint>

namespace legato {

/// What became of something that was handed in: a snapshot, an event, an input, an ack.
/// What is refused is not kept, unless the call says otherwise: `InputBuffer::push` has a use for late inputs.
enum class Outcome : std::uint8_t {
    added,     ///< Taken, in order.
    inserted,  ///< Taken, though something newer had come first.
    replaced,  ///< Taken in place of an earlier one with the same stamp.
    duplicate, ///< Refused: already known.
    stale,     ///< Refused: too old to matter, or from an earlier epoch.
    premature, ///< Refused: further ahead than can be true.
    invalid,   ///< Refused: it holds a NaN or an infinity, or makes no sense.
    full,      ///< Refused: a stated cap is reached.
};

/// Whether the push changed what is stored: `added`, `inserted` or `replaced`.
[[nodiscard]] constexpr bool accepted(Outcome outcome) noexcept { return outcome <= Outcome::replaced; }

/// The enumerator's name.
[[nodiscard]] constexpr const char* to_string(Outcome outcome) noexcept {
    switch (outcome) {
    case Outcome::added: return "added";
    case Outcome::inserted: return "inserted";
    case Outcome::replaced: return "replaced";
    case Outcome::duplicate: return "duplicate";
    case Outcome::stale: return "stale";
    case Outcome::premature: return "premature";
    case Outcome::invalid: return "invalid";
    case Outcome::full: return "full";
    }
    return "unknown";
}

} // namespace legato
