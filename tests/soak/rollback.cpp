#include "tests/soak/rollback.hpp"

#include "sim/link.hpp"

#include <legato/rollback.hpp>
#include <legato/sync.hpp>

#include <array>
#include <cstdlib>
#include <vector>

namespace legato::soak {

using namespace std::chrono_literals;

constexpr TickRate tally_rate{60};
constexpr std::int64_t tally_start = (std::int64_t{1} << 32) - 10'000;

sim::LinkOptions tally_link() { return {.delay = 30ms, .jitter = 15ms, .loss = 0.02, .duplicates = 0.01}; }

/// Sums the inputs. A bell rings at each hundred.
struct Tally {
    std::int64_t sum = 0;

    [[nodiscard]] std::int64_t bells() const { return sum / 100; }
    void run(std::span<const int> inputs) {
        for (const int input : inputs) sum += input;
    }
};

/// What a game keeps beside its source of plans.
struct TallyGame {
    explicit TallyGame(std::size_t slots) : saved(slots) {}

    void follow(const RollbackPlan<int>& plan, Rollback<int>* match = nullptr) {
        for (const auto& step : plan.steps) {
            if (step.load) world = saved[*step.load];
            const std::int64_t before = world.bells();
            if (step.run) world.run(step.inputs);
            if (step.save) saved[*step.save] = world;
            if (step.checksum && match != nullptr)
                match->push_checksum(step.tick, static_cast<std::uint64_t>(world.sum));
            if (world.bells() != before) bells.push(step.tick, static_cast<std::uint64_t>(world.bells()), 0);
            present.push(step.tick, 0, static_cast<double>(world.sum));
            present.push(step.tick, step.tick / 60, 0); // Each second, one entity is born and one ends.
        }
        present.advance(plan);
        bells.advance(plan);
    }

    /// One bell may be waiting to be undone or told.
    [[nodiscard]] bool healthy() const {
        const TickEventsStats stats = bells.stats();
        const auto heard = static_cast<std::int64_t>(stats.played - stats.undone);
        return present.stats().entities == 2 && present.stats().full + stats.full == 0 &&
               std::abs(heard - world.bells()) <= 1;
    }

    Tally world;
    std::vector<Tally> saved;
    PredictedScene<std::int64_t, double> present{{.max_entities = 8}};
    TickEvents<int> bells;
};

struct TallyInputs {
    explicit TallyInputs(const PendingInputs<int>& pending)
        : first_tick{pending.first_tick}, inputs{pending.inputs.begin(), pending.inputs.end()} {}

    std::int64_t first_tick;
    std::vector<int> inputs;
};

struct TallyPeer {
    explicit TallyPeer(std::size_t self)
        : match{{.self = self, .first_tick = tally_start, .sparse_saving = self == 1}}, inbox{tally_link(), self + 1} {}

    void frame(LocalTime now, int input, TallyPeer& other) {
        const std::size_t self = match.options().self, peer = 1 - self;
        while (const auto got = inbox.receive(now)) {
            match.observe(now, peer, got->payload.second);
            match.push(peer, got->payload.first.first_tick, got->payload.first.inputs);
        }
        match.hold(self, input);
        game.follow(match.advance(now), &match);
        other.inbox.send(now, {TallyInputs{match.pending(self, peer)}, match.report(peer)});
    }

    [[nodiscard]] bool healthy() { return game.healthy() && !match.take_desync() && match.stats().refused == 0; }

    Rollback<int> match;
    TallyGame game{match.slot_count()};
    sim::Channel<std::pair<TallyInputs, RollbackReport>> inbox;
};

struct TallySnapshot {
    std::int64_t tick = tally_start;
    Tally world{};
    InputReport report{};
    std::array<std::int64_t, 4> rang_at{}; ///< The ticks of the newest bells, by their number.
};

/// A server and its client. The second player is the server's own.
struct TallySession {
    void frame(LocalTime now, int input, int rival) {
        const GameTime server_now = tally_rate.time_of(server.tick + 1);
        while (const auto got = up.receive(now)) buffer.push(server_now, got->payload.first_tick, got->payload.inputs);
        const std::int64_t before = server.world.bells();
        server.world.run(std::array{buffer.take(++server.tick).input, rival});
        if (server.world.bells() != before) server.rang_at[static_cast<std::size_t>(before + 1) % 4] = server.tick;
        if (server.tick % 3 == 0) {
            server.report = buffer.report(server_now);
            down.send(now, {server, rival});
        }

        while (const auto got = down.receive(now)) receive(now, got->payload.first, got->payload.second);
        predictor.hold(0, input);
        game.follow(predictor.advance(pacer.advance(now)));
        up.send(now, TallyInputs{predictor.pending(0).newest(16)});
    }

    void receive(LocalTime now, const TallySnapshot& snapshot, int rival) {
        pacer.observe(now, snapshot.report);
        predictor.push(1, snapshot.tick, rival);
        const auto slot = predictor.reconcile(snapshot.tick);
        if (!slot) return;
        game.saved[*slot] = snapshot.world;
        game.bells.begin_snapshot({snapshot.tick - 59, 60}); // Which has three bells at most.
        for (std::int64_t bell = snapshot.world.bells(); bell > 0 && bell > snapshot.world.bells() - 4; --bell)
            game.bells.push(snapshot.rang_at[static_cast<std::size_t>(bell) % 4], static_cast<std::uint64_t>(bell), 0);
    }

    TallySnapshot server;
    InputBuffer<int> buffer;
    sim::Channel<TallyInputs> up{tally_link(), 3};
    sim::Channel<std::pair<TallySnapshot, int>> down{tally_link(), 4};
    TickPacer pacer;
    WorldPredictor<int> predictor{{.players = 2, .snapshot_interval = 3}};
    TallyGame game{predictor.slot_count()};
};

class RollbackSoak::Games {
public:
    std::int64_t run(std::int64_t frames) {
        const std::int64_t watched = spectator_.tick();
        std::int64_t faults = 0;
        for (std::int64_t frame = 0; frame < frames; ++frame) {
            now_ += tally_rate.interval();
            if (frame % 7200 == 3600) {
                first_.inbox.link().stall_until(now_ + 600ms);
                session_.down.link().stall_until(now_ + 600ms);
            }
            for (int& input : inputs_)
                if (random_.chance(0.1)) input = static_cast<int>(random_.next() % 3);
            first_.frame(now_, inputs_[0], second_);
            second_.frame(now_, inputs_[1], first_);
            spectator_.push(first_.match.confirmed_inputs(spectator_.wanted()));
            watched_.follow(spectator_.advance(now_));
            session_.frame(now_, inputs_[0], inputs_[1]);
            if (frame % 60 != 59) continue;
            faults += first_.healthy() && second_.healthy() && watched_.healthy() && session_.game.healthy() ? 0 : 1;
        }
        return faults + (spectator_.tick() - watched > frames * 98 / 100 ? 0 : 1);
    }

private:
    TallyPeer first_{0}, second_{1};
    Spectator<int> spectator_{{.first_tick = tally_start}};
    TallyGame watched_{0};
    TallySession session_;
    sim::Random random_;
    std::array<int, 2> inputs_{};
    LocalTime now_{};
};

RollbackSoak::RollbackSoak() : games_{std::make_unique<Games>()} {}
RollbackSoak::~RollbackSoak() = default;

std::int64_t RollbackSoak::run(std::int64_t frames) { return games_->run(frames); }

} // namespace legato::soak
