#include "formats/file.hpp"
#include "formats/osu/chart.hpp"
#include "formats/osu/md5.hpp"
#include "tool/chart.hpp"

#include "tests/chart/files.hpp"
#include "tests/replay/osr_file.hpp"
#include "tests/scroll/helpers.hpp"
#include "tests/support/reference.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace legato::test {
namespace {

namespace fs = std::filesystem;
namespace osu = formats::osu;
using testing::IsNotSubstring;
using testing::IsSubstring;

struct Printed {
    std::string out, err; ///< A failure ends `err`, after "error: ".
};

/// With `typed`, it runs as at a terminal.
Printed run(const tool::ChartOptions& options, const std::optional<std::string>& typed = {}) {
    std::stringstream in{typed.value_or("")}, out, err;
    try {
        tool::run_chart(options, {.in = in, .out = out, .err = err, .interactive = typed.has_value()});
    } catch (const formats::Failure& failure) {
        err << "error: " << failure.what();
    }
    return {out.str(), err.str()};
}

/// Runs in a folder of its own, which holds a.osu and set.osz.
class ChartCommand : public testing::Test {
protected:
    void SetUp() override {
        fs::create_directory(folder_);
        fs::current_path(folder_);
        save("a.osu", mania);
        save("set.osz", zip_of({{"x [Easy].osu", OsuFile{.mode = 0}.text()},
                                {"x [Hard].osu", mania},
                                {"x [Harder].osu", OsuFile{.mode = 1}.text()}}));
    }
    void TearDown() override {
        fs::current_path(before_);
        fs::remove_all(folder_);
    }

    static std::string save(const std::string& name, const std::string& bytes) {
        std::ofstream{name, std::ios::binary} << bytes;
        return name;
    }
    static std::string page() { return formats::read_file("legato-chart.html", formats::mebibyte).value(); }

    const std::string mania = OsuFile{.settings = "[Metadata]\nTitle:Song\nArtist:Band\nCreator:Me\nVersion:Hard",
                                      .timing = "0,500\n2500,-50,4,1,0,100,0\n",
                                      .objects = "0,0,1000,128,0,4000:0\n300,0,3000,1,0\n"}
                                  .text();

private:
    fs::path before_ = fs::current_path();
    fs::path folder_ = fs::temp_directory_path() / ("legato-chart-" + std::to_string(std::random_device{}()));
};

TEST_F(ChartCommand, PrintsASummaryAndWritesThePage) {
    const Printed printed = run({.file = "a.osu"});
    EXPECT_EQ(printed.err, "");
    EXPECT_EQ(printed.out, R"(Map        Band - Song [Hard]
File       a.osu
Mapper     Me
Mode       mania, 4 columns
Objects    2 (1 note, 1 hold), from 0:01.000 to 0:04.000
Tempo      120 BPM
Speed      1x to 2x, in 2 control points; 1x is a beat of 500 ms
Scrolling  sequential, time range 1500 ms, scroll length 1000, origin offset 40
In sight   1060 to 1560 ms before the hit
Page       legato-chart.html
)");
    EXPECT_PRED_FORMAT2(IsSubstring, "<h1>Band - Song [Hard]</h1>", page());
}

TEST_F(ChartCommand, ThePageNamesItsInputsWithoutTheirFolders) {
    fs::create_directory("private");
    const std::string bad_line = OsuFile{.columns = "13", .objects = "oops\n"}.text();
    const std::string replay = fs::absolute(save("private/r.osr", OsrFile{}.bytes())).string();
    for (const std::string& file :
         {save("private/m.osu", bad_line), save("private/s.osz", zip_of({{"m.osu", bad_line}}))}) {
        const Printed printed = run({.file = fs::absolute(file).string(), .replay = replay});
        EXPECT_PRED_FORMAT2(IsSubstring, "private", printed.err);
        EXPECT_PRED_FORMAT2(IsNotSubstring, "private", page());
        for (const char* named : {"<dd>m.osu</dd>", ">m.osu:11: line skipped", ">r.osr: this replay is of another map"})
            EXPECT_PRED_FORMAT2(IsSubstring, named, page());
    }
}

TEST_F(ChartCommand, WarnsThatAnOddKeyCountAboveTenLosesAColumn) {
    EXPECT_PRED_FORMAT2(IsSubstring, "asks for 13 keys, which osu! plays as two stages of 6; so it has 12 columns",
                        run({.file = save("odd.osu", OsuFile{.columns = "13"}.text())}).err);
    for (const char* keys : {"9", "12"})
        EXPECT_EQ(run({.file = save("even.osu", OsuFile{.columns = keys}.text())}).err, "");
}

TEST_F(ChartCommand, PrintsCsvAndWritesAPageOnlyIfAsked) {
    EXPECT_EQ(run({.file = "a.osu", .csv = true}).out,
              "index,kind,column,start_time,end_time,display_start,length,position_500\n"
              "0,hold,0,1000,4000,-560,3000,333.3333333\n"
              "1,note,2,3000,3000,1940,0,666.6666667\n");
    EXPECT_FALSE(fs::exists("legato-chart.html"));
    run({.file = "a.osu", .out = "b.html", .csv = true});
    EXPECT_TRUE(fs::exists("b.html"));
}

TEST_F(ChartCommand, EachOptionReachesTheLibrary) {
    const Printed printed = run({.file = "a.osu",
                                 .algorithm = "Overlapping",
                                 .time_range = 1000,
                                 .scroll_length = 500,
                                 .origin_offset = 100,
                                 .csv = true});
    EXPECT_PRED_FORMAT2(IsSubstring, "\n0,hold,0,1000,4000,-200,1500,250\n1,note,2,3000,3000,2400,0,500\n",
                        printed.out);
}

TEST_F(ChartCommand, RefusesABadOptionOrPathAndWritesNothing) {
    EXPECT_EQ(run({.file = "a.osu", .time_range = 0}).err, "error: --time-range is 0; it must be from 1 to 1000000");
    for (const auto& [options, cause] : std::vector<std::pair<tool::ChartOptions, const char*>>{
             {{.file = "a.osu", .scroll_length = std::nan("")}, "--scroll-length is nan"},
             {{.file = "a.osu", .origin_offset = 1e9}, "--origin-offset"},
             {{.file = "a.osu", .algorithm = "fast"}, "constant, sequential or overlapping"},
             {{.file = "a.osu", .out = "./a.osu"}, "one of the inputs"},
             {{.file = "a.osu", .replay = "none.osr"}, "none.osr: no such file"},
             {{.file = save("a.osr", OsrFile{}.bytes())}, "this is a replay"},
             {{.file = save("cut.osz", "PK\3\4")}, "cut off"}})
        EXPECT_PRED_FORMAT2(IsSubstring, cause, run(options).err);
    EXPECT_FALSE(fs::exists("legato-chart.html"));
    EXPECT_EQ(fs::file_size("a.osu"), mania.size());
}

TEST_F(ChartCommand, RefusesAFileOverItsLimit) {
    fs::resize_file("a.osu", 16 * formats::mebibyte + 1);
    EXPECT_PRED_FORMAT2(IsSubstring, "the limit is 16 MiB", run({.file = "a.osu"}).err);
    fs::resize_file("set.osz", 256 * formats::mebibyte + 1);
    EXPECT_PRED_FORMAT2(IsSubstring, "the limit is 256 MiB", run({.file = "set.osz"}).err);
}

TEST_F(ChartCommand, WarnsOfSkippedLinesAndOfAnEmptyMap) {
    const Printed printed = run({.file = save("b.osu", OsuFile{.objects = "1,2,\n"}.text())});
    EXPECT_EQ(printed.err, "warning: b.osu:11: line skipped: the time is missing\n"
                           "warning: b.osu: the map has no objects; the file may be cut off\n");
    EXPECT_PRED_FORMAT2(IsSubstring, "b.osu:11: line skipped", page());
}

TEST_F(ChartCommand, ListsTheMapsOfAnArchive) {
    const Printed printed = run({.file = "set.osz"});
    EXPECT_PRED_FORMAT2(IsSubstring, "   1  x [Easy].osu\n      cannot be shown: this is an osu!standard", printed.out);
    EXPECT_PRED_FORMAT2(IsSubstring, "   2  x [Hard].osu\n      mania, 4 columns, 2 objects\n", printed.out);
    EXPECT_PRED_FORMAT2(IsSubstring, "--map", printed.out);
    EXPECT_EQ(printed.err, "");
    EXPECT_FALSE(fs::exists("legato-chart.html"));

    const Printed csv = run({.file = "set.osz", .csv = true});
    EXPECT_EQ(csv.out, "");
    EXPECT_PRED_FORMAT2(IsSubstring, "error: set.osz: it has several maps; pick one with --map", csv.err);
}

TEST_F(ChartCommand, PicksAMapByNumberDifficultyOrName) {
    for (const char* choice : {"2", "hard", "[Hard]"})
        EXPECT_PRED_FORMAT2(IsSubstring, "set.osz/x [Hard].osu", run({.file = "set.osz", .map = choice}).out);
    for (const auto& [choice, cause] : {std::pair{"4", "error: set.osz: \"4\" matches none of its maps"},
                                        {"har", "error: set.osz: \"har\" matches 2 of its maps"},
                                        {"easy", "error: set.osz/x [Easy].osu:4: this is an osu!standard map"}})
        EXPECT_PRED_FORMAT2(IsSubstring, cause, run({.file = "set.osz", .map = choice}).err);
}

TEST_F(ChartCommand, AsksAtATerminalUntilTheAnswerIsGood) {
    EXPECT_PRED_FORMAT2(IsSubstring, "set.osz/x [Harder].osu", run({.file = "set.osz"}, "9\n1\n3\n").out);
    EXPECT_PRED_FORMAT2(IsSubstring, "Which map? error: ", run({.file = "set.osz"}, "").err);
}

TEST_F(ChartCommand, NeedsNoPickForTheOnlyMapOrTheReplaysOwn) {
    const ZipEntry standard{"a.osu", OsuFile{.mode = 0}.text()};
    EXPECT_PRED_FORMAT2(IsSubstring, "one.zip/b.osu",
                        run({.file = save("one.zip", zip_of({standard, {"b.osu", mania}}))}).out);
    EXPECT_PRED_FORMAT2(IsSubstring, "none of its maps can be shown",
                        run({.file = save("no.osz", zip_of({standard}))}).err);

    const Printed printed = run({.file = "set.osz", .replay = save("a.osr", OsrFile{.md5 = osu::md5(mania)}.bytes())});
    EXPECT_EQ(printed.err, "");
    EXPECT_PRED_FORMAT2(IsSubstring, "set.osz/x [Hard].osu", printed.out);
    EXPECT_PRED_FORMAT2(IsSubstring, "Replay     2 key presses by synthetic\n", printed.out);
}

TEST_F(ChartCommand, WarnsOfAReplayThatDoesNotFitTheMap) {
    for (const auto& [replay, cause] : {std::pair{OsrFile{}, "warning: a.osr: this replay is of another map"},
                                        {OsrFile{.mode = 1}, "it is taiko, and the map is mania"},
                                        {OsrFile{.md5 = osu::md5(mania), .mods = 1U << 30U}, "Mirror"},
                                        {OsrFile{.md5 = osu::md5(mania), .block = ""}, "no keys"}}) {
        EXPECT_PRED_FORMAT2(IsSubstring, cause, run({.file = "a.osu", .replay = save("a.osr", replay.bytes())}).err);
        EXPECT_PRED_FORMAT2(IsSubstring, "<p class=\"warning\">a.osr: ", page());
    }
}

TEST_F(ChartCommand, AnOldMapMovesItsReplayToo) {
    run({.file = save("old.osu", OsuFile{.version = 4}.text()), .replay = save("a.osr", OsrFile{}.bytes())});
    EXPECT_PRED_FORMAT2(IsSubstring, R"("start":[34,54],"end":[84,84],"key":[0,2])", page());
}

TEST_F(ChartCommand, RefusesAReplayWithTooManyPresses) {
    save("a.osr", OsrFile{.block = pack(repeated("1|1023|0|0,1|0|0|0,", 25'001))}.bytes());
    EXPECT_EQ(run({.file = "a.osu", .replay = "a.osr"}).err,
              "error: a.osr: it has more than the limit of 250000 key presses");
}

TEST_F(ChartCommand, KeepsTheUsersTextAsText) {
    const std::string text = "=\"</script><b>{0}\x1b[31m";
    save("b.osu", OsuFile{.settings = "[Metadata]\nTitle:" + text + "\nCreator:" + text, .objects = text}.text());
    const Printed printed =
        run({.file = "b.osu", .replay = save("a.osr", OsrFile{.md5 = text, .player = text}.bytes())});
    EXPECT_PRED_FORMAT2(IsSubstring, "Map        =\"</script><b>{0}\\x1b[31m\n", printed.out);
    EXPECT_PRED_FORMAT2(IsNotSubstring, "\x1b", printed.out + printed.err);
    EXPECT_PRED_FORMAT2(IsSubstring, "<h1>=&quot;&lt;/script&gt;&lt;b&gt;{0}", page());
    EXPECT_PRED_FORMAT2(IsNotSubstring, "<b>", page());
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream{text};
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

/// The names of the maps that have reference values.
std::vector<std::string> reference_charts() {
    std::vector<std::string> names;
    for (const auto& file : fs::directory_iterator{reference_path("scroll/vectors/charts")})
        if (file.path().string().ends_with(".expected.csv")) names.push_back(file.path().stem().stem().string());
    EXPECT_FALSE(names.empty());
    return names;
}

TEST(ChartConformance, TheCsvOfEachMapMatchesTheReference) {
    LEGATO_NEED_REFERENCE("scroll/vectors/charts");
    LEGATO_NEED_REFERENCE("scroll/corpus");
    for (const std::string& name : reference_charts()) {
        const auto lines =
            split(run({.file = reference_path("scroll/corpus/" + name + ".osu").string(), .csv = true}).out, '\n');
        const auto columns = split(lines.at(0), ',');
        const auto rows = read_reference("scroll/vectors/charts/" + name + ".expected.csv");
        EXPECT_EQ(std::to_string(lines.size() - 2), rows.back().text("index")) << name;
        for (const Row& row : rows) {
            const auto cells = split(lines.at(std::stoul(row.text("index")) + 1), ',');
            ASSERT_EQ(cells.size(), row.cells.size());
            for (std::size_t i = 0; i < cells.size(); ++i) {
                const std::string& column = columns.at(i);
                if (column == "index" || column == "kind" || column == "column") {
                    ASSERT_EQ(cells[i], row.text(column)) << name << ", line " << row.line;
                    continue;
                }
                const double expected = row.number(column);
                const double tolerance = column.ends_with("_time")   ? 1e-3
                                         : column == "display_start" ? 0.05
                                                                     : 1e-5 * (1000 + std::abs(expected));
                ASSERT_NEAR(std::stod(cells[i]), expected, tolerance)
                    << name << ", line " << row.line << ", " << column;
            }
        }
    }
}

TEST(ChartConformance, EachObjectJoinsTheVisibleSetAtItsReferenceDisplayStart) {
    LEGATO_NEED_REFERENCE("scroll/vectors/charts");
    LEGATO_NEED_REFERENCE("scroll/corpus");
    for (const std::string& name : reference_charts()) {
        const auto map = osu::read_beatmap(reference_path("scroll/corpus/" + name + ".osu")).value();
        ScrollField field{osu::scroll_map(map), osu::scroll_objects(map, 40), osu::scroll_options(map)};
        for (const Row& row : read_reference("scroll/vectors/charts/" + name + ".expected.csv")) {
            const std::size_t index = std::stoul(row.text("index"));
            const auto times_shown = [&](double now) {
                return std::ranges::count(field.advance(at(now)), index, &VisibleObject::index);
            };
            ASSERT_EQ(times_shown(row.number("display_start") - 0.05), 0) << name << ", line " << row.line;
            ASSERT_EQ(times_shown(row.number("display_start") + 0.05), 1) << name << ", line " << row.line;
            ASSERT_EQ(times_shown(row.number("end_time")), 1) << name << ", line " << row.line;
        }
    }
}

} // namespace
} // namespace legato::test
