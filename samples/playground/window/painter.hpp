#pragma once

#include "samples/playground/game/rules.hpp"
#include "samples/playground/window/widgets.hpp"

#include <deque>
#include <span>

namespace playground {

[[nodiscard]] const char* name_of(Kind kind);
[[nodiscard]] ImU32 colour_of(Kind kind);

/// Draws the arena into a rectangle of the current card, back to front in the order of the calls.
class Painter {
public:
    static constexpr Duration trail_length = 450ms, shot_length = 350ms;

    /// At a zoom of 1 the whole arena fits. Closer, it keeps `focus` as near the middle as the walls allow.
    explicit Painter(const Rect& rect, vec2 focus = {}, float zoom = 1);
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;
    ~Painter() { list_.PopClipRect(); }

    void crowd(std::span<const legato::Pose> poses);
    /// The pillars, and the platform among `entities`.
    void scenery(std::span<const Entity> entities);
    /// Where an actor was drawn, `age` ago.
    void trail(const Entity& entity, Id self, Duration age);
    void shot(const Shot& shot, Id self, Duration age);
    void actors(std::span<const Entity> entities, Id self);
    void outlines(std::span<const Entity> entities, ImU32 colour, float thickness);
    /// Names an actor.
    void tag(const Actor& actor, const std::string& text, ImU32 colour);
    /// A notice across the top.
    void banner(const std::string& text, ImU32 colour);

    /// The place in the arena under the mouse, if that is over this picture.
    [[nodiscard]] std::optional<vec2> pointer() const;

private:
    [[nodiscard]] ImVec2 on_screen(vec2 place) const { return im(origin_ + place * scale_); }
    [[nodiscard]] std::array<ImVec2, 4> corners(const Actor& platform) const;

    ImDrawList& list_ = *ImGui::GetWindowDrawList();
    Rect rect_;
    float scale_; ///< Pixels in a metre.
    vec2 origin_{};
};

/// The last few frames of one picture. A dot for each shows, even in a still, how evenly things moved.
class Afterimage {
public:
    void add(LocalTime now, std::span<const Entity> entities, std::span<const Shot> shots);
    void draw(Painter& painter, Id self) const;

private:
    struct Frame {
        LocalTime time;
        std::vector<Entity> entities;
        std::vector<Shot> shots;
    };
    std::deque<Frame> frames_;
};

} // namespace playground
