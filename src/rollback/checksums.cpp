#include <legato/rollback/detail/checksums.hpp>

#include <algorithm>

namespace legato::detail {

Checksums::Checksums(const RollbackOptions& options, std::pmr::memory_resource* memory)
    : self_{options.self}, peers_{std::size_t{1} + std::ranges::max(std::span{options.owners}.first(options.players))},
      sync_test_{options.sync_test > 0}, interval_{sync_test_ ? 1 : options.checksum_interval},
      entries_(interval_ > 0 ? peers_ * kept : 0, memory) {}

void Checksums::restart(std::int64_t tick) noexcept {
    std::ranges::fill(entries_, Entry{});
    confirmed_ = tick;
    desync_.reset();
    reported_ = false;
}

std::size_t Checksums::place(std::size_t peer, std::int64_t tick) const noexcept {
    return static_cast<std::size_t>(tick / interval_) % kept * peers_ + peer;
}

std::int64_t Checksums::checked_at_or_before(std::int64_t tick) const noexcept {
    const std::int64_t past = tick % interval_;
    return tick - (past < 0 ? past + interval_ : past);
}

bool Checksums::request(std::int64_t tick) noexcept {
    if (entries_.empty() || tick % interval_ != 0) return false;
    if (tick <= confirmed_) return sync_test_;
    entries_[place(self_, tick)] = {.tick = tick};
    return true;
}

Outcome Checksums::push(std::int64_t tick, std::uint64_t sum) noexcept {
    if (entries_.empty() || tick == Entry{}.tick) return Outcome::invalid;
    Entry& ours = entries_[place(self_, tick)];
    if (ours.tick != tick) return Outcome::invalid;
    if (ours.given) {
        if (sync_test_ && sum != ours.sum) report({tick, self_, ours.sum, sum});
        return sync_test_ ? Outcome::added : Outcome::duplicate;
    }
    ours = {tick, sum, true};
    compare(tick);
    return Outcome::added;
}

void Checksums::confirm(std::int64_t tick) noexcept {
    const std::int64_t before = std::exchange(confirmed_, tick);
    if (entries_.empty() || tick == before) return;
    for (std::int64_t checked = checked_at_or_before(before) + interval_; checked <= tick; checked += interval_)
        compare(checked);
}

void Checksums::observe(std::size_t peer, std::span<const TickChecksum> sums) noexcept {
    if (entries_.empty()) return;
    for (std::size_t i = sums.size(); i-- > 0;) {
        const auto [tick, sum] = sums[i];
        Entry& theirs = entries_[place(peer, tick)];
        if (tick <= theirs.tick || tick % interval_ != 0) continue;
        theirs = {tick, sum, true};
        compare(tick);
    }
}

void Checksums::forget(std::size_t peer) noexcept {
    for (std::size_t i = peer; i < entries_.size(); i += peers_) entries_[i] = {};
}

void Checksums::compare(std::int64_t tick) noexcept {
    const Entry& ours = entries_[place(self_, tick)];
    if (tick > confirmed_ || ours.tick != tick || !ours.given) return;
    for (std::size_t peer = 0; peer < peers_; ++peer)
        if (const Entry& theirs = entries_[place(peer, tick)]; theirs.tick == tick && theirs.sum != ours.sum)
            report({tick, peer, ours.sum, theirs.sum});
}

void Checksums::report(const Desync& desync) noexcept {
    // Until the game takes it, an earlier tick may still turn up.
    if (!reported_ || (desync_ && desync.tick < desync_->tick)) desync_ = desync;
    reported_ = true;
}

void Checksums::fill(RollbackReport& report) const noexcept {
    if (entries_.empty()) return;
    std::int64_t tick = checked_at_or_before(confirmed_);
    for (std::size_t i = 0; i < report.checksums.size(); ++i, tick -= interval_)
        if (const Entry& ours = entries_[place(self_, tick)]; ours.tick == tick && ours.given)
            report.checksums[report.checksum_count++] = {tick, ours.sum};
}

} // namespace legato::detail
