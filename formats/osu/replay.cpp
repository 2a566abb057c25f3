#include "formats/osu/replay.hpp"

#include "formats/text.hpp"

#include <fmt/format.h>
#include <lzma.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

namespace legato::formats::osu {
namespace {

// The first versions of the game to end a replay with each of these.
constexpr std::int32_t with_short_online_id = 20121008;
constexpr std::int32_t with_long_online_id = 20140721;
constexpr std::int32_t with_score_details = 30000001;

/// Reads little-endian fields. Each is named, so that a file that is cut off can say where.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) noexcept : rest_{bytes} {}

    std::string_view bytes(std::uint64_t count, std::string_view field) {
        if (count > rest_.size()) fail(fmt::format("the replay is cut off or damaged: it ends within {}", field));
        const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(count));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    template <class Integer>
    Integer integer(std::string_view field) {
        const std::string_view taken = bytes(sizeof(Integer), field);
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < taken.size(); ++i)
            value |= std::uint64_t{static_cast<unsigned char>(taken[i])} << (8 * i);
        return static_cast<Integer>(value);
    }

    std::string_view text(std::string_view field) {
        constexpr std::uint8_t absent = 0x00, present = 0x0B;
        const auto mark = integer<std::uint8_t>(field);
        if (mark == absent) return {};
        if (mark == present) {
            std::uint64_t length = 0;
            for (unsigned shift = 0; shift < 35; shift += 7) {
                const auto byte = integer<std::uint8_t>(field);
                length |= std::uint64_t{byte & 0x7FU} << shift;
                if (byte < 0x80) return bytes(length, field);
            }
        }
        fail(fmt::format("this is not an osu! replay, or it is damaged: {} is not text", field));
    }

    std::string_view block(std::string_view field) {
        return bytes(static_cast<std::uint64_t>(std::max(integer<std::int32_t>(field), 0)), field);
    }

private:
    std::string_view rest_;
};

[[noreturn]] void fail_too_large() {
    fail(fmt::format("the frames unpack to more than the limit of {} MiB", max_replay_bytes / mebibyte));
}

/// Checks the sizes that an LZMA block claims, and returns it with a dictionary no larger than its output can be.
/// The decoder allocates the whole dictionary first, and a block may ask for 4 GiB.
std::string with_bounded_dictionary(std::string_view block) {
    ByteReader header{block};
    header.bytes(1, "the frames");
    const auto dictionary = std::min<std::size_t>(header.integer<std::uint32_t>("the frames"), max_replay_bytes);
    const auto size = header.integer<std::uint64_t>("the frames");
    if (size != UINT64_MAX && size > max_replay_bytes) fail_too_large();

    std::string bounded{block};
    for (std::size_t i = 0; i < 4; ++i) bounded[1 + i] = static_cast<char>(dictionary >> (8 * i));
    return bounded;
}

std::string unpack(std::string_view block) {
    if (block.empty()) return {};
    const std::string packed = with_bounded_dictionary(block);

    lzma_stream stream{};
    const std::unique_ptr<lzma_stream, decltype(&lzma_end)> owner{&stream, &lzma_end};
    lzma_ret status = lzma_alone_decoder(&stream, UINT64_MAX);
    stream.next_in = reinterpret_cast<const std::uint8_t*>(packed.data());
    stream.avail_in = packed.size();

    std::string text;
    std::array<char, 16384> piece{};
    while (status == LZMA_OK) {
        stream.next_out = reinterpret_cast<std::uint8_t*>(piece.data());
        stream.avail_out = piece.size();
        status = lzma_code(&stream, LZMA_FINISH);
        if (stream.total_out > max_replay_bytes) fail_too_large();
        text.append(piece.data(), piece.size() - stream.avail_out);
    }
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc{};
    if (status == LZMA_BUF_ERROR) fail("the replay is cut off or damaged: its frames end early");
    if (status != LZMA_STREAM_END) fail("the replay is damaged: its frames cannot be unpacked");
    return text;
}

/// From 100 ns ticks since the year 1. Files made by scripts often hold zero.
std::optional<std::chrono::sys_seconds> to_date(std::int64_t ticks) {
    using namespace std::chrono;
    const sys_seconds date = sys_days{year{1} / 1 / 1} + seconds{ticks / 10'000'000};
    if (date < sys_days{year{2000} / 1 / 1} || date >= sys_days{year{10000} / 1 / 1}) return std::nullopt;
    return date;
}

int read_mode(std::string_view bytes) {
    if (bytes.starts_with("PK")) fail("this is a zip archive, such as an .osz, not a replay (.osr)");
    if (decode_text(bytes.substr(0, 64)).find("osu file format") != std::string::npos)
        fail("this is a map (.osu), not a replay (.osr)");
    const int mode = ByteReader{bytes}.integer<std::uint8_t>("the mode");
    if (mode > Replay::mania) fail("this is not an osu! replay (.osr): its first byte is no game mode");
    return mode;
}

} // namespace

Result<Replay> parse_replay(std::string_view bytes, std::string_view name, GameTime start) {
    return reading(name, [&] {
        Replay replay;
        replay.mode = read_mode(bytes);
        ByteReader fields{bytes.substr(1)};
        replay.version = fields.integer<std::int32_t>("the version");
        replay.beatmap_md5 = valid_utf8(fields.text("the map's checksum"));
        replay.player = valid_utf8(fields.text("the player's name"));
        fields.text("the replay's checksum");
        fields.bytes(6 * sizeof(std::uint16_t), "the hit counts");
        replay.score = fields.integer<std::int32_t>("the score");
        replay.max_combo = fields.integer<std::uint16_t>("the combo");
        fields.bytes(1, "the perfect flag");
        replay.mods = fields.integer<std::uint32_t>("the mods");
        fields.text("the life graph");
        replay.date = to_date(fields.integer<std::int64_t>("the date"));
        const std::string_view packed = fields.block("the frames");
        if (replay.version >= with_short_online_id)
            fields.bytes(replay.version >= with_long_online_id ? 8 : 4, "the online id");
        if (replay.version >= with_score_details) fields.block("the score's details");

        // Only now is it known to be a replay at all: many other files begin with a zero.
        if (replay.mode != Replay::taiko && replay.mode != Replay::mania) {
            fail(fmt::format("this is a replay of {} (mode {}); only taiko and mania are supported",
                             replay.mode == 0 ? "osu!standard" : "osu!catch", replay.mode));
        }

        Replay played = parse_replay_frames(unpack(packed), name, replay.mode, start).value();
        replay.frames = std::move(played.frames);
        replay.warnings = std::move(played.warnings);
        return replay;
    });
}

Result<Replay> read_replay(const std::filesystem::path& path, GameTime start) {
    const auto bytes = read_file(path, max_replay_bytes);
    if (!bytes) return bytes.error();
    return parse_replay(bytes.value(), path.string(), start);
}

} // namespace legato::formats::osu
