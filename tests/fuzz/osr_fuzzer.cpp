#include "tests/fuzz/fuzzer.hpp"

#include "formats/osu/replay.hpp"

#include <legato/core/assert.hpp>

#include <algorithm>
#include <cmath>

namespace {

namespace osu = legato::formats::osu;

void check(const legato::formats::Result<osu::Replay>& replay) {
    if (!replay) {
        LEGATO_ASSERT(replay.error().file == "input" && !replay.error().cause.empty(), "an error names file and cause");
        return;
    }
    LEGATO_ASSERT(std::ranges::is_sorted(replay->frames, {}, &osu::ReplayFrame::time), "frames are in time order");
    for (const osu::ReplayFrame& frame : replay->frames)
        LEGATO_ASSERT(std::isfinite(frame.x) && std::isfinite(frame.y), "positions are finite");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input = legato::test::as_text(data, size);
    check(osu::parse_replay(input, "input"));
    // Few changes to a packed stream still unpack, so the text of the frames is tried directly too.
    check(osu::parse_replay_frames(input, "input", size % 2 == 0 ? osu::Replay::mania : osu::Replay::taiko));
    return 0;
}
