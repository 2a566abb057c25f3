// Rollback between peers, and its spectators. Their C++ classes are thin templates over classes that take bytes.

#include "plan.hpp"

#include <legato/rollback/rollback.hpp>
#include <legato/rollback/spectator.hpp>

using namespace legato;
using namespace legato::c;

static_assert(max_rollback_peers == LEGATO_MAX_ROLLBACK_PEERS && max_rollback_players == LEGATO_MAX_ROLLBACK_PLAYERS &&
              same_number(PeerStatus::absent, LEGATO_PEER_ABSENT));

namespace legato::c {

constexpr std::int64_t furthest_tick = std::int64_t{1} << 60U;

/// What a match and a spectator share.
struct MatchHandle : Handle {
    template <class Options>
    static void check_shared(Check& check, const Options& options) {
        check.count(options.input_size, "input_size", 1, 1024);
        check.count(options.players, "players", 1, max_rollback_players);
        check.rate(options.rate);
        check.integer(options.first_tick, "first_tick", -furthest_tick, furthest_tick);
        check.room(2 * options.players, options.capacity, options.input_size);
    }

    MatchHandle(const legato_allocator& allocator, std::size_t size)
        : Handle{allocator}, input_size{size}, steps{&memory} {}

    /// Nothing if there cannot be so many inputs at `first`.
    [[nodiscard]] std::optional<std::span<const std::byte>> bytes_of(const void* first, std::size_t count) const {
        if ((first == nullptr && count > 0) || count > SIZE_MAX / input_size) return std::nullopt;
        return std::span{static_cast<const std::byte*>(first), count * input_size};
    }

    legato_rollback_plan describe(const RollbackPlan<std::byte>& plan) {
        return describe_plan(plan, steps, [](std::span<const std::byte> inputs) { return inputs.data(); });
    }

    std::size_t input_size;
    std::pmr::vector<legato_rollback_step> steps;
};

static legato_peer_state peer_to_c(const PeerState& peer) {
    return {static_cast<legato_peer_status>(peer.status), peer.joins, peer.first_tick, peer.last_tick};
}

/// A status that is out of range stays so, for the match to refuse and count.
static PeerState peer_from_c(const legato_peer_state& peer) {
    const auto status = (std::min)(static_cast<std::uint32_t>(peer.status), std::uint32_t{UINT8_MAX});
    return {static_cast<PeerStatus>(status), peer.joins, peer.first_tick, peer.last_tick};
}

} // namespace legato::c

struct legato_rollback : MatchHandle {
    static void check(Check& check, const legato_rollback_options& options) {
        check.count(options.capacity, "capacity", 0, 65'536);
        check_shared(check, options);
        check.count(options.self, "self", 0, max_rollback_peers - 1);
        check.integer(options.input_delay, "input_delay", 0, max_input_delay);
        check.integer(options.window, "window", 0, 128);
        check.integer(options.checksum_interval, "checksum_interval", 0, INT32_MAX);
        check.integer(options.sync_test, "sync_test", 0, 128);
        check.integer(options.max_ticks_per_frame, "max_ticks_per_frame", 1, 256);
        if (!check.passed() || options.sync_test > 0) return;
        const std::span owners{options.owners, options.players};
        check.that(std::ranges::max(owners) < max_rollback_peers, "each player needs one of the owners from 0 to 7");
        check.that(std::ranges::find(owners, options.self) != owners.end(), "self is none of the players' owners");
    }

    static RollbackOptions convert(const legato_rollback_options& options) {
        return {.players = options.players,
                .self = options.self,
                .input_delay = options.input_delay,
                .window = options.window,
                .owners = std::to_array(options.owners),
                .joins_later = std::to_array(options.joins_later),
                .rate = from_c(options.rate),
                .first_tick = options.first_tick,
                .sparse_saving = options.sparse_saving,
                .checksum_interval = options.checksum_interval,
                .sync_test = options.sync_test,
                .max_ticks_per_frame = options.max_ticks_per_frame,
                .capacity = options.capacity};
    }

    static void call_guess(const detail::InputGuess& own, std::byte* out, const std::byte* last, std::int64_t age) {
        const auto& match = *static_cast<const legato_rollback*>(own.context);
        std::copy_n(last, match.input_size, out);
        match.guess(out, last, age, match.context);
    }

    explicit legato_rollback(const legato_rollback_options& options)
        : MatchHandle{options.allocator, options.input_size}, guess{options.guess}, context{options.context},
          self{convert(options), {std::pmr::vector<std::byte>(input_size, &memory)}, &memory} {
        steps.reserve(self.max_steps());
        if (guess != nullptr) self.set_guess({.call = call_guess, .context = this});
    }

    legato_guess guess;
    void* context;
    detail::PeerMatch self;
};

legato_rollback_options legato_default_rollback_options() {
    constexpr RollbackOptions defaults;
    static_assert(defaults.rate == from_c(default_rate));
    legato_rollback_options options{.players = defaults.players,
                                    .self = defaults.self,
                                    .input_delay = defaults.input_delay,
                                    .window = defaults.window,
                                    .rate = default_rate,
                                    .first_tick = defaults.first_tick,
                                    .sparse_saving = defaults.sparse_saving,
                                    .checksum_interval = defaults.checksum_interval,
                                    .sync_test = defaults.sync_test,
                                    .max_ticks_per_frame = defaults.max_ticks_per_frame,
                                    .capacity = defaults.capacity,
                                    .internal = made_from_defaults};
    std::ranges::copy(defaults.owners, options.owners);
    return options;
}

legato_rollback* legato_rollback_create(const legato_rollback_options* options, legato_error* error) {
    return create<legato_rollback>(options, error);
}

void legato_rollback_destroy(legato_rollback* match) { destroy(match); }

int32_t legato_rollback_get_slot_count(const legato_rollback* match) {
    return static_cast<int32_t>(match->self.slot_count());
}

legato_outcome legato_rollback_hold(legato_rollback* match, size_t player, const void* input) {
    const auto bytes = match->bytes_of(input, 1);
    if (!bytes || !match->self.is_local(player)) return LEGATO_INVALID;
    match->self.hold(player, *bytes);
    return LEGATO_REPLACED;
}

legato_rollback_plan legato_rollback_advance(legato_rollback* match, legato_local_time now) {
    return match->describe(match->self.advance(local_time(now)));
}

legato_outcome legato_rollback_push_checksum(legato_rollback* match, int64_t tick, uint64_t checksum) {
    return to_c(match->self.push_checksum(tick, checksum));
}

bool legato_rollback_take_desync(legato_rollback* match, legato_desync* desync) {
    const std::optional<Desync> found = match->self.take_desync();
    if (found && desync != nullptr) *desync = {found->tick, found->peer, found->ours, found->theirs};
    return found.has_value();
}

legato_outcome legato_rollback_push(legato_rollback* match, size_t player, legato_inputs inputs) {
    const auto bytes = match->bytes_of(inputs.items, inputs.count);
    return bytes ? to_c(match->self.push(player, inputs.first_tick, *bytes)) : LEGATO_INVALID;
}

legato_outcome legato_rollback_observe(legato_rollback* match, legato_local_time now, size_t peer,
                                       const legato_rollback_report* report) {
    if (report == nullptr) return LEGATO_INVALID;
    RollbackReport own{.tick = report->tick,
                       .lead = report->lead,
                       .checksum_count =
                           static_cast<std::uint8_t>((std::min)(report->checksum_count, std::uint32_t{UINT8_MAX}))};
    std::ranges::transform(report->peers, own.peers.begin(), peer_from_c);
    for (std::size_t i = 0; i < own.checksums.size(); ++i)
        own.checksums[i] = {report->checksum_ticks[i], report->checksums[i]};
    return to_c(match->self.observe(local_time(now), peer, own));
}

legato_inputs legato_rollback_get_pending(const legato_rollback* match, size_t player, size_t peer) {
    const auto [first_tick, bytes] = match->self.pending(player, peer);
    return {first_tick, bytes.data(), bytes.size() / match->input_size};
}

legato_rollback_report legato_rollback_get_report(const legato_rollback* match, size_t peer) {
    const RollbackReport own = match->self.report(peer);
    legato_rollback_report report{.tick = own.tick, .lead = own.lead, .checksum_count = own.checksum_count};
    static_assert(std::tuple_size_v<decltype(own.checksums)> == std::extent_v<decltype(report.checksums)>);
    std::ranges::transform(own.checksums, report.checksum_ticks, &TickChecksum::tick);
    std::ranges::transform(own.checksums, report.checksums, &TickChecksum::sum);
    std::ranges::transform(own.peers, report.peers, peer_to_c);
    return report;
}

legato_outcome legato_rollback_set_input_delay(legato_rollback* match, size_t player, int64_t ticks) {
    return to_c(match->self.set_input_delay(player, ticks));
}

legato_duration legato_rollback_get_silence(const legato_rollback* match, size_t peer) {
    return to_c(match->self.silence(peer));
}

void legato_rollback_disconnect(legato_rollback* match, size_t peer) { match->self.disconnect(peer); }

legato_peer_state legato_rollback_get_peer(const legato_rollback* match, size_t peer) {
    return peer_to_c(match->self.peer(peer));
}

bool legato_rollback_admit(legato_rollback* match, size_t peer, int64_t ticks_ahead, legato_admission* admission) {
    const std::optional<Admission> own = admission != nullptr ? match->self.admit(peer, ticks_ahead) : std::nullopt;
    if (!own) return false;
    *admission = {.state = {own->state.tick, slot_or_unset(own->state.slot)}};
    std::ranges::transform(own->peers, admission->peers, peer_to_c);
    return true;
}

legato_outcome legato_rollback_join(legato_rollback* match, const legato_admission* admission) {
    if (admission == nullptr) return LEGATO_INVALID;
    Admission own{.state = {.tick = admission->state.tick}};
    std::ranges::transform(admission->peers, own.peers.begin(), peer_from_c);
    return to_c(match->self.join(own));
}

legato_confirmed_state legato_rollback_get_confirmed_state(const legato_rollback* match) {
    const ConfirmedState state = match->self.confirmed_state();
    return {state.tick, slot_or_unset(state.slot)};
}

legato_confirmed_inputs legato_rollback_get_confirmed_inputs(const legato_rollback* match, int64_t first_tick) {
    const ConfirmedInputs<std::byte> own = match->self.confirmed_inputs(first_tick);
    return {own.first_tick, own.status.size(), own.inputs.data(), status_array(own.status)};
}

legato_rollback_stats legato_rollback_get_stats(const legato_rollback* match) {
    const RollbackStats stats = match->self.stats();
    return {.tick = match->self.tick(),
            .confirmed = match->self.confirmed(),
            .next_tick_time = to_c(match->self.next_tick_time()),
            .host = match->self.host(),
            .ticks = stats.ticks,
            .rollbacks = stats.rollbacks,
            .replayed = stats.replayed,
            .stalls = stats.stalls,
            .refused = stats.refused,
            .stale = stats.stale,
            .conflicts = stats.conflicts,
            .ahead = stats.ahead,
            .speed = stats.speed};
}

void legato_rollback_reset(legato_rollback* match) { match->self.reset(); }

struct legato_spectator : MatchHandle {
    static void check(Check& check, const legato_spectator_options& options) {
        check.count(options.capacity, "capacity", 1, 65'536);
        check_shared(check, options);
        check.integer(options.buffer, "buffer", 0, static_cast<std::int64_t>(options.capacity / 4));
        check.number(options.catch_up_speed, "catch_up_speed", 1, 16);
    }

    explicit legato_spectator(const legato_spectator_options& options)
        : MatchHandle{options.allocator, options.input_size}, self{{.players = options.players,
                                                                    .rate = from_c(options.rate),
                                                                    .first_tick = options.first_tick,
                                                                    .buffer = options.buffer,
                                                                    .catch_up_speed = options.catch_up_speed,
                                                                    .capacity = options.capacity},
                                                                   input_size,
                                                                   &memory} {
        steps.reserve(self.max_steps());
    }

    detail::SpectatorFeed self;
};

legato_spectator_options legato_default_spectator_options() {
    constexpr SpectatorOptions defaults;
    static_assert(defaults.rate == from_c(default_rate));
    return {.players = defaults.players,
            .rate = default_rate,
            .first_tick = defaults.first_tick,
            .buffer = defaults.buffer,
            .catch_up_speed = defaults.catch_up_speed,
            .capacity = defaults.capacity,
            .internal = made_from_defaults};
}

legato_spectator* legato_spectator_create(const legato_spectator_options* options, legato_error* error) {
    return create<legato_spectator>(options, error);
}

void legato_spectator_destroy(legato_spectator* spectator) { destroy(spectator); }

int64_t legato_spectator_get_wanted(const legato_spectator* spectator) { return spectator->self.wanted(); }

legato_outcome legato_spectator_push(legato_spectator* spectator, legato_confirmed_inputs confirmed) {
    const auto bytes = spectator->bytes_of(confirmed.inputs, confirmed.count);
    if (!bytes || (confirmed.status == nullptr && confirmed.count > 0)) return LEGATO_INVALID;
    const std::span status{reinterpret_cast<const InputStatus*>(confirmed.status), confirmed.count};
    return to_c(spectator->self.push({confirmed.first_tick, *bytes, status}));
}

legato_rollback_plan legato_spectator_advance(legato_spectator* spectator, legato_local_time now) {
    return spectator->describe(spectator->self.advance(local_time(now)));
}

legato_spectator_stats legato_spectator_get_stats(const legato_spectator* spectator) {
    const SpectatorStats stats = spectator->self.stats();
    return {.ticks = stats.ticks, .stalls = stats.stalls, .refused = stats.refused};
}

void legato_spectator_reset(legato_spectator* spectator) { spectator->self.reset(); }
