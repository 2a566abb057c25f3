// The duel in the window: your screen, the bot's, and the controls.

#include "samples/playground/duel/side.hpp"
#include "samples/playground/say.hpp"
#include "samples/playground/window/weather_box.hpp"

#include <cmath>
#include <deque>

namespace playground::duel {
namespace {

using legato::LocalTime;

constexpr std::array fighter_colours{colour::accent, colour::pink};

/// One peer's picture, with the effects that are playing and a graph of its rollbacks.
class Screen {
public:
    void draw(const char* name, const Rect& rect, const Peer& peer, LocalTime now) {
        follow(peer, now);
        const Card card{name, rect};
        const legato::RollbackStats stats = peer.match.stats();
        const legato::TickEventsStats effects = peer.effects.stats();
        title(name, fighter_colours[peer.self]);
        paragraph(fmt::format("tick {}, {} unconfirmed, {:+.1f} ahead, speed {:.1f}%", peer.match.tick(),
                              peer.match.tick() - peer.match.confirmed(), stats.ahead, 100 * stats.speed));
        paragraph(fmt::format("{} rollbacks, {} stalls; {} effects, {} late, {} undone", stats.rollbacks, stats.stalls,
                              effects.played, effects.late, effects.undone));
        Rect space = space_left();
        draw_graph(space.cut_bottom(60), peer);
        label(space.cut_bottom(12).at({0, 0.5F}), {0, 0.5F}, colour::muted,
              "Ticks replayed in each frame, up to 8. Stalls are red.");
        draw_ring(space, peer, now);
    }

private:
    struct Flash {
        legato::TickEvent<Effect> due;
        LocalTime start;
    };
    static constexpr std::size_t graph_frames = 240;

    void follow(const Peer& peer, LocalTime now) {
        for (const auto& due : peer.effects.events()) {
            std::erase_if(flashes_, [&](const Flash& flash) { return flash.due.key == due.key; });
            flashes_.push_back({due, now});
        }
        std::erase_if(flashes_, [&](const Flash& flash) { return seconds(now - flash.start) > 1.4F; });
        const legato::RollbackStats stats = peer.match.stats(), before = std::exchange(stats_, stats);
        if (stats.ticks >= before.ticks)
            frames_.emplace_back(static_cast<float>(stats.replayed - before.replayed), stats.stalls > before.stalls);
        if (frames_.size() > graph_frames) frames_.pop_front();
    }

    void draw_ring(const Rect& space, const Peer& peer, LocalTime now) const {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const float half = std::min(space.size().x, space.size().y) / 2, scale = half / ring_size;
        const vec2 middle = space.at({0.5F, 0.5F});
        const auto on_screen = [&](vec2 metres) { return middle + metres * 1000.0F * scale; };
        list.AddRectFilled(im(middle - half), im(middle + half), colour::well, 8);
        list.AddRect(im(middle - half), im(middle + half), colour::line, 8);
        const auto& [first, second] = peer.world.fighters;
        label(middle - vec2{0, half - gap}, {0.5F, 0}, colour::text, fmt::format("{} : {}", first.wins, second.wins));

        peer.present.for_each([&](std::uint32_t id, const Body& body) {
            const vec2 place = on_screen(body.position);
            const float radius = static_cast<float>(id < 2 ? fighter_radius : bolt_radius) * scale;
            list.AddCircleFilled(im(place), radius, fighter_colours[id % 2]);
            for (int pip = 0; id < 2 && pip < full_health; ++pip)
                list.AddCircleFilled(im(place + vec2{8 * (pip - full_health / 2), -radius - 9}), 3,
                                     pip < peer.world.fighters[id].health ? colour::text : colour::line);
        });
        for (const auto& [due, start] : flashes_) {
            const Effect& effect = due.event;
            if (effect.kind == Effect::Kind::knockout) {
                label(middle, {0.5F, 0.5F}, fighter_colours[effect.bolt.owner()], "Knockout, confirmed");
                continue;
            }
            const float age = seconds(now - start), size = effect.kind == Effect::Kind::hit ? 90 : 40;
            const vec2 place = on_screen(place_of(effect.bolt));
            const ImU32 tint = due.undone ? colour::red : due.late ? colour::amber : colour::text;
            if (due.undone || (due.late && effect.kind == Effect::Kind::hit))
                label(place, {0.5F, 0.5F}, colour::faded(tint, 1.4F - age), due.undone ? "undone" : "late");
            if (!due.undone) list.AddCircle(im(place), 8 + size * age, colour::faded(tint, 1 - 2.5F * age), 0, 2);
        }
        if (peer.desync)
            label(middle + vec2{0, half - gap}, {0.5F, 1}, colour::red,
                  fmt::format("Desync at tick {}", peer.desync->tick));
    }

    void draw_graph(const Rect& rect, const Peer& peer) const {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddRectFilled(im(rect.min), im(rect.max), colour::well, 4);
        const float window = static_cast<float>(peer.match.options().window), width = 1.0F / graph_frames;
        float left = 0;
        for (const auto& [depth, stalled] : frames_) {
            const ImVec2 foot = im(rect.at({left + width, 1}));
            if (stalled) list.AddRectFilled(im(rect.at({left, 0})), foot, colour::faded(colour::red, 0.4F));
            list.AddRectFilled(im(rect.at({left, 1 - depth / window})), foot, colour::blue);
            left += width;
        }
    }

    std::vector<Flash> flashes_;
    std::deque<std::pair<float, bool>> frames_; ///< Ticks replayed, and whether it stalled.
    legato::RollbackStats stats_;
};

class DuelTab : public GameTab {
public:
    explicit DuelTab(const GameSetup& setup) : sides_{setup}, weather_{setup.weather} {}
    ~DuelTab() override { say(sides_.player.summary()); }

    void play(LocalTime now, Rect rect, const Keys& keys) override {
        draw_sidebar(now, rect.cut_left(sidebar_width), keys);
        const auto key = [](bool down, Pad bit) { return down ? bit : Pad{}; };
        const Pad pad = key(keys.right < 0, pad_left) | key(keys.right > 0, pad_right) | key(keys.down < 0, pad_up) |
                        key(keys.down > 0, pad_down) | key(keys.space, pad_fire);
        sides_.advance(now, autopilot_ ? sides_.player.bot() : pad);

        const bool both = sides_.bot && sides_.bot->peer;
        if (const auto& peer = sides_.player.peer)
            screens_[0].draw("Your screen", rect.column(0, both ? 2 : 1), *peer, now);
        if (both) screens_[1].draw("The bot's screen", rect.column(1, 2), *sides_.bot->peer, now);
    }

    [[nodiscard]] std::string status() const override {
        const auto& peer = sides_.player.peer;
        if (!peer) return "waiting for an opponent at " + to_string(sides_.address);
        if (peer->match.peer(peer->self).status != legato::PeerStatus::playing) return "the opponent has dropped you";
        if (peer->match.peer(peer->other).status != legato::PeerStatus::playing) return "the opponent has left";
        return "two peers over UDP, " + to_string(sides_.address);
    }

private:
    void draw_sidebar(LocalTime now, const Rect& rect, const Keys& keys) {
        const Card card{"sidebar", rect, true};
        ImGui::PushItemWidth(control_width);
        if (weather_.draw(keys, space_left().size().x)) sides_.player.stall_until(now + WeatherBox::stall_length);
        sides_.player.set_link(weather_.link());

        heading("legato");
        slider("your delay", delays_[0], 0, 8, "%.0f ticks");
        hint("Input delay. Each tick of it makes rollbacks shorter, and your controls slower.");
        if (sides_.bot) slider("bot's delay", delays_[1], 0, 8, "%.0f ticks");
        checkbox("Smoothing", '2', keys, smoothing_);
        hint("Off, a rollback makes the opponent jump. Add delay to see it.");
        checkbox("Autopilot", 'b', keys, autopilot_);
        const bool cheat = button("Force a desync", 'x', keys, space_left().size().x);
        hint("Gives you a win in your own world only. The next checksum tells both peers.");
        ImGui::Dummy({0, 4});
        paragraph("Move with WASD or the arrows. Space fires at the opponent. Five hits win a round.");
        paragraph("An amber effect came late, in a replay.", colour::amber);
        paragraph("A red one was played and then undone.", colour::red);
        ImGui::PopItemWidth();

        apply(sides_.player.peer, delays_[0]);
        if (sides_.bot) apply(sides_.bot->peer, delays_[1]);
        if (auto& peer = sides_.player.peer; peer && cheat) {
            ++peer->world.fighters[peer->self].wins;
            for (World& world : peer->saved) ++world.fighters[peer->self].wins;
        }
    }

    void apply(std::optional<Peer>& peer, float delay) const {
        if (!peer) return;
        peer->match.set_input_delay(peer->self, std::lround(delay));
        // With a snap distance of 0, every correction is shown at once.
        if (smoothing_ == peer->present.options().smoothing.snap_distance.has_value())
            peer->present.set_smoothing({.snap_distance = smoothing_ ? std::nullopt : std::optional{0.0}});
    }

    Sides sides_;
    WeatherBox weather_;
    std::array<Screen, 2> screens_;
    std::array<float, 2> delays_{};
    bool smoothing_ = true, autopilot_ = false;
};

} // namespace

std::unique_ptr<GameTab> open_tab(const GameSetup& setup) { return std::make_unique<DuelTab>(setup); }

} // namespace playground::duel
