cmake_minimum_required(VERSION 4.4)
project(sonant VERSION 0.1.0 LANGUAGES CXX)

option(SONANT_CUDA "Build the GPU path when CUDA and cuDNN are found" ON)
option(SONANT_MPI "Train on several processes when Open MPI's header is found" ON)
option(SONANT_TESTS "Build the tests" ON)
option(SONANT_WERROR "Treat warnings as errors" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

# From the bottom up: a layer sees the headers of the layers that it USES, and no others.
sonant_layer(lib/core PRIVATE spdlog::spdlog ${CMAKE_DL_LIBS})
sonant_layer(lib/io USES core PRIVATE yaml-cpp nlohmann_json::nlohmann_json PNG::PNG PkgConfig::xxhash ICU::uc)
sonant_layer(lib/text USES io PRIVATE ICU::i18n ICU::uc)
sonant_layer(lib/ops USES core)
sonant_layer(lib/audio USES io ops PRIVATE PkgConfig::mpg123 PkgConfig::sndfile PkgConfig::soxr)
sonant_layer(lib/nn USES ops)
sonant_layer(lib/metrics USES audio)
sonant_layer(lib/data USES audio text PRIVATE nlohmann_json::nlohmann_json)
sonant_layer(lib/train USES data nn metrics PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(lib/train/mpi.cpp PROPERTIES COMPILE_OPTIONS "${SONANT_MPI_OPTIONS}")

# The list of recipes: each is a folder of recipes/ that defines sonant::<name>::family().
set(SONANT_RECIPES deepxi hifigan tacotron2 tagger transducer)
sonant_recipes(${SONANT_RECIPES})

add_subdirectory(apps)
include(cmake/packaging.cmake)

if(SONANT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
