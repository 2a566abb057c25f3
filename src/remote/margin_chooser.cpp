#include <legato/remote/detail/margin_chooser.hpp>

#include <algorithm>
#include <cmath>

namespace legato::detail {
namespace {

constexpr double bin_scale = 0.0001;
constexpr double refresh = 0.1;
constexpr double t0 = 1.2;
constexpr double t1 = 4;
constexpr double t2 = 160;
constexpr double w0 = 0.25;
constexpr double w2 = 0.25;
constexpr double knee = 0.005;
constexpr double price = 1.0;
constexpr double stick = 0.022;
constexpr double prior = 0.1;
constexpr double icap = 0.035;
constexpr double blur = 0;
constexpr double pw = 1.0;
constexpr double lin = 0;
constexpr double mt = 30;
constexpr double pad = 0.0007;

double edge(std::size_t bin) { return bin_scale * double(bin * bin); }

} // namespace

bool MarginChooser::record(Duration overdue, Duration step) noexcept {
    const double bin = std::ceil(std::sqrt(std::max(to_seconds(overdue), 0.0) / bin_scale));
    if (bin >= bins) return false;
    fresh_.seconds[static_cast<std::size_t>(bin)] += to_seconds(step);
    fresh_.total += to_seconds(step);
    return fresh_.total >= refresh;
}

void MarginChooser::choose(Duration interval, Duration smoothness, Duration most) noexcept {
    const double ts[] = {t0, t1, t2}, ws[] = {w0, 1, w2};
    std::array<double, bins> shares{};
    for (std::size_t m = 0; m < memories; ++m) {
        Histogram& h = remembered_[m];
        const double kept = ts[m] / (ts[m] + fresh_.total);
        h.total = h.total * kept + fresh_.total;
        const double weight = ws[m] / (w0 + 1 + w2) / (h.total + prior * ts[m]);
        for (std::size_t b = 0; b < bins; ++b) {
            h.seconds[b] = h.seconds[b] * kept + fresh_.seconds[b];
            shares[b] += h.seconds[b] * weight;
        }
    }
    fresh_ = {};
    double carry = 0;
    for (auto& s : shares) {
        s += carry;
        carry = s * blur;
        s -= carry;
    }
    const double base = std::min(to_seconds(interval), icap) + knee;
    double covered = 0, best = 1e9, choice = 0;
    for (std::size_t b = 0; b < bins && edge(b) <= to_seconds(most); ++b) {
        covered += shares[b];
        double cost = (lin > 0 ? edge(b) * 0.06 / (base + mean_)
                               : 0.06 * std::log((base + edge(b)) / 0.06) * pw + (1 - pw) * edge(b)) -
                      price * 100 * to_seconds(smoothness) * covered +
                      stick * std::abs(edge(b) + pad - to_seconds(margin_));
        if (cost < best) best = cost, choice = edge(b);
    }
    n_ = std::min(n_ + 1, mt * 10);
    mean_ += (choice - mean_) / n_;
    margin_ = from_seconds(choice + pad);
}

} // namespace legato::detail
