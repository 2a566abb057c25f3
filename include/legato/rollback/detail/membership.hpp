#pragma once

#include <legato/core/outcome.hpp>
#include <legato/rollback/rollback_report.hpp>

namespace legato::detail {

using PeerStates = std::array<PeerState, max_rollback_peers>;

/// Who is in the match, and from which tick to which. Peers agree on this by repeating what they know in every report.
///
/// **Leaving.** Once a peer is `leaving`, its inputs are taken only as far as a survivor has reported them. So the
/// highest tick held cannot grow, and it is agreed when every survivor reports the same leavers with the same last
/// ticks. A second leaver only shrinks the set of survivors.
///
/// **Joining.** Only the host admits, at a tick after its own newest input. It holds back its inputs from that tick on
/// until the receiver has reported the joiner, so nobody can confirm that tick without knowing.
class Membership {
public:
    /// What a report may claim.
    struct Bounds {
        std::int64_t known;   ///< Nobody can enter at or before this tick.
        std::int64_t horizon; ///< Nobody can have an input after this one.
        std::int64_t last_entry;
    };

    explicit Membership(const RollbackOptions& options);

    [[nodiscard]] const PeerStates& peers() const noexcept { return peers_; }
    [[nodiscard]] const PeerState& operator[](std::size_t peer) const noexcept { return peers_[peer]; }
    [[nodiscard]] bool plays(std::size_t peer) const noexcept { return peers_[peer].status == PeerStatus::playing; }
    [[nodiscard]] bool is_partner(std::size_t peer) const noexcept { return peer != self_ && plays(peer); }
    void set_last_tick(std::size_t peer, std::int64_t tick) noexcept { peers_[peer].last_tick = tick; }

    /// Takes the sender's view of the match, or refuses all of it.
    Outcome observe(std::size_t sender, const PeerStates& theirs, const Bounds& bounds) noexcept;
    void disconnect(std::size_t peer) noexcept;
    /// Makes the leavers absent, if their last ticks are agreed.
    void settle() noexcept;

    [[nodiscard]] std::size_t host() const noexcept;
    [[nodiscard]] bool can_admit(std::size_t joiner, std::int64_t state_tick) const noexcept;
    void admit(std::size_t peer, std::int64_t first_tick) noexcept;
    /// False, and no change, if the admission is not one for this peer.
    bool join(const Admission& admission, std::int64_t most_ticks_ahead) noexcept;

    /// Every other peer's inputs are settled up to this tick. INT64_MAX if there are none.
    [[nodiscard]] std::int64_t known() const noexcept;
    /// The newest input of a leaver that a survivor has reported.
    [[nodiscard]] std::int64_t vouched_for(std::size_t leaver) const noexcept;
    /// Whether `peer` waits for a leaver's inputs at or before `tick`. A joiner has reported those up to its first
    /// state, but cannot pass them on, so it must step out.
    [[nodiscard]] bool lacks_leavers_inputs(std::size_t peer, std::int64_t tick) const noexcept;
    /// `peer` has `owner`'s inputs up to this tick.
    [[nodiscard]] std::int64_t acknowledged(std::size_t owner, std::size_t peer) const noexcept;
    /// `peer` knows of everyone who enters up to this tick.
    [[nodiscard]] std::int64_t cleared_for(std::size_t peer) const noexcept;

private:
    [[nodiscard]] bool is_plausible(std::size_t peer, const PeerState& theirs, const Bounds& bounds) const noexcept;

    std::size_t self_;
    std::array<bool, max_rollback_peers> has_players_{};
    PeerStates peers_{};
    std::array<PeerStates, max_rollback_peers> views_{}; ///< The most that each peer has reported.
};

} // namespace legato::detail
