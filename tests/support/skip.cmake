# cmake -Dproblem=TEXT -P skip.cmake: stands in for a test that cannot run here. In CI that is a failure.
cmake_minimum_required(VERSION 3.22)
if("$ENV{CI}")
    message(FATAL_ERROR "CI must run this test, but ${problem}")
endif()
message("Skipped: ${problem}")
