#include "samples/playground/window/arena_tab.hpp"

namespace playground {
namespace {

constexpr char escape = 27;

struct Caption {
    const char *name, *how;
    ImU32 colour;
};

/// By Comparison::Method.
constexpr std::array<Caption, 3> captions{{
    {"Raw snapshots", "The newest packet, as it is.", colour::pink},
    {"Fixed 100 ms", "Interpolation at a set delay, which most games use.", colour::blue},
    {"legato", "Interpolation at the least delay that this network allows.", colour::accent},
}};

/// A method's name and figures, at the top of `rect`.
void draw_caption(Comparison::Method method, const Rect& rect, const Picture& picture) {
    ImGui::SetCursorScreenPos(im(rect.min));
    title(captions[method].name, captions[method].colour);
    hint(captions[method].how);
    const vec2 line = rect.min + vec2{0, 26};
    label(line, {}, colour::text, fmt::format("{:.0f} ms behind", picture.delay_ms));
    label(line + vec2{116, 0}, {}, picture.frozen < 0.02 ? colour::muted : colour::amber,
          fmt::format("{:.1f}% of frames frozen", 100 * picture.frozen));
}

std::vector<Entity> entities_at(const Replay& replay, GameTime time) {
    std::vector<Entity> entities;
    replay.recording.for_each(time, [&](Id id, const Actor& actor) { entities.push_back({id, actor}); });
    return entities;
}

} // namespace

void ArenaTab::advance(LocalTime now, Duration elapsed, Session& session, const Keys& keys) {
    const bool playing = !match_->replay.playhead;
    controls_.input.right = static_cast<std::int8_t>(playing ? keys.right : 0);
    controls_.input.down = static_cast<std::int8_t>(playing ? keys.down : 0);
    if (pointer_)
        controls_.input.aim = heading_of(*pointer_ - session.client->player.drawn().position);
    else if (playing && (keys.right != 0 || keys.down != 0))
        controls_.input.aim = heading_of({keys.right, keys.down});
    trigger_ |= keys.space || (pointer_ && ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsAnyItemActive());
    controls_.fire = playing && trigger_;
    pointer_.reset();

    const auto tick = session.client->player.tick();
    const bool fresh = session.advance(now, controls_);
    Client& client = *session.client;
    trigger_ &= session.joined() && client.player.tick() == tick;
    if (fresh) match_ = std::make_unique<Match>();
    if (std::exchange(applied_, sidebar_.switches) != sidebar_.switches || fresh) apply(applied_, client);

    Match& match = *match_;
    match.comparison.advance(now, session, applied_);
    for (const auto method : Comparison::methods)
        match.afterimages[method].add(now, match.comparison[method].entities, match.comparison[method].shots);
    match.graph.add(now, session);

    for (const auto& [arrival, packet] : session.received()) {
        match.replay.record(packet);
        match.last_heard = now;
    }
    silent_ = client.time && now - match.last_heard > 1s;
    for (const auto& timed : client.scene.events())
        if (playing && timed.event.fatal && timed.event.victim == client.self)
            match.replay.watch({timed.time, timed.event});
    match.replay.advance(elapsed);
}

void ArenaTab::draw(Rect rect, Session& session, Host* host, const Keys& keys) {
    sidebar_.draw(rect.cut_left(sidebar_width), session, host, keys);
    match_->graph.draw(rect.cut_bottom(160), *session.client);
    draw_timeline(rect.cut_bottom(ImGui::GetFrameHeight() + 2 * gap), *session.client, keys);
    if (match_->replay.playhead) return draw_replay(rect, session.client->self);

    const std::vector<Entity> truth = host != nullptr && sidebar_.ghosts ? host->truth() : std::vector<Entity>{};
    if (!sidebar_.side_by_side) return draw_live(Comparison::adaptive, rect, session, truth);
    for (const auto method : Comparison::methods) draw_live(method, rect.column(method, 3), session, truth);
}

void ArenaTab::draw_live(Comparison::Method method, const Rect& rect, const Session& session,
                         std::span<const Entity> truth) {
    const Card card{captions[method].name, rect};
    const Comparison& comparison = match_->comparison;
    const Picture& picture = comparison[method];
    const Client& client = *session.client;
    const bool overlaid = !sidebar_.side_by_side;

    Rect area = space_left();
    const Rect top = area.cut_top(40);
    for (const auto other : Comparison::methods)
        if (overlaid || other == method) draw_caption(other, overlaid ? top.column(other, 3) : top, comparison[other]);

    const Actor* you = picture.find(client.self);
    Painter painter{area, you != nullptr ? you->position : client.player.drawn().position, overlaid ? 2.0F : 1.0F};
    painter.crowd(picture.crowd);
    painter.scenery(picture.entities);
    painter.outlines(truth, colour::faded(colour::text, 0.5F), 1);
    if (overlaid)
        for (const auto other : {Comparison::raw, Comparison::fixed})
            painter.outlines(comparison[other].entities, captions[other].colour, 2);
    match_->afterimages[method].draw(painter, client.self);
    painter.actors(picture.entities, client.self);

    if (!session.joined())
        painter.banner(session.joins() > 0 ? "The server is gone. Trying to rejoin" : "Waiting for the server",
                       colour::red);
    else if (silent_)
        painter.banner("No packets are arriving", colour::amber);
    else if (!alive(client.player.state()))
        painter.banner("Respawning", colour::text);
    if (const auto pointer = painter.pointer()) pointer_ = pointer;
}

void ArenaTab::draw_replay(const Rect& rect, Id self) const {
    const Card card{"replay", rect};
    const Replay& replay = match_->replay;
    const GameTime time = replay.playhead->time;

    // The kill cam frames the shot.
    const std::optional<Replay::Kill>& kill = replay.kill;
    const auto name = [&](Id id) {
        const auto drawn = replay.recording.sample(id, kill->time - 250ms);
        return id == self ? "you" : drawn ? std::string{"a "} + name_of(drawn->state.kind) : "someone";
    };
    title(kill ? "Kill cam" : "Replay", kill ? colour::red : colour::accent);
    paragraph(kill ? fmt::format("How {} shot {}. L returns to the match.", name(kill->shot.shooter),
                                 name(kill->shot.victim.value_or(self)))
                   : fmt::format("{:.1f} s ago, from the snapshots that arrived. L returns to the match.",
                                 seconds(replay.recording.end_time() - time)));
    const float length = kill ? glm::distance(kill->shot.from, kill->shot.to) : 0;
    Painter painter{space_left(), kill ? (kill->shot.from + kill->shot.to) / 2.0F : vec2{},
                    kill ? std::clamp(2 * arena_reach.y / (length + 5), 1.0F, 2.2F) : 1};

    const std::vector<Entity> entities = entities_at(replay, time);
    painter.scenery(entities);
    for (auto tick = tick_rate.tick_at(time - Painter::trail_length) + 1; tick <= tick_rate.tick_at(time); ++tick)
        for (const Entity& entity : entities_at(replay, tick_rate.time_of(tick)))
            painter.trail(entity, self, time - tick_rate.time_of(tick));
    replay.recording.for_each_event(time - Painter::shot_length, time,
                                    [&](const auto& timed) { painter.shot(timed.event, self, time - timed.time); });
    painter.actors(entities, self);
    for (const auto& [id, actor] : entities)
        if (kill && id != self && (id == kill->shot.shooter || id == kill->shot.victim))
            painter.tag(actor, id == kill->shot.shooter ? "shooter" : "victim", colour::text);
}

void ArenaTab::draw_timeline(const Rect& rect, const Client& client, const Keys& keys) {
    const Card card{"timeline", rect};
    Replay& replay = match_->replay;
    const std::vector<Replay::Kill> kills = replay.kills();
    const GameTime first = replay.recording.start_time(), last = replay.recording.end_time();

    ImGui::BeginDisabled(kills.empty());
    if (button("Kill cam", 'k', keys) && !kills.empty()) replay.watch(kills.back());
    ImGui::EndDisabled();
    hint("Shows the latest kill again, slowly. Kills are the red marks on the timeline.");
    ImGui::SameLine();
    ImGui::BeginDisabled(!replay.playhead);
    if (button("Live", 'l', keys) || keys.hit(escape)) replay.go_live();
    ImGui::EndDisabled();
    ImGui::SameLine();

    legato::Playhead playhead = replay.playhead.value_or(legato::Playhead{client.time ? client.time->time : last});
    Rect track;
    if (transport(playhead, first, last, keys, track) && !replay.recording.empty()) {
        if (playhead.time != replay.playhead.value_or(playhead).time) replay.kill.reset();
        replay.playhead = playhead;
    }
    for (const Replay::Kill& kill : kills) {
        const float share = seconds(kill.time - first) / seconds(last - first + 1ns);
        ImGui::GetWindowDrawList()->AddLine(im(track.at({share, 0.15F})), im(track.at({share, 0.85F})), colour::red, 2);
    }
}

} // namespace playground
