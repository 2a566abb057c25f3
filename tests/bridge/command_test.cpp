#include "tool/draw.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace legato::tool {
namespace {

/// What the command prints, then its error.
std::string drawn_for(const std::string& input, const DrawOptions& options = {}) {
    std::istringstream in{input};
    std::ostringstream out;
    try {
        run_draw(options, {.in = in, .out = out, .err = out});
    } catch (const formats::Failure& failure) {
        out << failure.what();
    }
    return out.str();
}

TEST(DrawCommand, AnswersEachFrameByBridgingOrHolding) {
    const std::string events =
        "F 0 0\nS 0 0 0 1 -2\nS 50000 50000 0.5 1 -2\nS 100000 100000 1 1 -2\nF 100000 1\nF 200000 2\n";
    std::istringstream answers{drawn_for(events)};
    std::string nothing;
    double time = 0, x = 0, y = 0, z = 0;
    answers >> nothing >> time >> x >> y >> z >> time >> x >> y >> z;
    EXPECT_EQ(nothing, "-");
    EXPECT_GT(time, 130'000);
    EXPECT_NEAR(x, time / 100'000, 1e-4);
    EXPECT_EQ(z, -2);
    EXPECT_TRUE(drawn_for(events, {.hold = true}).ends_with("\n100000 1.000000 1.000000 -2.000000\n"));
    EXPECT_TRUE(drawn_for(events, {.max_guess = 10}).ends_with("\n110000 1.100000 1.000000 -2.000000\n"));
}

TEST(DrawCommand, NamesTheLineAndCauseOfBadInput) {
    const std::pair<std::string, std::string> cases[] = {
        {"X 1 2", R"(expected "S local_us stamp_us x y z")"},
        {"S 1 2 3 4", "z is missing"},
        {"S 1 2 3 nan 5", "y must be a number"},
        {"S 1 2 1e99 4 5", "x must be a number"},
        {"S 1 2 3 4 5 6", "follows the six fields"},
        {"F 1 2 3", "follows the three fields"},
    };
    for (const auto& [line, cause] : cases) {
        const std::string output = drawn_for("F 0 0\n" + line);
        EXPECT_TRUE(output.starts_with("-\nstandard input:2: ")) << output;
        EXPECT_NE(output.find(cause), std::string::npos) << output;
    }
    EXPECT_EQ(drawn_for("", {.max_guess = -1}), "--max-guess takes 0 to 60000 ms, not -1");
}

} // namespace
} // namespace legato::tool
