#include "formats/gzip.hpp"

#include "formats/file.hpp"

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>
#include <new>

namespace legato::formats {

std::string gunzip(std::string_view bytes, std::size_t max_bytes) {
    constexpr int gzip_wrapper = 16;
    z_stream stream{};
    if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc{};
    const std::unique_ptr<z_stream, int (*)(z_streamp)> closer{&stream, inflateEnd};
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());

    std::string content;
    std::array<char, 16'384> chunk{};
    for (;;) {
        stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
        stream.avail_out = chunk.size();
        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status == Z_BUF_ERROR) fail("this gzip file ends too soon; was its writer stopped before it finished?");
        if (status != Z_OK && status != Z_STREAM_END) fail("this gzip file is damaged");
        content.append(chunk.data(), chunk.size() - stream.avail_out);
        if (content.size() > max_bytes)
            fail(fmt::format("the file is too large when unpacked: the limit is {} MiB", max_bytes / mebibyte));
        if (status != Z_STREAM_END) continue;
        // A log that was appended to is several gzip files in a row.
        if (!is_gzip(bytes.substr(bytes.size() - stream.avail_in))) return content;
        inflateReset(&stream);
    }
}

} // namespace legato::formats
