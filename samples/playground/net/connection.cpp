#include "samples/playground/net/connection.hpp"

namespace playground {
namespace {

/// Like a router, the link drops what it has no room for. It fills only while no frames are drawn.
constexpr std::size_t max_in_flight = 8192;

LocalTime present() { return std::chrono::steady_clock::now(); }

} // namespace

Connection::Connection(const Address& server, const legato::sim::LinkOptions& link)
    : socket_{Socket::dial(server)}, up_{link, 1}, down_{link, 2} {
    thread_.start([this](const std::atomic<bool>& stop) {
        while (!stop) {
            pump();
            socket_.wait(1ms);
        }
    });
}

Connection::News Connection::receive(LocalTime now) {
    const std::scoped_lock lock{mutex_};
    News news{status_, joins_};
    while (auto arrival = down_.receive(now)) news.arrivals.push_back(std::move(*arrival));
    return news;
}

void Connection::send(const Bytes& bytes) {
    const std::scoped_lock lock{mutex_};
    if (up_.in_flight() < max_in_flight) up_.send(present(), bytes);
}

void Connection::set_link(const legato::sim::LinkOptions& link) {
    const std::scoped_lock lock{mutex_};
    for (auto* channel : {&up_, &down_}) channel->link().set_options(link);
}

void Connection::stall(Duration length) {
    const std::scoped_lock lock{mutex_};
    for (auto* channel : {&up_, &down_}) channel->link().stall_until(present() + length);
}

void Connection::pump() {
    while (const auto event = socket_.poll()) {
        const std::scoped_lock lock{mutex_};
        if (event->kind == Socket::Event::Kind::received) {
            if (down_.in_flight() < max_in_flight && event->bytes.size() <= max_packet_bytes)
                down_.send(present(), event->bytes);
            continue;
        }
        up_.clear();
        down_.clear();
        if (event->kind == Socket::Event::Kind::connected) {
            status_ = Status::joined;
            ++joins_;
        } else {
            status_ = joins_ > 0 ? Status::lost : Status::unanswered;
        }
    }
    const std::scoped_lock lock{mutex_};
    while (const auto due = up_.receive(present())) socket_.send(0, due->payload);
}

} // namespace playground
