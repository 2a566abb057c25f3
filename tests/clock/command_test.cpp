#include "tool/clock.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace legato::tool {
namespace {

/// What the command prints, then its notes or its error.
std::string answer(const std::string& input, const ClockOptions& options = {.fixed_delay = 100}) {
    std::istringstream in{input};
    std::ostringstream out;
    try {
        run_clock(options, {.in = in, .out = out, .err = out});
    } catch (const formats::Failure& failure) {
        out << failure.what();
    }
    return out.str();
}

constexpr const char* events = "F 0 0\nS 1000 50000\nF 1000 1\nF 17000 2\n";
constexpr const char* answers = "-\n-50000\n-34000\n";

TEST(ClockCommand, AnswersEachFrame) {
    EXPECT_EQ(answer(events), answers);
    EXPECT_EQ(answer(""), "");
    EXPECT_EQ(answer("S -5 1700000000000000\nF -5 0\n"), "1699999999900000\n");
}

TEST(ClockCommand, ReadsEventsAsPeopleSaveThem) {
    EXPECT_EQ(answer("\xEF\xBB\xBF"
                     "F 0 0\r\n\r\n  s\t1000   50000 \r\nf 1000 1\rF 17000 2"),
              answers);
    std::string little = "\xFF\xFE", big = "\xFE\xFF";
    for (const char letter : std::string_view{events}) {
        little += {letter, '\0'};
        big += {'\0', letter};
    }
    EXPECT_EQ(answer(little), answers);
    EXPECT_EQ(answer(big), answers);
}

TEST(ClockCommand, NamesTheLineAndCauseOfBadInput) {
    const std::pair<std::string, std::string> cases[] = {
        {"X 1 2", R"(expected "S local_us stamp_us" or "F local_us frame_index")"},
        {"S 1", "stamp_us is missing"},
        {"S 1.5 2", "local_us must be a whole number"},
        {"S 1 9223372036854775807", "stamp_us must be a whole number"},
        {"F 1 2 3", "follows the three fields"},
        {std::string(1000, '7'), "longer than 256 characters"},
        {std::string(1000, '\0'), "longer than 256 characters"},
    };
    for (const auto& [line, cause] : cases) {
        const std::string output = answer("F 0 0\r\n\n" + line);
        EXPECT_TRUE(output.starts_with("-\nstandard input:3: ")) << output;
        EXPECT_NE(output.find(cause), std::string::npos) << output;
    }
}

TEST(ClockCommand, PassesItsSettingsOn) {
    const std::string start = "S 0 0\nF 0 0\n";
    EXPECT_EQ(answer(start, {.min_delay = 70.5}), "-70500\n");
    EXPECT_EQ(answer(start, {.max_delay = 20}), "-20000\n");
    EXPECT_EQ(answer(start + "F 90000 1\n", {.fixed_delay = 0, .extrapolation = 30}), "0\n30000\n");
}

TEST(ClockCommand, RefusesSettingsThatMakeNoSense) {
    EXPECT_EQ(answer(events, {.smoothness = -1}), "--smoothness takes 0 to 60000 ms, not -1");
    EXPECT_EQ(answer(events, {.min_delay = 50, .max_delay = 40}), "--max-delay is below --min-delay");
    EXPECT_TRUE(answer(events, {.smoothness = 5, .fixed_delay = 40}).starts_with("--fixed-delay leaves nothing"));
}

TEST(ClockCommand, PrintsItsFiguresOnRequest) {
    EXPECT_EQ(answer("S 0 0\nS 50000 50000\nS 50000 99000000\nF 50000 0\n", {.fixed_delay = 80, .stats = true}),
              "-30000\ndelay 80.0 ms, send interval 50.0 ms, jitter 0.0 ms, loss 0.0%\n"
              "snapshots 2, refused 1, stalls 0, jumps 0, restarts 0\n");
}

} // namespace
} // namespace legato::tool
