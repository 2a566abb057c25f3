legato_test(store
    SOURCES bridging_test.cpp contract_test.cpp model.cpp property_test.cpp stores.cpp traffic.cpp
    LIBRARIES legato_sim)

set(all "")
set(bridging "")
if(LEGATO_BUILD_BATCH)
    target_sources(store_test PRIVATE batch_stores.cpp)
    target_link_libraries(store_test PRIVATE legato::batch)
    string(APPEND all ", BatchSampled, BatchPlayed")
    string(APPEND bridging ", BatchPlayed")
endif()
if(LEGATO_ENTT_MISSING)
    legato_skip_without_entt(store.entt)
else()
    target_sources(store_test PRIVATE entt_stores.cpp)
    target_link_libraries(store_test PRIVATE EnTT::EnTT)
    string(APPEND all ", EnttHistory, EnttView")
    string(APPEND bridging ", EnttView")
endif()

# In a header, because g++ refuses a precompiled one that was made without a definition which its user has.
file(CONFIGURE OUTPUT generated/optional_stores.hpp CONTENT [[
#define LEGATO_OPTIONAL_STORES @all@
#define LEGATO_OPTIONAL_BRIDGING_STORES @bridging@
]])
target_include_directories(store_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
