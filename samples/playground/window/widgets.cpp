#include "samples/playground/window/widgets.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

namespace playground {
namespace {

constexpr float text_size = 15, title_size = 21;

/// Dear ImGui's own font stands in where there is none of these.
const char* find_font() {
    for (const char* path : {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
                             "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                             "/System/Library/Fonts/Supplemental/Arial.ttf", "C:/Windows/Fonts/segoeui.ttf"})
        if (std::error_code ignored; std::filesystem::exists(path, ignored)) return path;
    return nullptr;
}

std::string key_name(char key) { return {static_cast<char>(std::toupper(key))}; }

} // namespace

void apply_theme(float density) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.FontGlobalScale = 1 / density;
    const char* font = find_font();
    for (const float size : {text_size, title_size}) {
        if (font != nullptr)
            io.Fonts->AddFontFromFileTTF(font, size * density, nullptr, io.Fonts->GetGlyphRangesCyrillic());
        else
            io.Fonts->AddFontDefault()->Scale = density;
    }

    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {12, gap};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 6};
    style.WindowBorderSize = 0;
    style.ChildRounding = 8;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 4;
    style.ScrollbarSize = 10;

    const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
    };
    paint(colour::card, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
    paint(colour::rgb(0x222632), {ImGuiCol_Border});
    paint(colour::text, {ImGuiCol_Text});
    paint(colour::muted, {ImGuiCol_TextDisabled});
    paint(colour::line, {ImGuiCol_FrameBg, ImGuiCol_PopupBg, ImGuiCol_Separator});
    paint(colour::rgb(0x363d4e), {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Header});
    paint(colour::rgb(0x1f6f62),
          {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_TabActive});
    paint(colour::rgb(0x26917e), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab});
    paint(colour::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
}

Card::Card(const char* id, const Rect& rect, bool scrolls) {
    ImGui::SetCursorScreenPos(im(rect.min));
    ImGui::BeginChild(id, im(glm::max(rect.size(), 1.0F)), true,
                      scrolls ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
}

Rect space_left() {
    const vec2 corner = vec(ImGui::GetCursorScreenPos());
    return {corner, corner + glm::max(vec(ImGui::GetContentRegionAvail()), 1.0F)};
}

void heading(const char* text) {
    if (ImGui::GetCursorPosY() > 2 * gap) ImGui::Dummy({0, 4});
    paragraph(text, colour::accent);
}

void title(const std::string& text, ImU32 colour) {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[1]);
    paragraph(text, colour);
    ImGui::PopFont();
}

void paragraph(const std::string& text, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
}

void label(vec2 place, vec2 anchor, ImU32 colour, const std::string& text) {
    const vec2 corner = glm::floor(place - anchor * vec(ImGui::CalcTextSize(text.c_str())));
    ImGui::GetWindowDrawList()->AddText(im(corner), colour, text.c_str());
}

void hint(const char* text) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(22 * text_size);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void slider(const char* name, float& value, float least, float most, const char* format) {
    ImGui::SliderFloat(name, &value, least, most, format, ImGuiSliderFlags_AlwaysClamp);
    if (!(value >= least)) value = least; // "nan" can be typed.
}

bool button(const char* name, char key, const Keys& keys, float width) {
    const std::string text = fmt::format("{} ({})###{}", name, key_name(key), key);
    return ImGui::Button(text.c_str(), {width, 0}) || keys.hit(key);
}

void checkbox(const char* name, char key, const Keys& keys, bool& value) {
    label({space_left().max.x, space_left().min.y + ImGui::GetStyle().FramePadding.y}, {1, 0}, colour::muted,
          key_name(key));
    if (keys.hit(key)) value = !value;
    ImGui::Checkbox(name, &value);
}

void FileBox::draw(const char* prompt, const Keys& keys, const std::function<void(const std::string&)>& open) {
    ImGui::SetNextItemWidth(space_left().size().x);
    const bool entered =
        ImGui::InputTextWithHint("##file", prompt, path_, sizeof path_, ImGuiInputTextFlags_EnterReturnsTrue);
    hint("Type a path and press Enter, or drop the file on the window.");
    if (entered || keys.dropped_file) {
        error_.clear();
        try {
            if (const std::string path = keys.dropped_file.value_or(path_); !path.empty()) open(path);
        } catch (const std::exception& error) {
            error_ = error.what();
        }
    }
    if (!error_.empty()) paragraph(error_, colour::red);
}

bool transport(legato::Playhead& playhead, legato::GameTime first, legato::GameTime last, const Keys& keys,
               Rect& track) {
    const legato::Playhead before = playhead;
    if (button(playhead.paused ? "Play" : "Pause", 'p', keys, 84)) playhead.paused = !playhead.paused;
    ImGui::SameLine();
    if (button(playhead.rate < 0 ? "Forward" : "Reverse", 'r', keys, 100)) playhead = {playhead.time, -playhead.rate};
    ImGui::SameLine();
    ImGui::SetNextItemWidth(76);
    if (ImGui::BeginCombo("##speed", fmt::format("{}x", std::abs(playhead.rate)).c_str())) {
        for (const double speed : {0.1, 0.25, 0.5, 1.0, 2.0})
            if (ImGui::Selectable(fmt::format("{}x", speed).c_str()))
                playhead.rate = std::copysign(speed, playhead.rate);
        ImGui::EndCombo();
    }
    ImGui::SameLine();

    const Rect row = space_left();
    track = {row.min + vec2{6, 0}, {std::max(row.max.x - 76, row.min.x + 20), row.min.y + ImGui::GetFrameHeight()}};
    ImGui::InvisibleButton("##scrub", {track.max.x + 6 - row.min.x, track.size().y});
    const double length = legato::to_seconds(last - first);
    if (ImGui::IsItemActive()) {
        const float share = std::clamp((ImGui::GetMousePos().x - track.min.x) / track.size().x, 0.0F, 1.0F);
        playhead.time = first + legato::from_seconds(length * static_cast<double>(share));
        playhead.paused = true;
    }
    const float share = length > 0 ? std::clamp(seconds(playhead.time - first) / seconds(last - first), 0.0F, 1.0F) : 1;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddLine(im(track.at({0, 0.5F})), im(track.at({1, 0.5F})), colour::line, 5);
    list.AddLine(im(track.at({0, 0.5F})), im(track.at({share, 0.5F})), colour::faded(colour::accent, 0.5F), 5);
    list.AddCircleFilled(im(track.at({share, 0.5F})), 6, colour::accent);
    label({row.max.x, track.at({0, 0.5F}).y}, {1, 0.5F}, colour::muted,
          fmt::format("{:.2f} s", legato::to_seconds(playhead.time.time_since_epoch())));

    return playhead.time != before.time || playhead.rate != before.rate || playhead.paused != before.paused;
}

} // namespace playground
