#pragma once

#include <string>
#include <string_view>

namespace legato::formats::osu {

/// The MD5 (RFC 1321) in lower-case hex, by which a replay names its map. It is a label and secures nothing, so it is
/// not worth a dependency on a cryptography library.
[[nodiscard]] std::string md5(std::string_view bytes);

} // namespace legato::formats::osu
