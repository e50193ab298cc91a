# Nothing here is built by default: scripts/fuzz.sh asks for it, with clang and the sanitizers.
option(SONANT_FUZZ "Let libFuzzer see which branches the parsers take" OFF)

if(SONANT_FUZZ)
  # Counting the branches of numerical loops would only slow them.
  file(GLOB_RECURSE parsers ${PROJECT_SOURCE_DIR}/lib/*.cpp ${PROJECT_SOURCE_DIR}/recipes/*.cpp)
  list(FILTER parsers INCLUDE REGEX
       "/lib/(io|text|data)/|/recipes/tagger/|/(audio_reader|containers|model_file|setup|names|[a-z_]*settings)\\.cpp$")
  set_property(SOURCE ${parsers} DIRECTORY ${PROJECT_SOURCE_DIR} APPEND PROPERTY COMPILE_OPTIONS
               -fsanitize=fuzzer-no-link)
endif()

add_library(fuzz_driver OBJECT driver.cpp)
target_link_libraries(fuzz_driver PUBLIC sonant_io)

function(sonant_fuzzer name)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE fuzz_driver ${ARGN})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

sonant_fuzzer(safetensors)
sonant_fuzzer(npy)
sonant_fuzzer(text sonant_text)
sonant_fuzzer(audio sonant_audio)
sonant_fuzzer(corpus sonant_data)
sonant_fuzzer(names sonant_deepxi)
sonant_fuzzer(settings sonant_recipes)
sonant_fuzzer(model sonant_recipes)
