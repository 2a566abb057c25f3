// ping and its kin. All the logs here are synthetic, in the shapes that the tools print.

#include "tests/lab/reading.hpp"

namespace legato::test {
namespace {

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
    const std::string dutch = "Antwoord van a: tijd=3 ms\nTime-out bij opdracht.\nAntwoord van a: tijd=4 ms\n";
    EXPECT_EQ(probes_of(dutch), "0:1.5 1000:lost 2000:2");
    EXPECT_PRED_FORMAT2(IsSubstring, "such as \"Time-out bij opdracht.\" on line 2, is a lost probe", remarks(dutch));
    EXPECT_PRED_FORMAT2(IsSubstring, "a.txt:2: \"moved the router\" was skipped",
                        remarks("Antwoord van a: tijd=3 ms\nmoved the router\nAntwoord van a: tijd=4 ms\n"));
}

TEST(Ping, SequenceNumbersWrap) {
    EXPECT_EQ(probes_of(reply(65534, 2) + reply(65535, 4) + reply(1, 6)), "0:1 1000:2 2000:lost 3000:3");
}

TEST(Ping, OfSeveralRunsTheLongestIsUsed) {
    const std::string text = reply(1, 2) + reply(2, 2) + reply(1, 8) + reply(2, 8) + reply(3, 8);
    EXPECT_EQ(probes_of(text), "0:4 1000:4 2000:4");
    EXPECT_PRED_FORMAT2(IsSubstring, "a.txt:3: the file holds 2 runs", remarks(text));
}

void expect_no_warning(const std::string& text) { EXPECT_TRUE(read(text).warnings.empty()) << text << remarks(text); }

/// `pattern` with each # replaced by the next of `values`.
std::string filled(std::string pattern, std::initializer_list<int> values) {
    for (const int value : values) pattern.replace(pattern.find('#'), 1, std::to_string(value));
    return pattern + '\n';
}

TEST(Ping, LinuxReadsTheSameInAnyLanguageAndAfterAnyPrefix) {
    struct Language {
        const char *reply, *summary;
    };
    for (const auto& [line, summary] : {
             Language{"64 bytes from a: icmp_seq=# ttl=9 time=#.0 ms",
                      "4 packets transmitted, 3 received, +1 errors, 25% packet loss, time 600ms, pipe 2"},
             Language{"64 Bytes von a: icmp_seq=# ttl=9 Zeit=#,0 ms",
                      "4 Pakete übertragen, 3 empfangen, 25,0% Paketverlust, Zeit 600ms"},
             Language{"64 bajtů z a: pořadí=# TTL=9 čas=# ms", "4 paketů odesláno, 3 přijato, ztráta 25%, čas 600 ms"},
             Language{"64 字节，来自 a: icmp_seq=# ttl=9 时间=# 毫秒",
                      "已发送 4 个包， 已接收 3 个包, 25% 包丢失, 耗时 600 毫秒"},
             Language{"64 バイト応答 送信元 a: icmp_seq=# ttl=9 時間=#ミリ秒",
                      "送信パケット数 4, 受信パケット数 3, パケット損失 25%, 時間 600ミリ秒"},
         }) {
        for (const std::string prefix :
             {"", "2031-07-01 09:00:00 ", "Tue Jul  1 09:00:00 UTC 2031: ", "Jul 01 09:00:00 box sh[77]: ",
              "1940662800 ", "probe-7, eu | ", "pid=77 ", "\x1B[32m[7]\x1B[0m "}) {
            std::string text = prefix + "PING a (192.0.2.7) 56(84)\n";
            for (const int sequence : {1, 2, 4}) text += prefix + filled(line, {sequence, 20 * sequence});
            text += prefix + summary + '\n';
            EXPECT_EQ(probes_of(text), "0:10 200:20 400:lost 600:40") << text;
            expect_no_warning(text);
        }
    }
}

TEST(Ping, WindowsReadsTheSameInAnyLanguageAndCodePage) {
    struct Language {
        const char *heading, *reply, *loss, *summary;
    };
    for (const auto& [heading, line, loss, summary] : {
             Language{"Disparando a com 32 bytes de dados:", "Resposta de a: bytes=32 tempo=#ms TTL=9",
                      "Esgotado o tempo limite do pedido.",
                      "Pacotes: Enviados = 5, Recebidos = 2, Perdidos = 3 (60% de\n     perda),"},
             Language{"Envoi d'une requ\x88te 'Ping' a avec 32 octets de donn\x82"
                      "es\xFF:",
                      "R\x82ponse de a\xFF: octets=32 temps=# ms TTL=9",
                      "D\x82lai d'attente de la demande d\x82pass\x82.",
                      "Paquets\xFF: envoy\x82s = 5, re\x87us = 2, perdus = 3 (perte 60%),"},
             Language{"\x8E\xA1\xAC\xA5\xAD a 32 \xA1\xA0\xA9\xE2:",
                      "\x8E\xE2 a: \xA1\xA0\xA9\xE2=32 \xA2\xE0=#\xAC\xE1 TTL=9", "\x8F\xE0\xA5\xA2 \xA8\xAD.",
                      "\x8F\xA0: \xAE\xE2 = 5, \xAF\xAE = 2, \xAF\xE2 = 3"},
             Language{"a に ping を送信しています 32 バイトのデータ:", "a からの応答: バイト数 =32 時間 =#ms TTL=9",
                      "要求がタイムアウトしました。", "パケット数: 送信 = 5、受信 = 2、損失 = 3 (60% の損失)、"},
             Language{"Pinging 2001:db8::10:20:30 with 32 bytes of data:", "Reply from 2001:db8::10:20:30: time=#ms ",
                      "General failure.", "Packets: Sent = 5, Received = 2, Lost = 3 (60% loss),"},
         }) {
        std::string text = filled(heading, {}) + filled(loss, {});
        for (const int ms : {30, 50}) text.append(filled(line, {ms})).append(filled(loss, {}));
        text.append("\nStatistik 192.0.2.7:\n").append(summary).append("\nMin = 30ms, Max = 50ms, Mean = 40ms\n");
        EXPECT_EQ(probes_of(text), "0:lost 1000:15 2000:lost 3000:25 4000:lost") << text;
        expect_no_warning(text);
    }
    EXPECT_EQ(probes_of("De a: bytes=32 tiempo<1m TTL=9\nDe a: bytes=32 tiempo<1m TTL=9\nDe a: bytes=32 m"),
              "0:0.25 1000:0.25");
}

TEST(Ping, WholeSecondsGiveTheIntervalAndNotTheTimes) {
    std::string text;
    for (int i = 0; i < 30; ++i)
        text += reply(i + 1, 30, filled("12/31/2031 11:59:#", {50 + i / 5}).substr(0, 19) + " PM ");
    EXPECT_EQ(read(text).trace.probes[7].sent, 1400ms);
    EXPECT_PRED_FORMAT2(IsSubstring, "200 ms apart, which fits their coarse timestamps", remarks(text));

    // Windows waits five seconds for a timeout.
    EXPECT_EQ(probes_of("9:00:00 From a: time=2ms\n9:00:01 From a: time=2ms\n9:00:06 Request timed out.\n9:00:07 From "
                        "a: time=2ms\n9:00:08 From a: time=2ms\n"),
              "0:1 1000:1 4000:lost 7000:1 8000:1");
}

TEST(Ping, TimestampsThatComeInBunchesAreNotSendTimes) {
    std::string text;
    for (int i = 0; i < 9; ++i) text += reply(i + 1, 30 + i % 3, filled("[1700000000.#] ", {i / 3 * 3}).substr(0, 15));
    EXPECT_PRED_FORMAT2(IsSubstring, "the timestamps come in bunches", remarks(text));
}

TEST(Ping, TheIntervalCanBeGiven) {
    const std::string text = reply(0, 30) + reply(2, 40);
    EXPECT_PRED_FORMAT2(IsSubstring, "ping's default; if not, give --probe-interval", remarks(text));
    EXPECT_EQ(probes_of(text, {.probe_interval_ms = 20}), "0:15 20:lost 40:20");
    EXPECT_PRED_FORMAT2(IsSubstring, "--time-unit does not apply to ping output",
                        remarks(text, {.time_unit = formats::TimeUnit::seconds}));
}

TEST(Ping, RepliesThatLostTheirLineEndsAreAllRead) {
    std::string text =
        reply(1, 2, "[1700000000.002] ") + reply(2, 4, "[1700000000.104] ") + reply(3, 6, "[1700000000.206] ");
    std::erase(text, '\n');
    EXPECT_EQ(probes_of(text), "0:1 100:2 200:3");
    EXPECT_EQ(probes_of("Reply from a: bytes=32 time=2ms TTL=9Reply from a: bytes=32 time=4ms TTL=9\n"), "0:1 1000:2");
}

TEST(Ping, SaysWhenTheRepliesAndTheSummaryDisagree) {
    EXPECT_PRED_FORMAT2(IsSubstring,
                        "a.txt:3: the replies and the summary disagree: it counts 4 probes and 4 replies, and the "
                        "lines above it show 4 and 2",
                        remarks(reply(1, 2) + reply(4, 2) + "4 packets transmitted, 4 received, 0% packet loss\n"));
    const std::string windows = "Reply from a: bytes=32 time=2ms TTL=9\n";
    EXPECT_PRED_FORMAT2(IsSubstring, "disagree", remarks(windows + windows + "Sent = 5, Received = 2, Lost = 3\n"));
    expect_no_warning(windows +
                      "Reply from 10.0.0.1: Destination net unreachable.\nSent = 2, Received = 2, Lost = 0\n");
}

TEST(Ping, RunsOfOneProbeAreALoop) {
    const std::string start = "PING a (192.0.2.7) 56(84) bytes of data.\n";
    const auto summary = [](int received) {
        return filled("1 packets transmitted, # received, 0% packet loss, time 0ms", {received});
    };
    EXPECT_EQ(probes_of(start + reply(1, 2) + summary(1) + start + summary(0) + start + reply(1, 4) + summary(1)),
              "0:1 1000:lost 2000:2");
    EXPECT_EQ(probes_of(reply(1, 2, "09:00:00 ") + reply(1, 4, "09:00:05 ") + reply(1, 6, "09:00:10 ")),
              "0:1 5000:2 10000:3");
}

TEST(Ping, ALoopThatKeepsOnlyTheResultsKeepsItsLosses) {
    for (const char* loss : {"", "timeout", "FAILED", "From b icmp_seq=1 Destination Host Unreachable"}) {
        EXPECT_EQ(probes_of(reply(1, 2, "09:00:00 ") + "09:00:01 " + loss + '\n' + reply(1, 4, "09:00:02 ")),
                  "0:1 1000:lost 2000:2")
            << loss;
    }
    EXPECT_EQ(probes_of("09:00:00\n" + reply(1, 2) + "09:00:01\n" + reply(1, 4)), "0:1 1000:2");
    const std::string windows = " Reply from a: bytes=32 time=2ms TTL=9\n";
    EXPECT_EQ(probes_of("09:00:00" + windows + "09:00:01\n09:00:02" + windows), "0:1 1000:lost 2000:1");
    const std::string came = reply(1, 2) + "1 packets transmitted, 1 received, 0% packet loss\n";
    EXPECT_EQ(probes_of(came + "1 packets transmitted, 0 received, 100% packet loss\n" + came), "0:1 1000:lost 2000:1");
    EXPECT_EQ(probes_of("Ping Source Address Latency BufferSize Status\n1 PC a 2 32 Success\n1 PC * 0 32 TimedOut\n"),
              "0:1 1000:lost");
}

TEST(Ping, ALossNeedNotEndInAFullStopThatAsciiShows) {
    const std::string came = "a: b=32 c=2ms TTL=9\n";
    // Shift JIS, Big5, and a text whose letters were all replaced.
    for (const char* loss : {"\x97v\x8B\x81\x82\xAA\x81\x42", "\xADn\xA8\x44\xB9O\xAE\xC9\xA1\x43", "?????"})
        EXPECT_EQ(probes_of((came + loss).append("\n").append(came)), "0:1 1000:lost 2000:1");
}

TEST(Ping, ALoggerMayAddToEitherEndOfALine) {
    EXPECT_EQ(probes_of("a: b=32 tijd=2ms TTL=9 [2031-07-01 09:00:00]\nTime-out bij opdracht. [2031-07-01 09:00:02]\n"
                        "a: b=32 tijd=4ms TTL=9 [2031-07-01 09:00:04]\n"),
              "0:1 2000:lost 4000:2");
    for (const char* line : {"a: icmp_seq=# ttl=9 time=2 ms rssi=60", "a: icmp_seq=# ttl=9 time=2 ms mean=70 ms",
                             "up=5s a: icmp_seq=# ttl=9 time=2 ms", "a: bytes=3# time=2ms TTL=9 mean=70ms"})
        EXPECT_EQ(probes_of(filled(line, {1}) + filled(line, {2})), "0:1 1000:1") << line;
    EXPECT_EQ(
        probes_of(reply(1, 2, "eth0 09:00:00 [1700000000.002] ") + reply(2, 2, "eth0 09:00:00 [1700000000.032] ")),
        "0:1 30:1");
    expect_refusals({{"job x : memory=512MB\njob y : memory=513MB\n", "not a network trace"}});
}

TEST(Ping, TheSummaryShowsAnOutageAtEitherEnd) {
    const std::string run = "PING a (192.0.2.7) 56(84) bytes of data.\n" + reply(51, 2) + reply(52, 2);
    const TraceFile file = read(run + "60 packets transmitted, 2 received, 97% packet loss\n");
    ASSERT_EQ(file.trace.probes.size(), 60U);
    EXPECT_TRUE(file.trace.probes[50].delay && file.trace.probes[51].delay && file.warnings.empty());
    EXPECT_PRED_FORMAT2(IsSubstring, "a.txt:2: the first probe here is number 51", remarks(run));
    EXPECT_EQ(probes_of("PING a (192.0.2.7): 56 data bytes\n" + reply(1, 2) + reply(2, 4) +
                        "3 packets transmitted, 2 packets received, 33% packet loss\n"),
              "0:lost 1000:1 2000:2");
}

TEST(Ping, ALaterRunDoesNotFillTheLossesOfAnEarlierOne) {
    const std::string text = reply(1, 2) + reply(2, 2) + reply(20, 2) + reply(2, 8) + reply(3, 8);
    EXPECT_FALSE(read(text).trace.probes[2].delay);
    EXPECT_PRED_FORMAT2(IsSubstring, "the file holds 2 runs", remarks(text));
    EXPECT_PRED_FORMAT2(IsSubstring, "the file holds 2 runs", remarks(reply(1, 2) + reply(2, 2) + reply(40'000, 2)));
}

TEST(Ping, WarnsOfANoteAmongTheRepliesAndOfAClockThatWasSet) {
    const std::string came = "Reply from a: bytes=32 time=2ms TTL=9\n";
    EXPECT_PRED_FORMAT2(IsSubstring, "disagree",
                        remarks(came + "Moved the router.\n" + came + "Sent = 2, Received = 2, Lost = 0\n"));
    EXPECT_PRED_FORMAT2(IsSubstring, "a.txt:2: the timestamps go back",
                        remarks(reply(1, 2, "02:59:59.5 ") + reply(2, 2, "02:00:00.5 ") + reply(3, 2, "02:00:01.5 ") +
                                reply(4, 2, "02:00:02.5 ") + reply(5, 2, "02:00:03.5 ")));
}

TEST(Fping, ReadsItsListOfTimesAndItsLateTimeouts) {
    const std::string lists = "a  : 2.00 - 126\nbb : 4.00 4.00 -\n";
    EXPECT_EQ(probes_of(lists), "0:1 1000:lost 2000:63");
    EXPECT_EQ(probes_of(lists, {.delay_column = "bb"}), "0:2 1000:2 2000:lost");
    const std::string lines =
        "a : [1], 64 bytes, 2.00 ms (2.00 avg, 0% loss)\na : [2], 64 bytes, 4.00 ms (3.00 avg, 0% loss)\n";
    for (const char* end :
         {"a : [0], timed out (3.00 avg, 33% loss)\na : - 2.00 4.00\n", "a : xmt/rcv/%loss = 3/2/33%\n"}) {
        EXPECT_EQ(probes_of(lines + end), "0:lost 1000:1 2000:2");
        expect_no_warning(lines + end);
    }
}

TEST(PsPing, OlderVersionsDoNotNameTheSource) {
    EXPECT_EQ(probes_of("Connecting to a:443: 2.00ms\nConnecting to a:443: The timeout period expired.\n"),
              "0:1 1000:lost");
}

TEST(Fping, ReadsOneOfItsHosts) {
    const std::string text = "[1700000000.030] a : [0], 64 bytes, 30.0 ms (30.0 avg, 0% loss)\n"
                             "[1700000000.080] b : [0], 64 bytes, 70.0 ms (70.0 avg, 0% loss)\n"
                             "[1700000000.200] a : [1], timed out (30.0 avg, 50% loss)\n"
                             "[1700000000.190] b : [1], 64 bytes, 80.0 ms (75.0 avg, 0% loss)\n"
                             "[1700000000.240] a : [2], 64 bytes, 40.0 ms (35.0 avg, 33% loss)\n\n"
                             "a : xmt/rcv/%loss = 3/2/33%, min/avg/max = 30.0/35.0/40.0\n";
    EXPECT_EQ(probes_of(text), "0:15 100:lost 200:20");
    EXPECT_EQ(read(text).warnings.size(), 1U);
    EXPECT_PRED_FORMAT2(IsSubstring, "with --delay-column HOST", remarks(text));
    EXPECT_EQ(probes_of(text, {.delay_column = "b"}), "0:35 100:40");
    expect_refusals({{text, "fping's hosts are others"}}, {.delay_column = "c"});
}

TEST(PsPing, ReadsTcpAndIcmp) {
    const std::string tcp =
        "TCP connect to a:443:\n3 iterations (warmup 1) ping test:\n"
        "Connecting to a:443 (warmup): from b:5000: 30.00ms\nConnecting to a:443: from 0.0.0.0:5001:\n"
        "This operation returned because the timeout period expired.\n"
        "Connecting to a:443: from b:5002: 40.50ms\n\nTCP connect statistics for a:443:\n"
        "  Sent = 2, Received = 1, Lost = 1 (50% loss),\n  Minimum = 40.50ms, Maximum = 40.50ms, Average = 40.50ms\n";
    EXPECT_EQ(probes_of(tcp), "0:15 1000:lost 2000:20.25");
    expect_no_warning(tcp);
    EXPECT_EQ(probes_of("Reply from a: 3.00ms\nRequest timed out.\nReply from a: 5.00ms\n"),
              "0:1.5 1000:lost 2000:2.5");
}

TEST(TestConnection, ReadsBothShells) {
    EXPECT_EQ(
        probes_of("   Destination: a\n\n\x1B[32;1mPing Source Address Latency BufferSize Status\x1B[0m\n   (ms) "
                  "(B)\n---- ------ "
                  "------- ------- ---------- ------\n"
                  " 1 PC * * * TimedOut\n 2 PC a 30 32 Success\n 3 PC b 0 * DestinationHost…\n 4 PC a 0 32 Success\n"),
        "0:lost 1000:15 2000:lost 3000:0.25");
    EXPECT_EQ(
        probes_of(
            "Source Destination IPV4Address IPV6Address Bytes Time(ms)\n------ -----------\nPC a 192.0.2.7  32 30\n"
            "Test-Connection : Testing connection to computer 'a' failed\nAt line:1 char:1\n+ Test-Connection a -Count "
            "3 9\nPC a 192.0.2.7  32 40\n"),
        "0:15 1000:lost 2000:20");
}

} // namespace
} // namespace legato::test
