#include <legato/rollback/detail/membership.hpp>

#include <legato/rollback/detail/input_rows.hpp>

#include <algorithm>

namespace legato::detail {
namespace {

bool is_well_formed(const PeerState& peer) noexcept {
    if (peer.joins == 0) return peer.status == PeerStatus::absent;
    return peer.status <= PeerStatus::absent && is_sane_tick(peer.first_tick) && is_sane_tick(peer.last_tick) &&
           peer.last_tick >= peer.first_tick - 1;
}

/// Within one stay, a status and a last tick only rise, so the order of reports does not matter.
void merge(PeerState& view, const PeerState& news) noexcept {
    if (news.joins > view.joins) view = news;
    if (news.joins != view.joins || news.joins == 0) return;
    view.status = std::max(view.status, news.status);
    view.last_tick = std::max(view.last_tick, news.last_tick);
}

} // namespace

Membership::Membership(const RollbackOptions& options) : self_{options.self} {
    for (const std::uint8_t peer : std::span{options.owners}.first(options.players)) {
        has_players_[peer] = true;
        if (!options.joins_later[peer])
            peers_[peer] = {PeerStatus::playing, 1, options.first_tick, options.first_tick - 1};
    }
    views_.fill(peers_);
}

bool Membership::is_plausible(std::size_t peer, const PeerState& theirs, const Bounds& bounds) const noexcept {
    const PeerState& ours = peers_[peer];
    if (!is_well_formed(theirs)) return false;
    if (theirs.joins == 0 || theirs.joins < ours.joins) return true;
    if (theirs.last_tick > std::max(bounds.horizon, theirs.first_tick - 1)) return false;
    if (theirs.joins == ours.joins) {
        const bool have_all = peer == self_ || ours.status == PeerStatus::absent;
        return theirs.first_tick == ours.first_tick && (!have_all || theirs.last_tick <= ours.last_tick);
    }
    return theirs.joins - 1 == ours.joins && has_players_[peer] && ours.status == PeerStatus::absent &&
           theirs.first_tick > bounds.known && theirs.first_tick <= bounds.last_entry &&
           (ours.joins == 0 || theirs.first_tick > ours.last_tick);
}

Outcome Membership::observe(std::size_t sender, const PeerStates& theirs, const Bounds& bounds) noexcept {
    if (sender >= max_rollback_peers || sender == self_ || !has_players_[sender]) return Outcome::invalid;
    // A joiner is heard only once another peer has told of it.
    if (!plays(sender) || theirs[sender].joins < peers_[sender].joins) return Outcome::stale;
    for (std::size_t peer = 0; peer < max_rollback_peers; ++peer)
        if (!is_plausible(peer, theirs[peer], bounds)) return Outcome::invalid;

    if (theirs[sender].status != PeerStatus::playing) {
        disconnect(sender);
        return Outcome::added;
    }
    for (std::size_t peer = 0; peer < max_rollback_peers; ++peer) {
        const PeerState& news = theirs[peer];
        if (news.joins > peers_[peer].joins) admit(peer, news.first_tick);
        if (news.joins == peers_[peer].joins && news.status != PeerStatus::playing) disconnect(peer);
        merge(views_[sender][peer], news);
    }
    return Outcome::added;
}

void Membership::disconnect(std::size_t peer) noexcept {
    if (plays(peer)) peers_[peer].status = peer == self_ ? PeerStatus::absent : PeerStatus::leaving;
}

void Membership::settle() noexcept {
    for (std::size_t leaver = 0; leaver < max_rollback_peers; ++leaver) {
        const PeerState& ours = peers_[leaver];
        if (ours.status != PeerStatus::leaving) continue;
        for (std::size_t peer = 0; peer < max_rollback_peers; ++peer) {
            const PeerState& theirs = views_[peer][leaver];
            if (is_partner(peer) && (theirs.joins != ours.joins || theirs.status == PeerStatus::playing ||
                                     theirs.last_tick != ours.last_tick))
                return;
        }
    }
    for (PeerState& peer : peers_)
        if (peer.status == PeerStatus::leaving) peer.status = PeerStatus::absent;
}

std::size_t Membership::host() const noexcept {
    for (std::size_t peer = 0; peer < max_rollback_peers; ++peer)
        if (plays(peer)) return peer;
    return self_;
}

bool Membership::can_admit(std::size_t joiner, std::int64_t state_tick) const noexcept {
    if (joiner >= max_rollback_peers || !has_players_[joiner] || plays(joiner) || host() != self_) return false;
    for (std::size_t peer = 0; peer < max_rollback_peers; ++peer) {
        const PeerState &state = peers_[peer], &view = views_[peer][joiner];
        // The joiner could not get a leaver's inputs.
        if (state.status == PeerStatus::leaving) return false;
        if (state.status == PeerStatus::absent && state.joins > 0 && state.last_tick > state_tick) return false;
        // Reports tell only of a peer's latest stay, so all must be done with the one before.
        if (is_partner(peer) && (view.joins != peers_[joiner].joins || view.status != PeerStatus::absent)) return false;
    }
    return true;
}

void Membership::admit(std::size_t peer, std::int64_t first_tick) noexcept {
    peers_[peer] = {PeerStatus::playing, peers_[peer].joins + 1, first_tick, first_tick - 1};
    views_[peer] = {};
}

bool Membership::join(const Admission& admission, std::int64_t most_ticks_ahead) noexcept {
    const std::int64_t tick = admission.state.tick;
    const PeerState& self = admission.peers[self_];
    if (!is_sane_tick(tick) || self.status != PeerStatus::playing || self.first_tick <= tick) return false;
    PeerStates peers = admission.peers;
    for (std::size_t peer = 0; peer < max_rollback_peers; ++peer) {
        PeerState& state = peers[peer];
        if (!is_well_formed(state) || state.status == PeerStatus::leaving) return false;
        if (state.joins == 0) {
            state = {};
            continue;
        }
        if (!has_players_[peer] || state.first_tick - tick > most_ticks_ahead) return false;
        if (state.status == PeerStatus::playing)
            state.last_tick = std::max(tick, state.first_tick - 1);
        else if (state.last_tick > tick)
            return false;
    }
    peers_ = peers;
    views_ = {};
    return true;
}

std::int64_t Membership::known() const noexcept {
    std::int64_t known = INT64_MAX;
    for (std::size_t peer = 0; peer < max_rollback_peers; ++peer)
        if (peer != self_ && peers_[peer].status != PeerStatus::absent) known = std::min(known, peers_[peer].last_tick);
    return known;
}

std::int64_t Membership::vouched_for(std::size_t leaver) const noexcept {
    std::int64_t newest = peers_[leaver].last_tick;
    for (std::size_t peer = 0; peer < max_rollback_peers; ++peer)
        if (is_partner(peer)) newest = std::max(newest, acknowledged(leaver, peer));
    return newest;
}

bool Membership::lacks_leavers_inputs(std::size_t peer, std::int64_t tick) const noexcept {
    for (std::size_t leaver = 0; leaver < max_rollback_peers; ++leaver)
        if (peers_[leaver].status == PeerStatus::leaving && views_[peer][leaver].status == PeerStatus::leaving &&
            acknowledged(leaver, peer) < tick)
            return true;
    return false;
}

std::int64_t Membership::acknowledged(std::size_t owner, std::size_t peer) const noexcept {
    const PeerState& view = views_[peer][owner];
    return view.joins == peers_[owner].joins ? view.last_tick : peers_[owner].first_tick - 1;
}

std::int64_t Membership::cleared_for(std::size_t peer) const noexcept {
    std::int64_t last = INT64_MAX;
    for (std::size_t joiner = 0; joiner < max_rollback_peers; ++joiner)
        if (views_[peer][joiner].joins < peers_[joiner].joins) last = std::min(last, peers_[joiner].first_tick - 1);
    return last;
}

} // namespace legato::detail
