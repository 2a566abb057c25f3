#include "samples/playground/window/painter.hpp"

namespace playground {
namespace {

using colour::faded;

struct Look {
    const char* name;
    ImU32 colour;
};

/// By Kind.
constexpr std::array<Look, 7> looks{{{"player", colour::text},
                                     {"chaser", colour::red},
                                     {"runner", colour::amber},
                                     {"napper", colour::lime},
                                     {"rider", colour::blue},
                                     {"blinker", colour::violet},
                                     {"platform", colour::blue}}};

ImU32 ink_of(const Entity& entity, Id self) {
    return entity.id == self ? colour::accent : colour_of(entity.actor.kind);
}

vec2 across(vec2 along) { return {-along.y, along.x}; }

} // namespace

const char* name_of(Kind kind) { return looks[static_cast<std::size_t>(kind)].name; }
ImU32 colour_of(Kind kind) { return looks[static_cast<std::size_t>(kind)].colour; }

Painter::Painter(const Rect& rect, vec2 focus, float zoom)
    : rect_{rect}, scale_{zoom * std::min(rect.size().x / arena_reach.x, rect.size().y / arena_reach.y) / 2} {
    const vec2 slack = glm::max(arena_reach - rect.size() / (2 * scale_), 0.0F);
    origin_ = rect.at({0.5F, 0.5F}) - glm::clamp(focus, -slack, slack) * scale_;

    list_.PushClipRect(im(rect.min), im(rect.max), true);
    list_.AddRectFilled(on_screen(-arena_reach), on_screen(arena_reach), colour::well, 6);
    constexpr int pitch = 3;
    for (int axis = 0; axis < 2; ++axis) {
        const int reach = static_cast<int>(arena_reach[axis]);
        for (int line = pitch - reach; line < reach; line += pitch) {
            vec2 from = -arena_reach, to = arena_reach;
            from[axis] = to[axis] = static_cast<float>(line);
            list_.AddLine(on_screen(from), on_screen(to), faded(colour::line, 0.4F));
        }
    }
}

void Painter::crowd(std::span<const legato::Pose> poses) {
    const ImU32 ink = faded(colour::rgb(0x6f7fa8), poses.size() > 3000 ? 0.3F : 0.45F);
    const ImVec2 solid = ImGui::GetFontTexUvWhitePixel();
    for (const auto& [position, rotation] : poses) {
        const vec2 centre{position.x, position.y};
        if (centre == vec2{}) continue; // A slot with no pose yet.
        const vec2 nose = 0.15F * vec2{1 - 2 * rotation.z * rotation.z, 2 * rotation.z * rotation.w};
        list_.PrimReserve(3, 3);
        for (const vec2 corner : {nose, 0.6F * across(nose) - nose, -0.6F * across(nose) - nose})
            list_.PrimVtx(on_screen(centre + corner), solid, ink);
    }
}

std::array<ImVec2, 4> Painter::corners(const Actor& platform) const {
    const vec2 x = platform_reach * direction(platform.heading), y = across(x), centre = platform.position;
    return {on_screen(centre + x + y), on_screen(centre - x + y), on_screen(centre - x - y), on_screen(centre + x - y)};
}

void Painter::scenery(std::span<const Entity> entities) {
    for (const vec2 pillar : pillars)
        list_.AddCircleFilled(on_screen(pillar), pillar_radius * scale_, colour::rgb(0x363d4e));
    for (const auto& [id, actor] : entities) {
        if (actor.kind != Kind::platform) continue;
        list_.AddConvexPolyFilled(corners(actor).data(), 4, colour::rgb(0x1f2b45));
        list_.AddPolyline(corners(actor).data(), 4, faded(colour::blue, 0.55F), ImDrawFlags_Closed, 1.5F);
    }
}

void Painter::trail(const Entity& entity, Id self, Duration age) {
    if (entity.actor.kind == Kind::platform) return;
    const ImU32 ink = faded(ink_of(entity, self), 0.9F - 0.8F * seconds(age) / seconds(trail_length));
    list_.AddCircleFilled(on_screen(entity.actor.position), std::max(0.07F * scale_, 1.3F), ink, 8);
}

void Painter::shot(const Shot& shot, Id self, Duration age) {
    const float left = 1 - seconds(age) / seconds(shot_length);
    if (left <= 0) return;
    const ImU32 ink = faded(shot.shooter == self ? colour::accent : colour::red, left);
    list_.AddLine(on_screen(shot.from), on_screen(shot.to), ink, 2);
    const float burst = (shot.fatal ? 2.0F : 0.8F) * (1.2F - left) * scale_;
    if (shot.victim) list_.AddCircle(on_screen(shot.to), burst, faded(colour::text, left), 0, 2);
}

void Painter::actors(std::span<const Entity> entities, Id self) {
    for (const Entity& entity : entities) {
        const Actor& actor = entity.actor;
        if (actor.kind == Kind::platform) continue;
        const ImU32 ink = ink_of(entity, self);
        const ImVec2 centre = on_screen(actor.position);
        const float radius = actor_radius * scale_, health = static_cast<float>(actor.health) / full_health;
        const vec2 nose = actor_radius * direction(actor.heading);
        list_.AddTriangleFilled(on_screen(actor.position + 1.65F * nose),
                                on_screen(actor.position + 0.7F * (nose + across(nose))),
                                on_screen(actor.position + 0.7F * (nose - across(nose))), ink);
        list_.AddCircleFilled(centre, radius, ink);
        if (health < 1) list_.AddCircleFilled(centre, radius * 0.8F * (1 - health), colour::well);
        if (entity.id == self) tag(actor, "you", ink);
    }
}

void Painter::outlines(std::span<const Entity> entities, ImU32 colour, float thickness) {
    for (const auto& [id, actor] : entities) {
        if (actor.kind == Kind::platform)
            list_.AddPolyline(corners(actor).data(), 4, colour, ImDrawFlags_Closed, thickness);
        else
            list_.AddCircle(on_screen(actor.position), actor_radius * scale_, colour, 0, thickness);
    }
}

void Painter::tag(const Actor& actor, const std::string& text, ImU32 colour) {
    label(vec(on_screen(actor.position - vec2{0, 1.6F * actor_radius})), {0.5F, 1}, colour, text);
}

void Painter::banner(const std::string& text, ImU32 colour) {
    const vec2 centre = rect_.at({0.5F, 0}) + vec2{0, 26};
    const vec2 reach = vec(ImGui::CalcTextSize(text.c_str())) / 2.0F + vec2{12, 6};
    list_.AddRectFilled(im(centre - reach), im(centre + reach), faded(colour::page, 0.9F), 6);
    list_.AddRect(im(centre - reach), im(centre + reach), colour, 6);
    label(centre, {0.5F, 0.5F}, colour, text);
}

std::optional<vec2> Painter::pointer() const {
    if (!ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) ||
        !ImGui::IsMouseHoveringRect(im(rect_.min), im(rect_.max)))
        return std::nullopt;
    return (vec(ImGui::GetMousePos()) - origin_) / scale_;
}

void Afterimage::add(LocalTime now, std::span<const Entity> entities, std::span<const Shot> shots) {
    frames_.push_back({now, {entities.begin(), entities.end()}, {shots.begin(), shots.end()}});
    while (now - frames_.front().time > Painter::trail_length) frames_.pop_front();
}

void Afterimage::draw(Painter& painter, Id self) const {
    for (const Frame& frame : frames_) {
        const Duration age = frames_.back().time - frame.time;
        for (const Entity& entity : frame.entities) painter.trail(entity, self, age);
        for (const Shot& shot : frame.shots) painter.shot(shot, self, age);
    }
}

} // namespace playground
