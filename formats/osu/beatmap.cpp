#include "formats/osu/beatmap.hpp"

#include "formats/osu/md5.hpp"
#include "formats/osu/timing.hpp"
#include "formats/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace legato::formats::osu {
namespace {

constexpr std::size_t max_warnings = 100;
constexpr int first_lazer_version = 128; // From it on, a position keeps its fraction.
constexpr double latest_end = 1e12;      // In milliseconds. Only a slider's product can pass it.

enum class Shape : std::uint8_t { circle, slider, span };

/// A line of [HitObjects]. What it becomes depends on settings and timing, which may come later in the file.
struct ObjectLine {
    std::size_t line = 0;
    Shape shape = Shape::circle;
    std::int32_t sound = 0, spans = 1;
    double x = 0, start = 0, end = 0, length = 0;
};

class Reader {
public:
    explicit Reader(std::string_view name) : name_{name} {}

    Beatmap read(std::string_view text) {
        Lines lines{text};
        bool first = true;
        while (const auto line = lines.next()) {
            std::string_view content = trim(line->text);
            if (content.empty() || content.starts_with("//")) continue;
            if (section_ != "Metadata") content = trim(content.substr(0, content.find("//")));
            line_ = line->number;
            if (std::exchange(first, false) && read_header(content)) continue;
            read_line(content);
        }
        if (!recognised_) fail("this is not an osu! map: it has no \"osu file format\" line and no [HitObjects]");
        return finish();
    }

private:
    bool read_header(std::string_view content) {
        constexpr std::string_view magic = "osu file format v";
        if (!content.starts_with(magic)) return false;
        recognised_ = true;
        Fields fields{content.substr(magic.size())};
        const int version = fields.integer(0, "the format version");
        if (fields.bad())
            skip(fields.cause());
        else
            map_.version = version;
        offset_ = map_.version < 5 ? 24 : 0;
        return true;
    }

    void read_line(std::string_view content) {
        if (content.starts_with('[') && content.ends_with(']')) {
            section_ = content.substr(1, content.size() - 2);
            recognised_ = recognised_ || section_ == "HitObjects" || section_ == "General";
        } else if (section_ == "HitObjects" || section_ == "TimingPoints") {
            Fields fields{content};
            if (section_ == "HitObjects")
                read_object(fields);
            else
                timing_.read(fields, offset_);
            if (fields.bad()) return skip(fields.cause());
            if (section_ == "TimingPoints") ++timing_lines_;
            if (std::max(objects_.size(), timing_lines_) > max_beatmap_items)
                fail(line_, fmt::format("[{}] has more than the limit of {} lines", section_, max_beatmap_items));
        } else if (const std::size_t colon = content.find(':'); colon != std::string_view::npos) {
            read_setting(trim(content.substr(0, colon)), trim(content.substr(colon + 1)));
        }
    }

    void read_setting(std::string_view key, std::string_view value) {
        Fields fields{value, '\n'};
        const auto take = [&](auto& setting, auto read) {
            if (!fields.bad()) setting = read;
        };
        if (section_ == "Metadata") {
            if (key == "Title") map_.title = value;
            if (key == "Artist") map_.artist = value;
            if (key == "Creator") map_.creator = value;
            if (key == "Version") map_.difficulty = value;
        } else if (section_ == "Difficulty") {
            if (key == "CircleSize") take(circle_size_, fields.number(0, key));
            if (key == "SliderMultiplier") take(map_.slider_multiplier, std::clamp(fields.number(0, key), 0.4, 3.6));
            if (key == "SliderTickRate") take(tick_rate_, std::clamp(fields.number(0, key), 0.5, 8.0));
        } else if (section_ == "General" && key == "Mode") {
            take(mode_, fields.integer(0, key));
            mode_line_ = line_;
            if (fields.bad() && !mode_) mode_fault_ = fields.cause();
        }
        if (fields.bad()) skip(fields.cause());
    }

    void read_object(Fields& fields) {
        ObjectLine object{.line = line_, .x = fields.number(0, "x")};
        if (map_.version < first_lazer_version) object.x = std::trunc(object.x);
        fields.number(1, "y");
        object.start = object.end = fields.number(2, "the time") + offset_;
        const std::int32_t type = fields.integer(3, "the type");
        object.sound = fields.integer(4, "the hit sound");

        if ((type & 1) != 0) {
            object.shape = Shape::circle;
        } else if ((type & 2) != 0) {
            object.shape = Shape::slider;
            object.spans = std::max(fields.integer(6, "the number of spans"), 1);
            if (object.spans > 9000) fields.refuse("the slider has more than 9000 spans");
            if (fields.has(7)) object.length = std::max(fields.number(7, "the length"), 0.0);
        } else if ((type & (8 | 128)) != 0) {
            object.shape = Shape::span;
            const bool spinner = (type & 8) != 0;
            if (spinner || fields.has(5)) {
                if (!spinner) fields.cut(5, ':');
                object.end = std::max(object.start, fields.number(5, "the end time") + offset_);
            }
        } else {
            fields.refuse(fmt::format("type {} is no kind of object", type));
        }
        if (!fields.bad()) objects_.push_back(object);
    }

    void skip(std::string_view cause) {
        if (++skipped_ <= max_warnings) map_.warnings.push_back({name_, line_, fmt::format("line skipped: {}", cause)});
        if (skipped_ > max_beatmap_items)
            fail(line_, fmt::format("it has more than the limit of {} bad lines", max_beatmap_items));
    }

    [[nodiscard]] Mode supported_mode() const {
        if (!mode_ && !mode_fault_.empty()) fail(mode_line_, mode_fault_);
        const int mode = mode_.value_or(0);
        if (mode == 1 || mode == 3) return static_cast<Mode>(mode);
        const char* name = !mode_      ? "an osu!standard map, as it has no Mode line"
                           : mode == 0 ? "an osu!standard map"
                           : mode == 2 ? "an osu!catch map"
                                       : "an unknown kind of map";
        fail(mode_line_, fmt::format("this is {} (mode {}); only taiko and mania are supported", name, mode));
    }

    [[nodiscard]] double slider_duration(const ObjectLine& slider) const {
        const double beat = timing_.beat_at(slider.start), speed = timing_.slider_speed_at(slider.start);
        if (map_.mode == Mode::mania)
            return slider.spans * slider.length / (100 * map_.slider_multiplier * speed / beat);

        // The game truncates the result, so each of its roundings matters, and their order.
        constexpr auto taiko_scale = static_cast<double>(1.4F);
        const double distance = slider.length * taiko_scale * slider.spans;
        const double velocity = 100 * (map_.slider_multiplier * taiko_scale) / tick_rate_ * tick_rate_;
        return std::trunc(distance / velocity * (beat * (static_cast<double>(static_cast<float>(100 / speed)) / 100)));
    }

    [[nodiscard]] HitObject convert(const ObjectLine& line) const {
        HitObject object{.start = to_time(line.start), .end = to_time(line.end)};
        if (map_.mode == Mode::mania) {
            const auto columns = static_cast<float>(map_.columns);
            const float column = std::floor(static_cast<float>(line.x) / (512 / columns));
            object.column = static_cast<std::uint8_t>(std::clamp(column, 0.0F, columns - 1));
            if (line.shape != Shape::circle) object.kind = ObjectKind::hold;
        } else {
            constexpr std::int32_t whistle = 2, finish = 4, clap = 8;
            object.rim = (line.sound & (whistle | clap)) != 0;
            object.big = (line.sound & finish) != 0;
            if (line.shape != Shape::circle)
                object.kind = line.shape == Shape::slider ? ObjectKind::roll : ObjectKind::swell;
        }
        return object;
    }

    Beatmap finish() {
        map_.mode = supported_mode();
        map_.offset = to_time(offset_).time_since_epoch();
        if (map_.mode == Mode::mania) {
            map_.columns = static_cast<int>(std::nearbyint(std::clamp(static_cast<float>(circle_size_), 1.0F, 18.0F)));
            map_.stated_columns = map_.columns;
            // Past 10 keys, the game has two stages of equal width.
            if (map_.columns > 10) map_.columns -= map_.columns % 2;
        }
        timing_.finish(map_);

        const auto earlier = [](const ObjectLine& a, const ObjectLine& b) {
            return a.start != b.start ? a.start < b.start : a.line < b.line;
        };
        if (!std::is_sorted(objects_.begin(), objects_.end(), earlier))
            std::sort(objects_.begin(), objects_.end(), earlier);
        map_.objects.reserve(objects_.size());
        for (ObjectLine& object : objects_) {
            if (object.shape == Shape::slider) object.end += slider_duration(object);
            line_ = object.line;
            if (object.end > latest_end)
                skip("the slider lasts more than 30 years");
            else
                map_.objects.push_back(convert(object));
        }
        if (skipped_ > max_warnings)
            map_.warnings.push_back({name_, 0, fmt::format("{} more lines were skipped", skipped_ - max_warnings)});
        return std::move(map_);
    }

    std::string name_;
    Beatmap map_;
    Timing timing_;
    std::vector<ObjectLine> objects_;

    std::string_view section_ = "General";
    std::size_t line_ = 0, timing_lines_ = 0, skipped_ = 0;
    bool recognised_ = false;

    std::optional<int> mode_;
    std::size_t mode_line_ = 0;
    std::string mode_fault_;
    double offset_ = 0, circle_size_ = 5, tick_rate_ = 1;
};

} // namespace

const char* to_string(Mode mode) noexcept { return mode == Mode::taiko ? "taiko" : "mania"; }

const char* to_string(ObjectKind kind) noexcept {
    constexpr std::array names{"note", "hold", "roll", "swell"};
    return names[static_cast<std::size_t>(kind)];
}

Result<Beatmap> parse_beatmap(std::string_view bytes, std::string_view name) {
    return reading(name, [&] {
        Beatmap map = Reader{name}.read(decode_text(bytes));
        map.md5 = md5(bytes);
        return map;
    });
}

Result<Beatmap> read_beatmap(const std::filesystem::path& path) {
    const auto bytes = read_file(path, max_beatmap_bytes);
    return bytes ? parse_beatmap(bytes.value(), path.string()) : bytes.error();
}

} // namespace legato::formats::osu
