#include "samples/playground/net/host.hpp"

#include "samples/playground/say.hpp"
#include "samples/playground/server.hpp"

#include <fmt/format.h>

#include <map>

namespace playground {

class Host::Loop {
public:
    explicit Loop(Host& host) : host_{host} {}

    void run(const std::atomic<bool>& stop) {
        constexpr std::int64_t max_catch_up = 15; // After a longer stall, ticks are skipped.
        constexpr int max_events = 256;           // A flood of packets must not hold up a tick.
        while (!stop) {
            for (int i = 0; i < max_events; ++i) {
                const auto event = host_.socket_.poll();
                if (!event) break;
                handle(*event);
            }
            const std::int64_t due = tick_rate.tick_at(now());
            for (auto tick = std::max(server_.world.tick() + 1, due - max_catch_up); tick <= due; ++tick) {
                server_.simulate(tick);
                if (tick % (ticks_per_second / host_.send_rate) == 0) broadcast();
                publish_truth();
            }
            host_.socket_.wait(tick_rate.time_of(due + 1) - now());
        }
    }

private:
    struct Guest {
        Id id;
        std::uint32_t shoves = 0;
    };

    [[nodiscard]] GameTime now() const { return GameTime{std::chrono::steady_clock::now() - start_}; }

    void handle(const Socket::Event& event) {
        if (event.kind == Socket::Event::Kind::received) return receive(event);
        if (const auto gone = guests_.extract(event.peer)) {
            server_.leave(gone.mapped().id);
            say(fmt::format("server: player {} left", entt::to_entity(gone.mapped().id)));
        }
        if (event.kind == Socket::Event::Kind::connected) {
            const Id id = server_.join();
            guests_.emplace(event.peer, Guest{id});
            say(fmt::format("server: player {} joined", entt::to_entity(id)));
        }
    }

    void receive(const Socket::Event& event) {
        const auto packet = decode(event.bytes);
        const auto* input = packet ? std::get_if<InputPacket>(&*packet) : nullptr;
        const auto found = guests_.find(event.peer);
        if (input == nullptr || found == guests_.end()) {
            ++host_.dropped_;
            return;
        }
        Guest& guest = found->second;
        server_.receive(now(), guest.id, *input);
        if (input->shoves > guest.shoves) {
            guest.shoves = input->shoves;
            server_.world.shove(guest.id);
        }
    }

    void broadcast() {
        if (guests_.empty()) return;
        for (const auto& [peer, guest] : guests_) host_.socket_.send(peer, encode(server_.snapshot(now(), guest.id)));
        host_.socket_.wait({}); // These leave before the crowd is worked out.
        for (CrowdPacket& packet : crowd_packets(server_.world.tick(), static_cast<std::size_t>(host_.crowd.load()))) {
            const Bytes bytes = encode(std::move(packet));
            for (const auto& [peer, guest] : guests_) host_.socket_.send(peer, bytes);
        }
    }

    void publish_truth() {
        const std::scoped_lock lock{host_.truth_mutex_};
        host_.truth_.clear();
        server_.world.for_each([&](Id id, const Actor& actor) { host_.truth_.push_back({id, actor}); });
    }

    Host& host_;
    Server server_;
    std::map<Socket::Peer, Guest> guests_;
    LocalTime start_ = std::chrono::steady_clock::now();
};

Host::Host(const HostOptions& options)
    : crowd{options.crowd}, send_rate{options.send_rate}, socket_{Socket::listen(options.address, max_players)},
      address_{options.address.host, socket_.port()} {
    say("server: listening on " + to_string(address_));
    thread_.start([this](const std::atomic<bool>& stop) { Loop{*this}.run(stop); });
}

std::vector<Entity> Host::truth() const {
    const std::scoped_lock lock{truth_mutex_};
    return truth_;
}

} // namespace playground
