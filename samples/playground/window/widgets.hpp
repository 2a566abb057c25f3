#pragma once

// The look of the window, and what its tabs share.

#include <legato/playback/playhead.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <imgui.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>

namespace playground {

using glm::vec2;

namespace colour {

constexpr ImU32 rgb(std::uint32_t hex) { return IM_COL32(hex >> 16U, hex >> 8U & 255U, hex & 255U, 255U); }

inline constexpr ImU32 page = rgb(0x101218), card = rgb(0x191c25), well = rgb(0x12141b), line = rgb(0x2b303d),
                       text = rgb(0xe9ebf1), muted = rgb(0x9aa1b2), accent = rgb(0x3ddbb8), blue = rgb(0x74a5ff),
                       violet = rgb(0xbd96ff), amber = rgb(0xf4b44c), red = rgb(0xff6b7d), pink = rgb(0xf58fd0),
                       lime = rgb(0xb5dd6b);

constexpr ImU32 faded(ImU32 colour, float opacity) {
    return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * glm::clamp(opacity, 0.0F, 1.0F)) << IM_COL32_A_SHIFT;
}

} // namespace colour

inline ImVec2 im(vec2 point) { return {point.x, point.y}; }
inline vec2 vec(ImVec2 point) { return {point.x, point.y}; }
inline float seconds(legato::Duration duration) { return static_cast<float>(legato::to_seconds(duration)); }

// In pixels.
inline constexpr float gap = 10, sidebar_width = 280, control_width = 160;

struct Rect {
    vec2 min{}, max{};

    [[nodiscard]] vec2 size() const { return max - min; }
    [[nodiscard]] vec2 at(vec2 share) const { return min + share * size(); }
    [[nodiscard]] Rect inset(float by) const { return {min + by, max - by}; }
    /// One of `count` equal columns, with gaps between.
    [[nodiscard]] Rect column(std::size_t index, std::size_t count) const {
        const float pitch = (size().x + gap) / static_cast<float>(count),
                    left = min.x + pitch * static_cast<float>(index);
        return {{left, min.y}, {left + pitch - gap, max.y}};
    }

    // Each of these cuts a strip and a gap off this one.
    Rect cut_left(float width) { return {{std::exchange(min.x, min.x + width + gap), min.y}, {min.x - gap, max.y}}; }
    Rect cut_top(float height) { return {{min.x, std::exchange(min.y, min.y + height + gap)}, {max.x, min.y - gap}}; }
    Rect cut_bottom(float height) {
        return {{min.x, max.y - height}, {max.x, std::exchange(max.y, max.y - height - gap)}};
    }
};

/// The keyboard in this frame, unless a text box has it.
struct Keys {
    std::string pressed; ///< Letters and digits that went down.
    int right = 0, down = 0;
    bool space = false;
    std::optional<std::string> dropped_file;

    [[nodiscard]] bool hit(char key) const { return pressed.find(key) != std::string::npos; }
};

/// Sets the fonts and colours. `density` is the screen's pixels for each of the window's.
void apply_theme(float density);

/// Widgets that are made while it lives go into a rounded panel, and drawing is clipped to it.
class Card {
public:
    Card(const char* id, const Rect& rect, bool scrolls = false);
    Card(const Card&) = delete;
    Card& operator=(const Card&) = delete;
    ~Card() { ImGui::EndChild(); }
};

/// What is left of the current card.
[[nodiscard]] Rect space_left();

void heading(const char* text);
void title(const std::string& text, ImU32 colour);
/// Wraps at the edge of the card.
void paragraph(const std::string& text, ImU32 colour = colour::muted);
/// Draws text so that the point at `anchor`, from {0, 0} to {1, 1} of its box, lies on `place`.
void label(vec2 place, vec2 anchor, ImU32 colour, const std::string& text);
/// A tooltip for the last widget.
void hint(const char* text);
void slider(const char* name, float& value, float least, float most, const char* format);

// These also answer to a key, which they show.
bool button(const char* name, char key, const Keys& keys, float width = 0);
void checkbox(const char* name, char key, const Keys& keys, bool& value);

/// A box for a file's path. It also takes a file that is dropped on the window, and shows why one could not be opened.
class FileBox {
public:
    /// `open` may throw std::exception.
    void draw(const char* prompt, const Keys& keys, const std::function<void(const std::string&)>& open);

private:
    char path_[1024] = {};
    std::string error_;
};

/// A row that pauses, reverses, sets the speed and scrubs. True if the playhead was touched.
/// `track` is set to the scrubber's place, for marks.
bool transport(legato::Playhead& playhead, legato::GameTime first, legato::GameTime last, const Keys& keys,
               Rect& track);

} // namespace playground
