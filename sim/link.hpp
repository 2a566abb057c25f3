#pragma once

#include "sim/random.hpp"
#include "sim/trace.hpp"

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <utility>

namespace legato::sim {

/// The effects add up. `{}` is a perfect link.
struct LinkOptions {
    Duration delay{};       ///< The least time that a packet takes.
    Duration jitter{};      ///< Each packet takes up to this much longer, uniformly. Packets can overtake each other.
    double loss = 0;        ///< The share of packets lost, from 0 to 1.
    double duplicates = 0;  ///< The share of packets that arrive twice, from 0 to 1.
    Duration stall_every{}; ///< The mean time from the end of one stall to the next. Zero for none.
    Duration stall{};       ///< How long a stall lasts. It holds packets back, then delivers them together.
    /// Adds the delay and loss of this trace. It plays from the first packet after it is set, and loops.
    std::shared_ptr<const Trace> trace{};
};

/// When the copies of one packet arrive: never, once or twice.
struct Deliveries {
    std::array<LocalTime, 2> times{};
    std::size_t count = 0;

    [[nodiscard]] const LocalTime* begin() const noexcept { return times.data(); }
    [[nodiscard]] const LocalTime* end() const noexcept { return times.data() + count; }
};

/// One direction of a simulated network. The same seed and calls give the same deliveries.
class Link {
public:
    explicit Link(LinkOptions options = {}, std::uint64_t seed = 1) : options_{std::move(options)}, random_{seed} {}

    /// Decides the fate of a packet sent at `now`, which must not go back.
    Deliveries send(LocalTime now);
    /// Holds back whatever is sent before `end`, as a stall does.
    void stall_until(LocalTime end) noexcept { stall_end_ = end; }

    [[nodiscard]] const LinkOptions& options() const noexcept { return options_; }
    /// Applies to the packets sent from now on.
    void set_options(LinkOptions options);

private:
    LocalTime departure(LocalTime now);
    std::optional<Duration> traced_delay(LocalTime now);

    LinkOptions options_;
    Random random_;
    std::optional<LocalTime> trace_start_, next_stall_;
    LocalTime stall_end_ = LocalTime::min();
};

/// Carries payloads over a Link.
template <class Payload>
class Channel {
public:
    struct Packet {
        LocalTime arrival;
        Payload payload;
    };

    explicit Channel(LinkOptions options = {}, std::uint64_t seed = 1) : link_{std::move(options), seed} {}

    void send(LocalTime now, const Payload& payload) {
        for (const LocalTime arrival : link_.send(now)) in_flight_.emplace(arrival, payload);
    }

    /// The next packet that has arrived by `now`. Those that arrive together come in the order sent.
    std::optional<Packet> receive(LocalTime now) {
        if (in_flight_.empty() || in_flight_.begin()->first > now) return std::nullopt;
        auto node = in_flight_.extract(in_flight_.begin());
        return Packet{node.key(), std::move(node.mapped())};
    }

    [[nodiscard]] std::size_t in_flight() const noexcept { return in_flight_.size(); }
    /// Drops the packets in flight.
    void clear() noexcept { in_flight_.clear(); }
    [[nodiscard]] Link& link() noexcept { return link_; }
    [[nodiscard]] const Link& link() const noexcept { return link_; }

private:
    Link link_;
    std::multimap<LocalTime, Payload> in_flight_;
};

} // namespace legato::sim
