#include "formats/motion.hpp"
#include "formats/table.hpp"
#include "formats/trace.hpp"

#include "tests/support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace legato::test {
namespace {

using namespace std::chrono_literals;
using formats::TraceFile;
using formats::TraceFormat;
using testing::IsSubstring;

TraceFile read(std::string_view text) { return formats::parse_trace(text, "a.txt").value(); }

/// Such as "0:20 10:lost", in milliseconds.
std::string probes_of(std::string_view text) {
    std::ostringstream list;
    for (const sim::Probe& probe : read(text).trace.probes) {
        list << (list.tellp() > 0 ? " " : "") << 1000 * to_seconds(probe.sent) << ':';
        probe.delay ? list << 1000 * to_seconds(*probe.delay) : list << "lost";
    }
    return list.str();
}

/// Everything that the reader assumed or warned of.
std::string remarks(std::string_view text) {
    const TraceFile file = read(text);
    std::string all;
    for (const std::string& assumption : file.assumptions) all += assumption + '\n';
    for (const formats::Warning& warning : file.warnings) all += to_string(warning) + '\n';
    return all;
}

template <class T>
std::string refusal(const formats::Result<T>& result) {
    return result ? "accepted" : to_string(result.error());
}

using Refusals = std::initializer_list<std::pair<std::string, const char*>>;

void expect_refusals(Refusals cases) {
    for (const auto& [text, cause] : cases)
        EXPECT_PRED_FORMAT2(IsSubstring, cause, refusal(formats::parse_trace(text, "a.txt")));
}

std::string utf16(std::string_view ascii, bool big_endian) {
    std::string bytes;
    for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
}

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
        {"send_ms,rtt\n0,1\n", "a.txt:1: the header \"send_ms,rtt\" needs both"},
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
        {"\x1F\x8B....", "gunzip"},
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

std::string reply(int sequence, int ms, const std::string& prefix = "") {
    return prefix + "64 bytes from a: icmp_seq=" + std::to_string(sequence) + " ttl=60 time=" + std::to_string(ms) +
           " ms\n";
}

TEST(Ping, LinuxTakesItsIntervalFromTheSummary) {
    const std::string text = "PING a (192.0.2.7) 56(84) bytes of data.\n" + reply(2, 30) + reply(4, 50) + reply(3, 90) +
                             "64 bytes from a: icmp_seq=4 ttl=60 time=99 ms (DUP!)\n\n"
                             "4 packets transmitted, 3 received, 25% packet loss, time 60ms\n"
                             "rtt min/avg/max/mdev = 30.0/56.6/90.0/24.9 ms\n";
    EXPECT_EQ(probes_of(text), "0:lost 20:15 40:45 60:25");
    EXPECT_PRED_FORMAT2(IsSubstring, "half of the round trip", remarks(text));
}

TEST(Ping, TimestampsGiveTheSendTimes) {
    EXPECT_EQ(probes_of(reply(1, 30, "[1700000000.030] ") + "[1700000000.050] no answer yet for icmp_seq=2\n" +
                        reply(3, 40, "[1700000000.090] ")),
              "0:15 25:lost 50:20");
    EXPECT_EQ(probes_of(reply(0, 30, "23:59:59.930 ") + reply(1, 40, "00:00:00.040 ")), "0:15 100:20");
}

TEST(Ping, AReplyAfterItsTimeoutOnMacIsNoLoss) {
    EXPECT_EQ(probes_of("PING a (192.0.2.7): 56 data bytes\n" + reply(0, 30) + "Request timeout for icmp_seq 1\n" +
                        reply(1, 1500) + "Request timeout for icmp_seq 2\n" + reply(3, 40)),
              "0:15 1000:750 2000:lost 3000:20");
}

TEST(Ping, WindowsHasNoSequenceNumbers) {
    const std::string english = "\r\nPinging a with 32 bytes of data:\r\nReply from a: bytes=32 time=30ms TTL=60\r\n"
                                "Request timed out.\r\nReply from b: Destination host unreachable.\r\n"
                                "Reply from a: bytes=32 time<1ms TTL=60\r\n\r\nPing statistics for a:\r\n"
                                "    Minimum = 0ms, Maximum = 30ms, Average = 15ms\r\n";
    EXPECT_EQ(probes_of(english), "0:15 1000:lost 2000:lost 3000:0.25");
    EXPECT_EQ(probes_of("\xFF\xFE" + utf16(english, false)), probes_of(english));
    EXPECT_EQ(probes_of("Antwort von a: Bytes=32 Zeit=30ms TTL=60\nZeit\x81"
                        "berschreitung der Anforderung.\n"
                        "Antwort von a: Bytes=32 Zeit=40ms TTL=60\n"),
              "0:15 1000:lost 2000:20");
    EXPECT_PRED_FORMAT2(IsSubstring, "a.txt:2: \"Time-out bij opdracht.\" was skipped",
                        remarks("Antwoord van a: tijd=3 ms\nTime-out bij opdracht.\nAntwoord van a: tijd=4 ms\n"));
}

TEST(Ping, SequenceNumbersWrap) {
    EXPECT_EQ(probes_of(reply(65534, 2) + reply(65535, 4) + reply(1, 6)), "0:1 1000:2 2000:lost 3000:3");
}

TEST(Ping, OfSeveralRunsTheLongestIsUsed) {
    const std::string text = reply(1, 2) + reply(2, 2) + reply(1, 8) + reply(2, 8) + reply(3, 8);
    EXPECT_EQ(probes_of(text), "0:4 1000:4 2000:4");
    EXPECT_PRED_FORMAT2(IsSubstring, "a.txt:3: the file holds 2 runs", remarks(text));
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
