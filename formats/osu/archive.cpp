#include "formats/osu/archive.hpp"

#include "formats/text.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <memory>

namespace legato::formats::osu {
namespace {

template <auto Release>
struct Releaser {
    void operator()(auto* handle) const noexcept { Release(handle); }
};
using Zip = std::unique_ptr<zip_t, Releaser<zip_discard>>;

/// libzip holds the whole directory in memory before it tells its size, so the records are counted by their mark first.
void check_entry_count(std::string_view bytes) {
    constexpr std::string_view mark = "PK\1\2";
    std::size_t count = 0;
    for (std::size_t at = bytes.find(mark); at != std::string_view::npos; at = bytes.find(mark, at + 1))
        if (++count > max_archive_entries)
            fail(fmt::format("it has more than the limit of {} entries", max_archive_entries));
}

Zip open_zip(std::string_view bytes) {
    check_entry_count(bytes);
    zip_error_t error;
    zip_error_init(&error);
    const std::unique_ptr<zip_error_t, Releaser<zip_error_fini>> clean_up{&error};

    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
    Zip zip{source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr};
    if (zip) return zip;
    zip_source_free(source);
    if (!bytes.starts_with("PK")) fail("this is not a ZIP archive, as an .osz is");
    if (zip_error_code_zip(&error) == ZIP_ER_NOZIP) fail("the archive is cut off or corrupt: its directory is missing");
    fail(fmt::format("the archive is cut off or corrupt: {}", zip_error_strerror(&error)));
}

void check_size(zip_uint64_t size, std::size_t limit, std::string_view what) {
    if (size > limit) fail(fmt::format("{} would unpack to more than the limit of {} MiB", what, limit / mebibyte));
}

/// The maps in the directory. Every limit is checked here, before anything is unpacked.
std::vector<zip_stat_t> list_maps(zip_t* zip) {
    std::vector<zip_stat_t> maps;
    zip_uint64_t all_bytes = 0, map_bytes = 0;
    bool nested = false;
    for (zip_uint64_t index = 0; index < static_cast<zip_uint64_t>(zip_get_num_entries(zip, 0)); ++index) {
        zip_stat_t entry;
        if (zip_stat_index(zip, index, ZIP_FL_ENC_GUESS, &entry) != 0)
            fail(fmt::format("the archive is corrupt: {}", zip_strerror(zip)));
        check_size(entry.size, max_archive_unpacked_bytes, "the archive");
        check_size(all_bytes += entry.size, max_archive_unpacked_bytes, "the archive");

        const std::string name = lower_case(entry.name);
        if (!name.ends_with(".osu")) continue;
        if (name.find_first_of("/\\") != std::string::npos) {
            nested = true;
            continue;
        }
        check_size(entry.size, max_beatmap_bytes, excerpt(entry.name));
        check_size(map_bytes += entry.size, max_archive_map_bytes, "its maps");
        maps.push_back(entry);
        if (maps.size() > max_archive_maps)
            fail(fmt::format("it has more than the limit of {} maps", max_archive_maps));
    }
    if (maps.empty())
        fail(nested ? "its .osu files are inside a folder; pack the files, not their folder"
                    : "the archive holds no .osu file");
    return maps;
}

std::string unpack(zip_t* zip, const zip_stat_t& entry) {
    const auto refuse = [&](std::string_view cause) {
        fail(fmt::format("the archive is corrupt at {}: {}", excerpt(entry.name), cause));
    };
    if (entry.encryption_method != ZIP_EM_NONE) fail(fmt::format("{} is encrypted", excerpt(entry.name)));
    if (entry.comp_method != ZIP_CM_STORE && entry.comp_method != ZIP_CM_DEFLATE)
        fail(fmt::format("{} is packed by method {}; an .osz stores or deflates", excerpt(entry.name),
                         entry.comp_method));
    const std::unique_ptr<zip_file_t, Releaser<zip_fclose>> file{zip_fopen_index(zip, entry.index, 0)};
    if (!file) refuse(zip_strerror(zip));

    // Asking for one byte more finds a size that lies. libzip checks the CRC when a read meets the end.
    std::string bytes(static_cast<std::size_t>(entry.size) + 1, '\0');
    std::size_t size = 0;
    while (size < bytes.size()) {
        const zip_int64_t count = zip_fread(file.get(), &bytes[size], bytes.size() - size);
        if (count < 0) refuse(zip_file_strerror(file.get()));
        if (count == 0) break;
        size += static_cast<std::size_t>(count);
    }
    if (size != entry.size) refuse("its size is not the one in the directory");
    bytes.resize(size);
    return bytes;
}

} // namespace

Result<MapSet> parse_archive(std::string_view bytes, std::string_view name) {
    return reading(name, [&] {
        const Zip zip = open_zip(bytes);
        const std::vector<zip_stat_t> maps = list_maps(zip.get());
        std::vector<std::string> contents;
        contents.reserve(maps.size());
        for (const zip_stat_t& entry : maps) contents.push_back(unpack(zip.get(), entry));

        MapSet set{.archive = true, .entries = {}};
        for (std::size_t i = 0; i < maps.size(); ++i) {
            const std::string entry = valid_utf8(maps[i].name);
            set.entries.push_back({entry, parse_beatmap(contents[i], fmt::format("{}/{}", name, entry))});
        }
        return set;
    });
}

Result<MapSet> read_maps(const std::filesystem::path& path) {
    return reading(path.string(), [&] {
        const std::string extension = lower_case(path.extension().string());
        const bool named_archive = extension == ".osz" || extension == ".zip" || extension == ".olz";
        const std::string bytes = read_file(path, named_archive ? max_archive_bytes : max_beatmap_bytes).value();
        if (named_archive || bytes.starts_with("PK\3\4")) return parse_archive(bytes, path.string()).value();

        Result<Beatmap> map = parse_beatmap(bytes, path.string());
        if (!map && extension == ".osr") fail("this is a replay; a map is an .osu or .osz file");
        MapSet set;
        set.entries.push_back({valid_utf8(path.filename().string()), std::move(map).value()});
        return set;
    });
}

} // namespace legato::formats::osu
