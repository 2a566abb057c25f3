#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace legato::tool {

/// A file that a command will write. Make it before the work starts, so that a bad path is told at once.
class OutputFile {
public:
    /// Fails if `path` is one of `inputs` under any name, is not a plain file, or lies in no folder.
    OutputFile(std::filesystem::path path, std::span<const std::filesystem::path> inputs);

    /// Replaces the file in one step. If it fails, an earlier file is left whole and nothing else is left behind.
    void write(std::string_view content) const;

private:
    std::filesystem::path path_;
};

} // namespace legato::tool
