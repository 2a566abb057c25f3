if(NOT TARGET hwy::hwy)
    find_package(hwy 1.0.3 REQUIRED)
endif()

add_library(legato_batch STATIC announcements.cpp bridge.cpp kernels.cpp pose_batch.cpp reading.cpp ring.cpp)
add_library(legato::batch ALIAS legato_batch)
target_link_libraries(legato_batch PUBLIC legato::legato PRIVATE hwy::hwy)
target_include_directories(legato_batch PRIVATE ..)
# The kernels keep vectors in structs, which targets with vectors of no fixed size forbid. Arm uses NEON.
target_compile_definitions(legato_batch PRIVATE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# The kernels refuse NaN by comparison and rely on exact cancellation, so a game's fast math must not reach them.
if(MSVC)
    target_compile_options(legato_batch PRIVATE /fp:precise)
else()
    # The kernels fuse what they mean to. Left to the compiler, a pose's last bit would depend on the range that is read.
    target_compile_options(legato_batch PRIVATE -fno-fast-math -ffp-contract=off)
endif()
set_target_properties(legato_batch PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME batch)
set_source_files_properties(kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # It includes itself for each target.
legato_warnings(legato_batch)
# Instrumented, the kernels take many minutes to optimise for every target. AVX2 and the plain one show the same faults.
target_compile_definitions(legato_batch PRIVATE
    "$<$<CONFIG:Sanitize>:HWY_BROKEN_TARGETS=(HWY_AVX3|HWY_AVX3_DL|HWY_SSE4|HWY_SSSE3)>")
