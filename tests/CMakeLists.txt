find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the layers, so their own code is built for a quick compilation.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC sonant_ops GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json
                                          PkgConfig::sndfile)
set_property(SOURCE support/program.cpp PROPERTY COMPILE_DEFINITIONS SONANT_PROGRAM="$<TARGET_FILE:sonant>")
set_property(SOURCE support/source_tree.cpp PROPERTY COMPILE_DEFINITIONS SONANT_SOURCE_TREE="${PROJECT_SOURCE_DIR}")
find_program(MPIRUN NAMES mpirun.openmpi mpirun)
if(NOT SONANT_WITH_MPI OR NOT MPIRUN)
  set(MPIRUN "")
endif()
set_property(SOURCE support/mpirun.cpp PROPERTY COMPILE_DEFINITIONS SONANT_MPIRUN="${MPIRUN}")

# One program per folder, named <folder>_tests.
function(sonant_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
  endif()
endfunction()

foreach(layer IN ITEMS core io text ops audio nn metrics data)
  sonant_tests(${layer} sonant_${layer})
endforeach()
sonant_tests(train sonant_recipes)
foreach(recipe IN LISTS SONANT_RECIPES)
  sonant_tests(${recipe} sonant_recipes)
endforeach()

sonant_tests(recipes sonant_recipes)
sonant_tests(cli sonant_audio)
add_dependencies(cli_tests sonant)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME torch_to_safetensors COMMAND Python3::Interpreter
                                           ${CMAKE_CURRENT_SOURCE_DIR}/scripts/torch_to_safetensors_test.py)

# The kernels again, as processors with narrower vectors run them.
foreach(level IN ITEMS avx2 baseline)
  foreach(folder IN ITEMS ops ${SONANT_RECIPES})
    if(NOT TARGET ${folder}_tests)
      continue()
    endif()
    add_test(NAME ${folder}_with_${level} COMMAND ${folder}_tests --gtest_filter=*/cpu --gtest_brief=1)
    set_tests_properties(${folder}_with_${level} PROPERTIES ENVIRONMENT SONANT_VECTORS=${level})
  endforeach()
endforeach()

add_subdirectory(fuzz EXCLUDE_FROM_ALL)
