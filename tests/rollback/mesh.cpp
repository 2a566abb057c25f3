#include "tests/rollback/mesh.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace legato::test {

void HashWorld::run(const RollbackStep<Pad>& step) {
    if (step.tick != ++tick) ADD_FAILURE() << "tick " << step.tick << " was run on the state of " << tick - 1;
    for (std::size_t player = 0; player < step.inputs.size(); ++player) {
        sum = sum * 1'000'003 + step.inputs[player] + (step.status[player] == InputStatus::absent ? 1000U : 1U);
        const bool changed = std::exchange(pads.at(player), step.inputs[player]) != step.inputs[player];
        if (changed && effect_at[player] < tick - 2) effect_at[player] = tick;
    }
}

RollbackPlan<Pad> Machine::frame(LocalTime now) {
    clock = now;
    const std::int64_t confirmed_before = match.confirmed();
    const RollbackPlan<Pad> plan = match.advance(now);
    for (const RollbackStep<Pad>& step : plan.steps) {
        if (step.load) {
            if (&step != plan.steps.data()) ADD_FAILURE() << "a second load in one frame";
            world = saved.at(*step.load);
            ++loads;
        }
        if (step.run) {
            world.run(step);
            if (step.tick == diverge_at) ++world.sum;
            for (std::size_t player = 0; player < world.pads.size(); ++player)
                if (const Pad pad = world.pads[player]; world.effect_at[player] == step.tick)
                    effects.push(step.tick, 100 * player + pad, 0,
                                 pad % 2 == 1 ? EventTiming::when_confirmed : EventTiming::at_once);
            if (step.tick <= confirmed_before && history[step.tick] != world)
                ADD_FAILURE() << "confirmed tick " << step.tick << " changed";
            history[step.tick] = world;
        }
        if (step.save) {
            saved.at(*step.save) = world;
            ++saves;
        }
        if (step.checksum) match.push_checksum(step.tick, world.sum);
    }
    if (world.tick != plan.ticks.last() || plan.confirmed < confirmed_before ||
        world.tick - plan.confirmed > match.options().window || plan.alpha < 0 || plan.alpha > 1)
        ADD_FAILURE() << "a wrong plan at tick " << world.tick << ", confirmed " << plan.confirmed;

    effects.advance(plan);
    for (const auto& due : effects.events()) {
        if (due.key % 2 == 1 && (due.undone || due.tick > plan.confirmed)) ADD_FAILURE() << "an effect did not wait";
        heard[due.key] += due.undone ? -1 : 1;
    }
    const ConfirmedInputs<Pad> news = match.newly_confirmed();
    for (std::size_t i = 0; i < news.inputs.size(); ++i) {
        if (news.status[i] == InputStatus::guessed) ADD_FAILURE() << "a guess was confirmed";
        record[news.first_tick + static_cast<std::int64_t>(i / match.options().players)].push_back(
            news.status[i] == InputStatus::absent ? -1 : news.inputs[i]);
    }
    if (const auto desync = match.take_desync()) desyncs.push_back(*desync);
    return plan;
}

RollbackPlan<Pad> Machine::step(Pad pad) {
    for (std::size_t player = 0; player < match.options().players; ++player)
        if (match.options().owners[player] == match.options().self) match.hold(player, pad);
    return frame(std::max(match.next_tick_time(), clock));
}

PeerPacket Machine::packet_for(std::size_t peer) const {
    PeerPacket packet{.inputs = {}, .report = match.report(peer)};
    for (std::size_t player = 0; player < match.options().players; ++player)
        if (const auto [first_tick, pads] = match.pending(player, peer); !pads.empty())
            packet.inputs.push_back({player, first_tick, {pads.begin(), pads.end()}});
    return packet;
}

void Machine::receive(std::size_t peer, const PeerPacket& packet) {
    match.observe(clock, peer, packet.report);
    for (const auto& [player, first_tick, pads] : packet.inputs) match.push(player, first_tick, pads);
}

bool Machine::admit(Machine& joiner, std::int64_t ticks_ahead) {
    const auto admission = match.admit(joiner.match.options().self, ticks_ahead);
    if (!admission) return false;
    EXPECT_EQ(joiner.match.join(*admission), Outcome::added);
    joiner.world = state_at(admission->state);
    joiner.history.clear();
    joiner.record.clear();
    joiner.heard.clear();
    joiner.effects.reset();
    EXPECT_EQ(joiner.world.tick, admission->state.tick);
    return true;
}

Mesh::Mesh(std::size_t peers, RollbackOptions options, const sim::LinkOptions& link, std::uint64_t seed)
    : random{seed} {
    options.players = std::max(options.players, peers);
    for (options.self = 0; options.self < peers; ++options.self) {
        nodes_.emplace_back(options).next_frame += random.uniform(Duration{}, one_tick);
        for (std::size_t to = 0; to < peers; ++to) links_.emplace_back(link, random.next());
    }
}

void Mesh::run(Duration length, const std::function<void(Node&)>& before_frame) {
    const std::size_t peers = nodes_.size();
    for (const LocalTime end = now_ + length; now_ < end;) {
        Node& node = *std::ranges::min_element(nodes_, {}, &Node::next_frame);
        now_ = node.next_frame;
        node.next_frame += from_seconds(to_seconds(node.frame_length) / node.clock_speed);
        node.clock += node.frame_length;
        const RollbackOptions& options = node.match.options();
        for (std::size_t from = 0; from < peers; ++from)
            while (const auto packet = links_[from * peers + options.self].receive(now_))
                if (node.running) node.receive(from, packet->payload);
        if (!node.running) continue;

        for (std::size_t player = 0; player < options.players; ++player)
            if (options.owners[player] == options.self && random.chance(change_chance))
                node.match.hold(player, static_cast<Pad>(random.next() % 16));
        if (before_frame) before_frame(node);
        node.frame(node.clock);
        for (std::size_t to = 0; to < peers; ++to)
            if (to != options.self) links_[options.self * peers + to].send(now_, node.packet_for(to));
    }
}

void Mesh::expect_agreement(std::int64_t least_confirmed, bool nothing_refused) {
    std::map<std::int64_t, std::uint64_t> sums;
    for (const Node& node : nodes_) {
        if (!node.running) continue;
        SCOPED_TRACE(testing::Message{} << "peer " << node.match.options().self);
        EXPECT_GE(node.match.confirmed(), least_confirmed);
        EXPECT_TRUE(!nothing_refused || node.match.stats().refused == 0);
        EXPECT_EQ(node.match.stats().conflicts, 0U);
        EXPECT_TRUE(node.desyncs.empty());
        for (const auto& [tick, world] : node.history) {
            if (tick > node.match.confirmed()) break;
            ASSERT_EQ(sums.emplace(tick, world.sum).first->second, world.sum) << "at tick " << tick;
        }
    }
}

} // namespace legato::test
