#include "tool/output.hpp"

#include "formats/result.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

namespace legato::tool {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, const std::string& cause) {
    throw formats::Failure{{.file = path.string(), .line = 0, .cause = "cannot be written: " + cause}};
}

} // namespace

OutputFile::OutputFile(fs::path path, std::span<const fs::path> inputs) : path_{std::move(path)} {
    if (path_.empty()) formats::fail("the name of the output file is empty");
    std::error_code ignored;
    const fs::file_status status = fs::status(path_, ignored);
    if (fs::is_directory(status)) refuse(path_, "it is a folder; name a file in it");
    if (fs::exists(status) && !fs::is_regular_file(status)) refuse(path_, "it is a pipe or a device");
    if (path_.has_parent_path() && !fs::is_directory(path_.parent_path(), ignored)) {
        refuse(path_, "there is no folder " + path_.parent_path().string());
    }
    for (const fs::path& input : inputs) {
        if (fs::equivalent(path_, input, ignored)) refuse(path_, "it is one of the inputs");
    }
}

void OutputFile::write(std::string_view content) const {
    std::error_code ignored;
    // Write through a symbolic link, not over it.
    const fs::path resolved = fs::canonical(path_, ignored);
    const fs::path& target = resolved.empty() ? path_ : resolved;
    const fs::path temporary = target.parent_path() / fmt::format(".legato-{:08x}.tmp", std::random_device{}());

    std::ofstream file{temporary, std::ios::binary};
    file.write(content.data(), static_cast<std::streamsize>(content.size()));
    file.close();
    std::error_code error;
    if (!file) {
        error.assign(errno != 0 ? errno : EIO, std::generic_category());
    } else {
        if (!resolved.empty()) fs::permissions(temporary, fs::status(resolved, ignored).permissions(), ignored);
        fs::rename(temporary, target, error);
    }
    if (error) {
        fs::remove(temporary, ignored);
        refuse(path_, error.message());
    }
}

} // namespace legato::tool
