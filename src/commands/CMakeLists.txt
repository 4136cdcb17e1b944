# The commit is looked up at every build, and its file is touched only when it changes.
set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(crowdspin_version BYPRODUCTS ${version_source}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          "-DLIBRARIES=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_BUILD_TYPE}), Boost ${Boost_VERSION}, Eigen ${Eigen3_VERSION}, FFTW ${fftw_fftw3_VERSION}, Highway ${highway_libhwy_VERSION}, igraph ${igraph_igraph_VERSION}"
          -DOUTPUT=${version_source} -P ${PROJECT_SOURCE_DIR}/cmake/Version.cmake
  VERBATIM)
set_source_files_properties(${version_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

crowdspin_sources(sources src/commands)
add_executable(crowdspin ${sources} ${version_source})
add_dependencies(crowdspin crowdspin_version)
set_target_properties(crowdspin PROPERTIES UNITY_BUILD_MODE GROUP INSTALL_RPATH_USE_LINK_PATH ON)
foreach(source ${sources})  # One unity file for each folder
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
target_include_directories(crowdspin PRIVATE ${PROJECT_SOURCE_DIR}/src)
get_property(modules GLOBAL PROPERTY crowdspin_modules)
target_link_libraries(crowdspin PRIVATE ${modules})
install(TARGETS crowdspin)
