// People's own tables of latency, and PingPlotter's. All the tables here are synthetic.

#include "tests/lab/reading.hpp"

namespace legato::test {
namespace {

using formats::TimeUnit;

TEST(LatencyTable, ReadsAnyNamesUnitsAndTimes) {
    for (const char* text : {
             "timestamp,latency(ms)\n2031-07-01T09:00:00.0,30\n2031-07-01T09:00:00.5,\n2031-07-01T09:00:01,41\n",
             "Latency log\nTime;RTT [s]\n2031-07-01 09:00:00,000;0,03\n2031-07-01 09:00:00,500;*\n2031-07-01 "
             "09:00:01,000;0,0410\n",
             "time,rtt_us\n2031-07-01T09:00:00.0Z,30000\n2031-07-01T11:00:00.5+02:00,timeout\n2031-07-01T03:30:01-0530,"
             "41000\n",
             "t (ms),Ping (\u00B5s)\n0,30000\n500,Request timed out.\n1000,41000\n",
             "epoch,seq,RoundTripTime\n1940662800.0,1,30\n1940662800.5,2,-1\n1940662801.0,3,41\n",
             "ts,ping\n1940662800000,30 ms\n1940662800500,0 ms\n1940662801000,0.041 s\n",
             "Date,Time,Latency,Status\n12/31/2031,11:59:59.5 PM,30,Success\n1/1/2032,12:00:00.0 "
             "AM,4000,TimedOut\n1/1/2032,12:00:00.5 AM,41,Success\n",
             "datetime\tone-way delay\n01.07.2031 09:00:01.0\t20.5\n01.07.2031 09:00:00.5\t\n01.07.2031 "
             "09:00:00.0\t15\n",
             "send_ms,rtt\n0,30\n500,\n1000,41\n",
         }) {
        EXPECT_EQ(probes_of(text), "0:15 500:lost 1000:20.5") << text;
    }
}

TEST(LatencyTable, TheFirstProbeMayBeLostAndTheTableFenced) {
    EXPECT_EQ(probes_of("```\ntimestamp,latency（ms）\n09:00:00,\n09:00:01,30\n```\n"), "0:lost 1000:15");
}

TEST(LatencyTable, SaysEachAssumptionWithItsFlag) {
    const std::string text =
        "timestamp,latency\n1940662800,30\n1940662800,32\n1940662801,34\n1940662801,36\n1940662802,38\n1940662802,40\n";
    EXPECT_EQ(probes_of(text), "0:15 500:16 1000:17 1500:18 2000:19 2500:20");
    for (const char* part :
         {"\"latency\" is a round trip; if not, give --one-way", "milliseconds; if not, give --delay-unit",
          "Unix time in seconds; if not, give --time-unit", "if not, give --probe-interval"})
        EXPECT_PRED_FORMAT2(IsSubstring, part, remarks(text));
    EXPECT_EQ(probes_of(text, {.probe_interval_ms = 10, .round_trip = false}), "0:30 10:32 20:34 30:36 40:38 50:40");
    EXPECT_EQ(probes_of("send_ms,delay_ms\n0,30\n10,40\n", {.round_trip = true}), "0:15 10:20");
}

TEST(LatencyTable, WhatIsAmbiguousIsRefusedWithTheFlagThatSettlesIt) {
    struct Case {
        const char *text, *cause;
        formats::TraceHints hints;
    };
    for (const auto& [text, cause, hints] : {
             Case{"time,rtt\n0,30\n2,40\n",
                  "a.txt:1: \"time\" has no unit; give --time-unit",
                  {.time_unit = TimeUnit::seconds}},
             Case{"t_s,rtt\n0,0.03\n2,0.04\n",
                  "could be milliseconds or seconds; give --delay-unit",
                  {.delay_unit = TimeUnit::seconds}},
             Case{"t_s,min_rtt,max_rtt\n0,1,30\n2,1,40\n",
                  R"(both "min_rtt" and "max_rtt" could be the delay; choose one with --delay-column)",
                  {.delay_column = "MAX_RTT"}},
             Case{"Ping,Latency\n1,30\n2,40\n", "give --probe-interval", {.probe_interval_ms = 2000}},
             Case{"Время;Задержка\n09:00:00;30\n09:00:02;40\n",
                  "name its columns with --time-column and --delay-column",
                  {.delay_column = "Задержка"}},
             Case{"2031-07-01 09:00:00,30\n2031-07-01 09:00:02,40\n",
                  "name its columns",
                  {.time_column = "1", .delay_column = "2"}},
         }) {
        expect_refusals({{text, cause}});
        EXPECT_EQ(probes_of(text, hints), "0:15 2000:20") << text;
    }
    expect_refusals({{"t_s,rtt\n0,30\n2,40\n", "--delay-column is \"lag\", but the table has no such column"}},
                    {.delay_column = "lag"});
    expect_refusals({{"time,rtt\n1/7/2031 9:00:00,30\n2/7/2031 9:00:01,40\n", "the trace is too long"},
                     {"time,rtt\n9:00:00,30\nsoon,40\n", "a.txt:3: time is \"soon\""},
                     {"time,rtt\n9:00:00,30\n9:00:01,-7\n", "a.txt:3: \"rtt\" is -7"}});
}

TEST(LatencyTable, RowsOfOtherHostsAreLeftOutWithAWarning) {
    const std::string text = "t_ms,host,rtt_ms\n0,a,30\n1,b,900\n10,a,40\n11,b,900\n";
    EXPECT_EQ(probes_of(text), "0:15 10:20");
    EXPECT_PRED_FORMAT2(IsSubstring, "a.txt:3: this row is of another host", remarks(text));
}

TEST(LatencyTable, AHostMayBeAnAddressButNotATime) {
    EXPECT_EQ(probes_of("t_ms,source_ip,ip,rtt_ms\n0,c,a,30\n1,c,b,900\n10,c,a,40\n"), "0:15 10:20");
    EXPECT_EQ(probes_of("server_time,rtt_ms\n9:00:00,30\n9:00:01,40\n"), "0:15 1000:20");
}

TEST(LatencyTable, ATimeoutInPlaceOfADelayIsALossOrAWarning) {
    EXPECT_EQ(probes_of("t_ms,rtt_ms,success\n0,30,1\n10,1000,0\n"), "0:15 10:lost");
    EXPECT_EQ(probes_of("t_ms,rtt_ms,timeout\n0,30,False\n10,1000,True\n"), "0:15 10:lost");
    EXPECT_EQ(probes_of("t_ms,rtt_ms,lost\n0,30,1\n10,40,1\n"), "0:15 10:20");
    EXPECT_PRED_FORMAT2(IsSubstring, "a.txt:3: \"rtt_ms\" is 9999, which looks like a timeout",
                        remarks("t_ms,rtt_ms\n0,30\n10,9999\n20,40\n"));
    EXPECT_TRUE(read("t_ms,rtt_ms\n0,30\n10,1234\n20,40\n").warnings.empty());
}

TEST(LatencyTable, ARegionIsNoUnitAndARowIsNoSummaryOfPing) {
    EXPECT_EQ(probes_of("t_ms,us_east_latency\n0,30\n10,40\n"), "0:15 10:20");
    EXPECT_EQ(probes_of("t_ms, sent, received, loss, rtt\n0, 1, 1, 0%, 30\n10, 1, 0, 100%,\n"), "0:15 10:lost");
}

TEST(PingPlotter, TakesTheLastHopOrTheOneAskedFor) {
    const std::string text =
        "\xEF\xBB\xBF\xEF\xBB\xBFHost Information\n1,gateway,10.0.0.1\n2,,-\n3,a,192.0.2.7\n\nSample Information\n"
        "\"7/1/2031 9:00:00 AM\",2,*,30\n\"7/1/2031 9:00:02 AM\",4,N/A,*\n\"7/1/2031 9:00:05 AM\",6,*,40\n\"7/1/2031 "
        "9:00:07 AM\",8,*,50\n\"7/1/2031 9:00:10 AM\",2,*,60\n";
    EXPECT_EQ(read(text).format, TraceFormat::ping_plotter);
    EXPECT_EQ(probes_of(text), "0:15 2500:lost 5000:20 7500:25 10000:30");
    EXPECT_EQ(probes_of(text, {.delay_column = "1"}), "0:1 2500:2 5000:3 7500:4 10000:1");
    expect_refusals({{text, "must be a hop from 1 to 3"}}, {.delay_column = "4"});
}

} // namespace
} // namespace legato::test
