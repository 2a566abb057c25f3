legato_test(store
    SOURCES contract_test.cpp model.cpp property_test.cpp stores.cpp traffic.cpp
    LIBRARIES legato_sim)

if(LEGATO_BUILD_BATCH)
    target_sources(store_test PRIVATE batch_stores.cpp)
    target_link_libraries(store_test PRIVATE legato::batch)
    list(APPEND optional_stores BatchSampled BatchPlayed)
endif()
if(LEGATO_ENTT_MISSING)
    legato_skip_without_entt(store.entt)
else()
    target_sources(store_test PRIVATE entt_stores.cpp)
    target_link_libraries(store_test PRIVATE EnTT::EnTT)
    list(APPEND optional_stores EnttHistory EnttView)
endif()

# In a header, because g++ refuses a precompiled one that was made without a definition which its user has.
list(TRANSFORM optional_stores PREPEND ", ")
string(JOIN "" optional_stores ${optional_stores})
file(CONFIGURE OUTPUT generated/optional_stores.hpp CONTENT "#define LEGATO_OPTIONAL_STORES @optional_stores@\n")
target_include_directories(store_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
