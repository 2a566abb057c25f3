# cmake -Dproblem=TEXT -P no_history.cmake: stands in for the tests of a release whose programs could not be had.
cmake_minimum_required(VERSION 3.22)
if("$ENV{CI}")
    message(FATAL_ERROR "CI must check the released programs, but ${problem}")
endif()
message("Skipped: ${problem}")
