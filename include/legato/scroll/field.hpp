#pragma once

#include <legato/scroll/detail/distance.hpp>
#include <legato/scroll/detail/interval_tree.hpp>
#include <legato/scroll/detail/place_tree.hpp>
#include <legato/scroll/scroller.hpp>

#include <vector>

namespace legato {

/// An object on screen.
struct VisibleObject {
    std::size_t index = 0; ///< Its place in the list that the field was given.
    double position = 0;   ///< Of its origin, from the hit line, whether it is nested or not.
    double length = 0;     ///< From its origin back to its tail. 0 for a note, and negative if it points the other way.
};

/// A chart on a playfield. It finds the objects on screen at any time, at a cost that follows their number and not
/// the size of the chart. Times may come in any order, and the answer for a time does not depend on earlier ones.
/// Only the constructor allocates.
class ScrollField {
public:
    /// A field with no objects.
    ScrollField() = default;
    /// Copies the objects, which may be in any order.
    ScrollField(ScrollMap map, std::span<const ScrollObject> objects, const ScrollOptions& options = {},
                std::pmr::memory_resource* memory = std::pmr::get_default_resource());

    /// Every object whose box or body is between the two edges at `now`, in order of start and then of index.
    /// The span is good until the next `advance`.
    [[nodiscard]] std::span<const VisibleObject> advance(GameTime now) noexcept;
    /// The same, with every position and length multiplied by `factor`, which may change in each frame at little cost.
    /// A negative one mirrors the field about the hit line, and 0 puts every object on that line. Boxes and lifetimes
    /// do not change. It is held within 1e12 either way, and NaN counts as 1.
    [[nodiscard]] std::span<const VisibleObject> advance(GameTime now, double factor) noexcept;
    /// The index of every object whose lifetime holds `now`, in the same order. These include the ones that can be
    /// judged but are not on screen. The span is good until the next `alive`.
    [[nodiscard]] std::span<const std::size_t> alive(GameTime now) noexcept;

    /// The options, held to their ranges.
    [[nodiscard]] const ScrollOptions& options() const noexcept { return scroller_.options(); }
    /// Takes effect at once, on every object. A change costs one pass over them, and equal options cost nothing.
    void set_options(const ScrollOptions& options) noexcept;
    /// Ends an object's lifetime at `end` in place of the estimate, as when it is hit. From then on neither it nor
    /// what is nested in it is visible; a rewind to before `end` shows them again. `std::nullopt` takes it back.
    void set_end(std::size_t index, std::optional<GameTime> end);
    /// Takes back every `set_end`, as for a retry.
    void reset() noexcept;

    /// When the game needs an object, with the end that `set_end` gave it, if any.
    [[nodiscard]] Lifetime lifetime(std::size_t index) const;
    /// The number of objects.
    [[nodiscard]] std::size_t size() const noexcept { return items_.size(); }
    /// Answers single questions with the field's map and options.
    [[nodiscard]] const Scroller& scroller() const noexcept { return scroller_; }

private:
    static constexpr std::size_t no_item = SIZE_MAX;

    /// An object, by its index.
    struct Item {
        ScrollObject object;
        GameTime origin; ///< The start of its outermost parent.
        std::optional<GameTime> end;
        std::size_t rank; ///< Its place in order of start.
        std::size_t first_child = no_item, next_sibling = no_item;
    };
    /// What a frame reads of an object, by its rank.
    struct Placed {
        detail::Distance anchor;
        double speed, length;
        double enters, leaves; ///< Positions.
        GameTime hidden_after; ///< By its own end or a parent's.
        std::size_t index;
    };

    void lay_out() noexcept;
    [[nodiscard]] detail::PlaceTree::Extent extent_of(std::size_t rank) const noexcept;
    void update_hidden(std::size_t index) noexcept;
    void gather(const detail::PlaceTree::Query& needed) noexcept;

    Scroller scroller_;
    std::pmr::vector<Item> items_;
    std::pmr::vector<Placed> placed_;
    detail::PlaceTree on_screen_;
    detail::IntervalTree lifetimes_;

    // The ranks of all that can be on screen within `gathered_`, so that most frames search nothing.
    std::pmr::vector<std::size_t> candidates_;
    std::size_t candidate_count_ = 0;
    detail::PlaceTree::Query gathered_;
    double last_reach_ = 1;
    std::size_t section_ = 0;

    std::pmr::vector<VisibleObject> visible_;
    std::pmr::vector<std::size_t> alive_;
};

} // namespace legato
