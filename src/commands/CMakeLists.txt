# The commit is looked up at every build, and its file is touched only when it changes.
set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(crowdspin_version BYPRODUCTS ${version_source}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          "-DLIBRARIES=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_BUILD_TYPE}), Boost ${Boost_VERSION}, Eigen ${Eigen3_VERSION}, FFTW ${fftw_fftw3_VERSION}, Highway ${highway_libhwy_VERSION}, igraph ${igraph_igraph_VERSION}"
          -DOUTPUT=${version_source} -P ${PROJECT_SOURCE_DIR}/cmake/Version.cmake
  VERBATIM)
set_source_files_properties(${version_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Everything but the commands themselves, which register from their own files.
crowdspin_sources(program_sources src/commands/program)
add_library(crowdspin_program OBJECT ${program_sources} ${version_source})
add_dependencies(crowdspin_program crowdspin_version)
target_include_directories(crowdspin_program PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(crowdspin_program PUBLIC crowdspin::options crowdspin::runner)

crowdspin_sources(sources src/commands)
list(REMOVE_ITEM sources ${program_sources})
add_executable(crowdspin ${sources})
set_target_properties(crowdspin PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
get_property(modules GLOBAL PROPERTY crowdspin_modules)
target_link_libraries(crowdspin PRIVATE crowdspin_program ${modules})
install(TARGETS crowdspin)

if(CROWDSPIN_TESTS)
  add_executable(runner_probe ${PROJECT_SOURCE_DIR}/tests/probe/probe.cpp)
  target_link_libraries(runner_probe PRIVATE crowdspin_program)
endif()
