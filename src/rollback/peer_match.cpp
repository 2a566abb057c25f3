// What a PeerMatch takes from the other peers, and tells them.

#include <legato/rollback/detail/peer_match.hpp>

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <bit>

namespace legato::detail {
namespace {

RollbackOptions in_force(RollbackOptions options) {
    const auto between = [](std::int64_t value, std::int64_t low, std::int64_t high) {
        return value >= low && value <= high;
    };
    constexpr std::int64_t tick_limit = std::int64_t{1} << 60;
    LEGATO_ASSERT(options.players >= 1 && options.players <= max_rollback_players, "players must be from 1 to 32");
    LEGATO_ASSERT(options.self < max_rollback_peers, "self must be from 0 to 7");
    LEGATO_ASSERT(between(options.input_delay, 0, max_input_delay), "input_delay must be from 0 to 60 ticks");
    LEGATO_ASSERT(between(options.window, 0, 128), "window must be from 0 to 128 ticks");
    LEGATO_ASSERT(between(options.first_tick, -tick_limit, tick_limit), "first_tick must be within 2^60 of zero");
    LEGATO_ASSERT(between(options.checksum_interval, 0, INT32_MAX), "checksum_interval must be from 0 to 2^31 - 1");
    LEGATO_ASSERT(between(options.sync_test, 0, 128), "sync_test must be from 0 to 128 ticks");
    LEGATO_ASSERT(between(options.max_ticks_per_frame, 1, 256), "max_ticks_per_frame must be from 1 to 256");
    LEGATO_ASSERT(options.capacity <= 65'536, "capacity must be at most 65,536 ticks");

    const std::span owners = std::span{options.owners}.first(options.players);
    if (options.sync_test > 0) {
        std::ranges::fill(owners, static_cast<std::uint8_t>(options.self));
        options.joins_later = {};
        options.sparse_saving = false;
    }
    LEGATO_ASSERT(std::ranges::max(owners) < max_rollback_peers, "each player needs an owner from 0 to 7");
    LEGATO_ASSERT(std::ranges::find(owners, options.self) != owners.end(), "self must own a player");

    // Half the ring lies ahead of the confirmed tick. A joiner needs a quarter, and some windows and delays more.
    options.capacity = std::bit_ceil(std::max(options.capacity, static_cast<std::size_t>(16 * (options.window + 32))));
    return options;
}

} // namespace

PeerMatch::PeerMatch(const RollbackOptions& options, const InputType& type, std::pmr::memory_resource* memory)
    : options_{in_force(options)}, streams_{options_.capacity, options_.players, type, memory},
      rows_{options_.capacity, options_.players, type.neutral.size(), memory}, members_{options_},
      checksums_{options_, memory}, metronome_{options_.rate},
      held_((options_.players + 1) * type.neutral.size(), memory), steps_{memory} {
    steps_.reserve(max_steps());
    reset();
}

void PeerMatch::reset() noexcept {
    if (rows_.moved_from()) return;
    members_ = Membership{options_};
    delays_.fill(options_.input_delay);
    for (std::size_t player = 0; player < options_.players; ++player)
        if (is_local(player)) hold(player, streams_.neutral());
    stats_ = {};
    start_from(options_.first_tick - 1);
}

void PeerMatch::start_from(std::int64_t tick) noexcept {
    start_ = tick_ = confirmed_ = confirmed_before_ = tick;
    last_fresh_ = 0;
    saved_.reset();
    unmeasured_ = {};
    partners_ = {};
    metronome_ = Metronome{options_.rate};
    checksums_.restart(tick);
    streams_.clear();
    for (std::size_t player = 0; player < options_.players; ++player) {
        const PeerState& owner = members_[options_.owners[player]];
        streams_.skip_to(player, owner.joins > 0 ? owner.last_tick : tick);
    }
}

std::int64_t PeerMatch::known() const noexcept { return std::min(members_.known(), members_[options_.self].last_tick); }

/// A peer runs at most a window past this machine's newest input, and reads its own for the tick after that.
std::int64_t PeerMatch::horizon() const noexcept {
    return std::min(members_[options_.self].last_tick + options_.window + 1 + max_input_delay,
                    confirmed_ + capacity() * 3 / 4);
}

Outcome PeerMatch::count(Outcome outcome) noexcept {
    if (outcome == Outcome::invalid || outcome == Outcome::premature) ++stats_.refused;
    if (outcome == Outcome::stale) ++stats_.stale;
    return outcome;
}

void PeerMatch::note_inputs_of(std::size_t peer) noexcept {
    std::int64_t last = INT64_MAX;
    for (std::size_t player = 0; player < options_.players; ++player)
        if (options_.owners[player] == peer) last = std::min(last, streams_.last(player));
    members_.set_last_tick(peer, last);
}

/// Settles departures, and brings the inputs in line with who has come and gone since `before`.
void PeerMatch::follow_changes(const PeerStates& before) noexcept {
    members_.settle();
    for (std::size_t peer = 0; peer < max_rollback_peers; ++peer) {
        const PeerState& state = members_[peer];
        const bool entered = state.joins != before[peer].joins;
        if (!entered && state.status == before[peer].status) continue;
        if (entered) partners_[peer] = {};
        checksums_.forget(peer);
        if (state.status != PeerStatus::playing && (entered || before[peer].status == PeerStatus::playing))
            partners_[peer].horizon_when_gone = horizon();
        for (std::size_t player = 0; player < options_.players; ++player)
            if (options_.owners[player] == peer) streams_.cut(player, state.last_tick);
    }
}

Outcome PeerMatch::push(std::size_t player, std::int64_t first_tick, std::span<const std::byte> inputs) noexcept {
    if (!in_play()) return count(Outcome::stale);
    const std::size_t size = streams_.neutral().size();
    if (player >= options_.players || inputs.size() % size != 0) return count(Outcome::invalid);
    if (inputs.empty()) return Outcome::duplicate;
    if (is_local(player)) return count(Outcome::invalid);

    const std::size_t peer = options_.owners[player];
    const PeerState& owner = members_[peer];
    if (owner.status == PeerStatus::absent) return count(Outcome::stale);
    if (first_tick < owner.first_tick) return count(owner.joins > 1 ? Outcome::stale : Outcome::invalid);
    const auto ticks = static_cast<std::int64_t>(inputs.size() / size);
    if (add(first_tick, ticks - 1) > horizon()) return count(Outcome::premature);

    if (owner.status == PeerStatus::leaving) {
        const std::int64_t vouched = members_.vouched_for(peer) - first_tick + 1;
        if (vouched <= 0 || first_tick > streams_.last(player) + 1) return count(Outcome::stale);
        inputs = inputs.first(static_cast<std::size_t>(std::min(vouched, ticks)) * size);
    }
    const InputStreams::Taken taken = streams_.push(player, first_tick, inputs);
    stats_.conflicts += taken.conflicts;
    note_inputs_of(peer);
    if (owner.status == PeerStatus::leaving) follow_changes(PeerStates{members_.peers()});
    return taken.outcome;
}

Outcome PeerMatch::observe(LocalTime now, std::size_t peer, const RollbackReport& report) noexcept {
    if (!in_play()) return count(Outcome::stale);
    if (peer < max_rollback_peers && members_[peer].status == PeerStatus::leaving) return count(Outcome::stale);
    const std::int64_t last_tick = horizon();
    const auto is_possible = [&](std::int64_t tick) { return is_sane_tick(tick) && tick <= last_tick; };
    if (report.checksum_count > report.checksums.size()) return count(Outcome::invalid);
    const std::span sums = std::span{report.checksums}.first(report.checksum_count);
    if (!is_possible(report.tick) || !within(static_cast<double>(report.lead), INT16_MAX) ||
        !std::ranges::all_of(sums, is_possible, &TickChecksum::tick))
        return count(Outcome::invalid);

    const PeerStates before = members_.peers();
    const Outcome outcome = members_.observe(peer, report.peers, {known(), last_tick, last_tick + capacity()});
    if (!accepted(outcome)) return count(outcome);
    if (members_.lacks_leavers_inputs(peer, start_)) members_.disconnect(options_.self);
    follow_changes(before);
    partners_[peer].heard = now;
    partners_[peer].leads.observe(report.tick, report.lead);
    if (in_play() && members_.plays(peer)) checksums_.observe(peer, sums);
    return outcome;
}

PeerMatch::Pending PeerMatch::pending(std::size_t player, std::size_t peer) const noexcept {
    const Pending nothing{.first_tick = tick_ + 1};
    if (!in_play() || player >= options_.players || peer >= max_rollback_peers || !members_.is_partner(peer))
        return nothing;
    const std::size_t owner = options_.owners[player];
    if (owner != options_.self && members_[owner].status != PeerStatus::leaving) return nothing;

    const std::int64_t last = std::min(streams_.last(player), members_.cleared_for(peer));
    const std::int64_t oldest = std::max(start_, streams_.last(player) - capacity() * 3 / 4);
    const std::int64_t first = std::max(members_.acknowledged(owner, peer), oldest) + 1;
    return {first, streams_.inputs(player, first, std::max<std::int64_t>(last - first + 1, 0))};
}

RollbackReport PeerMatch::report(std::size_t peer) const noexcept {
    RollbackReport report{.tick = tick_, .peers = members_.peers()};
    if (peer < max_rollback_peers) report.lead = static_cast<float>(partners_[peer].leads.lead());
    checksums_.fill(report);
    return report;
}

Duration PeerMatch::silence(std::size_t peer) const noexcept {
    if (peer >= max_rollback_peers || !members_.is_partner(peer) || !partners_[peer].heard || !metronome_.now())
        return {};
    return std::max(sub(*metronome_.now(), *partners_[peer].heard), Duration::zero());
}

void PeerMatch::disconnect(std::size_t peer) noexcept {
    if (!in_play() || peer >= max_rollback_peers) return;
    const PeerStates before = members_.peers();
    members_.disconnect(peer);
    follow_changes(before);
}

std::optional<Admission> PeerMatch::admit(std::size_t peer, std::int64_t ticks_ahead) noexcept {
    const ConfirmedState state = confirmed_state();
    if (!in_play() || !members_.can_admit(peer, state.tick)) return std::nullopt;
    const std::int64_t wanted =
        members_[options_.self].last_tick + std::clamp<std::int64_t>(ticks_ahead, 0, capacity() / 4);
    const PeerStates before = members_.peers();
    members_.admit(peer, std::max(wanted, partners_[peer].horizon_when_gone) + 1);
    follow_changes(before);
    return Admission{state, members_.peers()};
}

Outcome PeerMatch::join(const Admission& admission) noexcept {
    if (rows_.moved_from()) return count(Outcome::invalid);
    const PeerState &ours = members_[options_.self], &theirs = admission.peers[options_.self];
    if (theirs.status == PeerStatus::playing) {
        if (theirs.joins < ours.joins) return count(Outcome::stale);
        // If a host leaves before it has told anyone, the next host's admission has the same count.
        if (theirs.joins == ours.joins && theirs.first_tick == ours.first_tick && admission.state.tick == start_)
            return Outcome::duplicate;
    }
    if (!members_.join(admission, capacity())) return count(Outcome::invalid);
    start_from(admission.state.tick);
    return Outcome::added;
}

} // namespace legato::detail
