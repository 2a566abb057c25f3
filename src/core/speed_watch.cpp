#include <legato/core/detail/base/speed_watch.hpp>

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

// Fitted: chosen so that the recorded networks of docs/render-clock.md are seldom mistaken for a change of speed.
constexpr double clear_bend = 20; // In units of noise. A step scores about 6, however high it is.
constexpr Duration quick_proof = 140ms;
constexpr double calm_noise = 0.009; // Seconds. On a noisier link, a bend must last longer, by the square.
constexpr double rough_noise = 0.02; // On a link as noisy as this, bursts of loss can fake a steady beat.
constexpr double stall_share = 0.5;  // A line that is mostly one gap shows a stall.

// Not fitted.
constexpr Duration closest_entries = 30ms; // So the ring spans well over a second at any send rate.
constexpr double longest_line = 3;         // Seconds.
constexpr std::size_t fewest_entries = 4;
constexpr double least_noise = 0.001;  // Seconds. Stamps are often whole milliseconds.
constexpr double largest_noise = 0.05; // Seconds. More is a stall or a leap.
constexpr double noise_memory = 16;    // Entries.
constexpr double same_line = 5;        // In units of noise: nearer than this, two speeds cannot be told apart.
constexpr double same_speed = 0.015;   // Nor within this.
constexpr double slowest_told = 0.001;
constexpr double fastest_told = 16;
constexpr double fastest_untold = 4; // Times real time, or the told speed if that is more.
constexpr std::size_t beat_entries = 8;
constexpr double beat_tolerance = 0.3; // The packet rate may change by this share of the change of speed.

} // namespace

double SpeedWatch::Line::distance_from(double other) const noexcept {
    return count > 0 ? std::abs(speed - other) * seconds / noise : 0;
}

bool SpeedWatch::can_tell(double speed) noexcept {
    return is_number(speed) && (speed == 0 || (speed >= slowest_told && speed <= fastest_told));
}

void SpeedWatch::tell(double speed) noexcept {
    told_ = speed;
    measured_.reset();
    count_ = 0;
}

bool SpeedWatch::observe(const Reading& reading, bool may_drain) noexcept {
    if (!keep(reading)) return false;
    const auto [clearest, longest] = fit();
    if (adopt(clearest, may_drain)) {
        noise_ = entry(clearest.count - 1).noise;
        for (Entry& kept : entries_) kept.noise = noise_;
        count_ = clearest.count - 1; // The oldest may be from before the bend.
        return true;
    }
    if (measured_) refine(longest);
    return false;
}

const SpeedWatch::Entry& SpeedWatch::entry(std::size_t age) const noexcept {
    return entries_[(newest_ + entries_.size() - age) % entries_.size()];
}

bool SpeedWatch::keep(const Reading& reading) noexcept {
    ++readings_;
    if (count_ > 0) {
        const Duration gap = sub(reading.local, entry(0).local);
        if (gap < closest_entries) {
            if (gap < -from_seconds(longest_line)) count_ = 0; // The local clock was set back.
            return false;
        }
        const double miss = std::abs(to_seconds(sub(reading.server, entry(0).server)) - to_seconds(gap) * speed());
        noise_ += (std::min(miss, largest_noise) - noise_) / noise_memory;
    }
    newest_ = (newest_ + 1) % entries_.size();
    entries_[newest_] = {reading, readings_, noise_};
    count_ = std::min(count_ + 1, entries_.size());
    return true;
}

SpeedWatch::Lines SpeedWatch::fit() const noexcept {
    Lines lines;
    double x = 0, y = 0, xx = 0, xy = 0, yy = 0, doubt = 0, gap = 0, clearest = 0;
    for (std::size_t count = 1; count <= count_; ++count) {
        const Entry& oldest = entry(count - 1);
        const double local = to_seconds(sub(entry(0).local, oldest.local));
        const double server = to_seconds(sub(entry(0).server, oldest.server));
        if (local > longest_line && count > fewest_entries) break;
        x += local;
        y += server;
        xx += local * local;
        xy += local * server;
        yy += server * server;
        doubt = std::max(doubt, to_seconds(oldest.doubt));
        if (count > 1) gap = std::max(gap, to_seconds(sub(entry(count - 2).local, oldest.local)));
        if (count < fewest_entries) continue;

        const auto n = static_cast<double>(count);
        const double spread = xx - x * x / n, covariance = xy - x * y / n;
        if (spread <= 0) break;
        const double slope = covariance / spread;
        const double scatter = std::sqrt(std::max(yy - y * y / n - slope * covariance, 0.0) / (n - 2));
        // A few entries can lie straight by chance. The scatter about a line is about half of that between neighbours.
        lines.longest = {count, local, slope, std::max({scatter, oldest.noise / 2, least_noise}), doubt, gap};
        if (const double distance = lines.longest.distance_from(speed()); distance > clearest) {
            clearest = distance;
            lines.clearest = lines.longest;
        }
    }
    return lines;
}

// Packets come as often as before the bend, and only their stamps have changed pace. No queue does that.
bool SpeedWatch::kept_its_beat(const Line& line) const noexcept {
    const std::size_t bend = line.count - 1, earlier = std::min(bend + beat_entries, count_ - 1);
    if (earlier < bend + 2 || entry(bend).noise > rough_noise * std::max(speed(), 1.0)) return false;
    const auto beat = [this](std::size_t from, std::size_t to) {
        return static_cast<double>(entry(to).number - entry(from).number) /
               to_seconds(sub(entry(to).local, entry(from).local));
    };
    const auto change = [](double a, double b) { return 1 - std::min(a, b) / std::max(a, b); };
    return change(beat(earlier, bend), beat(bend, 0)) < beat_tolerance * change(speed(), std::max(line.speed, 0.0));
}

bool SpeedWatch::lasted(const Line& line, Duration patience) const noexcept {
    const double roughness = std::max(entry(line.count - 1).noise / (calm_noise * std::max(speed(), 1.0)), 1.0);
    return line.seconds >= to_seconds(patience) * roughness * roughness &&
           line.longest_gap < stall_share * line.seconds;
}

double SpeedWatch::fastest() const noexcept { return fastest_untold * std::max(told_, 1.0); }

bool SpeedWatch::adopt(const Line& line, bool may_drain) noexcept {
    const double change = std::abs(line.speed - speed());
    if (line.count == 0 || change <= std::max(caution_.least_change * speed(), same_speed) ||
        change * line.seconds <= 2 * line.doubt || line.seconds < to_seconds(quick_proof))
        return false;

    // The told speed is the likelier, so it takes less to go back to it.
    const bool as_told = line.distance_from(told_) < same_line && std::abs(line.speed - told_) < change / 2;
    if (line.distance_from(speed()) < (as_told ? clear_bend / 2 : clear_bend)) return false;
    const bool certain = kept_its_beat(line);
    if (as_told || (may_drain && !certain && line.speed > told_)) {
        const bool was_measured = measured();
        measured_.reset();
        return was_measured;
    }
    if (!lasted(line, certain ? quick_proof : caution_.patience)) return false;
    if (line.speed < -same_speed || line.speed > (1 + caution_.least_change) * fastest()) return false;
    measured_ = line.speed < same_speed ? 0 : std::min(line.speed, fastest());
    return true;
}

// The first line after a bend is short. Those that follow measure the same speed better.
void SpeedWatch::refine(const Line& line) noexcept {
    if (line.count == 0 || line.noise > entry(line.count - 1).noise + largest_noise / 2) return;
    const bool crossed = (line.speed > told_) != (*measured_ > told_);
    if (crossed || std::abs(line.speed - told_) < same_speed)
        measured_.reset();
    else if (*measured_ > 0)
        measured_ = line.speed < same_speed ? 0 : std::min(line.speed, fastest());
}

} // namespace legato::detail
