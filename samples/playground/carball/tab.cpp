// The car-and-ball game in the window.

#include "samples/playground/carball/match.hpp"
#include "samples/playground/window/weather_box.hpp"

#include <deque>

namespace playground::carball {
namespace {

constexpr std::array car_colours{colour::blue, colour::amber};

/// Draws in metres into a rectangle of the current card.
class PitchPainter {
public:
    explicit PitchPainter(const Rect& rect) : origin_{rect.at({0.5F, 0.5F})} {
        const vec2 fit = rect.size() / (2.0F * (half_pitch + vec2{goal_depth + 0.5F, 0.5F}));
        scale_ = std::min(fit.x, fit.y);
    }

    void ground() const {
        list_.AddRectFilled(at(-half_pitch), at(half_pitch), colour::well, corner * scale_ * 1.7F);
        for (std::size_t car = 0; car < cars; ++car) {
            const float line = car == 0 ? -half_pitch.x - goal_depth : half_pitch.x;
            list_.AddRectFilled(at({line, -half_goal}), at({line + goal_depth, half_goal}),
                                colour::faded(car_colours[car], 0.2F));
        }
        list_.AddLine(at({0, -half_pitch.y}), at({0, half_pitch.y}), colour::line, 2);
        ring({}, 4, colour::line);
        for (const vec2 point : outline) list_.PathLineTo(at(point));
        list_.PathStroke(colour::muted, ImDrawFlags_Closed, 2);
    }

    void body(std::size_t index, const Body& body, bool ghost) const {
        const ImU32 tint = index == ball ? colour::text : car_colours[index], faint = colour::faded(tint, 0.4F);
        const vec2 ahead{std::cos(body.angle), std::sin(body.angle)}, side{-ahead.y, ahead.x};
        const auto point = [&](float x, float y) { return at(body.position + x * ahead + y * side); };
        if (index == ball) {
            list_.PathArcTo(at(body.position), ball_radius * scale_, 0, 6.1F, 32);
        } else {
            for (const vec2 sign : {vec2{1, 1}, vec2{-1, 1}, vec2{-1, -1}, vec2{1, -1}})
                list_.PathLineTo(point(sign.x * half_car.x, sign.y * half_car.y));
        }
        if (ghost) return list_.PathStroke(faint, ImDrawFlags_Closed, 1.5F);
        list_.PathFillConvex(tint);
        list_.AddTriangleFilled(point(0.8F, 0), point(0.15F, 0.4F), point(0.15F, -0.4F), colour::well);
    }

    void ring(vec2 centre, float radius, ImU32 tint) const {
        list_.AddCircle(at(centre), radius * scale_, tint, 48, 2);
    }

private:
    [[nodiscard]] ImVec2 at(vec2 place) const { return im(origin_ + place * scale_); }

    ImDrawList& list_ = *ImGui::GetWindowDrawList();
    vec2 origin_;
    float scale_ = 1; ///< Pixels in a metre.
};

class CarBallTab final : public GameTab {
public:
    explicit CarBallTab(const GameSetup& setup) : match_{setup}, weather_{setup.weather} {}

    void play(LocalTime now, Rect rect, const Keys& keys) override {
        if (autopilot_)
            match_.frame(now);
        else
            match_.frame(now, {static_cast<std::int8_t>(-keys.down), static_cast<std::int8_t>(keys.right), keys.space});

        std::erase_if(ripples_, [now](const Ripple& ripple) { return now - ripple.start > ripple_length; });
        for (const auto& thud : match_.client().thuds.events()) {
            if (thud.undone)
                std::erase_if(ripples_, [&](const Ripple& ripple) { return ripple.place == thud.event; });
            else
                ripples_.push_back({now - thud.age * tick_rate.interval(), thud.event});
        }
        draw_sidebar(rect.cut_left(sidebar_width), keys);
        draw_pitch(now, rect);
    }

    [[nodiscard]] std::string status() const override { return match_.status(); }

private:
    struct Ripple {
        LocalTime start;
        vec2 place;
    };
    static constexpr Duration ripple_length = 500ms;

    void draw_sidebar(const Rect& rect, const Keys& keys) {
        const Card card{"carball sidebar", rect, true};
        ImGui::PushItemWidth(control_width);
        if (weather_.draw(keys, space_left().size().x)) match_.connection().stall(WeatherBox::stall_length);
        match_.connection().set_link(weather_.link());

        heading("legato");
        checkbox("Smoothing", '2', keys, smoothing_);
        hint("Off, each correction snaps. Add delay, and watch the other car turn.");
        Client& client = match_.client();
        const bool smooths = std::get<legato::EaseOver>(client.present.options().smoothing.fade).duration > 0ms;
        if (smooths != smoothing_)
            client.present.set_smoothing(smoothing_ ? legato::SmoothingOptions{} : legato::no_smoothing);
        checkbox("Newest snapshot as a ghost", 'g', keys, ghosts_);
        hint("Every replay starts from the outlines.");
        checkbox("Let a bot drive", 'b', keys, autopilot_);

        heading("Prediction");
        const auto stats = client.predictor.stats();
        const Work& work = match_.work();
        paragraph(fmt::format("{} ticks past the newest snapshot\n{} replays for {} snapshots\n"
                              "{:.1f} physics steps a frame, at most {}\n{:.1f} copies of the world a frame\n"
                              "{} thuds: {} late, {} undone",
                              stats.ahead, stats.rollbacks, stats.snapshots, work.per_frame(work.steps),
                              work.most_steps, work.per_frame(work.copies), client.thuds.stats().played,
                              client.thuds.stats().late, client.thuds.stats().undone),
                  colour::text);
        ImGui::Dummy({0, 4});
        paragraph("Drive with WASD or the arrows, and boost with Space. Push the ball into the other car's goal.");
        ImGui::PopItemWidth();
    }

    void draw_pitch(LocalTime now, const Rect& rect) {
        const Card card{"carball pitch", rect};
        const Client& client = match_.client();
        if (!client.newest) return title("Waiting for the server", colour::muted);
        // The score is the server's, so that no goal is shown and then taken back.
        const std::size_t car = client.newest->car;
        const Pitch& truth = client.newest->pitch;
        title(fmt::format("You {} : {} Rival", truth.score[car], truth.score[1 - car]), car_colours[car]);

        const PitchPainter painter{space_left()};
        painter.ground();
        for (const Ripple& ripple : ripples_) {
            const float age = seconds(now - ripple.start) / seconds(ripple_length);
            painter.ring(ripple.place, ball_radius + 2 * age, colour::faded(colour::accent, 1 - age));
        }
        for (std::size_t i = 0; ghosts_ && i < truth.bodies.size(); ++i) painter.body(i, truth.bodies[i], true);
        client.present.for_each([&](std::size_t index, const Body& body) { painter.body(index, body, false); });
    }

    Match match_;
    WeatherBox weather_;
    std::deque<Ripple> ripples_;
    bool smoothing_ = true, ghosts_ = true, autopilot_ = false;
};

} // namespace

std::unique_ptr<GameTab> open_tab(const GameSetup& setup) { return std::make_unique<CarBallTab>(setup); }

} // namespace playground::carball
