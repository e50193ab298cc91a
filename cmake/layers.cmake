# sonant_layer(FOLDER [USES layer...] [PRIVATE library...]) makes the target sonant_<name> from every source in FOLDER.
# Its include path holds a link to FOLDER alone, so including a layer that is not in USES fails to compile.
function(sonant_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PRIVATE")
  get_filename_component(name ${folder} NAME)
  set(target sonant_${name})

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)

  file(GLOB_RECURSE gpu_sources CONFIGURE_DEPENDS ${folder}/*.cu)
  if(SONANT_WITH_CUDA AND gpu_sources)
    target_sources(${target} PRIVATE ${gpu_sources})
    target_include_directories(${target} SYSTEM PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:${CUDNN_INCLUDE_DIR}>)
    target_link_libraries(${target} PRIVATE CUDA::cudart_static)
  endif()

  set(include_root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${include_root}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${include_root})

  list(TRANSFORM layer_USES PREPEND sonant_)
  target_link_libraries(${target} PUBLIC sonant_base ${layer_USES} PRIVATE ${layer_PRIVATE})

  # Only numerical code repays the longer compilation.
  if(name MATCHES "^(ops|audio|metrics|train)$" OR folder MATCHES "^recipes/")
    target_compile_options(${target} PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O3>)
  endif()
endfunction()

# sonant_recipes(name...) makes a layer of each recipe, and the target sonant_recipes, which lists them at run time.
function(sonant_recipes)
  foreach(recipe IN LISTS ARGN)
    sonant_layer(recipes/${recipe} USES train PRIVATE Boost::headers)
    string(APPEND declarations "namespace ${recipe} { RecipeFamily family(); }\n")
    string(APPEND calls "${recipe}::family(), ")
    list(APPEND targets sonant_${recipe})
  endforeach()
  configure_file(cmake/recipe_families.cpp.in recipe_families.cpp @ONLY)
  add_library(sonant_recipes OBJECT ${PROJECT_BINARY_DIR}/recipe_families.cpp)
  target_link_libraries(sonant_recipes PUBLIC ${targets})
endfunction()
