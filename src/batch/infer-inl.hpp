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

/// Gives each `absent` lane the first pose that it has from row `baseline` on, if it has lived ever since.
HWY_INLINE void repeat_baseline(const Ring& ring, std::size_t baseline, std::size_t row, std::size_t slot, Mask absent,
                                Poses& poses, Ints& flags) {
    Poses found_poses = poses;
    Ints found_flags = flags;
    Mask wanted = absent, living = absent;
    for (std::size_t earlier = baseline; earlier < row; ++earlier) {
        const ConstCells cells = ring.cells(earlier);
        const Ints cell = load_flags(cells.flags + slot);
        const Mask found = hn::And(wanted, lacks(cell, flag::carried));
        if (!hn::AllFalse(df, found)) {
            found_poses = select(found, load_poses(cells.pose(slot)), found_poses);
            found_flags = select(found, only(cell, flag::teleport_count), found_flags);
            wanted = hn::AndNot(found, wanted);
        }
        living = hn::And(living, hn::Or(wanted, lacks(cell, flag::dead)));
    }
    poses = select(living, found_poses, poses);
    flags = select(living, found_flags, flags);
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
        const Mask absent = lacks(own, flag::sent | flag::refused);
        const Mask vacant = gone ? hn::Or(absent, has(last, flag::dead)) : has(last, flag::dead);
        Ints flags = hn::Or(only(last, flag::teleport_count), select(vacant, ints(flag::blank), ints(flag::carried)));
        Poses poses = select(unsent, load_poses(before.pose(slot)), load_poses(cells.pose(slot)));
        if (baseline < row) repeat_baseline(ring, baseline, row, slot, absent, poses, flags);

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
