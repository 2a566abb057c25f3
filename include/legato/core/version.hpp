#pragma once

#include <legato/core/detail/base/platform.hpp>
#include <legato/version.h>

#include <compare>

namespace legato {

/// A version of the library. Versions compare: `legato::version >= legato::Version{1, 1}`.
struct Version {
    int major = 0; ///< Rises when older programs may stop working.
    int minor = 0; ///< Rises with new features.
    int patch = 0; ///< Rises with corrections.

    friend constexpr auto operator<=>(const Version&, const Version&) = default;
};

/// The version of these headers.
inline constexpr Version version{LEGATO_VERSION_MAJOR, LEGATO_VERSION_MINOR, LEGATO_VERSION_PATCH};

} // namespace legato
