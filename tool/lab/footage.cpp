#include "tool/lab/footage.hpp"

#include <algorithm>
#include <numeric>

namespace legato::tool::lab {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t page_frames = 48'000; // About 13 minutes, and 2 MB.
constexpr Duration kept_step = 17ms;
constexpr Duration block_length = 4s; // A stall is kept with the block before its own, and the two after.

bool stands_still(const Playout& playout, std::size_t frame) {
    return playout.frames()[frame].shown == playout.frames()[frame - 1].shown;
}

/// The longest stall of each block, by the frame that it begins in.
struct Stall {
    std::size_t first = 0, frames = 0;
};

std::vector<Stall> stalls_by_block(const Playout& playout, std::size_t start, std::size_t block) {
    const std::size_t end = playout.frames().size();
    std::vector<Stall> stalls;
    for (std::size_t first = start; first < end; first += block) stalls.push_back({first});
    Stall stall;
    for (std::size_t frame = start; frame < end; ++frame) {
        if (!stands_still(playout, frame)) {
            stall = {};
            continue;
        }
        if (stall.frames++ == 0) stall.first = frame;
        if (Stall& worst = stalls[(stall.first - start) / block]; stall.frames > worst.frames) worst = stall;
    }
    return stalls;
}

/// Which blocks to keep: those around the longest stalls, until there is no more `room`.
std::vector<bool> choose_blocks(const std::vector<Stall>& stalls, std::size_t room) {
    std::vector<std::size_t> order(stalls.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
        return stalls[a].frames != stalls[b].frames ? stalls[a].frames > stalls[b].frames : a < b;
    });
    std::vector<bool> kept(stalls.size());
    std::size_t count = 0;
    for (const std::size_t worst : order) {
        if (count >= room) break;
        for (std::size_t i = std::max<std::size_t>(worst, 1) - 1; i < std::min(worst + 3, kept.size()); ++i) {
            if (!kept[i]) ++count;
            kept[i] = true;
        }
    }
    return kept;
}

} // namespace

Footage plan_footage(const Playout& holding, const sim::Route& route, Duration step, std::size_t networks) {
    const sim::Schedule& schedule = holding.schedule();
    const auto start = static_cast<std::size_t>(std::ranges::find(holding.frames(), true, &sim::FrameScore::scored) -
                                                holding.frames().begin());
    const auto block = static_cast<std::size_t>(block_length / step);
    const std::vector<Stall> stalls = stalls_by_block(holding, start, block);

    Footage footage;
    footage.stride = std::max<std::size_t>(static_cast<std::size_t>(kept_step / step), 1);
    if (const Stall worst = std::ranges::max(stalls, {}, &Stall::frames); worst.frames > 0)
        footage.worst_stall = schedule.frames[worst.first].time;

    const std::vector<bool> kept = choose_blocks(stalls, page_frames * footage.stride / networks / block);
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (!kept[i]) continue;
        const std::size_t first = start + i * block;
        if (i == 0 || !kept[i - 1]) footage.stretches.push_back({.first = first, .start = schedule.frames[first].time});
        footage.stretches.back().last = std::min(first + block, schedule.frames.size());
    }
    for (Stretch& stretch : footage.stretches)
        for (std::size_t frame = stretch.first; frame < stretch.last; frame += footage.stride)
            stretch.truth.push_back(route.at(schedule.frames[frame].time - schedule.min_delay));
    return footage;
}

void Footage::add(const Playout& playout) {
    for (Stretch& stretch : stretches) {
        Take& take = stretch.takes.emplace_back();
        for (std::size_t frame = stretch.first; frame < stretch.last; ++frame) {
            if (playout.glitch(frame)) take.glitches.push_back(frame - stretch.first);
            if ((frame - stretch.first) % stride != 0) continue;
            take.positions.push_back(playout.shown(frame).position);
            take.delays.push_back(playout.delay(frame));
        }
    }
}

} // namespace legato::tool::lab
