// The JSON that `irtt client -o` writes. An hour of it is hundreds of megabytes, so it is streamed, not built as a
// tree.

#include "formats/trace/draft.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace legato::formats {
namespace {

/// Times are in milliseconds.
struct RoundTrip {
    std::string lost;
    std::optional<double> sent_steady, sent_wall, down, both;
};

class RoundTripCollector final : public nlohmann::json_sax<nlohmann::json> {
public:
    explicit RoundTripCollector(std::string_view text) : text_{text} {}

    std::vector<RoundTrip> trips;

    bool null() override { return true; }
    bool binary(binary_t&) override { return true; }
    bool boolean(bool value) override { return word(value ? "true" : "false"); }
    bool string(string_t& value) override { return word(value); }
    bool number_integer(number_integer_t value) override { return number(static_cast<double>(value)); }
    bool number_unsigned(number_unsigned_t value) override { return number(static_cast<double>(value)); }
    bool number_float(number_float_t value, const string_t&) override { return number(value); }
    bool start_array(std::size_t) override { return enter(); }
    bool end_array() override { return leave(); }
    bool end_object() override { return leave(); }

    bool start_object(std::size_t) override {
        if (path_ == "/round_trips") {
            if (trips.size() == max_rows) fail(fmt::format("too many probes: the limit is {}", max_rows));
            trips.emplace_back();
        }
        return enter();
    }

    bool key(string_t& name) override {
        path_.resize(starts_.back());
        path_.append(1, '/').append(name);
        return true;
    }

    bool parse_error(std::size_t position, const std::string& token, const nlohmann::json::exception&) override {
        const std::string_view before = text_.substr(0, position - 1);
        fail(1 + static_cast<std::size_t>(std::ranges::count(before, '\n')),
             position > text_.size() ? "the JSON ends too soon; was irtt stopped before it finished writing?"
                                     : "this is not valid JSON, at " + excerpt(token));
    }

private:
    bool enter() {
        if (starts_.size() == 32) fail("this JSON is nested too deeply to be from irtt");
        starts_.push_back(path_.size());
        return true;
    }

    bool leave() {
        path_.resize(starts_.back());
        starts_.pop_back();
        return true;
    }

    bool word(std::string_view value) {
        if (!trips.empty() && path_ == "/round_trips/lost") trips.back().lost = value;
        return true;
    }

    bool number(double nanoseconds) {
        if (trips.empty()) return true;
        RoundTrip& trip = trips.back();
        const double ms = nanoseconds / 1e6;
        if (path_ == "/round_trips/timestamps/client/send/monotonic") trip.sent_steady = ms;
        if (path_ == "/round_trips/timestamps/client/send/wall") trip.sent_wall = ms;
        if (path_ == "/round_trips/delay/receive") trip.down = ms;
        if (path_ == "/round_trips/delay/rtt") trip.both = ms;
        return true;
    }

    std::string_view text_;
    std::string path_;                ///< The keys that lead to the present value.
    std::vector<std::size_t> starts_; ///< The length of `path_` where each open object or array began.
};

bool arrived(const RoundTrip& trip) { return !trip.lost.starts_with("true"); }

/// One-way delays hold the offset between the two hosts' clocks, and their drift. The round trip holds neither.
void correct_for_clocks(Draft& draft, const std::vector<RoundTrip>& trips) {
    draft.remove_drift();
    std::optional<double> fastest;
    for (const RoundTrip& trip : trips) {
        if (arrived(trip) && trip.both) fastest = std::min(fastest.value_or(*trip.both), *trip.both);
    }
    const double least = draft.least_delay();
    if (least >= 0 && least <= fastest.value_or(least)) return;
    draft.rebase(fastest.value_or(0) / 2);
    draft.assumptions.emplace_back("the two clocks differ, so the fastest packet took half of the fastest round trip");
}

} // namespace

Draft read_irtt(std::string_view text) {
    RoundTripCollector collector{text};
    nlohmann::json::sax_parse(text, &collector);
    const std::vector<RoundTrip>& trips = collector.trips;
    if (trips.empty()) fail("this JSON has no round_trips; the only JSON that is read is that of `irtt client -o`");

    const bool steady = std::ranges::all_of(trips, [](const RoundTrip& trip) { return trip.sent_steady.has_value(); });
    const bool one_way = std::ranges::all_of(trips, [](const RoundTrip& trip) { return trip.down || !arrived(trip); });
    Draft draft;
    std::size_t lost_up = 0;
    for (std::size_t index = 0; index < trips.size(); ++index) {
        const RoundTrip& trip = trips[index];
        const auto sent = steady ? trip.sent_steady : trip.sent_wall;
        if (!sent) fail(fmt::format("round_trips[{}] has no timestamps.client.send", index));
        if (trip.lost == "true_up") {
            ++lost_up;
        } else if (!arrived(trip)) {
            draft.add({*sent, std::nullopt});
        } else if (one_way || trip.both) {
            draft.add({*sent, one_way ? *trip.down : *trip.both / 2});
        } else {
            fail(fmt::format("round_trips[{}] is not lost, yet has no delay.rtt", index));
        }
    }
    if (draft.probes.empty()) fail("every probe was lost on its way to the server, so there is nothing to replay");
    draft.sort();
    draft.assumptions.emplace_back(one_way ? "snapshots travel from the irtt server to the client (its receive delay)"
                                           : "one way takes half of the round trip: the server gave no timestamps");
    if (lost_up > 0) {
        draft.assumptions.push_back(
            fmt::format("{} probes lost on the way up say nothing of the way down, and were left out", lost_up));
    }
    if (one_way) correct_for_clocks(draft, trips);
    return draft;
}

} // namespace legato::formats
