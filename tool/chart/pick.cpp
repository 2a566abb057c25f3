#include "tool/chart/pick.hpp"

#include "formats/number.hpp"
#include "formats/text.hpp"
#include "tool/chart/text.hpp"
#include "tool/escape.hpp"

#include <fmt/format.h>

#include <istream>
#include <ostream>

namespace legato::tool::chart {
namespace {

using formats::lower_case;
using formats::osu::MapEntry;
using formats::osu::MapSet;
using Entries = std::vector<const MapEntry*>;

/// The entries that pass `test`. Those that cannot be read count only if no other passes.
Entries where(const MapSet& set, auto test) {
    Entries good, bad;
    for (const MapEntry& entry : set.entries)
        if (test(entry)) (entry.map ? good : bad).push_back(&entry);
    return good.empty() ? bad : good;
}

formats::Result<const MapEntry*> find(const MapSet& set, const std::string& file, std::string_view choice) {
    const auto number = formats::parse_integer(choice);
    if (number && *number >= 1 && *number <= std::ssize(set.entries))
        return &set.entries[static_cast<std::size_t>(*number - 1)];

    const std::string text = lower_case(formats::trim(choice));
    Entries found = where(set, [&](const MapEntry& e) { return e.map && lower_case(e.map->difficulty) == text; });
    if (found.empty() && !number)
        found = where(set, [&](const MapEntry& e) { return lower_case(e.name).find(text) != std::string::npos; });
    if (found.size() == 1) return found.front();
    return formats::Error{file, 0,
                          fmt::format("{} matches {} of its maps; give a number from 1 to {}", formats::excerpt(choice),
                                      found.empty() ? "none" : std::to_string(found.size()), set.entries.size())};
}

void list(const MapSet& set, const std::string& file, std::ostream& stream) {
    stream << fmt::format("Maps in {}:\n", escape_terminal(file));
    for (std::size_t i = 0; i < set.entries.size(); ++i) {
        const auto& [name, map] = set.entries[i];
        const std::string what =
            map ? fmt::format("{}, {}", describe_mode(map.value()), counted(map->objects.size(), "object"))
                : "cannot be shown: " + map.error().cause;
        stream << fmt::format("{:4}  {}\n      {}\n", i + 1, escape_terminal(name), escape_terminal(what));
    }
}

/// Null if the user gives no answer.
const MapEntry* ask(const MapSet& set, const std::string& file, const Console& console) {
    std::string answer;
    while (console.err << "Which map? " << std::flush && std::getline(console.in, answer) &&
           !formats::trim(answer).empty()) {
        const auto found = find(set, file, answer);
        if (found && found.value()->map) return found.value();
        console.err << escape_terminal((found ? found.value()->map.error() : found.error()).cause) << '\n';
    }
    return nullptr;
}

} // namespace

const MapEntry* pick_map(const MapSet& set, const ChartOptions& options, std::string_view replay_md5,
                         const Console& console) {
    if (options.map) {
        const auto found = find(set, options.file, *options.map);
        if (!found) list(set, options.file, console.err);
        return found.value();
    }
    const Entries played = where(set, [&](const MapEntry& e) { return e.map && e.map->md5 == lower_case(replay_md5); });
    if (!played.empty()) return played.front();
    const Entries good = where(set, [](const MapEntry& e) { return static_cast<bool>(e.map); });
    if (good.size() == 1) return good.front();

    const bool only_lists = !good.empty() && !console.interactive && !options.csv && !options.out && !options.replay;
    list(set, options.file, only_lists ? console.out : console.err);
    if (only_lists) {
        console.out << "Pick one with --map NUMBER or --map DIFFICULTY.\n";
        return nullptr;
    }
    if (good.empty()) throw formats::Failure{{options.file, 0, "none of its maps can be shown"}};
    if (const MapEntry* picked = console.interactive ? ask(set, options.file, console) : nullptr) return picked;
    throw formats::Failure{{options.file, 0,
                            fmt::format("{}; pick one with --map NUMBER or --map DIFFICULTY",
                                        options.replay ? "the replay is of none of its maps" : "it has several maps")}};
}

} // namespace legato::tool::chart
