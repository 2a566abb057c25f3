#include <legato/remote/detail/clock/stamp_gate.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

// None of these is fitted.
constexpr Duration earliest = 500ms;     // A stamp may be this far ahead of what is expected,
constexpr Duration latest = 2s;          // and this far behind the newest. Both grow in fast forward.
constexpr Duration longest_leap = 10min; // A step forward of up to this stays on the same timeline.

constexpr int proof_stamps = 3;
constexpr Duration proof_time = 150ms;
// Packets of the former timeline may straggle in for a while after a restart, so the next needs a longer proof.
constexpr Duration wary_time = 10s;
constexpr Duration wary_proof_time = 2s;
constexpr Duration wary_silence = 750ms; // The link must also have been silent this much longer for a leap.

} // namespace

StampGate::Verdict StampGate::judge(LocalTime now, GameTime stamp, const LinkClock& link, Duration interval) noexcept {
    const GameTime expected = std::max(link.at(now), add(link.newest(), interval));
    const Duration ahead = sub(stamp, expected);
    const double haste = std::max(link.rate(), 1.0);
    if (ahead <= scale(earliest, haste) && sub(link.newest(), stamp) <= scale(latest, haste) + interval) {
        if (stamp > link.newest()) rival_.reset();
        return Verdict::accept;
    }

    // A link that has only just begun, or has been silent, is no witness against a leap: either side may have been
    // loading. If the stamp is false after all, the true ones that follow will prove a restart.
    const bool leaps = ahead > Duration{} && ahead <= longest_leap;
    const bool wary = last_restart_ && now >= *last_restart_ && sub(now, *last_restart_) < wary_time;
    if (leaps && !link.live(now, wary ? interval + wary_silence : interval)) {
        rival_.reset();
        return Verdict::leap;
    }

    hear_rival(now, stamp);
    const Duration needed = std::max(wary ? wary_proof_time : proof_time, interval * 3 / 2);
    if (rival_->stamps < proof_stamps || sub(rival_->last_heard, rival_->since) < needed) return Verdict::refuse;

    rival_.reset();
    if (leaps) return Verdict::leap;
    last_restart_ = now;
    return Verdict::restart;
}

void StampGate::hear_rival(LocalTime now, GameTime stamp) noexcept {
    const auto in_step = [&](const Rival& rival) {
        const Duration slip = sub(sub(stamp, rival.newest), sub(now, rival.last_heard));
        return now >= rival.since && slip >= -latest && slip <= latest;
    };
    if (!rival_ || !in_step(*rival_))
        rival_ = Rival{now, now, stamp};
    else if (stamp > rival_->newest)
        rival_ = Rival{rival_->since, now, stamp, std::min(rival_->stamps + 1, proof_stamps)};
}

} // namespace legato::detail
