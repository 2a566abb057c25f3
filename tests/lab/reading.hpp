#pragma once

// What the tests of the readers share.

#include "formats/trace.hpp"

#include <gtest/gtest.h>
#include <zlib.h>

#include <sstream>

namespace legato::test {

using namespace std::chrono_literals;
using formats::TraceFile;
using formats::TraceFormat;
using testing::IsSubstring;

inline TraceFile read(std::string_view text, const formats::TraceHints& hints = {}) {
    return formats::parse_trace(text, "a.txt", hints).value();
}

/// Such as "0:20 10:lost", in milliseconds.
inline std::string probes_of(std::string_view text, const formats::TraceHints& hints = {}) {
    std::ostringstream list;
    for (const sim::Probe& probe : read(text, hints).trace.probes) {
        list << (list.tellp() > 0 ? " " : "") << 1000 * to_seconds(probe.sent) << ':';
        probe.delay ? list << 1000 * to_seconds(*probe.delay) : list << "lost";
    }
    return list.str();
}

/// Everything that the reader assumed or warned of.
inline std::string remarks(std::string_view text, const formats::TraceHints& hints = {}) {
    const TraceFile file = read(text, hints);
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

inline void expect_refusals(Refusals cases, const formats::TraceHints& hints = {}) {
    for (const auto& [text, cause] : cases)
        EXPECT_PRED_FORMAT2(IsSubstring, cause, refusal(formats::parse_trace(text, "a.txt", hints)));
}

inline std::string utf16(std::string_view ascii, bool big_endian) {
    std::string bytes;
    for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
}

inline std::string gzip(std::string text) {
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, text.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(text.data());
    stream.avail_in = static_cast<uInt>(text.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

} // namespace legato::test
