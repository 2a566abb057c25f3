#pragma once

#include <legato/predict/predictor.hpp>
#include <legato/rollback/detail/peer_match.hpp>
#include <legato/rollback/detail/typed.hpp>

namespace legato {

/// Rollback between two to eight peers, for a deterministic game. Local inputs act at once, remote ones are guessed,
/// and a wrong guess is replayed. The game owns the world, the saved states and the sockets.
///
/// In each frame: `push` and `observe` for each packet, `hold` for each local player, `advance`, take the plan's
/// steps, and then send each peer its `pending` inputs and its `report`.
///
/// `Input` is trivially copyable, and `Input{}` is neutral. If it has padding, give it `==`.
template <class Input>
class Rollback {
    static_assert(detail::check_input<Input>());

public:
    /// The game's guess of a player's input, `age` ticks after the last one known.
    using Guess = Input (*)(const Input& last, std::int64_t age);

    /// Uses the default options: this machine is peer 0 of two.
    Rollback() : Rollback{RollbackOptions{}} {}
    /// Takes all its memory from `memory`, at once.
    explicit Rollback(const RollbackOptions& options,
                      std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : match_{options, {detail::bytes_of(Input{}), detail::equivalent_inputs<Input>}, memory}, steps_{memory} {
        steps_.reserve(match_.max_steps());
    }

    /// How many saved states the game must have room for.
    [[nodiscard]] std::size_t slot_count() const noexcept { return match_.slot_count(); }

    /// A local player's controls. Each new tick reads the newest value.
    void hold(std::size_t player, const Input& input) noexcept { match_.hold(player, detail::bytes_of(input)); }
    /// Once a frame, at any frame rate: at most one replay, and then the ticks that are due.
    [[nodiscard]] RollbackPlan<Input> advance(LocalTime now) { return detail::typed(match_.advance(now), steps_); }
    /// The answer to a step that asks for a checksum. A tick that was not asked for is `invalid`.
    Outcome push_checksum(std::int64_t tick, std::uint64_t sum) noexcept { return match_.push_checksum(tick, sum); }
    /// The first mismatch of checksums, if there is one. It is given only once.
    [[nodiscard]] std::optional<Desync> take_desync() noexcept { return match_.take_desync(); }

    /// Inputs from the network: `inputs[i]` is for `first_tick + i`. They may be lost, repeated or reordered.
    /// Refused are ticks that the sender cannot have reached (`premature`), an unknown or local player (`invalid`),
    /// and a player who has left (`stale`).
    Outcome push(std::size_t player, std::int64_t first_tick, std::span<const Input> inputs) noexcept {
        return match_.push(player, first_tick, std::as_bytes(inputs));
    }
    /// A report from `peer`. One with a value that cannot be true is `invalid`, and one from a leaver is `stale`.
    Outcome observe(LocalTime now, std::size_t peer, const RollbackReport& report) noexcept {
        return match_.observe(now, peer, report);
    }
    /// The inputs of `player` to send to `peer`. Ask for every player: a leaver's are passed on too. If they do not
    /// all fit in a packet, send the oldest. Valid until the next call that is not const.
    [[nodiscard]] PendingInputs<Input> pending(std::size_t player, std::size_t peer) const noexcept {
        const auto [first_tick, inputs] = match_.pending(player, peer);
        return {first_tick, detail::view_as<Input>(inputs)};
    }
    /// The report to send to `peer` in every packet, also during a stall.
    [[nodiscard]] RollbackReport report(std::size_t peer) const noexcept { return match_.report(peer); }

    /// Raising a local player's delay repeats its last input, and lowering it drops some. A sent input never changes.
    /// A remote player, or a delay that is not from 0 to 60, is `invalid`.
    Outcome set_input_delay(std::size_t player, std::int64_t ticks) noexcept {
        return match_.set_input_delay(player, ticks);
    }
    /// The input delay of a local player, in ticks.
    [[nodiscard]] std::int64_t input_delay(std::size_t player) const noexcept { return match_.input_delay(player); }
    /// Sets how a missing input is guessed. By default, and with null, the last one repeats. It may differ between
    /// peers.
    void set_guess(Guess guess) noexcept {
        match_.set_guess({guess != nullptr ? call_guess : nullptr, reinterpret_cast<void (*)()>(guess)});
    }

    /// How long nothing has come from a playing peer, as of the last `advance`. The game decides what is too long.
    [[nodiscard]] Duration silence(std::size_t peer) const noexcept { return match_.silence(peer); }
    /// Drops a peer, and the others follow. They agree on its last tick, after which its players are `absent`.
    /// With this machine's own number, it leaves the match, and its reports say so.
    void disconnect(std::size_t peer) noexcept { match_.disconnect(peer); }
    /// What this machine knows of a peer. If it is itself `absent`, it has been dropped or has yet to `join`.
    [[nodiscard]] PeerState peer(std::size_t peer) const noexcept { return match_.peer(peer); }

    /// The peer that can `admit`: the lowest one that is playing.
    [[nodiscard]] std::size_t host() const noexcept { return match_.host(); }
    /// On the host, lets an absent peer in. Its players enter `ticks_ahead` from now, up to a quarter of `capacity`,
    /// and the match stalls there if it is not ready. It gives nothing while a peer is leaving: ask again next frame.
    [[nodiscard]] std::optional<Admission> admit(std::size_t peer, std::int64_t ticks_ahead = 60) noexcept {
        return match_.admit(peer, ticks_ahead);
    }
    /// Call it on the peer that joins. If it is accepted, load the world that came with it. The next frames catch up.
    /// The same again is a `duplicate`, an earlier one is `stale`, and one for another peer is `invalid`.
    Outcome join(const Admission& admission) noexcept { return match_.join(admission); }

    /// Where a spectator or a replay can start.
    [[nodiscard]] ConfirmedState confirmed_state() const noexcept { return match_.confirmed_state(); }
    /// For a spectator: from `first_tick`, or from the oldest that is kept, up to the confirmed tick.
    /// Valid until the next `advance`.
    [[nodiscard]] ConfirmedInputs<Input> confirmed_inputs(std::int64_t first_tick) const noexcept {
        return detail::typed<Input>(match_.confirmed_inputs(first_tick));
    }
    /// For a replay file: the ticks that the last `advance` confirmed. So each comes once, in order.
    [[nodiscard]] ConfirmedInputs<Input> newly_confirmed() const noexcept {
        return detail::typed<Input>(match_.newly_confirmed());
    }

    /// The newest tick that has run.
    [[nodiscard]] std::int64_t tick() const noexcept { return match_.tick(); }
    /// Every input up to this tick is known and has been run.
    [[nodiscard]] std::int64_t confirmed() const noexcept { return match_.confirmed(); }
    /// When the next tick is due. A game that paces its own frames starts the next one then, and gets one tick in each.
    [[nodiscard]] LocalTime next_tick_time() const noexcept { return match_.next_tick_time(); }
    /// The options in force.
    [[nodiscard]] const RollbackOptions& options() const noexcept { return match_.options(); }
    /// Counters since the start.
    [[nodiscard]] RollbackStats stats() const noexcept { return match_.stats(); }

    /// As newly made, with the same options and guess. Keep the last match's packets out of the next.
    void reset() noexcept { match_.reset(); }

private:
    static void call_guess(const detail::InputGuess& self, std::byte* out, const std::byte* last, std::int64_t age) {
        const Input guess = reinterpret_cast<Guess>(self.function)(detail::input_at<Input>(last), age);
        std::memcpy(out, &guess, sizeof(Input));
    }

    detail::PeerMatch match_;
    std::pmr::vector<RollbackStep<Input>> steps_;
};

} // namespace legato
