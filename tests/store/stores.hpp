#pragma once

// Each store behind one interface, through its public calls alone.

#include "tests/store/packet.hpp"
#include "tests/store/traits.hpp"

#include <legato/core/foresight.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/stamp.hpp>

#include <memory>
#include <optional>

namespace legato::test::store {

/// Where a store lacks a call, as its traits say, the call does nothing here.
class Store {
public:
    virtual ~Store() = default;

    virtual Outcome push(Stamp stamp, const Update& update) = 0;
    virtual Outcome despawn(Stamp /*stamp*/, int /*id*/) { return Outcome::added; }
    virtual Outcome end_snapshot(Stamp /*stamp*/, Absent /*absent*/) { return Outcome::added; }
    /// All the updates of a packet, and then its end.
    virtual void push_snapshot(const Packet& packet);
    void deliver(const Packet& packet);

    /// One frame. It also checks that the store's other ways to read give the same.
    virtual Picture draw(const std::optional<RenderTime>& time) = 0;

    [[nodiscard]] virtual Foresight foresight() const { return {}; }
    /// How many calls its `stats()` count as `invalid`.
    [[nodiscard]] virtual std::uint64_t invalid() const { return 0; }
    virtual void reset() = 0;
    /// Moves the store into a new object and gives that, keeping the one that was moved from.
    virtual std::unique_ptr<Store> move_out() = 0;
};

struct HistoryStore {
    static constexpr Traits traits{.lives = false, .absences = false, .extrapolates = false, .counts = false};
    static std::unique_ptr<Store> make(const Settings& settings);
};

struct ViewStore {
    static constexpr Traits traits{.lives = false, .absences = false, .eases = true, .bridges = true};
    static std::unique_ptr<Store> make(const Settings& settings);
};

/// The adapter adds nothing to the component that it is given.
struct EnttHistory {
    static constexpr Traits traits = HistoryStore::traits;
    static std::unique_ptr<Store> make(const Settings& settings);
};

struct EnttView {
    static constexpr Traits traits = ViewStore::traits;
    static std::unique_ptr<Store> make(const Settings& settings);
};

struct SceneStore {
    static constexpr Traits traits{
        .eases = true, .bridges = true, .untimed = Untimed::nothing, .orphan = Orphan::last_pose};
    static std::unique_ptr<Store> make(const Settings& settings);
};

struct RecordingStore {
    static constexpr Traits traits{.untimed = Untimed::not_asked, .orphan = Orphan::relative_pose};
    static std::unique_ptr<Store> make(const Settings& settings);
};

struct RewindStore {
    static constexpr Traits traits{.absences = false,
                                   .epochs = false,
                                   .despawns_unknown_ids = false,
                                   .untimed = Untimed::not_asked,
                                   .orphan = Orphan::nothing};
    static std::unique_ptr<Store> make(const Settings& settings);
};

/// A PoseBatch that is read with `sample`.
struct BatchSampled {
    static constexpr Traits traits{.rules = false,
                                   .extrapolates = false,
                                   .normalises = true,
                                   .spares_the_refused = true,
                                   .clamps_to_window = true};
    static std::unique_ptr<Store> make(const Settings& settings);
};

/// A PoseBatch that is read with `advance` and `draw`.
struct BatchPlayed {
    static constexpr Traits traits{.rules = false,
                                   .extrapolates = false,
                                   .bridges = true,
                                   .normalises = true,
                                   .spares_the_refused = true,
                                   .untimed = Untimed::nothing};
    static std::unique_ptr<Store> make(const Settings& settings);
};

} // namespace legato::test::store
