#include "formats/osu/replay.hpp"
#include "tool/replay.hpp"

#include "tests/playback/round_trip.hpp"
#include "tests/replay/osr_file.hpp"
#include "tests/support/reference.hpp"

#include <fstream>
#include <sstream>

namespace legato::test {
namespace {

namespace fs = std::filesystem;
namespace osu = formats::osu;
using Times = std::vector<double>;
using testing::IsSubstring;

osu::Replay read(const OsrFile& file) { return osu::parse_replay(file.bytes(), "a.osr").value(); }

osu::Replay frames_of(std::string_view text, GameTime start = {}) {
    return osu::parse_replay(OsrFile{.block = pack(text)}.bytes(), "a.osr", start).value();
}

Times times(const osu::Replay& replay) {
    Times result;
    for (const osu::ReplayFrame& frame : replay.frames) result.push_back(in_ms(frame.time));
    return result;
}

std::string refusal(std::string_view bytes) {
    const auto result = osu::parse_replay(bytes, "a.osr");
    return result ? "accepted" : to_string(result.error());
}

std::string run(const fs::path& path, bool csv) {
    std::stringstream in, out, err;
    tool::run_replay({.file = path.string(), .csv = csv}, {.in = in, .out = out, .err = err});
    return err.str() + out.str();
}

std::string run(const OsrFile& file, const std::string& name, bool csv) {
    const fs::path folder = fs::temp_directory_path() / ("legato-replay-" + std::to_string(std::random_device{}()));
    fs::create_directory(folder);
    std::ofstream{folder / name, std::ios::binary} << file.bytes();
    std::string printed = run(folder / name, csv);
    fs::remove_all(folder);
    return printed;
}

TEST(OsrReader, ReadsTheHeader) {
    const std::string long_name = std::string(300, 'x') + "\xc3\xa9";
    const osu::Replay replay = read({.player = long_name, .mods = 72});
    EXPECT_EQ(replay.mode, osu::Replay::mania);
    EXPECT_EQ(replay.version, 20200101);
    EXPECT_EQ(replay.beatmap_md5, OsrFile{}.md5);
    EXPECT_EQ(replay.player, long_name);
    EXPECT_EQ(replay.mods, 72U);
    EXPECT_EQ(times(replay), (Times{10, 30, 60}));
}

TEST(OsrReader, ReadsTheEndingOfEachVersionAndRefusesEveryCut) {
    const std::string details = std::string(8, '\0') + little_endian(3, 4) + "abc";
    for (const OsrFile& file :
         {OsrFile{.version = 20121007, .ending = ""}, OsrFile{.version = 20121008, .ending = "1234"},
          OsrFile{.version = 20140721}, OsrFile{.version = 30000001, .ending = details}}) {
        const std::string bytes = file.bytes();
        EXPECT_EQ(read(file).frames.size(), 3U);
        for (std::size_t size = 0; size < bytes.size(); ++size)
            ASSERT_PRED_FORMAT2(IsSubstring, "a.osr: the replay is cut off", refusal(bytes.substr(0, size)));
    }
}

TEST(OsrReader, AFrameBlockOfNoSizeOrLessHoldsNoFrames) {
    std::string bytes = OsrFile{.block = ""}.bytes();
    EXPECT_TRUE(osu::parse_replay(bytes, "a.osr")->frames.empty());
    bytes.replace(bytes.size() - 12, 4, little_endian(UINT32_MAX, 4));
    EXPECT_TRUE(osu::parse_replay(bytes, "a.osr")->frames.empty());
}

TEST(OsrReader, SkipsShortRecordsAndTheSeed) {
    EXPECT_EQ(times(frames_of("5|0|0|0,,7|0|0,6|0|0|0|extra,-12345|0|0|99999999999,1|0|0|0")), (Times{5, 11, 12}));
}

TEST(OsrReader, RoundsHalvesToEven) {
    EXPECT_EQ(times(frames_of("0.5|0|0|0,1.5|0|0|0,2.5|0|0|0,2.6|0|0|0")), (Times{0, 2, 4, 7}));
}

TEST(OsrReader, MarkersAreNotInput) {
    const osu::Replay replay = frames_of("0|256|-500|0,12158|256|-500|0,-12158|0|0|0,0|0|0|0,12|0|0|0,");
    EXPECT_EQ(times(replay), (Times{0, 0, 12}));
    for (const osu::ReplayFrame& frame : replay.frames) EXPECT_EQ(frame.keys, 0U);
    EXPECT_EQ(frames_of("1|256|0|0,1|0|0|0,1|256|-500|0").frames.size(), 3U) << "the ninth key is real elsewhere";
}

TEST(OsrReader, PutsTheOpeningInOrder) {
    EXPECT_EQ(times(frames_of("50|0|0|0,-20|0|0|0,40|0|0|0")), (Times{0, 50, 70}));
    EXPECT_EQ(times(frames_of("50|0|0|0,10|0|0|0,-90|0|0|0,5|0|0|0")), (Times{-30, -30, -30, -25}));
    EXPECT_EQ(times(frames_of("50|0|0|0,-20|0|0|0,40|0|0|0", at_ms(24))), (Times{0, 74, 94}));
}

TEST(OsrReader, DropsFramesThatGoBackAndSaysSo) {
    const osu::Replay replay = frames_of("1|0|0|0,1|0|0|0,48|0|0|0,-20|0|0|0,10|0|0|0,10|0|0|0");
    EXPECT_EQ(times(replay), (Times{1, 2, 50, 50}));
    ASSERT_EQ(replay.warnings.size(), 1U);
    EXPECT_PRED_FORMAT2(IsSubstring, "a.osr: dropped 2 frames", to_string(replay.warnings[0]));
}

TEST(OsrReader, TakesKeysFromTheFieldThatTheModeUses) {
    const std::string block = pack("1|131073|0|26");
    EXPECT_EQ(read({.mode = 3, .block = block}).frames[0].keys, 0x20001U);
    EXPECT_EQ(read({.mode = 1, .block = block}).frames[0].keys, 10U);
}

TEST(OsrReader, NamesTheRecordThatIsBad) {
    for (const char* record : {"x|0|0|0", "1|NaN|0|0", "1|0|1e99|0", "1|0|0|", "2147483647|0|0|0"}) {
        const OsrFile file{.block = pack(std::string{"1|0|0|0,"} + record)};
        EXPECT_PRED_FORMAT2(IsSubstring, "a.osr: frame record 2: ", refusal(file.bytes())) << record;
    }
}

TEST(OsrReader, SaysWhatElseAFileIs) {
    EXPECT_PRED_FORMAT2(IsSubstring, "osu!standard (mode 0); only taiko and mania",
                        refusal(OsrFile{.mode = 0}.bytes()));
    EXPECT_PRED_FORMAT2(IsSubstring, "osu!catch", refusal(OsrFile{.mode = 2}.bytes()));
    EXPECT_PRED_FORMAT2(IsSubstring, "not an osu! replay", refusal(OsrFile{.mode = 4}.bytes()));
    EXPECT_PRED_FORMAT2(IsSubstring, "not an osu! replay", refusal("\1\2\3\4\5\6\7"));
    EXPECT_PRED_FORMAT2(IsSubstring, "this is a map", refusal("\xef\xbb\xbfosu file format v14\r\n"));
    EXPECT_PRED_FORMAT2(IsSubstring, "zip archive", refusal("PK\3\4"));
}

TEST(OsrReader, RefusesDamagedFrames) {
    OsrFile cut, garbled;
    cut.block.resize(cut.block.size() - 8);
    garbled.block[0] = '\xff';
    EXPECT_PRED_FORMAT2(IsSubstring, "its frames end early", refusal(cut.bytes()));
    EXPECT_PRED_FORMAT2(IsSubstring, "cannot be unpacked", refusal(garbled.bytes()));
}

TEST(OsrReader, RefusesFramesPastTheLimitWhetherOrNotTheyAdmitIt) {
    OsrFile admitted;
    admitted.block.replace(5, 8, little_endian(osu::max_replay_bytes + 1, 8));
    const OsrFile hidden{.block = pack(std::string(osu::max_replay_bytes + 1, ','))};
    EXPECT_PRED_FORMAT2(IsSubstring, "limit of 32 MiB", refusal(admitted.bytes()));
    EXPECT_PRED_FORMAT2(IsSubstring, "limit of 32 MiB", refusal(hidden.bytes()));
}

TEST(OsrReader, ReadsFramesThatAskForAHugeDictionary) {
    OsrFile file;
    file.block.replace(1, 4, little_endian(UINT32_MAX, 4));
    EXPECT_EQ(read(file).frames.size(), 3U);
}

TEST(ReplayCommand, PrintsASummary) {
    const std::string summary = run(OsrFile{.mods = 72}, "play.osr", false);
    for (const char* part : {"mania\n", "synthetic\n", "2020-01-01 01:01 UTC\n", "Hidden, Double Time\n",
                             "123456, best combo 78\n", "3, from 0:00.010 to 0:00.060\n", "2 (by column: 1, 0, 1)\n"})
        EXPECT_PRED_FORMAT2(IsSubstring, part, summary);
}

TEST(ReplayCommand, CountsTaikoKeysByDrumPartAndWarns) {
    const OsrFile file{.mode = 1, .ticks = 0, .block = pack("-900|0|0|1,1|0|0|5,1|0|0|8,-1|0|0|2")};
    const std::string summary = run(file, "play.osr", false);
    for (const char* part : {"3 (centre 2, rim 1)", "from -0:00.900", "Played       not recorded", "dropped 1 frame "})
        EXPECT_PRED_FORMAT2(IsSubstring, part, summary);
}

TEST(ReplayCommand, PrintsOneRowOfCsv) {
    const std::string header =
        "name,mode,version,beatmap_md5,mods,frames,first_time,last_time,sum_time,sum_x,sum_buttons\n";
    EXPECT_EQ(run(OsrFile{.md5 = "ab", .block = pack("10|1.9|0|2,20|5|0|3")}, "play.osr", true),
              header + "play,3,20200101,ab,0,2,10,30,40,6,5\n");
    EXPECT_EQ(run(OsrFile{.md5 = "", .block = ""}, "score.osr", true), header + "score,3,20200101,,0,0,,,0,0,0\n");
}

TEST(ReplayCommand, KeepsTheUsersTextAsText) {
    const OsrFile file{.md5 = "=1+1", .player = "a\x1b[2J\nb"};
    const std::string csv = run(file, "=x,y.osr", true);
    for (const char* formula : {"\n=", ",=", "\"="}) EXPECT_EQ(csv.find(formula), std::string::npos) << csv;
    EXPECT_PRED_FORMAT2(IsSubstring, "=x,y\",3,", csv);
    EXPECT_EQ(run(file, "play.osr", false).find('\x1b'), std::string::npos);
}

fs::path corpus_replay(const Row& row) { return reference_path("scroll/corpus/" + row.text("name") + ".osr"); }

TEST(ReplayConformance, TheCsvMatchesTheReference) {
    LEGATO_NEED_REFERENCE("scroll/vectors/replays.csv");
    for (const Row& row : read_reference("scroll/vectors/replays.csv")) {
        std::istringstream printed{run(corpus_replay(row), true)};
        std::string header, values;
        printed >> header >> values;
        std::istringstream columns{header}, cells{values};
        std::map<std::string, std::string> got;
        for (std::string column; std::getline(columns, column, ',');) std::getline(cells, got[column], ',');
        EXPECT_EQ(got, row.cells);
    }
}

TEST(ReplayConformance, EachReplayPlaysToItsEndAndBack) {
    LEGATO_NEED_REFERENCE("scroll/vectors/replays.csv");
    for (const Row& row : read_reference("scroll/vectors/replays.csv")) {
        SCOPED_TRACE(row.text("name"));
        const osu::Replay replay = osu::read_replay(corpus_replay(row)).value();
        std::vector<KeyFrame> frames;
        frames.reserve(replay.frames.size());
        for (const osu::ReplayFrame& frame : replay.frames) frames.push_back({frame.time, frame.keys});
        for (std::uint64_t seed = 0; seed < 4; ++seed) expect_round_trip(frames, seed % 2 == 1, seed);
    }
}

} // namespace
} // namespace legato::test
