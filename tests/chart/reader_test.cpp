#include "formats/osu/archive.hpp"
#include "formats/osu/chart.hpp"
#include "formats/osu/md5.hpp"

#include "tests/chart/files.hpp"
#include "tests/replay/osr_file.hpp"
#include "tests/scroll/helpers.hpp"
#include "tests/support/reference.hpp"

#include <algorithm>

namespace legato::test {
namespace {

namespace osu = formats::osu;
using namespace std::chrono_literals;
using enum osu::ObjectKind;
using Objects = std::vector<osu::HitObject>;
using Points = std::vector<ScrollPoint>;
using testing::IsSubstring;

osu::Beatmap read(std::string_view text) { return osu::parse_beatmap(text, "a.osu").value(); }
osu::Beatmap read(const OsuFile& file) { return read(file.text()); }

Points points_of(const OsuFile& file) {
    const ScrollMap map = osu::scroll_map(read(file));
    return {map.points().begin(), map.points().end()};
}

std::string refusal(const auto& result) { return result ? "accepted" : to_string(result.error()); }
std::string map_refusal(std::string_view text) { return refusal(osu::parse_beatmap(text, "a.osu")); }
std::string archive_refusal(std::string_view bytes) { return refusal(osu::parse_archive(bytes, "a.osz")); }

TEST(OsuReader, ReadsManiaObjectsInTimeOrderAndEqualTimesInFileOrder) {
    const auto map = read({.objects = "448,0,2000,1,0\n-9,0,2000,5,0\n127.9,0,500.25,128,0,900:0:0\n"
                                      "128,0,3000,128,0,10:0\n600,0,4000,128,0\n256,0,5000,12,0,5500\n"});
    EXPECT_EQ(map.objects, (Objects{{at(500.25), at(900), hold, 0},
                                    {at(2000), at(2000), note, 3},
                                    {at(2000), at(2000), note, 0},
                                    {at(3000), at(3000), hold, 1},
                                    {at(4000), at(4000), hold, 3},
                                    {at(5000), at(5500), hold, 2}}));
    EXPECT_TRUE(map.warnings.empty());
}

TEST(OsuReader, ReadsTaikoKindsAndSounds) {
    const auto map = read({.mode = 1, .objects = "500,0,0,1,0\n0,0,1,1,2\n0,0,2,1,12\n0,0,3,8,0,9\n0,0,4,128,0,8:0\n"});
    EXPECT_EQ(map.objects, (Objects{{at(0), at(0), note},
                                    {at(1), at(1), note, 0, true},
                                    {at(2), at(2), note, 0, true, true},
                                    {at(3), at(9), swell},
                                    {at(4), at(8), swell}}));
}

TEST(OsuReader, ASliderLastsByItsLengthTempoAndSpeed) {
    OsuFile file{.settings = "SliderMultiplier:2",
                 .timing = "500,500\n2000,-50,4,1,0,100,0\n3000,-10000,4,1,0,100,0\n",
                 .objects = "0,0,0,2,0,L|1:1,2,100.5\n0,0,2000,2,0,L|1:1,0,101\n0,0,3000,2,0,L|1:1,1,10.01\n"
                            "0,0,4000,2,0,L|1:1,1\n0,0,5000,2,0,L|1:1,1,-5\n"};
    const auto expect_ends = [&](const std::vector<double>& ends, osu::ObjectKind kind) {
        const auto map = read(file);
        ASSERT_EQ(map.objects.size(), ends.size());
        for (std::size_t i = 0; i < ends.size(); ++i) {
            EXPECT_NEAR(ms(map.objects[i].end), ends[i], 1e-5) << i;
            EXPECT_EQ(map.objects[i].kind, kind);
        }
    };
    expect_ends({502.5, 2126.25, 3250.25, 4000, 5000}, hold);
    file.mode = 1;
    expect_ends({502, 2126, 3250, 4000, 5000}, roll);
}

TEST(OsuReader, ClampsAndRoundsTheColumnCount) {
    for (const auto& [size, columns] : {std::pair{"0", 1}, {"4.5", 4}, {"5.5", 6}, {"9", 9}, {"11", 10}, {"99", 18}})
        EXPECT_EQ(read({.columns = size}).columns, columns) << size;
}

TEST(OsuReader, AnOldFormatMovesEveryTime) {
    const auto map = read({.version = 4, .objects = "0,0,1000,128,0,2000:0\n"});
    EXPECT_EQ(map.offset, 24ms);
    EXPECT_EQ(map.tempos.at(0).time, at(24));
    EXPECT_EQ(map.objects, (Objects{{at(1024), at(2024), hold}}));
    EXPECT_EQ(read({.version = 5}).offset, 0ms);
}

TEST(OsuReader, ReadsAMapHoweverItWasSaved) {
    const std::string clean = OsuFile{.settings = "[Metadata]\nTitle:a // b: c"}.text();
    const auto each = [&](const auto& change) {
        std::string text;
        for (const char c : clean) text += change(std::string{c});
        return text;
    };
    const auto ending = [&](const char* end) {
        return each([&](const std::string& c) { return c == "\n" ? end : c; });
    };
    for (const std::string& text :
         {clean, "\xEF\xBB\xBF" + clean, "\n \n" + clean, clean.substr(clean.find('\n')),
          clean.substr(0, clean.size() - 1) + " // the end", ending("\r\n"), ending("\r"), ending(" \t\n\n  // \xFF\n"),
          each([](const std::string& c) { return c == "," ? " , " : c; }),
          "\xFF\xFE" + each([](const std::string& c) { return c + '\0'; }),
          "\xFE\xFF" + each([](const std::string& c) { return '\0' + c; })}) {
        const auto map = read(text);
        EXPECT_EQ(map.title, "a // b: c");
        EXPECT_EQ(map.columns, 4);
        EXPECT_EQ(map.objects, (Objects{{at(1000), at(1000)}}));
        EXPECT_TRUE(map.warnings.empty());
    }
}

TEST(OsuReader, SkipsABadLineAndNamesIt) {
    const auto map = read({.timing = "0,NaN\n0,500,-4\n3e9,500\n0,500\n",
                           .objects = "words\n0,0,5,1\n0,0,5,4,0\n0,0,5,2,0,L,9001,1\n0,0,5,8,0\n0,0,7,1,0\n"});
    std::string warnings;
    for (const formats::Warning& warning : map.warnings) warnings += to_string(warning) + '\n';
    EXPECT_EQ(warnings, R"(a.osu:9: line skipped: the beat length is "NaN", which is not a number
a.osu:10: line skipped: the meter is negative
a.osu:11: line skipped: the time is "3e9", which is too large
a.osu:14: line skipped: x is "words", which is not a number
a.osu:15: line skipped: the hit sound is missing
a.osu:16: line skipped: type 4 is no kind of object
a.osu:17: line skipped: the slider has more than 9000 spans
a.osu:18: line skipped: the end time is missing
)");
    EXPECT_EQ(map.tempos.size(), 1U);
    EXPECT_EQ(map.objects, (Objects{{at(7), at(7)}}));
}

TEST(OsuReader, CountsTheBadLinesPastTheFirstHundred) {
    const auto map = read({.objects = repeated("bad\n", 130)});
    ASSERT_EQ(map.warnings.size(), 101U);
    EXPECT_EQ(map.warnings.back().cause, "30 more lines were skipped");
}

TEST(OsuReader, SaysWhatElseAFileIs) {
    EXPECT_PRED_FORMAT2(IsSubstring, "a.osu:4: this is an osu!standard map", map_refusal(OsuFile{.mode = 0}.text()));
    EXPECT_PRED_FORMAT2(IsSubstring, "osu!catch", map_refusal(OsuFile{.mode = 2}.text()));
    EXPECT_PRED_FORMAT2(IsSubstring, "mode 7", map_refusal(OsuFile{.mode = 7}.text()));
    EXPECT_PRED_FORMAT2(IsSubstring, "no Mode line", map_refusal("osu file format v3\n[HitObjects]\n"));
    EXPECT_PRED_FORMAT2(IsSubstring, "a.osu:2: Mode is \"mania\"", map_refusal("[General]\nMode: mania\n"));
    EXPECT_PRED_FORMAT2(IsSubstring, "not an osu! map", map_refusal("time,rtt\n1,2\n"));
}

TEST(OsuReader, RefusesTooManyLines) {
    const std::size_t over = osu::max_beatmap_items + 1;
    EXPECT_PRED_FORMAT2(IsSubstring, "[HitObjects] has more than the limit of 250000",
                        map_refusal(OsuFile{.objects = repeated("0,0,0,1,0\n", over)}.text()));
    EXPECT_PRED_FORMAT2(IsSubstring, "[TimingPoints] has more than the limit of 250000",
                        map_refusal(OsuFile{.timing = repeated("0,1\n", over)}.text()));
    EXPECT_PRED_FORMAT2(IsSubstring, "limit of 250000 bad lines",
                        map_refusal(OsuFile{.timing = repeated(",\n", over)}.text()));
}

TEST(OsuReader, NamesAMapByTheMd5OfItsBytes) {
    EXPECT_EQ(osu::md5(""), "d41d8cd98f00b204e9800998ecf8427e");
    EXPECT_EQ(osu::md5("abc"), "900150983cd24fb0d6963f7d28e17f72");
    EXPECT_EQ(osu::md5(repeated("1234567890", 8)), "57edf4a22be3c955ac49da2e2107b67a");
    const std::string marked = "\xEF\xBB\xBF" + OsuFile{}.text();
    EXPECT_EQ(read(marked).md5, osu::md5(marked));
}

TEST(OsuChart, KeepsSpeedChangesDuringAFinalHold) {
    const OsuFile file{.timing = "0,500\n2500,-50,4,1,0,100,0\n4001,-25,4,1,0,100,0\n",
                       .objects = "0,0,1000,128,0,4000:0\n0,0,2000,1,0\n"};
    EXPECT_EQ(points_of(file), (Points{{at(0), 1}, {at(2500), 2}}));
    EXPECT_DOUBLE_EQ(Scroller{osu::scroll_map(read(file))}.length(at(1000), at(4000)), 3000);
}

TEST(OsuChart, ATempoLineResetsTheInheritedSpeed) {
    EXPECT_EQ(points_of({.timing = "0,500\n1000,-50,4,1,0,100,0\n2000,500\n", .objects = "0,0,3000,1,0\n"}),
              (Points{{at(0), 1}, {at(1000), 2}, {at(2000), 1}}));
}

TEST(OsuChart, ManiaScrollsAtOneForItsMostCommonBeat) {
    EXPECT_EQ(points_of({.timing = "0,500\n3000,250\n7000,500\n", .objects = "0,0,10000,1,0\n"}),
              (Points{{at(0), 1}, {at(3000), 2}, {at(7000), 1}}));
}

TEST(OsuChart, TaikoScrollsByTempoAndSliderMultiplier) {
    EXPECT_EQ(points_of({.mode = 1, .settings = "SliderMultiplier:2", .timing = "0,500\n10,-200,4,1,0,100,0\n"}),
              (Points{{at(0), 4}, {at(10), 2}}));
}

TEST(OsuChart, WithNoPointLeftTheSliderMultiplierStands) {
    EXPECT_EQ(points_of({.timing = ""}), (Points{{at(0), 1.4}}));
    EXPECT_EQ(points_of({.settings = "SliderMultiplier:9", .timing = "5000,500\n"}), (Points{{at(0), 3.6}}));
}

TEST(OsuChart, LinesOfOneTimeGiveTheFirstTempoAndTheLastSpeed) {
    EXPECT_EQ(points_of({.timing = "0,500\n900,-25,4,1,0,100,0\n900,250\n900,-200,4,1,0,100,0\n900,125\n"}),
              (Points{{at(0), 1}, {at(900), 1}}));
}

TEST(OsuChart, OnlyAChangeOfSpeedOrKiaiMakesAPoint) {
    EXPECT_EQ(points_of({.timing = "0,500\n10,-100,4,1,0,50,0,0\n20,NaN,4,1,0,50,0,1\n40,-1e9,4,1,0,50,0,1\n"
                                   "30,-1,4,1,0,50,0,1\n"}),
              (Points{{at(0), 1}, {at(20), 1}, {at(30), 10}, {at(40), 0.01}}));
}

TEST(OsuChart, APointAHairAfterANoteDoesNotTakeHoldOfIt) {
    const auto map =
        read({.timing = "0,500\n1000.00000000001,-50,4,1,0,100,0\n", .objects = "0,0,1000,128,0,2000:0\n"});
    EXPECT_EQ(osu::scroll_map(map).multiplier_at(map.objects.at(0).start), 1);
    EXPECT_EQ(osu::scroll_map(map).multiplier_at(at(1000.001)), 2);
}

TEST(OsuChart, BarLinesRestartAtEachTempo) {
    EXPECT_EQ(osu::bar_lines(read({.timing = "0,500,4\n4000.5,500,3\n", .objects = "0,0,6000,1,0\n"})),
              (std::vector{at(0), at(2000), at(4000.5), at(5500.5), at(7000.5)}));
    EXPECT_EQ(osu::bar_lines(read({.timing = "0,6,1\n", .objects = "0,0,2000000000,1,0\n"})).size(), 20'000U);
}

TEST(OsuChart, ATempoLineCanOmitItsFirstBarLine) {
    const std::string timing = "0,250,4,1,0,100,1,9\n1200,-50,4,1,0,100,0,8\n2500,250,2,1,0,100,1,0\n";
    EXPECT_EQ(osu::bar_lines(read({.timing = timing, .objects = "0,0,2600,1,0\n"})),
              (std::vector{at(1000), at(2000), at(2500), at(3000)}));
}

TEST(OsuChart, BarLinesBeginWithTheSongHoweverEarlyItsTempo) {
    const std::string timing = "-90000000,6,1\n-70000300,250,4\n";
    EXPECT_EQ(osu::bar_lines(read({.timing = timing, .objects = "0,0,1000,1,0\n"})), (std::vector{at(700), at(1700)}));
    EXPECT_EQ(osu::bar_lines(read({.timing = timing, .objects = "0,0,-900,1,0\n"})), std::vector{at(-300)});
    EXPECT_EQ(osu::bar_lines(read({.timing = "0,60000,2000000000\n"})), std::vector{at(0)});
}

TEST(OsuChart, AFractionOfXCountsFromFormat128) {
    const std::string objects = "170.7,192,500,1,0\n";
    EXPECT_EQ(read({.version = 14, .columns = "3", .objects = objects}).objects[0].column, 0);
    EXPECT_EQ(read({.version = 128, .columns = "3", .objects = objects}).objects[0].column, 1);
}

TEST(OszReader, TakesEachTopLevelMapAndKeepsAnotherModeAsItsOwnError) {
    const std::string mania = OsuFile{}.text();
    const auto set = osu::parse_archive(zip_of({{"song.mp3", "la"},
                                                {"a.osu", mania},
                                                {"__MACOSX/._a.osu", "junk"},
                                                {"caf\x82.OSU", OsuFile{.mode = 1}.text(), ZIP_CM_STORE},
                                                {"c.osu", OsuFile{.mode = 0}.text()}}),
                                        "a.osz");
    ASSERT_EQ(set->entries.size(), 3U);
    EXPECT_EQ(set->entries[0].map->md5, osu::md5(mania));
    EXPECT_EQ(set->entries[1].name, "caf\xC3\xA9.OSU") << "from code page 437";
    EXPECT_EQ(set->entries[1].map->mode, osu::Mode::taiko);
    EXPECT_PRED_FORMAT2(IsSubstring, "a.osz/c.osu:4: this is an osu!standard map", refusal(set->entries[2].map));
}

TEST(OszReader, RefusesEveryCut) {
    const std::string whole = zip_of({{"a.osu", OsuFile{}.text()}, {"b.osu", OsuFile{}.text()}});
    for (std::size_t size = 2; size < whole.size(); ++size)
        ASSERT_PRED_FORMAT2(IsSubstring, "a.osz: the archive is cut off", archive_refusal(whole.substr(0, size)))
            << size;
}

TEST(OszReader, RefusesADamagedMap) {
    for (const zip_int32_t method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
        std::string bytes = zip_of({{"a.osu", OsuFile{}.text(), method}});
        bytes[bytes.find("PK\1\2") - 9] ^= 1;
        EXPECT_PRED_FORMAT2(IsSubstring, "corrupt at \"a.osu\"", archive_refusal(bytes));
    }
}

TEST(OszReader, SaysWhyItFindsNoMap) {
    EXPECT_PRED_FORMAT2(IsSubstring, "not a ZIP archive", archive_refusal("<html>"));
    EXPECT_PRED_FORMAT2(IsSubstring, "holds no .osu", archive_refusal(zip_of({{"song.mp3", "la"}})));
    EXPECT_PRED_FORMAT2(IsSubstring, "inside a folder", archive_refusal(zip_of({{"set/a.osu", OsuFile{}.text()}})));
}

/// An archive whose directory gives each of its entries this unpacked size.
std::string claiming(std::size_t size, std::size_t count, const std::string& extension) {
    std::vector<ZipEntry> entries;
    entries.reserve(count);
    for (std::size_t i = 0; i < count; ++i) entries.push_back({std::to_string(i) + extension, OsuFile{}.text()});
    std::string bytes = zip_of(entries);
    for (std::size_t at = bytes.find("PK\1\2"); at != std::string::npos; at = bytes.find("PK\1\2", at + 1))
        bytes.replace(at + 24, 4, little_endian(size, 4));
    return bytes;
}

TEST(OszReader, RefusesWhatIsPastALimitBeforeUnpackingIt) {
    using formats::mebibyte;
    EXPECT_PRED_FORMAT2(IsSubstring, "\"0.osu\" would unpack to more than the limit of 16 MiB",
                        archive_refusal(claiming(16 * mebibyte + 1, 1, ".osu")));
    EXPECT_PRED_FORMAT2(IsSubstring, "limit of 64 MiB", archive_refusal(claiming(16 * mebibyte, 5, ".osu")));
    EXPECT_PRED_FORMAT2(IsSubstring, "limit of 1024 MiB", archive_refusal(claiming(600 * mebibyte, 2, ".avi")));
    EXPECT_PRED_FORMAT2(IsSubstring, "limit of 500 maps", archive_refusal(claiming(9, 501, ".osu")));
    EXPECT_PRED_FORMAT2(IsSubstring, "limit of 100000 entries", archive_refusal(repeated("PK\1\2", 100'001)));
}

TEST(OszReader, UnpacksNoMoreThanTheDirectorySays) {
    for (const std::size_t size : {9U, 9000U})
        EXPECT_PRED_FORMAT2(IsSubstring, "corrupt at \"0.osu\"", archive_refusal(claiming(size, 1, ".osu")));
}

TEST(OsuConformance, EachMapMatchesItsSummary) {
    LEGATO_NEED_REFERENCE("scroll/vectors/summary.csv");
    LEGATO_NEED_REFERENCE("scroll/corpus");
    for (const Row& row : read_reference("scroll/vectors/summary.csv")) {
        SCOPED_TRACE(row.text("name"));
        const auto map = osu::read_beatmap(reference_path("scroll/corpus/" + row.text("name") + ".osu")).value();
        EXPECT_EQ(static_cast<int>(map.mode), row.number("mode"));
        EXPECT_EQ(std::to_string(map.objects.size()), row.text("objects"));
        EXPECT_EQ(std::to_string(osu::scroll_map(map).points().size()), row.text("control_points"));
        EXPECT_NEAR(osu::base_beat(map).count(), row.number("base_beat_length"), 1e-6);
    }
}

TEST(OsuConformance, AnArchivesEntryIsTheSameChartAsItsFile) {
    LEGATO_NEED_REFERENCE("scroll/corpus/renatus.osz");
    const auto set = osu::read_maps(reference_path("scroll/corpus/renatus.osz")).value();
    EXPECT_EQ(set.entries.size(), 12U);
    for (const auto& [file, ending] :
         {std::pair{"mania_renatus_another.osu", "[Another].osu"}, {"taiko_renatus_oni.osu", "[Oni].osu"}}) {
        const auto map = osu::read_beatmap(reference_path("scroll/corpus") / file).value();
        const auto entry = std::ranges::find_if(set.entries, [&](const auto& e) { return e.name.ends_with(ending); });
        ASSERT_NE(entry, set.entries.end());
        EXPECT_EQ(entry->map->md5, map.md5);
        EXPECT_EQ(entry->map->objects, map.objects);
        EXPECT_EQ(entry->map->speeds, map.speeds);
    }
}

} // namespace
} // namespace legato::test
