// How a PeerMatch plans a frame.

#include <legato/rollback/detail/peer_match.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>

namespace legato::detail {

std::size_t PeerMatch::slot_count() const noexcept {
    if (options_.sync_test > 0)
        return static_cast<std::size_t>(std::max(options_.sync_test, options_.max_ticks_per_frame) + 1);
    if (options_.window == 0) return 0;
    return options_.sparse_saving ? 1 : static_cast<std::size_t>(options_.window + 1);
}

std::size_t PeerMatch::max_steps() const noexcept {
    const std::int64_t replay = std::max({2 * options_.window, options_.sync_test, options_.max_ticks_per_frame});
    return static_cast<std::size_t>(1 + replay + options_.max_ticks_per_frame);
}

std::size_t PeerMatch::slot_of(std::int64_t tick) const noexcept {
    return static_cast<std::size_t>(static_cast<std::uint64_t>(tick - start_) % std::max<std::size_t>(slot_count(), 1));
}

void PeerMatch::hold(std::size_t player, std::span<const std::byte> input) noexcept {
    LEGATO_ASSERT(is_local(player), "hold takes a local player: see RollbackOptions::self and owners");
    if (!rows_.moved_from()) std::memcpy(&held_[player * input.size()], input.data(), input.size());
}

Outcome PeerMatch::set_input_delay(std::size_t player, std::int64_t ticks) noexcept {
    if (!is_local(player) || ticks < 0 || ticks > max_input_delay) return Outcome::invalid;
    delays_[player] = ticks;
    return Outcome::replaced;
}

Outcome PeerMatch::push_checksum(std::int64_t tick, std::uint64_t sum) noexcept { return checksums_.push(tick, sum); }

/// A joiner hurries to where the others were last seen, while its players have yet to enter.
std::int64_t PeerMatch::ticks_to_catch_up() const noexcept {
    const std::int64_t entry = members_[options_.self].first_tick;
    if (tick_ + 1 >= entry) return 0;
    std::int64_t target = tick_;
    for (const Partner& partner : partners_) target = std::max(target, partner.leads.their_tick().value_or(target));
    return std::min({target, entry, members_.known(), tick_ + options_.max_ticks_per_frame}) - tick_;
}

/// Reads the local inputs for the ticks that are due, and gives how many of those the window allows. The tick that
/// stalls is read too, or peers in lockstep would wait for each other.
std::int64_t PeerMatch::read_inputs(std::int64_t due) noexcept {
    const std::int64_t room = std::max<std::int64_t>(sub(add(members_.known(), options_.window), tick_), 0);
    const std::int64_t fresh = std::min(due, room);
    const std::size_t size = streams_.neutral().size();
    for (std::size_t player = 0; player < options_.players; ++player) {
        if (!is_local(player)) continue;
        for (std::int64_t i = 1; i <= std::min(due, fresh + 1); ++i)
            streams_.extend(player, tick_ + i + delays_[player], std::span{held_}.subspan(player * size, size));
    }
    note_inputs_of(options_.self);
    return fresh;
}

PeerMatch::Choice PeerMatch::choose(std::size_t player, std::int64_t tick) const noexcept {
    if (streams_.has(player, tick)) return {streams_.inputs(player, tick), InputStatus::known};
    if (tick <= streams_.last(player) || members_[options_.owners[player]].status == PeerStatus::absent)
        return {streams_.neutral(), InputStatus::absent};
    return {{}, InputStatus::guessed};
}

std::span<const std::byte> PeerMatch::guess(std::size_t player, std::int64_t tick) noexcept {
    std::int64_t known_tick = tick - 1;
    while (known_tick > streams_.last(player) && !streams_.has(player, known_tick)) --known_tick;
    if (!streams_.has(player, known_tick)) return streams_.neutral();
    const std::span last = streams_.inputs(player, known_tick);
    if (guess_.call == nullptr) return last;
    const std::span room = std::span{held_}.last(last.size());
    guess_.call(guess_, room.data(), last.data(), tick - known_tick);
    return room;
}

/// The last tick before the first one that was run with a wrong input. Right guesses up to there become known.
std::int64_t PeerMatch::check_guesses() noexcept {
    const std::size_t size = streams_.neutral().size();
    for (std::int64_t tick = confirmed_ + 1; tick <= tick_; ++tick) {
        const ConfirmedInputs<std::byte> used = rows_.rows(tick, 1);
        for (std::size_t player = 0; player < options_.players; ++player) {
            if (is_local(player)) continue;
            const auto [input, status] = choose(player, tick);
            if ((status == InputStatus::absent) != (used.status[player] == InputStatus::absent)) return tick - 1;
            if (status != InputStatus::known) continue;
            if (!streams_.same(input, used.inputs.subspan(player * size, size))) return tick - 1;
            if (used.status[player] != status) rows_.write(tick, player, input, status);
        }
    }
    return tick_;
}

/// The tick of the state to go on from. If that is `tick_`, there is no replay.
std::int64_t PeerMatch::replay_start(std::int64_t known_tick, std::int64_t fresh) noexcept {
    if (options_.sync_test > 0)
        return fresh == 0 ? tick_ : std::max(start_, tick_ - std::max(options_.sync_test, last_fresh_));
    const std::int64_t right = check_guesses();
    if (!options_.sparse_saving || !saved_) return right;
    // While guesses are right the one saved state grows old, and only a replay can renew it.
    const bool too_old = known_tick < tick_ && known_tick - *saved_ > options_.window;
    return right < tick_ || too_old ? *saved_ : tick_;
}

void PeerMatch::plan_tick(std::int64_t tick, std::int64_t known_tick) {
    // A state is saved only if the tick after it may have to be run again.
    const bool uncertain = tick > known_tick || options_.sync_test > 0;
    if (uncertain && saved_ != tick - 1 && (tick - 1 == known_tick || options_.sync_test > 0)) {
        if (steps_.empty()) steps_.push_back({.tick = tick - 1});
        steps_.back().save = slot_of(tick - 1);
        saved_ = tick - 1;
    }
    for (std::size_t player = 0; player < options_.players; ++player) {
        const auto [input, status] = choose(player, tick);
        rows_.write(tick, player, input.empty() ? guess(player, tick) : input, status);
    }
    const ConfirmedInputs<std::byte> row = rows_.rows(tick, 1);
    steps_.push_back({.tick = tick,
                      .run = true,
                      .checksum = checksums_.request(tick),
                      .replay = tick <= tick_,
                      .inputs = row.inputs,
                      .status = row.status});
    if (uncertain && !options_.sparse_saving) {
        steps_.back().save = slot_of(tick);
        saved_ = tick;
    }
}

/// Measures the leads once for each tick's time, whatever the frame rate, and follows the peer furthest behind.
void PeerMatch::keep_pace(std::int64_t fresh, bool stalled) noexcept {
    std::int64_t measurements = fresh;
    unmeasured_ = stalled && fresh == 0 ? add(unmeasured_, metronome_.elapsed()) : Duration::zero();
    if (unmeasured_ >= options_.rate.interval() * 3 / 4) {
        unmeasured_ = {};
        measurements = 1;
    }
    std::optional<double> ahead;
    for (std::size_t peer = 0; peer < max_rollback_peers; ++peer) {
        if (!members_.is_partner(peer)) continue;
        Partner& partner = partners_[peer];
        if (!partner.heard) partner.heard = metronome_.now();
        if (tick_ < std::max(members_[peer].first_tick, members_[options_.self].first_tick)) continue;
        for (std::int64_t i = 0; i < measurements; ++i) partner.leads.measure(tick_ - members_[peer].last_tick);
        ahead = std::max(ahead, partner.leads.ahead());
    }
    stats_.ahead = ahead.value_or(0);
    stats_.speed = speed_when(stats_.ahead);
    metronome_.end_frame(stalled, stats_.speed);
}

RollbackPlan<std::byte> PeerMatch::advance(LocalTime now) {
    steps_.clear();
    confirmed_before_ = confirmed_;
    const std::int64_t due = metronome_.begin_frame(now, options_.max_ticks_per_frame);
    if (!in_play()) {
        metronome_.end_frame(true, 1);
        return {.ticks = {tick_ + 1, 0}, .confirmed = confirmed_, .elapsed = metronome_.elapsed(), .stalled = true};
    }
    const std::int64_t fresh = read_inputs(std::max(due, ticks_to_catch_up()));
    const std::int64_t known_tick = known(), from = replay_start(known_tick, fresh), replayed = tick_ - from;

    if (replayed > 0) saved_ = from;
    for (std::int64_t tick = from + 1; tick <= tick_ + fresh; ++tick) plan_tick(tick, known_tick);
    if (replayed > 0) steps_.front().load = slot_of(from);
    tick_ += fresh;
    confirmed_ = std::min(known_tick, tick_);
    checksums_.confirm(confirmed_);
    if (fresh > 0) last_fresh_ = fresh;

    const bool stalled = fresh < due;
    keep_pace(fresh, stalled);
    stats_.ticks += static_cast<std::uint64_t>(fresh);
    stats_.replayed += static_cast<std::uint64_t>(replayed);
    if (replayed > 0) ++stats_.rollbacks;
    if (stalled) ++stats_.stalls;
    return {steps_, {from + 1, tick_ - from}, replayed, confirmed_, metronome_.elapsed(), metronome_.alpha(), stalled};
}

ConfirmedState PeerMatch::confirmed_state() const noexcept {
    if (confirmed_ == tick_) return {.tick = tick_};
    const std::int64_t tick = options_.sparse_saving ? saved_.value_or(confirmed_) : confirmed_;
    return {tick, slot_of(tick)};
}

ConfirmedInputs<std::byte> PeerMatch::confirmed_inputs(std::int64_t first_tick) const noexcept {
    first_tick = std::max({first_tick, start_ + 1, tick_ - capacity() + 1});
    if (rows_.moved_from() || first_tick > confirmed_) return {.first_tick = first_tick};
    return rows_.rows(first_tick, confirmed_ - first_tick + 1);
}

ConfirmedInputs<std::byte> PeerMatch::newly_confirmed() const noexcept {
    return confirmed_inputs(confirmed_before_ + 1);
}

} // namespace legato::detail
