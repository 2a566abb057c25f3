#include "tests/fuzz/fuzzer.hpp"

#include "formats/motion.hpp"

#include <legato/core/blend.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace legato;
    const auto motion = formats::parse_motion(test::as_text(data, size), "input");
    if (!motion) {
        LEGATO_ASSERT(motion.error().file == "input" && !motion.error().cause.empty(), "an error names file and cause");
        return 0;
    }
    const std::vector<formats::Keyframe>& keyframes = motion->keyframes;
    LEGATO_ASSERT(keyframes.size() >= 2 && keyframes.front().time == Duration{}, "a motion starts at zero");
    for (std::size_t i = 0; i < keyframes.size(); ++i) {
        LEGATO_ASSERT(i == 0 || keyframes[i].time > keyframes[i - 1].time, "times rise");
        LEGATO_ASSERT(is_finite(keyframes[i].pose), "poses are finite");
    }
    return 0;
}
