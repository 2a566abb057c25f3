#pragma once

#include <legato/rollback/detail/spectator_feed.hpp>
#include <legato/rollback/detail/typed.hpp>

namespace legato {

/// Runs a match from its confirmed inputs, live or from a file. Its plans never load or save, and no player waits
/// for it.
///
///     spectator.push(match.confirmed_inputs(spectator.wanted())); // With a network or a file between the two.
///     for (const auto& step : spectator.advance(now).steps) simulate(world, step.inputs);
template <class Input>
class Spectator {
    static_assert(detail::check_input<Input>());

public:
    /// Uses the default options: two players, from tick 1.
    Spectator() : Spectator{SpectatorOptions{}} {}
    /// Takes all its memory from `memory`, at once.
    explicit Spectator(const SpectatorOptions& options,
                       std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : feed_{options, sizeof(Input), memory}, steps_{memory} {
        steps_.reserve(feed_.max_steps());
    }

    /// Takes the ticks from `wanted()` on, as many as it has room for (`full` if none). Ticks that start later than
    /// that are `premature`. Sizes that are not whole ticks, or a guessed input, are `invalid`.
    Outcome push(const ConfirmedInputs<Input>& confirmed) noexcept {
        return feed_.push({confirmed.first_tick, std::as_bytes(confirmed.inputs), confirmed.status});
    }
    /// Call it once a frame, and take the steps of the plan.
    [[nodiscard]] RollbackPlan<Input> advance(LocalTime now) { return detail::typed(feed_.advance(now), steps_); }

    /// The first tick that it lacks. Send this to the peer that feeds it.
    [[nodiscard]] std::int64_t wanted() const noexcept { return feed_.wanted(); }
    /// The newest tick that has run.
    [[nodiscard]] std::int64_t tick() const noexcept { return feed_.tick(); }
    /// The options that it was made with.
    [[nodiscard]] const SpectatorOptions& options() const noexcept { return feed_.options(); }
    /// Counters since the start.
    [[nodiscard]] SpectatorStats stats() const noexcept { return feed_.stats(); }

    /// As newly made.
    void reset() noexcept { feed_.reset(); }

private:
    detail::SpectatorFeed feed_;
    std::pmr::vector<RollbackStep<Input>> steps_;
};

} // namespace legato
