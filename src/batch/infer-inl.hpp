// What a row holds for the slots that were not sent.

#if defined(LEGATO_BATCH_INFER) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_INFER
#undef LEGATO_BATCH_INFER
#else
#define LEGATO_BATCH_INFER
#endif

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

/// Makes a pose of its own out of the one that each `resting` lane carries, if that is no older than the baseline.
/// The pose in the baseline itself is better still: the entity may have moved away and back.
/// `first` is the first row that is not before the baseline.
HWY_INLINE void repeat_baseline(const Ring& ring, std::size_t first, std::size_t row, std::size_t slot, Mask resting,
                                Poses& poses, Ints& flags) {
    const Ints base = load_flags(ring.cells(first).flags + slot);
    Ints in_all = base, in_any = base;
    for (std::size_t later = first + 1; later < row; ++later) {
        const Ints cell = load_flags(ring.cells(later).flags + slot);
        in_all = hn::And(in_all, cell);
        in_any = hn::Or(in_any, cell);
    }
    flags = select(hn::And(resting, lacks(in_all, flag::carried)), only(flags, flag::teleport_count), flags);
    if (ring[first].stamp != ring[row].absent.baseline) return;

    const Mask in_baseline = hn::And(resting, hn::And(lacks(base, flag::carried), lacks(in_any, flag::dead)));
    poses = select(in_baseline, load_poses(ring.cells(first).pose(slot)), poses);
    flags = select(in_baseline, only(base, flag::teleport_count), flags);
}

inline void infer(Ring& ring, std::size_t row, std::size_t first, std::size_t count) {
    const Cells cells = ring.cells(row), before = ring.cells(row - 1);
    const Absent absence = ring[row].absent;
    const bool gone = absence.meaning == Absent::Meaning::gone;
    const std::size_t baseline =
        absence.meaning == Absent::Meaning::unchanged ? ring.count_before(absence.baseline) : row;
    const Floats interval = nanoseconds(ring[row - 1].stamp, ring[row].stamp);

    for (std::size_t slot = first - first % lanes; slot < first + count; slot += lanes) {
        const Ints own = load_flags(cells.flags + slot);
        const Mask unsent = lacks(own, flag::sent);
        if (hn::AllFalse(df, unsent)) continue;

        prefetch_ahead(before, slot, first + count);
        prefetch_ahead(cells, slot, first + count);
        const Ints last = load_flags(before.flags + slot);
        const Mask absent = lacks(own, flag::sent | flag::refused | flag::despawned);
        const Mask vacant = gone ? hn::Or(absent, has(last, flag::dead)) : has(last, flag::dead);
        Ints flags = hn::Or(only(last, flag::teleport_count), select(vacant, ints(flag::blank), ints(flag::carried)));
        Poses poses = select(unsent, load_poses(before.pose(slot)), load_poses(cells.pose(slot)));
        if (baseline < row) repeat_baseline(ring, baseline, row, slot, hn::AndNot(vacant, absent), poses, flags);

        const Floats age = hn::IfThenZeroElse(lacks(last, flag::carried), hn::LoadU(df, before.ages + slot));
        hn::StoreU(hn::Add(age, interval), df, cells.ages + slot);
        store_poses(poses, cells.pose(slot));
        flags = hn::Or(flags, only(own, flag::refused | flag::despawned));
        store_flags(select(unsent, flags, own), cells.flags + slot);
    }
}

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
