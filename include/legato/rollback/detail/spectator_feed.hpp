#pragma once

#include <legato/core/outcome.hpp>
#include <legato/rollback/detail/input_rows.hpp>
#include <legato/rollback/detail/pacing.hpp>
#include <legato/rollback/spectator_options.hpp>

namespace legato::detail {

/// Spectator, with inputs as bytes. Each call is as described there.
class SpectatorFeed {
public:
    SpectatorFeed(const SpectatorOptions& options, std::size_t input_size, std::pmr::memory_resource* memory);

    Outcome push(const ConfirmedInputs<std::byte>& confirmed) noexcept;
    RollbackPlan<std::byte> advance(LocalTime now);
    void reset() noexcept;

    [[nodiscard]] std::size_t max_steps() const noexcept;
    [[nodiscard]] std::int64_t tick() const noexcept { return tick_; }
    [[nodiscard]] std::int64_t wanted() const noexcept { return received_ + 1; }
    [[nodiscard]] const SpectatorOptions& options() const noexcept { return options_; }
    [[nodiscard]] SpectatorStats stats() const noexcept { return stats_; }

private:
    [[nodiscard]] bool is_well_formed(const ConfirmedInputs<std::byte>& confirmed) const noexcept;

    SpectatorOptions options_;
    std::size_t input_size_;
    InputRows rows_;
    Metronome metronome_;
    std::pmr::vector<RollbackStep<std::byte>> steps_;
    std::int64_t tick_ = 0, received_ = 0;
    std::optional<Duration> buffering_; ///< How long the buffer has been filling, until it plays.
    bool hurrying_ = false;
    SpectatorStats stats_;
};

} // namespace legato::detail
