#include "samples/playground/session.hpp"

#include "samples/playground/say.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace playground {
namespace {

Duration time_taken(auto&& work) {
    const LocalTime start = std::chrono::steady_clock::now();
    work();
    return std::chrono::steady_clock::now() - start;
}

} // namespace

Session::Session(const Address& server, const legato::sim::LinkOptions& link)
    : connection{server, link}, server_{server} {}

bool Session::advance(LocalTime now, const Controls& controls) {
    const Connection::News news = connection.receive(now);
    const bool fresh = std::exchange(joins_, news.joins) != news.joins;
    if (fresh && joined()) { // It was lost and found again between two frames.
        status_ = Connection::Status::lost;
        say("client: " + status());
    }
    if (std::exchange(status_, news.status) != news.status) say("client: " + status());
    if (fresh) {
        client = std::make_unique<Client>();
        shoves_ = 0;
        arrivals_.clear();
    }
    receive(news.arrivals);

    std::optional<InputPacket> packet;
    cost_.advance = time_taken([&] { packet = client->advance(now, joined() ? controls : Controls{}); });
    if (packet && joined()) {
        packet->shoves = shoves_;
        connection.send(encode(std::move(*packet)));
    }
    return fresh;
}

void Session::receive(std::span<const Connection::Arrival> arrivals) {
    received_.clear();
    std::vector<CrowdPacket> crowd;
    for (const auto& [arrival, bytes] : arrivals) {
        auto packet = decode(bytes);
        if (!packet) continue;
        if (auto* state = std::get_if<StatePacket>(&*packet)) received_.push_back({arrival, std::move(*state)});
        if (auto* part = std::get_if<CrowdPacket>(&*packet)) crowd.push_back(std::move(*part));
    }

    cost_.receive = time_taken([&] {
        std::erase_if(received_, [&](const Received& state) { return !client->receive(state.arrival, state.packet); });
        for (const CrowdPacket& part : crowd) client->receive(part);
    });

    for (const auto& [arrival, packet] : received_) arrivals_.emplace_back(tick_rate.time_of(packet.tick), arrival);
    while (!arrivals_.empty() && arrivals_.back().second - arrivals_.front().second > 1h) arrivals_.pop_front();
}

std::string Session::status() const {
    const std::string address = to_string(server_);
    switch (status_) {
    case Connection::Status::joining: return "joining " + address;
    case Connection::Status::unanswered:
        return "no answer from " + address + ", which may be down or full; still trying";
    case Connection::Status::joined: return "joined " + address;
    case Connection::Status::lost: return "the server at " + address + " is gone; trying to rejoin";
    }
    return {};
}

std::filesystem::path Session::save_arrivals(const std::filesystem::path& folder) const {
    if (arrivals_.size() < 2) throw std::runtime_error{"there is no trace to save until two snapshots have arrived"};
    std::string text = "stamp_ms,arrival_ms\n";
    for (const auto& [stamp, arrival] : arrivals_)
        text += fmt::format("{:.3f},{:.3f}\n", 1000 * legato::to_seconds(stamp.time_since_epoch()),
                            1000 * legato::to_seconds(arrival.time_since_epoch()));

    for (int number = 1;; ++number) {
        std::filesystem::path path = folder / fmt::format("legato-arrivals-{}.csv", number);
        std::FILE* file = std::fopen(path.string().c_str(), "wx");
        if (file == nullptr && errno == EEXIST) continue;
        const bool written = file != nullptr && std::fputs(text.c_str(), file) >= 0;
        if (file != nullptr && std::fclose(file) == 0 && written) return path;

        const std::error_code cause{errno, std::generic_category()};
        if (std::error_code ignored; file != nullptr) std::filesystem::remove(path, ignored);
        throw std::runtime_error{path.string() + ": cannot be written: " + cause.message()};
    }
}

} // namespace playground
