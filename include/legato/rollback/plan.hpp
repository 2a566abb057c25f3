#pragma once

// The game owns its world and its saved states. Each frame, legato hands it the steps to take.

#include <legato/core/tick_range.hpp>
#include <legato/core/time.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace legato {

/// Where a player's input for one tick came from. A simulation may act on `absent`, which is the same on all machines
/// once the tick is confirmed. It must treat the other two alike, since a right guess is not replayed.
enum class InputStatus : std::uint8_t {
    known,   ///< The player's own.
    guessed, ///< It has not arrived.
    absent,  ///< The player has left or has not yet joined. The input is neutral.
};

/// The enumerator's name.
[[nodiscard]] constexpr const char* to_string(InputStatus status) noexcept {
    switch (status) {
    case InputStatus::known: return "known";
    case InputStatus::guessed: return "guessed";
    case InputStatus::absent: return "absent";
    }
    return "unknown";
}

/// What to do to the world, in the order of the members:
///
///     if (step.load) world = saved[*step.load];
///     if (step.run) simulate(world, step.inputs);
///     if (step.save) saved[*step.save] = world;
///     if (step.checksum) match.push_checksum(step.tick, hash(world));
template <class Input>
struct RollbackStep {
    std::int64_t tick = 0;                 ///< The tick that the world has reached when the step is done.
    std::optional<std::size_t> load{};     ///< The slot of a saved state to go back to.
    bool run = false;                      ///< Simulate `tick`. If false, the step only loads or saves.
    std::optional<std::size_t> save{};     ///< The slot to keep the world in.
    bool checksum = false;                 ///< Hand in a checksum of the world.
    bool replay = false;                   ///< This tick has been run before.
    std::span<const Input> inputs{};       ///< One for each player, if `run`.
    std::span<const InputStatus> status{}; ///< Where each of those inputs came from.
};

/// What one frame must do. It is valid until the next `advance`. Take every step, in order, before any other call.
template <class Input>
struct RollbackPlan {
    /// The steps, in rising order of tick. Only the first may load a saved state.
    std::span<const RollbackStep<Input>> steps{};
    /// The ticks that the steps run, replays too. `ticks.last()` is the world's tick afterwards, even if none is run.
    TickRange ticks{};
    std::int64_t replayed = 0;  ///< How many of `ticks`, from the first, have been run before.
    std::int64_t confirmed = 0; ///< After the steps, nothing up to this tick will change.
    Duration elapsed{};         ///< The length of the frame.
    double alpha = 1;           ///< Where to draw, from 0 at the tick before the last up to 1 at the last.
    bool stalled = false;       ///< A tick was due, but has to wait for the network.
};

} // namespace legato
