#pragma once

// The [TimingPoints] of an .osu file. Internal to its reader.

#include "formats/osu/beatmap.hpp"
#include "formats/osu/fields.hpp"

#include <map>
#include <optional>

namespace legato::formats::osu {

/// Turns timing lines into tempo points and speed points. Times are in milliseconds.
class Timing {
public:
    /// Takes the next line of the file, or marks it as bad.
    void read(Fields& fields, double offset);
    /// Call it after the last line, and before the two below.
    void finish(Beatmap& map);

    [[nodiscard]] double beat_at(double time) const;
    [[nodiscard]] double slider_speed_at(double time) const;

private:
    struct Tempo {
        double beat;
        Meter meter;
    };
    struct Speed {
        double scroll = 1;
        bool kiai = false;
        bool operator==(const Speed&) const = default;
    };
    /// Adjacent lines with one time.
    struct Group {
        double time;
        std::optional<Tempo> tempo;
        Speed speed;
    };

    void close_group();
    [[nodiscard]] Speed speed_at(double time) const;

    std::optional<Group> group_;
    std::map<double, Tempo> tempos_;
    std::map<double, Speed> speeds_;
};

} // namespace legato::formats::osu
