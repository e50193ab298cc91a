# Clang is accepted for the sanitizer and fuzzing builds. It must find GCC 16's libstdc++.
include(CheckSourceCompiles)
check_source_compiles(CXX "#include <version>\nstatic_assert(_GLIBCXX_RELEASE >= 16);\nint main() {}"
                      SONANT_HAS_LIBSTDCXX_16)
if(NOT SONANT_HAS_LIBSTDCXX_16)
  message(FATAL_ERROR "Sonant needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. Install GCC 16 (docs/installing.md shows how), set CXX to its "
                      "g++, and delete ${PROJECT_BINARY_DIR}.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # clang-tidy rejects the options that scanning adds to the compile commands
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  # With a base directory, all build directories and clones share cache entries.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# These let loops with square roots and selections vectorise. Unlike -ffast-math they change no value.
set(host_options -fno-math-errno -fno-trapping-math -ffp-contract=fast -Wall -Wextra -Wshadow -Wno-psabi
                 -Wno-missing-field-initializers $<$<BOOL:${SONANT_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${host_options}>")

# Programs contain GCC 16's libstdc++, so that they run where only an older one is installed. Its symbols are hidden from
# the system's C++ libraries. libgcc_s stays shared: with a second unwinder, an exception from yaml-cpp aborts.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_link_options(-static-libstdc++ LINKER:--exclude-libs,ALL)
  link_libraries(gcc)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)
