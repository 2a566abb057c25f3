#pragma once

#include <legato/core/detail/base/platform.hpp>

// The stores can check their own invariants. A check walks the whole store, so only tests call it.

namespace legato::detail {

/// The friend through which the library, and its tests, reach what a public class keeps private.
struct Inspector {
    template <class Store>
    static void validate(const Store& store) {
        store.validate();
    }
};

/// Asserts every invariant of a History, a Scene, a Recording or a LagCompensator.
template <class Store>
void validate(const Store& store) {
    Inspector::validate(store);
}

} // namespace legato::detail
