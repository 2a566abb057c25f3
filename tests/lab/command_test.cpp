#include "formats/trace.hpp"
#include "sim/networks.hpp"
#include "tool/escape.hpp"
#include "tool/lab.hpp"
#include "tool/lab/advice.hpp"
#include "tool/lab/path.hpp"

#include "tests/support/reference.hpp"

#include <legato/core/blend.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <random>
#include <sstream>

namespace legato::test {
namespace {

namespace fs = std::filesystem;
namespace lab = tool::lab;
using namespace std::chrono_literals;
using testing::IsNotSubstring;
using testing::IsSubstring;
using tool::LabOptions;

struct Printed {
    std::string out, err;
};

Printed run(const LabOptions& options, bool interactive = false) {
    std::stringstream in, out, err;
    tool::run_lab(options, {.in = in, .out = out, .err = err, .interactive = interactive});
    return {out.str(), err.str()};
}

std::string refusal(const LabOptions& options) {
    try {
        run(options);
    } catch (const formats::Failure& failure) {
        return failure.what();
    }
    return "accepted";
}

lab::Results results_of(const LabOptions& options) {
    std::stringstream stream;
    const tool::Console console{stream, stream, stream};
    const tool::Progress progress{console};
    return lab::run(lab::set_up(options, progress), {.timed = false}, progress);
}

std::string content(const fs::path& path) { return formats::read_file(path, 16 * formats::mebibyte).value(); }

/// Each test works in an empty folder of its own.
class Lab : public testing::Test {
protected:
    Lab() {
        fs::create_directory(folder_);
        fs::current_path(folder_);
    }
    ~Lab() override {
        std::error_code ignored;
        fs::current_path(before_, ignored);
        fs::remove_all(folder_, ignored);
    }

    static std::string file(const std::string& name, const std::string& text) {
        std::ofstream{name, std::ios::binary} << text;
        return name;
    }

    /// A row every `step` ms.
    static std::string table(const std::string& name, std::string text, int seconds, int step,
                             const std::function<std::string(int)>& cells) {
        for (int ms = 0; ms <= 1000 * seconds; ms += step) text += '\n' + std::to_string(ms) + ',' + cells(ms);
        return file(name, text + '\n');
    }

    static std::string calm(const std::string& name = "calm.csv", int seconds = 10, int step = 10) {
        return table(name, "send_ms,delay_ms", seconds, step, [](int) { return "20"; });
    }

    /// Two metres a second, with an end too far away to be reached.
    static std::string line() { return file("line.csv", "t_ms,x,y\n0,0,0\n100000,200,0\n"); }

    static std::ptrdiff_t files() { return std::distance(fs::directory_iterator{"."}, {}); }

private:
    fs::path before_ = fs::current_path();
    fs::path folder_ = fs::temp_directory_path() / ("legato-lab-" + std::to_string(std::random_device{}()));
};

TEST_F(Lab, ACalmLinkGivesTheFiguresThatArithmeticDoes) {
    const lab::Table table = results_of({.traces = {calm()}, .motion = line()}).pooled;
    const lab::Figures &newest = table[0], &fixed = table[lab::fixed_policy];
    EXPECT_NEAR(newest.delay_ms, 25, 9) << "half a send interval, give or take the frames' phase";
    EXPECT_EQ(newest.bad_pct, 100);
    EXPECT_NEAR(fixed.delay_ms, 100, 0.01);
    EXPECT_EQ(fixed.bad_pct, 0);
    for (std::size_t i = 0; i < lab::extrapolated_policy; ++i) {
        EXPECT_NEAR(table[i].error_mm, 2 * table[i].delay_ms, 0.1) << lab::policies[i].id();
        EXPECT_NEAR(table[i].off_path_mm, 0, 0.05) << lab::policies[i].id();
    }
}

TEST_F(Lab, LegatosRowsAreTheBenchmarksScoresOfARenderClock) {
    const sim::Trace trace = sim::builtin_networks(7, 20s)[3];
    const std::string path = table("mobile.csv", "send_ms,delay_ms", 20, 10, [&](int ms) {
        const auto delay = trace.delay_at(std::chrono::milliseconds{ms});
        return delay ? std::to_string(lab::in_ms(*delay)) : "";
    });
    for (const auto& [fps, pacing] :
         {std::pair{60.0, sim::pacings[0]}, {59.94, sim::pacings[0]}, {144.0, sim::pacings[1]}}) {
        const lab::Table table = results_of({.traces = {path}, .send_rate = 60, .fps = fps}).networks[0].table;
        for (std::size_t i = lab::fixed_policy + 1; i < lab::extrapolated_policy; ++i) {
            const sim::Score score =
                sim::play({trace, TickRate{60}, pacing}, RenderClock{{.smoothness = lab::policies[i].smoothness}});
            EXPECT_EQ(table[i].delay_ms, score.delay_ms);
            EXPECT_EQ(table[i].bad_pct, score.bad_pct);
        }
    }
}

TEST_F(Lab, HermiteFollowsACircleAndExtrapolationBridgesLosses) {
    const std::string circle = table("circle.csv", "t_ms,x,y", 60, 5, [](int ms) {
        return std::to_string(std::cos(ms / 100.0)) + ',' + std::to_string(std::sin(ms / 100.0));
    });
    const lab::Table round = results_of({.traces = {calm()}, .motion = circle}).pooled;
    EXPECT_NEAR(round[lab::default_policy].off_path_mm, 1000 * 0.5 * 0.5 / 12, 3) << "a chord of half a radian";
    EXPECT_LT(round[lab::hermite_policy].off_path_mm, 1);

    const std::string lossy =
        table("lossy.csv", "send_ms,delay_ms", 10, 50, [](int ms) { return ms % 3000 == 2000 ? "" : "20"; });
    const lab::Table straight = results_of({.traces = {lossy}, .motion = line()}).pooled;
    EXPECT_LT(straight[lab::extrapolated_policy].error_mm, straight[lab::default_policy].error_mm);
    EXPECT_LT(straight[lab::extrapolated_policy].off_path_mm, 0.2);
}

TEST_F(Lab, TheAdvisedCapacityHoldsTheGreatestDelay) {
    // Stalls of a second push the clock to its greatest delay. A view that ran out would be drawn off the path.
    const std::string rough = table("rough.csv", "send_ms,delay_ms", 20, 10, [](int ms) {
        return std::to_string(20 + std::max(ms % 3000 < 1000 ? 1000 - ms % 3000 : 0, 0));
    });
    for (const double rate : {5.0, 128.0}) {
        const lab::Table table = results_of({.traces = {rough}, .motion = line(), .send_rate = rate}).pooled;
        for (std::size_t i = lab::fixed_policy + 1; i < lab::extrapolated_policy; ++i)
            EXPECT_LT(table[i].off_path_mm, 0.1) << lab::policies[i].id() << " at " << rate;
    }
}

TEST_F(Lab, TheFootageOfALongTraceHoldsItsWorstStall) {
    const std::string path =
        table("stall.csv", "send_ms,delay_ms", 200, 50, [](int ms) { return ms / 500 == 300 ? "" : "20"; });
    std::stringstream stream;
    const tool::Console console{stream, stream, stream};
    const lab::Setup setup = lab::set_up({.traces = {path}}, tool::Progress{console});
    const sim::Schedule schedule{setup.networks[0].trace, setup.send_rate, setup.pacing};
    const sim::Route route = sim::Route::through(setup.motion.keyframes);
    const lab::Playout playout{schedule, setup.send_rate, route, {}};

    lab::Footage whole = lab::plan_footage(playout, route, setup.pacing.step, 1);
    ASSERT_EQ(whole.stretches.size(), 1U);
    EXPECT_EQ(whole.stretches[0].last, schedule.frames.size());
    EXPECT_NEAR(to_seconds(whole.worst_stall.value().time_since_epoch()), 150, 0.1);

    lab::Footage shared = lab::plan_footage(playout, route, setup.pacing.step, 32);
    shared.add(playout);
    const lab::Stretch& last = shared.stretches.back();
    EXPECT_LT(last.truth.size(), 1000U);
    EXPECT_LT(last.start, GameTime{147s});
    EXPECT_EQ(last.takes[0].positions.size(), last.truth.size());
    EXPECT_GT(last.takes[0].glitches.size(), 20U);
}

TEST_F(Lab, WhatGuessesRidesOutALossOnAStraightLine) {
    const std::string lossy =
        table("lossy.csv", "send_ms,delay_ms", 20, 50, [](int ms) { return ms / 200 == 60 ? "" : "20"; });
    const lab::Table table = results_of({.traces = {lossy}, .motion = line()}).pooled;
    const sim::ScreenScore &held = table[lab::default_policy].screen, &bridged = table[lab::bridged_policy].screen;
    EXPECT_NEAR(table[lab::source_policy].screen.lag_ms, 100, 0.1);
    EXPECT_GT(held.glitch_pct, 1);
    EXPECT_LT(bridged.lag_ms, held.lag_ms / 2);
    for (const std::size_t policy : {lab::source_policy, lab::teeworlds_policy, lab::bridged_policy})
        EXPECT_LT(table[policy].screen.glitch_pct, 0.3) << lab::policies[policy].id();
}

TEST_F(Lab, PrintsTheTableAndTheAdviceAndWritesThePage) {
    const Printed printed = run({.traces = {calm("calm.csv", 30)}, .entities = 7});
    for (const char* part : {"runner (synthetic)", "delay  bad frames  position error", "cost per entity",
                             "newest snapshot", "fixed 100 ms", "Hermite", "extrapolated", "bridging", "Teeworlds",
                             "lag    glitches", "legato::RenderClock", "legato-lab.html"})
        EXPECT_PRED_FORMAT2(IsSubstring, part, printed.out);
    EXPECT_EQ(printed.err, "");
    EXPECT_PRED_FORMAT2(IsSubstring, "<title>calm ", content("legato-lab.html"));
    EXPECT_EQ(files(), 2);
}

TEST_F(Lab, CsvIsOnlyTheTableAndRepeatsExactly) {
    const std::string csv = run({.send_rate = 5, .fps = 10, .csv = true}).out;
    EXPECT_TRUE(csv.starts_with("trace,policy,delay_ms,bad_pct,wobble_pct,error_mm,off_path_mm,lag_ms,glitch_pct,"
                                "screen_wobble_pct,stray_ms\nsynthetic-wired,newest,"))
        << csv;
    EXPECT_EQ(std::ranges::count(csv, '\n'), 1 + 6 * std::ssize(lab::policies));
    EXPECT_EQ(csv, run({.send_rate = 5, .fps = 10, .entities = 5, .csv = true}).out);
    EXPECT_NE(csv, run({.send_rate = 5, .fps = 10, .csv = true, .seed = 2}).out);
    EXPECT_EQ(files(), 0);
}

TEST_F(Lab, TracesOfOneNameAreToldApart) {
    fs::create_directory("b");
    EXPECT_PRED_FORMAT2(IsSubstring, "\ncalm (2),newest,",
                        run({.traces = {calm(), calm("b/calm.csv")}, .csv = true}).out);
}

TEST_F(Lab, SaysWhatItAssumedAndHowToRecordBetter) {
    const std::string ping = file("ping.txt", "Reply from a: bytes=32 time=30ms\nReply from a: bytes=32 time=40ms\n");
    const Printed printed = run({.traces = {ping}, .entities = 1});
    for (const char* part : {"half of the round trip", "repeats for 30 s"})
        EXPECT_PRED_FORMAT2(IsSubstring, part, printed.out);
    for (const char* part :
         {"warning: ping.txt: the probes are too sparse", "too few probes", "ping -D -i 0.02 -c 6000"})
        EXPECT_PRED_FORMAT2(IsSubstring, part, printed.err);

    const Printed csv = run({.traces = {ping}, .send_rate = 100, .csv = true});
    for (const char* part : {"assumed: ping: one way takes half", "irtt client -i 10ms"})
        EXPECT_PRED_FORMAT2(IsSubstring, part, csv.err);
}

TEST_F(Lab, ShowsProgressOnlyOnATerminal) {
    const std::string err = run({.traces = {calm("calm.csv", 30)}, .fps = 10, .csv = true}, true).err;
    EXPECT_PRED_FORMAT2(IsSubstring, "\rReplaying 50%", err);
    EXPECT_TRUE(err.ends_with("   \r")) << "the line is wiped";
}

TEST_F(Lab, RefusesWhatIsPastALimit) {
    const std::string hours = calm("hours.csv", 4 * 3600, 3'600'000);
    fs::resize_file(file("huge.csv", ""), formats::max_trace_bytes + 1);
    for (const auto& [options, cause] : std::initializer_list<std::pair<LabOptions, const char*>>{
             {{.send_rate = 0.5}, "--send-rate is 0.5, but must be from 1 to 240"},
             {{.send_rate = 241}, "--send-rate is 241"},
             {{.fps = 0}, "--fps is 0, but must be from 10 to 1000"},
             {{.fps = 1e9}, "--fps is"},
             {{.entities = 0}, "--entities is 0"},
             {{.entities = 100'001}, "must be from 1 to 100000"},
             {{.send_rate = 240, .entities = 100'000}, "at this send rate the limit is 54054"},
             {{.traces = std::vector<std::string>(33, hours)}, "too many traces"},
             {{.traces = {hours}, .fps = 300}, "too much to replay"},
             {{.traces = std::vector<std::string>(5, hours)}, "too much to replay"},
             {{.traces = {"huge.csv"}}, "huge.csv: the file is too large"},
             {{.motion = "huge.csv"}, "the limit is 64 MiB"},
         }) {
        EXPECT_PRED_FORMAT2(IsSubstring, cause, refusal(options));
    }
}

TEST_F(Lab, AnErrorLeavesAnEarlierReportWhole) {
    const std::string trace = calm(), text = content(trace);
    const std::string late = file("late.csv", "send_ms,delay_ms\n0,60000\n10000,60000\n");
    file("legato-lab.html", "earlier");
    for (const auto& [options, cause] : std::initializer_list<std::pair<LabOptions, const char*>>{
             {{.traces = {trace, "absent.csv"}}, "absent.csv: "},
             {{.traces = {trace, late}, .entities = 1}, "late: no snapshot arrives"},
             {{.traces = {trace}, .motion = trace}, "not a motion"},
             {{.traces = {trace}, .out = "./calm.csv"}, "it is one of the inputs"},
             {{.traces = {trace}, .out = "."}, "it is a folder"},
             {{.traces = {trace}, .out = "absent/page.html"}, "there is no folder absent"},
         }) {
        EXPECT_PRED_FORMAT2(IsSubstring, cause, refusal(options));
    }
    EXPECT_EQ(content("legato-lab.html"), "earlier");
    EXPECT_EQ(content(trace), text);
    EXPECT_EQ(files(), 3);
}

TEST_F(Lab, SurvivesOddTracesAtTheEndsOfEachRange) {
    const std::string still = file("still.csv", "t_ms,x,y\n0,1e6,0\n0.001,1e6,0\n");
    for (const char* rows :
         {"0,0\n0.001,0\n", "0,0\n6000,0\n", "0,\n4000,\n5000,0\n6000,\n", "0,1\n100,9000\n200,\n9000,1\n"}) {
        const std::string trace = file("odd.csv", std::string{"send_ms,delay_ms\n"} + rows);
        for (const auto& [rate, fps] : {std::pair{1.0, 10.0}, {240.0, 10.0}, {1.0, 200.0}}) {
            const std::string out =
                run({.traces = {trace}, .motion = still, .send_rate = rate, .fps = fps, .entities = 1}).out;
            for (const char* word : {"nan", "inf"}) EXPECT_PRED_FORMAT2(IsNotSubstring, word, out) << rows;
        }
    }
}

TEST_F(Lab, AFilesNameStaysText) {
    const std::string trace = calm("=1+1,\"<b>'\x1b\xFF.csv");
    const Printed printed = run({.traces = {trace}, .entities = 1, .out = "page.html", .csv = true});
    EXPECT_PRED_FORMAT2(IsSubstring, "\n\"'=1+1,\"\"<b>'\\x1b\uFFFD\",newest,", printed.out);
    EXPECT_PRED_FORMAT2(IsNotSubstring, "<b>", content("page.html"));
    EXPECT_PRED_FORMAT2(IsNotSubstring, "\x1b", printed.err + run({.traces = {trace}, .entities = 1}).out);
}

TEST(Escape, EachPlaceGetsItsOwn) {
    EXPECT_EQ(tool::escape_html("<a b=\"&\">'"), "&lt;a b=&quot;&amp;&quot;&gt;&#39;");
    EXPECT_EQ(tool::escape_script_json(R"(["</script><!--"])"), R"(["\u003c/script>\u003c!--"])");
    for (const char* formula : {"=A1", "+1", "-1", "@x", " =A1"})
        EXPECT_EQ(tool::escape_csv(formula), std::string{'\''} + formula);
    EXPECT_EQ(tool::escape_terminal("a\r\n\u009B\xC3"), "a\\x0d\\x0a\\u009b\uFFFD");
}

TEST(Path, PlaysBackwardAtItsEndAndNeverJumps) {
    const formats::Motion motion = lab::builtin_motion(3);
    const lab::Path path{motion};
    EXPECT_EQ(path.pose_at(GameTime{70s}), path.pose_at(GameTime{50s}));
    for (GameTime time{}; time < GameTime{130s}; time += 100ms)
        ASSERT_LT(distance_between(path.pose_at(time), path.pose_at(time + 10ms)), 0.056);
    EXPECT_NEAR(distance_between(path.body_at(GameTime{1s}).velocity, Vec3{}), 5.5, 0.01);
}

/// Fixed 100 ms and then the knob's five settings, as {lag, glitches}. The other views gain nothing.
lab::Table table_of(std::initializer_list<std::pair<double, double>> rows) {
    lab::Table table{};
    std::size_t i = lab::fixed_policy;
    for (const auto& [lag, glitches] : rows)
        table[i++] = {.off_path_mm = 5, .screen = {.lag_ms = lag, .glitch_pct = glitches}};
    table[lab::hermite_policy] = table[lab::extrapolated_policy] = table[lab::default_policy];
    table[lab::bridged_policy].screen = {.lag_ms = 30, .glitch_pct = 50};
    return table;
}

lab::Advice advise(const lab::Table& table) { return lab::advise(table, TickRate{20}, 1000); }

TEST(Advice, PicksTheLeastLagThatIsSmoothEnough) {
    constexpr std::size_t usual = lab::default_policy;
    EXPECT_EQ(advise(table_of({{110, 2}, {40, 5}, {50, 4}, {60, 3}, {70, 2}, {90, 1}})).policy, usual + 1);
    EXPECT_EQ(advise(table_of({{110, 0}, {40, 2}, {50, 0.4}, {60, 0.2}, {70, 0}, {90, 0}})).policy, usual - 1);
    EXPECT_EQ(advise(table_of({{110, 0}, {58, 0}, {59, 0}, {60, 0}, {61, 0}, {62, 0}})).policy, usual);
}

TEST(Advice, AdmitsWhenNothingBeatsTheFixedDelay) {
    const lab::Advice advice = advise(table_of({{110, 2}, {40, 6}, {50, 5}, {60, 4}, {70, 3}, {150, 1}}));
    EXPECT_EQ(advice.policy, lab::default_policy);
    EXPECT_PRED_FORMAT2(IsSubstring, "No setting", advice.reasons.front());
}

TEST(Advice, TheMarkedPolicyIsTheOneThatItsCodeBuildsAndThatCodeIsCompiled) {
    const auto expect_in = [](const lab::Table& table, std::size_t policy, const char* sample) {
        const lab::Advice advice = advise(table);
        EXPECT_EQ(advice.policy, policy) << sample;
        EXPECT_PRED_FORMAT2(IsSubstring, "// [advice]\n" + advice.code + "// [/advice]",
                            content(fs::path{LEGATO_ROOT} / "samples/docs" / sample));
    };
    lab::Table table = table_of({{110, 0}, {60, 0}, {60, 0}, {60, 0}, {60, 0}, {60, 0}});
    expect_in(table, lab::default_policy, "batch_lab_advice.cpp");
    table[lab::hermite_policy].off_path_mm = 1;
    table[lab::extrapolated_policy].screen = {.lag_ms = 50, .glitch_pct = 1};
    expect_in(table, lab::hermite_policy, "lab_hermite.cpp");
    table[lab::extrapolated_policy].screen.glitch_pct = 0.1;
    expect_in(table, lab::extrapolated_policy, "lab_extrapolated.cpp");
    table[lab::bridged_policy].screen.glitch_pct = 0.2;
    expect_in(table, lab::bridged_policy, "lab_bridged.cpp");
}

TEST(Advice, NeverMixesTheSmoothnessOfOneRowWithTheViewOfAnother) {
    lab::Table table = table_of({{110, 2}, {40, 5}, {50, 4}, {60, 3}, {70, 2}, {90, 1}});
    table[lab::hermite_policy].off_path_mm = 1;
    const lab::Advice advice = advise(table);
    EXPECT_EQ(advice.policy, lab::default_policy + 1);
    EXPECT_PRED_FORMAT2(IsSubstring, "smoothness{39}", advice.code);
    EXPECT_PRED_FORMAT2(IsSubstring, "PoseBatch", advice.code);
}

TEST(LabConformance, TheFixedDelayScoresAsTheBenchmarksOwnDoes) {
    LEGATO_NEED_REFERENCE("playout/peers.csv");
    std::vector<std::string> traces;
    for (const auto& entry : fs::directory_iterator{reference_path("playout/net")})
        if (entry.path().extension() == ".csv") traces.push_back(entry.path().string());
    const std::vector<Row> peers = read_reference("playout/peers.csv");
    const auto row = std::ranges::find_if(
        peers, [](const Row& peer) { return peer.text("policy") == "fixed-100ms" && peer.text("pacing") == "steady"; });
    ASSERT_NE(row, peers.end());

    const lab::Figures slow = results_of({.traces = traces, .send_rate = 20}).pooled[lab::fixed_policy];
    const lab::Figures fast = results_of({.traces = traces, .send_rate = 60}).pooled[lab::fixed_policy];
    // The two are written from one description, which leaves open how the clock steers within its 2%.
    EXPECT_NEAR(std::sqrt(slow.delay_ms * fast.delay_ms), row->number("delay_ms"), 0.5);
    EXPECT_NEAR((slow.bad_pct + fast.bad_pct) / 2, row->number("bad_pct"), 0.05);
}

} // namespace
} // namespace legato::test
