#include <legato/batch/detail/announcements.hpp>

#include <algorithm>
#include <cstring>

namespace legato::detail::batch {
namespace {

constexpr std::size_t words_of_times = sizeof(Announcements::Times::at) / sizeof(float);
static_assert(words_of_times <= 7);

} // namespace

Announcements::Times Announcements::of(const Ring& ring, std::size_t slot) noexcept {
    const ConstCells cells = ring.spare();
    std::array<std::uint32_t, words_of_times> words{};
    for (std::size_t i = 0; i < words.size(); ++i)
        std::memcpy(&words[i], cells.pose(slot) + i * tile_width, sizeof(float));
    Times times{.count = cells.flags[slot]};
    std::memcpy(static_cast<void*>(times.at.data()), words.data(), sizeof words);
    return times;
}

void Announcements::put(Ring& ring, std::size_t slot, const Times& times) noexcept {
    const Cells cells = ring.spare();
    std::array<std::uint32_t, words_of_times> words{};
    std::memcpy(words.data(), times.at.data(), sizeof words);
    for (std::size_t i = 0; i < words.size(); ++i)
        std::memcpy(cells.pose(slot) + i * tile_width, &words[i], sizeof(float));
    cells.flags[slot] = static_cast<std::uint16_t>(times.count);
    if (times.count == 0) return;

    const GameTime last = times.at[times.count - 1];
    latest_ = earliest_ == never ? last : std::max(latest_, last);
    earliest_ = std::min(earliest_, times.at[0]);
}

Outcome Announcements::add(Ring& ring, std::size_t slot, GameTime time) noexcept {
    if (!ring.has_spare()) ring.take_spare();
    Times times = of(ring, slot);
    std::size_t place = 0;
    while (place < times.count && times.at[place] < time) ++place;
    if (place == times.at.size()) return Outcome::full;
    if (place < times.count && times.at[place] == time) return Outcome::duplicate;

    for (std::size_t i = times.at.size() - 1; i > place; --i) times.at[i] = times.at[i - 1];
    times.at[place] = time;
    times.count = std::min(times.count + 1, times.at.size());
    put(ring, slot, times);
    return time < latest_ ? Outcome::inserted : Outcome::added;
}

} // namespace legato::detail::batch
