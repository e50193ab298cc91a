# Every source here but main.cpp is a command: <name>.cpp defines sonant::apps::<name>_command().
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  if(NOT name STREQUAL main)
    string(APPEND declarations "Command ${name}_command();\n")
    string(APPEND calls "${name}_command(), ")
  endif()
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/cmake/commands.cpp.in commands.cpp @ONLY)

# The program carries the configs, so their names work wherever it is. The list is a file so that a removal counts.
file(GLOB configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
file(CONFIGURE OUTPUT config_list.txt CONTENT "${configs}")
add_custom_command(
  OUTPUT shipped_configs.cpp
  COMMAND ${CMAKE_COMMAND} "-Dconfigs=${configs}" -P ${PROJECT_SOURCE_DIR}/cmake/embed_configs.cmake
  DEPENDS ${configs} config_list.txt ${PROJECT_SOURCE_DIR}/cmake/embed_configs.cmake
          ${PROJECT_SOURCE_DIR}/cmake/shipped_configs.cpp.in
  VERBATIM)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_executable(sonant ${sources} ${support_sources} commands.cpp shipped_configs.cpp)
target_include_directories(sonant PRIVATE .)
target_link_libraries(sonant PRIVATE sonant_recipes CLI11::CLI11)
target_compile_definitions(sonant PRIVATE SONANT_VERSION="${PROJECT_VERSION}")
target_compile_options(sonant PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(sonant PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
