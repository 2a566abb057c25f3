#pragma once

#include "formats/osu/archive.hpp"
#include "samples/playground/window/widgets.hpp"

#include <legato/scroll.hpp>

#include <array>

namespace playground {

/// One chart under the three scroll algorithms, with each object's lifetime.
class ChartTab {
public:
    /// With no file, the built-in chart. Throws std::runtime_error if the file cannot be read.
    explicit ChartTab(const std::string& file);

    void draw(Rect rect, legato::Duration elapsed, const Keys& keys);

private:
    void open(const std::string& file);
    void show(std::size_t index);
    [[nodiscard]] const legato::formats::osu::Beatmap& map() const { return maps_[shown_]; }

    void draw_sidebar(const Rect& rect, const Keys& keys);
    void draw_field(const Rect& rect, legato::ScrollField& field) const;
    void draw_lifetimes(const Rect& rect, const legato::ScrollField& field) const;

    std::vector<legato::formats::osu::Beatmap> maps_;
    std::size_t shown_ = 0;
    std::array<legato::ScrollField, 3> fields_; ///< By ScrollAlgorithm.
    legato::GameTime first_, last_;
    legato::Playhead playhead_;
    float time_range_ms_ = 1200;
    FileBox file_box_;
};

} // namespace playground
