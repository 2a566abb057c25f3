#pragma once

#include <legato/rollback/detail/checksums.hpp>
#include <legato/rollback/detail/input_streams.hpp>
#include <legato/rollback/detail/membership.hpp>
#include <legato/rollback/detail/pacing.hpp>

namespace legato::detail {

/// The game's guess. `call` writes to `out` the input `age` ticks after `last`. The other members are for its use.
struct InputGuess {
    void (*call)(const InputGuess& self, std::byte* out, const std::byte* last, std::int64_t age) = nullptr;
    void (*function)() = nullptr;
    void* context = nullptr;
};

/// Rollback, with inputs as bytes. Each call is as described there.
class PeerMatch {
public:
    struct Pending {
        std::int64_t first_tick = 0;
        std::span<const std::byte> inputs{};
    };

    PeerMatch(const RollbackOptions& options, const InputType& type, std::pmr::memory_resource* memory);

    // A frame: peer_frame.cpp.
    void hold(std::size_t player, std::span<const std::byte> input) noexcept;
    RollbackPlan<std::byte> advance(LocalTime now);
    Outcome push_checksum(std::int64_t tick, std::uint64_t sum) noexcept;
    Outcome set_input_delay(std::size_t player, std::int64_t ticks) noexcept;
    void set_guess(const InputGuess& guess) noexcept { guess_ = guess; }
    [[nodiscard]] ConfirmedState confirmed_state() const noexcept;
    [[nodiscard]] ConfirmedInputs<std::byte> confirmed_inputs(std::int64_t first_tick) const noexcept;
    [[nodiscard]] ConfirmedInputs<std::byte> newly_confirmed() const noexcept;
    [[nodiscard]] std::size_t slot_count() const noexcept;
    [[nodiscard]] std::size_t max_steps() const noexcept;

    // The other peers: peer_match.cpp.
    Outcome push(std::size_t player, std::int64_t first_tick, std::span<const std::byte> inputs) noexcept;
    Outcome observe(LocalTime now, std::size_t peer, const RollbackReport& report) noexcept;
    [[nodiscard]] Pending pending(std::size_t player, std::size_t peer) const noexcept;
    [[nodiscard]] RollbackReport report(std::size_t peer) const noexcept;
    void disconnect(std::size_t peer) noexcept;
    std::optional<Admission> admit(std::size_t peer, std::int64_t ticks_ahead) noexcept;
    Outcome join(const Admission& admission) noexcept;
    [[nodiscard]] Duration silence(std::size_t peer) const noexcept;
    void reset() noexcept;

    std::optional<Desync> take_desync() noexcept { return checksums_.take_desync(); }
    [[nodiscard]] PeerState peer(std::size_t peer) const noexcept {
        return peer < max_rollback_peers ? members_[peer] : PeerState{};
    }
    [[nodiscard]] std::size_t host() const noexcept { return members_.host(); }
    [[nodiscard]] std::int64_t input_delay(std::size_t player) const noexcept {
        return player < options_.players ? delays_[player] : 0;
    }
    [[nodiscard]] bool is_local(std::size_t player) const noexcept {
        return player < options_.players && options_.owners[player] == options_.self;
    }
    [[nodiscard]] std::int64_t tick() const noexcept { return tick_; }
    [[nodiscard]] std::int64_t confirmed() const noexcept { return confirmed_; }
    [[nodiscard]] LocalTime next_tick_time() const noexcept { return metronome_.next_tick_time(); }
    [[nodiscard]] const RollbackOptions& options() const noexcept { return options_; }
    [[nodiscard]] RollbackStats stats() const noexcept { return stats_; }

private:
    struct Partner {
        LeadMeter leads{};
        std::optional<LocalTime> heard{};
        std::int64_t horizon_when_gone = INT64_MIN; ///< Inputs up to here may still be on their way from it.
    };
    struct Choice {
        std::span<const std::byte> input; ///< Empty if it must be guessed.
        InputStatus status;
    };

    [[nodiscard]] bool in_play() const noexcept { return !rows_.moved_from() && members_.plays(options_.self); }
    [[nodiscard]] std::int64_t capacity() const noexcept { return static_cast<std::int64_t>(options_.capacity); }
    [[nodiscard]] std::int64_t known() const noexcept;
    [[nodiscard]] std::int64_t horizon() const noexcept;
    Outcome count(Outcome outcome) noexcept;
    void start_from(std::int64_t tick) noexcept;
    void note_inputs_of(std::size_t peer) noexcept;
    void follow_changes(const PeerStates& before) noexcept;

    [[nodiscard]] std::int64_t ticks_to_catch_up() const noexcept;
    std::int64_t read_inputs(std::int64_t due) noexcept;
    [[nodiscard]] Choice choose(std::size_t player, std::int64_t tick) const noexcept;
    std::span<const std::byte> guess(std::size_t player, std::int64_t tick) noexcept;
    std::int64_t check_guesses() noexcept;
    std::int64_t replay_start(std::int64_t known_tick, std::int64_t fresh) noexcept;
    [[nodiscard]] std::size_t slot_of(std::int64_t tick) const noexcept;
    void plan_tick(std::int64_t tick, std::int64_t known_tick);
    void keep_pace(std::int64_t fresh, bool stalled) noexcept;

    RollbackOptions options_;
    InputStreams streams_;
    InputRows rows_;
    Membership members_;
    Checksums checksums_;
    Metronome metronome_;
    std::pmr::vector<std::byte> held_; ///< An input for each player, and room for a guess.
    std::pmr::vector<RollbackStep<std::byte>> steps_;
    std::array<std::int64_t, max_rollback_players> delays_{};
    std::array<Partner, max_rollback_peers> partners_{};
    InputGuess guess_;
    std::int64_t start_ = 0; ///< The tick of the state that this machine began with.
    std::int64_t tick_ = 0, confirmed_ = 0, confirmed_before_ = 0;
    std::int64_t last_fresh_ = 0;       ///< New ticks in the last frame that had any.
    std::optional<std::int64_t> saved_; ///< The newest tick of the present timeline that is saved.
    Duration unmeasured_{};             ///< Time stalled since the leads were measured.
    RollbackStats stats_;
};

} // namespace legato::detail
