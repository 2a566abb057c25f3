#include "formats/gzip.hpp"
#include "formats/motion.hpp"
#include "formats/table.hpp"

#include "tests/lab/reading.hpp"
#include "tests/support/reference.hpp"

#include <algorithm>
#include <cmath>

namespace legato::test {
namespace {

TEST(TraceTable, ReadsTheSameHoweverItWasSaved) {
    const std::string clean = "send_ms,delay_ms\n0,20.5\n10,\n1020.25,31\n";
    for (const std::string& text : std::initializer_list<std::string>{
             clean,
             "send_ms;delay_ms\n0;20,5\n10;\n1020,25;31\n",
             "send_ms;delay_ms\n0;20,500\n10;\n1.020,25;31\n",
             "send_ms,delay_ms\n0,\"20,5\"\n10,\n\"1020,25\",31\n",
             "send_ms,delay_ms\n0,20.5\n10,\n\"1,020.25\",31\n",
             "send_ms\tdelay_ms\n0\t20.5\n10\t\n1020.25\t31\n",
             "send_ms  delay_ms\n0        20.5\n10       NA\n1020.25  31\n",
             "\xEF\xBB\xBF" + clean,
             "\xFF\xFE" + utf16(clean, false),
             "\xFE\xFF" + utf16(clean, true),
             utf16(clean, false),
             "send_ms,delay_ms\r\n0,20.5\r\n10,\r\n1020.25,31",
             "send_ms,delay_ms\r0,20.5\r10,\r1020.25,31\r",
             "\n\nsend_ms,delay_ms\n\n0,20.5\n,\n10,#N/A\n# a pause\n1020.25,31\n,\n\n",
             "Caf\xE9 Wi-Fi: send_ms and delay_ms\n2026-01-01,evening\n\n" + clean,
             "sep=;\nSend (ms);DELAY_MS\n0;20.5\n10;lost\n1020.25;31\n",
             "note,delay_ms,,send_ms\n\"a, \"\"b\"\"\nc\",20.5,,0\nx,,,10\n,31,,1020.25\n",
             "send_ms,delay_ms\n6020.25,31\nsend_ms,delay_ms\n5000,2.05e1\n5010,\n",
         }) {
        EXPECT_EQ(probes_of(text), "0:20.5 10:lost 1020.25:31") << text;
        EXPECT_EQ(remarks(text), "") << text;
    }
}

TEST(TraceTable, NamesTheLineAndTheCause) {
    const std::string header = "send_ms,delay_ms\n";
    expect_refusals({
        {"", "a.txt: the file is empty"},
        {header, "a.txt:1: there are no rows"},
        {"send_ms,size\n0,1\n", "a.txt:1: the header \"send_ms,size\" needs both"},
        {"send_ms,delay_ms,Delay_ms\n0,1,2\n", "2 columns named delay_ms"},
        {header + "0,1\n10,slow\n", "a.txt:3: delay_ms is \"slow\""},
        {header + "0,1\n10,inf\n", "a.txt:3: delay_ms is \"inf\""},
        {header + "0,1\n#DIV/0!,2\n20,3\n", "a.txt:3: send_ms is \"#DIV/0!\""},
        {header + "0,1\n,2\n", "a.txt:3: send_ms is empty"},
        {header + "0,1\n10,-1\n", "a.txt:3: delay_ms is -1"},
        {header + "0,0,20,5\n", "with decimal commas"},
        {header + "0,1\n10,\"2\n20,3\n", "a.txt:3: a quote opens"},
        {"send_ms;delay_ms\n0;1\n1,250;2\n", "may mean 1.25 or 1250"},
        {header + "0,\n10,\n", "every probe was lost"},
        {header + "0,1\n", "at least two probes"},
        {"t_ms,x,y\n0,0,0\n", "give it with --motion"},
        {"Dear diary\n", "not a network trace: it starts with \"Dear diary\""},
        {"PK\x03\x04....", "workbook"},
        {"\x1F\x8B....", "this gzip file is damaged"},
    });
}

TEST(TraceTable, RefusesWhatIsPastALimit) {
    const std::string header = "send_ms,delay_ms\n";
    EXPECT_EQ(read(header + "0,1\n14400000,1\n").trace.duration(), 4h);
    expect_refusals({
        {header + "0,1\n14400001,1\n", "a.txt:3: the trace is too long"},
        {header + "0,1\n1e300,1\n", "too large"},
        {header + "0,1\n10,1e12\n", "too long to be true"},
        {header + std::string(16 * formats::mebibyte + 1, '\xFF'), "not ASCII"},
        {"1\n99999999999\n", "a.txt:2: the trace is too long"},
        {"PING a: 56 data bytes\nfrom a: icmp_seq=0 time=1 ms\n4000001 packets transmitted\n", "too many probes"},
    });
}

TEST(ArrivalLog, AMissingStampIsALossAndTheFirstCopyCounts) {
    const std::string log = "stamp_ms,arrival_ms\n1000,1020\n1100,1125\n1050,1130\n1100,1140\n1200,1221\n1250,1270\n";
    EXPECT_EQ(probes_of(log), "0:20 50:80 100:25 150:lost 200:21 250:20");
    EXPECT_PRED_FORMAT2(IsSubstring, "20 snapshots a second", remarks(log));
    EXPECT_EQ(probes_of(log + "1300,\n"), probes_of(log) + " 300:lost");
}

TEST(ArrivalLog, TheClocksMayDiffer) {
    const std::string log = "stamp_ms,arrival_ms\n1700000000000,27\n1700000000050,70\n1700000000100,124\n";
    EXPECT_EQ(probes_of(log), "0:7 50:0 100:4");
    EXPECT_PRED_FORMAT2(IsSubstring, "the two clocks differ", remarks(log));
}

TEST(ArrivalLog, DriftIsTakenOutAndAChangeOfRouteIsNot) {
    const auto spread = [](double ppm, double step_ms) {
        std::string log = "stamp_ms,arrival_ms\n";
        for (int ms = 0; ms <= 100'000; ms += 100)
            log += std::to_string(ms) + ',' + std::to_string(20 + ms * (1 + ppm / 1e6) + (ms > 50'000 ? step_ms : 0)) +
                   '\n';
        const sim::Trace trace = read(log).trace;
        return 1000 * to_seconds(*trace.probes.back().delay - *trace.probes.front().delay);
    };
    EXPECT_NEAR(spread(300, 0), 0, 0.01);
    EXPECT_NEAR(spread(-300, 0), 0, 0.01);
    EXPECT_NEAR(spread(0, 30), 30, 0.01);
}

TEST(ArrivalLog, ATornLastRowIsLeftOutAndARestartIsRefused) {
    const std::string log = "stamp_ms,arrival_ms\n50000,50020\n50050,50070\n";
    EXPECT_EQ(probes_of(log + "50100,501"), "0:20 50:20");
    EXPECT_EQ(probes_of(log + "501"), "0:20 50:20");
    EXPECT_PRED_FORMAT2(IsSubstring, "a.txt:4: the file ends in the middle", remarks(log + "50100,501"));
    expect_refusals({{log + "0,50120\n", "a.txt:4: the stamp moves by -50.05 s"}});
}

std::string trip(int sent_ms, const std::string& lost, const std::string& delay = "") {
    return R"({"lost":")" + lost + R"(","timestamps":{"client":{"send":{"monotonic":)" + std::to_string(sent_ms) +
           R"(e6}}},"delay":{)" + delay + "}}";
}

std::string irtt(const std::string& trips) { return R"({"stats":{"lost":"true"},"round_trips":[)" + trips + "]}"; }

TEST(Irtt, TakesTheWayDown) {
    EXPECT_EQ(probes_of(irtt(trip(0, "false", R"("receive":12e6,"rtt":30e6)") + ',' + trip(20, "true_up") + ',' +
                             trip(40, "true_down") + ',' + trip(60, "true"))),
              "0:12 40:lost 60:lost");
}

TEST(Irtt, FallsBackOnTheRoundTripWhenTheClocksDifferOrAreMissing) {
    EXPECT_EQ(probes_of(irtt(trip(0, "false", R"("receive":-9000e6,"rtt":30e6)") + ',' +
                             trip(20, "false", R"("receive":-8995e6,"rtt":50e6)"))),
              "0:15 20:20");
    EXPECT_EQ(probes_of(irtt(trip(0, "false", R"("rtt":30e6)") + ',' + trip(20, "false", R"("rtt":50e6)"))),
              "0:15 20:25");
}

TEST(Irtt, IsReadPackedAsItIsWritten) {
    const std::string json = irtt(trip(0, "false", R"("rtt":30e6)") + ',' + trip(20, "true")), packed = gzip(json);
    EXPECT_EQ(probes_of(packed), "0:15 20:lost");
    EXPECT_EQ(probes_of(gzip(json.substr(0, 9)) + gzip(json.substr(9))), "0:15 20:lost");
    EXPECT_EQ(formats::parse_trace(packed, "home.json.gz")->trace.name, "home");
    expect_refusals({{packed.substr(0, packed.size() - 9), "a.txt: this gzip file ends too soon"}});
    EXPECT_PRED_FORMAT2(IsSubstring, "too large when unpacked", refusal(formats::reading("a", [] {
                            return formats::gunzip(gzip(std::string(2 * formats::mebibyte, ' ')), formats::mebibyte);
                        })));
}

TEST(Irtt, NamesWhatIsWrong) {
    expect_refusals({
        {"{\"round_trips\":\n[{", "a.txt:2: the JSON ends too soon"},
        {R"({"name":"legato"})", "no round_trips"},
        {irtt(trip(0, "false")), "round_trips[0] is not lost, yet has no delay.rtt"},
        {"{\"a\":" + std::string(100'000, '['), "nested too deeply"},
    });
}

TEST(Mahimahi, AProbeWaitsForTheNextDelivery) {
    EXPECT_PRED_FORMAT2(IsSubstring, "0:24 10:45 20:35 30:25 40:20 50:45", probes_of("4\n4\n35\n40\n"));
    EXPECT_EQ(read("4\n2000\n").trace.duration(), 2s);
    expect_refusals(
        {{"30\n20\n25\n", "a.txt:2: 20 follows 30"}, {"1\n2.5\n", "a.txt:2: a Mahimahi file has a whole number"}});
}

TEST(Motion, ReadsPosesInTimeOrderWithUnitRotations) {
    const auto motion =
        formats::parse_motion("Flight\nQW;qx;qy;qz;x;y;z;t_ms\n1,02;0;0;0;4;5;6;110,5\n0;1;0;0;1;2;3;100\n", "b.csv");
    const std::vector<formats::Keyframe> expected{{0ms, {{1, 2, 3}, {1, 0, 0, 0}}}, {10'500us, {{4, 5, 6}, {}}}};
    EXPECT_EQ(motion->keyframes, expected);
    EXPECT_EQ(formats::parse_motion("t_ms,x,y\n0,1,2\n5,3,4\n", "b.csv")->keyframes[1].pose, (Pose{{3, 4, 0}}));
}

TEST(Motion, TumAndEurocReadAsTheSameRowsInOurOwnForm) {
    const auto own = formats::parse_motion("t_ms,x,y,z,qx,qy,qz,qw\n0,1,2,3,0,0,0,1\n50,4,5,6,0,0.6,0,0.8\n", "b.csv");
    const std::string tum = "1305031102.1753 1 2 3 0 0 0 1\n1305031102.2253 4 5 6 0 0.6 0 0.8\n";
    const std::string euroc = "1403636580838555648,1,2,3,1,0,0,0,9\n1403636580888555648,4,5,6,0.8,0,0.6,0,9\n";
    for (const std::string& text : {
             "# ground truth trajectory\n# file: 'x.bag'\n# timestamp tx ty tz qx qy qz qw\n" + tum,
             tum,
             gzip(tum),
             std::string{"0 1 2 3 0 0 0 1\n0.05 4 5 6 0 0.6 0 0.8\n"},
             "#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], q_RS_y [], q_RS_z [], "
             "v_RS_R_x [m s^-1]\n" +
                 euroc,
             "#timestamp [ns],p_RS_R_x [m],p_RS_R_y [m],p_RS_R_z [m],q_RS_w [],q_RS_x [],q_RS_y [],q_RS_z [],v\n" +
                 euroc,
         }) {
        EXPECT_EQ(formats::parse_motion(text, "b.txt")->keyframes, own->keyframes) << text;
    }
    EXPECT_PRED_FORMAT2(IsSubstring, "the columns are TUM's", formats::parse_motion(tum, "b.txt")->assumptions.at(0));
}

TEST(Motion, ATimeWithNoUnitNeedsTheFlag) {
    const std::string text = "time,x,y\n0,0,0\n2,1,0\n";
    EXPECT_PRED_FORMAT2(IsSubstring, "b.csv:1: \"time\" has no unit; give --motion-time-unit",
                        refusal(formats::parse_motion(text, "b.csv")));
    EXPECT_EQ(formats::parse_motion(text, "b.csv", formats::TimeUnit::seconds)->keyframes[1].time, 2s);
}

TEST(Motion, NamesTheLineAndTheCause) {
    for (const auto& [text, cause] : Refusals{
             {"send_ms,delay_ms\n0,1\n", "b.csv: not a motion"},
             {"t_ms,x,y,z,qx,qy,qz\n0,0,0,0,0,0,0\n", "no column qw"},
             {"t_ms,x,y,z,qx,qy,qz,qw\n0,0,0,0,0,0,0,0\n", "b.csv:2: qx, qy, qz and qw are not a unit quaternion"},
             {"t_ms,x,y\n0,0,0\n1,NaN,0\n", "b.csv:3: x is \"NaN\""},
             {"t_ms,x,y\n0,0,0\n1,0,1e30\n", "b.csv:3: y is 1e+30"},
             {"t_ms,x,y\n0,0,0\n0,1,0\n", "at least two rows"},
             {"t_ms,x,y\n0,0,0\n1e9,0,0\n", "b.csv:3: the motion is too long"},
         }) {
        EXPECT_PRED_FORMAT2(IsSubstring, cause, refusal(formats::parse_motion(text, "b.csv")));
    }
}

TEST(ReaderConformance, EachRecordedNetworkIsReadRowForRow) {
    LEGATO_NEED_REFERENCE("playout/net");
    for (const auto& entry : std::filesystem::directory_iterator{reference_path("playout/net")}) {
        if (entry.path().extension() != ".csv") continue;
        std::vector<sim::Probe> expected;
        const auto exact = [](double ms) { return std::chrono::microseconds{std::llround(1000 * ms)}; };
        for (const Row& row : read_reference("playout/net/" + entry.path().filename().string())) {
            expected.push_back({exact(row.number("send_ms"))});
            if (row.has("delay_ms")) expected.back().delay = exact(row.number("delay_ms"));
        }
        EXPECT_TRUE(formats::read_trace(entry.path())->trace.probes == expected) << entry.path();
    }
}

TEST(ReaderConformance, EachToolsOutputIsToldByContent) {
    struct Sample {
        std::string file;
        TraceFormat format;
        std::ptrdiff_t probes, lost;
    };
    for (const auto& [file, format, probes, lost] :
         {Sample{"ping-D.txt", TraceFormat::ping, 1131, 31}, Sample{"ping-D-O.txt", TraceFormat::ping, 20, 1},
          Sample{"ping-linux.txt", TraceFormat::ping, 120, 7}, Sample{"ping-macos.txt", TraceFormat::ping, 1200, 14},
          Sample{"ping-windows.txt", TraceFormat::ping, 343, 0},
          Sample{"mahimahi.down", TraceFormat::mahimahi, 3001, 0}, Sample{"irtt.json", TraceFormat::irtt, 5, 0},
          Sample{"irtt-loss.json", TraceFormat::irtt, 66, 2}}) {
        LEGATO_NEED_REFERENCE("playout/raw/" + file);
        const TraceFile trace = formats::read_trace(reference_path("playout/raw/" + file)).value();
        EXPECT_EQ(trace.format, format) << file;
        EXPECT_EQ(std::ssize(trace.trace.probes), probes) << file;
        EXPECT_EQ(std::ranges::count(trace.trace.probes, std::optional<Duration>{}, &sim::Probe::delay), lost) << file;
    }
}

TEST(ReaderConformance, EachToolsFormOfTheSameProbesReadsAlike) {
    LEGATO_NEED_REFERENCE("cases/files");
    const auto probes_in = [](const char* file) {
        return formats::read_trace(reference_path("cases/files") / file)->trace.probes;
    };
    const std::vector<sim::Probe> fast = probes_in("irtt.json.gz");
    std::vector<sim::Probe> slow = fast;
    for (sim::Probe& probe : slow) probe.sent *= 5;
    ASSERT_EQ(slow.back().sent, 39s);
    for (const char* file : {"ping-lines-run-together.txt", "ping-linux-de.txt", "ping-linux-zh.txt", "fping-D.txt"})
        EXPECT_TRUE(probes_in(file) == fast) << file;
    for (const char* file : {"ping-date-prefix.txt", "ping-windows-pt.txt", "ping-windows-ru.txt",
                             "test-connection.txt", "pingplotter.csv", "timestamp-latency.csv"})
        EXPECT_TRUE(probes_in(file) == slow) << file;
    EXPECT_TRUE(probes_in("ping-linux-cs-outage.txt") == probes_in("ping-linux-en-outage.txt"));
}

TEST(ReaderConformance, EachRecordedMotionIsReadWhole) {
    LEGATO_NEED_REFERENCE("playout/motion");
    for (const auto& entry : std::filesystem::directory_iterator{reference_path("playout/motion")}) {
        if (entry.path().extension() != ".csv") continue;
        const std::vector<Row> rows = read_reference("playout/motion/" + entry.path().filename().string());
        const formats::Motion motion = formats::read_motion(entry.path()).value();
        EXPECT_EQ(motion.keyframes.size(), rows.size()) << entry.path();
        EXPECT_FLOAT_EQ(motion.keyframes.back().pose.position.z, static_cast<float>(rows.back().number("z")));
    }
}

} // namespace
} // namespace legato::test
