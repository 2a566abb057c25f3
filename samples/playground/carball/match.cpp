#include "samples/playground/carball/match.hpp"

#include "samples/playground/carball/server.hpp"
#include "samples/playground/say.hpp"

#include <fmt/format.h>

namespace playground::carball {
namespace {

/// A client drives the car with its peer's number.
void serve(const std::atomic<bool>& stop, Socket socket, bool with_bots) {
    constexpr int max_events = 256; // A flood of packets must not hold up a tick.
    Server server{.with_bots = with_bots};
    const LocalTime start = std::chrono::steady_clock::now();
    const auto now = [start] { return GameTime{std::chrono::steady_clock::now() - start}; };

    for (std::int64_t tick = 1; !stop; socket.wait(tick_rate.time_of(tick) - now())) {
        std::optional<Socket::Event> event;
        for (int i = 0; i < max_events && (event = socket.poll()); ++i) {
            if (event->kind == Socket::Event::Kind::connected) server.join(event->peer);
            if (event->kind == Socket::Event::Kind::disconnected) server.seats[event->peer].reset();
            if (const auto pads = decode_pads(event->bytes); pads && server.seats[event->peer])
                server.receive(now(), event->peer, *pads);
        }
        const std::int64_t due = tick_rate.tick_at(now());
        for (tick = std::max(tick, due - 15); tick <= due; ++tick) { // After a longer stall, ticks are skipped.
            if (!server.simulate(tick)) continue;
            for (std::size_t car = 0; car < cars; ++car)
                if (server.seats[car]) socket.send(car, encode(server.snapshot(now(), tick, car)));
        }
    }
}

} // namespace

Match::Match(const GameSetup& setup)
    : address_{setup.connect ? *setup.connect : start_server(setup)}, connection_{address_, setup.weather.link()} {}

Address Match::start_server(const GameSetup& setup) {
    Socket socket = Socket::listen(setup.listen, cars);
    Address address{setup.listen.host, socket.port()};
    say("carball: listening on " + to_string(address));
    server_.start(serve, std::move(socket), !setup.invite);
    if (address.host == "0.0.0.0") address.host = Address{}.host;
    return address;
}

void Match::frame(LocalTime now, Pad pad) {
    const Connection::News news = connection_.receive(now);
    status_ = news.status;
    if (std::exchange(joins_, news.joins) != news.joins) client_.emplace(); // The server may have started anew.
    for (const auto& [arrival, bytes] : news.arrivals)
        if (const auto snapshot = decode_snapshot(bytes)) client_->receive(arrival, *snapshot);

    const auto plan = client_->frame(now, pad);
    tick_ = plan.ticks.last();
    if (client_->newest) work_.add_frame(plan, std::ssize(news.arrivals));
    if (const Pads pads = client_->pads(); !pads.pads.empty()) connection_.send(encode(pads));
}

void Match::frame(LocalTime now) {
    frame(now, client_->newest ? bot_.drive(client_->physics, client_->newest->car, tick_) : Pad{});
}

std::string Match::status() const {
    const char* state = status_ == Connection::Status::joined ? "Playing on"
                        : status_ == Connection::Status::lost ? "Lost"
                                                              : "Joining";
    return fmt::format("{} {}", state, to_string(address_));
}

void run_headless(const GameSetup& setup, const std::function<bool()>& running) {
    Match match{setup};
    while (running()) {
        match.frame(std::chrono::steady_clock::now());
        std::this_thread::sleep_for(tick_rate.interval());
    }
    const Client& client = match.client();
    if (!client.newest) throw std::runtime_error{"never joined " + to_string(match.address())};
    const Work& work = match.work();
    say(fmt::format("carball: score={}:{} frames={} snapshots={} replays={} thuds={} copies_per_frame={:.2f} "
                    "steps_per_frame={:.2f} most_steps={}",
                    client.newest->pitch.score[0], client.newest->pitch.score[1], work.frames,
                    client.predictor.stats().snapshots, client.predictor.stats().rollbacks, client.thuds.stats().played,
                    work.per_frame(work.copies), work.per_frame(work.steps), work.most_steps));
}

} // namespace playground::carball
