// Highway includes this file once for each vector target, and picks one of them at run time.

#include "kernels.hpp"

#include "flags.hpp"

#include <algorithm>
#include <cstring>
#include <numbers>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "batch/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "bridge-inl.hpp"
#include "infer-inl.hpp"
#include "outputs-inl.hpp"
#include "sample-inl.hpp"
#include "store-inl.hpp"

namespace legato::detail::batch::HWY_NAMESPACE {

const Kernels* table() {
    static const Kernels kernels{
        hwy::TargetName(HWY_TARGET),      store, infer, sample<PoseOutput, PoseSpan>, sample<ColumnOutput, PoseColumns>,
        sample<MatrixOutput, MatrixSpan>, bridge};
    return &kernels;
}

} // namespace legato::detail::batch::HWY_NAMESPACE

#if HWY_ONCE
namespace legato::detail::batch {

HWY_EXPORT(table);

const Kernels& kernels() noexcept { return *HWY_DYNAMIC_DISPATCH(table)(); }

} // namespace legato::detail::batch
#endif
